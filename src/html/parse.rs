//! Builds a page's nodes from its tokens, and mends the markup where end tags are missing.

use super::hint::{Hint, classify};
use super::kind::{Kind, Lowered, lower};
use super::stream;
use super::token::{Attributes, BOUNDARY, Tag, Token, Tokens};
use super::tree::Node;

/// Deeper elements become siblings, as in browsers. This bounds the work for one end tag.
const DEEPEST: usize = 256;

/// A tag's name and attributes, and whether it stands in content.
type Written<'a> = (&'a str, &'a str, bool);

/// A parsed page.
#[derive(Default)]
pub(super) struct Tree<'a> {
    /// The first is the root.
    pub(super) nodes: Vec<Node<'a>>,
    /// Whether the page's metadata gives a date of publication.
    pub(super) is_published: bool,
    /// Whether the page's metadata calls it an article.
    pub(super) is_article: bool,
    is_streamed: bool,
    open: Vec<Open<'a>>,
    /// The cache of `classify`.
    recent: [Option<(Written<'a>, (Kind, Hint))>; 32],
    /// Whether the last tag was a block's, so that white space after it shows nothing.
    after_block: bool,
}

/// Parses `html`, and shows `see` each token.
pub(super) fn parse<'a>(html: &'a str, mut see: impl FnMut(&Token<'a>)) -> Tree<'a> {
    let mut tree = Tree::default();
    tree.nodes.reserve(html.len() / 32);
    tree.push("", Kind::Block, Hint::None);
    for token in Tokens::new(html) {
        see(&token);
        match token {
            Token::Start(tag) => tree.start(tag),
            Token::End(name) => tree.end(name),
            Token::Text(text) if tree.after_block && text.trim_ascii_start().is_empty() => {}
            Token::Text(text) => tree.push(text, Kind::Text, Hint::None).encoded = true,
            Token::Raw(text) => tree.raw(text),
        }
    }
    tree.close(0, false);
    tree.nodes[0].end = tree.nodes.len() as u32;
    if tree.is_streamed {
        tree.nodes = stream::assemble(&tree.nodes);
    }
    tree
}

/// An element whose end has not come yet.
#[derive(Clone, Copy)]
struct Open<'a> {
    name: &'a str,
    /// `Text` for an element that has no node. Then `node` is its parent's.
    kind: Kind,
    node: u32,
    /// Whether it is, or stands in, the main content, an article or a section.
    in_content: bool,
    in_code: bool,
}

impl<'a> Tree<'a> {
    #[inline]
    fn push(&mut self, source: &'a str, kind: Kind, hint: Hint) -> &mut Node<'a> {
        let at = self.nodes.len();
        self.set_after(kind);
        self.nodes.push(Node {
            source,
            parent: self.open.last().map_or(0, |open| open.node),
            end: at as u32 + 1,
            kind,
            hint,
            encoded: false,
            dropped: matches!(kind, Kind::Widget | Kind::Field) && hint != Hint::Tex,
        });
        &mut self.nodes[at]
    }

    fn set_after(&mut self, kind: Kind) {
        self.after_block = kind.is_block()
            && kind != Kind::Pre
            && !self.open.last().is_some_and(|open| open.in_code);
    }

    /// Takes the content of a script, a style or an `<xmp>`.
    fn raw(&mut self, text: &'a str) {
        let parent = self.nodes[self.nodes.len() - 1];
        if !parent.dropped {
            self.push(text, Kind::Text, Hint::None);
        } else if parent.source.contains("ld+json") {
            self.is_published |= text.contains("\"datePublished\"");
        }
    }

    /// Ends the open element at `depth` and those inside it, which lack their end tags.
    #[inline]
    fn close(&mut self, depth: usize, by_end_tag: bool) {
        while self.open.len() > depth {
            let Some(open) = self.open.pop() else { break };
            if open.kind == Kind::Text {
                continue;
            }
            self.nodes[open.node as usize].end = self.nodes.len() as u32;
            if !by_end_tag || self.open.len() > depth {
                self.cut_short(open.node as usize);
            }
            self.set_after(open.kind);
        }
    }

    /// Ends an element that has no end tag where it was most likely meant to end. Otherwise the
    /// rest of its parent would be dropped with it, or become a heading, a link or code.
    fn cut_short(&mut self, element: usize) {
        use Kind::*;
        let node = self.nodes[element];
        let may_go = matches!(
            node.hint,
            Hint::Doubtful | Hint::Aside | Hint::Chrome | Hint::Folded | Hint::Hidden
        );
        let belongs = |child: &Node| match node.kind {
            // A menu keeps the links that it opens with.
            Block | Section | List => {
                matches!(child.kind, Link | List | Item | Button)
                    || (child.kind == Text && child.source.trim().is_empty())
            }
            _ => !node.dropped && !may_go && !child.kind.is_block(),
        };
        match node.kind {
            Heading(_) | Link | Code | Math | Button | Superscript | Subscript | Widget | Field => {
            }
            Block | Section | List | Span | Emphasis if may_go => {}
            _ => return,
        }
        let mut at = element + 1;
        while at < node.end() && belongs(&self.nodes[at]) {
            at = self.nodes[at].end();
        }
        self.nodes[element].end = at as u32;
        while at < node.end() {
            self.nodes[at].parent = node.parent;
            at = self.nodes[at].end();
        }
    }

    /// The depth of the innermost open element that is `wanted`, unless a `barrier` comes first.
    fn find(
        &self,
        wanted: impl Fn(&Open) -> bool,
        barrier: impl Fn(Kind) -> bool,
    ) -> Option<usize> {
        let found = self
            .open
            .iter()
            .rposition(|open| wanted(open) || barrier(open.kind));
        found.filter(|&depth| wanted(&self.open[depth]))
    }

    fn close_implied(&mut self, wanted: impl Fn(Kind) -> bool, barrier: impl Fn(Kind) -> bool) {
        if let Some(depth) = self.find(|open| wanted(open.kind), barrier) {
            self.close(depth, false);
        }
    }

    /// Notes what a `<meta>` says about the sort of page.
    fn meta(&mut self, attributes: Attributes) {
        let names = ["name", "property", "itemprop"].into_iter();
        for name in names.filter_map(|name| attributes.raw(name)) {
            let words = ["published", "Published", "pubdate", "pub-date"];
            self.is_published |= words.iter().any(|word| name.contains(word));
            self.is_article |= name == "og:type" && attributes.raw("content") == Some("article");
        }
    }

    /// Classifies a tag through a small cache, since most tags of a page repeat an earlier one.
    #[inline]
    fn classify(&mut self, name: &[u8], tag: Tag<'a>, in_content: bool) -> Option<(Kind, Hint)> {
        let key = (tag.name, tag.attributes.0, in_content);
        let bytes = tag.attributes.0.as_bytes();
        let sample = bytes.iter().rev().take(4).chain(name.first());
        let hash = sample.fold(bytes.len() % 32, |hash, &byte| hash * 7 + usize::from(byte));
        let slot = &mut self.recent[hash % 32];
        if slot.is_none_or(|(known, _)| known != key) {
            *slot = Some((key, classify(name, tag.attributes, in_content)?));
        }
        slot.map(|(_, class)| class)
    }

    fn start(&mut self, mut tag: Tag<'a>) {
        let mut room = Lowered::default();
        let name = lower(tag.name.as_bytes(), &mut room);
        let attributes = tag.attributes;
        if name == b"meta" {
            return self.meta(attributes);
        } else if name == b"template" && stream::placeholder(attributes).is_some() {
            // A `B:` placeholder holds what the page shows while it loads, up to the boundary.
            self.is_streamed = true;
            (tag.name, tag.self_closing) = (BOUNDARY, !attributes.0.contains("B:"));
            return self.start(tag);
        }
        let in_content = self.open.last().is_some_and(|open| open.in_content);
        let Some((kind, hint)) = self.classify(name, tag, in_content) else {
            return;
        };
        self.end_before(kind);
        let is_void = matches!(name, b"img" | b"br" | b"hr" | b"base" | b"input");
        let holds_content = !is_void && !tag.self_closing;
        if holds_content && self.open.len() == DEEPEST {
            self.close(DEEPEST - 1, true);
        }

        // Most of a highlighter's spans mean nothing here, so they get no node.
        let in_code = self.open.last().is_some_and(|open| open.in_code);
        let is_token = in_code && kind == Kind::Span && hint == Hint::None;
        let parent = self.open.last().map_or(0, |open| open.node as usize);
        let (kind, node) = match is_token {
            true => (Kind::Text, parent),
            false => (kind, self.nodes.len()),
        };
        if !is_token {
            self.push(attributes.0, kind, hint);
        }
        // Doxygen writes a sample as one `<div>` a line, without a `<pre>`.
        if hint == Hint::Line && self.nodes[parent].source == " class=\"fragment\"" {
            self.nodes[parent].kind = Kind::Pre;
        }
        if holds_content {
            let is_content = kind == Kind::Section || matches!(hint, Hint::Article | Hint::Main);
            self.open.push(Open {
                name: tag.name,
                kind,
                node: node as u32,
                in_content: in_content || is_content,
                in_code: in_code || matches!(kind, Kind::Pre | Kind::Code),
            });
        }
    }

    /// Ends the open elements that a new one of this kind ends, such as a `<li>` before a `<li>`.
    fn end_before(&mut self, kind: Kind) {
        use Kind::*;
        let in_list = |open: Kind| open.is_list() || open.is_cell();
        match kind {
            Link => self.close_implied(|open| open == Link, Kind::is_block),
            Item => self.close_implied(|open| open == Item, in_list),
            Term | Definition => {
                self.close_implied(|open| matches!(open, Term | Definition), in_list)
            }
            Row => self.close_implied(|open| open == Row, |open| open == Table),
            Cell | HeaderCell => self.close_implied(Kind::is_cell, |open| open == Table),
            Heading(_) => self.close_implied(|open| matches!(open, Heading(_)), Kind::is_block),
            _ => {}
        }
        if kind.is_block() {
            let shields = |open: Kind| open.is_block() || matches!(open, Button | Widget);
            self.close_implied(|open| open == Paragraph, shields);
        }
    }

    fn end(&mut self, name: &str) {
        if self.open.last().is_some_and(|open| open.name == name) {
            return self.close(self.open.len() - 1, true);
        }
        let Some(kind) = Kind::of(lower(name.as_bytes(), &mut Lowered::default())) else {
            return;
        };
        let wanted = |open: &Open| match (kind, open.kind) {
            (Kind::Heading(_), Kind::Heading(_)) => true,
            _ => open.name.eq_ignore_ascii_case(name),
        };
        let Some(depth) = self.find(wanted, |open| open == Kind::Table) else {
            return;
        };
        let overlaps =
            name != BOUNDARY && self.open[depth..].iter().any(|open| open.kind.is_block());
        if kind.is_block() || matches!(kind, Kind::Widget | Kind::Field | Kind::Button) || !overlaps
        {
            return self.close(depth, true);
        }
        // In `<b><p></b>` the block stays open, and the markup must not spread over the page.
        let open = &mut self.open[depth];
        open.name = "";
        if open.kind != Kind::Text {
            let node = &mut self.nodes[open.node as usize];
            (open.kind, node.kind, node.hint) = (Kind::Span, Kind::Span, Hint::None);
        }
    }
}
