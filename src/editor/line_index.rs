//! Byte offsets to lines and columns, and back.

use std::borrow::Cow;
use std::ops::Range;

use crate::markdown::scan::{line_end, next_line};

/// In a long line, columns are counted from the nearest multiple of this many bytes.
const STRIDE: usize = 256;

/// The unit that columns are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Bytes.
    Utf8,
    /// UTF-16 code units, as JavaScript and by default the Language Server Protocol count.
    Utf16,
    /// Unicode characters.
    Chars,
}

/// A place in a text. Both numbers count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The number of line ends before it.
    pub line: usize,
    /// The distance from the start of the line, in the index's [`Encoding`].
    pub column: usize,
}

/// Maps byte offsets to [`Position`]s and back. As for the parser, lines end in LF, CRLF or CR.
///
/// A BOM is a character like any other. Each look-up takes logarithmic time.
///
/// ```
/// use llms_txt::editor::{Encoding, LineIndex, Position};
///
/// let index = LineIndex::new("# T\r\n🪁 flies", Encoding::Utf16);
/// assert_eq!(index.position(10), Position { line: 1, column: 3 });
/// assert_eq!(index.offset(Position { line: 1, column: 3 }), 10);
/// ```
#[derive(Clone, Debug)]
pub struct LineIndex<'a> {
    text: Cow<'a, str>,
    encoding: Encoding,
    line_starts: Vec<usize>,
    /// The units before each multiple of `STRIDE`.
    units: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    /// Indexes `text`, with columns in `encoding`. Given a `String`, the index borrows nothing, and
    /// can be kept beside its document.
    pub fn new(text: impl Into<Cow<'a, str>>, encoding: Encoding) -> Self {
        let text = text.into();
        let bytes = text.as_bytes();
        let after = |&start: &usize| {
            Some(line_end(bytes, start))
                .filter(|&end| end < bytes.len())
                .map(|end| next_line(bytes, end))
        };
        let line_starts = std::iter::successors(Some(0), after).collect();
        let mut units = vec![0];
        for chunk in bytes.chunks(STRIDE) {
            units.push(units[units.len() - 1] + encoding.count(chunk));
        }
        LineIndex {
            text,
            encoding,
            line_starts,
            units,
        }
    }

    /// The position of `offset`. One past the text is its end, one inside a character is that
    /// character's start, and one inside a CRLF is the line's end.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let span = self.line_span(line);
        let offset = self.character_start(offset.min(span.end));
        let column = match &self.text.as_bytes()[span.start..offset] {
            short if short.len() <= STRIDE => self.encoding.count(short),
            _ => self.units_before(offset) - self.units_before(span.start),
        };
        Position { line, column }
    }

    /// The positions of both ends of `span`.
    pub fn range(&self, span: Range<usize>) -> Range<Position> {
        self.position(span.start)..self.position(span.end)
    }

    /// The offset of `position`. A line past the last is the text's end, a column past the line is
    /// its end, and one inside a character is that character's start.
    pub fn offset(&self, position: Position) -> usize {
        let span = self.line_span(position.line);
        let wanted = self
            .units_before(span.start)
            .saturating_add(position.column);
        let stride = self.units.partition_point(|&units| units <= wanted) - 1;
        let mut at = self.character_start(span.start.max(stride * STRIDE).min(span.end));
        let mut units = self.units_before(at);
        for character in self.text[at..span.end].chars() {
            let bytes = &self.text.as_bytes()[at..at + character.len_utf8()];
            units += self.encoding.count(bytes);
            if units > wanted {
                break;
            }
            at += character.len_utf8();
        }
        at
    }

    /// The span of `line` without its line end. Past the last line it is empty, at the text's end.
    pub fn line_span(&self, line: usize) -> Range<usize> {
        let Some(&start) = self.line_starts.get(line) else {
            return self.text.len()..self.text.len();
        };
        let next = *self.line_starts.get(line + 1).unwrap_or(&self.text.len());
        start..start + self.text[start..next].trim_end_matches(['\n', '\r']).len()
    }

    fn character_start(&self, offset: usize) -> usize {
        crate::markdown::scan::prefix(&self.text, offset).len()
    }

    fn units_before(&self, offset: usize) -> usize {
        let rest = &self.text.as_bytes()[offset - offset % STRIDE..offset];
        self.units[offset / STRIDE] + self.encoding.count(rest)
    }
}

impl Encoding {
    /// The units of the characters that start in `bytes`, which are at most [`STRIDE`].
    fn count(self, bytes: &[u8]) -> usize {
        let starts = bytes.iter().map(|&byte| u16::from(byte & 0xC0 != 0x80));
        // A character of four bytes takes two UTF-16 units.
        let pairs = bytes.iter().map(|&byte| u16::from(byte >= 0xF0));
        match self {
            Encoding::Utf8 => bytes.len(),
            Encoding::Utf16 => usize::from(starts.sum::<u16>() + pairs.sum::<u16>()),
            Encoding::Chars => starts.sum::<u16>().into(),
        }
    }
}
