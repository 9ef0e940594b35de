//! Writes a context in each format.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::io;
use std::str::FromStr;

use super::clean::positions;
use super::{Context, Document, tags};
use crate::markdown::block::open_fence;
use crate::markdown::scan::find;

/// How a [`Context`] is written. Each format ends in a line feed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// What `llms_txt2ctx` prints: `<project title="T" summary="S">details<docs><doc title="A"
    /// desc="notes">text</doc></docs></project>`, where `docs` is the section's name in lower case.
    /// Text loses one final line feed. It is not escaped, except that a `<` that would open or
    /// close one of these elements becomes `&lt;`, so that no page can forge another.
    #[default]
    Ctx,
    /// The same tree as well-formed XML. Characters that XML forbids are left out.
    Xml,
    /// An `llms-full.txt`: the index's header, then each document under its title and source.
    Markdown,
}

/// Reads `ctx`, `xml` or `markdown`.
impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Format, UnknownFormat> {
        match name {
            "ctx" => Ok(Format::Ctx),
            "xml" => Ok(Format::Xml),
            "markdown" => Ok(Format::Markdown),
            _ => Err(UnknownFormat),
        }
    }
}

/// A text names no [`Format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownFormat;

impl fmt::Display for UnknownFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the format must be ctx, xml or markdown")
    }
}

impl std::error::Error for UnknownFormat {}

impl Context {
    /// The output, for `to_string` or `println!`.
    pub fn display(&self, format: Format) -> impl fmt::Display {
        Output {
            context: self,
            format,
            kept: [usize::MAX; 2],
        }
    }

    /// Writes the output in many small pieces, without building it in memory.
    pub fn write(&self, format: Format, mut out: impl io::Write) -> io::Result<()> {
        write!(out, "{}", self.display(format))
    }
}

pub(super) struct Output<'a> {
    pub(super) context: &'a Context,
    pub(super) format: Format,
    /// How many of the required and of the optional documents are written.
    pub(super) kept: [usize; 2],
}

/// Whether `document` is among those `left` to keep, and if so counts it.
pub(super) fn keep(left: &mut [usize; 2], document: &Document) -> bool {
    let left = &mut left[usize::from(document.listing.is_optional)];
    left.checked_sub(1).map(|rest| *left = rest).is_some()
}

impl fmt::Display for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.format {
            Format::Ctx | Format::Xml => self.tree(f),
            Format::Markdown => self.markdown(f),
        }
    }
}

impl Output<'_> {
    fn tree(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (context, index) = (self.context, self.context.index.document());
        let names = context
            .sections
            .iter()
            .map(|section| section.name.as_deref().unwrap_or_default());
        let tags: Vec<_> = names
            .map(|name| tags::section_tag(name, self.format))
            .collect();
        let ours = tags
            .iter()
            .map(|(tag, _)| tag.as_str())
            .chain(["project"])
            .collect();
        let mut tree = Tree {
            f,
            is_xml: self.format == Format::Xml,
            ours,
        };
        let mut left = self.kept;
        tree.open(
            "project",
            &[("title", index.title()), ("summary", index.summary())],
        )?;
        tree.text(&context.details)?;
        for (section, (tag, is_name)) in context.sections.iter().zip(&tags) {
            tree.open(
                tag,
                &[("title", section.name.as_deref().filter(|_| !is_name))],
            )?;
            tree.text(&section.prose)?;
            for document in section.documents.iter().filter(|it| keep(&mut left, it)) {
                let url = document
                    .source
                    .as_ref()
                    .filter(|_| context.source_urls)
                    .map(ToString::to_string);
                let (title, notes) = (&*document.listing.name, document.listing.notes.as_deref());
                tree.open(
                    "doc",
                    &[
                        ("title", Some(title)),
                        ("desc", notes),
                        ("url", url.as_deref()),
                    ],
                )?;
                tree.text(document.text.strip_suffix('\n').unwrap_or(&document.text))?;
                tree.f.write_str("</doc>")?;
            }
            write!(tree.f, "</{tag}>")?;
        }
        tree.f.write_str("</project>\n")
    }

    fn markdown(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (context, index) = (self.context, self.context.index.document());
        let mut out = Blocks { f, is_first: true };
        let mut left = self.kept;
        if context.index.is_full() {
            let mut whole = context.documents().filter(|it| keep(&mut left, it));
            return whole.try_for_each(|document| out.text(&document.text));
        }
        if let Some(title) = index.title() {
            out.line(format_args!("# {}", one_line(title)))?;
        }
        out.quote(index.summary())?;
        out.text(&context.details)?;
        for section in &context.sections {
            if let Some(name) = section
                .name
                .as_deref()
                .filter(|_| !section.prose.is_empty())
            {
                out.line(format_args!("## {}", one_line(name)))?;
            }
            out.text(&section.prose)?;
            for document in section.documents.iter().filter(|it| keep(&mut left, it)) {
                let source = document
                    .source
                    .as_ref()
                    .map(ToString::to_string)
                    .unwrap_or_default();
                out.line(format_args!(
                    "# {}\nSource: {source}",
                    one_line(&document.listing.name)
                ))?;
                out.quote(document.listing.notes.as_deref())?;
                out.text(&document.text)?;
            }
        }
        Ok(())
    }
}

struct Tree<'a, 'f> {
    f: &'a mut fmt::Formatter<'f>,
    is_xml: bool,
    /// The names of this output's elements, other than `doc`.
    ours: BTreeSet<&'a str>,
}

impl Tree<'_, '_> {
    /// Values are quoted as by Python's `xml.sax.saxutils.quoteattr`.
    fn open(&mut self, tag: &str, attributes: &[(&str, Option<&str>)]) -> fmt::Result {
        write!(self.f, "<{tag}")?;
        for (name, value) in attributes
            .iter()
            .filter_map(|(name, value)| Some((name, (*value)?)))
        {
            let quote = if value.contains('"') && !value.contains('\'') {
                '\''
            } else {
                '"'
            };
            write!(self.f, " {name}={quote}")?;
            self.escaped(value, |byte| {
                (byte < b' ') | (byte == b'"') & (quote == '"')
            })?;
            self.f.write_char(quote)?;
        }
        self.f.write_char('>')
    }

    fn text(&mut self, text: &str) -> fmt::Result {
        if self.is_xml {
            return self.escaped(text, |byte| {
                (byte < b' ') & (byte != b'\n') & (byte != b'\t')
            });
        }
        let mut copied = 0;
        for at in positions(text, b'<') {
            let name = tags::name_after_bracket(&text[at + 1..]);
            // A model would take `</DOC>` for an end too, but `<Project>` is common in real code.
            if name.eq_ignore_ascii_case("doc") || self.ours.contains(name) {
                write!(self.f, "{}&lt;", &text[copied..at])?;
                copied = at + 1;
            }
        }
        self.f.write_str(&text[copied..])
    }

    /// Escapes `&`, `<`, `>` and the bytes that are `also` special.
    fn escaped(&mut self, text: &str, also: impl Fn(u8) -> bool) -> fmt::Result {
        // U+FFFE and U+FFFF start with 0xEF.
        let special = |b| (b == b'&') | (b == b'<') | (b == b'>') | (b == 0xEF) | also(b);
        let mut copied = 0;
        loop {
            let at = find(text.as_bytes(), copied, special);
            self.f.write_str(&text[copied..at])?;
            let Some(c) = text[at..].chars().next() else {
                return Ok(());
            };
            copied = at + c.len_utf8();
            self.f.write_str(match c {
                '&' => "&amp;",
                '<' => "&lt;",
                '>' => "&gt;",
                '"' => "&quot;",
                '\t' => "&#9;",
                '\n' => "&#10;",
                '\r' => "&#13;",
                ..' ' | '\u{FFFE}' | '\u{FFFF}' if self.is_xml => "",
                _ => &text[at..copied],
            })?;
        }
    }
}

/// Markdown blocks with a blank line between them.
struct Blocks<'a, 'f> {
    f: &'a mut fmt::Formatter<'f>,
    is_first: bool,
}

impl Blocks<'_, '_> {
    fn line(&mut self, block: impl fmt::Display) -> fmt::Result {
        let gap = if std::mem::take(&mut self.is_first) {
            ""
        } else {
            "\n"
        };
        writeln!(self.f, "{gap}{block}")
    }

    fn quote(&mut self, text: Option<&str>) -> fmt::Result {
        text.map_or(Ok(()), |text| {
            self.line(format_args!("> {}", text.replace(['\n', '\r'], "\n> ")))
        })
    }

    /// A fence that the text leaves open is closed, or it would swallow all that follows.
    fn text(&mut self, text: &str) -> fmt::Result {
        let text = text.trim_matches('\n');
        if text.is_empty() {
            return Ok(());
        }
        self.line(text)?;
        open_fence(text).map_or(Ok(()), |fence| writeln!(self.f, "{fence}"))
    }
}

fn one_line(text: &str) -> Cow<'_, str> {
    if text.contains(['\n', '\r']) {
        text.replace(['\n', '\r'], " ").into()
    } else {
        text.into()
    }
}
