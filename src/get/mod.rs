//! Gets the Markdown of one page, from the best place that its site has.
//!
//! ```
//! use llms_txt::fetch::{Request, Response};
//! use llms_txt::get::{Source, get};
//!
//! let client = |request: &Request| Ok(match request.url().path() {
//!     "/llms.txt" => Response::new(200, "# Kites\n## Docs\n- [Knots](knots.md)\n"),
//!     "/knots.md" => Response::new(200, "# Knots\n\nTie a lark's head.\n"),
//!     _ => Response::new(404, ""),
//! });
//! let page = get("https://example.com/knots", &client)?;
//! assert_eq!(page.text, "# Knots\n\nTie a lark's head.\n");
//! assert_eq!((page.source, page.url.path()), (Source::Entry, "/knots.md"));
//! assert!(get("https://example.com/knots/bowline", &client).is_err());
//! # Ok::<(), llms_txt::fetch::Error>(())
//! ```
//!
//! The text is the first of these that the [judge](crate::manual::responses) takes for content:
//!
//! 1. Markdown from an entry of the index that [matches](crate::MatchKind) the URL exactly or but
//!    for its ending. The entry must have the same query.
//! 2. What the page itself offers: Markdown on request, its declared alternate, or its twin.
//! 3. The page's HTML, converted.
//! 4. The page with that URL in the site's `llms-full.txt`.
//!
//! A neighbour or a parent never stands in for the page, even if the server redirects to the
//! parent or gives its home page for any path. The text is [cleaned](crate::expand#cleaning) as in an expansion.

mod machine;

use std::fmt;

pub use machine::Get;

use crate::Url;
use crate::expand::Representation;
use crate::fetch::{self, Error, Fetch, Options};

/// Gets the Markdown of the page at `url`, with the default [`Options`]. [`Get`] takes others.
///
/// # Errors
///
/// `url` is not an http(s) URL, or no place has the page. The error is then the page's own, unless
/// an outage or a limit closed another place.
pub fn get(url: &str, fetcher: &(impl Fetch + Sync + ?Sized)) -> Result<Markdown, Error> {
    fetch::run(Get::new(&Url::parse(url)?, &Options::new()), fetcher)
}

/// The Markdown of a page, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Markdown {
    /// The cleaned text.
    pub text: String,
    /// The URL that gave it, after redirects and without a secret query.
    pub url: Url,
    /// How that URL was found.
    pub source: Source,
}

/// Where [`get`] found a page. It displays as a phrase, such as `the index's entry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// The index lists it.
    Entry,
    /// The page itself gave it, in this way.
    Page(Representation),
    /// It is one page of the site's full text.
    FullText,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Source::Entry => "the index's entry",
            Source::Page(Representation::AsServed) => "the page as it is served",
            Source::Page(Representation::Alternate) => "the page's declared alternate",
            Source::Page(Representation::Twin) => "the page's Markdown twin",
            Source::Page(Representation::Converted) => "the page's HTML, converted",
            Source::FullText => "its page in the full text",
        })
    }
}
