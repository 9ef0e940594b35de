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
//! Every http(s) link is checked, in prose and under `## Optional` too, with one GET for each URL.
//! Invalid URLs and other schemes are left to [`lint`](crate::lint::lint).
//!
//! | Finding | When |
//! |---|---|
//! | `broken-link` | Nothing is there, the server fails or cannot be reached, or redirects never end |
//! | `unverified-link` | The server will not say (such as 403, 429 or 503), time runs out, the policy denies the request, or the link is relative and the index has no place |
//! | `redirected-link` | The content is at another URL |
//! | `html-link` | An entry gives HTML although Markdown was asked for |
//!
//! To check a site before it is deployed, let a [`Folder`](crate::fetch::Folder) be the fetcher and
//! set [`LinkCheck::own_links_only`]. A folder finds a file of any type, and like a web server also
//! `guide.html` or `guide/index.html` for `guide`. A page's Markdown twin stands for the page.

mod verdict;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;

use crate::fetch::{
    self, Error, ErrorKind, Fetch, Location, Machine, Options, Purpose, Response, Session, Step,
};
use crate::index::Index;
use crate::lint::Diagnostic;
use crate::{Url, UrlError};

use verdict::Verdict;

/// Checks the links of `index` with the default [`Options`]. [`LinkCheck`] takes others.
pub fn check_links(index: &Index, fetcher: &(impl Fetch + Sync + ?Sized)) -> Checked {
    fetch::run(LinkCheck::new(index, &Options::new()), fetcher)
}

/// What a link check found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The findings in file order, each with the span of a link's URL.
    pub diagnostics: Vec<Diagnostic>,
    /// How many different URLs were past [`Options::max_entries`], and so not checked.
    pub over_limit: usize,
    /// How many links [`LinkCheck::own_links_only`] left out.
    pub foreign: usize,
}

/// The [`Machine`] behind [`check_links`]. It keeps no body, so [`Options::max_total_bytes`] does
/// not apply.
#[must_use]
pub struct LinkCheck {
    index: Index,
    session: Session<usize>,
    own_only: bool,
    /// The span of each link's URL, and the number of its target. It is made at the first step.
    links: Option<Vec<(Range<usize>, usize)>>,
    targets: Vec<(Option<Location>, Verdict)>,
    checked: Checked,
}

impl LinkCheck {
    /// Prepares to check the links of `index`.
    pub fn new(index: &Index, options: &Options) -> LinkCheck {
        LinkCheck {
            index: index.clone(),
            session: index.session(options),
            own_only: false,
            links: None,
            targets: Vec::new(),
            checked: Checked {
                diagnostics: Vec::new(),
                over_limit: 0,
                foreign: 0,
            },
        }
    }

    /// Whether to check only the links that lead into or beneath the index's own directory.
    pub fn own_links_only(self, own_only: bool) -> LinkCheck {
        LinkCheck { own_only, ..self }
    }

    fn start(&mut self) -> Vec<(Range<usize>, usize)> {
        let mut numbers = HashMap::new();
        // Hashes, since a long base would be copied into each of any number of URLs.
        let mut over_limit = HashSet::new();
        let mut links = Vec::new();
        for link in self.index.document().links() {
            if link.url().starts_with('#')
                || !matches!(Url::check(link.url()), Ok(()) | Err(UrlError::Relative))
            {
                continue;
            }
            let url = self
                .index
                .resolve(link.url())
                .map(Location::without_fragment);
            let is_own = |url: &Location| {
                self.index
                    .base()
                    .is_some_and(|base| url.path_beneath(base).is_some())
            };
            if self.own_only && url.as_ref().is_ok_and(|url| !is_own(url)) {
                self.checked.foreign += 1;
                continue;
            }
            let (identity, next) = (
                url.as_ref().map_or(link.url(), Location::identity),
                self.targets.len(),
            );
            if let Some(&known) = numbers.get(identity) {
                links.push((link.url_span(), known));
            } else if next >= self.session.options().max_entries {
                over_limit.insert(numbers.hasher().hash_one(identity));
            } else {
                numbers.insert(identity.to_owned(), next);
                links.push((link.url_span(), next));
                let error = url
                    .as_ref()
                    .err()
                    .cloned()
                    .unwrap_or(ErrorKind::Cancelled.into())
                    .worded_for(self.session.options());
                self.targets
                    .push((url.clone().ok(), Verdict::Failed(error)));
                url.into_iter()
                    .for_each(|url| self.session.load(next, url, Purpose::Existence));
            }
        }
        self.checked.over_limit = over_limit.len();
        links
    }

    fn advance(&mut self) {
        if self.links.is_none() {
            self.links = Some(self.start());
        }
        while let Some((target, result)) = self.session.take() {
            self.targets[target].1 = Verdict::of(result);
        }
    }
}

impl Machine for LinkCheck {
    type Output = Checked;

    fn step(&mut self) -> Step {
        self.advance();
        self.session.step()
    }

    fn receive(&mut self, id: u64, result: Result<Response, Error>) {
        self.session.receive(id, result);
    }

    fn finish(mut self) -> Checked {
        self.advance();
        for (span, target) in self.links.unwrap_or_default() {
            let entry = self.index.document().entry_at(span.start);
            let is_entry = entry.is_some_and(|entry| entry.url_span() == span);
            let (url, verdict) = &self.targets[target];
            let findings = verdict.findings(url.as_ref(), is_entry).into_iter();
            let findings =
                findings.map(|(code, message)| Diagnostic::new(code, span.clone(), message));
            self.checked.diagnostics.extend(findings);
        }
        self.checked
    }
}

impl fmt::Debug for LinkCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LinkCheck")
            .field("index", &self.index)
            .field("own_only", &self.own_only)
            .finish_non_exhaustive()
    }
}
