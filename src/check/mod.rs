//! Checks that the links of an index lead somewhere.
//!
//! ```
//! use llms_txt::fetch::{Request, Response};
//! use llms_txt::{check::check_links, discover::Index, lint::Code};
//!
//! let client = |_: &Request| Ok(Response::new(404, ""));
//! let index = Index::new(llms_txt::parse("# T\n## Docs\n- [A](https://example.com/a.md)\n")?);
//! let checked = check_links(&index, &client);
//! assert_eq!(checked.diagnostics[0].code(), Code::BrokenLink);
//! # Ok::<(), llms_txt::ParseError>(())
//! ```
//!
//! Every http(s) link is checked, in prose and under `## Optional` too. Each URL is asked for once,
//! and its response is [judged](crate::manual::responses) as in an expansion. Invalid URLs and other
//! schemes are left to [`lint`](crate::lint::lint).
//!
//! | Finding | When |
//! |---|---|
//! | `broken-link` | The page is missing or empty, whatever its status; an entry gives only a script shell; the server fails or cannot be reached; or redirects never end |
//! | `unverified-link` | The server will not say (such as 403, 429, 503 or a sign-in form), time runs out, the policy denies the request, or the link is relative and the index has no URL |
//! | `redirected-link` | The content is at another URL |
//! | `html-link` | An entry gives HTML although Markdown was asked for |
//!
//! If the proxy is down, or no certificate verifies, or no name resolves, the likely cause is this
//! computer. Those links get no finding, and [`Checked::local_fault`] says what happened. Ask
//! [`Checked::is_complete`] before you take an empty list of findings for success.
//!
//! To check a site before it is deployed, let a [`Folder`](crate::fetch::Folder) be the fetcher and
//! set [`LinkCheck::own_links_only`]. A folder finds a file of any type, and like a web server also
//! `guide.html` or `guide/index.html` for `guide`. A page's Markdown twin stands for the page.

mod checked;
mod machine;
mod verdict;

pub use checked::Checked;
pub use machine::LinkCheck;

use crate::fetch::{self, Fetch, Options};
use crate::index::Index;

/// Checks the links of `index` with the default [`Options`]. [`LinkCheck`] takes others.
pub fn check_links(index: &Index, fetcher: &(impl Fetch + Sync + ?Sized)) -> Checked {
    fetch::run(LinkCheck::new(index, &Options::new()), fetcher)
}
