//! The state machine of discovery.

use std::collections::BTreeMap;
use std::fmt;

use super::guess::{self, StartPage};
use super::places::{Place, full_places, places};
use super::{Attempt, Discovered, Sought, outage};
use crate::Url;
use crate::fetch::{
    Downloaded, Error, ErrorKind, Machine, Options, Purpose, Response, Session, Step, location,
};
use crate::index::{FULL, INDEX, Index, Method};
use crate::judge::Wanted;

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
    start_page: StartPage,
    /// `None` if the start URL names an index or full text, and so is not loaded as a page.
    page: Option<Probe<()>>,
    /// Until the page has loaded, these are a guess from the start URL.
    places: Vec<Place>,
    indexes: BTreeMap<Url, Probe<Index>>,
    wants_full: WantsFull,
    fulls: BTreeMap<Url, Probe<Downloaded>>,
}

#[derive(Clone, Copy, PartialEq)]
enum WantsFull {
    Never,
    WithoutIndex,
    Always,
}

/// `None` while it is loading.
type Probe<T> = Option<Result<T, Error>>;

impl Discovery {
    /// Prepares to find the index that covers the page at `url`.
    pub fn new(url: &Url, options: &Options) -> Discovery {
        let mut discovery = Discovery::exact(url, options).full_text(true);
        let url = &discovery.start_page.url;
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
            places: vec![Place {
                url: bare.clone(),
                method: Method::Direct,
                is_fallback: false,
            }],
            start_page: StartPage {
                url: bare,
                page: None,
            },
            page: None,
            indexes: BTreeMap::new(),
            wants_full: WantsFull::Never,
            fulls: BTreeMap::new(),
        }
    }

    /// Whether to load `llms-full.txt` too. The default is yes, except after [`exact`](Self::exact).
    pub fn full_text(self, wants_full: bool) -> Discovery {
        let wants_full = if wants_full {
            WantsFull::Always
        } else {
            WantsFull::Never
        };
        Discovery { wants_full, ..self }
    }

    /// Loads `llms-full.txt` only if there is no index, as [`discover`](super::discover) does.
    pub fn full_text_without_index(self) -> Discovery {
        Discovery {
            wants_full: WantsFull::WithoutIndex,
            ..self
        }
    }

    /// The index, the places where the full text may be, and the session for further requests.
    pub(crate) fn into_parts(self) -> (Option<Index>, Vec<Url>, Session<(Url, Sought)>) {
        let index = self.best().map(|(_, index)| index.clone());
        (index, self.all_full_places(), self.session)
    }

    /// Stores the next result, and tells whether there was one.
    fn file_result(&mut self) -> bool {
        let Some(((url, sought), page)) = self.session.take() else {
            return false;
        };
        match sought {
            Sought::Page => {
                let result = page.map(|page| {
                    let (url, limit) = (
                        page.location.as_url().clone(),
                        self.session.options().max_candidates,
                    );
                    self.places = places(&url, Some(&page), limit);
                    self.start_page = StartPage {
                        url,
                        page: Some(page),
                    };
                });
                self.page = Some(Some(result));
                self.check_guesses(|_| true);
            }
            Sought::Index(_) => {
                let index = page.and_then(|page| Index::read(&url, Wanted::Index, page));
                self.indexes.insert(url.clone(), Some(index));
                if self.page != Some(None) {
                    self.check_guesses(|place| place.url == url || guess::control(place) == url);
                }
            }
            Sought::FullText => {
                let full = page.and_then(|page| {
                    Ok(Downloaded {
                        url: page.location.as_url().clone(),
                        text: Index::read(&url, Wanted::FullText, page)?.into_source(),
                    })
                });
                self.fulls.insert(url, Some(full));
            }
        }
        true
    }

    /// Drops what was found at the places that have `news`, if it does not bear the guess out.
    fn check_guesses(&mut self, news: impl Fn(&Place) -> bool) {
        for place in self.places.iter().filter(|place| news(place)) {
            let control = self.index_at(&guess::control(place));
            let checked = self
                .index_at(&place.url)
                .map(|it| self.start_page.check(place, it, control));
            if let Some(Err(error)) = checked {
                self.indexes.insert(place.url.clone(), Some(Err(error)));
            }
        }
    }

    /// The places up to the first that has given an index with a title: no later one can win.
    fn contenders(&self) -> &[Place] {
        let has_title = |place: &Place| self.index_at(&place.url).is_some_and(has_title);
        let first = self.places.iter().position(has_title);
        first.map_or(&self.places, |first| &self.places[..=first])
    }

    fn index_at(&self, url: &Url) -> Option<&Index> {
        self.indexes.get(url)?.as_ref()?.as_ref().ok()
    }

    /// The place of the index with a title, or else of the first without.
    fn best(&self) -> Option<(&Place, &Index)> {
        let found = self.contenders().iter();
        let found = found.filter_map(|place| Some((place, self.index_at(&place.url)?)));
        found.min_by_key(|(_, index)| !has_title(index))
    }

    fn all_full_places(&self) -> Vec<Url> {
        let index = self.best().and_then(|(_, index)| index.url());
        full_places(
            &self.start_page.url,
            index,
            self.session.options().max_candidates,
        )
    }

    /// Where `llms-full.txt` is sought, up to the first place that has it.
    fn full_places(&self) -> Vec<Url> {
        let mut places = match self.wants_full {
            WantsFull::Always => self.all_full_places(),
            WantsFull::WithoutIndex if self.best().is_none() => self.all_full_places(),
            _ => Vec::new(),
        };
        let has_it = |url| matches!(self.fulls.get(url), Some(Some(Ok(_))));
        let first = places.iter().position(has_it);
        places.truncate(first.map_or(places.len(), |first| first + 1));
        places
    }

    /// Starts the loads that are due, and tells whether anything is still missing.
    fn plan(&mut self) -> bool {
        let concurrency = self.session.options().concurrency;
        let is_page_loading = self.page == Some(None);
        let mut missing = self.contenders().to_vec();
        if is_page_loading {
            // The page may redirect, so only the guesses that can load beside it are started.
            missing.truncate(concurrency - 1);
        }
        for place in missing.iter_mut().filter(|_| !is_page_loading) {
            if self
                .index_at(&place.url)
                .is_some_and(|it| guess::is_in_doubt(place, it))
            {
                place.url = guess::control(place);
            }
        }
        missing.retain(|place| !matches!(self.indexes.get(&place.url), Some(Some(_))));
        if is_page_loading || missing.iter().any(|place| !place.is_fallback) {
            missing.retain(|place| !place.is_fallback);
        }
        for Place { url, method, .. } in missing.iter().take(concurrency) {
            if self.indexes.insert(url.clone(), None).is_none() {
                let tag = (url.clone(), Sought::Index(*method));
                self.session.load(tag, url.clone(), Purpose::Text);
            }
        }
        // If only the root is left and nothing was found, its `llms-full.txt` is the likely one.
        let only_root = matches!(&missing[..], [only] if only.method == Method::Root)
            && self.best().is_none()
            && self.wants_full == WantsFull::Always;
        if is_page_loading || !(missing.is_empty() || only_root) {
            return true;
        }
        let mut places = self.full_places();
        if only_root {
            places.drain(..places.len() - 1);
        }
        let next = places
            .into_iter()
            .find(|url| !matches!(self.fulls.get(url), Some(Some(_))));
        if let Some(url) = &next
            && self.fulls.insert(url.clone(), None).is_none()
        {
            self.session
                .load((url.clone(), Sought::FullText), url.clone(), Purpose::Text);
        }
        only_root || next.is_some()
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
        for Place { url, method, .. } in self.contenders() {
            let mut attempt = attempt(url, Sought::Index(*method), self.indexes.get(url));
            if best.is_some_and(|(best, _)| best.url != *url) {
                let passed_over = || Error::new(ErrorKind::NotAnIndex, "it has no title").at(url);
                attempt.error.get_or_insert_with(passed_over);
            }
            // Few sites have a `/.well-known/llms.txt`, so its absence is not worth a line.
            let is_absent = attempt.error.as_ref().map(Error::kind) == Some(ErrorKind::Absent);
            if !(is_absent && *method == Method::WellKnown) {
                attempts.push(attempt);
            }
        }
        let index = best.map(|(place, index)| {
            let mut index = index.clone().reached_from(&self.start);
            index.method = Some(place.method);
            index.passed_over = outage(&attempts);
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
            start: self.start,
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
