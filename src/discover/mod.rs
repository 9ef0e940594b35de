//! Finds the `llms.txt` that covers a page.
//!
//! ```
//! use llms_txt::discover::discover;
//! use llms_txt::fetch::{Request, Response};
//!
//! let client = |request: &Request| Ok(match request.url().path() {
//!     "/docs/llms.txt" => Response::new(200, "# Docs\n"),
//!     _ => Response::new(404, ""),
//! });
//! let index = discover("https://example.com/docs/guide/install", &client)?.into_index()?;
//! assert_eq!(index.url().unwrap().as_str(), "https://example.com/docs/llms.txt");
//! assert_eq!(index.document().title(), Some("Docs"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where it looks
//!
//! 1. At the URL itself, if that names an `llms.txt`.
//! 2. Where the page points with `rel="describedby"`, in a `<link>` and then in its `Link` header.
//!    The target must end in `llms.txt` or have a Markdown `type`. `rel="llms-txt"` comes next.
//! 3. In each directory from the page's own outward, after the page's redirects. A last segment
//!    without an extension is tried as a directory first.
//! 4. At the root, which always has a place within [`Options::max_candidates`].
//! 5. If all those fail: where a link of any other `rel` points to an `llms.txt`, and then at
//!    `/.well-known/llms.txt`.
//!
//! The first text with a title wins, whatever its content type, if the
//! [judge](crate::manual::responses) takes it for an index. A list of links without a title is the
//! last resort. Some servers answer any path below a page with that page's Markdown, so a guess
//! below the page's own URL needs entries, and must not be the page's own text. A guess that is
//! not a list of links is also compared with the answer for a made-up name beside it. A page that
//! fails to load does not stop the search.
//!
//! `llms-full.txt` is sought beside the index, or without one in each of the page's directories,
//! and then at the root.
//!
//! Places are probed side by side, the first few while the page is still loading. The order above
//! decides, never the order of the responses. Places after the one that had the index are not
//! reported, and neither is an absent `/.well-known/llms.txt`.

mod guess;
mod machine;
mod places;

use std::fmt;

pub use crate::index::{Index, Method};
pub use machine::Discovery;

use crate::fetch::{self, Downloaded, Error, Fetch, Options};
use crate::{Url, UrlError, parse_lenient};

/// Finds the index that covers the page at `url`, with the default [`Options`].
/// It loads `llms-full.txt` only if there is no index. [`Discovery`] takes other settings.
pub fn discover(url: &str, fetcher: &(impl Fetch + Sync + ?Sized)) -> Result<Discovered, UrlError> {
    Ok(fetch::run(
        Discovery::new(&Url::parse(url)?, &Options::new()).full_text_without_index(),
        fetcher,
    ))
}

/// What discovery found. A site may have the index, the full text, both or neither.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Discovered {
    /// The index that covers the page.
    pub index: Option<Index>,
    /// The site's `llms-full.txt`, if it was sought.
    pub full_text: Option<Downloaded>,
    /// What was asked for and how it went, in order of precedence.
    pub attempts: Vec<Attempt>,
    start: Url,
}

impl Discovered {
    /// The index, or an error that lists the attempts.
    pub fn into_index(self) -> Result<Index, NotFound> {
        self.index.ok_or(NotFound {
            attempts: self.attempts,
        })
    }

    /// Like [`into_index`](Self::into_index), but a site that has only `llms-full.txt` gives that,
    /// as an index that [is full text](Index::is_full).
    pub fn into_index_or_full_text(mut self) -> Result<Index, NotFound> {
        let full = self.full_text.take().filter(|_| self.index.is_none());
        if let Some((Ok(doc), url)) = full.map(|full| (parse_lenient(full.text), full.url)) {
            let mut index = Index::new(doc).at(&url).full().reached_from(&self.start);
            index.passed_over = outage(&self.attempts);
            return Ok(index);
        }
        self.into_index()
    }
}

/// The first failure to load an index that a second try or a higher limit could mend, among the
/// places before the one that had an index.
fn outage(attempts: &[Attempt]) -> Option<Error> {
    let places = attempts
        .iter()
        .filter(|it| matches!(it.sought, Sought::Index(_)));
    let mut errors = places.map_while(|attempt| attempt.error.as_ref());
    errors.find(|error| error.is_mendable()).cloned()
}

/// One URL that discovery asked for. It displays as the URL and the outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempt {
    /// The URL before any redirect.
    pub url: Url,
    /// Why it was asked for.
    pub sought: Sought,
    /// Why it was of no use.
    pub error: Option<Error>,
}

/// What an [`Attempt`] was looking for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sought {
    /// The start page, for its links.
    Page,
    /// The index.
    Index(Method),
    /// `llms-full.txt`.
    FullText,
}

impl Sought {
    /// The name in kebab case: `page`, `full-text`, or for the index its [`Method::name`].
    pub fn name(self) -> &'static str {
        match self {
            Sought::Page => "page",
            Sought::Index(method) => method.name(),
            Sought::FullText => "full-text",
        }
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.error {
            None => write!(f, "{}: loaded", self.url),
            Some(error) if error.location() == Some(self.url.as_str()) => write!(f, "{error}"),
            Some(error) => write!(f, "{} -> {error}", self.url),
        }
    }
}

/// Discovery found no index. It displays each attempt on a line of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotFound {
    /// What was asked for, and why it failed.
    pub attempts: Vec<Attempt>,
}

impl fmt::Display for NotFound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no llms.txt found; tried:")?;
        self.attempts
            .iter()
            .try_for_each(|attempt| write!(f, "\n  {attempt}"))
    }
}

impl std::error::Error for NotFound {}
