//! Pairs tabs with their panels, so that each label can be written before what it shows.

use std::collections::HashMap;

use super::code;
use super::hint::Hint;
use super::kind::Kind;
use super::names::words;
use super::size::{AWAY, CODE, FIELD, HEADING, LINES, SENTENCE, Size, TAB};
use super::tree::{Node, children, outward};

/// A tab has at most this much text.
const LONGEST_LABEL: u32 = 80;

/// Drops the tabs whose panels are found, and marks those as panels. Returns each panel
/// with its tab, sorted.
pub(super) fn pair(nodes: &mut [Node], sizes: &[Size]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for row in 1..nodes.len() {
        let parent = nodes[row].parent();
        if !sizes[parent].holds(TAB) || nodes[row].kind == Kind::Text {
            continue;
        }
        let in_tabs = nodes[parent].hint == Hint::Tabs;
        let has_blocks = || children(nodes, row).any(|at| nodes[at].kind.is_block());
        if in_tabs && nodes[row].attributes().raw("data-title").is_some() && has_blocks() {
            nodes[row].hint = Hint::Panel;
        }
        let is_named = nodes[row].hint == Hint::Tabs
            || (nodes[row].hint == Hint::Chrome && nodes[row].source.contains("tabs"))
            || (in_tabs && row == parent + 1);
        let tabs = tabs(nodes, sizes, row, is_named);
        let Some(&last) = tabs.last() else { continue };
        let panels = panels(nodes, sizes, last, tabs.len());
        // A row of plain buttons is a row of tabs only if something after it is hidden.
        let is_hidden = |&at: &usize| matches!(nodes[at].hint, Hint::Folded | Hint::Panel);
        let is_declared =
            nodes[last].hint == Hint::Tab || words(nodes[last].source).any(is_tab_word);
        if !is_named && !is_declared && !panels.iter().any(is_hidden) {
            continue;
        }
        for (panel, tab) in matched(nodes, &tabs, &panels) {
            nodes[panel].hint = Hint::Panel;
            pairs.push((panel, tab));
        }
        if pairs.last().is_some_and(|(_, tab)| tabs.contains(tab)) {
            tabs.iter().for_each(|&tab| nodes[tab].dropped = true);
        }
    }
    pairs.sort_unstable();
    pairs
}

/// The label of a panel: the text of its tab in `pairs`, or else what its attributes call it.
pub(super) fn label(
    nodes: &[Node],
    sizes: &[Size],
    pairs: &[(usize, usize)],
    panel: usize,
) -> Option<String> {
    if let Ok(pair) = pairs.binary_search_by_key(&panel, |&(panel, _)| panel) {
        return Some(code::text(nodes, sizes, pairs[pair].1));
    }
    let mut names = ["data-title", "data-label", "aria-label"].into_iter();
    names.find_map(|name| Some(nodes[panel].attributes().get(name)?.into_owned()))
}

fn is_tab_word(word: &[u8]) -> bool {
    matches!(word, b"tab" | b"tabs" | b"tablink" | b"tablinks")
}

/// The tabs that the text of `row` opens with. If the row is named like tabs, any label may be one.
fn tabs(nodes: &[Node], sizes: &[Size], row: usize, is_named: bool) -> Vec<usize> {
    let tab = |child: usize| {
        let size = &sizes[child];
        // The tab may stand in a wrapper, such as a list item.
        let mut inward = (child..nodes[child].end())
            .take(4)
            .filter(|&at| sizes[at].text == size.text);
        let declared = inward.clone().find(|&at| nodes[at].hint == Hint::Tab);
        let control = inward.find(|&at| matches!(nodes[at].kind, Kind::Button | Kind::Link));
        let is_bare = nodes[child].end() == child + 2
            && nodes[child].hint < Hint::Folded
            && matches!(nodes[child].kind, Kind::Span | Kind::Block);
        let item = (nodes[child].kind == Kind::Item || is_bare).then_some(child);
        let guessed = control.or(item).filter(|&at| {
            (is_named || nodes[at].kind == Kind::Button) && !size.holds(AWAY | SENTENCE)
        });
        let is_label = size.text <= LONGEST_LABEL && !size.holds(HEADING | CODE | FIELD);
        declared
            .or(guessed)
            .filter(|&tab| is_label && !nodes[tab].dropped)
    };
    let tabs: Vec<_> = children(nodes, row)
        .filter(|&at| sizes[at].text > 0)
        .map_while(tab)
        .collect();
    // A single label already stands before its panel.
    if tabs.len() > 1 { tabs } else { Vec::new() }
}

/// The elements that follow the last of `count` tabs and may be their panels.
fn panels(nodes: &[Node], sizes: &[Size], last: usize, count: usize) -> Vec<usize> {
    let is_panel = |&at: &usize| nodes[at].hint == Hint::Panel;
    let siblings = |first: usize, parent: usize| -> Vec<usize> {
        let within = |at: usize| (at < nodes[parent].end()).then_some(at);
        let all = std::iter::successors(within(first), |&at| within(nodes[at].end()));
        let may_be_panel =
            |at: &usize| is_panel(at) || (sizes[*at].text > 0 && sizes[*at].holds(LINES));
        // The limit keeps the search linear, and leaves room for scripts between the panels.
        all.take(4 * count + 4).filter(may_be_panel).collect()
    };
    let mut after = outward(nodes, last)
        .take(6)
        .map(|at| siblings(nodes[at].end(), nodes[at].parent()));
    let mut found = after.find(|found| !found.is_empty()).unwrap_or_default();
    // How many elements at the start are like the first, or hidden like closed panels.
    let alike = |all: &[usize]| {
        let look = |at: usize| (nodes[at].kind, nodes[at].first_class());
        let first = all.first().map(|&first| look(first));
        let is_alike = |at: usize| nodes[at].hint >= Hint::Folded || Some(look(at)) == first;
        all.iter().take_while(|&&at| is_alike(at)).count()
    };
    // The panels may share a wrapper.
    for _ in 0..3 {
        let Some(&first) = found.first().filter(|first| !is_panel(first)) else {
            break;
        };
        let inside = siblings(first + 1, first);
        let is_wrapper = alike(&found) == 1 && alike(&inside) == count;
        if found.len() == 1 || is_wrapper || inside.first().is_some_and(is_panel) {
            found = inside;
        }
    }
    if found.first().is_some_and(is_panel) {
        found = found.into_iter().take_while(is_panel).collect();
    } else if alike(&found) == count {
        found.truncate(count);
    }
    found
}

/// Each panel with its tab: by the ids that join them, else by their order.
fn matched(nodes: &[Node], tabs: &[usize], panels: &[usize]) -> Vec<(usize, usize)> {
    let value = |at: usize, name: &str| nodes[at].attributes().raw(name);
    let mut by_id: HashMap<_, _> = tabs
        .iter()
        .flat_map(|&tab| {
            ["id", "aria-controls", "href"]
                .map(|name| Some((value(tab, name)?.trim_start_matches('#'), tab)))
        })
        .flatten()
        .collect();
    let joined = panels.iter().map_while(|&panel| {
        let mut ids = ["aria-labelledby", "id"]
            .into_iter()
            .filter_map(|name| value(panel, name));
        Some((panel, ids.find_map(|id| by_id.remove(id))?))
    });
    let joined: Vec<_> = joined.collect();
    let selected = tabs
        .iter()
        .find(|&&tab| value(tab, "aria-selected") == Some("true"));
    match (panels, selected) {
        _ if joined.len() >= panels.len().min(2) => joined,
        _ if panels.len() == tabs.len() => {
            panels.iter().copied().zip(tabs.iter().copied()).collect()
        }
        // A script draws the other panels.
        (&[panel], Some(&tab)) if nodes[panel].hint == Hint::Panel => vec![(panel, tab)],
        _ => Vec::new(),
    }
}
