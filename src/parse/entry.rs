//! Reads one entry: its link, then its notes.

use std::ops::Range;

use super::link::{self, Head, after_separator};
use crate::document::EntryForm;
use crate::document::store::{Entry, Rewritten, Span, Text};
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
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str, definitions: &'a Definitions) -> Self {
        Reader {
            text,
            definitions,
            marks: Marks::new(text),
            rewritten: Rewritten::default(),
        }
    }

    /// Reads an item or a line of text, and moves `blocks` past it. Gives its entry, if it is one.
    #[inline(always)]
    pub(super) fn read(&mut self, blocks: &mut Blocks<'_>, line: Start) -> Option<Entry> {
        let text = self.text;
        let (mut entry, notes, rest);
        if let Some(plain) = self.plain_link(line) {
            (entry, rest) = plain;
            notes = after_separator(text, entry.link.end as usize);
        } else {
            let whole = self.marks.rest(line.content);
            let found =
                (whole.has_opener() || whole.has_slashes()).then(|| self.any_link(line, whole));
            let Some(found) = found.flatten() else {
                blocks.pass(whole.end);
                return None;
            };
            (entry, notes, rest) = found;
        }
        blocks.pass(rest.end);
        if entry.form != EntryForm::BareLine && blocks.wrapped().is_some() {
            entry.notes = self.wrapped_notes(blocks, line, notes, rest);
            entry.is_plain &= self.rewritten.span(entry.notes).end <= rest.end;
        } else {
            let last = trim_end(text, line.mark..rest.end);
            entry.notes = self.text(notes.min(last)..last, Syntax::Prose, rest.has_escape());
        }
        Some(entry)
    }

    /// Reads the entry in a heading whose text ends at `end`, if it starts with a link.
    pub(super) fn read_heading(&mut self, line: Start, end: usize) -> Option<Entry> {
        let head = link::linked(
            &self.text[..end],
            self.definitions,
            line.content..end,
            line.form,
        )?;
        let notes = head.notes..end;
        let entry = self.record(line, head, true);
        let notes = self.text(notes, Syntax::Prose, true);
        Some(Entry { notes, ..entry })
    }

    /// The short path, for a line that starts with a `[name](url)` that has no brackets or
    /// HTML in its name, and no parentheses or title in its URL. Also gives the rest of the line.
    #[inline(always)]
    fn plain_link(&mut self, line: Start) -> Option<(Entry, Rest)> {
        let (text, bytes, open) = (self.text, self.text.as_bytes(), line.content);
        if byte_at(bytes, open) != b'[' {
            return None;
        }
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
            depth: 0,
            form: line.form,
            is_plain: !rest.has_bracket(),
        };
        Some((entry, rest))
    }

    /// Reads a link or bare URL of any form. Also gives where its notes start, and their line.
    #[inline(never)]
    fn any_link(&mut self, line: Start, whole: Rest) -> Option<(Entry, usize, Rest)> {
        let head = link::find(self.text, self.definitions, line.content, line.form, whole)?;
        let (notes, is_apart) = (
            head.notes,
            head.link.end > whole.end || !self.definitions.is_empty(),
        );
        let rest = if is_apart {
            self.marks.rest(notes)
        } else {
            whole
        };
        Some((
            self.record(line, head, whole.has_escape() || is_apart),
            notes,
            rest,
        ))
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
            depth: 0,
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
