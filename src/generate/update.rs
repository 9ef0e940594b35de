//! Compares an index with a site: what it lacks, what is gone, and the edits that mend both.

use std::collections::{HashMap, HashSet};

use super::order::original;
use super::{Reason, Site, path};
use crate::edit::{Changes, EditError, Place};
use crate::lint::ignore::Ignored;
use crate::lint::{Code, Diagnostic};
use crate::{FileEntry, LlmsTxt};

/// An index that [`Site::update`] has brought in step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update {
    /// The new index. It equals the old one if that was in step.
    pub document: LlmsTxt,
    /// The URL of each entry that was added.
    pub added: Vec<String>,
    /// The URL of each entry that was removed, as it was written.
    pub removed: Vec<String>,
}

/// How the entries of an index relate to the pages of a site.
struct Comparison<'a> {
    /// For each page, the first entry that lists it.
    entries: Vec<Option<FileEntry<'a>>>,
    gone: Vec<FileEntry<'a>>,
}

impl Site {
    /// Adds the pages that `doc` lacks, and removes its entries under the base URL whose page is
    /// gone. A title or a summary is set only if the generator was given one. All other bytes stay.
    ///
    /// # Errors
    ///
    /// The edits would change how the rest of the file reads; see [`EditError`].
    pub fn update(&self, doc: &LlmsTxt) -> Result<Update, EditError> {
        let Comparison { entries, gone } = self.compare(doc);
        let mut changes = Changes::new(doc);
        self.generator
            .title
            .iter()
            .for_each(|it| changes.set_title(it));
        self.generator
            .summary
            .iter()
            .for_each(|it| changes.set_summary(it));
        gone.iter().for_each(|&entry| changes.remove(entry));

        let mut places = self.places_by_neighbours(&entries);
        let mut by_name = HashMap::new();
        for section in doc.all_sections().rev() {
            by_name.insert(
                section.name().map(str::to_lowercase),
                Place::end_of(section),
            );
        }
        let mut added = Vec::new();
        for (name, ids) in &self.sections {
            for &id in ids.iter().filter(|&&id| entries[id].is_none()) {
                // If the file lists its pages under no heading, new pages join that list.
                let place = places[id]
                    .take()
                    .or(by_name.get(&None).copied())
                    .unwrap_or_else(|| {
                        let place = by_name.entry(Some(name.to_lowercase()));
                        *place.or_insert_with(|| changes.add_section(name))
                    });
                changes.add(place, self.entry(id));
                added.push(self.link(id).as_str().to_owned());
            }
        }
        Ok(Update {
            document: changes.apply()?,
            added,
            removed: gone.iter().map(|entry| entry.url().to_owned()).collect(),
        })
    }

    /// An `unlisted-page` finding, at the title, for each page that [`update`](Self::update) would
    /// add to `doc`.
    pub fn unlisted(&self, doc: &LlmsTxt) -> Vec<Diagnostic> {
        let (entries, ignored) = (self.compare(doc).entries, Ignored::read(doc));
        let finding = |id: usize| {
            let page = &self.pages[id];
            let message = format!(
                "No entry lists the page `{}` ({})",
                &page.path[1..],
                page.name
            );
            Diagnostic::new(
                Code::UnlistedPage,
                doc.title_span().unwrap_or(0..0),
                message,
            )
        };
        self.ids()
            .filter(|&id| entries[id].is_none())
            .map(finding)
            .filter(|it| !ignored.covers(it))
            .collect()
    }

    fn compare<'a>(&self, doc: &'a LlmsTxt) -> Comparison<'a> {
        let base = &self.generator.base;
        let unseen: HashSet<_> = (self.files.listing.unseen.iter().map(|(path, _)| path))
            .chain(self.failures.iter().map(|(path, _)| path))
            .chain(&self.generator.outputs)
            .flat_map(|path| [path.as_str(), path::bare(path)])
            .collect();
        let deleted: HashSet<_> = self.deleted.iter().map(String::as_str).collect();
        let (mut entries, mut gone) = (vec![None; self.pages.len()], Vec::new());
        for entry in doc.entries() {
            let url = base.join(entry.url()).ok();
            let Some(path) = url.and_then(|url| path::of(base, &url)) else {
                continue;
            };
            let is_stale = |&id: &usize| {
                self.pages[id].left_out == Some(Reason::StaleTwin)
                    || deleted.contains(path.trim_start_matches('/'))
            };
            if let Some(id) = self.files.listed_as(&path).filter(|id| !is_stale(id)) {
                entries[original(&self.pages, id)].get_or_insert(entry);
                continue;
            }
            // A link to the top of the site stays, and so does one into a folder that was not read.
            let folders = path.match_indices('/').take(64).map(|(at, _)| &path[..at]);
            let is_unseen = folders
                .chain([path::bare(&path)])
                .any(|it| unseen.contains(it));
            let is_other_file = !path::is_page(&path)
                && (self.files.listing.files.contains(&path) || is_download(&path));
            if path.len() > 1 && !is_unseen && !is_other_file {
                gone.push(entry);
            }
        }
        Comparison { entries, gone }
    }

    /// For each new page, a place beside the listed pages of its nearest folder that has any.
    fn places_by_neighbours<'a>(
        &self,
        entries: &[Option<FileEntry<'a>>],
    ) -> Vec<Option<Place<'a>>> {
        let topic = |id: usize| self.pages[id].topic();
        let folders = |id: usize| path::upwards(topic(id)).skip(1);
        let sections: HashSet<_> = self.order.iter().flat_map(|&(id, _)| folders(id)).collect();
        // A page belongs to each folder above it, and to its own. Only the pages outside all
        // folders belong to the top.
        let homes = |id: usize| {
            let own = Some(topic(id)).filter(|it| sections.contains(it));
            let mut homes: Vec<_> = own.into_iter().chain(folders(id)).collect();
            homes.extend(homes.is_empty().then_some(""));
            homes
        };
        let mut groups = HashMap::<_, Neighbours<'a>>::new();
        for (rank, &(id, _)) in self.order.iter().enumerate() {
            for folder in entries[id].iter().flat_map(|_| homes(id)) {
                groups
                    .entry(folder)
                    .or_default()
                    .all
                    .extend(entries[id].map(|it| (rank, it)));
            }
        }
        groups.values_mut().for_each(Neighbours::find_main_section);
        let mut places = vec![None; self.pages.len()];
        for (rank, &(id, is_shown)) in self.order.iter().enumerate() {
            let group = homes(id).into_iter().find_map(|folder| groups.get(folder));
            places[id] = group.and_then(|group| group.place(rank, is_shown));
        }
        places
    }
}

/// The listed pages of one folder, each with its rank in the site's order.
#[derive(Default)]
struct Neighbours<'a> {
    all: Vec<(usize, FileEntry<'a>)>,
    /// Those in the section that has the most of them.
    main: Vec<(usize, FileEntry<'a>)>,
}

impl<'a> Neighbours<'a> {
    fn find_main_section(&mut self) {
        // A new page is optional only where all its neighbours are.
        if self
            .all
            .iter()
            .any(|(_, entry)| !entry.section().is_optional())
        {
            self.all.retain(|(_, entry)| !entry.section().is_optional());
        }
        let mut sorted = self.all.clone();
        sorted.sort_by_key(|&(_, entry)| section_start(entry));
        let sections = sorted.chunk_by(|one, other| section_start(one.1) == section_start(other.1));
        self.main = sections
            .rev()
            .max_by_key(|it| it.len())
            .unwrap_or_default()
            .to_vec();
    }

    /// The place for the page at `rank`, which the site's navigation shows if `is_shown`.
    fn place(&self, rank: usize, is_shown: bool) -> Option<Place<'a>> {
        let around = |list: &[(usize, FileEntry<'a>)]| {
            let (before, after) = list.split_at(list.partition_point(|&(other, _)| other < rank));
            (before.last().map(|it| it.1), after.first().map(|it| it.1))
        };
        let (mut before, mut after) = around(&self.all);
        let agree = before.map(section_start) == after.map(section_start);
        if !agree && (!is_shown || self.main.len() * 2 > self.all.len()) {
            (before, after) = around(&self.main);
        }
        // Nothing can stand above an entry that is its section's heading.
        let above = |entry: FileEntry<'a>| match entry.form() == crate::EntryForm::Heading {
            true => Place::after(entry),
            false => Place::before(entry),
        };
        before.map(Place::after).or(after.map(above))
    }
}

fn section_start(entry: FileEntry<'_>) -> usize {
    entry.section().start()
}

/// Whether `path` ends like a download. Sites add those from other folders, so one that is missing
/// here need not be gone.
fn is_download(path: &str) -> bool {
    let extension = path::last_part(path).rsplit_once('.').map(|(_, it)| it);
    extension.is_some_and(|it| it.len() <= 5 && it.contains(|c: char| c.is_ascii_alphabetic()))
}
