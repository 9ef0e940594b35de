//! What follows from the result of a request: a page, a redirect, a retry or an error.

use std::time::Duration;

use super::Session;
use super::job::Job;
use super::pace::{AfterRefusal, BACKOFF, RETRIES};
use super::queue::Flight;
use crate::Url;
use crate::fetch::request::check_size;
use crate::fetch::{Error, ErrorKind, Location, Page, Purpose, Response, Setting, header};

impl<T> Session<T> {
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
            let error = error.and("to so many requests in a row that this one was not sent");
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
}
