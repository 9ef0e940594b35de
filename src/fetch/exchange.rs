//! One HTTP exchange: what a fetcher is given and what it returns.

use std::fmt;
use std::io::Read;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Error, ErrorKind, Location, Options, policy};
use crate::Url;

/// A blocking HTTP client. Closures that take a `&Request` are fetchers too.
///
/// The [module's page](super#writing-a-fetcher) says what a fetcher must do.
pub trait Fetch {
    /// Makes one GET request, and follows no redirect. An error status is a [`Response`].
    fn fetch(&self, request: &Request) -> Result<Response, Error>;
}

impl<F: Fn(&Request) -> Result<Response, Error>> Fetch for F {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        self(request)
    }
}

/// What a request is for. It sets `Accept`, and which files a folder serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A web page, for the links in its head.
    Page,
    /// An index or a document: Markdown if there is any.
    Text,
    Image,
    /// Only whether something is there.
    Existence,
}

impl Purpose {
    pub(super) fn accept(self) -> &'static str {
        match self {
            Purpose::Page => "text/html, */*;q=0.8",
            Purpose::Text | Purpose::Existence => {
                "text/markdown, text/plain;q=0.9, text/html;q=0.8, */*;q=0.7"
            }
            Purpose::Image => "image/*, */*;q=0.8",
        }
    }
}

/// A GET request that a [`Machine`](super::Machine) wants made.
#[derive(Clone)]
pub struct Request {
    pub(super) id: u64,
    pub(super) location: Location,
    pub(super) purpose: Purpose,
    pub(super) headers: Arc<[(String, String)]>,
    pub(super) max_bytes: usize,
    pub(super) timeout: Duration,
    pub(super) delay: Option<Duration>,
    pub(super) allows_private: bool,
    /// The machine's flag, which is set when it ends, and the caller's.
    pub(super) cancel: [Option<Arc<AtomicBool>>; 2],
}

impl Request {
    /// A request for the text at `url`, with the headers and limits of `options`, to test a
    /// fetcher with. Only a machine applies the policy to the URL itself.
    ///
    /// ```
    /// use llms_txt::Url;
    /// use llms_txt::fetch::{Fetch, Options, Request, Response};
    ///
    /// let fetcher = |request: &Request| {
    ///     Ok(Response::new(200, request.url().path()).with_headers([("ETag", "1")]))
    /// };
    /// let request = Request::new(&Url::parse("https://example.com/a#top")?, &Options::new());
    /// let response = fetcher.fetch(&request)?;
    /// assert_eq!((response.status(), response.body()), (200, &b"/a"[..]));
    /// assert!(response.headers().eq([("etag", "1")]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(url: &Url, options: &Options) -> Request {
        Request {
            id: 0,
            location: url.clone().without_credentials().without_fragment().into(),
            purpose: Purpose::Text,
            headers: options.headers.as_slice().into(),
            max_bytes: options.max_response_bytes,
            timeout: options.timeout,
            delay: None,
            allows_private: options.policy.names(url),
            cancel: [None, options.cancel.clone()],
        }
    }

    /// The number under which the machine takes the result.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The URL, without credentials or fragment.
    ///
    /// The files of an index that is [in a folder](crate::index::Index::in_folder) have no web
    /// address. For them this is only a path, such as `/guide.md`, with an empty scheme and host.
    /// A [`Folder`](super::Folder) answers such a request, and no HTTP client can send it.
    pub fn url(&self) -> &Url {
        self.location.as_url()
    }

    /// The headers to send: `Accept`, `User-Agent`, and for the start origin the caller's own.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        let given = || self.headers.iter().map(|(name, value)| (&**name, &**value));
        let agent = concat!("llms-txt/", env!("CARGO_PKG_VERSION"));
        [("Accept", self.purpose.accept()), ("User-Agent", agent)]
            .into_iter()
            .filter(move |(default, _)| {
                !given().any(|(name, _)| name.eq_ignore_ascii_case(default))
            })
            .chain(given())
    }

    /// The most bytes that the body may have, after decompression.
    pub fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    /// The time for the whole exchange, up to the body's last byte.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// For a retry, how long the driver waits before it calls the fetcher. A driver that cannot
    /// wait answers with [`ErrorKind::Cancelled`], and the server's refusal stands.
    pub fn delay(&self) -> Option<Duration> {
        self.delay
    }

    /// Whether the origin is allowed by name, so that its address need not be public.
    pub fn allows_private(&self) -> bool {
        self.allows_private
    }

    /// Whether the result is no longer wanted.
    pub fn is_cancelled(&self) -> bool {
        self.cancel
            .iter()
            .flatten()
            .any(|flag| flag.load(Ordering::Relaxed))
    }

    /// Applies the address policy to the addresses that the host resolved to. Connect only to
    /// those, since a second lookup may give others.
    pub fn check_addresses(
        &self,
        addresses: impl IntoIterator<Item = IpAddr>,
    ) -> Result<(), Error> {
        match addresses
            .into_iter()
            .find(|&address| !policy::is_public(address))
        {
            Some(address) if !self.allows_private => {
                let reason = format!("resolves to {address}, which is not a public address");
                Err(policy::refusal(self.url(), &reason))
            }
            _ => Ok(()),
        }
    }

    /// Fails if a body of `length` bytes is past [`max_bytes`](Self::max_bytes).
    pub fn check_size(&self, length: usize) -> Result<(), Error> {
        check_size(length, self.max_bytes, "max_response_bytes")
    }

    /// Reads a body, and gives up as soon as it is past [`max_bytes`](Self::max_bytes).
    pub fn read_body(&self, reader: impl Read) -> Result<Vec<u8>, Error> {
        let mut body = Vec::new();
        reader
            .take((self.max_bytes as u64).saturating_add(1))
            .read_to_end(&mut body)?;
        self.check_size(body.len())?;
        Ok(body)
    }
}

pub(super) fn check_size(length: usize, limit: usize, setting: &str) -> Result<(), Error> {
    if length > limit {
        let detail = format!("over {limit} bytes; `{setting}` raises the limit");
        return Err(Error::new(ErrorKind::TooLarge, detail));
    }
    Ok(())
}

/// Leaves out the headers, which may be secret.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut request = f.debug_struct("Request");
        request
            .field("id", &self.id)
            .field("url", self.url())
            .finish_non_exhaustive()
    }
}

/// What a server answered, whatever the status.
#[derive(Clone)]
#[must_use]
pub struct Response {
    pub(super) status: u16,
    pub(super) headers: Vec<(String, String)>,
    pub(super) body: Vec<u8>,
    pub(super) final_url: Option<Url>,
}

impl Response {
    /// A response without headers. The body is decompressed, but not decoded.
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Response {
        Response {
            status,
            headers: Vec::new(),
            body: body.into(),
            final_url: None,
        }
    }

    /// Adds headers. A name may repeat, and a value that is not UTF-8 is left out.
    pub fn with_headers<N: AsRef<str>, V: AsRef<[u8]>>(
        mut self,
        headers: impl IntoIterator<Item = (N, V)>,
    ) -> Response {
        self.headers
            .extend(headers.into_iter().filter_map(|(name, value)| {
                let value = str::from_utf8(value.as_ref()).ok()?;
                Some((name.as_ref().to_ascii_lowercase(), value.trim().to_owned()))
            }));
        self
    }

    /// For a client that cannot help following redirects, such as a browser: where it ended.
    /// If the policy denies that URL, the body is discarded.
    pub fn with_final_url(self, url: Url) -> Response {
        Response {
            final_url: Some(url),
            ..self
        }
    }

    /// The HTTP status.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// The headers in order, with their names in lower case.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.iter().map(|(name, value)| (&**name, &**value))
    }

    /// The body.
    pub fn body(&self) -> &[u8] {
        &self.body
    }

    /// The values of the header `name`, which is given in lower case.
    pub(super) fn values(&self, name: &'static str) -> impl Iterator<Item = &str> {
        let named = self.headers.iter().filter(move |header| header.0 == name);
        named.map(|header| header.1.as_str())
    }
}

/// Leaves out the headers, which may hold cookies.
impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut response = f.debug_struct("Response");
        response
            .field("status", &self.status)
            .field("bytes", &self.body.len())
            .finish_non_exhaustive()
    }
}
