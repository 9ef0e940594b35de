//! Puts the pages in the order of the site's own navigation.

use std::collections::HashMap;

use super::page::Page;
use super::path;

/// One order of pages, merged from menus that each show some of them.
///
/// It is a ring of page ids, so its size does not depend on how many menus it has taken in.
pub(super) struct Sequence {
    /// For each page that is in the ring, those before and after it. The last slot is no
    /// page: it stands before the first and after the last.
    links: Vec<Option<(usize, usize)>>,
}

impl Sequence {
    pub(super) fn new(pages: usize) -> Sequence {
        let mut links = vec![None; pages];
        links.push(Some((pages, pages)));
        Sequence { links }
    }

    pub(super) fn contains(&self, id: usize) -> bool {
        self.links[id].is_some()
    }

    /// Puts each new page of `menu` after the page above it there. New pages at the top of the menu
    /// go before its first known page, or at the end if it has none.
    pub(super) fn merge(&mut self, menu: &[usize]) {
        let known = menu.iter().find_map(|&id| self.links[id]);
        let (mut before, _) = known
            .or(self.links[self.links.len() - 1])
            .unwrap_or_default();
        for &id in menu {
            if let (None, Some((earlier, after))) = (self.links[id], self.links[before]) {
                self.links[before] = Some((earlier, id));
                self.links[id] = Some((before, after));
                self.links[after] = self.links[after].map(|(_, later)| (id, later));
            }
            before = id;
        }
    }

    fn ids(&self) -> impl Iterator<Item = usize> {
        let end = self.links.len() - 1;
        let next = move |&id: &usize| Some(self.links[id]?.1).filter(|&next| next != end);
        std::iter::successors(next(&end), next)
    }
}

/// The page that stands for `id`, which may be a copy or a redirect.
pub(super) fn original(pages: &[Page], id: usize) -> usize {
    // Redirects can lead in a circle.
    let onward = |&id: &usize| pages[id].original.filter(|_| pages[id].left_out.is_some());
    std::iter::successors(Some(id), onward)
        .take(8)
        .last()
        .unwrap_or(id)
}

/// The listed pages in order, each with whether the navigation shows it.
///
/// Links to the next page are the best evidence, so their chains stay whole. Menus put the chains
/// in order, then the lists in the text of each folder's page, then positions and paths.
pub(super) fn arrange(pages: &[Page], menus: &Sequence, home: Option<usize>) -> Vec<(usize, bool)> {
    let mut shown = Sequence::new(pages.len());
    shown.merge(
        &menus
            .ids()
            .map(|id| original(pages, id))
            .collect::<Vec<_>>(),
    );
    for (id, page) in pages
        .iter()
        .enumerate()
        .filter(|(_, it)| it.children.len() > 1)
    {
        let listed = [&id].into_iter().chain(&page.children);
        shown.merge(&listed.map(|&id| original(pages, id)).collect::<Vec<_>>());
    }
    let (mut next, mut previous) = (vec![None; pages.len()], vec![None; pages.len()]);
    for (id, page) in pages.iter().enumerate() {
        let (from, Some(to)) = (original(pages, id), page.next.map(|it| original(pages, it)))
        else {
            continue;
        };
        if from != to && next[from].is_none() && previous[to].is_none() {
            (next[from], previous[to]) = (Some(to), Some(from));
        }
    }
    let mut is_done = vec![false; pages.len()];
    let mut arranged = Vec::new();
    for start in home.into_iter().chain(rough_order(pages, &shown)) {
        if is_done[start] {
            continue;
        }
        let earlier = |&id: &usize| previous[id].filter(|&it| it != start);
        let mut at = std::iter::successors(Some(start), earlier).last();
        while let Some(id) = at.filter(|&id| !is_done[id]) {
            is_done[id] = true;
            arranged.push((
                id,
                shown.contains(id) || next[id].or(previous[id]).is_some(),
            ));
            at = next[id];
        }
    }
    arranged.retain(|&(id, _)| pages[id].left_out.is_none());
    arranged.sort_by_key(|&(id, _)| Some(id) != home);
    arranged
}

/// All pages: those that are `shown`, and each other one after those of its nearest folder.
fn rough_order(pages: &[Page], shown: &Sequence) -> Vec<usize> {
    let folders = |id: usize| path::upwards(pages[id].topic());
    let (mut ranks, mut last_in) = (vec![None; pages.len()], HashMap::new());
    for (rank, id) in shown.ids().enumerate() {
        ranks[id] = Some(rank);
        last_in.extend(folders(id).map(|folder| (folder, rank)));
    }
    let positions: HashMap<_, _> = (pages.iter())
        .filter_map(|page| Some((page.topic(), page.position?)))
        .collect();
    let key = |id: usize| {
        let after = || folders(id).find_map(|folder| last_in.get(folder).copied());
        let mut steps: Vec<_> = folders(id)
            .map(|it| {
                (
                    positions.get(it).copied().unwrap_or(f64::MAX),
                    path::last_part(it),
                )
            })
            .collect();
        steps.reverse();
        let rank = ranks[id].or_else(after).unwrap_or(usize::MAX);
        ((rank, ranks[id].is_none()), steps, id)
    };
    let mut keys: Vec<_> = (0..pages.len()).map(key).collect();
    keys.sort_by(|(rank, steps, _), (other_rank, other_steps, _)| {
        let mut orders = steps.iter().zip(other_steps).map(|(one, other)| {
            (one.0.total_cmp(&other.0))
                .then_with(|| path::natural(one.1, other.1).then(one.1.cmp(other.1)))
        });
        let by_steps = || {
            orders
                .find(|it| it.is_ne())
                .unwrap_or(steps.len().cmp(&other_steps.len()))
        };
        rank.cmp(other_rank).then_with(by_steps)
    });
    keys.into_iter().map(|(_, _, id)| id).collect()
}
