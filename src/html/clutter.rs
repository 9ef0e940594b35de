//! Drops what is never content, wherever it stands: navigation, controls and hidden labels.

use super::hint::Hint;
use super::kind::Kind;
use super::size::*;
use super::text::decode;
use super::tree::{Node, children, visit};

/// Drops the clutter. Blocks that may be either clutter or content are dropped too, and returned
/// in order with their sizes, for the caller to restore those that turn out to be in the text.
pub(super) fn sweep(nodes: &mut [Node], sizes: &mut [Size]) -> Vec<(usize, Size)> {
    drop_controls(nodes, sizes);
    remeasure(nodes, sizes);
    let is_comments =
        |at: usize| nodes[at].hint == Hint::Comments && !sizes[at].holds(MAIN | TITLE);
    let comments =
        visit(nodes, 0..nodes.len(), |at| !is_comments(at)).filter(|&at| is_comments(at));
    let page = sizes[0]
        .prose
        .saturating_sub(comments.map(|at| sizes[at].prose).sum());
    let mut doubtful: Vec<(usize, Size)> = Vec::new();
    // Whether a title has been seen, and whether a text has, which comments could be about.
    let (mut titled, mut posted) = (false, false);
    let mut at = 1;
    while let Some(node) = nodes.get(at) {
        let size = &sizes[at];
        let is_code = matches!(node.kind, Kind::Pre | Kind::Code) && node.hint < Hint::Folded;
        if node.dropped || is_code || node.kind == Kind::Text {
            at = node.end();
            continue;
        }
        // Text counts as prose only in the block around it.
        let prose = size.prose + if node.kind.is_block() { 0 } else { size.loose };
        let is_bulk = size.holds(MAIN) || (prose >= PARAGRAPH && prose > page / 2);
        let in_doubt = doubtful
            .last()
            .is_some_and(|&(outer, _)| at < nodes[outer].end());
        let verdict = match node.hint {
            // Comments may outweigh the text, but they follow it.
            Hint::Comments if size.holds(MAIN | TITLE) || (is_bulk && !posted) => Verdict::Keep,
            Hint::Comments if size.holds(POST | DATE | FIELD) => Verdict::Drop,
            Hint::Comments => by_content(size),
            _ if is_bulk => Verdict::Keep,
            Hint::Doubtful if prose >= (5 * PARAGRAPH).max(page / 4) && size.is_running_text() => {
                Verdict::Keep
            }
            _ => judge(nodes, sizes, at),
        };
        if !in_doubt && verdict == Verdict::Keep && node.hint != Hint::Doubtful {
            titled |= node.kind == Kind::Heading(1);
            posted |= node.kind.is_block() && size.loose >= PARAGRAPH
                || (titled && node.kind == Kind::Paragraph && size.loose > 0);
        }
        if verdict == Verdict::Doubt && !in_doubt {
            doubtful.push((at, *size));
        }
        let node = &mut nodes[at];
        node.dropped = verdict == Verdict::Drop;
        // A box that holds the page's title is no admonition.
        if node.hint == Hint::Note && size.holds(TITLE | MAIN) {
            node.hint = Hint::None;
        }
        at = if node.dropped { node.end() } else { at + 1 };
    }
    for &(at, _) in &doubtful {
        nodes[at].dropped = true;
    }
    doubtful
}

#[derive(PartialEq)]
enum Verdict {
    Keep,
    /// Keep it only if it stands in the text.
    Doubt,
    Drop,
}

fn judge(nodes: &[Node], sizes: &[Size], at: usize) -> Verdict {
    let (node, size) = (&nodes[at], &sizes[at]);
    match node.hint {
        // Formulas hide their source.
        Hint::Hidden | Hint::Folded if size.holds(CODE | MATH) => Verdict::Keep,
        Hint::Folded if is_closed_part(nodes, sizes, at) && size.holds(TITLE) => Verdict::Doubt,
        Hint::Folded if is_closed_part(nodes, sizes, at) => by_content(size),
        Hint::Hidden | Hint::Folded => Verdict::Drop,
        // The footer of a quotation names its source.
        _ if nodes[node.parent()].kind == Kind::Quote => Verdict::Keep,
        Hint::Chrome if !size.holds(CODE | MATH | TITLE) || node.source.contains("dialog") => {
            Verdict::Drop
        }
        Hint::Doubtful | Hint::Aside if size.holds(LINES) => by_content(size),
        _ if node.kind.is_container() && size.holds(PAGER) && is_pager(size) => Verdict::Drop,
        _ => Verdict::Keep,
    }
}

/// Whether a hidden element is a closed tab or accordion, and not a message that a script shows later.
fn is_closed_part(nodes: &[Node], sizes: &[Size], at: usize) -> bool {
    let (node, size) = (&nodes[at], &sizes[at]);
    let mut before = nodes[..at].iter().rev().take(3);
    let names = ["region", "tab", "panel", "accordion", "collaps"];
    let is_answer = matches!(node.kind, Kind::Item | Kind::Definition)
        || names.iter().any(|name| node.source.contains(name))
        || before.any(|node| node.kind == Kind::Button);
    let has_blocks = children(nodes, at).any(|child| sizes[child].holds(LINES));
    let is_text = size.holds(SENTENCE) || size.text >= SHORT;
    match node.kind {
        // A hidden paragraph is more often a message for later, such as the thanks after a form.
        Kind::Paragraph if node.attributes().raw("id").is_none() => is_answer && is_text,
        kind => has_blocks || (kind.is_block() && (is_answer || is_text)),
    }
}

/// Judges a block whose name or hiding suggests that it is no content.
fn by_content(size: &Size) -> Verdict {
    if size.holds(CODE | MATH | TITLE) {
        Verdict::Keep
    } else if size.linked > size.text / 3 && !size.is_explained() {
        Verdict::Drop
    } else {
        Verdict::Doubt
    }
}

/// Whether a block with a link to the next page holds little else.
fn is_pager(size: &Size) -> bool {
    size.text < PARAGRAPH && size.linked > size.text / 4 && !size.holds(SENTENCE | HEADING | CODE)
}

/// Drops buttons, permalinks, links to source code, and what a highlighter adds to a sample.
fn drop_controls(nodes: &mut [Node], sizes: &[Size]) {
    // The outermost code element that was seen last, and its end.
    let (mut code, mut code_end) = (0, 0);
    for at in 1..nodes.len() {
        let (node, size) = (&nodes[at], &sizes[at]);
        let in_code = at < code_end;
        let unwanted = match (node.kind, node.hint) {
            (Kind::Text, _) => continue,
            (Kind::Pre | Kind::Code, _) if !in_code => {
                (code, code_end) = (at, node.end());
                node.hint == Hint::Gutter
                    && !size.holds(WORDS)
                    && nodes[node.parent()].kind.is_cell()
            }
            (Kind::Link, Hint::Anchor) if in_code => !size.holds(WORDS),
            (Kind::Link, _) | (Kind::Span, Hint::Tab) if !in_code => {
                let text = short_text(nodes, sizes, at);
                let (parent, is_anchor) = (node.parent(), node.hint == Hint::Anchor);
                let is_source = match text {
                    Some("[source]" | "[src]") => true,
                    Some("View Source") => !sizes[parent].holds(SENTENCE),
                    Some("Source" | "source") => {
                        node.source.contains("src") && !sizes[parent].holds(SENTENCE)
                    }
                    _ => false,
                };
                // A term with a link to its source is a declaration.
                if is_source && nodes[parent].kind == Kind::Term {
                    nodes[parent].hint = Hint::Signature;
                }
                is_source || (is_anchor && text.is_some_and(is_symbol))
            }
            (Kind::Cell, _) if in_code => at == node.parent() + 1 && !size.holds(WORDS),
            (Kind::Button | Kind::Summary, _) if in_code => true,
            (Kind::Button, hint) => hint != Hint::Tab && !is_caption(nodes, sizes, at),
            (_, Hint::Gutter) => !size.holds(WORDS) && (size.text > 0 || node.kind.is_block()),
            // Highlighters call their tokens `comment` or `tag`, so only what hovers over code goes.
            (_, Hint::Doubtful) if in_code => {
                node.source.contains("popup") && size.text < sizes[code].text
            }
            (_, Hint::Hidden | Hint::Folded) => in_code && size.text < sizes[code].text,
            _ => false,
        };
        nodes[at].dropped |= unwanted;
    }
}

/// The text of an element that holds only a word or two, and no code.
fn short_text<'a>(nodes: &[Node<'a>], sizes: &[Size], at: usize) -> Option<&'a str> {
    let length = sizes[at].text;
    if !(1..=10).contains(&length) || sizes[at].holds(INLINE_CODE) {
        return None;
    }
    let mut inside = (at + 1..nodes[at].end()).take(8);
    let text = inside.find(|&at| nodes[at].kind == Kind::Text && sizes[at].text == length)?;
    Some(nodes[text].source.trim_ascii())
}

/// Whether a link's text is the sign of a permalink, such as `¶` or `#`.
fn is_symbol(text: &str) -> bool {
    let in_word =
        |sign: char| sign.is_alphanumeric() || (sign.is_ascii_punctuation() && sign != '#');
    !decode(text).contains(in_word)
}

/// Whether a button's text is content: a heading, a question that unfolds its answer, or a word of
/// a sentence.
fn is_caption(nodes: &[Node], sizes: &[Size], button: usize) -> bool {
    let (node, text) = (&nodes[button], sizes[button].text);
    let parent = &sizes[node.parent()];
    let has = |name| node.attributes().raw(name).is_some();
    match nodes[node.parent()].kind {
        Kind::Heading(_) | Kind::Summary | Kind::Term | Kind::HeaderCell => text == parent.text,
        Kind::Block | Kind::Span if !parent.holds(SENTENCE) && parent.holds(OWN_TEXT) => false,
        _ if parent.holds(OWN_TEXT) => true,
        _ => {
            let next = nodes[node.end()..]
                .iter()
                .take(2)
                .find(|next| next.kind != Kind::Text);
            let unfolds =
                has("aria-expanded") || next.is_some_and(|next| next.hint == Hint::Folded);
            text >= 24 || (unfolds && !has("aria-haspopup"))
        }
    }
}
