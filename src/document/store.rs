//! The flat records behind [`LlmsTxt`](super::LlmsTxt) and its views.

use std::ops::Range;

use super::EntryForm;
use crate::markdown::decode::{Syntax, decode_into};
use crate::markdown::definition::Definitions;
use crate::markdown::marks::Marks;

/// A byte range. The size limit keeps offsets far below 2³¹.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    #[inline(always)]
    pub(crate) fn new(range: Range<usize>) -> Span {
        Span {
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    #[inline(always)]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A span of the source or, if its end is `REWRITTEN`, the number of a rewritten text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Text(Span);

const REWRITTEN: u32 = u32::MAX;

impl Text {
    /// Text that reads as it is written.
    #[inline(always)]
    pub(crate) fn verbatim(range: Range<usize>) -> Text {
        Text(Span::new(range))
    }
}

/// The side buffer, for text that had to be joined or decoded.
#[derive(Clone, Default)]
pub(crate) struct Rewritten {
    pub(crate) buffer: String,
    /// For each text, its span in the source and its span in the buffer.
    spans: Vec<(Span, Span)>,
}

impl Rewritten {
    /// Decodes `range` of `source`, and keeps the result if it differs.
    #[inline(never)]
    pub(crate) fn decode(
        &mut self,
        source: &str,
        range: Range<usize>,
        syntax: Syntax,
        marks: &mut Marks<'_>,
    ) -> Text {
        if marks.next(range.start).0 >= range.end {
            return Text::verbatim(range);
        }
        let start = self.begin(source, range.clone());
        let (raw, next) = (&source[..range.end], |from| marks.next(from).0);
        match decode_into(&mut self.buffer, raw, range.start, syntax, next) {
            true => self.keep(range, start),
            false => Text::verbatim(range),
        }
    }

    /// Makes room for the text of `range`, and gives where it will start in the buffer.
    pub(crate) fn begin(&mut self, source: &str, range: Range<usize>) -> usize {
        let start = self.buffer.len();
        if self.buffer.capacity() - start <= range.len() {
            let rest = source.len() - range.start;
            let more = growth(start, range.start, source.len()).max(rest / 32);
            self.buffer.reserve_exact(more.min(rest).max(range.len()));
        }
        start
    }

    /// Makes the buffer from `start` on the text of `origin`.
    pub(crate) fn keep(&mut self, origin: Range<usize>, start: usize) -> Text {
        self.spans
            .push((Span::new(origin), Span::new(start..self.buffer.len())));
        Text(Span {
            start: self.spans.len() as u32 - 1,
            end: REWRITTEN,
        })
    }

    #[inline(always)]
    pub(crate) fn text<'a>(&'a self, source: &'a str, text: Text) -> &'a str {
        match text.0.end {
            REWRITTEN => &self.buffer[self.spans[text.0.start as usize].1.range()],
            _ => &source[text.0.range()],
        }
    }

    #[inline(always)]
    pub(crate) fn span(&self, text: Text) -> Range<usize> {
        match text.0.end {
            REWRITTEN => self.spans[text.0.start as usize].0.range(),
            _ => text.0.range(),
        }
    }
}

/// Adds a record found after `read` of `total` bytes. When `records` is full, it gains room for
/// at least one more in each `spacing` bytes of the rest.
#[inline(always)]
pub(crate) fn push<T>(records: &mut Vec<T>, record: T, read: usize, total: usize, spacing: usize) {
    if records.len() == records.capacity() {
        grow(records, read, total, spacing);
    }
    records.push(record);
}

#[cold]
fn grow<T>(records: &mut Vec<T>, read: usize, total: usize, spacing: usize) {
    records.reserve_exact(growth(records.len(), read, total).max((total - read) / spacing) + 1);
}

/// How much to add to a full buffer that took `used` for the first `read` of `total` bytes.
///
/// It is what the rest needs at that rate, up to three times `used`, and an eighth of `used` to
/// spare. Plain doubling would take more steps, and leave up to half unused.
fn growth(used: usize, read: usize, total: usize) -> usize {
    let rest = used as u64 * (total - read) as u64 / (read as u64 + 1);
    rest.min(used as u64 * 3) as usize + used / 8
}

/// A heading of any level.
#[derive(Clone, Copy, Default)]
pub(crate) struct Heading {
    /// From the first `#` to the end of the line, or of the underline.
    pub(crate) span: Span,
    pub(crate) name: Text,
    /// 0 for the section without a heading, whose span is empty.
    pub(crate) level: u8,
    /// The number of entries before it.
    pub(crate) first_entry: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// The bullet, or whatever else starts the line.
    pub(crate) start: u32,
    pub(crate) link: Span,
    pub(crate) name: Text,
    pub(crate) url: Text,
    /// It ends where the entry does, also when it is empty.
    pub(crate) notes: Text,
    pub(crate) depth: u8,
    pub(crate) form: EntryForm,
    /// It is one line that starts with its link, and has no `<` or other unescaped bracket.
    pub(crate) is_plain: bool,
}

/// All that the parser finds.
#[derive(Clone, Default)]
pub(crate) struct Store {
    /// Without BOM, front matter, or a fence around the whole.
    pub(crate) body: Span,
    pub(crate) title: Option<Heading>,
    /// The columns by which the title is indented.
    pub(crate) margin: usize,
    pub(crate) summary: Option<Text>,
    /// The summary's `>` lines, empty ones included.
    pub(crate) quote: Span,
    pub(crate) details: Span,
    pub(crate) sections: Vec<Heading>,
    pub(crate) subheadings: Vec<Heading>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) definitions: Definitions,
    pub(crate) rewritten: Rewritten,
}
