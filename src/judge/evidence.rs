//! Whether a Markdown text says what a page says.

use super::gist::Gist;
use super::words::{self, Words};

/// Two texts are compared by this many bytes at their starts.
const COMPARED: usize = 16 << 10;

/// Whether `twin` is the Markdown of the page whose HTML converts to `page`.
///
/// The two are compared by their pairs of neighbouring words. The less their titles agree, the more
/// of those they must share.
pub(crate) fn is_twin(page: &str, twin: &str) -> bool {
    if page.len() > COMPARED && twin.len() < page.len() / 8 {
        return false;
    }
    let (mut page, twin) = (Gist::of(start(page)), Gist::of(start(twin)));
    // Generators add lists of links, such as a table of contents, that the source does not spell out.
    if !page.body.iter().all(|text| is_link(text)) {
        page.body.retain(|text| !is_link(text));
    }
    let parts = |title| {
        words::parts(title)
            .take(4)
            .map(Words::of)
            .collect::<Vec<_>>()
    };
    let titles = page.title.map(parts).zip(twin.title.map(parts));
    // One may have the site's name beside the title. `A | Site` and `B | Site` are still two.
    let is_same = |(one, other): &(Vec<_>, Vec<_>)| {
        one == other
            || one.len() == 1 && other.contains(&one[0])
            || other.len() == 1 && one.contains(&other[0])
    };
    let same_title = titles.as_ref().map(is_same);
    let (of_page, of_twin) = (pairs(&page), pairs(&twin));
    if of_page.is_empty() {
        return same_title != Some(false);
    }
    // How much of the page the twin has, and how much of the twin is from the page.
    let (covered, borne_out) = (share(&of_page, &of_twin), share(&of_twin, &of_page));
    let has_heading = |gist: &Gist<'_>, title: &[Words]| {
        let mut first = gist.body.iter().take(8);
        first.any(|text| title.contains(&Words::of(text)))
    };
    let needed = match titles {
        // A twin may add to the page, and a conversion may keep comments or teasers.
        _ if same_title == Some(true) => {
            let is_main_part = of_twin.len() >= 50 && borne_out >= 0.7 && covered >= 0.25;
            return (covered >= 0.5 || is_main_part) && !lacks_text(&page, &twin);
        }
        None => 0.5,
        // The first heading of some pages is the name of the site.
        Some((one, other)) if has_heading(&page, &other) || has_heading(&twin, &one) => 0.5,
        // A source may have markup in its title, such as an anchor or a badge.
        Some((one, other)) if one[0].contains(&other[0]) || other[0].contains(&one[0]) => 0.65,
        Some(_) => 0.9,
    };
    covered.min(borne_out) >= needed
}

/// Whether `twin` has at most one short line under its title, where `page` has far more.
pub(crate) fn is_stub(page: &str, twin: &str) -> bool {
    lacks_text(&Gist::of(start(page)), &Gist::of(start(twin)))
}

fn start(text: &str) -> &str {
    crate::markdown::scan::prefix(text, COMPARED)
}

fn lacks_text(page: &Gist<'_>, twin: &Gist<'_>) -> bool {
    let words = twin.words().take(26).count();
    twin.body.len() <= 1 && words <= 25 && page.words().nth((2 * words).max(words + 4)).is_some()
}

fn is_link(text: &str) -> bool {
    let text = text.trim_end();
    text.starts_with('[') && text.ends_with(')') && text.matches("](").count() == 1
}

/// A hash of each word together with the word before it in its paragraph.
fn pairs(gist: &Gist<'_>) -> Vec<u64> {
    let mut pairs = Vec::new();
    for text in &gist.body {
        let mut previous = 0_u64;
        for word in words::split(text) {
            let hash = words::hash(word);
            pairs.push((previous.rotate_left(17) ^ hash).wrapping_mul(0x9E37_79B9_7F4A_7C15));
            previous = hash;
        }
    }
    pairs
}

/// The share of `these` that is among `those`. With 64 bits of table for each of `those`, chance
/// adds under 2%.
fn share(these: &[u64], those: &[u64]) -> f64 {
    let mut table = vec![0_u64; those.len().max(64).next_power_of_two()];
    let mask = table.len() - 1;
    let place = |hash: u64| ((hash >> 26) as usize & mask, 1_u64 << (hash >> 58));
    for (cell, bit) in those.iter().copied().map(place) {
        table[cell] |= bit;
    }
    let places = these.iter().copied().map(place);
    let found = places.filter(|&(cell, bit)| table[cell] & bit != 0).count();
    found as f64 / these.len().max(1) as f64
}
