//! Writes the pieces of an index in the spec's form, with the right blank lines between them.

use std::borrow::Cow;
use std::ops::Range;

use super::Landmark;
use crate::document::Heading;
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{byte_at, is_line_end, line_end, lines, next_line, skip};
use crate::markdown::space::{is_space, trim};
use crate::write::form::{self, Gap};
use crate::{EntryForm, FileEntry, LlmsTxt};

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

pub(super) struct Writer<'a> {
    doc: &'a LlmsTxt,
    out: Output<'a>,
    /// The source before this position is written.
    at: usize,
    last: Role,
    /// Whether a change was made that could alter how the file reads.
    is_doubtful: bool,
    /// Whether the last heading, or a bullet since, moved the column from which the lines below
    /// count as indented.
    has_moved_margin: bool,
    /// A buffer for one heading.
    heading: String,
}

impl<'a> Writer<'a> {
    pub(super) fn new(doc: &'a LlmsTxt) -> Self {
        let (source, at) = (doc.source(), doc.body_span().start);
        let out = Output {
            source,
            text: source[..at].into(),
        };
        Writer {
            doc,
            out,
            at,
            last: Role::Start,
            is_doubtful: false,
            has_moved_margin: false,
            heading: String::new(),
        }
    }

    pub(super) fn landmark(&mut self, landmark: Landmark<'_>) {
        let source = self.doc.source();
        match landmark {
            Landmark::Title(heading) => self.heading(&heading, 1, Role::Title),
            Landmark::Heading(heading) => {
                // As an H2, `# Optional` would become the optional section.
                let level = if heading.name == "Optional" {
                    heading.level
                } else {
                    heading.level.max(2)
                };
                self.heading(&heading, level, Role::Apart);
            }
            Landmark::Summary(span) => {
                self.open(self.doc.quote_span(), Role::Apart);
                for (number, line) in lines(&source[span]).enumerate() {
                    // Markdown lets a quote go on in lines without `>`, but other tools do not.
                    let is_marked =
                        line == "\n" || line.trim_start_matches(is_space).starts_with('>');
                    self.out
                        .push_str(if number > 0 && is_marked { "" } else { "> " });
                    self.out.push_str(line);
                }
            }
        }
    }

    fn heading(&mut self, heading: &Heading<'_>, level: u8, role: Role) {
        let (source, start) = (self.doc.source(), heading.span.start);
        self.open(heading.span.clone(), role);
        self.is_doubtful |= heading.is_underlined();
        self.has_moved_margin = form::indentation_start(self.doc, start) < start;
        self.heading.clear();
        form::push_heading(&mut self.heading, source, heading, level);
        self.out.push_str(&self.heading);
    }

    /// Writes `entry` with `- ` and `: `, or unchanged if it `stays`.
    #[inline]
    pub(super) fn entry(&mut self, entry: FileEntry<'_>, stays: bool) {
        let (source, span) = (self.doc.source(), entry.span());
        let bytes = source.as_bytes();
        // Most entries are in the spec's form, and stand directly below another.
        if self.last == Role::Item
            && !stays
            && span.start == self.at + 1
            && bytes[self.at..].starts_with(b"\n- [")
            && byte_at(bytes, span.end) == b'\n'
            && entry
                .notes_span()
                .is_none_or(|notes| bytes[entry.link_span().end..notes.start] == *b": ")
        {
            self.out.push_str(&source[self.at..span.end]);
            self.at = span.end;
        } else {
            self.any_entry(entry, stays);
        }
    }

    fn any_entry(&mut self, entry: FileEntry<'_>, stays: bool) {
        let (source, mut span) = (self.doc.source(), entry.span());
        // Unusual spaces at the end are kept: a wrapped line that is `#` and a no-break space
        // would become a heading without it.
        let blanks_end = skip(source.as_bytes(), span.end, |byte| {
            byte == b' ' || byte == b'\t'
        });
        if !is_line_end(byte_at(source.as_bytes(), blanks_end)) {
            span.end = line_end(source.as_bytes(), blanks_end);
        }
        let content = entry.line().content;
        if matches!(entry.form(), EntryForm::Line | EntryForm::BareLine) {
            self.note_indentation(self.at..span.start);
        }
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
        if content != span.start + 2 || !source[..content].ends_with(' ') {
            self.has_moved_margin = true;
            // With another bullet, an unusual entry or the line below it may read otherwise.
            let below = Line::read(
                source,
                next_line(source.as_bytes(), line_end(source.as_bytes(), span.end)),
            );
            self.is_doubtful |=
                !entry.is_plain() || !matches!(below.kind, Kind::Blank | Kind::Item);
        }
        let mut from = content;
        // A colon after `[name]` would make the item a definition.
        if let Some(gap) =
            Gap::irregular(source, entry).filter(|gap| !gap.is_in_sentence && !entry.is_reference())
        {
            // Only a link or a tag that is still open before the gap can be completed by it.
            let before = &source[from..gap.span.start];
            self.is_doubtful |=
                !entry.is_plain() && (before.matches("](").count() > 1 || before.contains('<'));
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
        let space = &self.doc.source()[self.at..span.start];
        match (self.last, space.as_bytes(), role) {
            // Most pieces already have the line ends that they need.
            (Role::Item, b"\n", Role::Item)
            | (Role::Title | Role::Apart | Role::Item, b"\n\n", Role::Apart)
            | (Role::Apart, b"\n\n", Role::Item) => self.out.push_str(space),
            _ => {
                self.prose(span.start);
                self.joint(span.start, role);
            }
        }
        (self.at, self.last) = (span.end, role);
    }

    /// Copies the lines before `end` that are not blank, and the blank ones between them.
    fn prose(&mut self, end: usize) {
        let source = self.doc.source();
        let text = trim(source, self.at..end);
        if !text.is_empty() {
            self.note_indentation(self.at..end);
            self.joint(text.start, Role::Prose);
            self.at = line_end(&source.as_bytes()[..end], text.end);
            self.out.push_str(&source[text.start..self.at]);
            self.last = Role::Prose;
        }
    }

    /// Text that is indented below a moved margin may become code, or cease to be code.
    fn note_indentation(&mut self, span: Range<usize>) {
        let text = &self.doc.source()[span];
        self.is_doubtful |= self.has_moved_margin && (text.contains("  ") || text.contains('\t'));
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
        let line = || Line::read(source, line_start).kind;
        let line_ends = match (self.last, next) {
            (Role::Start, _) => {
                usize::from(line_start > self.at && self.at > 0 && is_line_end(bytes[self.at - 1]))
            }
            (Role::Title, Role::Prose)
                if !had_blank && matches!(line(), Kind::Heading { level: 1, .. }) =>
            {
                1
            }
            (Role::Title | Role::Apart, _) | (_, Role::Title | Role::Apart) => 2,
            (Role::Item | Role::Absorbing, Role::Item) => 1,
            (Role::Absorbing, _) => 2,
            _ => 1 + usize::from(had_blank),
        };
        let ending = form::line_ending(source, self.at);
        (0..line_ends).for_each(|_| self.out.push_str(ending));
        if matches!(next, Role::Item | Role::Prose) {
            self.out.push_str(&source[line_start..start]);
        }
    }

    /// Gives the text, and whether it has a change that could alter how it reads.
    pub(super) fn finish(mut self) -> (Cow<'a, str>, bool) {
        let (source, end) = (self.doc.source(), self.doc.body().len());
        self.prose(end);
        if self.last != Role::Start {
            let is_ended = line_end(source.as_bytes(), self.at) < source.len();
            let ending = if is_ended {
                form::line_ending(source, self.at)
            } else {
                form::line_ending(&self.out.text, 0)
            };
            self.out.push_str(ending);
        }
        self.out.push_str(&source[end..]);
        (self.out.text, self.is_doubtful)
    }
}

/// The output. Nothing is copied for as long as it equals the start of the source.
struct Output<'a> {
    source: &'a str,
    text: Cow<'a, str>,
}

impl Output<'_> {
    #[inline]
    fn push_str(&mut self, more: &str) {
        match &mut self.text {
            Cow::Owned(text) => text.push_str(more),
            Cow::Borrowed(same) => {
                let rest = &self.source[same.len()..];
                if std::ptr::eq(rest.as_ptr(), more.as_ptr()) || rest.starts_with(more) {
                    *same = &self.source[..same.len() + more.len()];
                } else {
                    let mut text = String::with_capacity(self.source.len() / 32 * 33 + 64);
                    text.extend([same, more]);
                    self.text = text.into();
                }
            }
        }
    }
}
