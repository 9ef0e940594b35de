#![doc = include_str!("../README.md")]

mod resolver;

use std::io::{self, Read};

use llms_txt::Url;
use llms_txt::discover::{Discovery, NotFound};
use llms_txt::expand::{Context, Expansion};
use llms_txt::fetch::{self, AddressPolicy, Error, ErrorKind, Fetch, Machine, Obstacle, Options};
use llms_txt::fetch::{Request, Response};
use llms_txt::index::Index;
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, config::ConfigBuilder, typestate::AgentScope};

use resolver::Checked;
pub use {llms_txt, ureq};

/// Enough that no connection is closed between the requests of one workflow.
const IDLE_CONNECTIONS: usize = 64;

/// A [`Fetch`] with the [`Options`] for its workflows. Its clones share their connections.
#[derive(Clone, Debug)]
pub struct Client {
    options: Options,
    public: Agent,
    /// For the origins that are allowed by name. With an agent of their own, no connection to a
    /// private address is reused for a request that may not have one.
    allowed: Agent,
}

impl Client {
    /// A client with the default [`Options`].
    pub fn new() -> Client {
        Client::from_config(Agent::config_builder())
    }

    /// A client with your own settings for `ureq`, such as certificates. Its settings for
    /// redirects, proxies, error statuses and idle connections are replaced.
    pub fn from_config(config: ConfigBuilder<AgentScope>) -> Client {
        let config = config
            .max_redirects(0)
            .proxy(None)
            .http_status_as_error(false)
            .max_idle_connections(IDLE_CONNECTIONS)
            .max_idle_connections_per_host(IDLE_CONNECTIONS)
            .build();
        let agent =
            |policy| Agent::with_parts(config.clone(), DefaultConnector::new(), Checked(policy));
        Client {
            options: Options::new(),
            public: agent(Some(AddressPolicy::default())),
            allowed: agent(None),
        }
    }

    /// Sets the limits and the policy for [`discover`](Self::discover) and [`expand`](Self::expand).
    #[must_use]
    pub fn with_options(self, options: Options) -> Client {
        Client { options, ..self }
    }

    /// Finds the index that covers the page at `url`.
    pub fn discover(&self, url: &Url) -> Result<Index, NotFound> {
        self.run(Discovery::new(url, &self.options).full_text(false))
            .into_index()
    }

    /// Loads every entry of `index` but those under `## Optional`.
    pub fn expand(&self, index: &Index) -> Context {
        self.run(Expansion::new(index, &self.options))
    }

    /// Runs any workflow, under the options that it was made with.
    pub fn run<M: Machine>(&self, machine: M) -> M::Output {
        fetch::run(machine, self)
    }
}

impl Default for Client {
    fn default() -> Client {
        Client::new()
    }
}

impl Fetch for Client {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        let agent = if request.allows_private() {
            &self.allowed
        } else {
            &self.public
        };
        let get = agent.get(request.url().as_str());
        let get = request
            .headers()
            .fold(get, |get, (name, value)| get.header(name, value));
        let get = get.config().timeout_global(Some(request.timeout())).build();
        let (head, body) = get.call().map_err(failure)?.into_parts();
        let body = request.read_body(Body(body.into_reader(), request))?;
        Ok(Response::new(head.status.as_u16(), body).with_headers(&head.headers))
    }
}

fn failure(error: ureq::Error) -> Error {
    match error {
        ureq::Error::Timeout(_) => ErrorKind::TimedOut.into(),
        // rustls's own type for this is not part of the API of `ureq`.
        error if error.to_string().contains("UnknownIssuer") => {
            Error::from(error.into_io()).with_obstacle(Obstacle::UnknownAuthority)
        }
        error => error.into_io().into(),
    }
}

/// A body that tells a timeout from its other errors, and stops when its request is cancelled.
struct Body<'a, R>(R, &'a Request);

impl<R: Read> Read for Body<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_cancelled() {
            return Err(io::Error::other(Error::from(ErrorKind::Cancelled)));
        }
        self.0
            .read(buffer)
            .map_err(|error| io::Error::other(failure(error.into())))
    }
}
