//! The one reader of Markdown blocks. It decides for the whole crate what is code.
//!
//! It follows CommonMark, apart from the leniencies that `manual/grammar.md` names.

mod container;
mod end;
mod plain;
mod start;

use std::ops::Range;

pub(crate) use container::Container;

use super::fence::{self, Fences};
use super::line::{self, Kind};
use super::scan::{line_end, next_line, skip};
use super::tag::Comments;

/// Each line is matched against all open containers, so their number needs a limit.
const DEEPEST: usize = 256;

/// A paragraph, heading, table row, piece of code, comment, definition, rule or blank line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    /// Never [`Kind::Quote`]: a quoted block has the kind of what is quoted.
    pub(crate) kind: Kind,
    /// The start of its first line.
    pub(crate) start: usize,
    /// The first byte after the indentation and the `>` of quotes that were already open.
    pub(crate) mark: usize,
    /// The first byte after all bullets, `>` and `#`s. For fenced code it is the fence.
    pub(crate) content: usize,
    /// Before its last line end. A comment ends after its `-->`, and the rest of that line is the
    /// next block.
    pub(crate) end: usize,
    /// Whether its first line has a `>` marker.
    pub(crate) is_quoted: bool,
    /// Whether it is a later line of a paragraph. Only [`Blocks::start`] gives those apart.
    pub(crate) is_wrapped: bool,
    /// How many of the containers that were open before it are still open.
    pub(crate) kept: usize,
}

impl Block {
    pub(crate) fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Fence | Kind::Code)
    }

    /// Whether `content..end` is inline Markdown.
    pub(crate) fn has_inlines(&self) -> bool {
        matches!(
            self.kind,
            Kind::Text | Kind::Item | Kind::Heading { .. } | Kind::Table
        )
    }

    /// The text of a heading, without its closing `#`s.
    pub(crate) fn heading_text(&self, text: &str) -> Range<usize> {
        line::heading_text(text, self.content..self.end)
    }
}

/// What the last line means for the next.
#[derive(Clone, Copy, PartialEq)]
enum After {
    Nothing,
    Paragraph,
    /// `--- | ---` or a row below it, so the next row need not start with `|`.
    Table,
    /// A bullet with nothing behind it. A blank line ends that item.
    Bullet,
    /// A comment ended within its line.
    Comment,
}

/// Iterates over the blocks of a text.
pub(crate) struct Blocks<'a> {
    text: &'a str,
    /// Where the next line starts.
    at: usize,
    /// Whether to read as the grammar of an index does, which forgives more than CommonMark.
    is_index: bool,
    margin: usize,
    /// The position of a title that is written as `#Title`, which is text anywhere else.
    title: usize,
    open: Vec<Container>,
    after: After,
    /// Whether the next line may take the short path: no quote is open, and `after` is `Nothing`
    /// or `Paragraph`.
    is_plain: bool,
    fences: Fences,
    comments: Comments,
    /// No `</pre>` is left. Without this, a run of `<pre>` lines would each search to the end.
    is_pre_unclosed: bool,
}

impl<'a> Blocks<'a> {
    /// Reads an index from the line at `from`. The whole text is indented by `margin` columns.
    pub(crate) fn index(text: &'a str, from: usize, margin: usize) -> Self {
        Blocks {
            text,
            at: from,
            is_index: true,
            margin,
            title: usize::MAX,
            open: Vec::new(),
            after: After::Nothing,
            is_plain: true,
            fences: Fences::default(),
            comments: Comments::default(),
            is_pre_unclosed: false,
        }
    }

    /// Reads a page. Unlike in an index, an item that is indented as code is code, `##Name` is
    /// text, and a fence that is never closed is an [`Unclosed`](Kind::Unclosed) block to the end.
    pub(crate) fn page(text: &'a str) -> Self {
        let mut blocks = Blocks::index(text, 0, 0);
        blocks.is_index = false;
        blocks
    }

    /// Makes the `#` at `mark` a heading even if no space follows it.
    pub(crate) fn with_title(mut self, mark: usize) -> Self {
        self.title = mark;
        self
    }

    /// The quotes and list items around the last block, outermost first.
    pub(crate) fn containers(&self) -> &[Container] {
        &self.open
    }

    /// Where the next line starts.
    pub(crate) fn next_start(&self) -> usize {
        self.at
    }

    /// Moves to the line after the one that ends at `end`.
    #[inline]
    pub(crate) fn pass(&mut self, end: usize) {
        self.at = next_line(self.text.as_bytes(), end);
    }

    /// Starts the next block. If it [has inlines](Block::has_inlines), only its first line is
    /// judged and `end` is not set: the caller finds the line's end, and [passes](Self::pass) it.
    /// That lets the parser search each line once.
    #[inline(never)]
    pub(crate) fn start(&mut self) -> Option<Block> {
        self.start_inline()
    }

    /// [`start`](Self::start), for the parser's main loop.
    #[inline(always)]
    pub(crate) fn start_inline(&mut self) -> Option<Block> {
        match self.start_plain() {
            Some(block) => Some(block),
            None if self.at < self.text.len() => Some(self.start_any()),
            None => None,
        }
    }

    /// Where the text of the next line starts, and its column, if the line goes on with the
    /// paragraph. To take the line, [pass](Self::pass) it.
    #[inline(always)]
    pub(crate) fn wrapped(&self) -> Option<(usize, usize)> {
        let bytes = self.text.as_bytes();
        let mark = skip(bytes, self.at, |byte| byte == b' ');
        match bytes[mark..] {
            [b'-', b' ', ..] if self.is_index && self.is_plain => None,
            [] | [b'\n' | b'\r', ..] => None,
            _ if self.after != After::Paragraph => None,
            [b'#', b'#', b' ', ..] if mark == self.at => None,
            [a, b, c, ..] if plain::opens_text([a, b, c]) => Some((mark, mark - self.at)),
            _ => self.wrapped_any(),
        }
    }

    /// Reads the rest of a block that was [started](Self::start), with all its wrapped lines.
    pub(crate) fn complete(&mut self, mut block: Block) -> Block {
        if block.has_inlines() {
            block.end = self.pass_paragraph(block.content);
        }
        block
    }

    /// Moves past the line that holds `from` and its wrapped lines, and gives their end.
    pub(crate) fn pass_paragraph(&mut self, mut from: usize) -> usize {
        loop {
            let end = line_end(self.text.as_bytes(), from);
            self.pass(end);
            match self.wrapped() {
                Some((mark, _)) => from = mark,
                None => return end,
            }
        }
    }

    /// Whether the next line has the `>` of the quote that is the outermost open container.
    pub(crate) fn continues_quote(&self) -> bool {
        self.open.first().is_some_and(Container::is_quote) && self.prefix().kept > 0
    }
}

impl Iterator for Blocks<'_> {
    type Item = Block;

    fn next(&mut self) -> Option<Block> {
        let block = self.start()?;
        Some(self.complete(block))
    }
}

/// The backticks or tildes of the fence that a page leaves open at its end, if any.
pub(crate) fn open_fence(page: &str) -> Option<&str> {
    let last = Blocks::page(page).last()?;
    (last.kind == Kind::Unclosed && page.as_bytes()[last.content] != b'<')
        .then(|| fence::run(page, last.content))
}
