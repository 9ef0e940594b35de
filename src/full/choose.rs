//! Decides a file's layout, once, from all of its markers.

use super::layout::{
    ANY_H1, ANY_H2, DESCRIBED_H1, Evidence, LAYOUTS, RULED_H1, RULED_H2, RULED_H2_NOTICE, WRAPPED,
    WRITTEN,
};
use super::scan::Spot;
use super::sieve::members;
use super::{counted, headings, lines, marker};

/// A later layout must fit this much better than an earlier one.
const MARGIN: f64 = 1.3;
/// The margin for a layout whose first marker stands inside a page of the earlier one.
const INNER_MARGIN: f64 = 4.0;

/// How well one layout fits the file.
struct Fit {
    layout: usize,
    places: Vec<usize>,
    spread: f64,
    trust: f64,
}

/// Where a page starts.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// The start of its marker, or of a section's heading above that.
    pub(super) from: usize,
    pub(super) marker: usize,
}

impl Start {
    pub(super) fn at(at: usize) -> Start {
        Start {
            from: at,
            marker: at,
        }
    }
}

/// The position in [`LAYOUTS`] of the layout of `text`, and the starts of its pages.
pub(super) fn choose(text: &str, spots: &[Spot]) -> Option<(usize, Vec<Start>)> {
    let places = |layout| -> Vec<usize> {
        let fitting = spots.iter().filter(|spot| spot.fits(layout));
        fitting.map(|spot| spot.at).collect()
    };
    let h1s = places(ANY_H1);
    let present = spots.iter().fold(0, |all, spot| all | spot.layouts);
    let fit = |layout| {
        let places = match layout {
            RULED_H2 => ruled_h2s(text, spots, h1s.len()),
            WRAPPED => outermost(text, places(layout)),
            _ => places(layout),
        };
        let trust = trust(text, layout, &places, &h1s);
        (trust > 0.0).then(|| Fit {
            layout,
            spread: spread(text, &places),
            places,
            trust,
        })
    };
    let by_marker = members(present)
        .filter(|&layout| layout < DESCRIBED_H1)
        .filter_map(fit)
        .reduce(|best, other| {
            let encloses = best.places.len() > 1 && best.places[0] < other.places[0];
            let margin = if encloses { INNER_MARGIN } else { MARGIN };
            if other.spread > best.spread * margin {
                other
            } else {
                best
            }
        });
    let by_headings = (DESCRIBED_H1..ANY_H2).filter_map(fit);
    let Fit { layout, places, .. } =
        by_marker
            .into_iter()
            .chain(by_headings)
            .reduce(|best, other| {
                let is_better = other.spread * other.trust > best.spread * best.trust * MARGIN;
                if is_better { other } else { best }
            })?;
    let starts = match LAYOUTS[layout].evidence {
        Evidence::Heading => headings::starts(text, layout, places, &h1s),
        _ => places.into_iter().map(Start::at).collect(),
    };
    (!starts.is_empty()).then_some((layout, starts))
}

/// The number of parts that `places` cut `text` into, where a small part counts for less. Fifty
/// markers within one page thus lose to ten that run through the whole file.
fn spread(text: &str, places: &[usize]) -> f64 {
    let starts = [0].iter().chain(places);
    let ends = places.iter().copied().chain([text.len()]);
    let shares = starts
        .zip(ends)
        .map(|(start, end)| (end - start) as f64 / text.len() as f64);
    1.0 / shares.map(|share| share * share).sum::<f64>()
}

/// How much each marker of a layout counts for, where a bare H1 counts 1. It is 0 if the layout
/// cannot be the file's.
fn trust(text: &str, layout: usize, places: &[usize], h1s: &[usize]) -> f64 {
    let Some(&first) = places.first() else {
        return 0.0;
    };
    let (count, header) = (places.len(), &text[..first]);
    let h1s_before = h1s.partition_point(|&at| at < first);
    let opens_file = header.trim_start_matches('\u{FEFF}').trim().is_empty();
    let is_early = first <= (text.len() / 3).max(500);
    match (layout, LAYOUTS[layout].evidence) {
        (WRITTEN, _) if h1s_before <= 1 && counted::marker(text, first).is_some() => 10.0,
        (_, Evidence::Heading) if h1s.len() < 2 => 0.0,
        (DESCRIBED_H1, _) if header.contains("<SYSTEM>") && count > 1 => 3.0,
        (DESCRIBED_H1, _) => 0.0,
        (RULED_H1, _) if count > 1 && count * 2 >= h1s.len() => 1.6,
        (RULED_H1, _) => 0.0,
        (_, Evidence::Heading) => 1.0,
        // Pages before the first marker show that it is not what starts a page.
        _ if h1s_before > 1 + count / 4 => 0.0,
        (RULED_H2, _) => 2.0,
        (WRITTEN, _) if h1s.len() <= count + 1 => 10.0,
        (_, Evidence::Strong) if count > 1 => 10.0,
        (_, Evidence::Fair) if count > 1 && is_early => 4.0,
        (_, Evidence::Strong) if is_early && h1s.len() <= h1s_before + 1 => 2.0,
        _ if opens_file => 1.0,
        _ => 0.0,
    }
}

/// Those of the start tags at `places` that have the first one's name and stand inside no other.
/// There are none if the first is never closed.
fn outermost(text: &str, mut places: Vec<usize>) -> Vec<usize> {
    let name = |at| marker::read(text, at, &LAYOUTS[WRAPPED].steps[..1])?.element;
    let Some((mut last, first_name)) = places.first().map(|&at| (at, name(at))) else {
        return places;
    };
    let (first, end_tag) = (last, format!("</{}>", first_name.unwrap_or_default()));
    let is_closed = text[first..].contains(&end_tag);
    places.retain(|&at| {
        let mut follows_end = || text[std::mem::replace(&mut last, at)..at].contains(&end_tag);
        is_closed && name(at) == first_name && (at == first || follows_end())
    });
    places
}

/// The pages of docusaurus-plugin-llms: an H2 each, with a rule between them. A page may put rules
/// between its own H2s too, and so does many a file that is one page.
fn ruled_h2s(text: &str, spots: &[Spot], h1s: usize) -> Vec<usize> {
    let h2s: Vec<_> = spots.iter().filter(|spot| spot.fits(ANY_H2)).collect();
    let Some(first) = h2s.first() else {
        return Vec::new();
    };
    // The plugin leaves the page's H1 below the H2, or the blank line after it.
    let shows_h1 = |spot: &Spot| {
        let below = lines::line(text, spot.at).1;
        let content = lines::skip_blank(text, below);
        lines::count(&text[below..content]) > 1 || text[content..].starts_with("# ")
    };
    let ruled = || h2s.iter().filter(|spot| spot.fits(RULED_H2));
    let (count, showing) = (ruled().count(), ruled().filter(|it| shows_h1(it)).count());
    let is_likely = (count >= 12 || count >= 3 && showing * 2 >= count)
        && h2s.len() >= 3 * count
        && h1s <= 1 + showing;
    if !is_likely && !text[..first.at].contains(RULED_H2_NOTICE) {
        return Vec::new();
    }
    let (mut starts, mut page_has_rules) = (vec![first.at], false);
    for (index, spot) in h2s.iter().enumerate().skip(1) {
        if !spot.fits(RULED_H2) {
            continue;
        }
        let has_own_h2 = h2s.get(index + 1).is_some_and(|next| !next.fits(RULED_H2));
        let starts_page = showing * 4 < count || shows_h1(spot) || has_own_h2 && !page_has_rules;
        starts.extend(starts_page.then_some(spot.at));
        page_has_rules = !starts_page;
    }
    starts
}
