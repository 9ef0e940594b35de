//! Admonitions: boxes that mark their text as a warning, a tip or the like.

use super::hint::Hint;
use super::kind::{Kind, Lowered, lower};
use super::names::words;
use super::size::{CODE, FACTS, Size};
use super::tree::{Node, children};
use crate::markdown::scan::starts_with_ignore_case;

/// A longer first block is the text of the box, not its title.
const LONGEST_TITLE: u32 = 150;

/// The kind of admonition that a lower-case word names.
pub(super) fn kind(word: &[u8]) -> Option<&'static str> {
    Some(match word {
        b"note" => "Note",
        b"tip" => "Tip",
        b"important" => "Important",
        b"warning" | b"warn" => "Warning",
        b"caution" => "Caution",
        b"danger" => "Danger",
        b"attention" => "Attention",
        b"info" => "Info",
        b"hint" => "Hint",
        b"error" => "Error",
        b"failure" => "Failure",
        b"bug" => "Bug",
        b"success" => "Success",
        b"question" => "Question",
        _ => return None,
    })
}

/// Whether a lower-case word names the box, whatever its kind.
pub(super) fn is_frame(word: &[u8]) -> bool {
    matches!(
        word,
        b"admonition"
            | b"admonitionblock"
            | b"callout"
            | b"alert"
            | b"aside"
            | b"notice"
            | b"notices"
            | b"hint"
            | b"blockquote"
    )
}

fn kinds(name: &str) -> impl Iterator<Item = &'static str> {
    words(name).filter_map(|word| kind(lower(word, &mut Lowered::default())))
}

/// Whether an element with these classes is an admonition, and not a part of one.
pub(super) fn is_named(classes: &str, element: Kind) -> bool {
    let is_box = |class: &str| {
        let is_plain = matches!(
            class,
            "note" | "tip" | "important" | "warning" | "caution" | "danger"
        );
        is_plain || class.ends_with("admonition") || class.ends_with("callout")
    };
    let is_framed = classes.contains("custom-block")
        || words(classes).any(|word| is_frame(lower(word, &mut Lowered::default())));
    element.is_container()
        && (classes.split_ascii_whitespace().any(is_box)
            || (is_framed && kinds(classes).next().is_some()))
}

/// The kind that an admonition's attributes name.
fn kind_of(node: &Node) -> Option<&'static str> {
    let attributes = node.attributes();
    let classes = attributes.raw("class").unwrap_or_default();
    let typed = attributes
        .iter()
        .filter(|(name, _)| name.ends_with("type") || name.ends_with("variant"));
    let whole = classes
        .split_ascii_whitespace()
        .filter_map(|class| kind(class.as_bytes()));
    let all = typed
        .flat_map(|(_, value)| kinds(value))
        .chain(whole)
        .chain(kinds(classes));
    // `hint` also names the box, as in `hint hint-warning`.
    all.min_by_key(|&kind| kind == "Hint")
}

/// The elements that an admonition's text opens with, from the outside in, and then that text.
fn opening(nodes: &[Node], sizes: &[Size], note: usize) -> impl Iterator<Item = usize> {
    let first = |&at: &usize| children(nodes, at).find(|&child| sizes[child].text > 0);
    std::iter::successors(first(&note), first).take(6)
}

/// The element that holds an admonition's title.
pub(super) fn title(nodes: &[Node], sizes: &[Size], note: usize) -> Option<usize> {
    opening(nodes, sizes, note).find(|&at| {
        let is_title = nodes[at].hint == Hint::Title
            || matches!(
                nodes[at].kind,
                Kind::Heading(_) | Kind::Summary | Kind::Term
            );
        is_title && sizes[at].text <= LONGEST_TITLE && !sizes[at].holds(CODE)
    })
}

/// The kind of an admonition, unless its text opens with that word.
pub(super) fn unsaid_kind(nodes: &[Node], sizes: &[Size], note: usize) -> Option<&'static str> {
    let first = nodes[opening(nodes, sizes, note).last()?]
        .source
        .trim_start();
    kind_of(&nodes[note]).filter(|kind| !starts_with_ignore_case(first.as_bytes(), kind))
}

/// Whether a table only sets an admonition's icon beside its text.
pub(super) fn is_layout(nodes: &[Node], sizes: &[Size], table: usize) -> bool {
    let (parent, size) = (nodes[table].parent(), &sizes[table]);
    nodes[parent].hint == Hint::Note && sizes[parent].text == size.text && !size.holds(FACTS)
}
