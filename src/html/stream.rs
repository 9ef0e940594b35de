//! Puts the fragments of a streamed page where its scripts would put them.
//!
//! React sends a placeholder first, as `<template id="B:0">` or `<template id="P:0">`. The content
//! follows at the end of the page, as `<div hidden id="S:0">`.

use std::collections::HashMap;

use super::hint::Hint;
use super::kind::Kind;
use super::token::Attributes;
use super::tree::Node;

/// The number after `sort` in an element's id.
fn number<'a>(attributes: Attributes<'a>, sort: &str) -> Option<&'a str> {
    Some(attributes.raw("id")?.split_once(sort)?.1)
}

/// The number of the fragment that a placeholder waits for.
pub(super) fn placeholder(attributes: Attributes<'_>) -> Option<&str> {
    number(attributes, "B:").or_else(|| number(attributes, "P:"))
}

/// `nodes` with the content of each fragment in place of the content of its placeholder.
pub(super) fn assemble<'a>(nodes: &[Node<'a>]) -> Vec<Node<'a>> {
    let hidden = nodes
        .iter()
        .enumerate()
        .filter(|(_, node)| node.hint == Hint::Folded);
    let mut fragments: HashMap<_, _> = hidden
        .filter_map(|(at, node)| Some((number(node.attributes(), "S:")?, at)))
        .collect();
    let mut copied = vec![false; nodes.len()];
    let mut page = vec![nodes[0]];
    // Each open element's index in `page`, and the nodes that are still to be copied into it.
    let mut open = vec![(0, 1..nodes.len())];
    while let Some((parent, rest)) = open.last_mut() {
        let (parent, at) = (*parent, rest.start);
        if at >= rest.end {
            page[parent].end = page.len() as u32;
            open.pop();
            continue;
        }
        let node = nodes[at];
        rest.start = node.end();
        if std::mem::replace(&mut copied[at], true) {
            continue;
        }
        let wanted = (node.kind == Kind::Span).then(|| placeholder(node.attributes()));
        let content = wanted.flatten().and_then(|number| fragments.remove(number));
        let content = content.filter(|&fragment| !copied[fragment]).unwrap_or(at);
        copied[content] = true;
        open.push((page.len(), content + 1..nodes[content].end()));
        page.push(Node {
            parent: parent as u32,
            ..node
        });
    }
    page
}
