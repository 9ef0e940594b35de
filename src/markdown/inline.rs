//! The inline links, images and autolinks of a paragraph.

use std::ops::Range;

use super::code_span::CodeSpans;
use super::decode::after_backslash;
use super::destination::{self, Destination};
use super::scan::{byte_at, find};
use super::tag::{Comments, autolink_end, start_tag_end};

/// Of more open brackets than this, the outermost are forgotten.
const DEEPEST_BRACKETS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    /// `[name](url)`
    Inline,
    /// `![name](url)`
    Image,
    /// `<url>`
    Auto,
}

/// What keeps a link from being one in CommonMark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    SpaceInUrl,
    StrayBracket,
    /// `[name] (url)`, which only an entry may be, so [`Links`] never gives it.
    SpaceBeforeUrl,
}

#[derive(Clone, Debug)]
pub(crate) struct InlineLink {
    pub(crate) kind: LinkKind,
    pub(crate) flaw: Option<Flaw>,
    /// All of it, from the `[`, `!` or `<`.
    pub(crate) span: Range<usize>,
    pub(crate) name: Range<usize>,
    pub(crate) url: Range<usize>,
}

#[inline(always)]
fn is_bracket_or_backslash(byte: u8) -> bool {
    byte.wrapping_sub(b'[') <= b']' - b'['
}

/// What [`Links::next_found`] meets.
pub(crate) enum Found {
    Link(InlineLink),
    /// A `](` that ends no link, from the `[` that it closes, if any, to after the `(`.
    Broken(Range<usize>),
}

/// Iterates over the links outside code spans, in the order of their ends: an image comes before
/// the link around it.
pub(crate) struct Links<'a> {
    text: &'a str,
    at: usize,
    /// A ring of the open `[` and `![`.
    open: [usize; DEEPEST_BRACKETS],
    top: usize,
    depth: usize,
    /// Links do not nest, so a `[` before this position opens none.
    last_link_end: usize,
    /// The first `[` since the last link that was closed without a URL.
    unused: Option<usize>,
    code_spans: CodeSpans,
    comments: Comments,
}

impl<'a> Links<'a> {
    /// Reads `paragraph`, which holds no blank line.
    pub(crate) fn new(text: &'a str, paragraph: Range<usize>) -> Self {
        Links {
            text: &text[..paragraph.end],
            at: paragraph.start,
            open: [0; DEEPEST_BRACKETS],
            top: 0,
            depth: 0,
            last_link_end: paragraph.start,
            unused: None,
            code_spans: CodeSpans::default(),
            comments: Comments::default(),
        }
    }

    /// The next link, or the next attempt at one.
    pub(crate) fn next_found(&mut self) -> Option<Found> {
        let bytes = self.text.as_bytes();
        loop {
            let from = self.at;
            let at = find(bytes, from, |b| {
                is_bracket_or_backslash(b) | (b == b'`') | (b == b'<')
            });
            self.at = at + 1;
            let mut found = None;
            match *bytes.get(at)? {
                b'\\' => self.at = after_backslash(bytes, at),
                b'`' => self.at = self.code_spans.skip(bytes, at),
                b'[' => self.push(at - usize::from(at > from && bytes[at - 1] == b'!')),
                b']' => {
                    let start = if self.depth > 0 {
                        self.open[self.top]
                    } else {
                        at
                    };
                    let broken =
                        (byte_at(bytes, at + 1) == b'(').then_some(Found::Broken(start..at + 2));
                    found = self.close(at).map(Found::Link).or(broken);
                }
                _ => found = self.angle(at).map(Found::Link),
            }
            if found.is_some() {
                return found;
            }
        }
    }

    fn push(&mut self, opener: usize) {
        self.top = (self.top + 1) % DEEPEST_BRACKETS;
        self.open[self.top] = opener;
        self.depth = DEEPEST_BRACKETS.min(self.depth + 1);
    }

    fn pop(&mut self) -> Option<usize> {
        self.depth = self.depth.checked_sub(1)?;
        let opener = self.open[self.top];
        self.top = (self.top + DEEPEST_BRACKETS - 1) % DEEPEST_BRACKETS;
        Some(opener)
    }

    /// The link that the `]` at `bracket` ends, if any.
    fn close(&mut self, bracket: usize) -> Option<InlineLink> {
        let bytes = self.text.as_bytes();
        let (start, mut flaw) = match self.pop() {
            Some(start) => (start, None),
            None => (self.unused?, Some(Flaw::StrayBracket)),
        };
        let is_image = bytes[start] == b'!';
        if !is_image && start < self.last_link_end {
            return None;
        }
        let destination = (byte_at(bytes, bracket + 1) == b'(').then(|| {
            destination::strict(bytes, bracket + 1).or_else(|| {
                // Inside other brackets, a guess could cost the real link around it.
                flaw = flaw.or(Some(Flaw::SpaceInUrl));
                (self.depth == 0).then(|| destination::spaced(self.text, bracket + 1))?
            })
        });
        // A guess must not swallow the start of a real link.
        let is_clear = |it: &Destination| flaw.is_none() || !bytes[bracket..it.end].contains(&b'[');
        let Some(destination) = destination.flatten().filter(is_clear) else {
            self.unused = Some(self.unused.map_or(start, |unused| unused.min(start)));
            return None;
        };
        self.at = destination.end;
        self.unused = None;
        if !is_image {
            self.last_link_end = destination.end;
        }
        Some(InlineLink {
            kind: if is_image {
                LinkKind::Image
            } else {
                LinkKind::Inline
            },
            flaw,
            span: start..destination.end,
            name: start + 1 + usize::from(is_image)..bracket,
            url: destination.url,
        })
    }

    /// Steps over what the `<` at `at` opens, and gives it if it is an autolink.
    fn angle(&mut self, at: usize) -> Option<InlineLink> {
        let bytes = self.text.as_bytes();
        if let Some(end) = autolink_end(bytes, at) {
            self.at = end;
            let url = at + 1..end - 1;
            let kind = LinkKind::Auto;
            return Some(InlineLink {
                kind,
                flaw: None,
                span: at..end,
                name: url.clone(),
                url,
            });
        }
        let end = match bytes[at..].starts_with(b"<!--") {
            true => self.comments.end(self.text, at),
            false => start_tag_end(bytes, at),
        };
        self.at = end.unwrap_or(self.at);
        None
    }
}

impl Iterator for Links<'_> {
    type Item = InlineLink;

    fn next(&mut self) -> Option<InlineLink> {
        loop {
            if let Found::Link(link) = self.next_found()? {
                return Some(link);
            }
        }
    }
}
