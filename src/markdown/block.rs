//! The one reader of Markdown blocks. It decides for the whole crate what is code.

use std::ops::Range;

use super::code::{self, Inside};
pub(crate) use super::container::Container;
use super::container::Prefix;
use super::definition;
use super::fence::{self, Fences};
use super::line::{self, Kind, Line};
use super::scan::{byte_at, find, is_line_end, line_end, next_line, skip};
use super::space::skip_space;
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
    #[inline(always)]
    pub(crate) fn start(&mut self) -> Option<Block> {
        match self.start_plain() {
            Some(block) => Some(block),
            None if self.at < self.text.len() => Some(self.start_any()),
            None => None,
        }
    }

    /// The short path, for the commonest lines. It gives what `start_any` would.
    #[inline(always)]
    fn start_plain(&mut self) -> Option<Block> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let mark = skip(bytes, start, |byte| byte == b' ');
        let line: &[u8; 8] = bytes.get(mark..)?.first_chunk().filter(|_| self.is_plain)?;
        let (indent, mut is_wrapped) = (mark - start, false);
        let (kind, content, kept) = match *line {
            [b'\n' | b'\r', ..] => {
                self.after = After::Nothing;
                self.pass(mark);
                (Kind::Blank, mark, self.open.len())
            }
            [b'-' | b'*', b' ', a, b, c, ..] if a == b'[' || line::opens_text([a, b, c]) => {
                let mut kept = 0;
                if indent > 0 {
                    kept = self
                        .open
                        .iter()
                        .take_while(|it| it.content <= indent)
                        .count();
                    let is_near = self
                        .open
                        .get(kept)
                        .is_some_and(|it| it.indent + 2 <= indent);
                    if is_near || !self.is_index || kept == DEEPEST {
                        return None;
                    }
                }
                self.open.truncate(kept);
                self.open.push(Container {
                    mark,
                    indent,
                    content: indent + 2,
                });
                self.after = After::Paragraph;
                (Kind::Item, mark + 2, kept)
            }
            [b'0'..=b'9', b'.', b' ', a, b, c, ..]
                if indent == 0 && (a == b'[' || line::opens_text([a, b, c])) =>
            {
                self.open.clear();
                self.open.push(Container {
                    mark,
                    indent,
                    content: 3,
                });
                self.after = After::Paragraph;
                (Kind::Item, mark + 3, 0)
            }
            [b'#', ..] if indent == 0 => {
                let level = skip(line, 1, |byte| byte == b'#');
                if level > 6 || line[level] != b' ' {
                    return None;
                }
                self.open.clear();
                self.after = After::Nothing;
                let kind = Kind::Heading {
                    level: level as u8,
                    spaced: true,
                };
                (kind, skip_space(self.text, mark + level + 1), 0)
            }
            [a, b, c, ..] if line::opens_text([a, b, c]) => {
                is_wrapped = self.after == After::Paragraph;
                if !is_wrapped {
                    (indent == 0).then(|| self.open.clear())?;
                    self.after = After::Paragraph;
                }
                (Kind::Text, mark, self.open.len())
            }
            _ => return None,
        };
        Some(Block {
            kind,
            start,
            mark,
            content,
            end: content,
            is_quoted: false,
            is_wrapped,
            kept,
        })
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
            [a, b, c, ..] if line::opens_text([a, b, c]) => Some((mark, mark - self.at)),
            _ => self.wrapped_any(),
        }
    }

    fn wrapped_any(&self) -> Option<(usize, usize)> {
        let prefix = self.prefix();
        (self.classify(&prefix).0 == Kind::Text).then_some((prefix.mark, prefix.column))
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

    fn prefix(&self) -> Prefix {
        Prefix::read(self.text, self.at, self.margin, &self.open)
    }

    /// The kind of what follows `prefix`, and where its content starts.
    fn classify(&self, prefix: &Prefix) -> (Kind, usize) {
        let (text, bytes, mark) = (self.text, self.text.as_bytes(), prefix.mark);
        let Line { kind, content, .. } = Line::read(text, mark);
        let in_paragraph = self.after == After::Paragraph;
        let kind = match kind {
            Kind::Fence if content > mark => Kind::Item,
            kind => kind,
        };
        let kind = match kind {
            Kind::Blank | Kind::Fence => kind,
            _ if prefix.is_deep(text) => match kind {
                Kind::Item if self.is_index && !prefix.is_quoted() => return (kind, content),
                Kind::Comment if in_paragraph => kind,
                _ if in_paragraph => Kind::Text,
                _ => Kind::Code,
            },
            // A lone `-` is an empty item.
            Kind::Item if self.is_index => return (kind, content),
            _ if in_paragraph && prefix.kept == self.open.len() && line::underlines(text, mark) => {
                Kind::Underline
            }
            Kind::Underline => Kind::Rule,
            Kind::Heading { level, spaced } => {
                match spaced || (self.is_index && level > 1) || mark == self.title {
                    true => return (kind, content),
                    false => Kind::Text,
                }
            }
            Kind::Text if bytes[mark] == b'<' && code::opens_pre(bytes, mark) => Kind::Code,
            Kind::Text if bytes[mark] == b'[' && self.defines(mark) => Kind::Definition,
            Kind::Text if self.after == After::Table && has_bar(bytes, mark) => Kind::Table,
            _ => return (kind, content),
        };
        (kind, mark)
    }

    /// In CommonMark no definition stands directly under a paragraph. In an index one may, if its
    /// URL has a slash or a file extension.
    fn defines(&self, mark: usize) -> bool {
        definition::read(self.text, mark).is_some_and(|definition| {
            let url = self.text[definition.url].trim_end_matches('.');
            self.after != After::Paragraph || (self.is_index && url.contains(['/', '.']))
        })
    }

    fn start_any(&mut self) -> Block {
        let (text, after) = (self.text, self.after);
        let mut prefix = self.prefix();
        if after == After::Comment {
            (prefix.kept, prefix.base) = (self.open.len(), prefix.column);
        }
        let (mut kind, mut content) = self.classify(&prefix);
        let (mark, is_wrapped) = (prefix.mark, kind == Kind::Text && after == After::Paragraph);
        let mut kept = match self.open.get_mut(prefix.kept) {
            _ if is_wrapped => DEEPEST,
            // Two columns nest an item in an index, even under a wide bullet such as `10.`.
            Some(outer)
                if kind == Kind::Item
                    && self.is_index
                    && !outer.is_quote()
                    && prefix.column >= prefix.origin + outer.indent + 2 =>
            {
                outer.content = prefix.column - prefix.origin;
                prefix.kept + 1
            }
            None if kind == Kind::Blank && after == After::Bullet => prefix.kept - 1,
            _ => prefix.kept,
        };
        if matches!(kind, Kind::Item | Kind::Quote) {
            kept = kept.min(DEEPEST - 1);
        }
        self.open.truncate(kept);
        kept = self.open.len();
        self.after = After::Nothing;

        let mut is_item = false;
        while matches!(kind, Kind::Item | Kind::Quote) {
            if self.open.len() == DEEPEST {
                kind = Kind::Text;
                break;
            }
            is_item = kind == Kind::Item;
            self.open.push(match is_item {
                true => prefix.enter_item(text, content),
                false => prefix.enter_quote(text),
            });
            (kind, content) = self.classify(&prefix);
        }
        self.after = match kind {
            Kind::Blank if is_item => After::Bullet,
            Kind::Table if !is_item && (after == After::Table || !is_bar(text, content)) => {
                After::Table
            }
            Kind::Text => After::Paragraph,
            _ => After::Nothing,
        };
        let is_padded = kind == Kind::Code && self.is_index && prefix.is_deep(text);
        if is_item && (is_padded || !matches!(kind, Kind::Fence | Kind::Code)) {
            if !matches!(kind, Kind::Blank | Kind::Heading { spaced: true, .. }) {
                self.after = After::Paragraph;
            }
            (kind, content) = (Kind::Item, prefix.mark);
        } else if (kind == Kind::Comment && prefix.is_quoted())
            || (kind == Kind::Fence && after == After::Comment)
        {
            kind = Kind::Text;
        }
        let mut block = Block {
            kind,
            start: prefix.start,
            mark,
            content,
            end: content,
            is_quoted: prefix.is_quoted(),
            is_wrapped,
            kept,
        };
        if !block.has_inlines() {
            self.finish(&mut block, &prefix);
        }
        let has_quote = block.is_quoted || (is_wrapped && !self.is_plain);
        self.is_plain = !has_quote && matches!(self.after, After::Nothing | After::Paragraph);
        block
    }

    /// Finds the end of a block that has no inlines, and moves past it.
    fn finish(&mut self, block: &mut Block, prefix: &Prefix) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let inside = Inside {
            text,
            margin: self.margin,
            open: &self.open,
        };
        let end = match block.kind {
            Kind::Blank => Some(block.content),
            Kind::Fence if self.open.is_empty() && !prefix.is_deep(text) => {
                self.fences
                    .end(text, block.content, self.margin.min(prefix.column))
            }
            Kind::Fence => Some(inside.fence_end(prefix)),
            Kind::Code if prefix.is_deep(text) => Some(inside.indented_end(prefix, self.is_index)),
            Kind::Code if self.is_pre_unclosed && self.open.is_empty() => None,
            Kind::Code => inside.pre_end(prefix),
            Kind::Comment => self.comments.end(text, block.content),
            Kind::Definition => definition::read(text, block.content).map(|it| it.end),
            _ => Some(line_end(bytes, block.content)),
        };
        block.end = end.unwrap_or_else(|| {
            let takes_rest = !self.is_index && block.kind != Kind::Comment;
            self.is_pre_unclosed |= block.kind == Kind::Code;
            if block.kind != Kind::Code {
                block.kind = Kind::Unclosed;
            }
            line_end(
                bytes,
                if takes_rest {
                    text.len()
                } else {
                    block.content
                },
            )
        });
        if block.kind == Kind::Comment && !is_line_end(byte_at(bytes, block.end)) {
            (self.at, self.after) = (block.end, After::Comment);
        } else {
            self.pass(block.end);
        }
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

fn is_bar(text: &str, at: usize) -> bool {
    byte_at(text.as_bytes(), at) == b'|'
}

fn has_bar(bytes: &[u8], from: usize) -> bool {
    byte_at(bytes, find(bytes, from, |b| (b == b'|') | is_line_end(b))) == b'|'
}
