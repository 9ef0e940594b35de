//! Checks that an earlier export may be replaced, and carries over what would otherwise be lost.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::assets::{self, Asset};
use super::contents::Contents;
use super::files::{CHECKSUMS, MANIFEST, SOURCE_INDEX};
use super::manifest::{DocumentRecord, Manifest};
use super::stored::Stored;
use super::{WriteError, checksums, names, staging};
use crate::Url;
use crate::expand::{Context, Document, Failure, Listing};
use crate::fetch::{Error, ErrorKind, Options, location};
use crate::index::{INDEX, Index, Saved};

/// What [`Snapshot::replace`](super::Snapshot::replace) did. It displays as its counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The collection's folder.
    pub folder: PathBuf,
    /// How many documents the earlier export did not have.
    pub added: usize,
    /// How many documents have another text than before.
    pub changed: usize,
    /// How many documents of the earlier export are no longer listed, selected or on the site.
    pub removed: usize,
    /// How many documents are current and as they were.
    pub unchanged: usize,
    /// The entries that failed this time, and whose old copies were kept.
    pub old: Vec<Failure>,
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Changes {
            added,
            changed,
            removed,
            unchanged,
            ..
        } = self;
        write!(
            f,
            "{added} added, {changed} changed, {removed} removed, {unchanged} unchanged"
        )?;
        match self.old.len() {
            0 => Ok(()),
            old => write!(f, ", {old} kept as an old copy"),
        }
    }
}

/// An earlier export of the same index, in which nothing was added or edited.
pub(super) struct Earlier {
    stored: Stored,
    checksums: HashMap<String, String>,
    has_every_file: bool,
}

impl Earlier {
    /// The export at `folder`, or `None` if there is nothing or only empty folders.
    ///
    /// It fails if replacing that with an export of `index` would destroy something else.
    pub(super) fn open(folder: &Path, index: &Index) -> Result<Option<Earlier>, WriteError> {
        match folder.symlink_metadata() {
            Ok(found) if !found.is_dir() => return Err(WriteError::Foreign(folder.to_owned())),
            Ok(_) => {}
            Err(_) => return Ok(None),
        }
        let files = staging::files(folder)?;
        let Some(first) = files.first() else {
            return Ok(None);
        };
        let stored = Stored::open(folder).ok_or_else(|| WriteError::Foreign(folder.join(first)))?;
        let (manifest, checksums) = (&stored.manifest, checksums::read(folder));
        // Someone may have taken fresh checksums of files that they added.
        let own = (manifest.texts().map(|it| it.path.as_str()))
            .chain(manifest.assets.iter().map(|it| it.path.as_str()))
            .chain([INDEX, SOURCE_INDEX, MANIFEST])
            .filter(|&path| checksums.contains_key(path));
        let own: HashSet<_> = own.chain([CHECKSUMS]).map(Path::new).collect();
        if let Some(foreign) = files.iter().find(|path| !own.contains(path.as_path())) {
            return Err(WriteError::Foreign(folder.join(foreign)));
        }
        if !is_export_of(manifest, index) {
            let source = manifest.index_url.as_ref().map(ToString::to_string);
            let source = source.unwrap_or_else(|| format!("{:?}", manifest.title));
            return Err(WriteError::OtherIndex(folder.to_owned(), source));
        }
        let (_, mismatches) = stored.verify();
        let mut paths = mismatches.iter().map(|it| folder.join(&it.path));
        if let Some(edited) = paths.find(|path| path.exists()) {
            return Err(WriteError::Edited(edited));
        }
        Ok(Some(Earlier {
            has_every_file: mismatches.is_empty(),
            stored,
            checksums,
        }))
    }

    /// Its documents. No limit applies, since none of them may be lost.
    pub(super) fn load(&self) -> Saved {
        let no_limit = Options::new().max_response_bytes(usize::MAX);
        self.stored.load(&no_limit.max_total_bytes(usize::MAX))
    }

    /// `contents` with the old copy of each document and image that failed, and the entries of
    /// those documents. It is `None` if there is nothing to carry over.
    pub(super) fn carry_over(&self, contents: &Contents) -> Option<(Contents, Vec<Failure>)> {
        let errors = contents.context.failures.iter().map(|it| &it.error);
        errors
            .chain(&contents.missing_images)
            .find(|it| may_still_exist(it))?;
        let (saved, mut context) = (Arc::new(self.load()), contents.context.clone());
        let has_copy = |failure: &mut Failure| {
            let place = failure.listing.place(&contents.context.index);
            may_still_exist(&failure.error)
                && place.is_some_and(|it| matches!(saved.entry(&it), Some(Ok(_))))
        };
        let old: Vec<_> = context.failures.extract_if(.., has_copy).collect();
        let (documents, full_texts) = context.replay(self.with_nested(&old).iter(), &saved);
        context.has_some_pages |= !full_texts.is_empty() && saved.pages.is_some();
        context.full_texts.extend(full_texts);
        insert_in_order(&mut context, documents);
        let mut merged = Contents::new(context);
        merged.old_because = (old
            .iter()
            .map(|it| (it.listing.link.clone(), it.error.reason())))
        .collect();
        merged.assets = contents.assets.clone();
        let gone = contents
            .missing_images
            .iter()
            .filter(|it| !may_still_exist(it));
        let mut settled: HashSet<_> = gone
            .filter_map(Error::location)
            .map(str::to_owned)
            .collect();
        settled.extend(merged.assets.iter().map(|it| it.source.to_string()));
        for (document, links) in merged.context.documents().zip(&merged.links) {
            for source in assets::sources(document, links).flatten() {
                let copy = saved
                    .images
                    .get(&source)
                    .filter(|_| settled.insert(source.to_string()));
                merged
                    .assets
                    .extend(copy.map(|copy| Asset::saved(source, copy)));
            }
        }
        Some((merged, old))
    }

    /// The entries of `failures`, and those that any nested index among them had listed.
    fn with_nested(&self, failures: &[Failure]) -> Vec<Listing> {
        let mut listings: Vec<_> = failures.iter().map(|it| it.listing.clone()).collect();
        let mut failed: HashSet<_> = listings.iter().filter_map(|it| it.url.clone()).collect();
        let records = self.stored.manifest.documents.iter();
        // An index comes before its entries.
        for record in records.filter(|it| it.page.is_none() && it.fetched_url.is_some()) {
            let is_failed = |url: &Option<Url>| url.as_ref().is_some_and(|it| failed.contains(it));
            let (listed, is_nested) = (&record.listed, is_failed(&record.index_url));
            if is_nested || is_failed(&listed.url) {
                failed.extend(record.fetched_url.clone());
            }
            if is_nested && record.index_url != self.stored.manifest.index_url {
                listings.push(Listing {
                    url: listed.url.clone(),
                    index_url: record.index_url.clone(),
                    ..Listing::bare(listed.title.clone(), &listed.link)
                });
            }
        }
        listings
    }

    /// Counts the documents of the `new` manifest, whose files have the checksums `sums`.
    ///
    /// It fails if the limit on entries has left out documents that the earlier export has.
    pub(super) fn compare(
        &self,
        new: &Manifest,
        sums: &HashMap<String, String>,
    ) -> Result<Changes, WriteError> {
        // Pages of full text are told apart by their titles too, which may repeat.
        let key = |it: &DocumentRecord| {
            (
                self.stored.key(&it.listed),
                it.page.as_ref().map(|_| it.listed.title.clone()),
            )
        };
        let mut before: HashMap<_, Vec<_>> = HashMap::new();
        for record in self.stored.manifest.documents.iter().rev() {
            let hash = self.checksums.get(&record.path);
            before.entry(key(record)).or_default().push(hash);
        }
        let mut changes = Changes::default();
        for record in &new.documents {
            match before.get_mut(&key(record)).and_then(Vec::pop) {
                None => changes.added += 1,
                Some(_) if record.old_because.is_some() => {}
                Some(hash) if hash == sums.get(&record.path) => changes.unchanged += 1,
                Some(_) => changes.changed += 1,
            }
        }
        changes.removed = before.values().map(Vec::len).sum();
        let entries = |it: &Manifest| it.texts().filter(|it| it.page.is_none()).count();
        let loaded = entries(new) + new.unavailable.len() + new.duplicates.len();
        if new.over_limit > 0 && loaded < entries(&self.stored.manifest) {
            return Err(WriteError::OverLimit(self.stored.root.clone()));
        }
        Ok(changes)
    }

    /// Whether its files are exactly those that have the checksums `sums`.
    pub(super) fn is_identical(&self, sums: &HashMap<String, String>) -> bool {
        self.has_every_file && *sums == self.checksums
    }
}

/// Only a page that is known to be gone loses its saved copy. An outage, an expired sign-in or a
/// limit says nothing about the page.
fn may_still_exist(error: &Error) -> bool {
    error.kind() != ErrorKind::Absent
}

/// Whether `manifest` is that of an export of `index`. The URL alone cannot tell, since its query is
/// not stored and a local index has no URL. So the title and the links are compared too.
fn is_export_of(manifest: &Manifest, index: &Index) -> bool {
    let links: HashSet<_> = manifest
        .documents
        .iter()
        .map(|it| it.listed.link.as_str())
        .collect();
    let mut entries = index.document().entries();
    let shares_links =
        index.is_full() || entries.any(|it| links.contains(&*location::redact(it.url())));
    let shares_title = manifest.title == names::title(index);
    match (&manifest.index_url, index.url()) {
        (Some(old), Some(new)) => {
            *old == new.clone().without_secrets() && (shares_title || shares_links)
        }
        (None, None) => shares_title && shares_links,
        _ => false,
    }
}

/// Adds `documents` where the index lists them. One from a nested index goes last.
fn insert_in_order(context: &mut Context, documents: Vec<Document>) {
    let index = context.index.clone();
    let sections: HashMap<_, _> = (context.sections.iter().enumerate().rev())
        .map(|(number, section)| (section.name.clone(), number))
        .collect();
    let mut listed = HashMap::new();
    for (rank, entry) in index.document().entries().enumerate() {
        if let Some(&section) = sections.get(&entry.section().name().map(str::to_owned)) {
            let link = location::redact(entry.url()).into_owned();
            listed.entry(link).or_insert((section, rank));
        }
    }
    let last = context.sections.len().saturating_sub(1);
    for document in documents {
        let section = listed.get(&document.listing.link).map_or(last, |it| it.0);
        context.sections[section].documents.push(document);
    }
    for section in &mut context.sections {
        // The documents of a nested index stay behind that index.
        let mut rank = 0;
        section.documents.sort_by_cached_key(|document| {
            rank = listed.get(&document.listing.link).map_or(rank, |it| it.1);
            rank
        });
    }
}
