//! An index together with where it came from.

mod saved;

use std::sync::Arc;

use crate::fetch::{Error, ErrorKind, Location, Options, Page, Session, location};
use crate::judge::{self, Asked, Verdict, Wanted};
use crate::{FileEntry, LlmsTxt, MAX_INPUT_BYTES, ParseError, Url, full, parse_lenient};

#[cfg(feature = "collection")]
pub(crate) use saved::SavedImage;
pub(crate) use saved::{Saved, SavedDocument, Version};

pub(crate) const INDEX: &str = "llms.txt";
pub(crate) const FULL: &str = "llms-full.txt";

/// An index and its place, which its relative links resolve against. It is what discovery yields,
/// and what expansion, link checks and export start from.
///
/// ```
/// use llms_txt::{Url, index::Index};
///
/// let doc = llms_txt::parse("# T\n## Docs\n- [A](a.md)\n- [B](https://cdn.example.net/b.md)\n")?;
/// let index = Index::new(doc).at(&Url::parse("https://example.com/v2/llms.txt")?);
/// let origins: Vec<_> = index.origins().iter().map(Url::origin).collect();
/// assert_eq!(origins, ["https://example.com", "https://cdn.example.net"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Index {
    document: Arc<LlmsTxt>,
    base: Option<Location>,
    /// What `at` and `reached_from` were given, with credentials.
    placed_at: Option<Url>,
    start: Option<Url>,
    pub(crate) method: Option<Method>,
    /// The outage that kept discovery from a more specific place, if one did.
    pub(crate) passed_over: Option<Error>,
    is_full: bool,
    /// Set if it is the original index of a collection.
    saved: Option<Arc<Saved>>,
}

/// How discovery found an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The start URL names it.
    Direct,
    /// A `<link>` element of the page points to it.
    LinkElement,
    /// The page's `Link` header points to it.
    LinkHeader,
    /// It lies in one of the page's directories.
    Directory,
    /// It lies at the site's root.
    Root,
    /// It lies in the site's `/.well-known/`.
    WellKnown,
}

impl Method {
    /// The name in kebab case, such as `link-header`.
    pub fn name(self) -> &'static str {
        match self {
            Method::Direct => "direct",
            Method::LinkElement => "link-element",
            Method::LinkHeader => "link-header",
            Method::Directory => "directory",
            Method::Root => "root",
            Method::WellKnown => "well-known",
        }
    }
}

impl Index {
    /// An index without a URL, so that only its absolute links can be followed.
    /// If the text [holds whole pages](full::is_full_text), this implies [`full`](Self::full).
    pub fn new(document: LlmsTxt) -> Index {
        let is_full = full::is_full_text(document.source());
        Index::judged(document, is_full)
    }

    /// Like [`new`](Self::new), for a text that has been tested for being full text.
    fn judged(document: LlmsTxt, is_full: bool) -> Index {
        Index {
            is_full,
            document: Arc::new(document),
            base: None,
            placed_at: None,
            start: None,
            method: None,
            passed_over: None,
            saved: None,
        }
    }

    /// Like [`new`](Self::new) on the parsed `text`, but faster for [full text](full::is_full_text)
    /// that is to be used as [pages](crate::expand::Expansion::pages). That is not parsed, so its
    /// [`document`](Self::document) has the source and no title, sections or entries.
    pub fn for_pages(text: String) -> Result<Index, ParseError> {
        if text.len() > MAX_INPUT_BYTES || !full::is_full_text(&text) {
            return parse_lenient(text).map(|document| Index::judged(document, false));
        }
        let mut index = Index::judged(parse_lenient("")?, true);
        Arc::make_mut(&mut index.document).source = text;
        Ok(index)
    }

    /// Places it at `url`. Credentials in `url` and the caller's headers go to that origin.
    /// The credentials and the query count as secrets, so [`url`](Self::url) has neither.
    /// If `url` names an `llms-full.txt`, this implies [`full`](Self::full).
    ///
    /// The index of an imported collection stays where it was exported from.
    pub fn at(self, url: &Url) -> Index {
        if self.saved.is_some() {
            return self;
        }
        Index {
            is_full: self.is_full || location::file_name(url) == FULL,
            base: Some(url.clone().without_secrets().into()),
            placed_at: Some(url.clone()),
            ..self
        }
    }

    /// Says that redirects from `start` led to it, so that credentials and the caller's headers go
    /// to the origin of `start` and not to the index's.
    pub fn reached_from(self, start: &Url) -> Index {
        Index {
            start: Some(start.clone()),
            ..self
        }
    }

    /// Places it at the root of a [`Folder`](crate::fetch::Folder), which must then be the fetcher
    /// or stand in front of it. Only this permits relative links to name local files.
    pub fn in_folder(self) -> Index {
        if self.saved.is_some() {
            return self;
        }
        Index {
            base: Some(Location::folder()),
            ..self
        }
    }

    /// Marks it as an `llms-full.txt`: one finished document, whose links are not followed.
    pub fn full(self) -> Index {
        Index {
            is_full: true,
            ..self
        }
    }

    /// Fails unless the text is an index: Markdown with a title or entries, or if it is
    /// [`full`](Self::full) any that is not empty. HTML, a script, JSON and a robots.txt fail. Discovery and
    /// import apply this test.
    ///
    /// ```
    /// use llms_txt::{fetch::ErrorKind, index::Index, parse_lenient};
    ///
    /// let robots = Index::new(parse_lenient("# Crawlers\nUser-agent: *\n")?);
    /// assert_eq!(robots.validate().unwrap_err().kind(), ErrorKind::NotAnIndex);
    /// # Ok::<(), llms_txt::ParseError>(())
    /// ```
    pub fn validate(self) -> Result<Index, Error> {
        judge::check_index(self.document(), self.is_full).map(|()| self)
    }

    /// The parsed file.
    pub fn document(&self) -> &LlmsTxt {
        &self.document
    }

    /// Its URL, after any redirects, if it is on the web.
    pub fn url(&self) -> Option<&Url> {
        self.base()?.web()
    }

    /// How it was found, if by discovery.
    pub fn method(&self) -> Option<Method> {
        self.method
    }

    /// The root URL of each web origin that its entries name, once and in file order.
    pub fn origins(&self) -> Vec<Url> {
        let mut seen = std::collections::BTreeSet::new();
        (self.document.entries())
            .filter_map(|entry| Some(self.resolve(entry.url()).ok()?.web()?.with_path("/")))
            .filter(|root| seen.insert(root.clone()))
            .collect()
    }

    /// Reads `page`, which a request for `asked` led to, as the index or full text that is `wanted`.
    pub(crate) fn read(asked: &Url, wanted: Wanted, mut page: Page) -> Result<Index, Error> {
        let asked = Asked {
            wanted,
            location: &asked.clone().into(),
            name: "",
            index: None,
        };
        let (verdict, text) = judge::judge(&mut page, &asked)?;
        let too_large = |error| Error::new(ErrorKind::TooLarge, error).at(&page.location);
        let document = parse_lenient(text).map_err(too_large)?;
        Ok(Index::judged(document, verdict == Verdict::FullText).placed(&page.location))
    }

    /// The URL that the caller started from, if the caller gave one.
    pub(crate) fn start(&self) -> Option<&Url> {
        self.start.as_ref()
    }

    /// Like [`at`](Self::at), for a place that may be a file, and whose query is no secret.
    pub(crate) fn placed(self, place: &Location) -> Index {
        match place {
            Location::Web(url) => Index {
                base: Some(place.clone()),
                ..self.at(url)
            },
            Location::File(_) => Index {
                is_full: self.is_full || place.file_name() == FULL,
                base: Some(place.clone()),
                ..self
            },
        }
    }

    pub(crate) fn into_source(self) -> String {
        Arc::unwrap_or_clone(self.document).into()
    }

    /// Lets its entries lead to the `saved` documents, and no longer to the site.
    #[cfg(feature = "collection")]
    pub(crate) fn with_saved(self, saved: Arc<Saved>) -> Index {
        Index {
            saved: Some(saved),
            ..self
        }
    }

    pub(crate) fn saved(&self) -> Option<&Arc<Saved>> {
        self.saved.as_ref()
    }

    /// This is false only in a collection, for an `entry` that its export did not select.
    pub(crate) fn offers(&self, entry: FileEntry<'_>) -> bool {
        let Some(saved) = self.saved.as_ref().filter(|it| !it.was_cut_short) else {
            return true;
        };
        match self.resolve(entry.url()) {
            Ok(place) => saved.entry(&place).is_some(),
            Err(_) => saved.entries.contains_key(&*location::redact(entry.url())),
        }
    }

    pub(crate) fn is_in_folder(&self) -> bool {
        self.base().is_some_and(Location::is_file)
    }

    /// Where it is, on the web or in a folder.
    pub(crate) fn base(&self) -> Option<&Location> {
        self.base.as_ref()
    }

    /// Whether it is full text, by its name, its content or [`full`](Self::full).
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Where `link` leads.
    pub(crate) fn resolve(&self, link: &str) -> Result<Location, Error> {
        location::resolve(self.base(), link)
    }

    /// A session for following its links.
    pub(crate) fn session<T>(&self, options: &Options) -> Session<T> {
        let start = self.start.as_ref().or(self.placed_at.as_ref());
        let mut session = Session::new(options, start, self.url());
        session.in_folder = self.is_in_folder();
        session
    }
}

impl From<LlmsTxt> for Index {
    fn from(document: LlmsTxt) -> Index {
        Index::new(document)
    }
}
