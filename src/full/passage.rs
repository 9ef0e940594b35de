//! Cuts pages into passages, the parts that a query chooses from.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::lines;
use super::opener::Opener;
use crate::markdown::block::{Block, Blocks};
use crate::markdown::line::Kind;

/// A passage ends at the first paragraph after this many bytes.
const USUAL_BYTES: usize = 500;
/// A passage also ends before a block that would take it past this size.
const MOST_BYTES: usize = 700;
/// A block up to this size is never cut. A longer one is, so that a small budget can hold a part.
const WHOLE_BYTES: usize = 1200;
/// Titles and headings are repeated for each passage, so only this much of one is kept.
const NAME_BYTES: usize = 200;

/// A few paragraphs that stand under one heading of a page.
#[derive(Clone)]
pub struct Passage<'a> {
    page: usize,
    title: &'a str,
    heading: Option<Arc<Heading<'a>>>,
    text: &'a str,
    /// The bytes of the headings that `text` starts with.
    heading_bytes: usize,
    /// The fences of the code that it starts and ends inside.
    cut_code: Option<Box<[Option<Opener<'a>>; 2]>>,
}

struct Heading<'a> {
    level: u8,
    text: &'a str,
    parent: Option<Arc<Heading<'a>>>,
}

impl<'a> Passage<'a> {
    /// The position of its page among those given to [`passages`].
    pub fn page(&self) -> usize {
        self.page
    }

    /// The title of its page, up to 200 bytes.
    pub fn title(&self) -> &'a str {
        self.title
    }

    /// The headings that it stands under, outermost first, each up to 200 bytes.
    pub fn headings(&self) -> Vec<&'a str> {
        let mut headings: Vec<_> = self.headings_upward().collect();
        headings.reverse();
        headings
    }

    /// Its part of the page's text. The passages of a page together are that text.
    pub fn text(&self) -> &'a str {
        self.text
    }

    pub(super) fn headings_upward(&self) -> impl Iterator<Item = &'a str> {
        std::iter::successors(self.heading.as_deref(), |it| it.parent.as_deref()).map(|it| it.text)
    }

    /// The text after the headings that it starts with.
    pub(crate) fn body(&self) -> &'a str {
        &self.text[self.heading_bytes..]
    }

    /// The level of the heading that it stands under.
    pub(crate) fn level(&self) -> Option<u8> {
        self.heading.as_ref().map(|it| it.level)
    }

    /// The fences of the code that it starts inside and ends inside.
    pub(crate) fn cut_code(&self) -> [Option<Opener<'a>>; 2] {
        self.cut_code.as_deref().copied().unwrap_or_default()
    }
}

impl fmt::Debug for Passage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Passage")
            .field("page", &self.page)
            .field("title", &self.title)
            .field("headings", &self.headings())
            .field("text", &self.text)
            .finish()
    }
}

/// Cuts Markdown pages, each given as its title and text, at every heading and then at paragraphs
/// into passages of about 500 bytes.
pub fn passages<'a>(pages: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<Passage<'a>> {
    let mut passages = Vec::new();
    for (page, (title, text)) in pages.into_iter().enumerate() {
        let mut cutter = Cutter {
            passages: &mut passages,
            page,
            title: lines::prefix(title, NAME_BYTES),
            text,
            heading: None,
            start: 0,
            body: 0,
            has_content: false,
            starts_in: None,
        };
        let mut follows_blank = true;
        for block in Blocks::page(text) {
            cutter.take(&block, follows_blank);
            follows_blank = block.kind == Kind::Blank;
        }
        cutter.cut(text.len(), None);
    }
    passages
}

struct Cutter<'a, 'p> {
    passages: &'p mut Vec<Passage<'a>>,
    page: usize,
    title: &'a str,
    text: &'a str,
    heading: Option<Arc<Heading<'a>>>,
    /// Where the current passage starts, and where its headings end.
    start: usize,
    body: usize,
    /// Whether it has more than headings.
    has_content: bool,
    starts_in: Option<Opener<'a>>,
}

impl<'a> Cutter<'a, '_> {
    fn take(&mut self, block: &Block, follows_blank: bool) {
        let (size, size_with) = (block.start - self.start, block.end - self.start);
        match block.kind {
            Kind::Blank => {}
            Kind::Heading { level, .. } if !block.is_quoted => {
                let is_below = self.heading.as_ref().is_none_or(|it| it.level < level);
                if self.has_content || !is_below || size_with > MOST_BYTES {
                    self.cut(block.start, None);
                }
                self.enter(level, block.heading_text(self.text));
                self.body = block.end;
            }
            _ => {
                let is_full = follows_blank && size >= USUAL_BYTES && !block.is_code();
                if self.has_content && (is_full || size_with > MOST_BYTES) {
                    self.cut(block.start, None);
                }
                let code = Opener::of(self.text, block);
                self.cut_long(block, code);
                self.has_content = true;
                if code.is_some_and(|code| !code.is_closed) {
                    self.cut(lines::line(self.text, block.end).1, code);
                    self.starts_in = None;
                }
            }
        }
    }

    fn enter(&mut self, level: u8, name: Range<usize>) {
        let mut parent = self.heading.take();
        while let Some(closed) = parent.take_if(|it| it.level >= level) {
            parent = closed.parent.clone();
        }
        let text = lines::prefix(&self.text[name], NAME_BYTES);
        self.heading = Some(Arc::new(Heading {
            level,
            text,
            parent,
        }));
    }

    /// Cuts a long block after a line, or else after a word or a character.
    fn cut_long(&mut self, block: &Block, code: Option<Opener<'a>>) {
        let mut from = block.start;
        // A comment can only be cleaned away whole.
        while block.end - from > WHOLE_BYTES && block.kind != Kind::Comment {
            let most = lines::prefix(&self.text[from..], MOST_BYTES);
            let after = |end: char| {
                most.rfind(end)
                    .filter(|&at| at > USUAL_BYTES / 2)
                    .map(|at| at + 1)
            };
            from += after('\n').or_else(|| after(' ')).unwrap_or(most.len());
            self.cut(from, code);
        }
    }

    /// Ends the current passage at `end`, which is inside `code` if there is any.
    fn cut(&mut self, end: usize, code: Option<Opener<'a>>) {
        if end <= self.start {
            return;
        }
        let fences = [std::mem::replace(&mut self.starts_in, code), code];
        self.passages.push(Passage {
            page: self.page,
            title: self.title,
            heading: self.heading.clone(),
            text: &self.text[self.start..end],
            heading_bytes: self.body - self.start,
            cut_code: fences.iter().any(Option::is_some).then(|| fences.into()),
        });
        (self.start, self.body, self.has_content) = (end, end, false);
    }
}
