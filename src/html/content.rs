//! Finds a page's main content, and drops what lies outside it.
//!
//! A manual keeps all of its main element. A story, such as a news article, has a date and no code. It
//! shares its main element with teasers and advertisements, so it keeps only its running text and
//! what leads up to it.

use std::ops::Range;

use super::body::{self, Body};
use super::clutter;
use super::hint::Hint;
use super::kind::Kind;
use super::parse::Tree;
use super::size::*;
use super::tree::{Node, descendants, visit};

/// Where a page's content is, as ranges of nodes.
struct Content {
    is_story: bool,
    /// Whether the page is a manual with code, tables, definitions or little text.
    is_reference: bool,
    body: Body,
    /// Everything outside this is dropped.
    kept: Range<usize>,
    /// Every doubtful block in this range stays. For a manual it is the main element or the article.
    manual: Range<usize>,
}

/// Drops every node that is not content, and updates `sizes` to what is left.
pub(super) fn select(tree: &mut Tree, sizes: &mut [Size]) {
    let mut doubtful = clutter::sweep(&mut tree.nodes, sizes);
    let nodes = &mut tree.nodes;
    remeasure(nodes, sizes);
    // If the doubtful blocks hold nearly all of the prose, their names were misleading.
    let is_text =
        |(at, size): &(usize, Size)| nodes[*at].hint != Hint::Comments && size.is_running_text();
    let texts = doubtful.iter().filter(|block| is_text(block));
    let doubted: u32 = texts.map(|(_, size)| size.prose).sum();
    if doubted > (2 * STORY).max(4 * sizes[0].prose) && main(nodes, sizes).is_none() {
        let texts: Vec<_> = doubtful.extract_if(.., |block| is_text(block)).collect();
        texts.iter().for_each(|&(at, _)| nodes[at].dropped = false);
        remeasure(nodes, sizes);
    }
    let mut content = Content::find(tree, sizes);
    content.restore(&mut tree.nodes, sizes, &doubtful);
    content.trim(&mut tree.nodes, sizes, tree.is_published);
    remeasure(&tree.nodes, sizes);
}

impl Content {
    fn find(tree: &Tree, sizes: &[Size]) -> Content {
        let nodes = &tree.nodes[..];
        let main = main(nodes, sizes);
        let scope = main.unwrap_or(0);
        let article = article(nodes, sizes, scope);
        let (page, text) = (&sizes[scope], &sizes[article.unwrap_or(scope)]);
        let has_code = text.holds(CODE | INLINE_CODE);
        // Manuals have dates too, and may call their pages articles.
        let is_long = text.prose >= STORY;
        let is_technical = || has_code || has_permalinks(nodes, article.unwrap_or(scope));
        let is_story = match tree.is_published {
            true => !text.holds(CODE),
            false => is_long && (tree.is_article || page.holds(DATE)) && !is_technical(),
        };
        let is_reference =
            !is_story && (has_code || page.holds(FACTS | TERMS) || page.text < 2 * STORY);
        let within = article.filter(|_| is_story || main.is_some() || text.holds(TITLE));
        let body = body::find(nodes, sizes, within.unwrap_or(scope), is_reference);
        let span = |at: usize| at..nodes[at].end();
        // A blog post with code has advertisements around its article, as a story does.
        let marked = match (is_story, tree.is_published) {
            (true, _) => article,
            (false, true) => article.or(main),
            (false, false) => main.or(article),
        };
        let frame = marked.map_or(body.all.clone(), span);
        let mut kept = frame.start.min(body.all.start)..frame.end.max(body.all.end);
        kept.start = title(nodes, sizes, &kept).unwrap_or(kept.start);
        let manual = match is_story {
            false => marked.map_or(0..0, span),
            // These may be pages of a manual after all, so nothing goes from amid their text.
            true if is_technical() => kept.clone(),
            true if !is_long => body.core.clone(),
            true => 0..0,
        };
        Content {
            is_story,
            is_reference,
            body,
            kept,
            manual,
        }
    }

    /// Restores the doubtful blocks that belong to the content.
    fn restore(&mut self, nodes: &mut [Node], sizes: &[Size], doubtful: &[(usize, Size)]) {
        let text = &self.body.all;
        let is_sentence = |&at: &usize| nodes[at].kind == Kind::Text && sizes[at].holds(SENTENCE);
        let mut sentences = visit(nodes, text.clone(), |_| true).filter(is_sentence);
        let amid = sentences.next().unwrap_or(0)..sentences.last().unwrap_or(0);
        for (at, size) in doubtful {
            let node = &mut nodes[*at];
            let is_closed = node.hint == Hint::Folded && self.body.core.contains(at);
            let in_flow =
                is_closed || (sizes[node.parent()].holds(OWN_PARAGRAPH) && text.contains(at));
            let in_text = match amid.contains(at) {
                true => in_flow || size.prose >= PARAGRAPH,
                false => in_flow && node.parent() > 0 && !(self.is_story && size.holds(LINK)),
            };
            let reads_like_text = (size.is_running_text()
                || size.holds(NOTE | INLINE_CODE | FACTS)
                || size.is_plain_list())
                && !size.holds(FIELD);
            // A reference that does not mark its content may still have notes beside its text.
            let is_beside = self.is_reference
                && self.manual.is_empty()
                && reads_like_text
                && *at > self.kept.start
                && (*at < amid.end || node.hint == Hint::Aside);
            node.dropped = !(self.manual.contains(at) || is_beside || (in_text && reads_like_text));
            if is_beside {
                self.kept.end = self.kept.end.max(node.end());
            }
        }
    }

    /// Drops what lies outside the content, and the lists of links around its running text.
    fn trim(&self, nodes: &mut [Node], sizes: &[Size], is_published: bool) {
        let core = &self.body.core;
        let prose: u32 = visit(nodes, core.clone(), |_| false)
            .map(|at| sizes[at].prose)
            .sum();
        let mut at = 1;
        while let Some(node) = nodes.get_mut(at) {
            let size = &sizes[at];
            let is_box =
                matches!(node.kind, Kind::Block | Kind::Section) && node.hint != Hint::Panel;
            let is_small_box =
                is_box && size.prose < STORY && !size.holds(TITLE | CODE | FACTS | NOTE);
            if at < core.start && node.end() > core.start {
                // An element around the whole text is layout, even if it is a table.
                node.kind = Kind::Block;
            } else if node.end() <= self.kept.start || at >= self.kept.end {
                node.dropped = true;
            } else if core.contains(&at) {
                // A story is interrupted by boxes that lead to other stories.
                let is_links = size.holds(AWAY)
                    && size.linked > size.text / 4 * 3
                    && size.text < 2 * PARAGRAPH;
                node.dropped |= self.is_story && is_published && is_small_box && is_links;
            } else if !self.is_story
                && size.is_explained()
                && node.end() <= self.kept.end
                && at >= self.kept.start
            {
                at = node.end();
                continue;
            } else if node.kind.is_container()
                && node.kind != Kind::Paragraph
                && !size.holds(TITLE | CODE)
            {
                // A short page of a manual may be there for its links.
                let is_index = prose < STORY && size.holds(AWAY) && self.manual.contains(&at);
                node.dropped |= (size.is_mostly_links() && !is_index)
                    || (self.is_story && is_small_box && size.holds(TEASER | FIELD));
            }
            at = if node.dropped { node.end() } else { at + 1 };
        }
    }
}

/// Whether a heading in `scope` has a link to itself, as the generators of manuals add.
fn has_permalinks(nodes: &[Node], scope: usize) -> bool {
    let value = |at: usize, name| nodes[at].attributes().raw(name);
    let is_linked = |heading: usize| {
        let id = value(heading, "id");
        let mut near = (heading..nodes.len()).take(8);
        let link = near.find(|&at| nodes[at].hint == Hint::Anchor);
        id.is_some() && link.and_then(|link| value(link, "href")?.strip_prefix('#')) == id
    };
    descendants(nodes, scope)
        .any(|at| matches!(nodes[at].kind, Kind::Heading(2..)) && is_linked(at))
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
    let least = (2 * STORY).max(4 * size.text);
    let is_outweighed = |at: usize| {
        let is_unmarked = matches!(nodes[at].hint, Hint::None | Hint::Article);
        is_unmarked && sizes[at].prose >= least && sizes[at].is_running_text()
    };
    let is_used = match size.holds(TITLE) {
        true => !visit(nodes, nodes[main].end()..nodes.len(), |_| false).any(is_outweighed),
        false => size.text > 0 && size.prose >= sizes[0].prose / 3,
    };
    is_used.then_some(main)
}

/// The one article that holds the text of `scope`. A changelog of several articles gives `None`.
fn article(nodes: &[Node], sizes: &[Size], scope: usize) -> Option<usize> {
    let articles = || outermost(nodes, Hint::Article, scope);
    let best = articles().max_by_key(|&at| sizes[at].prose)?;
    let size = &sizes[best];
    let class = nodes[best].first_class();
    let is_rival = |at: usize| {
        let other = &sizes[at];
        let is_sibling = nodes[at].parent() == nodes[best].parent();
        let is_next_entry = match size.opening {
            0 => false,
            1 => is_sibling && other.opening > 0 && !other.holds(AWAY),
            level => other.opening == level && nodes[at].first_class() == class,
        };
        let is_peer = (other.holds(TITLE) || !size.holds(TITLE))
            && (is_sibling || other.prose >= size.prose / 4);
        at != best && !other.is_mostly_links() && (is_next_entry || is_peer)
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

/// The title of a `text` that has none: the last `<h1>` before it, or else a heading just before it.
fn title(nodes: &[Node], sizes: &[Size], text: &Range<usize>) -> Option<usize> {
    let is_title = |&at: &usize| nodes[at].kind == Kind::Heading(1) && sizes[at].text > 0;
    let is_headed = nodes.get(text.start)?.hint == Hint::Main && sizes[text.start].opening == 2;
    if is_headed || visit(nodes, text.clone(), |_| false).any(|at| sizes[at].holds(TITLE)) {
        return None;
    }
    let before = || visit(nodes, 0..text.start, |_| true);
    let is_near = |&at: &usize| {
        at + 16 > text.start
            && sizes[at].opening > 0
            && sizes[text.start].opening == 0
            && nodes[at].end() <= text.start
    };
    before()
        .filter(is_title)
        .last()
        .or_else(|| before().find(is_near))
}
