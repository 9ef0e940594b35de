//! What every machine does alike: the policy, limits, redirects, retries and secrets.

mod job;
mod pace;
mod queue;
mod receive;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::request::check_size;
use super::{Error, ErrorKind, Event, Options, Page, Progress, Purpose, Request, Step};
use super::{Location, Setting, Validators, header, location};
use crate::Url;
use job::Job;
use queue::Queue;

/// Turns "load this URL" into requests, and their results into pages.
///
/// A machine owns one. It calls [`Session::load`] with a tag of its choice, forwards
/// [`Session::receive`], and before each [`Session::step`] handles all that [`Session::take`] gives.
///
/// No page's location, error or progress report has the query of the start URL or of a redirect.
pub(crate) struct Session<T> {
    options: Options,
    /// The URLs whose origins count as the same: the start's, the index's and a preview's.
    own: Vec<Url>,
    /// The start URL and a preview's, each with the secret headers that go to its origin.
    secret_headers: Vec<(Url, Vec<(String, String)>)>,
    /// The start URL's query. A session for an index has none, since it loads only published links.
    pub(crate) secret_query: Option<String>,
    /// Whether the index is in a folder. Nothing else permits a file.
    pub(crate) in_folder: bool,
    /// For an export from a folder: the place whose directory the folder answers for.
    pub(crate) confined_to: Option<Location>,
    queue: Queue<T>,
    results: VecDeque<(T, Result<Page, Error>)>,
    wanted: usize,
    finished: usize,
    bytes: usize,
    ended: SetOnDrop,
}

/// Tells requests that are still in flight that their results are no longer wanted.
#[derive(Default)]
struct SetOnDrop(Arc<AtomicBool>);

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl<T> Session<T> {
    /// The caller's headers and the credentials in `start` go to its origin alone.
    pub(crate) fn new(options: &Options, start: Option<&Url>, index: Option<&Url>) -> Session<T> {
        let preview = options.preview.as_ref().map(|it| &it.preview);
        let with_headers = |url: &Url| {
            let mut headers = options.headers.clone();
            if let Some(credentials) = url.credentials()
                && !(headers.iter()).any(|(name, _)| name.eq_ignore_ascii_case("authorization"))
            {
                let value = header::basic_authorization(credentials);
                headers.push(("Authorization".into(), value));
            }
            (url.clone(), headers)
        };
        let query = start
            .and_then(Url::query)
            .filter(|query| index.is_none() && !query.is_empty());
        Session {
            options: options.clone(),
            own: start
                .into_iter()
                .chain(index)
                .chain(preview)
                .cloned()
                .collect(),
            secret_headers: start.into_iter().chain(preview).map(with_headers).collect(),
            secret_query: query.map(str::to_owned),
            in_folder: false,
            confined_to: None,
            queue: Queue::new(),
            results: VecDeque::new(),
            wanted: 0,
            finished: 0,
            bytes: 0,
            ended: SetOnDrop::default(),
        }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// A session for the next stage of a workflow, with the same limits, pace and secrets. What
    /// has not been taken yet is dropped, and its requests are cancelled.
    pub(crate) fn retag<U>(self) -> Session<U> {
        Session {
            options: self.options,
            own: self.own,
            secret_headers: self.secret_headers,
            secret_query: self.secret_query,
            in_folder: self.in_folder,
            confined_to: self.confined_to,
            queue: self.queue.emptied(),
            results: VecDeque::new(),
            wanted: self.finished,
            finished: self.finished,
            bytes: self.bytes,
            ended: SetOnDrop::default(),
        }
    }

    /// Asks for `location`. Exactly one result will bear `tag`.
    pub(crate) fn load(&mut self, tag: T, location: impl Into<Location>, purpose: Purpose) {
        if let Some(job) = self.admit(tag, location.into(), purpose) {
            self.queue.push_back(job);
        }
    }

    /// Like [`Session::load`], but ahead of all that waits.
    pub(crate) fn load_next(&mut self, tag: T, location: impl Into<Location>, purpose: Purpose) {
        if let Some(job) = self.admit(tag, location.into(), purpose) {
            self.queue.push_front(job);
        }
    }

    /// Like [`Session::load`], for a resource of which a copy is saved. If the request reaches
    /// `saved_from` again and the copy is current, the result is [`ErrorKind::NotModified`].
    pub(crate) fn load_if_changed(
        &mut self,
        tag: T,
        location: impl Into<Location>,
        purpose: Purpose,
        (saved_from, validators): (Location, Validators),
    ) {
        if let Some(mut job) = self.admit(tag, location.into(), purpose) {
            job.saved = Some(Box::new((saved_from, validators)));
            self.queue.push_back(job);
        }
    }

    /// The next resource that has loaded or failed.
    pub(crate) fn take(&mut self) -> Option<(T, Result<Page, Error>)> {
        if self.results.is_empty()
            && let Err(error) = self.may_go_on()
        {
            self.ended.0.store(true, Ordering::Relaxed);
            self.fail_waiting(|_| true, &error);
        }
        self.results.pop_front()
    }

    pub(crate) fn step(&mut self) -> Step {
        if self.queue.in_flight() < self.options.concurrency
            && let Some((id, flight)) = self.queue.start(self.options.timeout)
        {
            let previewed = in_preview(&self.options, &flight.job.location);
            let location = previewed.map_or_else(|| flight.job.location.clone(), Location::Web);
            let mut secret = self.secret_headers.iter();
            let secret = secret.find(|(url, _)| url.same_origin(location.as_url()));
            let secret = secret.into_iter().flat_map(|(_, headers)| headers).cloned();
            let request = Request {
                id,
                purpose: flight.job.purpose,
                headers: secret.chain(flight.job.conditions()).collect(),
                delay: flight.delay,
                postponed: Some(flight.postponed.clone()),
                cancel: [Some(self.ended.0.clone()), self.options.cancel.clone()],
                ..Request::bare(location, &self.options)
            };
            if self.options.observer.is_some() {
                let shown = flight.job.shown();
                self.report(&shown, Event::Requested);
            }
            return Step::Fetch(request);
        }
        match self.queue.in_flight() {
            0 => Step::Done,
            _ => Step::Wait,
        }
    }

    /// A job for `location`, unless the policy denies it.
    fn admit(&mut self, tag: T, location: Location, purpose: Purpose) -> Option<Job<T>> {
        let job = Job::new(tag, location, purpose, self.secret_query.as_deref());
        self.wanted += 1;
        if let Err(error) = self.permit(&job.location) {
            self.conclude(job, Err(error));
            return None;
        }
        Some(job)
    }

    fn permit(&self, place: &Location) -> Result<(), Error> {
        place.check_length()?;
        match (&self.confined_to, place) {
            (Some(base), _) if place.path_beneath(base).is_none() => {
                Err(location::denied("an export from a folder makes no request"))
            }
            (_, Location::Web(url)) => {
                let previewed = in_preview(&self.options, place);
                self.options
                    .policy
                    .check(previewed.as_ref().unwrap_or(url), &self.own)
            }
            _ if self.in_folder => Ok(()),
            _ => Err(location::denied("the index is not in a folder")),
        }
    }

    fn may_go_on(&self) -> Result<(), Error> {
        match &self.options.cancel {
            Some(flag) if flag.load(Ordering::Relaxed) => Err(ErrorKind::Cancelled.into()),
            _ => self.check_total(),
        }
    }

    fn check_total(&self) -> Result<(), Error> {
        check_size(
            self.bytes,
            self.options.max_total_bytes,
            Setting::MaxTotalBytes,
        )
    }

    fn fail_waiting(&mut self, fails: impl Fn(&Job<T>) -> bool, error: &Error) {
        for job in self.queue.remove(fails) {
            self.conclude(job, Err(error.clone()));
        }
    }

    fn conclude(&mut self, job: Job<T>, result: Result<Page, Error>) {
        let result = result.map_err(|error| {
            let error = error.at(&job.shown()).worded_for(&self.options);
            job.secret_query()
                .into_iter()
                .fold(error, Error::without_query)
        });
        self.finished += 1;
        match &result {
            Ok(page) => self.report(&page.location, Event::Loaded { bytes: page.len() }),
            Err(error) => self.report(&job.shown(), Event::Failed(error)),
        }
        self.results.push_back((job.tag, result));
    }

    fn report(&self, location: &Location, event: Event<'_>) {
        if let Some(observer) = &self.options.observer {
            observer(Progress {
                event,
                location: &location.to_string(),
                finished: self.finished,
                total: self.wanted,
            });
        }
    }
}

/// Where `place` is asked for, if a preview stands in for it.
fn in_preview(options: &Options, place: &Location) -> Option<Url> {
    options.preview.as_ref()?.url_for(place.web()?)
}
