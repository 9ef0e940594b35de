//! Reads one page and its twins.

use std::borrow::Cow;
use std::io;

use super::files::Files;
use super::markup::{Markup, Menu};
use super::outline::{self, Outline};
use super::page::Page;
use super::plain::{shorten, tidy};
use super::{Generator, Reason, classify, front_matter, path, seal};
use crate::full::mdx;
use crate::full::normalize;
use crate::markdown::scan::prefix;
use crate::{Url, escape, html, links};

/// So many bytes of a very large page show whether it is a print page or a generated index.
const SAMPLE: usize = 128 << 10;

/// Gives the text of the file at a path.
pub(super) type Read<'a, 'b> = &'a dyn Fn(&str) -> io::Result<Cow<'b, str>>;

pub(super) struct Reading {
    pub(super) page: Page,
    /// The pages of each menu that it shows, the longest menu first.
    pub(super) menus: Vec<Vec<usize>>,
}

struct Reader<'a, 'b> {
    generator: &'a Generator,
    files: &'a Files,
    read: Read<'a, 'b>,
    id: usize,
    url: Url,
    page: Page,
    menus: Vec<Vec<usize>>,
}

pub(super) fn page(generator: &Generator, files: &Files, id: usize, read: Read<'_, '_>) -> Reading {
    let path = &files.pages[id].path;
    let new_reader = || Reader {
        generator,
        files,
        read,
        id,
        url: path::url(&generator.base, path),
        page: Page {
            path: path.clone(),
            left_out: classify::by_path(path),
            ..Page::default()
        },
        menus: Vec::new(),
    };
    let mut reader = new_reader();
    if reader.page.left_out.is_none() {
        match reader.text(path) {
            Some(text) if path::is_html(path) => {
                // A print page can be a tenth of the site, so it is not converted whole.
                if text.len() > 4 * SAMPLE && classify::may_span_site(path) {
                    reader.html(prefix(&text, SAMPLE));
                }
                if !matches!(
                    reader.page.left_out,
                    Some(Reason::PrintPage | Reason::GeneratedIndex)
                ) {
                    reader = new_reader();
                    reader.html(&text);
                }
            }
            Some(text) => reader.markdown(&normalize(text.into_owned())),
            None => reader.page.left_out = Some(Reason::Unreadable),
        }
    }
    let Reader {
        page, mut menus, ..
    } = reader;
    menus.sort_by_key(|menu| std::cmp::Reverse(menu.len()));
    Reading { page, menus }
}

impl<'b> Reader<'_, 'b> {
    fn text(&mut self, path: &str) -> Option<Cow<'b, str>> {
        let text = (self.read)(path).and_then(|text| {
            match text.bytes().take(1024).any(|byte| byte == 0) {
                true => Err(io::Error::other("it is binary or UTF-16; save it as UTF-8")),
                false => Ok(text),
            }
        });
        text.map_err(|error| self.page.failures.push((path.to_owned(), error)))
            .ok()
    }

    fn linked(&self, reference: &str) -> Option<usize> {
        self.files.linked(&self.url, reference)
    }

    fn html(&mut self, source: &str) {
        let mut markup = Markup::default();
        let converted = html::convert_with(source, Some(&self.url), |token| markup.see(token));
        let field = |text: Option<&str>| {
            text.map(|it| shorten(&tidy(it)))
                .filter(|it| !it.is_empty())
        };
        let other = |link: Option<&str>| self.linked(link?).filter(|&id| id != self.id);
        let refresh = markup
            .has_refresh
            .then(|| html::head(source).refresh)
            .flatten();
        let refresh = refresh.filter(|target| self.linked(target) != Some(self.id));
        let original = other(refresh.as_deref().or(markup.canonical.as_deref()));
        (self.page.original, self.page.next) = (original, other(markup.next.as_deref()));
        self.page.title = field(markup.title.as_deref());
        self.page.description = field(markup.description());
        self.page.site_name = field(markup.site_name.as_deref());
        self.page.is_rustdoc = markup.is_rustdoc;

        let (given, own) = self.twins();
        // Of a page that a script draws, only the twin has the text.
        let given = given
            .as_deref()
            .map(|text| mdx::clean(front_matter::split(text).1));
        let given = given.as_deref();
        let markdown = given.filter(|_| converted.is_empty()).unwrap_or(&converted);
        let outline = self.content(markdown);
        let is_search = markup.search.as_deref().and_then(|it| self.linked(it)) == Some(self.id);
        self.page.left_out = if refresh.is_some() {
            Some(Reason::Redirect)
        } else if is_search {
            Some(Reason::SearchPage)
        } else {
            classify::by_content(&self.page, &outline, markdown, Some(source))
                .or(markup.is_noindex.then_some(Reason::NoIndex))
                .or((!markup.has_tags).then_some(Reason::Asset))
        };
        if matches!(
            self.page.left_out,
            None | Some(Reason::Empty | Reason::GeneratedIndex)
        ) {
            markup.menus.iter().for_each(|menu| self.menu(menu));
        }
        if self.page.left_out.is_some() {
            return;
        }
        let twin = format!("{}.md", self.page.path);
        let is_free = !(self.files.listing.files.contains(&twin)
            || self.generator.outputs.contains(&twin))
            || self.page.own_twin.as_ref() == Some(&twin);
        if given.is_none() && self.generator.makes_twins && is_free {
            let text = seal::sealed(&self.titled(&converted));
            self.page.new_twin = Some(text).filter(|text| own.as_ref() != Some(text));
            self.page.twin = Some(twin);
        } else if given.is_none() {
            self.page.twin = self.page.own_twin.clone();
        }
        if self.generator.keeps_text {
            self.page.text = match given.zip(self.page.twin.as_ref()) {
                Some((text, twin)) => absolute(text, &path::url(&self.generator.base, twin)),
                None => converted,
            };
        }
    }

    /// The text of the twin that the site has, and of the one that an earlier run wrote.
    fn twins(&mut self) -> (Option<String>, Option<String>) {
        let (mut given, mut own) = (None, None);
        for twin in &self.files.pages[self.id].twins {
            let Some(text) = self.text(twin).map(|it| normalize(it.into_owned())) else {
                continue;
            };
            if seal::is_intact(&text) && path::html_of_twin(twin).is_some() {
                (self.page.own_twin, own) = (Some(twin.clone()), Some(text));
            } else if given.is_none() && !text.trim().is_empty() {
                (self.page.twin, given) = (Some(twin.clone()), Some(text));
            }
        }
        (given, own)
    }

    /// `markdown`, under the page's title if it has no heading to open with.
    fn titled<'c>(&self, markdown: &'c str) -> Cow<'c, str> {
        let is_bare = self.page.name.is_empty() && self.page.opening.is_none();
        let Some(title) = self.page.title.as_ref().filter(|_| is_bare) else {
            return markdown.into();
        };
        let mut text = String::from("# ");
        escape::heading(&mut text, title);
        (text + "\n\n" + markdown).into()
    }

    fn markdown(&mut self, source: &str) {
        if path::html_of_twin(&self.page.path).is_some() && seal::is_intact(source) {
            self.page.own_twin = Some(self.page.path.clone());
            return self.page.left_out = Some(Reason::StaleTwin);
        }
        let (matter, body) = front_matter::split(source);
        let body = &*mdx::clean(body);
        let outline = self.content(body);
        if let Some(title) = matter.title.as_deref().map(tidy)
            && (self.page.name.is_empty() || outline.has_late_heading)
        {
            self.page.name = shorten(&title);
        }
        self.page.description = matter.description.as_deref().map(|it| shorten(&tidy(it)));
        self.page.position = matter.position;
        self.page.left_out = if matter.is_draft {
            Some(Reason::Draft)
        } else if matter.is_noindex {
            Some(Reason::NoIndex)
        } else if matter.is_redirect {
            Some(Reason::Redirect)
        } else {
            classify::by_content(&self.page, &outline, body, None)
        };
        if self.page.left_out == Some(Reason::GeneratedIndex) {
            let links = outline::listed_links(body);
            self.menus
                .push(links.iter().filter_map(|it| self.linked(it)).collect());
        }
        if self.generator.keeps_text && self.page.left_out.is_none() {
            self.page.text = absolute(body, &self.url);
        }
    }

    /// Takes in what the Markdown itself tells, whether it was written or converted.
    fn content(&mut self, markdown: &str) -> Outline {
        let outline = Outline::new(markdown);
        self.page.name = outline.heading.clone().unwrap_or_default();
        self.page.opening = outline.opening.clone();
        self.page.sentences = match outline.sentences.is_empty() {
            true => outline.phrase.iter().cloned().collect(),
            false => outline.sentences.clone(),
        };
        self.page.fingerprint = outline::fingerprint(markdown);
        self.page.may_be_stub = classify::may_be_stub(&outline, markdown);
        let folder = self.page.topic();
        if self.files.has_files_beneath(folder) {
            let links = outline::listed_links(markdown);
            let linked = links.iter().filter_map(|link| self.linked(link));
            let is_beneath = |&id: &usize| path::is_within(&self.files.pages[id].path, folder);
            let mut seen = std::collections::HashSet::new();
            let children = linked
                .filter(is_beneath)
                .filter(|&id| seen.insert(id))
                .collect();
            self.page.children = children;
        }
        outline
    }

    fn menu(&mut self, menu: &Menu<'_>) {
        // Themes write the link to the page that is open as `#`.
        let links = menu
            .links
            .iter()
            .filter(|link| link.len() <= 1 || !link.starts_with('#'));
        let mut ids: Vec<_> = links
            .filter_map(|it| self.linked(&html::text::decode(it)))
            .collect();
        ids.dedup();
        // A trail of the folders above the page says nothing about the order of their pages, and
        // neither do the links to the previous and the next page.
        let is_above = |&id: &usize| {
            path::is_within(self.page.topic(), path::topic(&self.files.pages[id].path))
        };
        let others = ids.iter().filter(|id| !is_above(id)).count();
        let shows_page = ids.contains(&self.id) || self.id == 0;
        if (others > 2 && menu.is_declared) || (others > 0 && shows_page) {
            self.menus.push(ids);
        }
    }
}

/// The `markdown` of the page at `url`, with links that still work in the full text. They stay
/// relative if resolving them would multiply the page's size.
fn absolute(markdown: &str, url: &Url) -> String {
    links::absolute(markdown, url).unwrap_or_else(|| markdown.to_owned())
}
