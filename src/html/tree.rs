//! A page as one vector of nodes in document order, so that no walk recurses.

use std::ops::Range;

use super::hint::{Hint, hint};
use super::kind::{Kind, Lowered, lower};
use super::token::{Attributes, Tag, Token, Tokens};

/// As in browsers, deeper elements become siblings. This bounds the search for an end tag's element.
const DEEPEST: usize = 256;

/// An element or a run of text.
pub(super) struct Node<'a> {
    /// The text, or the element's attributes.
    pub(super) source: &'a str,
    parent: u32,
    end: u32,
    pub(super) kind: Kind,
    pub(super) hint: Hint,
    /// Whether the text's character references are to be decoded.
    pub(super) encoded: bool,
    /// Walks pass over a dropped node and all that it holds.
    pub(super) dropped: bool,
}

impl<'a> Node<'a> {
    pub(super) fn attributes(&self) -> Attributes<'a> {
        Attributes(self.source)
    }

    /// The root is its own parent.
    pub(super) fn parent(&self) -> usize {
        self.parent as usize
    }

    /// The index after the node's last descendant.
    pub(super) fn end(&self) -> usize {
        self.end as usize
    }
}

/// The nodes of `html`, of which the first is the root. `see` is shown each token.
pub(super) fn parse<'a>(html: &'a str, mut see: impl FnMut(&Token<'a>)) -> Vec<Node<'a>> {
    let mut builder = Builder {
        nodes: Vec::new(),
        open: Vec::new(),
    };
    builder.push("", Kind::Block, Hint::None);
    for token in Tokens::new(html) {
        see(&token);
        match token {
            Token::Start(tag) => builder.start(tag),
            Token::End(name) => builder.end(name),
            Token::Text(text) => builder.push(text, Kind::Text, Hint::None).encoded = true,
            Token::Raw(text) => _ = builder.push(text, Kind::Text, Hint::None),
        }
    }
    builder.close(0);
    builder.nodes[0].end = builder.nodes.len() as u32;
    builder.nodes
}

/// The nodes in `range` that are not dropped, without those inside a node that `enter` refuses.
pub(super) fn visit(
    nodes: &[Node],
    range: Range<usize>,
    enter: impl Fn(usize) -> bool,
) -> impl Iterator<Item = usize> {
    let mut next = range.start;
    std::iter::from_fn(move || {
        while next < range.end && nodes[next].dropped {
            next = nodes[next].end();
        }
        let at = Some(next).filter(|&at| at < range.end)?;
        next = if enter(at) { at + 1 } else { nodes[at].end() };
        Some(at)
    })
}

pub(super) fn children(nodes: &[Node], of: usize) -> impl Iterator<Item = usize> {
    visit(nodes, of + 1..nodes[of].end(), |_| false)
}

pub(super) fn descendants(nodes: &[Node], of: usize) -> impl Iterator<Item = usize> {
    visit(nodes, of + 1..nodes[of].end(), |_| true)
}

/// An element whose end has not come yet.
struct Open<'a> {
    name: &'a str,
    kind: Kind,
    node: u32,
}

struct Builder<'a> {
    nodes: Vec<Node<'a>>,
    open: Vec<Open<'a>>,
}

impl<'a> Builder<'a> {
    #[inline]
    fn push(&mut self, source: &'a str, kind: Kind, hint: Hint) -> &mut Node<'a> {
        let at = self.nodes.len();
        self.nodes.push(Node {
            source,
            parent: self.open.last().map_or(0, |open| open.node),
            end: at as u32 + 1,
            kind,
            hint,
            encoded: false,
            dropped: kind == Kind::Widget,
        });
        &mut self.nodes[at]
    }

    /// Ends the open element at `depth` and those inside it.
    fn close(&mut self, depth: usize) {
        let end = self.nodes.len() as u32;
        for open in self.open.drain(depth..) {
            self.nodes[open.node as usize].end = end;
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
            self.close(depth);
        }
    }

    fn start(&mut self, tag: Tag<'a>) {
        let mut room = Lowered::default();
        let name = lower(tag.name.as_bytes(), &mut room);
        let Some(kind) = Kind::of(name) else { return };
        let is_checkbox = |sort: &str| sort.eq_ignore_ascii_case("checkbox");
        if kind == Kind::Checkbox && !tag.attributes.raw("type").is_some_and(is_checkbox) {
            return;
        }
        self.end_before(kind);
        let mut hint = hint(name, kind, tag.attributes);
        let is_content = |open: &Open| {
            let hint = self.nodes[open.node as usize].hint;
            open.kind == Kind::Section || matches!(hint, Hint::Article | Hint::Main)
        };
        if hint == Hint::Header && self.open.iter().any(is_content) {
            hint = Hint::None;
        }
        let holds_content = !kind.is_void() && !tag.self_closing;
        if holds_content && self.open.len() == DEEPEST {
            self.close(DEEPEST - 1);
        }
        let node = self.nodes.len() as u32;
        let is_anchor = kind == Kind::Link && tag.attributes.raw("href").is_none();
        self.push(
            tag.attributes.0,
            if is_anchor { Kind::Span } else { kind },
            hint,
        );
        if holds_content {
            let name = tag.name;
            self.open.push(Open { name, kind, node });
        }
    }

    /// Ends what an element of this kind cannot stand in, whose end tag HTML lets pages leave out.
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
            return self.close(self.open.len() - 1);
        }
        let Some(kind) = Kind::of(lower(name.as_bytes(), &mut Lowered::default())) else {
            return;
        };
        let wanted = |open: &Open| match (kind, open.kind) {
            (Kind::Heading(_), Kind::Heading(_)) => true,
            _ => open.kind == kind && open.name.eq_ignore_ascii_case(name),
        };
        let Some(depth) = self.find(wanted, |open| open == Kind::Table) else {
            return;
        };
        let overlaps = self.open[depth..].iter().any(|open| open.kind.is_block());
        if kind.is_block() || matches!(kind, Kind::Widget | Kind::Button) || !overlaps {
            return self.close(depth);
        }
        // In `<b><p></b>` the block stays open, and the markup must not spread over the page.
        let open = &mut self.open[depth];
        (open.name, open.kind) = ("", Kind::Span);
        let node = &mut self.nodes[open.node as usize];
        (node.kind, node.hint) = (Kind::Span, Hint::None);
    }
}
