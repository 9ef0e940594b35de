//! What an expansion yields.

use std::fmt;

use crate::Url;
use crate::fetch::{Error, Location};
use crate::index::{Index, Method};

/// An expanded index: its documents in file order, and an account of all that is not among them.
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
    /// On the web or in the folder.
    pub(crate) source: Option<Location>,
    /// If it is source code, the extension of its kind.
    pub(crate) code_extension: Option<&'static str>,
}

/// How the text of a [`Document`] was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Representation {
    /// The listed URL gave it.
    AsServed,
    /// The listed URL gave HTML, which named this as its `rel="alternate"` Markdown.
    Alternate,
    /// The listed URL gave HTML, and this was at one of the usual places, such as `page.html.md`.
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

/// Something that is left out of a [`Context`], though no request failed.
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
    /// This entry led, by a redirect or twin, to the text of an earlier one.
    SameDocument(Listing),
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
}

impl Representation {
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
                    "line {line} of the index has a malformed link; the linter says more"
                );
            }
            Warning::DepthReached(it) => (
                it,
                "a nested index, not followed; raise `depth` for its entries",
            ),
            Warning::Cycle(it) => (it, "a cycle back to the first index, not followed"),
            Warning::SameDocument(it) => {
                (it, "the same document as an earlier entry, included once")
            }
        };
        write!(f, "{}: {what}", listing.link)
    }
}
