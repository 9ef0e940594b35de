//! The formatter.

use std::cell::LazyCell;
use std::ops::Range;

use super::NotAnIndex;
use super::form::{self, Gap};
use crate::document::Heading;
use crate::markdown::block::Blocks;
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{byte_at, is_line_end, line_end, next_line, skip};
use crate::markdown::space::{is_space, trim};
use crate::{EntryForm, FileEntry, LlmsTxt, Section, parse_lenient};

/// The source with its headings, bullets, separators and blank lines in the spec's form.
///
/// Title, summary, details, sections and entries read as before, and formatting the result changes
/// nothing. Prose, comments, code, front matter, the BOM and the kind of line end are kept. So are
/// bare URLs, which [`lint::fix`](crate::lint::fix) turns into links, sentences around a link, and
/// numbered steps.
///
/// A text that is [no index](NotAnIndex), such as an `llms-full.txt`, is returned as it is.
///
/// ```
/// let doc = llms_txt::parse("#Kites\n##Docs\n* [Knots](knots.md) - for bridles")?;
/// let formatted = llms_txt::write::format(&doc);
/// assert_eq!(formatted, "# Kites\n\n## Docs\n\n- [Knots](knots.md): for bridles\n");
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn format(doc: &LlmsTxt) -> String {
    try_format(doc).unwrap_or_else(|_| doc.source().to_owned())
}

/// Like [`format()`], but tells when it refuses.
///
/// # Errors
///
/// The text is something else than an index.
pub fn try_format(doc: &LlmsTxt) -> Result<String, NotAnIndex> {
    NotAnIndex::of(doc).map_or(Ok(()), Err)?;
    let dedented = dedented(doc);
    let doc = dedented.as_ref().unwrap_or(doc);
    // A narrower bullet can turn the text below it into code, and a new separator can complete a
    // link that had failed. Where that may be, the result is read again. If it reads otherwise,
    // the entries are left as they are written.
    for rewrites_entries in [true, false] {
        let (formatted, is_doubtful) = write(doc, rewrites_entries);
        let source = doc.source();
        if formatted == source || !(is_doubtful || source.contains("    ") || source.contains('\t'))
        {
            return Ok(formatted);
        }
        if parse_lenient(&formatted)
            .is_ok_and(|new| new.reads_like(doc) && code(&new).eq(code(doc)))
        {
            return Ok(formatted);
        }
    }
    Ok(doc.source().to_owned())
}

fn code(doc: &LlmsTxt) -> impl Iterator<Item = &str> {
    let blocks = doc.blocks().filter(|block| block.is_code());
    blocks.map(|block| doc.source()[block.content..block.end].trim_matches(is_space))
}

/// Gives the formatted text, and whether it has a change that could alter how it reads.
fn write(doc: &LlmsTxt, rewrites_entries: bool) -> (String, bool) {
    let (source, start) = (doc.source(), doc.body_span().start);
    let mut out = String::with_capacity(source.len() + source.len() / 32 + 16);
    out.push_str(&source[..start]);
    let mut writer = Writer {
        doc,
        out,
        at: start,
        last: Role::Start,
        is_doubtful: false,
    };
    let mut landmarks = landmarks(doc).peekable();
    for section in doc.all_sections() {
        let keeps_numbers = LazyCell::new(|| has_steps(doc, section));
        for entry in section
            .entries()
            .filter(|entry| entry.form() != EntryForm::Heading)
        {
            let start = entry.span().start;
            while let Some(landmark) = landmarks.next_if(|it| it.start() < start) {
                writer.landmark(landmark);
            }
            let is_step = source.as_bytes()[start].is_ascii_digit() && *keeps_numbers;
            writer.entry(entry, is_step || !rewrites_entries);
        }
    }
    landmarks.for_each(|landmark| writer.landmark(landmark));
    let is_doubtful = writer.is_doubtful;
    (writer.finish(), is_doubtful)
}

/// Whether a numbered item is more than a link, like `1. Open [the page](…)`. The section's numbers
/// are then part of its prose.
fn has_steps(doc: &LlmsTxt, section: Section<'_>) -> bool {
    let (text, span) = (doc.source(), section.span());
    let mut numbered = Blocks::index(&text[..span.end], span.start, doc.margin())
        .filter(|item| item.kind == Kind::Item && text.as_bytes()[item.mark].is_ascii_digit());
    numbered.any(|item| {
        doc.entry_at(item.mark)
            .is_none_or(|entry| entry.form() == EntryForm::Item && entry.label().is_some())
    })
}

/// A file that is indented as a whole, without that indentation, if it then reads the same.
fn dedented(doc: &LlmsTxt) -> Option<LlmsTxt> {
    let title = doc.title_heading().filter(|_| doc.margin() > 0)?.span.start;
    let margin = &doc.source()[form::indentation_start(doc, title)..title];
    let (start, rest) = doc.source().split_at(doc.body_span().start);
    let lines = rest
        .split_inclusive(['\n', '\r'])
        .map(|line| line.strip_prefix(margin).unwrap_or(line));
    let dedented = parse_lenient(std::iter::once(start).chain(lines).collect::<String>()).ok()?;
    dedented.reads_like(doc).then_some(dedented)
}

/// A piece of structure that is not an entry.
enum Landmark<'a> {
    Title(Heading<'a>),
    Summary(Range<usize>),
    Heading(Heading<'a>),
}

impl Landmark<'_> {
    fn start(&self) -> usize {
        match self {
            Landmark::Title(heading) | Landmark::Heading(heading) => heading.span.start,
            Landmark::Summary(span) => span.start,
        }
    }
}

/// The headings and the summary in file order, without the subheadings in the details.
fn landmarks(doc: &LlmsTxt) -> impl Iterator<Item = Landmark<'_>> {
    let header = doc
        .title_heading()
        .map(Landmark::Title)
        .into_iter()
        .chain(doc.summary_span().map(Landmark::Summary));
    let sections = doc
        .all_sections()
        .filter_map(Section::header)
        .map(Landmark::Heading);
    let details = doc.details_span().unwrap_or_default();
    let subheadings = doc
        .subheadings()
        .filter(move |it| !details.contains(&it.span.start));
    merge(header, merge(sections, subheadings.map(Landmark::Heading)))
}

fn merge<'a>(
    one: impl Iterator<Item = Landmark<'a>>,
    other: impl Iterator<Item = Landmark<'a>>,
) -> impl Iterator<Item = Landmark<'a>> {
    let (mut one, mut other) = (one.peekable(), other.peekable());
    std::iter::from_fn(move || {
        let next = other.peek().map_or(usize::MAX, Landmark::start);
        one.next_if(|it| it.start() < next).or_else(|| other.next())
    })
}

/// The kind of a piece of the file, which decides the blank lines around it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Start,
    /// The title, which its comment lines follow directly.
    Title,
    /// Another heading, or the summary.
    Apart,
    Item,
    /// An item with a new bullet, which would take the text below it for its notes.
    Absorbing,
    Prose,
}

struct Writer<'a> {
    doc: &'a LlmsTxt,
    out: String,
    /// The source before this position is written.
    at: usize,
    last: Role,
    /// Whether a change was made that could alter how the file reads.
    is_doubtful: bool,
}

impl Writer<'_> {
    fn landmark(&mut self, landmark: Landmark<'_>) {
        let source = self.doc.source();
        match landmark {
            Landmark::Title(heading) => {
                self.open(heading.span.clone(), Role::Title);
                form::push_heading(&mut self.out, source, &heading, 1);
            }
            Landmark::Heading(heading) => {
                self.open(heading.span.clone(), Role::Apart);
                self.is_doubtful |= heading.is_underlined();
                // As an H2, `# Optional` would become the optional section.
                let level = if heading.name == "Optional" {
                    heading.level
                } else {
                    heading.level.max(2)
                };
                form::push_heading(&mut self.out, source, &heading, level);
            }
            Landmark::Summary(span) => {
                self.open(self.doc.quote_span(), Role::Apart);
                for (number, line) in source[span].split_inclusive(['\n', '\r']).enumerate() {
                    // Markdown lets a quote go on in lines without `>`, but other tools do not.
                    let is_marked =
                        line == "\n" || line.trim_start_matches(is_space).starts_with('>');
                    self.out
                        .extend([if number > 0 && is_marked { "" } else { "> " }, line]);
                }
            }
        }
    }

    fn entry(&mut self, entry: FileEntry<'_>, stays: bool) {
        let (source, mut span) = (self.doc.source(), entry.span());
        // Rare spaces stay: without its no-break space, a wrapped `#` would be a heading.
        let blanks_end = skip(source.as_bytes(), span.end, |byte| {
            byte == b' ' || byte == b'\t'
        });
        if !is_line_end(byte_at(source.as_bytes(), blanks_end)) {
            span.end = line_end(source.as_bytes(), blanks_end);
        }
        let content = entry.line().content;
        let keeps_form =
            stays || entry.form() == EntryForm::BareLine || form::is_sentence(source, entry);
        self.open(
            span.clone(),
            if keeps_form { Role::Prose } else { Role::Item },
        );
        if keeps_form {
            return self.out.push_str(&source[span]);
        }
        self.out.push_str("- ");
        let mut from = content;
        // A colon after `[name]` would make the item a definition.
        if let Some(gap) =
            Gap::irregular(source, entry).filter(|gap| !gap.is_in_sentence && !entry.is_reference())
        {
            self.is_doubtful |= !entry.is_plain();
            self.out.push_str(&source[from..gap.span.start]);
            self.out.push_str(&gap.regular());
            from = gap.span.end;
        }
        self.out.push_str(&source[from..span.end]);
        if entry.form() == EntryForm::Line && form::would_absorb(self.doc, entry).is_some() {
            self.last = Role::Absorbing;
        }
    }

    /// Writes what stands before the piece at `span`. The caller then writes the piece itself.
    #[inline]
    fn open(&mut self, span: Range<usize>, role: Role) {
        if (self.last, role) == (Role::Item, Role::Item)
            && &self.doc.source()[self.at..span.start] == "\n"
        {
            self.out.push('\n');
        } else {
            self.prose(span.start);
            self.joint(span.start, role);
        }
        (self.at, self.last) = (span.end, role);
    }

    /// Copies the lines before `end` that are not blank, and the blank ones between them.
    fn prose(&mut self, end: usize) {
        let source = self.doc.source();
        let text = trim(source, self.at..end);
        if !text.is_empty() {
            self.joint(text.start, Role::Prose);
            self.at = line_end(&source.as_bytes()[..end], text.end);
            self.out.push_str(&source[text.start..self.at]);
            self.last = Role::Prose;
        }
    }

    /// Writes the line ends and the indentation before the piece at `start`.
    fn joint(&mut self, start: usize, next: Role) {
        let source = self.doc.source();
        let bytes = source.as_bytes();
        let space = &source[self.at..start];
        let line_start = space
            .rfind(['\n', '\r'])
            .map_or(self.at, |end| self.at + end + 1);
        if self.last != Role::Start && line_start == self.at && next != Role::Title {
            // The piece shares its line with a comment.
            return self.out.push_str(space);
        }
        let had_blank = next_line(bytes, line_end(&bytes[..start], self.at)) < line_start;
        let line = Line::read(source, line_start).kind;
        let line_ends = match (self.last, next) {
            (Role::Start, _) => {
                usize::from(line_start > self.at && self.at > 0 && is_line_end(bytes[self.at - 1]))
            }
            (Role::Title, Role::Prose)
                if !had_blank && matches!(line, Kind::Heading { level: 1, .. }) =>
            {
                1
            }
            (Role::Title | Role::Apart, _) | (_, Role::Title | Role::Apart) => 2,
            (Role::Item | Role::Absorbing, Role::Item) => 1,
            (Role::Absorbing, _) => 2,
            _ => 1 + usize::from(had_blank),
        };
        for _ in 0..line_ends {
            self.out.push_str(form::line_ending(source, self.at));
        }
        if matches!(next, Role::Item | Role::Prose) {
            self.out.push_str(&source[line_start..start]);
        }
    }

    fn finish(mut self) -> String {
        let (source, end) = (self.doc.source(), self.doc.body().len());
        self.prose(end);
        if self.last != Role::Start {
            let is_ended = line_end(source.as_bytes(), self.at) < source.len();
            let ending = if is_ended {
                form::line_ending(source, self.at)
            } else {
                form::line_ending(&self.out, 0)
            };
            self.out.push_str(ending);
        }
        self.out + &source[end..]
    }
}
