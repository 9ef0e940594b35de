//! What every machine does alike: the policy, limits, redirects, retries and secrets.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::job::Job;
use super::pace::{AfterRefusal, BACKOFF, RETRIES};
use super::queue::{Flight, Queue};
use super::request::check_size;
use super::{Error, ErrorKind, Event, Options, Page, Progress, Purpose, Request, Response, Step};
use super::{Location, Setting, Validators, header, location};
use crate::Url;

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
        let query = start.and_then(Url::query).filter(|_| index.is_none());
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

    pub(crate) fn receive(&mut self, id: u64, result: Result<Response, Error>) {
        let is_served = result.as_ref().is_ok_and(|response| response.status != 429);
        let Some(flight) = self.queue.end(id, is_served) else {
            return;
        };
        match result {
            Ok(response) if is_served => {
                let mut job = flight.job;
                job.retry = None;
                match self.advance(&mut job, response).transpose() {
                    Some(result) => self.conclude(job, result),
                    None => self.queue.push_front(job),
                }
            }
            Ok(response) => self.refused(flight, header::retry_after(&response)),
            Err(error) if error.kind() == ErrorKind::Cancelled => self.given_back(flight, error),
            Err(error) => self.conclude(flight.job, Err(error)),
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

    /// Handles status 429. `asked` is the wait that the server asks for.
    fn refused(&mut self, flight: Flight<T>, asked: Option<Duration>) {
        let next = self.queue.slow_down(&flight, asked, self.options.timeout);
        let (mut job, error) = (flight.job, self.refusal(429, asked));
        if next == AfterRefusal::Retry {
            // It goes last, so that the others show whether the server still serves.
            job.retry = Some((Duration::ZERO, error));
            return self.queue.push_back(job);
        }
        let url = job.location.as_url().clone();
        self.conclude(job, Err(error.clone()));
        if next == AfterRefusal::FailAll {
            let error = error.and("as were the requests before it");
            self.fail_waiting(|job| job.location.as_url().same_origin(&url), &error);
        }
    }

    /// The error for a busy server's `status`.
    fn refusal(&self, status: u16, asked: Option<Duration>) -> Error {
        match asked.filter(|&wait| wait > self.options.timeout) {
            Some(wait) => Error::from_status(status)
                .and(format_args!(
                    "asking for a wait of {} s",
                    wait.as_secs_f64()
                ))
                .with_setting(Setting::Timeout),
            None => Error::from_status(status),
        }
    }

    /// Handles a request that the driver or the fetcher has answered as cancelled.
    fn given_back(&mut self, mut flight: Flight<T>, cancelled: Error) {
        if let Err(error) = self.may_go_on() {
            return self.conclude(flight.job, Err(error));
        }
        if flight.is_postponed() {
            return self.queue.push_front(flight.job);
        }
        self.queue.can_wait &= flight.delay.is_none();
        match flight.job.retry.take() {
            Some((_, refusal)) => self.conclude(flight.job, Err(refusal)),
            None if flight.delay.is_some() => self.queue.push_front(flight.job),
            None => self.conclude(flight.job, Err(cancelled)),
        }
    }

    /// The page, or `None` if `job` needs another request.
    fn advance(&mut self, job: &mut Job<T>, mut response: Response) -> Result<Option<Page>, Error> {
        let final_url = response.final_url.take();
        if let Some(url) = final_url.filter(|url| url.identity() != job.location.identity()) {
            let target = Location::from(url);
            if job.location.is_file() && target.is_file() {
                // The folder served a twin. No link leads there, so there is none to resolve.
                job.location = target.without_fragment();
            } else {
                self.redirect(job, target.as_url().as_str(), None)?;
            }
        }
        let status = response.status;
        if let (301..=303 | 307 | 308, Some(target)) = (status, response.values("location").next())
        {
            return self.redirect(job, target, None).map(|()| None);
        }
        if status == 304 && job.conditions().next().is_some() {
            return Err(ErrorKind::NotModified.into());
        }
        if status == 503 {
            let (asked, timeout) = (header::retry_after(&response), self.options.timeout);
            let delay = asked.unwrap_or((BACKOFF * (1 << job.retries)).min(timeout));
            let error = self.refusal(status, asked);
            if job.retries == RETRIES || delay > timeout {
                return Err(error);
            }
            job.retries += 1;
            job.retry = Some((delay, error));
            return Ok(None);
        }
        if !matches!(status, 200 | 201 | 203 | 207..300) {
            return Err(Error::from_status(status));
        }
        let length = response.body.len();
        check_size(
            length,
            self.options.max_response_bytes,
            Setting::MaxResponseBytes,
        )?;
        if job.purpose != Purpose::Existence {
            self.bytes = self.bytes.saturating_add(length);
        }
        self.check_total()?;
        let mut page = Page::new(job.location.clone(), response);
        if let Some(target) = page.refresh() {
            return self
                .redirect(job, target, Some(&page.base()))
                .map(|()| None);
        }
        if job.secret_query().is_some() {
            page.location = job.shown();
        }
        Ok(Some(page))
    }

    fn redirect(&self, job: &mut Job<T>, to: &str, base: Option<&Location>) -> Result<(), Error> {
        let from = base.unwrap_or(&job.location).as_url();
        let published = self
            .options
            .preview
            .as_ref()
            .and_then(|it| it.redirect(from, to));
        let to = published.as_ref().map_or(to, Url::as_str);
        job.redirect(to, base, self.options.max_redirects)?;
        self.permit(&job.location)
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
