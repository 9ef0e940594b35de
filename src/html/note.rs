//! Admonitions: boxes that mark their text as a warning, a tip or the like.

use super::hint::Hint;
use super::kind::{Kind, Lowered, lower};
use super::names::words;
use super::size::{CODE, FACTS, Size};
use super::tree::{Node, children, descendants};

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
        b"example" => "Example",
        b"abstract" => "Abstract",
        b"deprecated" => "Deprecated",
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

/// Whether a word names a kind of admonition and is seldom used for anything else.
pub(super) fn is_plain(word: &[u8]) -> bool {
    matches!(
        lower(word, &mut Lowered::default()),
        b"note" | b"tip" | b"important" | b"warning" | b"caution" | b"danger"
    )
}

/// Whether an attribute may give the kind of a box, as `data-type` or `variant` does.
pub(super) fn names_kind(attribute: &[u8]) -> bool {
    attribute.starts_with(b"data-") || matches!(attribute, b"type" | b"variant" | b"aria-label")
}

/// Whether an element with these classes is an admonition, and not a part of one.
pub(super) fn is_named(classes: &str, element: Kind) -> bool {
    let is_whole = |class: &str| {
        is_plain(class.as_bytes()) || class.ends_with("admonition") || class.ends_with("callout")
    };
    let is_box = |word: &[u8]| {
        matches!(
            word,
            b"box" | b"block" | b"panel" | b"message" | b"notification"
        )
    };
    let is_framed = classes.contains("custom-block")
        || words(classes).any(|word| is_frame(lower(word, &mut Lowered::default())));
    element.is_container()
        && (classes.split_ascii_whitespace().any(is_whole)
            || (is_framed && kinds(classes).next().is_some())
            || (words(classes).any(is_box) && words(classes).any(is_plain)))
}

/// The kind that an admonition's attributes name.
fn kind_of(node: &Node) -> Option<&'static str> {
    let attributes = node.attributes();
    let classes = attributes.raw("class").unwrap_or_default();
    let typed = attributes
        .iter()
        .filter(|(name, _)| names_kind(name.as_bytes()));
    let values = typed.map(|(_, value)| value);
    let whole = values
        .chain(classes.split_ascii_whitespace())
        .filter_map(|name| kind(lower(name.as_bytes(), &mut Lowered::default())));
    // `hint` also names the box, as in `hint hint-warning`.
    whole
        .chain(kinds(classes))
        .min_by_key(|&kind| kind == "Hint")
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
    let word = first.split(|sign: char| !sign.is_alphabetic()).next()?;
    kind_of(&nodes[note]).filter(|kind| {
        let mut forms = std::iter::once(word).chain(word.strip_suffix('s'));
        !forms.any(|form| form.eq_ignore_ascii_case(kind))
    })
}

/// Whether a table only sets an admonition's icon beside its text.
pub(super) fn is_layout(nodes: &[Node], sizes: &[Size], table: usize) -> bool {
    let (parent, size) = (nodes[table].parent(), &sizes[table]);
    let mut inside = descendants(nodes, table).take(6);
    nodes[parent].hint == Hint::Note
        && sizes[parent].text == size.text
        && (!size.holds(FACTS) || inside.any(|at| nodes[at].kind == Kind::Image))
}
