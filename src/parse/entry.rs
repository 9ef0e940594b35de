//! Reads one entry: its link, then its notes.

use std::ops::Range;

use super::link::{self, Head, after_separator};
use crate::document::EntryForm;
use crate::document::store::{self, Entry, Rewritten, Span, Text};
use crate::markdown::block::Blocks;
use crate::markdown::decode::{Syntax, after_backslash};
use crate::markdown::definition::Definitions;
use crate::markdown::marks::{Marks, Rest};
use crate::markdown::scan::byte_at;
use crate::markdown::space::{skip_indentation, trim, trim_end};

/// Reads the entries of one text.
pub(super) struct Reader<'a> {
    text: &'a str,
    definitions: &'a Definitions,
    pub(super) marks: Marks<'a>,
    pub(super) entries: Vec<Entry>,
    pub(super) rewritten: Rewritten,
}

/// The first line of an item or paragraph, or a wrapped line, as in its block.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) start: usize,
    pub(super) mark: usize,
    pub(super) content: usize,
    /// `Item`, `Line` or `Heading`.
    pub(super) form: EntryForm,
    /// For an item, the number of items around it.
    pub(super) depth: u8,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str, definitions: &'a Definitions) -> Self {
        Reader {
            text,
            definitions,
            marks: Marks::new(text),
            entries: Vec::new(),
            rewritten: Rewritten::default(),
        }
    }

    /// Reads an item or a line of text, and moves `blocks` past it. Tells whether it is an entry.
    #[inline(always)]
    pub(super) fn read(&mut self, blocks: &mut Blocks<'_>, line: Start) -> bool {
        if byte_at(self.text.as_bytes(), line.content) == b'[' && self.plain_entries(blocks, line) {
            return true;
        }
        let whole = self.marks.rest(line.content);
        blocks.pass(whole.end);
        (whole.has_opener() || whole.has_slashes()) && self.any_entry(blocks, line, whole)
    }

    /// The short path, for an entry with a [plain link](Self::plain_link). It goes on with the
    /// `- [` lines that follow such a line, since they leave `blocks` in the state that it is in.
    #[inline(never)]
    fn plain_entries(&mut self, blocks: &mut Blocks<'_>, mut line: Start) -> bool {
        let (text, first) = (self.text, line.start);
        let is_list = text.as_bytes()[first..].starts_with(b"- [") && line.depth == 0;
        while let Some((mut entry, rest)) = self.plain_link(line) {
            let notes = after_separator(text, entry.link.end as usize);
            if !(is_list && text.as_bytes()[rest.end..].starts_with(b"\n- [")) {
                self.finish(blocks, line, entry, notes, rest);
                return true;
            }
            entry.notes = self.notes(line, notes, rest);
            self.push(entry);
            (line.start, line.mark, line.content) = (rest.end + 1, rest.end + 1, rest.end + 3);
        }
        if line.start > first {
            blocks.pass(line.start - 1);
        }
        line.start > first
    }

    /// Reads an entry of any form, whose first line is `whole`.
    #[inline(never)]
    fn any_entry(&mut self, blocks: &mut Blocks<'_>, line: Start, whole: Rest) -> bool {
        let Some(head) = link::find(self.text, self.definitions, line.content, line.form, whole)
        else {
            return false;
        };
        // A wrapped link or a reference has parts on other lines.
        let is_spread = head.link.end > whole.end || !self.definitions.is_empty();
        let notes = head.notes;
        let rest = if is_spread {
            self.marks.rest(notes)
        } else {
            whole
        };
        let entry = self.record(line, head, whole.has_escape() || is_spread);
        self.finish(blocks, line, entry, notes, rest);
        true
    }

    /// Records `entry` with its notes, which start at `notes` in the line that `rest` ends.
    #[inline(always)]
    fn finish(
        &mut self,
        blocks: &mut Blocks<'_>,
        line: Start,
        mut entry: Entry,
        notes: usize,
        rest: Rest,
    ) {
        blocks.pass(rest.end);
        if entry.form != EntryForm::BareLine && blocks.wrapped().is_some() {
            entry.notes = self.wrapped_notes(blocks, line, notes, rest);
            entry.is_plain &= self.rewritten.span(entry.notes).end <= rest.end;
        } else {
            entry.notes = self.notes(line, notes, rest);
        }
        self.push(entry);
    }

    #[inline(always)]
    fn notes(&mut self, line: Start, start: usize, rest: Rest) -> Text {
        let last = trim_end(self.text, line.mark..rest.end);
        self.text(start.min(last)..last, Syntax::Prose, rest.has_escape())
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) {
        store::push(
            &mut self.entries,
            entry,
            entry.start as usize,
            self.text.len(),
            160,
        );
    }

    /// Reads the entry in a heading whose text ends at `end`, if it starts with a link.
    pub(super) fn read_heading(&mut self, line: Start, end: usize) {
        let text = &self.text[..end];
        if let Some(head) = link::linked(text, self.definitions, line.content..end, line.form) {
            let notes = head.notes..end;
            let entry = self.record(line, head, true);
            let notes = self.text(notes, Syntax::Prose, true);
            self.entries.push(Entry { notes, ..entry });
        }
    }

    /// Reads a line that starts with a `[name](url)` that has no brackets or
    /// HTML in its name, and no parentheses or title in its URL. Also gives the rest of the line.
    #[inline(always)]
    fn plain_link(&mut self, line: Start) -> Option<(Entry, Rest)> {
        let (text, bytes, open) = (self.text, self.text.as_bytes(), line.content);
        let marks = &mut self.marks;
        let (bracket, in_name) = closer(marks, bytes, open + 1, b']')?;
        if !matches!(
            bytes[bracket..],
            [_, b'(', b'#' | b'.'..=b';' | b'A'..=b'z', ..]
        ) {
            return None;
        }
        let url = bracket
            + if bytes[bracket..].starts_with(b"](https://") {
                10
            } else {
                2
            };
        let (close, in_url) = closer(marks, bytes, url, b')')?;
        let rest = marks.rest(close + 1);
        // Spaces within the URL are tolerated. But a space or quote at its end needs a closer look,
        // and after a space the `)` may stand in a title that a later one closes, or the name
        // may be a reference.
        if matches!(bytes[close - 1], b' ' | b'"' | b'\'')
            || ((rest.has_parenthesis() || !self.definitions.is_empty())
                && bytes[bracket..close].contains(&b' '))
        {
            return None;
        }
        let entry = Entry {
            start: line.mark as u32,
            link: Span::new(open..close + 1),
            name: self.text(trim(text, open + 1..bracket), Syntax::Prose, in_name),
            url: self.text(bracket + 2..close, Syntax::Url, in_url),
            notes: Text::default(),
            depth: line.depth,
            form: line.form,
            is_plain: !rest.has_bracket(),
        };
        Some((entry, rest))
    }

    /// Notes go on in each line of text that is indented under the item, or is no entry itself.
    /// They start at `start` on the `first` line, or on the next if the first has none.
    #[inline(never)]
    fn wrapped_notes(
        &mut self,
        blocks: &mut Blocks<'_>,
        line: Start,
        mut start: usize,
        first: Rest,
    ) -> Text {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let indent = skip_indentation(text, line.start, 0).1;
        let (mut end, mut has_escape) = (first.end, first.has_escape());
        // The lines are joined as they come. If one needs decoding, all are decoded afresh.
        let joined = self.rewritten.begin(text, start..end);
        self.rewritten
            .buffer
            .push_str(&text[start..trim_end(text, start..end)]);
        while let Some((mark, column)) = blocks.wrapped() {
            let rest = self.marks.rest(mark);
            let is_indented = line.form == EntryForm::Item && column > indent;
            if !is_indented
                && bytes[mark] != b'#'
                && link::find(text, self.definitions, mark, EntryForm::Line, rest).is_some()
            {
                break;
            }
            let mut from = mark;
            if matches!(bytes[start..end], [] | [b'\\']) {
                start = after_separator(text, mark);
                from = start;
            } else {
                self.rewritten.buffer.push(' ');
            }
            (end, has_escape) = (rest.end, has_escape | rest.has_escape());
            self.rewritten
                .buffer
                .push_str(&text[from..trim_end(text, from..end)]);
            blocks.pass(end);
        }
        let last = trim_end(text, line.mark..end);
        let notes = start.min(last)..last;
        if has_escape || self.rewritten.buffer.len() - joined == notes.len() {
            self.rewritten.buffer.truncate(joined);
            return self.text(notes, Syntax::Prose, true);
        }
        self.rewritten.keep(notes, joined)
    }

    fn record(&mut self, line: Start, head: Head, has_escape: bool) -> Entry {
        // An autolink has no escapes.
        let in_url = has_escape && self.text.as_bytes()[head.link.start] != b'<';
        let is_nameless = head.name == head.url;
        let url = self.text(head.url, Syntax::Url, in_url);
        Entry {
            start: line.mark as u32,
            link: Span::new(head.link),
            name: if is_nameless {
                url
            } else {
                self.text(head.name, Syntax::Prose, has_escape)
            },
            url,
            notes: Text::default(),
            depth: line.depth,
            form: head.form,
            is_plain: false,
        }
    }

    /// The text of `range`, decoded if it `may_differ`.
    #[inline(always)]
    pub(super) fn text(&mut self, range: Range<usize>, syntax: Syntax, may_differ: bool) -> Text {
        match may_differ {
            true => self
                .rewritten
                .decode(self.text, range, syntax, &mut self.marks),
            false => Text::verbatim(range),
        }
    }
}

/// The first unescaped `closer`, unless a mark before it could change how the link is read. Also
/// tells whether anything before it may need decoding.
#[inline(always)]
fn closer(
    marks: &mut Marks<'_>,
    bytes: &[u8],
    mut from: usize,
    closer: u8,
) -> Option<(usize, bool)> {
    let mut has_escape = false;
    loop {
        let (at, byte) = marks.next(from);
        if byte == closer {
            return Some((at, has_escape));
        }
        has_escape |= byte == b'\\' || byte == b'&';
        from = match byte {
            b'\\' => after_backslash(bytes, at),
            b'&' | b'/' => at + 1,
            b'(' | b')' if closer == b']' => at + 1,
            b'`' if closer == b']' => plain_code_end(marks, bytes, at)?,
            _ => return None,
        };
    }
}

/// The end of the code span at `open`, if it has single backticks and no mark but parentheses.
fn plain_code_end(marks: &mut Marks<'_>, bytes: &[u8], open: usize) -> Option<usize> {
    let (mut at, mut byte) = marks.next(open + 1);
    while byte | 1 == b')' {
        (at, byte) = marks.next(at + 1);
    }
    (byte == b'`' && at > open + 1 && byte_at(bytes, at + 1) != b'`').then_some(at + 1)
}
