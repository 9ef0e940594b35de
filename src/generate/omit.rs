//! The reasons to leave a page out, and the rules that need the whole site to decide.

use std::collections::HashMap;
use std::fmt;

use super::page::Page;
use super::{Generator, names, path};

/// Why a page is not in the index. It displays as a plural, such as `error pages`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// A page such as `404.html`.
    ErrorPage,
    /// The site's search form.
    SearchPage,
    /// The whole site on one page, for printing.
    PrintPage,
    /// A generated list of terms, modules, tags or pages.
    GeneratedIndex,
    /// A page that only sends its reader elsewhere.
    Redirect,
    /// The page asks search engines not to list it.
    NoIndex,
    /// Its front matter says that it is not published, or it lies in `_drafts`.
    Draft,
    /// Another page has the same content or is its canonical form, or it is a symlink to a page or
    /// a folder that is read under its own name.
    Copy,
    /// Highlighted source code.
    SourceListing,
    /// A file of the theme, or a piece that other pages include.
    Asset,
    /// A page without text.
    Empty,
    /// A file or a whole folder whose name starts with a dot.
    Hidden,
    /// A symlink that leads out of the site, or to a file of another type than its name says.
    Symlink,
    /// A twin that an earlier run wrote for a page that is gone.
    StaleTwin,
    /// The globs leave it out.
    Excluded,
    /// It is among [`Site::failures`](super::Site::failures).
    Unreadable,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Reason::ErrorPage => "error pages",
            Reason::SearchPage => "search pages",
            Reason::PrintPage => "print pages",
            Reason::GeneratedIndex => "generated index pages",
            Reason::Redirect => "redirect stubs",
            Reason::NoIndex => "pages marked noindex",
            Reason::Draft => "drafts",
            Reason::Copy => "copies of another page",
            Reason::SourceListing => "source listings",
            Reason::Asset => "theme files and fragments",
            Reason::Empty => "pages without text",
            Reason::Hidden => "hidden files and folders",
            Reason::Symlink => "symlinks to what is not a page of the site",
            Reason::StaleTwin => "twins of pages that are gone",
            Reason::Excluded => "excluded pages",
            Reason::Unreadable => "unreadable pages",
        })
    }
}

/// Leaves out the stubs that repeat one notice, such as "This edition is no longer published".
pub(super) fn repeated_stubs(pages: &mut [Page]) {
    let stubs = pages.iter().filter(|page| page.may_be_stub);
    let counts = names::tally(stubs.map(|page| page.sentences.first().cloned()));
    for page in pages {
        if page.may_be_stub && counts[&page.sentences.first().cloned()] >= 3 {
            page.left_out.get_or_insert(Reason::Redirect);
        }
    }
}

/// Leaves out the pages that the globs do not select. It is no failure if such a page cannot
/// be read.
pub(super) fn unselected(generator: &Generator, pages: &mut [Page]) {
    if generator.globs.include.is_empty() && generator.globs.exclude.is_empty() {
        return;
    }
    for page in pages {
        let files = [Some(&page.path), page.twin.as_ref()].into_iter().flatten();
        let urls: Vec<_> = files
            .clone()
            .map(|it| path::url(&generator.base, it))
            .collect();
        let paths = files.flat_map(|path| [path.as_str(), &path[1..]]);
        let names = paths
            .chain(urls.iter().map(|url| url.as_str()))
            .chain([page.name.as_str()]);
        if !generator.globs.allow(&names.collect::<Vec<_>>())
            && matches!(page.left_out, None | Some(Reason::Unreadable))
        {
            page.left_out = Some(Reason::Excluded);
            page.failures.clear();
        }
    }
}

/// Leaves out each page that another stands for. Of equal pages the home page stays, else one that
/// `is_in_menu`, else the one nearest the top.
pub(super) fn copies(pages: &mut [Page], is_in_menu: impl Fn(usize) -> bool) {
    for id in 0..pages.len() {
        let (page, None) = (&pages[id], pages[id].left_out) else {
            continue;
        };
        // Some themes call the home page the canonical form of every page.
        let original = page
            .original
            .map(|it| &pages[it])
            .filter(|it| it.left_out.is_none());
        match original.is_some_and(|it| it.name == page.name || !it.topic().is_empty()) {
            true => pages[id].left_out = Some(Reason::Copy),
            false => pages[id].original = None,
        }
    }
    let mut ids: Vec<_> = (0..pages.len())
        .filter(|&id| pages[id].left_out.is_none())
        .collect();
    ids.sort_by_key(|&id| !pages[id].topic().is_empty() && !is_in_menu(id));
    let mut originals = HashMap::new();
    for id in ids {
        let page = &mut pages[id];
        // The same text under another title is another page, but a name made from a path is no title.
        let is_named = page.title.is_some() || page.description.is_some() || !page.is_named_by_path;
        let name = Some(page.name.clone()).filter(|_| is_named && page.opening.is_none());
        let original = *originals.entry((page.fingerprint, name)).or_insert(id);
        if original != id {
            (page.left_out, page.original) = (Some(Reason::Copy), Some(original));
        }
    }
}
