//! Finds a page's running text, by going down into the part that has the most prose.

use std::cmp::Reverse;
use std::ops::Range;

use super::hint::Hint;
use super::kind::Kind;
use super::size::*;
use super::tree::{Node, children};

/// The running text, as ranges of nodes.
pub(super) struct Body {
    /// The siblings among which the search ended.
    pub(super) core: Range<usize>,
    /// The core, and the parts further out that continue it.
    pub(super) all: Range<usize>,
}

/// The running text within `outer`. The parts of a reference may be short and unlike each other, so
/// there less evidence joins a part to the text.
pub(super) fn find(nodes: &[Node], sizes: &[Size], mut outer: usize, is_reference: bool) -> Body {
    let is_wrapper = |&at: &usize| is_wrapper(&nodes[at], &sizes[at]);
    let (mut start, mut end) = (usize::MAX, 0);
    let core = loop {
        let (whole, mut run) = (&sizes[outer], outer + 1..nodes[outer].end());
        let inner = children(nodes, outer).max_by_key(|&at| (sizes[at].prose, Reverse(at)));
        let Some(inner) = inner.filter(is_wrapper) else {
            break run;
        };
        let size = &sizes[inner];
        let leads_away = |at: usize| at != inner && sizes[at].holds(AWAY);
        let is_page = size.holds(TITLE) && !children(nodes, outer).any(leads_away);
        // On a page of links, the links are the content.
        let is_slight = size.prose < PARAGRAPH.max(whole.linked.saturating_sub(size.linked) / 5);
        if whole.loose >= PARAGRAPH || (is_slight && !is_page && size.text < whole.text) {
            break run;
        }
        let is_major = size.prose >= whole.prose / 3 * 2;
        let continues = continuation(&nodes[inner], size, is_reference, is_major);
        let is_other = |&at: &usize| at != inner && continues(&nodes[at], &sizes[at]);
        let others: Vec<_> = children(nodes, outer).filter(is_other).collect();
        // Where paragraphs stand beside the parts, the text starts where their parent does. In a
        // reference it also ends there.
        if !is_reference || others.iter().all(is_wrapper) {
            if outer == 0 || !others.iter().any(|&at| nodes[at].kind == Kind::Paragraph) {
                run.start = inner.min(*others.first().unwrap_or(&inner));
            }
            if !is_reference || is_major || outer == 0 {
                run.end = nodes[inner.max(*others.last().unwrap_or(&inner))].end();
            }
        }
        let is_peer = |at: &usize| {
            let is_weighty = sizes[*at].holds(HEADING | CODE) || (is_reference && !is_wrapper(at));
            !is_major || (is_weighty && (is_reference || *at > inner || sizes[*at].prose >= STORY))
        };
        if others.iter().any(is_peer) {
            break run;
        }
        if run.start < inner {
            start = start.min(run.start);
        }
        if run.end > nodes[inner].end() {
            end = end.max(run.end);
        }
        outer = inner;
    };
    let all = start.min(core.start)..end.max(core.end);
    Body { core, all }
}

/// Whether an element only groups others.
fn is_wrapper(node: &Node, size: &Size) -> bool {
    use Kind::*;
    matches!(node.kind, Block | Section | Span | Table | Row | Cell)
        && !size.holds(DATA)
        && !matches!(node.hint, Hint::Note | Hint::Panel)
}

/// A test of whether a sibling of `part` belongs to the same text. A major part has two thirds of
/// its parent's prose.
fn continuation(
    part: &Node,
    text: &Size,
    is_reference: bool,
    is_major: bool,
) -> impl Fn(&Node, &Size) -> bool {
    let classes = part.attributes().raw("class");
    let class = part.first_class();
    move |node, size| {
        let is_alike = node.kind == part.kind;
        let is_next_part = match (node.kind, node.hint, part.hint) {
            (Kind::Section, ..) | (_, Hint::Article, Hint::Article) => {
                size.holds(HEADING) && text.holds(HEADING)
            }
            _ => size.opening > 1 && size.opening == text.opening,
        };
        let own = node.attributes().raw("class").filter(|_| is_alike);
        let is_twin = match own {
            Some(_) => node.first_class() == class,
            None => is_alike && class.is_none() && size.is_running_text(),
        };
        let is_box = matches!(node.kind, Kind::Block | Kind::Section) || !node.kind.is_block();
        let is_long = size.prose >= (text.prose / 4).clamp(PARAGRAPH, STORY);
        match node.kind {
            _ if size.text == 0 => false,
            Kind::Heading(level) => level > 1,
            _ if size.holds(CODE) => true,
            _ if is_alike && is_next_part && (size.is_explained() || !size.is_mostly_links()) => {
                true
            }
            // The "See also" of a reference is made like its other parts.
            _ if size.is_mostly_links() => {
                is_reference
                    && size.holds(AWAY)
                    && (size.is_explained() || (own.is_some() && own == classes))
            }
            _ if is_reference => {
                !is_box
                    || size.is_plain_list()
                    || size.holds(SENTENCE | INLINE_CODE | HEADING | FACTS | NOTE)
            }
            _ if !is_major
                && size.prose >= PARAGRAPH.max(text.prose / 2)
                && size.linked <= size.text / 4 =>
            {
                true
            }
            _ if size.holds(TEASER | FIELD) && !size.is_running_text() => false,
            _ if size.holds(POST) && size.holds(DATE) && !text.holds(POST) && is_major => false,
            _ if !is_wrapper(node, size) => {
                size.holds(SENTENCE | DATA) || size.prose >= PARAGRAPH / 2
            }
            _ if size.holds(FACTS | NOTE) || (is_long && size.is_running_text()) => true,
            _ => is_twin && (size.prose >= PARAGRAPH / 2 || !is_major),
        }
    }
}
