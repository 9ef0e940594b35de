//! A text as a series of lines, in which fenced code and comments count as one each.

pub(crate) use super::body::{first_line, opens_front_matter};
use super::fence::Fences;
use super::line::{Kind, Line};
use super::scan::{byte_at, line_end, next_line};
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
            Kind::Fence => self
                .fences
                .end(self.text, line.content, line.indent(self.text)),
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
