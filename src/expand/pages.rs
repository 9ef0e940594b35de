//! Makes documents of full text: one for the whole, or one for each page.

use std::ops::Range;

use super::loader::{Loader, cleaned};
use super::plan::own_text;
use super::{Context, ContextSection, Document, Listing, Representation, clean};
use crate::Url;
use crate::fetch::{Location, location};
use crate::full::glob::Globs;
use crate::full::{FullText, Page, split, split_if_marked};
use crate::index::{FULL, Index};

/// The pages of the entry at `url`, if its `text` is full text. A page with several H1s looks like
/// full text that has only headings to go by, so then the file's name must bear it out.
pub(super) fn of_entry<'a>(url: &Location, text: &'a str) -> Option<FullText<'a>> {
    let name = url.file_name();
    match name.contains("llms") || name.ends_with(".txt") {
        true => Some(split(text)).filter(|full| name == FULL || full.holds_whole_pages()),
        false => split_if_marked(text),
    }
}

/// Some `text` of `index` as a document.
pub(super) fn of_index(index: &Index, name: Option<&str>, text: String) -> Document {
    let listing = Listing {
        name: name.unwrap_or_default().to_owned(),
        notes: None,
        link: index.url().map_or(FULL, Url::as_str).to_owned(),
        url: index.url().cloned(),
        is_optional: false,
        index_url: index.url().cloned(),
        index_method: index.method(),
    };
    Document {
        listing,
        text,
        representation: Representation::AsServed,
        source: index.base().cloned(),
        code_extension: None,
        page: None,
        versions: Vec::new(),
    }
}

/// Where a [`Document`] that is a page of full text is from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PageOrigin {
    /// Its URL, resolved if the full text is on the web, and else as written.
    pub(crate) url: Option<String>,
    /// Where its text is in the index, if the document does not hold it.
    pub(crate) unread: Option<Range<usize>>,
}

/// How an expansion treats full text.
#[derive(Default)]
pub(super) struct Paging {
    pub(super) globs: Globs,
    pub(super) is_for_query: bool,
}

impl Paging {
    /// Gives a context whose index is full text its one section.
    pub(super) fn add_index(&self, context: &mut Context, loader: &Loader) {
        let index = context.index.clone();
        let (source, title) = (index.document().source(), index.document().title());
        let whole = || {
            let text = clean::clean(clean::normalize(source.to_owned()));
            of_index(&index, title, own_text(text, &index, loader))
        };
        let documents = if loader.splits_pages {
            let full = split(source);
            let (title, details) = full.title_and_details();
            context.heading = Some((title.map(String::from), None));
            context.details = own_text(cleaned(details.into()), &index, loader);
            let file = of_index(&index, None, String::new());
            // Only the chosen passages will be cleaned, and an embedded image may span many.
            let is_lazy = self.is_for_query && !loader.absolute_links;
            let reads = |text: &str| !is_lazy || text.contains(clean::DATA_IMAGE);
            let documents = pages(&full, &file, loader, |names| self.globs.allow(names), reads);
            context.has_some_pages = documents.len() < full.pages().len();
            documents
        } else {
            vec![whole()]
        };
        context.sections.push(ContextSection {
            name: None,
            prose: String::new(),
            documents,
        });
    }

    /// Replaces each entry that is full text by its header and its pages. The entry itself was
    /// included, so all of its pages are, unless they are excluded.
    ///
    /// It returns the whole of each such entry if that is for an export, and whether any page
    /// was left out.
    pub(super) fn split_entries(
        &self,
        section: &mut ContextSection,
        loader: &Loader,
    ) -> (Vec<Document>, bool) {
        let (mut whole, mut has_some_pages) = (Vec::new(), false);
        for entry in std::mem::take(&mut section.documents) {
            let url = entry.source.as_ref().filter(|_| entry.is_served_prose());
            let Some(full) = url.and_then(|url| of_entry(url, &entry.text)) else {
                section.documents.push(entry);
                continue;
            };
            if !full.title_and_details().1.is_empty() && !loader.is_for_export {
                let header = finish(full.header(), entry.source.as_ref(), loader);
                section.documents.push(entry.with_text(header));
            }
            let wanted = pages(
                &full,
                &entry,
                loader,
                |names| !self.globs.excludes(names),
                |_| true,
            );
            has_some_pages |= wanted.len() < full.pages().len();
            section.documents.extend(wanted);
            whole.extend(loader.is_for_export.then_some(entry));
        }
        (whole, has_some_pages)
    }
}

/// The pages of `full` whose title and URLs are `wanted`. `file` is the document that holds them.
/// A page gets its text only if that is one that it `reads`.
fn pages(
    full: &FullText<'_>,
    file: &Document,
    loader: &Loader,
    wanted: impl Fn(&[&str]) -> bool,
    reads: impl Fn(&str) -> bool,
) -> Vec<Document> {
    let document = |page: Page<'_>| {
        let written = page.url().map(location::redact);
        let resolved = written.as_ref().and_then(|url| match file.fetched_url() {
            Some(base) => base.join(url).ok(),
            None => Url::parse(url).ok(),
        });
        let url = resolved.as_ref().map(Url::as_str).or(written.as_deref());
        let names: Vec<_> = [page.title(), url, page.url()]
            .into_iter()
            .flatten()
            .collect();
        wanted(&names).then_some(())?;
        let origin = PageOrigin {
            url: url.map(str::to_owned),
            unread: (!reads(page.text())).then(|| full.span(page.text())),
        };
        let name = page.title().unwrap_or_default().to_owned();
        let saved = loader.saved_pages();
        saved
            .is_none_or(|saved| saved.contains(&(name.clone(), origin.url.clone())))
            .then_some(())?;
        let source = resolved.clone().map(Location::Web).or(file.source.clone());
        Some(Document {
            listing: Listing {
                name,
                notes: page.description().map(str::to_owned),
                link: file.listing.link.clone(),
                url: resolved,
                index_url: file.listing.index_url.clone(),
                ..file.listing
            },
            text: match origin.unread {
                Some(_) => String::new(),
                None => finish(&page.markdown(), source.as_ref(), loader),
            },
            representation: file.representation,
            source,
            code_extension: None,
            page: Some(origin),
            versions: Vec::new(),
        })
    };
    full.pages().filter_map(document).collect()
}

/// `text` cleaned. It cannot fail as an entry can, so if need be its links stay relative.
fn finish(text: &str, base: Option<&Location>, loader: &Loader) -> String {
    let text = cleaned([text, "\n"].concat());
    match loader.absolute_links {
        true => loader.absolute(text.clone(), base).unwrap_or(text),
        false => text,
    }
}
