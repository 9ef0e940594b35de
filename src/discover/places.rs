//! Where to look for the index of a page, in order.

use crate::Url;
use crate::fetch::{Page, location};
use crate::index::{FULL, INDEX, Method};

/// At most `limit` different URLs, of which the root's is one. `page` is what `url` gave.
pub(super) fn places(url: &Url, page: Option<&Page>, limit: usize) -> Vec<(Url, Method)> {
    let root = url.with_path(&format!("/{INDEX}"));
    let direct = (location::file_name(url) == INDEX).then(|| (url.clone(), Method::Direct));
    let linked = page.into_iter().flat_map(|page| linked(page, limit));
    // Each place costs a copy of the path, so `/a/a/a/…` would be quadratic without the bound.
    let walked = directories(url)
        .take(limit)
        .chain([""])
        .map(|path| match path {
            "" => (root.clone(), Method::Root),
            _ => (url.with_path(&format!("{path}/{INDEX}")), Method::Directory),
        });
    let mut places: Vec<(Url, Method)> = Vec::new();
    for place in direct.into_iter().chain(linked).chain(walked) {
        let has = |url: &Url| places.iter().any(|(known, _)| known == url);
        let reserved = usize::from(place.0 != root && !has(&root));
        if places.len() + reserved < limit && !has(&place.0) {
            places.push(place);
        }
    }
    places
}

/// `describedby` also points to JSON-LD and BibTeX, so its target must look like an index.
fn linked(page: &Page, limit: usize) -> impl Iterator<Item = (Url, Method)> {
    let described = page.related("describedby", limit, |link| {
        link.file_name().ends_with(INDEX) || link.is_markdown() && link.file_name() != FULL
    });
    let named = page.related("llms-txt", limit, |link| link.file_name() != FULL);
    described
        .into_iter()
        .chain(named)
        .filter_map(|(place, link)| Some((place.web()?.clone(), link)))
        .map(|(url, link)| match link.in_header {
            true => (url, Method::LinkHeader),
            false => (url, Method::LinkElement),
        })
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
