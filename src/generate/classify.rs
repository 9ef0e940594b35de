//! Tells from one page alone whether an index should leave it out.
//!
//! A manual may well have a page on searching or printing, so a file's name alone counts only where
//! no author would choose it. Otherwise the content must agree.

use super::outline::{Outline, is_mostly_links};
use super::page::Page;
use super::{Reason, path};
use crate::judge::Topic;
use crate::judge::notice::{self, Notice};

/// A stub has fewer bytes of Markdown than this.
const SHORT: usize = 1000;

const ERRORS: &str = "401 403 404 410 500 502 503 50x not-found not_found _not-found";
const LISTS: &str = "all contents toc sitemap summary _sidebar _navbar bookindex modindex \
                     index-all allclasses-index overview-tree package-tree";
const PRINTS: &str = "print print_page printable";
const TAXONOMIES: &str = "tags tag categories category authors archive archives";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

/// Why the file or folder with this name is not even read.
pub(super) fn by_name(name: &str) -> Option<Reason> {
    match name {
        _ if name.starts_with('.') => Some(Reason::Hidden),
        "_modules" | "_sources" | "src-html" => Some(Reason::SourceListing),
        "_static" | "_downloads" | "_includes" | "_layouts" | "_partials" | "_snippets"
        | "_templates" | "node_modules" => Some(Reason::Asset),
        "_drafts" => Some(Reason::Draft),
        // Jekyll builds a site into this folder of its source.
        "_site" => Some(Reason::Copy),
        "_print" => Some(Reason::PrintPage),
        _ => None,
    }
}

/// Why the page at `path` is not even read.
pub(super) fn by_path(path: &str) -> Option<Reason> {
    let name = path::last_part(path::topic(path));
    let is_index = name.split('-').next() == Some("genindex") || name.ends_with("-modindex");
    let is_listing = path.ends_with(".rs.html") && path.contains("/src/");
    (path.split('/').find_map(by_name))
        .or(path.contains("/vendor/bundle/").then_some(Reason::Asset))
        .or(is_index.then_some(Reason::GeneratedIndex))
        .or(is_listing.then_some(Reason::SourceListing))
}

/// Whether the page has the name of one that repeats or lists the whole site.
pub(super) fn may_span_site(path: &str) -> bool {
    let name = path::last_part(path::topic(path));
    is_among(PRINTS, name) || is_among(LISTS, name)
}

/// Why a page is left out for what it holds. `html` is its source, unless it is written in Markdown.
pub(super) fn by_content(
    page: &Page,
    outline: &Outline,
    markdown: &str,
    html: Option<&str>,
) -> Option<Reason> {
    let topic = page.topic().to_lowercase();
    let heading = outline.heading.as_ref().or(outline.opening.as_ref());
    let lower = |text: Option<&String>| text.map_or(String::new(), |it| it.to_lowercase());
    let it = Evidence {
        folder: path::parent(&topic),
        name: path::last_part(&topic),
        title: lower(heading.or(page.title.as_ref())),
        sentence: lower(outline.sentences.first()),
        markdown,
        html,
    };
    let notice = it.notice(page, heading.is_some());
    let is_empty = match html {
        Some(_) => notice == Some(Notice::Shell),
        None => markdown.trim().is_empty() && page.name.is_empty(),
    };
    let is_error =
        notice == Some(Notice::NotFound) || (is_among(ERRORS, it.name) && it.is_at_top());
    let rules = [
        (is_error, Reason::ErrorPage),
        (it.is_search(), Reason::SearchPage),
        (it.is_print(), Reason::PrintPage),
        (it.is_generated_index(outline), Reason::GeneratedIndex),
        (it.is_redirect(), Reason::Redirect),
        (it.is_source_listing(), Reason::SourceListing),
        (it.is_fragment(page), Reason::Asset),
        (is_empty, Reason::Empty),
    ];
    rules
        .into_iter()
        .find_map(|(holds, reason)| holds.then_some(reason))
}

/// Whether a page is short and says that its content has moved. It counts as a redirect stub if
/// other pages say so in the same words.
pub(super) fn may_be_stub(outline: &Outline, markdown: &str) -> bool {
    let says = |words: &&str| {
        outline
            .sentences
            .first()
            .is_some_and(|it| it.contains(words))
    };
    is_brief_prose(markdown)
        && markdown.contains("](")
        && ["no longer", " moved", "redirect"].iter().any(says)
}

fn is_brief_prose(markdown: &str) -> bool {
    markdown.len() < SHORT && !markdown.contains("```")
}

/// What the rules go by. The first four are in lower case.
struct Evidence<'a> {
    folder: &'a str,
    name: &'a str,
    title: String,
    sentence: String,
    markdown: &'a str,
    html: Option<&'a str>,
}

impl Evidence<'_> {
    /// Whether the page is in the top folder, or in that of a translation such as `/de` or `/pt-br`.
    fn is_at_top(&self) -> bool {
        let language = self.folder.split(['-', '_']).next().unwrap_or_default();
        self.folder.is_empty()
            || (language.len() == "/de".len()
                && self.folder.len() <= 8
                && path::depth(self.folder) == 1)
    }

    fn html_has(&self, text: &str) -> bool {
        self.html.is_some_and(|html| html.contains(text))
    }

    /// What the judge of responses takes the page for. It is slow beside the other rules, so it is
    /// asked only about a page that has little text, or an error's place or title.
    fn notice(&self, page: &Page, has_heading: bool) -> Option<Notice> {
        // A page under the name of the error that it explains is content.
        let name = Some(self.title.as_str()).filter(|_| is_among(ERRORS, self.name));
        let about = Topic::new(name.unwrap_or_default(), &page.path);
        let is_bare = !has_heading || self.markdown.len() < SHORT / 4;
        match self.html {
            Some(html) if is_bare => notice::of_html(html, self.markdown, &about),
            _ if is_bare || self.is_at_top() || self.title.contains("found") => {
                notice::of_text(self.markdown, &about)
            }
            _ => None,
        }
    }

    fn is_search(&self) -> bool {
        let is_form =
            || self.is_at_top() && self.html_has("<input") && self.markdown.len() < SHORT / 4;
        is_among("search search-results searchresults", self.name)
            && self.html.is_some()
            && is_brief_prose(self.markdown)
            && (self.sentence.is_empty() || self.sentence.contains("javascript") || is_form())
    }

    fn is_print(&self) -> bool {
        let holds_pages = || self.markdown.contains("\n# ") || self.html_has("window.print");
        is_among(PRINTS, self.name)
            && self.html.is_some()
            && (self.name != "print"
                || !self.title.contains("print")
                || (self.is_at_top() && holds_pages()))
    }

    fn is_generated_index(&self, outline: &Outline) -> bool {
        let parent = path::last_part(self.folder);
        let is_later_page = parent == "page" && self.name.parse::<u32>().is_ok();
        let is_archive =
            is_later_page || is_among(TAXONOMIES, self.name) || is_among(TAXONOMIES, parent);
        let is_list = is_among(LISTS, self.name) || self.name.starts_with("doc-index");
        let only_lists = outline.opens_with_links || self.sentence.is_empty();
        (is_list && is_mostly_links(self.markdown))
            || (is_archive && only_lists && self.html.is_some() && !self.markdown.contains("```"))
    }

    fn is_redirect(&self) -> bool {
        const NOTICES: [&str; 5] = [
            "redirecting",
            "page moved",
            "this page has moved",
            "this page has been moved",
            "if you are not redirected",
        ];
        let leads_away = || self.markdown.contains("](") || self.html_has("location.");
        let says = |words: &&str| {
            self.title.trim_end_matches(['.', '…']) == *words
                || (self.sentence.starts_with(words)
                    && self.markdown.len() < SHORT / 3
                    && leads_away())
        };
        is_brief_prose(self.markdown) && NOTICES.iter().any(says)
    }

    fn is_source_listing(&self) -> bool {
        self.html.is_some()
            && (self.name.ends_with("_source") || self.title.starts_with("source code for "))
            && (self.sentence.is_empty() || self.html_has("class=\"lineno\""))
    }

    fn is_fragment(&self, page: &Page) -> bool {
        // Sphinx gives this title to a file that is only there to be included.
        self.title.starts_with("<no title>")
            || (self.name.starts_with('_') && self.html.is_none() && page.name.is_empty())
            || (page.is_rustdoc && self.folder.is_empty() && is_among("help settings", self.name))
    }
}
