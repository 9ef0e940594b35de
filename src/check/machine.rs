//! The state machine of a link check.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;

use super::Checked;
use super::verdict::{self, Target};
use crate::expand::loader::Loader;
use crate::fetch::{Error, ErrorKind, Location, Machine, Obstacle, Options, Response, Step};
use crate::index::Index;
use crate::judge::address;
use crate::lint::ignore::Ignored;
use crate::lint::{Code, Diagnostic};
use crate::{Url, UrlError};

/// The [`Machine`] behind [`check_links`](super::check_links). It keeps no whole page, so
/// [`Options::max_total_bytes`] does not apply.
#[must_use]
pub struct LinkCheck {
    index: Index,
    loader: Loader,
    own_only: bool,
    /// They are listed at the first step.
    links: Option<Vec<Link>>,
    /// Each URL with its number in the loader.
    targets: Vec<Result<(Location, usize), Error>>,
    checked: Checked,
}

struct Link {
    /// Of its URL.
    span: Range<usize>,
    is_entry: bool,
    target: usize,
}

impl LinkCheck {
    /// Prepares to check the links of `index`.
    pub fn new(index: &Index, options: &Options) -> LinkCheck {
        LinkCheck {
            index: index.clone(),
            loader: Loader::new(index.session(options), Some(index)).only_checking(),
            own_only: false,
            links: None,
            targets: Vec::new(),
            checked: Checked::default(),
        }
    }

    /// Whether to check only the links that lead into or beneath the index's own directory.
    pub fn own_links_only(self, own_only: bool) -> LinkCheck {
        LinkCheck { own_only, ..self }
    }

    fn start(&mut self) -> Vec<Link> {
        let (index, options) = (&self.index, self.loader.session().options().clone());
        let entries = index.document().entries();
        let names: HashMap<_, _> = entries.map(|it| (it.url_span(), it.name())).collect();
        let mut numbers = HashMap::new();
        // These are hashes, since the URLs could each hold a copy of a long base.
        let mut over_limit = HashSet::new();
        let mut links = Vec::new();
        for link in index.document().links() {
            let is_web_link = matches!(Url::check(link.url()), Ok(()) | Err(UrlError::Relative));
            if !is_web_link || link.url().starts_with('#') {
                continue;
            }
            let place = index
                .resolve(link.url())
                .map_err(|error| error.worded_for(&options));
            let is_own = |it: &Location| {
                index
                    .base()
                    .is_some_and(|base| it.path_beneath(base).is_some())
            };
            if self.own_only && place.as_ref().is_ok_and(|place| !is_own(place)) {
                self.checked.foreign += 1;
                continue;
            }
            let identity = place.as_ref().map_or(link.url(), address::identity);
            let (span, next) = (link.url_span(), self.targets.len());
            let name = names.get(&span).copied();
            let target = match numbers.get(identity) {
                Some(&known) => known,
                None if next >= options.max_entries => {
                    over_limit.insert(numbers.hasher().hash_one(identity));
                    continue;
                }
                None => {
                    numbers.insert(identity.to_owned(), next);
                    let name = name.unwrap_or(link.name());
                    let listed = place.map(|it| (it.clone(), self.loader.list(it, name)));
                    self.targets.push(listed);
                    next
                }
            };
            links.push(Link {
                span,
                is_entry: name.is_some(),
                target,
            });
        }
        self.checked.over_limit = over_limit.len();
        links
    }

    fn advance(&mut self) {
        if self.links.is_none() {
            self.links = Some(self.start());
        }
        self.loader.advance();
    }

    fn target(&self, listed: &Result<(Location, usize), Error>) -> Target {
        let result = |(_, number): (_, usize)| {
            let result = self.loader.result(number).cloned();
            result.unwrap_or_else(|| Err(ErrorKind::Cancelled.into()))
        };
        Target {
            location: listed.as_ref().ok().map(|(location, _)| location.clone()),
            result: listed.clone().and_then(result),
        }
    }
}

impl Machine for LinkCheck {
    type Output = Checked;

    fn step(&mut self) -> Step {
        self.advance();
        self.loader.session().step()
    }

    fn receive(&mut self, id: u64, result: Result<Response, Error>) {
        self.loader.session().receive(id, result);
    }

    fn finish(mut self) -> Checked {
        self.advance();
        let targets: Vec<_> = self.targets.iter().map(|it| self.target(it)).collect();
        let mut local = vec![
            Obstacle::Proxy,
            Obstacle::UnknownAuthority,
            Obstacle::NameLookup,
        ];
        local.retain(|&obstacle| verdict::is_local(obstacle, &targets));
        let is_unreached = |it: &&Target| it.obstacle().is_some_and(|it| local.contains(&it));
        let mut checked = self.checked;
        let unreached = || targets.iter().filter(is_unreached);
        checked.local_fault = unreached().find_map(|it| it.result.clone().err());
        checked.unreached = unreached().count();
        checked.checked = targets.iter().filter(|it| it.was_asked()).count() - checked.unreached;
        let ignored = Ignored::read(self.index.document());
        let mut counted = HashSet::new();
        for link in self.links.unwrap_or_default() {
            let target = Some(&targets[link.target]).filter(|it| !is_unreached(it));
            for (code, message) in target
                .map(|it| it.findings(link.is_entry))
                .unwrap_or_default()
            {
                let finding = Diagnostic::new(code, link.span.clone(), message);
                let is_new = counted.insert((link.target, code));
                checked.broken += usize::from(is_new && code == Code::BrokenLink);
                checked.unverified += usize::from(is_new && code == Code::UnverifiedLink);
                checked
                    .diagnostics
                    .extend(Some(finding).filter(|it| !ignored.covers(it)));
            }
        }
        checked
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
