//! Finds a page's main content, and drops the rest.
//!
//! Lost text is worse than noise, so each rule that drops something has a case in which it yields.

use super::hint::{Hint, is_plainly_comments};
use super::kind::Kind;
use super::size::{CODE, HEADING, MAIN, MATH, SENTENCE, Size, TITLE, WORDS, measure, remeasure};
use super::tree::{Node, children, descendants, visit};

/// This much prose is a text of its own, whatever it is called.
const PARAGRAPH: u32 = 200;
/// This much could be all that the page has to say.
const STORY: u32 = 5 * PARAGRAPH;

/// Drops every node that is not content, and returns the sizes of what is left.
pub(super) fn select(nodes: &mut [Node]) -> Vec<Size> {
    let mut sizes = measure(nodes);
    let page = drop_surroundings(nodes, &sizes);
    remeasure(nodes, &mut sizes);
    // If next to nothing is left of a long text, its names have misled us.
    if sizes[0].prose < page / 5 && page > STORY {
        for (node, size) in nodes.iter_mut().zip(&sizes) {
            node.dropped &=
                node.hint != Hint::Doubtful || node.kind == Kind::Widget || size.is_mostly_links();
        }
        remeasure(nodes, &mut sizes);
    }
    let declared = declared(nodes, &sizes);
    let core = core(nodes, &sizes, declared.unwrap_or(0));
    restore_asides(nodes, &sizes, core);
    keep_only(nodes, &sizes, declared.unwrap_or(core), core);
    sizes
}

/// Drops what is hidden, and what its hint marks as no content. Returns how much prose the page
/// had, without comments.
fn drop_surroundings(nodes: &mut [Node], sizes: &[Size]) -> u32 {
    let is_comments =
        |at: usize| nodes[at].hint == Hint::Comments && !sizes[at].holds(MAIN | TITLE);
    let comments =
        visit(nodes, 0..nodes.len(), |at| !is_comments(at)).filter(|&at| is_comments(at));
    let page = sizes[0]
        .prose
        .saturating_sub(comments.map(|at| sizes[at].prose).sum());
    // The outermost code element seen last.
    let mut code = None::<usize>;
    // How much text has been kept in whole sentences, and whether a paragraph has followed a title.
    let (mut before, mut titled, mut posted) = (0, false, false);
    // The end of what was last dropped or looks like a notice, and so is no post.
    let mut passed_over = 0;
    for at in 1..nodes.len() {
        let (node, size) = (&nodes[at], &sizes[at]);
        code = code.filter(|&code| at < nodes[code].end());
        // Text counts as prose only in the block around it.
        let prose = size.prose + if node.kind.is_block() { 0 } else { size.loose };
        let bulk = size.holds(MAIN) || (prose >= PARAGRAPH && prose > page / 2);
        let unwanted = match (node.hint, code) {
            (Hint::Gutter, _) if matches!(node.kind, Kind::Pre | Kind::Code) => false,
            (Hint::Gutter, _) => !size.holds(WORDS) && (size.text > 0 || node.kind.is_block()),
            // Highlighters call their tokens `comment` or `tag`; only what hovers over code goes.
            (Hint::Hidden | Hint::Doubtful, Some(code)) => {
                let hovers = node.source.contains("popup");
                size.text < sizes[code].text && (node.hint == Hint::Hidden || hovers)
            }
            (_, Some(_)) => matches!(node.kind, Kind::Button | Kind::Summary),
            // Tabs hide all their samples but one, and formulas hide their source.
            (Hint::Hidden, _) => !bulk && !size.holds(CODE | MATH),
            // Comments may outweigh the text, but they follow it.
            (Hint::Comments, _) => {
                let follows = before >= PARAGRAPH
                    || ((posted || before > 0) && is_plainly_comments(node.attributes()));
                let is_text = !follows && size.prose > sizes[0].prose / 2;
                !is_text && !size.holds(MAIN | TITLE)
            }
            (Hint::Chrome, _) if nodes[node.parent()].kind == Kind::Quote => false,
            (Hint::Doubtful, _) if size.prose >= STORY.max(page / 4) && is_running_text(size) => {
                false
            }
            (Hint::Chrome | Hint::Doubtful | Hint::Aside | Hint::Header, _) => {
                !bulk && !size.holds(CODE | MATH | TITLE)
            }
            (Hint::Tab, _) => false,
            _ => node.kind == Kind::Button && !is_caption(nodes, sizes, at),
        };
        if code.is_none() && matches!(node.kind, Kind::Pre | Kind::Code) {
            code = Some(at);
        }
        let is_notice = node.hint == Hint::Doubtful && prose < STORY && !size.holds(TITLE);
        if unwanted || is_notice {
            passed_over = passed_over.max(node.end());
        } else if at >= passed_over && node.kind.is_block() {
            before += if size.loose >= SENTENCE {
                size.loose
            } else {
                0
            };
            titled |= node.kind == Kind::Heading(1);
            posted |= titled && node.kind == Kind::Paragraph && size.loose > 0;
        }
        nodes[at].dropped |= unwanted;
    }
    page
}

fn is_running_text(size: &Size) -> bool {
    size.linked <= size.text / 8
}

/// Whether a button is the heading or question that unfolds a text, or a word of a sentence.
fn is_caption(nodes: &[Node], sizes: &[Size], button: usize) -> bool {
    let (parent, text) = (nodes[button].parent(), sizes[button].text);
    match nodes[parent].kind {
        Kind::Heading(_) => text == sizes[parent].text,
        Kind::Paragraph => text < sizes[parent].text,
        _ => text >= 24,
    }
}

/// The `<main>`, or the one article in it, if the page has such an element and uses it for its text.
fn declared(nodes: &[Node], sizes: &[Size]) -> Option<usize> {
    let outermost = |hint: Hint, within: usize| {
        let inside = within + 1..nodes[within].end();
        visit(nodes, inside, move |at| nodes[at].hint != hint)
            .filter(move |&at| nodes[at].hint == hint)
    };
    let main = outermost(Hint::Main, 0).max_by_key(|&at| sizes[at].text);
    let mut found = main.filter(|&main| {
        let size = &sizes[main];
        (size.holds(TITLE) && !only_introduces(nodes, sizes, main))
            || (size.text > 0 && size.prose >= sizes[0].prose / 3)
    });
    // An article may mark its body; one more level is a quotation or an embedded post.
    for _ in 0..2 {
        let within = found.unwrap_or(0);
        let articles = || outermost(Hint::Article, within);
        let Some(best) = articles().max_by_key(|&at| sizes[at].prose) else {
            break;
        };
        let prose = sizes[best].prose;
        let alone = |other: usize| {
            let titled = sizes[best].holds(TITLE) && !sizes[other].holds(TITLE);
            other == best || titled || sizes[other].prose < prose / 4
        };
        let share = if sizes[best].holds(TITLE) { 3 } else { 2 };
        if prose <= sizes[within].prose / share
            || !articles().all(alone)
            || leaves_code(nodes, within, best)
            || (!sizes[best].holds(TITLE) && is_in_one_part(nodes, sizes, within, best))
        {
            break;
        }
        found = Some(best);
    }
    found
}

/// An element and those around it, short of `outer`.
fn outward(nodes: &[Node], inner: usize, outer: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(inner), |&at| Some(nodes[at].parent()))
        .take_while(move |&at| at > outer)
}

/// Whether a far longer text, which nothing marks as surroundings, follows `main`.
fn only_introduces(nodes: &[Node], sizes: &[Size], main: usize) -> bool {
    let least = STORY.max(4 * sizes[main].text);
    sizes[0].prose >= least && {
        let text = core(nodes, sizes, 0);
        let unmarked = |at: usize| matches!(nodes[at].hint, Hint::None | Hint::Article);
        sizes[text].prose >= least
            && text >= nodes[main].end()
            && outward(nodes, text, 0).all(unmarked)
    }
}

/// Whether `inner` lies in one of several headed parts of `outer`.
fn is_in_one_part(nodes: &[Node], sizes: &[Size], outer: usize, inner: usize) -> bool {
    outward(nodes, nodes[inner].parent(), outer).any(|part| {
        children(nodes, nodes[part].parent())
            .any(|at| at != part && is_next_part(nodes, sizes, part, at))
    })
}

/// Whether `other` is, like its sibling `part`, a part of the text under a heading of its own.
fn is_next_part(nodes: &[Node], sizes: &[Size], part: usize, other: usize) -> bool {
    let (kind, level, size) = (nodes[part].kind, sizes[part].opening, &sizes[other]);
    let alike = match kind {
        Kind::Section => size.holds(HEADING) && sizes[part].holds(HEADING),
        _ => level > 1 && size.opening == level,
    };
    alike && nodes[other].kind == kind && !size.is_mostly_links()
}

fn leaves_code(nodes: &[Node], outer: usize, inner: usize) -> bool {
    let inner = inner..nodes[inner].end();
    descendants(nodes, outer).any(|at| nodes[at].kind == Kind::Pre && !inner.contains(&at))
}

/// The innermost element, from `outer` down, that holds most of the prose and cuts no text in two.
fn core(nodes: &[Node], sizes: &[Size], mut outer: usize) -> usize {
    let whole = sizes[outer].prose;
    while let Some(inner) = children(nodes, outer).max_by_key(|&at| sizes[at].prose) {
        let prose = sizes[inner].prose;
        let wraps = matches!(
            nodes[inner].kind,
            Kind::Block | Kind::Section | Kind::Span | Kind::Table | Kind::Row | Kind::Cell
        );
        // On a page of links, the links are the content.
        let outweighed = (sizes[outer].linked - sizes[inner].linked) / 5 > prose;
        let class = first_class(&nodes[inner]);
        let continues = |at: usize| {
            let (node, size) = (&nodes[at], &sizes[at]);
            size.holds(CODE)
                || is_next_part(nodes, sizes, inner, at)
                || (size.prose >= (3 * PARAGRAPH).max(prose / 8) && is_running_text(size))
                || match node.kind {
                    Kind::Heading(level) => size.text > 0 && (level > 1 || at > inner),
                    Kind::Paragraph | Kind::Quote => size.prose >= PARAGRAPH / 2,
                    kind if kind != nodes[inner].kind || size.prose < PARAGRAPH / 2 => false,
                    kind => kind == Kind::Section || first_class(node) == class,
                }
        };
        if !wraps
            || outweighed
            || sizes[inner].is_data_table()
            || prose < PARAGRAPH.max(whole / 2).max(sizes[outer].prose / 3 * 2)
            || sizes[outer].loose >= PARAGRAPH
            || children(nodes, outer).any(|at| at != inner && continues(at))
        {
            break;
        }
        outer = inner;
    }
    outer
}

fn first_class<'a>(node: &Node<'a>) -> Option<&'a str> {
    node.attributes()
        .raw("class")?
        .split_ascii_whitespace()
        .next()
}

/// Takes back what stands amid the text and reads like it, despite its hint.
fn restore_asides(nodes: &mut [Node], sizes: &[Size], core: usize) {
    let last_prose = descendants(nodes, core).filter(|&at| sizes[at].prose >= SENTENCE);
    let last_prose = last_prose.last().unwrap_or(core);
    let declared = matches!(nodes[core].hint, Hint::Main | Hint::Article);
    for at in core + 1..nodes[core].end() {
        let size = &sizes[at];
        let amid = at < last_prose;
        let restored = match nodes[at].hint {
            Hint::Aside => (amid || declared) && size.linked <= size.text / 3,
            Hint::Doubtful => amid && size.prose >= PARAGRAPH && is_running_text(size),
            _ => false,
        };
        nodes[at].dropped &= !restored || nodes[at].kind == Kind::Widget;
    }
}

/// Keeps `outer` and what leads to it from its title, less the lists of links around `core`.
fn keep_only(nodes: &mut [Node], sizes: &[Size], outer: usize, core: usize) {
    let is_title = |&at: &usize| nodes[at].kind == Kind::Heading(1) && sizes[at].text > 0;
    let title = visit(nodes, 0..outer, |_| true).filter(is_title).last();
    let has_text = |&at: &usize| sizes[at].text > 0;
    let opening = descendants(nodes, outer)
        .filter(has_text)
        .map(|at| nodes[at].kind);
    let headed = opening
        .take_while(|&kind| kind != Kind::Text)
        .any(|kind| kind == Kind::Heading(2));
    let titled = sizes[outer].holds(TITLE) || (headed && nodes[outer].hint == Hint::Main);
    let start = title.filter(|_| !titled).unwrap_or(outer);
    let (end, core_end) = (nodes[outer].end(), nodes[core].end());
    let is_article = sizes[core].prose >= 3 * PARAGRAPH;
    for at in (1..core).chain(core_end..nodes.len()) {
        let (node, size) = (&mut nodes[at], &sizes[at]);
        if at < core && node.end() >= core_end {
            node.kind = Kind::Block;
        } else if node.end() <= start || at >= end {
            node.dropped = true;
        } else if (is_article || at < outer) && size.is_mostly_links() && !size.holds(TITLE | CODE)
        {
            node.dropped |= node.kind.is_list() || matches!(node.kind, Kind::Block | Kind::Section);
        }
    }
}
