//! What every machine does alike: the policy, limits, redirects and retries.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::exchange::check_size;
use super::{Error, ErrorKind, Event, Options, Page, Progress, Purpose, Request, Response, Step};
use super::{Location, header, location};
use crate::Url;

const RETRIES: u32 = 2;
/// The wait before the first retry if the server names none. It doubles for the second.
const BACKOFF: Duration = Duration::from_millis(500);

/// Turns "load this URL" into requests, and their results into pages.
///
/// A machine owns one. It calls [`Session::load`] with a tag of its choice, forwards
/// [`Session::receive`], and before each [`Session::step`] handles all that [`Session::take`] gives.
pub(crate) struct Session<T> {
    options: Options,
    /// The start URL, to whose origin the secrets go, and the index's URL. Without a start URL
    /// there are no secrets.
    own: Vec<Url>,
    secrets: Arc<[(String, String)]>,
    /// Whether the index is in a folder. Nothing else permits a file.
    pub(crate) in_folder: bool,
    /// For an export from a folder: the place whose directory the folder answers for.
    pub(crate) confined_to: Option<Location>,
    waiting: VecDeque<Job<T>>,
    in_flight: BTreeMap<u64, Job<T>>,
    results: VecDeque<(T, Result<Page, Error>)>,
    requests: u64,
    wanted: usize,
    finished: usize,
    bytes: usize,
    ended: SetOnDrop,
}

/// One resource on its way through redirects and retries.
struct Job<T> {
    tag: T,
    location: Location,
    purpose: Purpose,
    hops: usize,
    retries: u32,
    /// If the next request is a retry: the wait, and the refusal that stands without it.
    retry: Option<(Duration, Error)>,
}

/// Tells requests that are still in flight that their machine is gone.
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
        let mut secrets = start.map_or_else(Vec::new, |_| options.headers.clone());
        if let Some(credentials) = start.and_then(Url::credentials)
            && !secrets
                .iter()
                .any(|(name, _)| name.eq_ignore_ascii_case("authorization"))
        {
            secrets.push((
                "Authorization".into(),
                header::basic_authorization(credentials),
            ));
        }
        Session {
            options: options.clone(),
            own: start.into_iter().chain(index).cloned().collect(),
            secrets: secrets.into(),
            in_folder: false,
            confined_to: None,
            waiting: VecDeque::new(),
            in_flight: BTreeMap::new(),
            results: VecDeque::new(),
            requests: 0,
            wanted: 0,
            finished: 0,
            bytes: 0,
            ended: SetOnDrop::default(),
        }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// Asks for `location`. Exactly one result will bear `tag`.
    pub(crate) fn load(&mut self, tag: T, location: impl Into<Location>, purpose: Purpose) {
        let location = location.into().without_credentials().without_fragment();
        let job = Job {
            tag,
            location,
            purpose,
            hops: 0,
            retries: 0,
            retry: None,
        };
        self.wanted += 1;
        match self.permit(&job.location) {
            Ok(()) => self.waiting.push_back(job),
            Err(error) => self.conclude(job, Err(error)),
        }
    }

    /// Like [`Session::load`], but ahead of all that waits.
    pub(crate) fn load_next(&mut self, tag: T, location: impl Into<Location>, purpose: Purpose) {
        let before = self.waiting.len();
        self.load(tag, location, purpose);
        self.waiting.rotate_right(self.waiting.len() - before);
    }

    /// The next resource that has loaded or failed.
    pub(crate) fn take(&mut self) -> Option<(T, Result<Page, Error>)> {
        if self.results.is_empty()
            && let Err(error) = self.may_go_on()
            && let Some(job) = self.waiting.pop_front()
        {
            self.conclude(job, Err(error));
        }
        self.results.pop_front()
    }

    pub(crate) fn step(&mut self) -> Step {
        if self.in_flight.len() < self.options.concurrency
            && let Some(job) = self.waiting.pop_front()
        {
            let request = self.request(&job);
            self.report(&job.location, Event::Requested);
            self.in_flight.insert(request.id, job);
            return Step::Fetch(request);
        }
        if self.in_flight.is_empty() {
            Step::Done
        } else {
            Step::Wait
        }
    }

    pub(crate) fn receive(&mut self, id: u64, result: Result<Response, Error>) {
        let Some(mut job) = self.in_flight.remove(&id) else {
            return;
        };
        let result = match (result, job.retry.take()) {
            (Err(error), Some((_, refusal))) if error.kind() == ErrorKind::Cancelled => {
                Err(refusal)
            }
            (result, _) => result.and_then(|response| self.advance(&mut job, response)),
        };
        match result.transpose() {
            Some(result) => self.conclude(job, result),
            None => self.waiting.push_front(job),
        }
    }

    fn request(&mut self, job: &Job<T>) -> Request {
        self.requests += 1;
        let is_start = self
            .own
            .first()
            .is_some_and(|start| job.location.web().is_some_and(|url| start.same_origin(url)));
        Request {
            id: self.requests,
            location: job.location.clone(),
            purpose: job.purpose,
            headers: if is_start {
                self.secrets.clone()
            } else {
                Arc::default()
            },
            max_bytes: self.options.max_response_bytes,
            timeout: self.options.timeout,
            delay: job.retry.as_ref().map(|(delay, _)| *delay),
            allows_private: job
                .location
                .web()
                .is_some_and(|url| self.options.policy.names(url)),
            cancel: [Some(self.ended.0.clone()), self.options.cancel.clone()],
        }
    }

    /// The page, or `None` if `job` needs another request.
    fn advance(&mut self, job: &mut Job<T>, mut response: Response) -> Result<Option<Page>, Error> {
        if let Some(url) = response
            .final_url
            .take()
            .filter(|url| url.identity() != job.location.identity())
        {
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
        if matches!(status, 429 | 503) && job.retries < RETRIES {
            let asked = response.values("retry-after").next();
            let asked =
                asked.and_then(|value| header::retry_after(value, response.values("date").next()));
            let delay = asked.unwrap_or((BACKOFF * (1 << job.retries)).min(self.options.timeout));
            if delay <= self.options.timeout {
                job.retries += 1;
                job.retry = Some((delay, Error::from_status(status)));
                return Ok(None);
            }
        }
        if !(200..300).contains(&status) {
            return Err(Error::from_status(status));
        }
        check_size(
            response.body.len(),
            self.options.max_response_bytes,
            "max_response_bytes",
        )?;
        if job.purpose != Purpose::Existence {
            self.bytes = self.bytes.saturating_add(response.body.len());
        }
        self.check_total()?;
        let page = Page::new(job.location.clone(), response);
        match page.refresh() {
            Some(target) => self
                .redirect(job, target, Some(&page.base()))
                .map(|()| None),
            None => Ok(Some(page)),
        }
    }

    /// Moves `job` to `target`. If that is refused, the job names the place that was refused.
    fn redirect(
        &self,
        job: &mut Job<T>,
        target: &str,
        base: Option<&Location>,
    ) -> Result<(), Error> {
        let unsafe_redirect = |detail| Error::new(ErrorKind::UnsafeRedirect, detail);
        let url = location::resolve(Some(base.unwrap_or(&job.location)), target);
        let url = url.map_err(|error| unsafe_redirect(format!("to {error}")))?;
        let from = std::mem::replace(&mut job.location, url.without_fragment());
        job.hops += 1;
        if job.hops > self.options.max_redirects {
            let detail = format!("over {}", self.options.max_redirects);
            return Err(Error::new(ErrorKind::TooManyRedirects, detail));
        }
        if let (Location::Web(from), Location::Web(to)) = (&from, &job.location)
            && from.is_https()
            && !to.is_https()
        {
            return Err(unsafe_redirect(format!("from https to http, by {from}")));
        }
        self.permit(&job.location)
    }

    fn permit(&self, place: &Location) -> Result<(), Error> {
        place.check_length()?;
        match (&self.confined_to, place) {
            (Some(base), _) if place.path_beneath(base).is_none() => {
                Err(location::denied("an export from a folder makes no request"))
            }
            (_, Location::Web(url)) => self.options.policy.check(url, &self.own),
            _ if self.in_folder => Ok(()),
            _ => Err(location::denied("the index is not in a folder")),
        }
    }

    fn may_go_on(&self) -> Result<(), Error> {
        if self
            .options
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed))
        {
            return Err(ErrorKind::Cancelled.into());
        }
        self.check_total()
    }

    fn check_total(&self) -> Result<(), Error> {
        check_size(self.bytes, self.options.max_total_bytes, "max_total_bytes")
    }

    fn conclude(&mut self, job: Job<T>, result: Result<Page, Error>) {
        let result = result.map_err(|error| error.at(&job.location));
        self.finished += 1;
        let event = result
            .as_ref()
            .map_or_else(Event::Failed, |page| Event::Loaded { bytes: page.len() });
        self.report(&job.location, event);
        self.results.push_back((job.tag, result));
    }

    fn report(&self, location: &Location, event: Event<'_>) {
        if let Some(observer) = &self.options.observer {
            let location = &location.to_string();
            observer(Progress {
                event,
                location,
                finished: self.finished,
                total: self.wanted,
            });
        }
    }
}
