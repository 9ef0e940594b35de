//! Where to look for the index of a page, in order.

use crate::Url;
use crate::fetch::{Location, Page, Relation, location};
use crate::index::{FULL, INDEX, Method};

/// A URL at which an index may be.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) url: Url,
    pub(super) method: Method,
    /// The spec does not name it, so it is asked for only when the spec's places have failed.
    pub(super) is_fallback: bool,
}

/// At most `limit` different places, of which the root's is one. `page` is what `url` gave.
pub(super) fn places(url: &Url, page: Option<&Page>, limit: usize) -> Vec<Place> {
    let root = url.with_path(&format!("/{INDEX}"));
    let direct = (location::file_name(url) == INDEX).then(|| (url.clone(), Method::Direct));
    // `describedby` also points to JSON-LD and BibTeX, so its target must look like an index.
    let described = linked(page, limit, |link| {
        let name = link.file_name();
        link.has_rel("describedby") && (name.ends_with(INDEX) || link.is_markdown() && name != FULL)
    });
    let named = linked(page, limit, |link| {
        link.has_rel("llms-txt") && link.file_name() != FULL
    });
    // Each place costs a copy of the path, so `/a/a/a/…` would be quadratic without the bound.
    let walked = directories(url)
        .take(limit)
        .chain([""])
        .map(|path| match path {
            "" => (root.clone(), Method::Root),
            _ => (url.with_path(&format!("{path}/{INDEX}")), Method::Directory),
        });
    let mut fallbacks = linked(page, 2, |link| link.file_name() == INDEX);
    fallbacks.push((
        url.with_path(&format!("/.well-known/{INDEX}")),
        Method::WellKnown,
    ));

    let mut places: Vec<Place> = Vec::new();
    let room = limit - fallbacks.len().min(limit / 4);
    let specified = direct
        .into_iter()
        .chain(described)
        .chain(named)
        .chain(walked);
    let fallbacks = fallbacks.into_iter().map(|place| (place, true));
    for ((url, method), is_fallback) in specified.map(|place| (place, false)).chain(fallbacks) {
        let has = |url: &Url| places.iter().any(|known| known.url == *url);
        let reserved = usize::from(url != root && !has(&root));
        if places.len() + reserved < if is_fallback { limit } else { room } && !has(&url) {
            places.push(Place {
                url,
                method,
                is_fallback,
            });
        }
    }
    places
}

/// Where `llms-full.txt` may be: beside `index` if one was found, else in each directory of the
/// page at `url`, and then at the root.
pub(super) fn full_places(url: &Url, index: Option<&Url>, limit: usize) -> Vec<Url> {
    let beside = index.and_then(|index| index.join(FULL).ok());
    let walked = directories(url).take(if index.is_some() { 0 } else { limit - 1 });
    let walked = walked
        .chain([""])
        .map(|path| url.with_path(&format!("{path}/{FULL}")));
    let mut places: Vec<_> = beside.into_iter().chain(walked).collect();
    places.dedup();
    places
}

fn linked(
    page: Option<&Page>,
    limit: usize,
    wanted: impl Fn(&Relation<'_>) -> bool,
) -> Vec<(Url, Method)> {
    let links = page
        .map(|page| page.related(limit, wanted))
        .unwrap_or_default();
    let place = |(place, link): (Location, Relation<'_>)| {
        let method = if link.in_header {
            Method::LinkHeader
        } else {
            Method::LinkElement
        };
        Some((place.web()?.clone(), method))
    };
    links.into_iter().filter_map(place).collect()
}

/// The paths of the directories around `url`, innermost first, without their final `/`.
fn directories(url: &Url) -> impl Iterator<Item = &str> {
    let (path, name) = (url.path(), location::file_name(url));
    // `v1.2` has no extension.
    let extension = name
        .rsplit_once('.')
        .filter(|(_, it)| it.starts_with(char::is_alphabetic));
    let own = (!name.is_empty() && extension.is_none()).then_some(path);
    own.into_iter()
        .chain(path.rmatch_indices('/').map(|(slash, _)| &path[..slash]))
}
