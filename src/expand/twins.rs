//! Where the Markdown of an HTML page may be, and whether what is there is that page.

use super::Representation;
use super::answers::Answer;
use crate::fetch::{Location, Page};
use crate::judge::{self, Asked, Verdict, address, evidence};
use crate::markdown::sniff;
use crate::parse_lenient;

/// A page may declare an alternate for each of its languages.
const MOST_DECLARED: usize = 200;
const MOST_TRIED: usize = 2;

/// The declared alternates in the page's language, and then the guesses.
pub(super) fn places(page: &Page, asked: &Asked<'_>) -> Vec<(Location, Representation)> {
    // Many sites declare their index or full text as the alternate of every page.
    let is_site_wide = |name: &str| name.starts_with("llms") && name.ends_with(".txt");
    let declared = page.related(MOST_DECLARED, |link| {
        link.has_rel("alternate") && link.is_markdown() && !is_site_wide(link.file_name())
    });
    let mut declared: Vec<_> = (declared.into_iter())
        .filter_map(|(place, link)| Some((distance(page.language(), link.language())?, place)))
        .collect();
    declared.sort_by_key(|(distance, _)| *distance);
    let declared = declared
        .into_iter()
        .take(MOST_TRIED)
        .map(|(distance, place)| match distance {
            Distance::Unknown => (place, Representation::Twin),
            _ => (place, Representation::Alternate),
        });
    // A query that a redirect added is a secret, and no part of a guess.
    let has_own_query = page.exact.as_url().query() == asked.location.as_url().query();
    let guessed = if has_own_query {
        &page.exact
    } else {
        &page.location
    }
    .twins();
    let all = declared.chain(guessed.map(|guess| (guess, Representation::Twin)));
    all.filter(|(place, _)| *place != page.exact).collect()
}

/// Whether `twin` can stand for `page`. `content` is the page's own, if it has any.
pub(super) fn fits(
    page: &Answer,
    content: Option<&str>,
    (twin, found_as): (&Answer, Representation),
    index: Option<&Location>,
) -> bool {
    if twin.verdict != Verdict::Markdown
        || twin.text.trim().is_empty()
        || sniff::is_json(&twin.text)
    {
        return false;
    }
    let is_home = |it: &Answer| address::is_home(&it.location, index);
    let is_for_all = is_home(twin) && !is_home(page);
    let is_index = || parse_lenient(twin.text.as_str()).is_ok_and(|doc| judge::is_list(&doc, 0));
    match content {
        None => !is_for_all,
        Some(content) if found_as == Representation::Alternate && !is_for_all && !is_index() => {
            !evidence::is_stub(content, &twin.text)
        }
        Some(content) => evidence::is_twin(content, &twin.text),
    }
}

/// How far the language of an alternate is from that of its page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    Same,
    /// Only the region or script differs, as between `en` and `en-GB`.
    Region,
    /// The alternate names none.
    Unmarked,
    /// The page names none, so the alternate is no more than a guess.
    Unknown,
}

/// `None` if the two are different languages.
fn distance(page: Option<&str>, alternate: Option<&str>) -> Option<Distance> {
    fn primary(tag: &str) -> &str {
        tag.split(['-', '_']).next().unwrap_or_default()
    }
    match (page, alternate) {
        (_, None) => Some(Distance::Unmarked),
        (None, _) | (_, Some("x-default")) => Some(Distance::Unknown),
        (Some(page), Some(it)) if page.eq_ignore_ascii_case(it) => Some(Distance::Same),
        (Some(page), Some(it)) => {
            (primary(page).eq_ignore_ascii_case(primary(it))).then_some(Distance::Region)
        }
    }
}
