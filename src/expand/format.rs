//! Writes a context in each format.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::io;
use std::str::FromStr;

use super::{Context, ContextSection, Document, tags};
use crate::full::write::{Head, Writer, has_counts};
use crate::markdown::block::open_fence;
use crate::markdown::scan::{find, pairs};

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
    /// An `llms-full.txt`: the index's header, then each section's heading and its documents, each
    /// under its title and source. [`split`](crate::full::split) reads the same pages back.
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
            details: &self.details,
            kept: None,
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
    pub(super) details: &'a str,
    /// For each document in order, whether it is written. Without it, all are.
    pub(super) kept: Option<&'a [bool]>,
}

/// One document as the output has it, for estimates of its size.
pub(super) struct Alone<'a> {
    pub(super) context: &'a Context,
    pub(super) format: Format,
    pub(super) document: &'a Document,
}

impl fmt::Display for Alone<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.format == Format::Markdown {
            f.write_char('\n')?;
            return page(&mut Writer::new(f), self.document, false);
        }
        let mut tree = Tree {
            f,
            is_xml: self.format == Format::Xml,
            ours: ["project"].into(),
        };
        tree.document(self.document, self.context.source_urls)
    }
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
    /// Each section, with those of its documents that are written.
    fn sections(&self) -> impl Iterator<Item = (&ContextSection, Vec<&Document>)> {
        let mut kept = self.kept.map(|kept| kept.iter());
        self.context.sections.iter().map(move |section| {
            let is_kept = |_: &_| kept.as_mut().is_none_or(|kept| kept.next() == Some(&true));
            (section, section.documents.iter().filter(is_kept).collect())
        })
    }

    fn tree(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let context = self.context;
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
        tree.open(
            "project",
            &[("title", context.title()), ("summary", context.summary())],
        )?;
        tree.text(self.details)?;
        for ((section, documents), (tag, is_name)) in self.sections().zip(&tags) {
            tree.open(
                tag,
                &[("title", section.name.as_deref().filter(|_| !is_name))],
            )?;
            tree.text(&section.prose)?;
            for document in documents {
                tree.document(document, context.source_urls)?;
            }
            write!(tree.f, "</{tag}>")?;
        }
        tree.f.write_str("</project>\n")
    }

    fn markdown(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let context = self.context;
        if context.index.is_full() && context.heading.is_none() {
            let source = context.index.document().source();
            let mut whole = self.sections().flat_map(|(_, documents)| documents);
            return whole.try_for_each(|document| {
                let text = if has_counts(source) {
                    source
                } else {
                    document.text.trim_matches('\n')
                };
                writeln!(f, "{}", text.trim_end_matches('\n'))?;
                open_fence(text)
                    .filter(|_| !has_counts(source))
                    .map_or(Ok(()), |fence| writeln!(f, "{fence}"))
            });
        }
        let mut out = Writer::new(f);
        out.header(context.title(), context.summary())?;
        out.prose(self.details)?;
        let has_own_text = |it: &ContextSection| it.name.is_some() || !it.prose.is_empty();
        let sections = self
            .sections()
            .filter(|(it, documents)| !(it.prose.is_empty() && documents.is_empty()));
        let mut sections = sections.peekable();
        while let Some((section, documents)) = sections.next() {
            if let Some(name) = &section.name {
                out.section(name)?;
            }
            out.prose(&section.prose)?;
            let text_follows = sections.peek().is_some_and(|(next, _)| has_own_text(next));
            for (index, document) in documents.iter().enumerate() {
                page(
                    &mut out,
                    document,
                    text_follows && index + 1 == documents.len(),
                )?;
            }
        }
        Ok(())
    }
}

fn page(out: &mut Writer<impl Write>, document: &Document, is_last: bool) -> fmt::Result {
    let url = document.shown_url();
    let head = Head {
        title: &document.listing.name,
        url: url.as_deref(),
        description: document.listing.notes.as_deref(),
    };
    out.page(head, &document.text, is_last)
}

struct Tree<'a, 'f> {
    f: &'a mut fmt::Formatter<'f>,
    is_xml: bool,
    /// The names of this output's elements, other than `doc`.
    ours: BTreeSet<&'a str>,
}

impl Tree<'_, '_> {
    fn document(&mut self, document: &Document, with_url: bool) -> fmt::Result {
        let (title, notes) = (&*document.listing.name, document.listing.notes.as_deref());
        // Only its URL can name a page that has no title.
        let is_nameless = title.is_empty() && document.page.is_some();
        let url = (with_url || is_nameless)
            .then(|| document.shown_url())
            .flatten();
        self.open(
            "doc",
            &[
                ("title", Some(title)),
                ("desc", notes),
                ("url", url.as_deref()),
            ],
        )?;
        self.text(document.text.strip_suffix('\n').unwrap_or(&document.text))?;
        self.f.write_str("</doc>")
    }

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
        for at in pairs::<b'<', 0, b'<'>(text) {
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
