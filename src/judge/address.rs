//! What the addresses at the two ends of a redirect say about it.

use super::words::Words;
use crate::candidates::{is_within, stem};
use crate::fetch::Location;
use crate::url::percent;

/// Last segments that name the page of their directory.
const HOME_NAMES: &[&str] = &["home", "readme", "default", "docs", "documentation"];
const LANGUAGES: &[&str] = &[
    "en", "de", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ru", "zh",
];
/// Words in the host or path of a sign-in page.
const SIGN_IN: &[&str] = &[
    "login",
    "log in",
    "logon",
    "signin",
    "sign in",
    "sso",
    "saml",
    "saml2",
    "oauth",
    "oauth2",
    "auth",
    "authorize",
    "authenticate",
    "accounts",
    "session new",
    "sessions new",
];

/// Whether `to` is another page than `from`, and not just another form of its address.
pub(crate) fn has_moved(from: &Location, to: &Location) -> bool {
    let [from, to] = [from, to].map(|it| it.as_url().path());
    from != to && stem(from) != stem(to)
}

/// Whether `page` is the site's root, the directory of `index` or one between, in any language.
pub(crate) fn is_home(page: &Location, index: Option<&Location>) -> bool {
    let stem = stem(page.as_url().path());
    let directory = without_home_name(&stem);
    let is_own = |index: &&Location| host(index) == host(page);
    let index = index
        .filter(is_own)
        .map_or("", |index| index.as_url().path());
    // In `/?p=12` the query names the page.
    is_within(index, directory) && page.as_url().query().is_none()
}

/// Whether a request for a page of a site has ended at that site's home page.
pub(super) fn leads_home(from: &Location, to: &Location, index: Option<&Location>) -> bool {
    has_moved(from, to) && host(from) == host(to) && is_home(to, index) && !is_home(from, index)
}

/// Whether a request for `from` has ended at a page above it.
pub(crate) fn leads_up(from: &Location, to: &Location) -> bool {
    let [inner, outer] = [from, to].map(|it| stem(it.as_url().path()));
    let inner = without_home_name(&inner);
    host(from) == host(to) && inner != outer && is_within(inner, &outer)
}

/// Whether a request has ended at an address that speaks of signing in, as its own did not.
pub(super) fn leads_to_sign_in(from: &Location, to: &Location) -> bool {
    let words = |it: &Location| Words::of(&[host(it), it.as_url().path()].concat());
    let (from, to) = (words(from), words(to));
    let mut phrases = SIGN_IN.iter().map(|phrase| Words::of(phrase));
    phrases.any(|phrase| to.contains(&phrase) && !from.contains(&phrase))
}

/// Whether the query of `to` says where to return after signing in.
pub(super) fn has_way_back(from: &Location, to: &Location) -> bool {
    let query = percent::decode(to.as_url().query().unwrap_or_default());
    let query = String::from_utf8_lossy(&query);
    let path = from.as_url().path();
    let keys = ["redirect_uri=", "SAMLRequest=", "client_id="];
    path != "/" && query.contains(path) || keys.iter().any(|key| query.contains(key))
}

/// The Markdown that a Docsify site shows at an address such as `/#/guide/knots`, as a relative link.
pub(crate) fn route(location: &Location) -> Option<String> {
    let fragment = location.as_url().fragment()?;
    let route = fragment.trim_start_matches('!').strip_prefix('/')?;
    let route = route.split(['?', '#']).next()?;
    matches!(location.file_name(), "" | "index.html").then(|| match route.rsplit('/').next() {
        Some("") => format!("./{route}README.md"),
        _ => format!("./{}.md", route.strip_suffix(".md").unwrap_or(route)),
    })
}

/// What tells the document at `location` from others: its URL, and its fragment if that is a route.
pub(crate) fn identity(location: &Location) -> &str {
    match route(location) {
        Some(_) => location
            .as_url()
            .as_str()
            .split("?id=")
            .next()
            .unwrap_or_default(),
        None => location.identity(),
    }
}

fn host(location: &Location) -> &str {
    let authority = location.web().map_or("", |url| url.authority());
    authority.strip_prefix("www.").unwrap_or(authority)
}

fn without_home_name(stem: &str) -> &str {
    let Some((directory, name)) = stem.rsplit_once('/') else {
        return stem;
    };
    let language = name.split_once('-').filter(|(_, region)| region.len() == 2);
    let language = language.map_or(name, |(language, _)| language);
    let is_home = HOME_NAMES.iter().any(|it| name.eq_ignore_ascii_case(it));
    match is_home || LANGUAGES.contains(&language) {
        true => directory,
        false => stem,
    }
}
