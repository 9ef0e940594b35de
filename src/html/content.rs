//! Finds a page's main content, and drops what lies outside it.
//!
//! A manual keeps all of its main element. A story, such as a news article or a blog post, shares
//! that element with teasers and offers, so it keeps only its running text and what leads up to it.

use std::cmp::Reverse;
use std::ops::Range;

use super::clutter::{self, PARAGRAPH};
use super::hint::Hint;
use super::kind::Kind;
use super::size::*;
use super::tree::{Node, Tree, children, descendants, outward, visit};

/// This much prose could be all that a page has to say.
const STORY: u32 = 3 * PARAGRAPH;

/// Drops every node that is not content, and updates `sizes` to what is left.
pub(super) fn select(tree: &mut Tree, sizes: &mut [Size]) {
    let nodes = &mut tree.nodes[..];
    let mut doubtful = clutter::sweep(nodes, sizes);
    remeasure(nodes, sizes);
    // If next to nothing is left of a long text, its names were misleading.
    let is_text =
        |&(at, size): &(usize, Size)| nodes[at].hint != Hint::Comments && size.is_running_text();
    let doubted: u32 = doubtful
        .iter()
        .filter(|block| is_text(block))
        .map(|(_, size)| size.prose)
        .sum();
    if doubted > (2 * STORY).max(4 * sizes[0].prose) && main(nodes, sizes).is_none() {
        let texts: Vec<_> = doubtful.extract_if(.., |block| is_text(block)).collect();
        texts.iter().for_each(|&(at, _)| nodes[at].dropped = false);
        remeasure(nodes, sizes);
    }

    let main = main(nodes, sizes);
    let scope = main.unwrap_or(0);
    let article = article(nodes, sizes, scope);
    let text = &sizes[article.unwrap_or(scope)];
    let has_code = text.holds(CODE | INLINE_CODE);
    // A reference has code, tables or little text, and any sentence in it may be all that a part says.
    let is_reference =
        has_code || sizes[scope].holds(FACTS | TERMS) || sizes[scope].prose < 3 * STORY;
    let is_dated = tree.is_article || sizes[scope].holds(DATE);
    let is_story = text.prose >= STORY && (tree.is_published || (is_dated && !has_code));
    // The frame is kept whole, but for lists of links outside the core.
    let (frame, [core, text_range]) = match is_story {
        true => (article, core(nodes, sizes, article.unwrap_or(scope), false)),
        false => (main.or(article), core(nodes, sizes, scope, is_reference)),
    };
    let span = |at: usize| at..nodes[at].end();
    let mut kept = frame.map_or(text_range.clone(), span);
    kept = kept.start.min(text_range.start)..kept.end.max(text_range.end);
    kept.start = title(nodes, sizes, &kept).unwrap_or(kept.start);

    let manual = |element: Option<usize>| element.filter(|_| !is_story).map_or(0..0, span);
    let (page, body) = (manual(frame), manual(article.or(main)));
    let is_long = visit(nodes, core.clone(), |_| false)
        .map(|at| sizes[at].prose)
        .sum::<u32>()
        >= STORY;
    let has_sentence = |&at: &usize| nodes[at].kind == Kind::Text && sizes[at].holds(SENTENCE);
    let mut sentences = visit(nodes, text_range.clone(), |_| true).filter(has_sentence);
    let amid = sentences.next().unwrap_or(0)..sentences.last().unwrap_or(0);
    doubtful.retain(|&(at, size)| {
        let parent = nodes[at].parent();
        let in_flow = sizes[parent].holds(OWN_PARAGRAPH);
        let in_text = match amid.contains(&at) {
            true => in_flow || size.prose >= PARAGRAPH,
            false => {
                in_flow && parent > 0 && text_range.contains(&at) && !(is_story && size.holds(LINK))
            }
        };
        body.contains(&at)
            || (page.contains(&at) && matches!(nodes[at].hint, Hint::Aside | Hint::Folded))
            || (in_text
                && (size.is_running_text() || size.holds(NOTE | INLINE_CODE))
                && !(is_story && size.holds(FIELD)))
    });

    for at in (1..core.start).chain(core.end..nodes.len()) {
        let (node, size) = (&mut nodes[at], &sizes[at]);
        if at < core.start && node.end() > core.start {
            // What holds the core lays out the page, even if it is a table or a list.
            node.kind = Kind::Block;
        } else if node.end() <= kept.start || at >= kept.end {
            node.dropped = true;
        } else if node.kind.is_container() && !size.holds(TITLE | CODE) {
            let is_links =
                size.is_mostly_links() && (is_long || !size.holds(AWAY) || !body.contains(&at));
            node.dropped |= (is_links && node.kind != Kind::Paragraph)
                || (is_story && size.holds(TEASER) && size.prose < STORY);
        }
    }
    doubtful
        .iter()
        .for_each(|&(at, _)| nodes[at].dropped = false);
    if !doubtful.is_empty() {
        remeasure(nodes, sizes);
    }
}

/// The elements within `scope` that have this hint and stand in no other that has it.
fn outermost(nodes: &[Node], hint: Hint, scope: usize) -> impl Iterator<Item = usize> {
    let inside = scope + 1..nodes[scope].end();
    visit(nodes, inside, move |at| nodes[at].hint != hint).filter(move |&at| nodes[at].hint == hint)
}

/// The page's main element, if it has one and puts its text there.
fn main(nodes: &[Node], sizes: &[Size]) -> Option<usize> {
    let main = outermost(nodes, Hint::Main, 0).max_by_key(|&at| sizes[at].text)?;
    let size = &sizes[main];
    // Some pages put only the title there, and a far longer text after it.
    let is_outweighed = |at: usize| {
        let unmarked = |at: usize| matches!(nodes[at].hint, Hint::None | Hint::Article);
        sizes[at].prose >= (2 * STORY).max(4 * size.text)
            && sizes[at].is_running_text()
            && outward(nodes, at).all(unmarked)
    };
    let is_used = match size.holds(TITLE) {
        true => !visit(nodes, nodes[main].end()..nodes.len(), |_| false).any(is_outweighed),
        false => size.text > 0 && size.prose >= sizes[0].prose / 3,
    };
    is_used.then_some(main)
}

/// The one article in `scope` that holds its text. A changelog has several, and so has none.
fn article(nodes: &[Node], sizes: &[Size], scope: usize) -> Option<usize> {
    let articles = || outermost(nodes, Hint::Article, scope);
    let best = articles().max_by_key(|&at| sizes[at].prose)?;
    let size = &sizes[best];
    let is_rival = |at: usize| {
        let other = &sizes[at];
        let is_teaser = other.is_mostly_links() || (size.holds(TITLE) && !other.holds(TITLE));
        at != best
            && !is_teaser
            && (other.prose >= size.prose / 4 || nodes[at].parent() == nodes[best].parent())
    };
    let leaves_code = || {
        let inside = best..nodes[best].end();
        descendants(nodes, scope).any(|at| nodes[at].kind == Kind::Pre && !inside.contains(&at))
    };
    let share = if size.holds(TITLE) { 3 } else { 2 };
    (size.text > 0
        && size.prose >= sizes[scope].prose / share
        && !articles().any(is_rival)
        && !leaves_code())
    .then_some(best)
}

/// Finds the running text within `outer`, by going down into the part with the most prose. Returns
/// the innermost run of parts, and the wider range that takes in whatever continues them.
fn core(nodes: &[Node], sizes: &[Size], mut outer: usize, is_reference: bool) -> [Range<usize>; 2] {
    let (mut start, mut end) = (usize::MAX, 0);
    let core = loop {
        let (whole, all) = (&sizes[outer], outer + 1..nodes[outer].end());
        let weight = |&at: &usize| {
            (
                sizes[at].prose.saturating_sub(sizes[at].linked / 2),
                Reverse(at),
            )
        };
        let Some(inner) = children(nodes, outer).max_by_key(weight) else {
            break all;
        };
        let size = &sizes[inner];
        let is_all =
            size.text == whole.text || (nodes[inner].hint == Hint::Article && size.holds(TITLE));
        // On a page of links, the links are the content.
        let is_slight = size.prose < PARAGRAPH.max(whole.linked.saturating_sub(size.linked) / 5);
        let is_wrapper = |at: usize| is_wrapper(&nodes[at], &sizes[at]);
        if !is_wrapper(inner) || whole.loose >= PARAGRAPH || (is_slight && !is_all) {
            break all;
        }
        let text = Part {
            node: &nodes[inner],
            size,
            class: first_class(&nodes[inner]),
            is_major: size.prose >= whole.prose / 3 * 2,
            is_reference,
        };
        let parts = children(nodes, outer)
            .filter(|&at| at == inner || text.goes_on_in(&nodes[at], &sizes[at]));
        let parts: Vec<_> = parts.collect();
        // Where paragraphs or headings stand beside the parts, their parent is the text itself.
        let (first, last) = (parts[0], parts[parts.len() - 1]);
        let is_flat = is_reference && !parts.iter().all(|&at| is_wrapper(at));
        let run = if is_flat || !is_wrapper(first) {
            all.start
        } else {
            first
        }..if is_flat || !is_wrapper(last) {
            all.end
        } else {
            nodes[last].end()
        };
        let is_peer = |&at: &usize| {
            let is_weighty = !is_wrapper(at) || sizes[at].holds(HEADING | CODE);
            at != inner && (!text.is_major || (is_weighty && (is_reference || at > inner)))
        };
        if parts.iter().any(is_peer) {
            break run;
        }
        start = if first == inner {
            start
        } else {
            start.min(run.start)
        };
        end = if last == inner { end } else { end.max(run.end) };
        outer = inner;
    };
    [core.clone(), start.min(core.start)..end.max(core.end)]
}

/// Whether an element only groups others.
fn is_wrapper(node: &Node, size: &Size) -> bool {
    use Kind::*;
    matches!(node.kind, Block | Section | Span | Table | Row | Cell)
        && !size.holds(DATA)
        && !matches!(node.hint, Hint::Note | Hint::Panel)
}

fn first_class<'a>(node: &Node<'a>) -> Option<&'a str> {
    node.attributes()
        .raw("class")?
        .split_ascii_whitespace()
        .next()
}

/// The child of an element that has the most prose.
struct Part<'a> {
    node: &'a Node<'a>,
    size: &'a Size,
    class: Option<&'a str>,
    /// Whether it has two thirds of its parent's prose.
    is_major: bool,
    /// Whether the page is a reference, whose parts may be short and unlike each other.
    is_reference: bool,
}

impl Part<'_> {
    /// Whether a sibling belongs to the same text.
    fn goes_on_in(&self, node: &Node, size: &Size) -> bool {
        let is_alike = node.kind == self.node.kind;
        let is_twin = || {
            is_alike
                && first_class(node) == self.class
                && (self.class.is_some() || size.is_running_text())
        };
        let is_next_part = is_alike
            && size.holds(HEADING)
            && match (node.kind, node.hint, self.node.hint) {
                (Kind::Section, ..) | (_, Hint::Article, Hint::Article) => self.size.holds(HEADING),
                _ => size.opening > 1 && size.opening == self.size.opening,
            };
        let is_bare = !is_wrapper(node, size);
        match node.kind {
            _ if size.text == 0 => false,
            Kind::Heading(level) => level > 1,
            _ if size.holds(CODE) => true,
            // The "See also" of a manual is like its other parts.
            _ if size.is_mostly_links() => self.is_reference && is_twin(),
            _ if is_next_part || size.holds(FACTS | NOTE | DATA) => true,
            kind if self.is_reference => {
                size.holds(SENTENCE | INLINE_CODE | HEADING)
                    || (kind.is_block() && !matches!(kind, Kind::Block | Kind::Section))
            }
            _ if size.holds(TEASER | FIELD) && !size.is_running_text() => false,
            kind if is_bare => {
                size.prose >= PARAGRAPH / 2 || (kind.is_list() && size.holds(SENTENCE))
            }
            _ if size.is_running_text()
                && size.prose >= (self.size.prose / 4).clamp(PARAGRAPH, STORY) =>
            {
                true
            }
            _ => (size.prose >= PARAGRAPH / 2 || !self.is_major) && is_twin(),
        }
    }
}

/// The last `<h1>` before `text`, if `text` needs it for a title.
fn title(nodes: &[Node], sizes: &[Size], text: &Range<usize>) -> Option<usize> {
    let is_title = |&at: &usize| nodes[at].kind == Kind::Heading(1) && sizes[at].text > 0;
    let is_headed = nodes.get(text.start)?.hint == Hint::Main && sizes[text.start].opening == 2;
    if is_headed || visit(nodes, text.clone(), |_| false).any(|at| sizes[at].holds(TITLE)) {
        return None;
    }
    visit(nodes, 0..text.start, |_| true)
        .filter(is_title)
        .last()
}
