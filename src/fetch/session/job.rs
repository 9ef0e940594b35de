//! One resource on its way through redirects and retries.

use std::time::Duration;

use crate::fetch::{Error, ErrorKind, Location, Purpose, Validators, location};

pub(super) struct Job<T> {
    pub(super) tag: T,
    /// What the next request asks for. Its query may be secret: see [`Job::shown`].
    pub(super) location: Location,
    pub(super) purpose: Purpose,
    /// The query that an index or a page has published for it.
    published_query: Option<String>,
    /// Where a saved copy came from, after any redirects, and its validators.
    pub(super) saved: Option<Box<(Location, Validators)>>,
    hops: usize,
    /// How often it was asked for again after status 503.
    pub(super) retries: u32,
    /// If the next request is a retry: its wait, and the error if the driver cannot wait.
    pub(super) retry: Option<(Duration, Error)>,
}

impl<T> Job<T> {
    /// The query of `location` counts as published unless it holds `secret_query`, which a page may
    /// repeat in its links.
    pub(super) fn new(
        tag: T,
        location: Location,
        purpose: Purpose,
        secret_query: Option<&str>,
    ) -> Job<T> {
        let location = location.without_credentials().without_fragment();
        let is_secret = |query: &str| secret_query.is_some_and(|secret| query.contains(secret));
        let query = location.as_url().query();
        Job {
            published_query: query.filter(|query| !is_secret(query)).map(str::to_owned),
            tag,
            location,
            purpose,
            saved: None,
            hops: 0,
            retries: 0,
            retry: None,
        }
    }

    /// The present query, if it came from the start URL or a redirect.
    pub(super) fn secret_query(&self) -> Option<&str> {
        let query = self.location.web()?.query();
        query.filter(|_| query != self.published_query.as_deref())
    }

    /// The location as results and messages give it.
    pub(super) fn shown(&self) -> Location {
        match self.secret_query() {
            Some(_) => self.location.as_url().clone().without_secrets().into(),
            None => self.location.clone(),
        }
    }

    /// The headers that make the next request conditional. Only the place that gave the saved
    /// copy gets them.
    pub(super) fn conditions(&self) -> impl Iterator<Item = (String, String)> {
        let saved = self.saved.iter().filter(|saved| saved.0 == self.shown());
        saved.flat_map(|saved| saved.1.conditions())
    }

    /// Moves on to `target`, which is resolved against `base` or else the present location.
    /// If the redirect is refused, the job names the place that was refused.
    pub(super) fn redirect(
        &mut self,
        target: &str,
        base: Option<&Location>,
        max_redirects: usize,
    ) -> Result<(), Error> {
        let unsafe_redirect = |detail| Error::new(ErrorKind::UnsafeRedirect, detail);
        let to = location::resolve(Some(base.unwrap_or(&self.location)), target);
        let to = to.map_err(|error| {
            let path = target.split(['?', '#']).next().unwrap_or_default();
            unsafe_redirect(format!("to {}", error.at_link(path)))
        })?;
        let from = self.shown();
        self.location = to.without_fragment();
        self.hops += 1;
        if self.hops > max_redirects {
            let detail = format!("over {max_redirects}");
            return Err(Error::new(ErrorKind::TooManyRedirects, detail));
        }
        if let (Location::Web(from), Location::Web(to)) = (&from, &self.location)
            && from.is_https()
            && !to.is_https()
        {
            return Err(unsafe_redirect(format!("from https to http, by {from}")));
        }
        Ok(())
    }
}
