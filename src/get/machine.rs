//! The state machine behind `get`: first the index, then the page, then the full text.

use std::sync::Arc;
use std::{fmt, mem};

use super::{Markdown, Source};
use crate::candidates::stem;
use crate::discover::Discovery;
use crate::expand::Representation;
use crate::expand::loader::{self, Content, Loader};

use crate::fetch::{
    Error, ErrorKind, Location, Machine, Options, Purpose, Response, Session, Step,
};
use crate::index::Index;
use crate::judge::{Wanted, address};
use crate::{MatchKind, Url, find_candidates_from, full};

/// An index rarely lists more forms of one page.
const MOST_ENTRIES: usize = 3;

/// The [`Machine`] behind [`get`](super::get), for other options or an async client.
///
/// ```
/// use llms_txt::fetch::{self, Options, Request, Response};
/// use llms_txt::{Url, get::Get};
///
/// # let client = |_: &Request| Ok(Response::new(200, "<html><h1>Knots</h1><p>Tie one."));
/// let url = Url::parse("https://example.com/knots")?;
/// let page = fetch::run(Get::new(&url, &Options::new().same_origin()), &client)?;
/// assert!(page.text.starts_with("# Knots"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Get {
    url: Url,
    stage: Stage,
    /// The places that are still to be tried, last first, each with its entry's name if it has one.
    places: Vec<(Url, Option<String>)>,
    full_places: Vec<Url>,
    /// The index, if it is itself full text.
    full_index: Option<Index>,
    /// The best text so far, or else the error that says most.
    result: Result<Markdown, Error>,
}

enum Stage {
    Index(Box<Discovery>),
    /// With the number of the last of `places` in the loader, once it is loading.
    Page(Box<Loader>, Option<usize>),
    /// With the place that is loading.
    FullText(Box<Session<()>>, Option<Url>),
    Done,
}

impl Get {
    /// Prepares to get the Markdown of the page at `url`.
    pub fn new(url: &Url, options: &Options) -> Get {
        let shown = url.clone().without_secrets();
        Get {
            url: url.clone().without_credentials(),
            stage: Stage::Index(Box::new(Discovery::new(url, options).full_text(false))),
            places: Vec::new(),
            full_places: Vec::new(),
            full_index: None,
            result: Err(Error::from(ErrorKind::Cancelled).at(&shown)),
        }
    }

    fn start_pages(&mut self, discovery: Discovery) -> Stage {
        let (index, full_places, session) = discovery.into_parts();
        self.full_places = full_places.into_iter().rev().collect();
        self.places = vec![(self.url.clone(), None)];
        let listing = index.as_ref().filter(|index| !index.is_full());
        if let Some((index, base)) = listing.zip(listing.and_then(Index::url)) {
            let entries = find_candidates_from(self.url.as_str(), index.document(), base);
            let entries = entries
                .iter()
                .filter(|it| it.kind() <= MatchKind::Extension);
            let entries = entries.filter_map(|it| Some((Url::parse(it.url()).ok()?, it.entry()?)));
            let entries = entries
                .filter(|(url, _)| is_same_page(url, &self.url))
                .take(MOST_ENTRIES);
            self.places.splice(
                ..0,
                entries.map(|(url, entry)| (url, Some(entry.name().to_owned()))),
            );
        }
        self.places.reverse();
        let loader = Loader::new(session.retag(), index.as_ref()).doubting();
        self.full_index = index.filter(Index::is_full);
        Stage::Page(Box::new(loader), None)
    }

    /// Takes in what the last of `places` gave, and tells whether nothing better can come.
    fn take_page(&mut self, result: Result<Content, Error>) -> bool {
        let Some((asked, name)) = self.places.pop() else {
            return false;
        };
        let content = match result {
            Ok(content) if address::leads_up(&asked.into(), &content.url) => {
                let error =
                    Error::new(ErrorKind::Absent, "the page redirects to this one above it");
                Err(error.at(&content.url))
            }
            other => other,
        };
        match content {
            Ok(content) => {
                let is_markdown = content.representation != Representation::Converted;
                let is_served = content.representation == Representation::AsServed;
                self.result = Ok(Markdown {
                    text: Arc::unwrap_or_clone(content.text),
                    url: content.url.as_url().clone(),
                    source: match name.is_some() && is_served {
                        true => Source::Entry,
                        false => Source::Page(content.representation),
                    },
                });
                return is_markdown;
            }
            Err(error) => self.note(error, name.is_none()),
        }
        false
    }

    /// Keeps `error` if it says more than the one so far: that a second try or a higher limit may
    /// help, or else why the page itself failed.
    fn note(&mut self, error: Error, is_own: bool) {
        if let Err(known) = &mut self.result
            && (known.kind() == ErrorKind::Cancelled
                || !known.is_mendable() && (is_own || error.is_mendable()))
        {
            *known = error;
        }
    }

    /// Looks for the page in the full `text` from `base`, and tells whether it is there.
    fn search(&mut self, text: &str, base: &Url) -> bool {
        let is_wanted = |page: &full::Page<'_>| {
            let url = page.url().and_then(|url| base.join(url).ok());
            url.is_some_and(|url| is_same_page(&url, &self.url))
        };
        let Some(page) = full::split(text).pages().find(is_wanted) else {
            return false;
        };
        self.result = Ok(Markdown {
            text: loader::cleaned([&page.markdown(), "\n"].concat()),
            url: base.clone(),
            source: Source::FullText,
        });
        true
    }

    fn start_full_text(&mut self, loader: Loader) -> Stage {
        let index = self.full_index.take();
        let own = index
            .as_ref()
            .and_then(|it| Some((it.document().source(), it.url()?)));
        match self.result.is_ok() || own.is_some_and(|(text, url)| self.search(text, url)) {
            true => Stage::Done,
            false => Stage::FullText(Box::new(loader.into_session().retag()), None),
        }
    }

    /// Goes on with `stage`. It gives the stage to go on with, and the step if one is due.
    fn advance(&mut self, stage: Stage) -> (Stage, Option<Step>) {
        match stage {
            Stage::Index(mut discovery) => match discovery.step() {
                Step::Done => (self.start_pages(*discovery), None),
                step => (Stage::Index(discovery), Some(step)),
            },
            Stage::Page(mut loader, None) => match self.places.last() {
                Some((url, name)) => {
                    let number =
                        loader.list(url.clone().into(), name.as_deref().unwrap_or_default());
                    (Stage::Page(loader, Some(number)), None)
                }
                None => (self.start_full_text(*loader), None),
            },
            Stage::Page(mut loader, Some(number)) => {
                loader.advance();
                match (loader.session().step(), loader.result(number)) {
                    (Step::Done, Some(result)) if !self.take_page(result.clone()) => {
                        (Stage::Page(loader, None), None)
                    }
                    (Step::Done, _) => (Stage::Done, None),
                    (step, _) => (Stage::Page(loader, Some(number)), Some(step)),
                }
            }
            Stage::FullText(mut session, None) => match self.full_places.pop() {
                Some(url) => {
                    session.load((), url.clone(), Purpose::Text);
                    (Stage::FullText(session, Some(url)), None)
                }
                None => (Stage::Done, None),
            },
            Stage::FullText(mut session, Some(url)) => {
                let Some(((), page)) = session.take() else {
                    let step = session.step();
                    return (Stage::FullText(session, Some(url)), Some(step));
                };
                match page.and_then(|page| Index::read(&url, Wanted::FullText, page)) {
                    Ok(full)
                        if self.search(full.document().source(), full.url().unwrap_or(&url)) =>
                    {
                        return (Stage::Done, None);
                    }
                    Ok(_) => {}
                    Err(error) => self.note(error, false),
                }
                (Stage::FullText(session, None), None)
            }
            Stage::Done => (Stage::Done, Some(Step::Done)),
        }
    }
}

/// Whether two URLs are forms of one page's address. A query, or a route in the fragment, may name
/// another page.
fn is_same_page(one: &Url, other: &Url) -> bool {
    let route = |url: &Url| address::route(&Location::Web(url.clone()));
    one.authority() == other.authority()
        && stem(one.path()) == stem(other.path())
        && one.query() == other.query()
        && route(one) == route(other)
}

impl Machine for Get {
    type Output = Result<Markdown, Error>;

    fn step(&mut self) -> Step {
        loop {
            let stage = mem::replace(&mut self.stage, Stage::Done);
            let step;
            (self.stage, step) = self.advance(stage);
            if let Some(step) = step {
                return step;
            }
        }
    }

    fn receive(&mut self, id: u64, result: Result<Response, Error>) {
        match &mut self.stage {
            Stage::Index(discovery) => discovery.receive(id, result),
            Stage::Page(loader, _) => loader.session().receive(id, result),
            Stage::FullText(session, _) => session.receive(id, result),
            Stage::Done => {}
        }
    }

    fn finish(self) -> Self::Output {
        self.result
    }
}

impl fmt::Debug for Get {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Get")
            .field("url", &self.url)
            .finish_non_exhaustive()
    }
}
