//! The adapter: an async fetcher that uses `reqwest`. Copy this file into your project.

use std::error::Error as _;

use llms_txt::fetch::{Error, ErrorKind, Request, Response, is_public};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::redirect::Policy;

/// Two clients, so that no connection to a private address is reused for another request.
#[derive(Clone)]
pub struct Client {
    public: reqwest::Client,
    private: reqwest::Client,
}

impl Client {
    pub fn new() -> reqwest::Result<Client> {
        Client::with_resolver(System)
    }

    pub fn with_resolver(resolver: impl Resolve + 'static) -> reqwest::Result<Client> {
        // A proxy would resolve names out of our sight.
        let builder = || {
            reqwest::Client::builder()
                .redirect(Policy::none())
                .no_proxy()
        };
        let public = builder().dns_resolver(PublicOnly(resolver)).build()?;
        Ok(Client {
            public,
            private: builder().build()?,
        })
    }

    pub async fn fetch(&self, request: Request) -> Result<Response, Error> {
        let client = if request.allows_private() {
            &self.private
        } else {
            &self.public
        };
        let get = client
            .get(request.url().as_str())
            .timeout(request.timeout());
        let get = request
            .headers()
            .fold(get, |get, (name, value)| get.header(name, value));
        let mut response = get.send().await.map_err(failure)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failure)? {
            request.check_size(body.len() + chunk.len())?;
            body.extend_from_slice(&chunk);
        }
        Ok(Response::new(response.status().as_u16(), body).with_headers(response.headers()))
    }
}

fn failure(error: reqwest::Error) -> Error {
    if error.is_timeout() {
        return ErrorKind::TimedOut.into();
    }
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    let cause = causes.last().unwrap_or(&error);
    cause
        .downcast_ref()
        .cloned()
        .unwrap_or_else(|| Error::transport(cause))
}

/// Checks the very addresses that `reqwest` goes on to connect to. An address that a URL spells
/// out never comes here, and the machine has checked it.
struct PublicOnly<R>(R);

impl<R: Resolve> Resolve for PublicOnly<R> {
    fn resolve(&self, name: Name) -> Resolving {
        let lookup = self.0.resolve(name);
        Box::pin(async move {
            let addresses: Vec<_> = lookup.await?.collect();
            if addresses.iter().all(|address| is_public(address.ip())) {
                return Ok(Box::new(addresses.into_iter()) as Addrs);
            }
            let reason = "its address is not public; `allow_origin` permits it";
            Err(Error::new(ErrorKind::Denied, reason).into())
        })
    }
}

struct System;

impl Resolve for System {
    fn resolve(&self, name: Name) -> Resolving {
        let lookup = tokio::net::lookup_host((name.as_str().to_owned(), 0));
        Box::pin(async move { Ok(Box::new(lookup.await?) as Addrs) })
    }
}
