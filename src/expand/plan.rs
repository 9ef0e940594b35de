//! Which entries are loaded, level by level through nested indexes, and how they make a context.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::ops::Range;

use super::loader::{Content, Loader};
use super::pages::Paging;
use super::{Context, ContextSection, Failure, Listing, Warning, clean};
use crate::fetch::{Error, ErrorKind, Location, credentials, location};
use crate::index::Index;
use crate::judge::{self, Verdict, address};
use crate::markdown::scan::{line_end, next_line};
use crate::{FileEntry, Section, parse_lenient};

pub(super) type Filter = Box<dyn Fn(FileEntry<'_>) -> bool + Send + Sync>;

#[derive(Default)]
pub(super) struct Selection {
    pub(super) optional: Option<bool>,
    pub(super) sections: Vec<String>,
    pub(super) filter: Option<Filter>,
    pub(super) depth: usize,
    pub(super) paging: Paging,
}

impl Selection {
    fn has_section(&self, section: Section<'_>) -> bool {
        let is_named = self
            .sections
            .iter()
            .any(|name| Some(&**name) == section.name());
        is_named
            || if section.is_optional() {
                self.optional == Some(true)
            } else {
                self.sections.is_empty()
            }
    }
}

/// One entry that is to be loaded.
struct Node {
    listing: Listing,
    /// Its number in the loader.
    slot: Result<usize, Error>,
    /// The nodes of its entries, if it is an index that was followed.
    children: Range<usize>,
    /// Whether it is a nested index that is loaded only for its entries.
    is_hidden: bool,
}

#[derive(Default)]
pub(super) struct Plan {
    /// The selected sections, each with the nodes of its entries.
    sections: Vec<(ContextSection, Range<usize>)>,
    nodes: Vec<Node>,
    seen: HashSet<String>,
    /// The entries of the deepest level that may be indexes, as their nodes and slots: those that
    /// have loaded, and those that have not. The next level starts when all have loaded, so that
    /// the order of responses cannot matter.
    loaded: Vec<(usize, usize)>,
    loading: Vec<(usize, usize)>,
    level: usize,
    /// The entries past the limit, as hashes. Their URLs could each hold a copy of a long base.
    over_limit: HashSet<u64>,
    warnings: Vec<Warning>,
}

impl Plan {
    pub(super) fn new(index: &Index, selection: &Selection, loader: &mut Loader) -> Plan {
        let mut warnings = malformed_links(index);
        warnings.extend(index.passed_over.clone().map(Warning::IndexPassedOver));
        let is_missing =
            |name: &&String| index.is_full() || index.document().section(name).is_none();
        let missing = selection.sections.iter().filter(is_missing).cloned();
        warnings.extend(missing.map(Warning::NoSuchSection));
        let mut plan = Plan {
            warnings,
            ..Plan::default()
        };
        let sections = index.document().all_sections().filter(|_| !index.is_full());
        // A collection has only the sections and entries that its export selected.
        let sections = sections.filter(|section| {
            section.entries().len() == 0 || section.entries().any(|entry| index.offers(entry))
        });
        for section in sections.filter(|&section| selection.has_section(section)) {
            let first = plan.nodes.len();
            for entry in section.entries().filter(|&entry| index.offers(entry)) {
                plan.add(index, entry, section.is_optional(), selection, loader);
            }
            let prose = section.prose().collect::<Vec<_>>().join("\n\n");
            let section = ContextSection {
                name: section.name().map(str::to_owned),
                prose: own_text(prose, index, loader),
                documents: Vec::new(),
            };
            plan.sections.push((section, first..plan.nodes.len()));
        }
        plan
    }

    /// Starts the next level if it is due, and tells whether it was.
    pub(super) fn descend(
        &mut self,
        root: &Index,
        selection: &Selection,
        loader: &mut Loader,
    ) -> bool {
        while let Some(done) = self
            .loading
            .pop_if(|(_, slot)| loader.result(*slot).is_some())
        {
            self.loaded.push(done);
        }
        if !self.loading.is_empty() || self.loaded.is_empty() {
            return false;
        }
        self.level += 1;
        for (node, slot) in std::mem::take(&mut self.loaded).into_iter().rev() {
            let Some(index) = loader.result(slot).and_then(|it| nested(it.as_ref().ok()?)) else {
                continue;
            };
            if self.level > selection.depth {
                let listing = self.nodes[node].listing.clone();
                self.warnings.push(Warning::DepthReached(listing));
                continue;
            }
            let first = self.nodes.len();
            for entry in index.document().entries() {
                let is_optional = entry.section().is_optional();
                if is_optional && selection.optional != Some(true) {
                    continue;
                }
                let is_optional = is_optional || self.nodes[node].listing.is_optional;
                let url = index.resolve(entry.url()).ok();
                match url.zip(root.base()) {
                    Some((url, root)) if url.identity() == root.identity() => {
                        if self.seen.insert(root.identity().to_owned()) {
                            self.warnings.push(Warning::Cycle(listing(
                                &index,
                                entry,
                                Some(&url),
                                is_optional,
                            )));
                        }
                    }
                    _ => self.add(&index, entry, is_optional, selection, loader),
                }
            }
            self.nodes[node].children = first..self.nodes.len();
        }
        true
    }

    fn add(
        &mut self,
        index: &Index,
        entry: FileEntry<'_>,
        is_optional: bool,
        selection: &Selection,
        loader: &mut Loader,
    ) {
        if selection
            .filter
            .as_ref()
            .is_some_and(|wanted| !wanted(entry))
        {
            return;
        }
        let url = index.resolve(entry.url());
        let identity = url.as_ref().map_or(entry.url(), address::identity);
        let may_be_index = url.as_ref().is_ok_and(judge::may_be_index);
        let shown = url
            .as_ref()
            .ok()
            .and_then(Location::web)
            .map_or(identity, |it| it.as_str());
        let (globs, names) = (
            &selection.paging.globs,
            [shown, identity, entry.url(), entry.name()],
        );
        let is_hidden = !globs.allow(&names);
        // The entries of a nested index may be included though the index itself is not.
        let is_followed = may_be_index && self.level < selection.depth && !globs.excludes(&names);
        if is_hidden && !is_followed || self.seen.contains(identity) {
            return;
        }
        if self.nodes.len() >= loader.session().options().max_entries {
            self.over_limit
                .insert(self.seen.hasher().hash_one(identity));
            return;
        }
        self.seen.insert(identity.to_owned());
        let listing = listing(index, entry, url.as_ref().ok(), is_optional);
        let url = url.map_err(|error| error.worded_for(loader.session().options()));
        let slot = url.map(|url| loader.list(url, entry.name()));
        if let (Ok(slot), true) = (&slot, may_be_index) {
            self.loading.push((self.nodes.len(), *slot));
        }
        self.nodes.push(Node {
            listing,
            slot,
            children: 0..0,
            is_hidden,
        });
    }

    pub(super) fn into_context(
        self,
        index: Index,
        paging: &Paging,
        loader: &mut Loader,
    ) -> Context {
        let details = index
            .document()
            .details()
            .filter(|_| !index.is_full())
            .unwrap_or_default();
        let mut context = Context {
            details: own_text(details.to_owned(), &index, loader),
            index,
            sections: Vec::new(),
            failures: Vec::new(),
            warnings: self.warnings,
            over_limit: self.over_limit.len(),
            has_only_failures: false,
            source_urls: loader.absolute_links,
            heading: None,
            full_texts: Vec::new(),
            has_some_pages: false,
            duplicates: Vec::new(),
        };
        let mut nodes: Vec<_> = (self.nodes.into_iter())
            .map(|node| {
                let cancelled =
                    || Err(Error::from(ErrorKind::Cancelled).at_link(&node.listing.link));
                let result = node
                    .slot
                    .clone()
                    .and_then(|slot| loader.result(slot).cloned().unwrap_or_else(cancelled));
                Some((node.listing, result, node.children, node.is_hidden))
            })
            .collect();
        // Each text then has one owner, and is moved rather than copied.
        loader.clear();
        // The entry that first led to each document, which only an export needs to know.
        let mut included: HashMap<_, Option<Listing>> = HashMap::new();
        for (mut section, entries) in self.sections {
            let mut stack: Vec<_> = entries.rev().collect();
            while let Some((listing, result, children, is_hidden)) =
                stack.pop().and_then(|node| nodes[node].take())
            {
                stack.extend(children.rev());
                match result {
                    Ok(_) if is_hidden => {}
                    Ok(content) => match included.get(&content.exact) {
                        None => {
                            let first = loader.is_for_export.then(|| listing.clone());
                            included.insert(content.exact.clone(), first);
                            section.documents.push(content.into_document(listing));
                        }
                        Some(first) => {
                            context
                                .duplicates
                                .extend(first.clone().map(|it| (listing.clone(), it)));
                            context.warnings.push(Warning::SameDocument(listing));
                        }
                    },
                    Err(error) => context.failures.push(Failure { listing, error }),
                }
            }
            context.sections.push(section);
        }
        if context.index.is_full() {
            paging.add_index(&mut context, loader);
        } else if loader.splits_pages {
            for section in &mut context.sections {
                let (whole, has_some_pages) = paging.split_entries(section, loader);
                context.full_texts.extend(whole);
                context.has_some_pages |= has_some_pages;
            }
        }
        if !loader.is_for_export {
            context.remove_copies();
        }
        context.has_only_failures =
            context.documents().next().is_none() && !context.failures.is_empty();
        context
    }
}

fn malformed_links(index: &Index) -> Vec<Warning> {
    if index.is_full() {
        return Vec::new();
    }
    let (bytes, mut spans) = (
        index.document().source().as_bytes(),
        index.document().malformed_links(),
    );
    spans.sort_by_key(|span| span.start);
    let (mut warnings, mut line, mut end) = (Vec::new(), 1, line_end(bytes, 0));
    for span in spans {
        while end < span.start {
            (line, end) = (line + 1, line_end(bytes, next_line(bytes, end)));
        }
        warnings.push(Warning::MalformedLink { line });
    }
    warnings.dedup();
    warnings
}

fn nested(content: &Content) -> Option<Index> {
    let text = (content.verdict == Verdict::Index).then_some(content.text.as_str())?;
    Some(Index::new(parse_lenient(text).ok()?).placed(&content.url))
}

fn listing(
    index: &Index,
    entry: FileEntry<'_>,
    url: Option<&Location>,
    is_optional: bool,
) -> Listing {
    let label = |text| credentials::remove_from_label(text, entry.url());
    Listing {
        name: label(entry.name()),
        notes: entry.notes().map(label),
        link: location::redact(entry.url()).into_owned(),
        url: url.and_then(Location::web).cloned(),
        is_optional,
        index_url: index.url().cloned(),
        index_method: index.method(),
    }
}

/// Text of the index itself. It cannot fail as an entry can, so if need be its links stay relative.
pub(super) fn own_text(text: String, index: &Index, loader: &Loader) -> String {
    let text = clean::normalize(text);
    if !loader.absolute_links {
        return text;
    }
    loader.absolute(text.clone(), index.base()).unwrap_or(text)
}
