//! A text as a series of lines, in which fenced code and comments count as one each.

use std::ops::Range;

use super::fence::Fences;
use super::line::{Kind, Line};
use super::scan::{byte_at, line_end, next_line, skip};
use super::space::trim;
use super::tag::Comments;

/// A line, or all the lines of fenced code or of a comment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub(crate) line: Line,
    /// Before the last line end. A comment ends after its `-->`, and the rest of that line is the
    /// next block.
    pub(crate) end: usize,
}

/// Iterates over the blocks of a text.
pub(crate) struct Blocks<'a> {
    text: &'a str,
    /// Where the next block starts. It may be moved forward.
    pub(crate) at: usize,
    fences: Fences,
    comments: Comments,
}

impl<'a> Blocks<'a> {
    pub(crate) fn new(text: &'a str, from: usize) -> Self {
        Blocks {
            text,
            at: from,
            fences: Fences::default(),
            comments: Comments::default(),
        }
    }

    /// Completes `line`, which starts at `self.at`, and moves past it.
    #[inline]
    pub(crate) fn finish(&mut self, mut line: Line) -> Block {
        let bytes = self.text.as_bytes();
        let end = match line.kind {
            Kind::Blank => Some(line.mark),
            Kind::Fence => self.fences.end(self.text, &line),
            Kind::Comment => self.comments.end(self.text, line.mark),
            _ => Some(line_end(bytes, line.content)),
        };
        let end = end.unwrap_or_else(|| {
            line.kind = Kind::Unclosed;
            line_end(bytes, line.content)
        });
        self.at = match line.kind {
            Kind::Comment if !matches!(byte_at(bytes, end), b'\n' | b'\r') => end,
            _ => next_line(bytes, end),
        };
        Block { line, end }
    }

    /// The next block, if its first line is of a `wanted` kind.
    #[inline]
    pub(crate) fn next_if(&mut self, wanted: impl Fn(Kind) -> bool) -> Option<Block> {
        let line = (self.at < self.text.len()).then(|| Line::read(self.text, self.at))?;
        wanted(line.kind).then(|| self.finish(line))
    }

    /// The stretches of inline text: each heading, table row, item and paragraph, with its wrapped
    /// lines. A link or code span never reaches beyond its stretch.
    pub(crate) fn paragraphs(self) -> impl Iterator<Item = Block> {
        let mut blocks = self.peekable();
        std::iter::from_fn(move || {
            let mut first = blocks.find(|block| {
                !matches!(block.line.kind, Kind::Blank | Kind::Fence | Kind::Comment)
            })?;
            let kind = first.line.kind;
            let wraps = first.line.is_text() || matches!(kind, Kind::Item | Kind::Quote);
            let goes_on = |next: &Block| {
                wraps
                    && (next.line.is_text() || (kind, next.line.kind) == (Kind::Quote, Kind::Quote))
            };
            while let Some(next) = blocks.next_if(goes_on) {
                first.end = next.end;
            }
            Some(first)
        })
    }
}

impl Iterator for Blocks<'_> {
    type Item = Block;

    #[inline]
    fn next(&mut self) -> Option<Block> {
        self.next_if(|_| true)
    }
}

/// The part of an index that can hold structure: all but a BOM, a fence around the whole, and
/// front matter.
pub(crate) fn body(text: &str) -> Range<usize> {
    let start = if text.starts_with('\u{FEFF}') { 3 } else { 0 };
    let inside = inside_fence(text, start).unwrap_or(start..text.len());
    after_front_matter(&text[..inside.end], inside.start).unwrap_or(inside.start)..inside.end
}

/// The first line at or after `from` that is not blank, or the empty line at the end.
pub(crate) fn first_line(text: &str, from: usize) -> Line {
    let mut line = Line::read(text, from);
    while line.kind == Kind::Blank && line.mark < text.len() {
        line = Line::read(text, line.mark + 1);
    }
    line
}

/// A fence is around the whole if the last line closes it. Code within may hide that, so it is
/// enough that the last line could close it and the first one inside is a heading.
fn inside_fence(text: &str, from: usize) -> Option<Range<usize>> {
    let opener = first_line(text, from);
    if opener.kind != Kind::Fence || opener.content != opener.mark {
        return None;
    }
    let bytes = text.as_bytes();
    let start = next_line(bytes, line_end(bytes, opener.mark));
    let end = trim(text, 0..text.len()).end;
    let closer = text[..end].rfind(['\n', '\r'])? + 1;
    let closes = closer >= start
        && Fences::default()
            .end_from(text, &opener, closer - 1)
            .is_some();
    let is_heading = matches!(first_line(text, start).kind, Kind::Heading { .. });
    let is_whole = is_heading || Fences::default().end(text, &opener) >= Some(end);
    (closes && is_whole).then_some(start..closer)
}

/// Whether the first lines at `from` are `---` and then `key:`.
pub(crate) fn opens_front_matter(text: &str, from: usize) -> Option<Line> {
    let bytes = text.as_bytes();
    let opener = first_line(text, from);
    if opener.kind != Kind::Rule {
        return None;
    }
    let end = line_end(bytes, opener.mark);
    let key = next_line(bytes, end);
    let colon = skip(bytes, key, |byte| {
        byte.is_ascii_alphanumeric() || b"_-".contains(&byte)
    });
    let is_key = colon > key && byte_at(bytes, colon) == b':' && byte_at(bytes, colon + 1) != b'/';
    (text[opener.mark..end].trim_end() == "---" && is_key).then_some(opener)
}

/// Where the text goes on after front matter, which a second `---` ends.
pub(crate) fn after_front_matter(text: &str, from: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut end = line_end(bytes, opens_front_matter(text, from)?.mark);
    while end < text.len() {
        let start = next_line(bytes, end);
        end = line_end(bytes, start);
        if text[start..end].trim_end() == "---" {
            return Some(next_line(bytes, end));
        }
    }
    None
}
