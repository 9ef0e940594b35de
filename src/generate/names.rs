//! Names the pages, the sections and the site, and chooses their descriptions.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use super::page::Page;
use super::plain::{first_sentence, tidy};
use super::{Reason, path};
use crate::markdown::scan::starts_with_ignore_case;

/// What stands between a page's name and the site's in a `<title>`.
const SEPARATORS: [&str; 9] = [
    " | ", " - ", " — ", " – ", " · ", " • ", " :: ", " » ", ": ",
];

/// Names that fit the first page of anything.
const VAGUE: [&str; 9] = [
    "about",
    "contents",
    "home",
    "index",
    "intro",
    "introduction",
    "overview",
    "readme",
    "welcome",
];

fn is_vague(name: &str) -> bool {
    VAGUE.iter().any(|vague| name.eq_ignore_ascii_case(vague))
}

/// Each way to cut `title` in two at a separator.
fn cuts(title: &str) -> impl Iterator<Item = (&str, &str)> {
    SEPARATORS.into_iter().flat_map(move |separator| {
        let found = title.match_indices(separator);
        found.map(move |(at, _)| (title[..at].trim(), title[at + separator.len()..].trim()))
    })
}

/// The name that most titles end or start with, else the one that the pages declare.
pub(super) fn site_name(pages: &[Page]) -> Option<String> {
    // Stubs may outnumber the pages, and all be called "Redirecting".
    let real = pages
        .iter()
        .filter(|it| it.left_out != Some(Reason::Redirect));
    let titles = real.filter_map(|page| page.title.as_deref());
    let least = titles.clone().count().div_ceil(2).max(2);
    let counts = tally(titles.flat_map(|title| {
        let parts = cuts(title).flat_map(|(first, last)| [first, last]);
        parts.chain([title]).collect::<BTreeSet<_>>()
    }));
    let common = counts
        .into_iter()
        .filter(|&(part, count)| count >= least && !part.is_empty());
    let shared = common
        .max_by_key(|&(part, count)| (count, part.len(), part))
        .map(|(part, _)| part);
    let declared = pages.iter().find_map(|page| page.site_name.as_deref());
    shared.or(declared).map(str::to_owned)
}

fn without_site<'a>(title: &'a str, site: Option<&str>) -> &'a str {
    let mut others = cuts(title).filter_map(|(first, last)| match site? {
        site if site == last => Some(first),
        site => (site == first).then_some(last),
    });
    others.find(|it| !it.is_empty()).unwrap_or(title)
}

fn from_path(page: &str) -> String {
    match path::last_part(path::topic(page)) {
        "" => "Home".to_owned(),
        name => tidy(&path::as_words(name)),
    }
}

/// Gives each page its final name.
pub(super) fn name_pages(pages: &mut [Page], site: Option<&str>) {
    // A theme may put the site's name into an H1 on every page.
    let listed = pages.iter().filter(|it| it.left_out.is_none());
    let banner = commonest(listed.map(|it| &it.name));
    for page in pages {
        let title = page.title.as_deref().map(|it| without_site(it, site));
        let is_home = page.topic().is_empty();
        let is_site = Some(page.name.as_str()) == site && !is_home;
        let is_banner = title.is_some_and(|it| it != page.name)
            && (is_site || Some(&page.name) == banner.as_ref());
        if page.name.is_empty() || is_banner {
            let opening = page.opening.as_deref().filter(|_| !is_banner);
            let is_own = |title: &&str| Some(*title) != site || (is_home && opening.is_none());
            let name = title.filter(is_own).or(opening);
            page.is_named_by_path = name.is_none();
            page.name = name.map_or_else(|| from_path(&page.path), str::to_owned);
        }
        if page.name.is_empty() {
            page.name = "Untitled".to_owned();
        }
    }
}

/// How often each of `values` occurs.
pub(super) fn tally<T: Eq + Hash>(values: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
}

/// The text that occurs at least twice, and makes up more than half of `texts`.
fn commonest<'a>(texts: impl Iterator<Item = &'a String>) -> Option<String> {
    let counts = tally(texts);
    let total: usize = counts.values().sum();
    let found = counts
        .into_iter()
        .find(|&(_, count)| count >= 2 && count * 2 > total);
    found.map(|(text, _)| text.clone())
}

/// Gives each page its notes, and returns the description that the site's pages share.
pub(super) fn describe_pages(pages: &mut [Page]) -> Option<String> {
    let content = || pages.iter().filter(|page| page.is_content());
    let shared = commonest(content().flat_map(|page| &page.description));
    // Themes have a default for each language or part of a site, too.
    let counts = tally(content().flat_map(|page| {
        let is_other = |it: &&String| Some(*it) != page.description.as_ref();
        let sentences = page.sentences.iter().filter(is_other);
        sentences.chain(&page.description).cloned()
    }));
    for page in pages {
        let is_new = |text: &&String| Some(*text) != shared.as_ref() && !repeats(text, &page.name);
        let is_own = |text: &&String| counts.get(*text).is_none_or(|&count| count < 4);
        let description = page.description.as_ref().filter(is_new).filter(is_own);
        let mut sentences = page.sentences.iter().take_while(is_new);
        let own = sentences.clone().find(is_own);
        // Failing those, a sentence that many pages share will do, but a shared caption will not.
        let common = || sentences.find(|it| first_sentence(it).is_some());
        page.notes = description.or(own).or_else(common).cloned();
    }
    shared
}

/// Whether `text` is only `name`, perhaps with a remark in parentheses.
fn repeats(text: &str, name: &str) -> bool {
    let rest = text.strip_prefix(name);
    rest.is_some_and(|it| it.is_empty() || (it.starts_with(" (") && it.ends_with(')')))
}

/// The title of the index: the home page's name, unless that says less than the site's.
pub(super) fn title(home: &Page, site: Option<&str>) -> String {
    // Every crate's pages end in "Rust".
    let site = site.filter(|_| !home.is_rustdoc);
    let agrees = |site: &str| home.name.starts_with(site) || site.starts_with(&home.name);
    let title = home.title.as_deref().filter(|_| is_vague(&home.name));
    match site {
        Some(site) if !agrees(site) => site,
        _ => title.map_or(home.name.as_str(), |title| {
            without_site(title, Some(&home.name))
        }),
    }
    .to_owned()
}

/// Hands out section names, of which no two may be the same.
#[derive(Default)]
pub(super) struct SectionNames(HashSet<String>);

impl SectionNames {
    /// The name for a top `folder`, whose own page is `page`. For the pages outside all folders,
    /// `folder` is empty.
    pub(super) fn take(&mut self, folder: &str, page: Option<&Page>, title: &str) -> String {
        let own = page
            .map(|page| page.name.clone())
            .filter(|it| !is_vague(it) && it != title);
        let names = match folder {
            "" => vec!["Docs".to_owned(), "Pages".to_owned()],
            _ => own.into_iter().chain([from_path(folder)]).collect(),
        };
        let by_path = tidy(&format!("Pages in {folder}/"));
        let numbered = (self.0.len()..).map(|number| format!("{by_path} ({number})"));
        let mut names = names.into_iter().chain([by_path.clone()]).chain(numbered);
        let is_free = |name: &String| {
            // `Optional` would tell readers to skip the section.
            let words = name.trim_start_matches(|it: char| !it.is_alphabetic());
            !name.is_empty()
                && !starts_with_ignore_case(words.as_bytes(), "optional")
                && self.0.insert(name.to_lowercase())
        };
        names.find(is_free).unwrap_or_default()
    }
}
