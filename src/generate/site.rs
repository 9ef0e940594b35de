//! A site that has been read, and the index and full text that it gives.

use std::collections::{HashMap, HashSet};
use std::{fmt, io};

use super::files::Files;
use super::names::{self, SectionNames};
use super::order::{self, Sequence};
use super::page::Page;
use super::{Generator, Reason, omit, path};
use crate::full::write::{Head, Writer};
use crate::write::{BuildError, Builder, Entry};
use crate::{LlmsTxt, Url};

/// What a [`Generator`] has read. Paths are given from the top folder, with `/` between their parts.
pub struct Site {
    pub(super) generator: Generator,
    pub(super) files: Files,
    pub(super) pages: Vec<Page>,
    /// The ids of the listed pages in order, each with whether the site's navigation shows it.
    pub(super) order: Vec<(usize, bool)>,
    /// Each section's name and pages.
    pub(super) sections: Vec<(String, Vec<usize>)>,
    title: String,
    summary: String,
    /// The folders that could not be read, and the files whose names could not.
    pub(super) failures: Vec<(String, io::Error)>,
    pub(super) written: Vec<String>,
    pub(super) deleted: Vec<String>,
}

impl Site {
    pub(super) fn new(
        generator: &Generator,
        files: Files,
        mut pages: Vec<Page>,
        menus: Sequence,
    ) -> Site {
        omit::repeated_stubs(&mut pages);
        let site_name = names::site_name(&pages);
        names::name_pages(&mut pages, site_name.as_deref());
        omit::unselected(generator, &mut pages);
        omit::copies(&mut pages, |id| menus.contains(id));
        let shared = names::describe_pages(&mut pages);

        let home = home(&pages);
        let order = order::arrange(&pages, &menus, home);
        let title = generator.title.clone().unwrap_or_else(|| match home {
            Some(home) => names::title(&pages[home], site_name.as_deref()),
            None => site_name.unwrap_or_else(|| generator.base.host().to_owned()),
        });
        let front = home.map(|id| &pages[id]);
        let summary = (generator.summary.clone())
            .or_else(|| front?.description.clone())
            .or(shared)
            .or_else(|| front?.sentences.first().cloned());
        Site {
            generator: generator.clone(),
            sections: sections(&pages, &order, &title),
            files,
            pages,
            order,
            title,
            summary: summary.unwrap_or_default(),
            failures: Vec::new(),
            written: Vec::new(),
            deleted: Vec::new(),
        }
    }

    /// The index. Its [`source`](LlmsTxt::source) is the text to publish as `llms.txt`.
    ///
    /// # Errors
    ///
    /// The title that was given is empty, or the index is too large.
    pub fn index(&self) -> Result<LlmsTxt, BuildError> {
        let mut builder = Builder::new(&self.title).summary(&self.summary);
        // The reference parser fails unless something stands between the title and the sections.
        // The URL is no link, since a site need not have a page there.
        if self.summary.trim().is_empty() {
            builder = builder.details(format!("The pages of `{}`.", self.generator.base));
        }
        for (name, ids) in &self.sections {
            builder = builder.section(name, ids.iter().map(|&id| self.entry(id)));
        }
        builder.build()
    }

    /// The text to publish as `llms-full.txt`: each listed page under its name and URL, with
    /// absolute links. It is `None` unless [`Generator::full_text`] asked for it.
    pub fn full_text(&self) -> Option<String> {
        self.generator.keeps_text.then(|| {
            let length = self.pages.iter().map(|page| page.text.len() + 256).sum();
            let mut out = String::with_capacity(length);
            let mut writer = Writer::new(&mut out);
            // Writing to a string cannot fail.
            let summary = Some(self.summary.trim()).filter(|it| !it.is_empty());
            let _ = writer.header(Some(&self.title), summary);
            for id in self.ids() {
                let page = &self.pages[id];
                let url = path::url(&self.generator.base, &page.path);
                let head = Head {
                    title: &page.name,
                    url: Some(url.as_str()),
                    description: None,
                };
                let _ = writer.page(head, &page.text, false);
            }
            out
        })
    }

    /// The path of each page that the index lists, in its order.
    pub fn listed(&self) -> impl Iterator<Item = &str> {
        self.ids().map(|id| &self.pages[id].path[1..])
    }

    /// The path of each page that is left out, and why. A folder that was not opened counts once.
    pub fn left_out(&self) -> impl Iterator<Item = (&str, Reason)> {
        let pages = self
            .pages
            .iter()
            .filter_map(|it| Some((&it.path, it.left_out?)));
        let unseen = self
            .files
            .listing
            .unseen
            .iter()
            .map(|(path, reason)| (path, *reason));
        pages
            .chain(unseen)
            .map(|(path, reason)| (&path[1..], reason))
    }

    /// Each file or folder that could not be read or written, and why. If there is one, the index
    /// lacks a page or links to its HTML.
    pub fn failures(&self) -> impl Iterator<Item = (&str, &io::Error)> {
        let all = self
            .failures
            .iter()
            .chain(self.pages.iter().flat_map(|page| &page.failures));
        all.map(|(path, error)| (&path[1..], error))
    }

    /// The path and the text of each twin that the index links to and that is still to be saved.
    /// [`Generator::folder`] saves them itself.
    pub fn twins(&self) -> impl Iterator<Item = (&str, &str)> {
        let listed = self.ids().map(|id| &self.pages[id]);
        listed.filter_map(|page| Some((&page.twin.as_ref()?[1..], page.new_twin.as_deref()?)))
    }

    /// The twins that [`Generator::folder`] wrote, being new or out of date.
    pub fn twins_written(&self) -> &[String] {
        &self.written
    }

    /// The twins of an earlier run that [`Generator::folder`] deleted, since no page needs them.
    pub fn twins_deleted(&self) -> &[String] {
        &self.deleted
    }

    /// The listed pages, in the order of the index.
    pub(super) fn ids(&self) -> impl Iterator<Item = usize> {
        self.sections.iter().flat_map(|(_, ids)| ids).copied()
    }

    pub(super) fn link(&self, id: usize) -> Url {
        let page = &self.pages[id];
        path::url(
            &self.generator.base,
            page.twin.as_ref().unwrap_or(&page.path),
        )
    }

    pub(super) fn entry(&self, id: usize) -> Entry {
        let page = &self.pages[id];
        let entry = Entry::new(&page.name, self.link(id).as_str());
        // The reference parser fails on a `]` in a name, even after a backslash.
        Entry {
            avoids_brackets: true,
            ..entry.notes(page.notes.as_deref().unwrap_or_default())
        }
    }
}

/// The page of the top folder, or of the one folder that holds all pages. It need not be listed.
fn home(pages: &[Page]) -> Option<usize> {
    let mut listed = pages.iter().filter(|page| page.is_content());
    let mut folder = path::topic(&listed.next().or(pages.first())?.path);
    for page in listed {
        while !path::is_within(page.topic(), folder) {
            folder = path::parent(folder);
        }
    }
    let is_front = |&id: &usize| path::is_within(folder, pages[id].topic());
    let fronts = (0..pages.len())
        .filter(is_front)
        .map(|id| order::original(pages, id));
    let rank = |id: usize| match pages[id].left_out {
        None | Some(Reason::Excluded) => Some(0),
        Some(Reason::Empty | Reason::NoIndex) => pages[id].title.is_some().then_some(1),
        Some(_) => None,
    };
    fronts
        .filter(|&id| rank(id).is_some())
        .min_by_key(|&id| rank(id))
}

/// A section for each top folder, and one for the pages beside them.
fn sections(pages: &[Page], order: &[(usize, bool)], title: &str) -> Vec<(String, Vec<usize>)> {
    let topic = |id: usize| pages[id].topic();
    let top = |id: usize| path::upwards(topic(id)).skip(1).last();
    // A folder that holds only its `index.html` is a page, not a section.
    let folders: HashSet<_> = order.iter().filter_map(|&(id, _)| top(id)).collect();
    let (mut groups, mut numbers) = (Vec::<(&str, Vec<usize>)>::new(), HashMap::new());
    for &(id, _) in order {
        let folder = top(id)
            .or(folders.get(topic(id)).copied())
            .unwrap_or_default();
        let number = *numbers.entry(folder).or_insert(groups.len());
        if number == groups.len() {
            groups.push((folder, Vec::new()));
        }
        groups[number].1.push(id);
    }
    let mut names = SectionNames::default();
    // The folders are named first, so that one called `docs` keeps its name.
    let mut sections = Vec::new();
    for (folder, ids) in groups {
        let own = ids
            .iter()
            .map(|&id| &pages[id])
            .find(|it| it.topic() == folder);
        let name = (!folder.is_empty()).then(|| names.take(folder, own, title));
        sections.push((name, ids));
    }
    let named =
        |(name, ids): (Option<_>, _)| (name.unwrap_or_else(|| names.take("", None, title)), ids);
    sections.into_iter().map(named).collect()
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site")
            .field("title", &self.title)
            .field("listed", &self.listed().collect::<Vec<_>>())
            .field("left_out", &self.left_out().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
