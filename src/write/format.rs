//! The formatter.

use std::cell::LazyCell;
use std::ops::Range;

use super::form::{self, Gap};
use crate::document::store::Heading;
use crate::markdown::blocks::Blocks;
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{byte_at, is_line_end, line_end, next_line, skip};
use crate::markdown::space::trim;
use crate::{EntryForm, FileEntry, LlmsTxt, Section, parse_lenient};

/// The source with its headings, bullets, separators and blank lines in the spec's form.
///
/// Title, summary, details, sections and entries read as before, and formatting the result changes
/// nothing. Prose, comments, code, front matter, the BOM and the kind of line end are kept. So are
/// bare URLs, which [`lint::fix`](crate::lint::fix) turns into links, sentences around a link, and
/// numbered steps.
/// A source that is HTML, JSON or a robots.txt is returned as it is.
///
/// ```
/// let doc = llms_txt::parse("#Kites\n##Docs\n* [Knots](knots.md) - for bridles")?;
/// let formatted = llms_txt::write::format(&doc);
/// assert_eq!(formatted, "# Kites\n\n## Docs\n\n- [Knots](knots.md): for bridles\n");
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn format(doc: &LlmsTxt) -> String {
    if doc.foreign().is_some() {
        return doc.source().to_owned();
    }
    let dedented = dedented(doc);
    let doc = dedented.as_ref().unwrap_or(doc);
    let (source, body) = (doc.source(), doc.store.body.range());
    let mut out = String::with_capacity(source.len() + source.len() / 32 + 16);
    out.push_str(&source[..body.start]);
    let mut writer = Writer {
        doc,
        out,
        at: body.start,
        last: Role::Start,
    };
    let mut landmarks = landmarks(doc).into_iter().peekable();
    for section in doc.all_sections() {
        let keeps_numbers = LazyCell::new(|| has_steps(doc, section));
        for entry in section
            .entries()
            .filter(|entry| entry.form() != EntryForm::Heading)
        {
            while let Some(landmark) = landmarks.next_if(|it| it.0 < entry.span().start) {
                writer.landmark(landmark.1);
            }
            writer.entry(
                entry,
                source.as_bytes()[entry.span().start].is_ascii_digit() && *keeps_numbers,
            );
        }
    }
    landmarks.for_each(|landmark| writer.landmark(landmark.1));
    writer.finish()
}

/// Whether a numbered item is more than a link, like `1. Open [the page](…)`. The section's numbers
/// are then part of its prose.
fn has_steps(doc: &LlmsTxt, section: Section<'_>) -> bool {
    let (text, span) = (doc.source(), section.span());
    let mut numbered = Blocks::new(&text[..span.end], span.start)
        .map(|block| block.line)
        .filter(|line| line.kind == Kind::Item && text.as_bytes()[line.mark].is_ascii_digit());
    numbered.any(|line| {
        doc.entry_at(line.mark)
            .is_none_or(|entry| entry.form() == EntryForm::Item && entry.label().is_some())
    })
}

/// A file that is indented as a whole, without that indentation, if it then reads the same.
fn dedented(doc: &LlmsTxt) -> Option<LlmsTxt> {
    let title = doc.store.title.filter(|_| doc.store.margin > 0)?.span.start as usize;
    let margin = &doc.source()[form::indentation_start(doc, title)..title];
    let (start, rest) = doc.source().split_at(doc.store.body.start as usize);
    let lines = rest
        .split_inclusive(['\n', '\r'])
        .map(|line| line.strip_prefix(margin).unwrap_or(line));
    let dedented = parse_lenient(std::iter::once(start).chain(lines).collect::<String>()).ok()?;
    dedented.reads_like(doc).then_some(dedented)
}

enum Landmark<'a> {
    Heading(&'a Heading, u8),
    Summary(Range<usize>),
}

/// The headings and the summary by position, without the subheadings in the details.
fn landmarks(doc: &LlmsTxt) -> Vec<(usize, Landmark<'_>)> {
    let store = &doc.store;
    let sections = store
        .sections
        .iter()
        .filter(|heading| heading.level > 0)
        .map(|heading| {
            // As an H2, `# Optional` would become the optional section.
            (
                heading,
                if doc.text(heading.name) == "Optional" {
                    heading.level
                } else {
                    2
                },
            )
        });
    let others = store
        .title
        .iter()
        .chain(&store.subheadings)
        .map(|heading| (heading, heading.level));
    let mut landmarks: Vec<_> = (sections.chain(others))
        .map(|(heading, level)| {
            (
                heading.span.start as usize,
                Landmark::Heading(heading, level),
            )
        })
        .filter(|(start, _)| !store.details.range().contains(start))
        .chain(
            doc.summary_span()
                .map(|span| (span.start, Landmark::Summary(span))),
        )
        .collect();
    landmarks.sort_by_key(|(start, _)| *start);
    landmarks
}

/// What a piece of the file is to its neighbours.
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
}

impl Writer<'_> {
    fn landmark(&mut self, landmark: Landmark<'_>) {
        let source = self.doc.source();
        match landmark {
            Landmark::Heading(heading, level) => {
                let is_title = self
                    .doc
                    .store
                    .title
                    .is_some_and(|it| it.span.start == heading.span.start);
                self.open(
                    heading.span.range(),
                    if is_title { Role::Title } else { Role::Apart },
                );
                form::push_heading(&mut self.out, self.doc, heading, level);
            }
            Landmark::Summary(span) => {
                self.open(self.doc.store.quote.range(), Role::Apart);
                self.out.push_str("> ");
                self.out.push_str(&source[span]);
            }
        }
    }

    fn entry(&mut self, entry: FileEntry<'_>, keeps_number: bool) {
        let (source, mut span) = (self.doc.source(), entry.span());
        // Rare spaces stay: without its no-break space, a wrapped `#` would be a heading.
        let blanks_end = skip(source.as_bytes(), span.end, |byte| {
            byte == b' ' || byte == b'\t'
        });
        if !is_line_end(byte_at(source.as_bytes(), blanks_end)) {
            span.end = line_end(source.as_bytes(), blanks_end);
        }
        let content = entry.line().content;
        let keeps_form = match entry.form() {
            EntryForm::Item | EntryForm::BareItem => keeps_number,
            EntryForm::Line => form::is_sentence(source, entry),
            _ => true,
        };
        self.open(
            span.clone(),
            if keeps_form { Role::Prose } else { Role::Item },
        );
        if keeps_form {
            return self.out.push_str(&source[span]);
        }
        self.out.push_str("- ");
        let mut from = content;
        if let Some(gap) = Gap::irregular(source, entry).filter(|gap| !gap.must_stay) {
            self.out.push_str(&source[from..gap.span.start]);
            self.out.push_str(&gap.regular());
            from = gap.span.end;
        }
        self.out.push_str(&source[from..span.end]);
        if entry.form() == EntryForm::Line && form::would_absorb(self.doc, entry).is_some() {
            self.last = Role::Absorbing;
        }
    }

    /// Writes what stands before the piece at `span`, and takes the piece as written.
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
