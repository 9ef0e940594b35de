//! The state machine of discovery.

use std::collections::BTreeMap;
use std::fmt;

use super::places::places;
use super::{Attempt, Discovered, Sought};
use crate::Url;
use crate::fetch::{
    Downloaded, Error, ErrorKind, Machine, Options, Purpose, Response, Session, Step, location,
};
use crate::index::{FULL, INDEX, Index, Method};

/// The [`Machine`] behind [`discover`](super::discover), for other options or an async client.
///
/// ```
/// use llms_txt::{Url, discover::Discovery};
/// use llms_txt::fetch::{self, Options, Request, Response};
///
/// # let client = |_: &Request| Ok(Response::new(404, ""));
/// let url = Url::parse("https://example.com/docs/install")?;
/// let discovery = Discovery::new(&url, &Options::new().same_origin()).full_text(false);
/// let found = fetch::run(discovery, &client);
/// # assert_eq!(found.attempts.len(), 4);
/// # Ok::<(), llms_txt::UrlError>(())
/// ```
#[must_use]
pub struct Discovery {
    session: Session<(Url, Sought)>,
    start: Url,
    /// The start URL as it is asked for, and then the page's final URL.
    url: Url,
    /// `None` if the start URL is no page.
    page: Option<Probe<()>>,
    /// Until the page has loaded, these are a guess from the start URL.
    places: Vec<(Url, Method)>,
    indexes: BTreeMap<Url, Probe<Index>>,
    wants_full: bool,
    fulls: BTreeMap<Url, Probe<Downloaded>>,
}

/// `None` while it is loading.
type Probe<T> = Option<Result<T, Error>>;

impl Discovery {
    /// Prepares to find the index that covers the page at `url`.
    pub fn new(url: &Url, options: &Options) -> Discovery {
        let mut discovery = Discovery::exact(url, options).full_text(true);
        let url = &discovery.url;
        discovery.places = places(url, None, options.max_candidates);
        if ![INDEX, FULL].contains(&location::file_name(url)) {
            discovery.page = Some(None);
            let tag = (url.clone(), Sought::Page);
            discovery.session.load(tag, url.clone(), Purpose::Page);
        }
        discovery
    }

    /// Prepares to load the index at `url`, whatever its name, and to look nowhere else.
    pub fn exact(url: &Url, options: &Options) -> Discovery {
        let bare = url.clone().without_credentials().without_fragment();
        Discovery {
            session: Session::new(options, Some(url), None),
            start: url.clone(),
            places: vec![(bare.clone(), Method::Direct)],
            url: bare,
            page: None,
            indexes: BTreeMap::new(),
            wants_full: false,
            fulls: BTreeMap::new(),
        }
    }

    /// Whether to load `llms-full.txt` too. The default is yes, except after [`exact`](Self::exact).
    pub fn full_text(self, wants_full: bool) -> Discovery {
        Discovery { wants_full, ..self }
    }

    /// Files one result, if there is one.
    fn file_result(&mut self) -> bool {
        let Some(((url, sought), page)) = self.session.take() else {
            return false;
        };
        match sought {
            Sought::Page => {
                let page = page.map(|page| {
                    self.places = places(
                        page.location.as_url(),
                        Some(&page),
                        self.session.options().max_candidates,
                    );
                    self.url = page.location.as_url().clone();
                });
                self.page = Some(Some(page));
            }
            Sought::Index(_) => {
                let index = page.and_then(|page| Index::read(&url, page));
                self.indexes.insert(url, Some(index));
            }
            Sought::FullText => {
                let full = page.and_then(|page| {
                    Ok(Downloaded {
                        url: page.location.as_url().clone(),
                        text: Index::read(&url, page)?.into_source(),
                    })
                });
                self.fulls.insert(url, Some(full));
            }
        }
        true
    }

    /// The places up to the first that has given an index with a title: no later one can win.
    fn contenders(&self) -> &[(Url, Method)] {
        let has_title = |(url, _): &(Url, _)| self.index_at(url).is_some_and(has_title);
        let first = self.places.iter().position(has_title);
        first.map_or(&self.places, |first| &self.places[..=first])
    }

    fn index_at(&self, url: &Url) -> Option<&Index> {
        self.indexes.get(url)?.as_ref()?.as_ref().ok()
    }

    /// The place of the index with a title, or else of the first without.
    fn best(&self) -> Option<(&Url, Method, &Index)> {
        let found = self.contenders().iter();
        let found = found.filter_map(|(url, method)| Some((url, *method, self.index_at(url)?)));
        found.min_by_key(|(_, _, index)| !has_title(index))
    }

    /// Where `llms-full.txt` may be, up to the first place that has it.
    fn full_places(&self) -> Vec<Url> {
        let sibling = self
            .best()
            .and_then(|(_, _, index)| index.url()?.join(FULL).ok());
        let root = self.url.with_path(&format!("/{FULL}"));
        let mut places: Vec<_> = sibling.into_iter().chain([root]).collect();
        places.dedup();
        if matches!(self.fulls.get(&places[0]), Some(Some(Ok(_)))) {
            places.truncate(1);
        }
        places.retain(|_| self.wants_full);
        places
    }

    /// Starts the loads that are due, and tells whether anything is still missing.
    fn plan(&mut self) -> bool {
        let concurrency = self.session.options().concurrency;
        let mut contenders = self.contenders().to_vec();
        if self.page == Some(None) {
            // The page may redirect, so no more is guessed than travels beside it.
            contenders.truncate(concurrency - 1);
        }
        contenders.retain(|(url, _)| !matches!(self.indexes.get(url), Some(Some(_))));
        for (url, method) in contenders.iter().take(concurrency) {
            if self.indexes.insert(url.clone(), None).is_none() {
                self.session.load(
                    (url.clone(), Sought::Index(*method)),
                    url.clone(),
                    Purpose::Text,
                );
            }
        }
        // If only the root is left and nothing was found, its `llms-full.txt` is the likely one.
        let only_root = matches!(contenders[..], [(_, Method::Root)]) && self.best().is_none();
        if self.page == Some(None) || !(contenders.is_empty() || only_root) {
            return true;
        }
        let mut missing = self.full_places().into_iter();
        let missing = missing.find(|url| !matches!(self.fulls.get(url), Some(Some(_))));
        if let Some(url) = &missing
            && self.fulls.insert(url.clone(), None).is_none()
        {
            self.session
                .load((url.clone(), Sought::FullText), url.clone(), Purpose::Text);
        }
        only_root || missing.is_some()
    }
}

impl Machine for Discovery {
    type Output = Discovered;

    fn step(&mut self) -> Step {
        loop {
            while self.file_result() {}
            if !self.plan() {
                return Step::Done;
            }
            // A load that the policy denies has its result at once.
            if !self.file_result() {
                return self.session.step();
            }
        }
    }

    fn receive(&mut self, id: u64, result: Result<Response, Error>) {
        self.session.receive(id, result);
    }

    fn finish(mut self) -> Discovered {
        while self.file_result() {}
        let mut attempts = Vec::new();
        let start = self.start.clone().without_credentials().without_fragment();
        if self.page.is_some() {
            attempts.push(attempt(&start, Sought::Page, self.page.as_ref()));
        }
        let best = self.best();
        for (url, method) in self.contenders() {
            let mut attempt = attempt(url, Sought::Index(*method), self.indexes.get(url));
            if best.is_some_and(|(best, ..)| best != url) {
                let passed_over = || Error::new(ErrorKind::NotAnIndex, "no title").at(url);
                attempt.error.get_or_insert_with(passed_over);
            }
            attempts.push(attempt);
        }
        let index = best.map(|(_, method, index)| {
            let mut index = index.clone().reached_from(&self.start);
            index.method = Some(method);
            index
        });
        let mut full_text = None;
        for url in self.full_places() {
            attempts.push(attempt(&url, Sought::FullText, self.fulls.get(&url)));
            full_text = self.fulls.remove(&url).flatten().and_then(Result::ok);
        }
        for attempt in &mut attempts {
            if attempt.url.query() == self.start.query() {
                attempt.url = attempt.url.clone().without_secrets();
            }
            if let Some(error) = attempt
                .error
                .take_if(|it| it.location() == Some(start.as_str()))
            {
                attempt.error = Some(error.at(&attempt.url));
            }
        }
        Discovered {
            index,
            full_text,
            attempts,
        }
    }
}

fn has_title(index: &Index) -> bool {
    index.document().title().is_some()
}

fn attempt<T>(url: &Url, sought: Sought, probe: Option<&Probe<T>>) -> Attempt {
    let error = match probe {
        Some(Some(result)) => result.as_ref().err().cloned(),
        _ => Some(Error::from(ErrorKind::Cancelled).at(url)),
    };
    Attempt {
        url: url.clone(),
        sought,
        error,
    }
}

impl fmt::Debug for Discovery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Discovery")
            .field("start", &self.start)
            .field("places", &self.places)
            .finish_non_exhaustive()
    }
}
