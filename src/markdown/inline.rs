//! The one reader of inline Markdown: the links, code spans and HTML tags of a paragraph.

use std::ops::Range;

use super::code_span::CodeSpans;
use super::decode::after_backslash;
use super::definition::{self, Definitions};
use super::destination::{self, Destination};
use super::scan::{byte_at, find};
use super::tag::{Comments, autolink_end, start_tag_end};

/// Of more open brackets than this, the outermost are forgotten.
const DEEPEST_BRACKETS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    /// `[name](url)`
    Inline,
    /// `[name][label]`, `[name][]` or `[name]`. Its URL stands in the label's definition.
    Reference,
    /// `![name](url)`, or an image by reference.
    Image,
    /// `<url>`
    Auto,
}

/// What keeps a link from being one in CommonMark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    SpaceInUrl,
    StrayBracket,
    /// `[name] (url)`, which only an entry may be, so [`Inlines`] never gives it.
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

pub(crate) enum Inline {
    Link(InlineLink),
    /// A `](` that ends no link, from the `[` that it closes, if any, to after the `(`.
    Broken(Range<usize>),
    /// A code span, with its backticks.
    Code(Range<usize>),
    /// An HTML start tag.
    Tag(Range<usize>),
}

impl Inline {
    pub(crate) fn span(&self) -> Range<usize> {
        match self {
            Inline::Link(InlineLink { span, .. })
            | Inline::Broken(span)
            | Inline::Code(span)
            | Inline::Tag(span) => span.clone(),
        }
    }
}

/// Iterates over the inlines of a paragraph in the order of their ends, so what stands in the name
/// of a link comes before that link.
pub(crate) struct Inlines<'a> {
    definitions: &'a Definitions,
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

impl<'a> Inlines<'a> {
    /// Reads `paragraph`, which holds no blank line.
    pub(crate) fn new(text: &'a str, paragraph: Range<usize>) -> Self {
        Inlines {
            definitions: Definitions::NONE,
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

    /// Also reads the reference links that have one of these definitions.
    pub(crate) fn with(mut self, definitions: &'a Definitions) -> Self {
        self.definitions = definitions;
        self
    }

    /// The links, images and autolinks alone.
    pub(crate) fn links(self) -> impl Iterator<Item = InlineLink> {
        self.filter_map(|inline| match inline {
            Inline::Link(link) => Some(link),
            _ => None,
        })
    }

    /// What stands in no link's name, in file order. A broken link is left out.
    pub(crate) fn outermost(self) -> Vec<Inline> {
        let mut all: Vec<Inline> = Vec::new();
        for inline in self.filter(|it| !matches!(it, Inline::Broken(_))) {
            let start = inline.span().start;
            while all.pop_if(|inner| inner.span().start > start).is_some() {}
            all.push(inline);
        }
        all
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
        let name = start + 1 + usize::from(is_image)..bracket;
        let has_parenthesis = byte_at(bytes, bracket + 1) == b'(';
        let mut kind = LinkKind::Inline;
        let mut destination = has_parenthesis
            .then(|| destination::strict(bytes, bracket + 1))
            .flatten();
        if destination.is_none() && flaw.is_none() && !self.definitions.is_empty() {
            destination = self.reference(name.clone());
            kind = destination.as_ref().map_or(kind, |_| LinkKind::Reference);
        }
        // Inside other brackets, a guess could cost the real link around it.
        if destination.is_none() && has_parenthesis && self.depth == 0 {
            flaw = flaw.or(Some(Flaw::SpaceInUrl));
            destination = destination::spaced(self.text, bracket + 1);
        }
        // A guess must not swallow the start of a real link.
        let is_clear = |it: &Destination| flaw.is_none() || !bytes[bracket..it.end].contains(&b'[');
        let Some(destination) = destination.filter(is_clear) else {
            self.unused = Some(self.unused.map_or(start, |unused| unused.min(start)));
            return None;
        };
        self.at = destination.end;
        self.unused = None;
        if !is_image {
            self.last_link_end = destination.end;
        }
        Some(InlineLink {
            kind: if is_image { LinkKind::Image } else { kind },
            flaw,
            span: start..destination.end,
            name,
            url: destination.url,
        })
    }

    /// Looks up the label that follows `name`, or `name` itself if none does.
    fn reference(&self, name: Range<usize>) -> Option<Destination> {
        let bytes = self.text.as_bytes();
        let next = definition::label(bytes, name.end + 1);
        let (label, end) =
            match next.filter(|it| it.is_empty() || !bytes[it.clone()].trim_ascii().is_empty()) {
                Some(label) if !label.is_empty() => (label.clone(), label.end + 1),
                empty => (
                    definition::label(bytes, name.start - 1).filter(|own| *own == name)?,
                    empty.map_or(name.end, |empty| empty.end) + 1,
                ),
            };
        let url = self.definitions.url(&self.text[label])?;
        Some(Destination { url, end })
    }

    /// Steps over the autolink, comment or tag that the `<` at `at` opens, if any.
    fn angle(&mut self, at: usize) -> Option<Inline> {
        let bytes = self.text.as_bytes();
        if bytes[at..].starts_with(b"<!--") {
            self.at = self.comments.end(self.text, at)?;
            return None;
        }
        let Some(end) = autolink_end(bytes, at) else {
            self.at = start_tag_end(bytes, at)?;
            return Some(Inline::Tag(at..self.at));
        };
        self.at = end;
        Some(Inline::Link(InlineLink {
            kind: LinkKind::Auto,
            flaw: None,
            span: at..end,
            name: at + 1..end - 1,
            url: at + 1..end - 1,
        }))
    }
}

impl Iterator for Inlines<'_> {
    type Item = Inline;

    fn next(&mut self) -> Option<Inline> {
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
                b'`' => {
                    let span = self.code_spans.end(bytes, at);
                    self.at = span.unwrap_or_else(|end| end);
                    found = span.ok().map(|end| Inline::Code(at..end));
                }
                b'[' => self.push(at - usize::from(at > from && bytes[at - 1] == b'!')),
                b']' => {
                    let start = if self.depth > 0 {
                        self.open[self.top]
                    } else {
                        at
                    };
                    let broken =
                        (byte_at(bytes, at + 1) == b'(').then_some(Inline::Broken(start..at + 2));
                    found = self.close(at).map(Inline::Link).or(broken);
                }
                _ => found = self.angle(at),
            }
            if found.is_some() {
                return found;
            }
        }
    }
}
