//! Names for what a page shows without words in place: the panels of tabs, icons and checkboxes.

use std::borrow::Cow;

use super::hint::Hint;
use super::kind::Kind;
use super::size::{HEADING, Size};
use super::text::decode;
use super::tree::Node;

/// Pairs each row of tabs with as many panels after it, and drops those tabs from the row.
/// Returns each panel with its tab, in order.
pub(super) fn move_tabs(nodes: &mut [Node], sizes: &[Size]) -> Vec<(usize, usize)> {
    let (mut pairs, mut row) = (Vec::new(), Vec::new());
    let mut at = 1;
    while let Some(node) = nodes.get(at) {
        if node.hint == Hint::Tab && !sizes[at].holds(HEADING) {
            row.push(at);
            at = node.end();
            continue;
        }
        if node.hint == Hint::Panel && !row.is_empty() {
            let end = nodes[node.parent()].end();
            let next = |&at: &usize| Some(nodes[at].end()).filter(|&next| next < end);
            // White space and scripts may stand between panels.
            let near = std::iter::successors(Some(at), next).take(4 * row.len());
            let panels = near
                .take_while(|&at| nodes[at].hint == Hint::Panel || sizes[at].text == 0)
                .filter(|&at| nodes[at].hint == Hint::Panel);
            if panels.clone().count() == row.len() {
                pairs.extend(panels.zip(row.iter().copied()));
            }
            row.clear();
        } else if node.kind == Kind::Text && sizes[at].text > 0 {
            row.clear();
        }
        at += 1;
    }
    for &(_, tab) in &pairs {
        nodes[tab].dropped = true;
    }
    pairs.sort_unstable();
    pairs
}

/// A checkbox as a task list writes it.
pub(super) fn checkbox(node: &Node) -> &'static str {
    match node.attributes().raw("checked") {
        Some(_) => "[x]",
        None => "[ ]",
    }
}

/// What a screen reader says for an element that shows no text.
pub(super) fn spoken<'a>(nodes: &[Node<'a>], element: usize) -> Option<Cow<'a, str>> {
    let mut names = nodes[element..nodes[element].end()]
        .iter()
        .filter_map(|node| {
            let parent = &nodes[node.parent()];
            // A drawing's `<title>` is a widget within a widget.
            let is_title =
                parent.kind == Kind::Widget && nodes[parent.parent()].kind == Kind::Widget;
            match node.kind {
                Kind::Text => (node.encoded && (is_title || parent.hint == Hint::Hidden))
                    .then(|| decode(node.source)),
                Kind::Checkbox => Some(checkbox(node).into()),
                _ => node
                    .attributes()
                    .get("aria-label")
                    .or_else(|| node.attributes().get("title")),
            }
        });
    names.find(|name| !name.trim().is_empty())
}
