//! A page as one vector of nodes in document order, so that no walk recurses.

use std::ops::Range;

use super::hint::Hint;
use super::kind::Kind;
use super::token::Attributes;

/// An element or a run of text.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    /// The text, or the element's attributes.
    pub(super) source: &'a str,
    pub(super) parent: u32,
    pub(super) end: u32,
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

    /// The first class usually says what an element is, and the others give its state.
    pub(super) fn first_class(&self) -> Option<&'a str> {
        self.attributes()
            .raw("class")?
            .split_ascii_whitespace()
            .next()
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

/// An element and those around it, from the inside out, without the root.
pub(super) fn outward(nodes: &[Node], from: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), |&at| Some(nodes[at].parent())).take_while(|&at| at > 0)
}
