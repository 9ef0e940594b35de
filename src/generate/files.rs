//! Sorts the files of a site into pages and their twins, and finds the page that a URL means.

use std::collections::{BTreeSet, HashMap};

use super::{Generator, Reason, path};
use crate::{Url, candidates};

/// What a site consists of.
#[derive(Default)]
pub(super) struct Listing {
    /// Every file, page or not.
    pub(super) files: BTreeSet<String>,
    /// The files and folders that were not looked into.
    pub(super) unseen: Vec<(String, Reason)>,
    /// The target of each symlink that is only another name for a page or a folder.
    pub(super) aliases: HashMap<String, String>,
}

/// The files that hold one page.
pub(super) struct PageFiles {
    /// The HTML file if there is one, else the Markdown.
    pub(super) path: String,
    /// The other Markdown files that are named after the page.
    pub(super) twins: Vec<String>,
}

pub(super) struct Files {
    base: Url,
    /// A page's position here is its id. Pages nearer the top come first, so the home page leads.
    pub(super) pages: Vec<PageFiles>,
    pub(super) listing: Listing,
    /// The page for each file, each path without its extensions, and each topic.
    ids: HashMap<String, usize>,
}

impl Files {
    pub(super) fn new(generator: &Generator, listing: Listing) -> Files {
        let is_page = |it: &&String| path::is_page(it) && !generator.outputs.contains(it);
        let (html, markdown): (Vec<_>, Vec<_>) = listing
            .files
            .iter()
            .filter(is_page)
            .partition(|it| path::is_html(it));
        let page = |path: &String| PageFiles {
            path: path.clone(),
            twins: Vec::new(),
        };
        let mut pages: Vec<_> = html.iter().copied().map(page).collect();
        let mut owners = HashMap::new();
        for spelling in SPELLINGS {
            for (number, file) in html.iter().enumerate() {
                owners.entry(spelling(file)).or_insert(number);
            }
        }
        for file in markdown {
            let bare = path::bare(file);
            // A README is a page of its own, even beside an index page.
            let folder = bare.ends_with("/index").then(|| path::parent(file));
            // What an earlier run wrote for a page that is gone must not pass for another's twin.
            let names = match path::html_of_twin(file) {
                Some(html) => [Some(html), None],
                None => [Some(bare), folder],
            };
            match names.into_iter().find_map(|name| owners.get(name?)) {
                Some(&owner) => pages[owner].twins.push(file.clone()),
                None => {
                    owners.extend(names[0].map(|name| (name, pages.len())));
                    pages.push(page(file));
                }
            }
        }
        pages.sort_by(|one, other| {
            let [one, other] = [&one.path, &other.path];
            let [topic, other_topic] = [one, other].map(|it| path::topic(it));
            let rank = |it: &str| (path::html_of_twin(it).is_some(), !it.contains("/index."));
            (path::depth(topic).cmp(&path::depth(other_topic)))
                .then_with(|| path::natural(topic, other_topic))
                .then_with(|| (rank(one), one).cmp(&(rank(other), other)))
        });
        let mut ids = HashMap::new();
        for spelling in SPELLINGS {
            for (id, page) in pages.iter().enumerate() {
                for file in page.twins.iter().chain([&page.path]) {
                    ids.entry(spelling(file).to_owned()).or_insert(id);
                }
            }
        }
        Files {
            base: generator.base.clone(),
            pages,
            listing,
            ids,
        }
    }

    /// The page at `path`, under any of its spellings.
    pub(super) fn at(&self, path: &str) -> Option<usize> {
        if let Some(folder) = path.strip_suffix('/') {
            return self.at(&format!("{folder}/index"));
        }
        let find = |path: &str| SPELLINGS.iter().find_map(|it| self.ids.get(it(path)));
        let through_alias =
            |link: &str| find(&[self.listing.aliases.get(link)?, &path[link.len()..]].concat());
        let found = find(path).or_else(|| path::upwards(path).take(64).find_map(through_alias));
        found.copied()
    }

    /// The page that an index means by `path`, which may also be a copy of its source.
    pub(super) fn listed_as(&self, path: &str) -> Option<usize> {
        self.at(path).or_else(|| self.at(&candidates::stem(path)))
    }

    pub(super) fn has_files_beneath(&self, folder: &str) -> bool {
        let start = format!("{folder}/");
        let beneath = self.listing.files.range(start.clone()..).take(3);
        // The folder's own page and its twin do not count.
        beneath
            .take_while(|it| it.starts_with(&start))
            .any(|it| path::topic(it) != folder)
    }

    /// The page that `reference` leads to from the page at `from`.
    pub(super) fn linked(&self, from: &Url, reference: &str) -> Option<usize> {
        self.at(&path::of(&self.base, &from.join(reference).ok()?)?)
    }
}

type Spelling = fn(&str) -> &str;

/// The ways to name a page, the most exact first.
const SPELLINGS: [Spelling; 3] = [|path| path, path::bare, path::topic];
