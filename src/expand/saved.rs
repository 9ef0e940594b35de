//! Takes the text of an entry from a collection: always if the index is that of the collection,
//! and in a refresh if the server says that the saved copy is current.

use std::sync::Arc;

use super::answers::{Answer, Answers};
use super::loader::{Content, Loader};
use super::{Representation, clean, pages, source_code};
use crate::fetch::{Error, ErrorKind, Location, location};
use crate::index::{Saved, SavedDocument, Version};
use crate::judge::{self, Verdict};
use crate::links;
use crate::parse_lenient;
#[cfg(feature = "collection")]
use {
    super::{Context, ContextSection, Document, Listing, pages::Paging},
    crate::{fetch::Options, index::Index},
};

#[cfg(feature = "collection")]
impl Listing {
    /// An entry of which only the name and the link are known.
    pub(crate) fn bare(name: String, link: &str) -> Listing {
        Listing {
            name,
            notes: None,
            link: link.to_owned(),
            url: None,
            is_optional: false,
            index_url: None,
            index_method: None,
        }
    }

    /// Where this entry of `index` leads, on the web or in the folder.
    pub(crate) fn place(&self, index: &Index) -> Option<Location> {
        let on_the_web = self.url.clone().map(Location::Web);
        on_the_web.or_else(|| index.resolve(&self.link).ok())
    }
}

#[cfg(feature = "collection")]
impl Context {
    /// What an export makes of these entries if their texts are the `saved` ones: the documents,
    /// and the whole of each full text.
    pub(crate) fn replay<'a>(
        &self,
        listings: impl Iterator<Item = &'a Listing>,
        saved: &Arc<Saved>,
    ) -> (Vec<Document>, Vec<Document>) {
        let index = self.index.clone().with_saved(saved.clone());
        let mut loader = Loader::new(index.session(&Options::new()), Some(&index));
        (loader.splits_pages, loader.is_for_export) = (true, true);
        let documents = listings.filter_map(|listing| {
            let content = loader.saved_content(saved, &listing.place(&index)?).ok()?;
            Some(content.into_document(listing.clone()))
        });
        let mut section = ContextSection {
            name: None,
            prose: String::new(),
            documents: documents.collect(),
        };
        let full_texts = Paging::default().split_entries(&mut section, &loader).0;
        (section.documents, full_texts)
    }
}

impl Loader {
    /// The text that `saved` has for the entry that leads to `listed`.
    pub(super) fn saved_content(&self, saved: &Saved, listed: &Location) -> Result<Content, Error> {
        let absent = || Error::new(ErrorKind::Absent, "it is not in the collection").at(listed);
        let document = saved.entry(listed).ok_or_else(absent)?.clone()?;
        let mut representations = Representation::ALL.into_iter();
        let representation = representations.find(|it| it.name() == document.representation);
        let representation = representation.unwrap_or(Representation::AsServed);
        let code_extension = source_code::saved_extension(&document.path);
        let (source, mut text) = (&document.source, document.text.to_string());
        let mut verdict = Verdict::Markdown;
        if code_extension.is_none() {
            let is_index = judge::may_be_index(listed)
                && !crate::full::is_full_text(&text)
                && parse_lenient(&*text).is_ok_and(|doc| judge::is_index([listed, source], &doc));
            if is_index {
                verdict = Verdict::Index;
            }
            if document.is_relinked && (self.is_for_export || self.absolute_links || is_index) {
                text = with_original_links(&document, saved, self.is_for_export).unwrap_or(text);
            }
            // An older release may have cleaned less, and full text is saved as it came.
            text = clean::normalize(text);
            let has_pages = self.splits_pages && pages::of_entry(source, &text).is_some();
            if !has_pages && representation != Representation::Converted {
                text = self.absolute(clean::page(text), Some(source))?;
            }
        }
        Ok(Content {
            url: source.clone(),
            // Two sources can look the same without their secret queries, but two files cannot.
            exact: location::resolve(Some(&Location::folder()), &document.path)?,
            text: Arc::new(text),
            verdict,
            representation,
            code_extension,
            versions: document.versions.clone(),
        })
    }
}

/// The text of `document` with each link to a saved file led back to where that file came from.
///
/// Only a relative link is led to a saved document, so for the next export it must be `relative`.
fn with_original_links(document: &SavedDocument, saved: &Saved, relative: bool) -> Option<String> {
    links::rewrite(&document.text, |target| {
        let (file, fragment) = target
            .url
            .split_at(target.url.find('#').unwrap_or(target.url.len()));
        let place = saved.relinked.get(file)?;
        let link = match place {
            Location::Web(url) if relative && url.scheme() == document.source.as_url().scheme() => {
                url.identity()[url.scheme().len() + 1..].to_owned()
            }
            Location::Web(url) => url.identity().to_owned(),
            Location::File(_) => {
                let depth = document.source.as_url().path().matches('/').count() - 1;
                format!("./{}{}", "../".repeat(depth), &place.identity()[1..])
            }
        };
        Some(link + fragment)
    })
}

/// Whether the server says that each response that `document` was made from is still current.
/// It is `None` while an answer is loading.
pub(super) fn is_current(
    answers: &mut Answers,
    entry: (usize, &str),
    listed: &Location,
    document: &SavedDocument,
) -> Option<bool> {
    for (number, version) in document.versions.iter().enumerate() {
        // The listed URL may redirect elsewhere by now, so it is asked and not the page's last URL.
        let place = if number == 0 { listed } else { &version.0 };
        if !answers.is_unchanged(entry, place, version)? {
            return Some(false);
        }
    }
    Some(!document.versions.is_empty())
}

/// The versions that tell whether the text of `chosen` is still current, if all are known. `first`
/// is the answer of the listed URL.
pub(super) fn versions(
    first: Option<&Answer>,
    chosen: &Answer,
    how: Representation,
) -> Vec<Version> {
    let answers = match (first, how) {
        (Some(first), _) if std::ptr::eq(first, chosen) => vec![chosen],
        (Some(first), Representation::Alternate | Representation::Twin) => vec![first, chosen],
        _ => Vec::new(),
    };
    let all: Option<_> = answers.iter().map(|it| it.version.clone()).collect();
    all.unwrap_or_default()
}
