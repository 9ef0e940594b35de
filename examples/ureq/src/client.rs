//! The adapter: a [`Fetch`] that uses `ureq`. Copy this file into your project.

use std::io;

use llms_txt::fetch::{Error, ErrorKind, Fetch, Request, Response, is_public};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, config::Config, http::Uri};

/// Two agents, so that no connection to a private address is reused for another request.
pub struct Client {
    public: Agent,
    private: Agent,
}

impl Client {
    pub fn new() -> Client {
        Client::with_resolver(DefaultResolver::default())
    }

    pub fn with_resolver(resolver: impl Resolver) -> Client {
        let config = Agent::config_builder()
            .max_redirects(0)
            .http_status_as_error(false)
            .max_idle_connections_per_host(8)
            .proxy(None) // A proxy would resolve names out of our sight.
            .build();
        let private = config.new_agent();
        let public = Agent::with_parts(config, DefaultConnector::new(), PublicOnly(resolver));
        Client { public, private }
    }
}

impl Fetch for Client {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        let agent = if request.allows_private() {
            &self.private
        } else {
            &self.public
        };
        let get = agent.get(request.url().as_str());
        let get = request
            .headers()
            .fold(get, |get, (name, value)| get.header(name, value));
        let get = get.config().timeout_global(Some(request.timeout())).build();
        let (head, body) = get.call().map_err(failure)?.into_parts();
        let body = request.read_body(Timed(body.into_reader()))?;
        Ok(Response::new(head.status.as_u16(), body).with_headers(&head.headers))
    }
}

fn failure(error: ureq::Error) -> Error {
    match error {
        ureq::Error::Timeout(_) => ErrorKind::TimedOut.into(),
        error => error.into_io().into(),
    }
}

/// Tells a body's timeout from its other errors.
struct Timed<R>(R);

impl<R: io::Read> io::Read for Timed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .map_err(|error| io::Error::other(failure(error.into())))
    }
}

/// Checks the very addresses that `ureq` goes on to connect to.
#[derive(Debug)]
struct PublicOnly<R>(R);

impl<R: Resolver> Resolver for PublicOnly<R> {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = self.0.resolve(uri, config, timeout)?;
        if addresses.iter().all(|address| is_public(address.ip())) {
            return Ok(addresses);
        }
        let reason = "its address is not public; `allow_origin` permits it";
        Err(io::Error::other(Error::new(ErrorKind::Denied, reason)).into())
    }
}
