//! Reads one entry: its link, then its notes.

use std::ops::Range;

use super::link::{self, Head, after_separator};
use crate::document::EntryForm;
use crate::document::store::{Entry, Rewritten, Span, Text};
use crate::markdown::block::{Block, Blocks};
use crate::markdown::decode::{Syntax, after_backslash};
use crate::markdown::definition::Definitions;
use crate::markdown::line::{Kind, Line};
use crate::markdown::marks::Marks;
use crate::markdown::scan::byte_at;
use crate::markdown::space::{trim, trim_end};

/// Reads the entries of one text.
pub(super) struct Reader<'a> {
    text: &'a str,
    definitions: &'a Definitions,
    pub(super) marks: Marks<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str, definitions: &'a Definitions) -> Self {
        Reader {
            text,
            definitions,
            marks: Marks::new(text),
        }
    }

    /// Reads an item or a line of text, and moves `blocks` past it. Gives its entry, if it is one.
    #[inline(always)]
    pub(super) fn read(
        &mut self,
        blocks: &mut Blocks<'_>,
        line: Block,
        form: EntryForm,
        rewritten: &mut Rewritten,
    ) -> Option<Entry> {
        let text = self.text;
        let (mut entry, notes, rest);
        if byte_at(text.as_bytes(), line.content) == b'['
            && let Some((bracket, close, has_escape)) = self.plain_link(line.content)
            && let after = self.marks.rest(close + 1)
            // After a space, the `)` may stand in a title that a later one closes.
            && !(after.has_parenthesis() && text[bracket..close].contains(' '))
        {
            let (name, url) = (trim(text, line.content + 1..bracket), bracket + 2..close);
            let link = line.content..close + 1;
            entry = self.record(
                line,
                Head {
                    form,
                    link,
                    name,
                    url,
                    notes: 0,
                },
                has_escape,
                rewritten,
            );
            entry.is_plain = true;
            (notes, rest) = (after_separator(text, close + 1), after);
        } else {
            let whole = self.marks.rest(line.content);
            let Some(head) = link::find(text, self.definitions, line.content, form, whole) else {
                blocks.pass(whole.end);
                return None;
            };
            (notes, rest) = (head.notes, self.marks.rest(head.notes));
            let has_escape =
                whole.has_escape() || head.link.end > whole.end || !self.definitions.is_empty();
            entry = self.record(line, head, has_escape, rewritten);
        }
        blocks.pass(rest.end);
        let (notes, end) = match entry.form != EntryForm::BareLine && blocks.wrapped().is_some() {
            true => self.wrapped_lines(blocks, line, notes..rest.end),
            false => (notes, rest.end),
        };
        entry.is_plain &= !rest.has_bracket() && end == rest.end;
        let last = trim_end(text, line.mark..end);
        entry.notes = self.text(
            notes.min(last)..last,
            Syntax::Prose,
            rest.has_escape() || end > rest.end,
            rewritten,
        );
        Some(entry)
    }

    /// Reads the entry in a heading whose text ends at `end`, if it starts with a link.
    pub(super) fn read_heading(
        &mut self,
        line: Block,
        end: usize,
        rewritten: &mut Rewritten,
    ) -> Option<Entry> {
        let head = link::linked(
            &self.text[..end],
            self.definitions,
            line.content..end,
            EntryForm::Heading,
        )?;
        let notes = head.notes..end;
        let entry = self.record(line, head, true, rewritten);
        Some(Entry {
            notes: self.text(notes, Syntax::Prose, true, rewritten),
            ..entry
        })
    }

    /// The short path for a `[name](url)` at `open` that has no brackets, code or HTML in its name
    /// and no parentheses or title in its URL. Gives the positions of `]` and `)`, and whether
    /// anything may need decoding.
    #[inline(always)]
    fn plain_link(&mut self, open: usize) -> Option<(usize, usize, bool)> {
        let bytes = self.text.as_bytes();
        let mut has_escape = false;
        let bracket = self.closer(open + 1, b']', &mut has_escape)?;
        let url = match &bytes[bracket..] {
            rest if rest.starts_with(b"](https://") => bracket + 10,
            [b']', b'(', b'#' | b'.'..=b';' | b'A'..=b'z', ..] => bracket + 2,
            _ => return None,
        };
        let close = self.closer(url, b')', &mut has_escape)?;
        // Spaces within the URL are tolerated; one at its end, or a quote, calls for a closer look.
        (!matches!(bytes[close - 1], b' ' | b'"' | b'\'')).then_some((bracket, close, has_escape))
    }

    /// The first unescaped `closer`, unless a mark before it could change the link's reading.
    #[inline(always)]
    fn closer(&mut self, from: usize, closer: u8, has_escape: &mut bool) -> Option<usize> {
        let (mut at, mut byte) = self.marks.next(from);
        while byte != closer {
            let is_escape = byte == b'\\' || byte == b'&';
            if !(is_escape | (byte == b'/') | ((closer == b']') & (byte | 1 == b')'))) {
                return None;
            }
            *has_escape |= is_escape;
            let from = if byte == b'\\' {
                after_backslash(self.text.as_bytes(), at)
            } else {
                at + 1
            };
            (at, byte) = self.marks.next(from);
        }
        Some(at)
    }

    /// Notes go on in each line of text that is indented under the item, or is no entry itself.
    /// Gives their start, which moves down if the `first` line has none, and their end.
    #[inline(never)]
    fn wrapped_lines(
        &mut self,
        blocks: &mut Blocks<'_>,
        line: Block,
        first: Range<usize>,
    ) -> (usize, usize) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let Range { mut start, mut end } = first;
        let indent = Line::read(text, line.start).indent(text);
        while let Some((mark, column)) = blocks.wrapped() {
            let rest = self.marks.rest(mark);
            let is_indented = line.kind == Kind::Item && column > indent;
            if !is_indented
                && bytes[mark] != b'#'
                && link::find(text, self.definitions, mark, EntryForm::Line, rest).is_some()
            {
                break;
            }
            if matches!(bytes[start..end], [] | [b'\\']) {
                start = after_separator(text, mark);
            }
            end = rest.end;
            blocks.pass(end);
        }
        (start, end)
    }

    #[inline(always)]
    fn record(
        &mut self,
        line: Block,
        head: Head,
        has_escape: bool,
        rewritten: &mut Rewritten,
    ) -> Entry {
        // An autolink has no escapes.
        let in_url = has_escape && self.text.as_bytes()[head.link.start] != b'<';
        let is_nameless = head.name == head.url;
        let url = self.text(head.url, Syntax::Url, in_url, rewritten);
        Entry {
            start: line.mark as u32,
            link: Span::new(head.link),
            name: if is_nameless {
                url
            } else {
                self.text(head.name, Syntax::Prose, has_escape, rewritten)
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
    pub(super) fn text(
        &mut self,
        range: Range<usize>,
        syntax: Syntax,
        may_differ: bool,
        rewritten: &mut Rewritten,
    ) -> Text {
        match may_differ {
            true => rewritten.decode(self.text, range, syntax),
            false => Text::verbatim(range),
        }
    }
}
