//! What an expansion yields.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use super::pages::PageOrigin;
use crate::Url;
use crate::fetch::{Error, Location};
use crate::index::{Index, Method, Version};

/// An expanded index: its documents in file order, and what is missing from them and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Context {
    /// The index that was expanded.
    pub index: Index,
    /// The selected sections, in file order.
    pub sections: Vec<ContextSection>,
    /// The entries that gave no document, in file order.
    pub failures: Vec<Failure>,
    /// What else the caller should know.
    pub warnings: Vec<Warning>,
    /// How many entries were past [`max_entries`](crate::fetch::Options::max_entries), and so not loaded.
    pub over_limit: usize,
    pub(super) details: String,
    pub(super) source_urls: bool,
    /// Whether every entry failed. A budget that leaves out all documents does not change it.
    pub(super) has_only_failures: bool,
    /// The output's title and summary. If they are set, the index's own are not used, and an index
    /// that is full text is not one document.
    pub(super) heading: Option<(Option<String>, Option<String>)>,
    /// For an export, the whole of each full text whose pages are among the documents.
    pub(crate) full_texts: Vec<Document>,
    /// Whether some pages of full text were not selected.
    pub(crate) has_some_pages: bool,
    /// For an export, each entry that led to the document of an earlier one, and that one.
    pub(crate) duplicates: Vec<(Listing, Listing)>,
}

/// A section of a [`Context`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ContextSection {
    /// The heading, if it has one.
    pub name: Option<String>,
    /// The section's own text in the index, which may be empty.
    pub prose: String,
    /// Its documents. Those of a nested index follow that index.
    pub documents: Vec<Document>,
}

/// An entry of an index, as a [`Document`] or [`Failure`] remembers it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The entry's name.
    pub name: String,
    /// The entry's notes.
    pub notes: Option<String>,
    /// The link as written, less any credentials.
    pub link: String,
    /// What the link resolves to, if that is a web URL.
    pub url: Option<Url>,
    /// Whether it stands under `## Optional`, or in a nested index that does.
    pub is_optional: bool,
    /// The URL of the index that lists it, which may be a nested one.
    pub index_url: Option<Url>,
    /// How that index was found, if by discovery.
    pub index_method: Option<Method>,
}

/// The text of one entry, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// The entry.
    pub listing: Listing,
    /// The cleaned text.
    pub text: String,
    /// How the text was chosen.
    pub representation: Representation,
    /// Where the text came from, on the web or in the folder.
    pub(crate) source: Option<Location>,
    /// If it is source code, the extension of its kind.
    pub(crate) code_extension: Option<&'static str>,
    /// Set if it is a page of full text. Its listing then has the link of that full text.
    pub(crate) page: Option<PageOrigin>,
    /// For an export: see [`SavedDocument::versions`](crate::index::SavedDocument::versions).
    pub(crate) versions: Vec<Version>,
}

/// How the text of a [`Document`] was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Representation {
    /// The listed URL gave it.
    AsServed,
    /// The listed URL gave HTML, which named this as its `rel="alternate"` Markdown.
    Alternate,
    /// The listed URL gave HTML, and Markdown that says the same was at a guessed place, such as
    /// `page.html.md`.
    Twin,
    /// It is the main content of the HTML, converted.
    Converted,
}

/// An entry that gave no document. It displays as its error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The entry.
    pub listing: Listing,
    /// What went wrong.
    pub error: Error,
}

/// A reason, other than a failed entry, why a [`Context`] may lack something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The index has a malformed link, which may not have been read as meant.
    #[non_exhaustive]
    MalformedLink {
        /// Its line, counted from 1.
        line: usize,
    },
    /// This nested index is included as text, but lies too deep for its entries to be.
    DepthReached(Listing),
    /// This entry of a nested index leads back to the first index.
    Cycle(Listing),
    /// This entry or page has the same text as an earlier one.
    SameDocument(Listing),
    /// No section has this name, which was given to [`Expansion::section`](super::Expansion::section).
    NoSuchSection(String),
    /// An outage kept discovery from a place where a more specific index may be.
    IndexPassedOver(Error),
}

impl Context {
    /// The index's text before its first section, as the output has it. It may be empty.
    pub fn details(&self) -> &str {
        &self.details
    }

    /// The documents of all sections, in order.
    pub fn documents(&self) -> impl DoubleEndedIterator<Item = &Document> + Clone {
        self.sections.iter().flat_map(|section| &section.documents)
    }

    pub(super) fn title(&self) -> Option<&str> {
        let own = self.heading.as_ref().map(|(title, _)| title.as_deref());
        own.unwrap_or_else(|| self.index.document().title())
    }

    pub(super) fn summary(&self) -> Option<&str> {
        let own = self.heading.as_ref().map(|(_, summary)| summary.as_deref());
        own.unwrap_or_else(|| self.index.document().summary())
    }

    /// Leaves out each document whose text an earlier one has, with a warning.
    pub(super) fn remove_copies(&mut self) {
        // Texts are ordered by their length first, so few are ever compared.
        let mut texts = BTreeSet::new();
        let is_new = self.documents().map(|it| it.text.trim_ascii());
        let is_new = is_new.map(|text| text.is_empty() || texts.insert((text.len(), text)));
        let mut is_new = is_new.collect::<Vec<_>>().into_iter();
        for section in &mut self.sections {
            let copies = section
                .documents
                .extract_if(.., |_| is_new.next() == Some(false));
            self.warnings
                .extend(copies.map(|it| Warning::SameDocument(it.listing)));
        }
    }
}

impl ContextSection {
    /// The bytes of its prose and documents. A document's own size is `text.len()`.
    pub fn size(&self) -> usize {
        self.prose.len() + self.documents.iter().map(|it| it.text.len()).sum::<usize>()
    }
}

impl Document {
    /// The URL that gave the text, after redirects and the choice of a twin, if it is on the web.
    pub fn fetched_url(&self) -> Option<&Url> {
        self.source.as_ref()?.web()
    }

    /// The URL or path that the output gives for it.
    pub(super) fn shown_url(&self) -> Option<Cow<'_, str>> {
        match &self.page {
            Some(page) => page.url.as_deref().map(Cow::Borrowed),
            None => self.source.as_ref().map(|it| it.to_string().into()),
        }
    }

    pub(super) fn is_served_prose(&self) -> bool {
        self.code_extension.is_none() && self.representation != Representation::Converted
    }

    pub(super) fn with_text(&self, text: String) -> Document {
        Document {
            listing: self.listing.clone(),
            text,
            source: self.source.clone(),
            page: self.page.clone(),
            versions: self.versions.clone(),
            ..*self
        }
    }
}

impl Representation {
    pub(super) const ALL: [Self; 4] =
        [Self::AsServed, Self::Alternate, Self::Twin, Self::Converted];

    /// The name in kebab case, such as `as-served`.
    pub fn name(self) -> &'static str {
        match self {
            Representation::AsServed => "as-served",
            Representation::Alternate => "alternate",
            Representation::Twin => "twin",
            Representation::Converted => "converted",
        }
    }
}

/// Names the listed URL too if the fault lay at the end of a redirect.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.listing.url {
            Some(url) if self.error.location().is_some_and(|at| at != url.identity()) => {
                write!(f, "{url} -> {}", self.error)
            }
            _ => write!(f, "{}", self.error),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (listing, what) = match self {
            Warning::MalformedLink { line } => {
                return write!(
                    f,
                    "line {line} of the index has a malformed link; lint the index for details"
                );
            }
            Warning::NoSuchSection(name) => return write!(f, "the index has no section `{name}`"),
            Warning::IndexPassedOver(error) => {
                return write!(f, "{error}; if an index is there, this is the wrong one");
            }
            Warning::DepthReached(it) => (
                it,
                "a nested index, not followed; raise `depth` for its entries",
            ),
            Warning::Cycle(it) => (it, "a cycle back to the first index, not followed"),
            Warning::SameDocument(Listing { link, name, .. }) => {
                return write!(
                    f,
                    "{link}: \"{name}\" is the same document as an earlier one, so it is included once"
                );
            }
        };
        write!(f, "{}: {what}", listing.link)
    }
}
