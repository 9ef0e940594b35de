#![doc = include_str!("../README.md")]

mod resolver;

use std::error::Error as _;

use llms_txt::Url;
use llms_txt::discover::{Discovery, NotFound};
use llms_txt::expand::{Context, Expansion};
use llms_txt::fetch::{self, AddressPolicy, Error, ErrorKind, Machine, Obstacle, Options};
use llms_txt::fetch::{Request, Response};
use llms_txt::index::Index;
use reqwest::{ClientBuilder, redirect};

use resolver::Checked;
pub use {llms_txt, reqwest};

/// An async fetcher with the [`Options`] for its workflows. Its clones share their connections,
/// and dropping one of its futures cancels the requests.
#[derive(Clone, Debug)]
pub struct Client {
    options: Options,
    public: reqwest::Client,
    /// For the origins that are allowed by name. The resolver is not told the port, so it could
    /// not tell them from the others.
    allowed: reqwest::Client,
}

impl Client {
    /// A client with the default [`Options`]. It fails if TLS cannot be set up.
    pub fn new() -> reqwest::Result<Client> {
        Client::from_builder(ClientBuilder::new)
    }

    /// A client with your own settings for `reqwest`, such as certificates. Its settings for
    /// redirects, proxies and the resolver are replaced.
    pub fn from_builder(builder: impl Fn() -> ClientBuilder) -> reqwest::Result<Client> {
        let client = |policy| {
            let builder = builder().redirect(redirect::Policy::none()).no_proxy();
            builder.dns_resolver(Checked(policy)).build()
        };
        Ok(Client {
            options: Options::new(),
            public: client(Some(AddressPolicy::default()))?,
            allowed: client(None)?,
        })
    }

    /// Sets the limits and the policy for [`discover`](Self::discover) and [`expand`](Self::expand).
    #[must_use]
    pub fn with_options(self, options: Options) -> Client {
        Client { options, ..self }
    }

    /// Finds the index that covers the page at `url`.
    pub async fn discover(&self, url: &Url) -> Result<Index, NotFound> {
        let discovery = Discovery::new(url, &self.options).full_text(false);
        self.run(discovery).await.into_index()
    }

    /// Loads every entry of `index` but those under `## Optional`.
    pub async fn expand(&self, index: &Index) -> Context {
        self.run(Expansion::new(index, &self.options)).await
    }

    /// Runs any workflow, under the options that it was made with.
    pub async fn run<M: Machine>(&self, machine: M) -> M::Output {
        let fetch = |request| self.fetch(request);
        fetch::run_async_with_sleep(machine, fetch, tokio::time::sleep).await
    }

    /// Makes one request, for a driver or a wrapper of your own.
    pub async fn fetch(&self, request: Request) -> Result<Response, Error> {
        let client = if request.allows_private() {
            &self.allowed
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
            if request.is_cancelled() {
                return Err(ErrorKind::Cancelled.into());
            }
            request.check_size(body.len() + chunk.len())?;
            body.extend_from_slice(&chunk);
        }
        Ok(Response::new(response.status().as_u16(), body).with_headers(response.headers()))
    }
}

fn failure(error: reqwest::Error) -> Error {
    let error = error.without_url();
    if error.is_timeout() {
        return Error::from(ErrorKind::TimedOut).with_source(error);
    }
    // The innermost cause says the most. It may be the resolver's own error.
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    let cause = causes.last().unwrap_or(&error);
    if let Some(error) = cause.downcast_ref::<Error>() {
        return error.clone();
    }
    let message = cause.to_string();
    let error = Error::transport(&message).with_source(error);
    // rustls's own type for this is not part of the API of `reqwest`.
    match message.contains("UnknownIssuer") {
        true => error.with_obstacle(Obstacle::UnknownAuthority),
        false => error,
    }
}
