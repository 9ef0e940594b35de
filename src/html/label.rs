//! Text for what a page shows by looks alone: powers, the gaps between fields, and icons.

use std::borrow::Cow;

use super::hint::Hint;
use super::kind::Kind;
use super::names::words;
use super::size::{LINK, OWN_TEXT, SENTENCE, Size};
use super::text::decode;
use super::tree::{Node, outward};

/// What stands before and after a power or an index. Without it, ten to the third would read as 103.
pub(super) fn script(nodes: &[Node], sizes: &[Size], at: usize) -> (&'static str, &'static str) {
    let end = nodes[at].end();
    let text = |at: usize| nodes.get(at).filter(|node| node.kind == Kind::Text);
    let is_word = end <= at + 3
        && text(end - 1).is_some_and(|last| {
            sizes[end - 1].text == sizes[at].text && last.source.chars().all(char::is_alphanumeric)
        });
    let runs_on = text(end).is_some_and(|next| next.source.starts_with(char::is_alphanumeric));
    match (nodes[at].kind, is_word && !runs_on) {
        // A link is the mark of a footnote.
        _ if sizes[at].text == 0 || sizes[at].holds(LINK) => ("", ""),
        (Kind::Superscript, true) => ("^", ""),
        (Kind::Superscript, false) => ("^(", ")"),
        (_, true) => ("_", ""),
        (_, false) => ("_(", ")"),
    }
}

/// Whether an element follows another directly, in a row of fields that only a style sets apart.
pub(super) fn is_next_field(nodes: &[Node], sizes: &[Size], at: usize) -> bool {
    use Kind::*;
    let (node, parent) = (&nodes[at], nodes[at].parent());
    let row = &sizes[parent];
    let is_styled = matches!(node.kind, Strong | Emphasis);
    let is_field =
        (is_styled || matches!(node.kind, Span | Link | Code | Button)) && at > parent + 1;
    if !is_field || (row.holds(OWN_TEXT) && row.holds(SENTENCE)) {
        return false;
    }
    let mut outward = outward(nodes, at - 1).take(8);
    let Some(before) = outward.find(|&at| nodes[at].parent() == parent) else {
        return false;
    };
    let mut inside = nodes[at..node.end()].iter().take(8);
    let text = inside
        .find(|node| node.kind == Text)
        .map_or("", |text| text.source);
    // A single letter is more likely a part of a word.
    let is_letter = sizes[at].text == 1 && text.starts_with(char::is_alphabetic);
    if is_letter || !text.starts_with(char::is_alphanumeric) {
        return false;
    }
    let class = |at: usize| nodes[at].attributes().raw("class");
    match class(at) {
        Some(own) if nodes[before].kind == Text => words(own).any(names_field),
        None if nodes[before].kind == Text => false,
        Some(own) if Some(own) != class(before) => true,
        // Editors cut the words of a paragraph into spans at will, but give them the same class.
        Some(_) if nodes[parent].kind == Paragraph => false,
        _ => !is_styled && sizes[before].text > 1 && !row.holds(OWN_TEXT | SENTENCE),
    }
}

/// Whether a word of a class names a field that stands beside a parameter's name.
fn names_field(word: &[u8]) -> bool {
    matches!(
        word,
        b"type" | b"required" | b"optional" | b"default" | b"tag" | b"label"
    )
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
