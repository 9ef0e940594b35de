//! What a fetcher is given.

use std::fmt;
use std::io::Read;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{AddressPolicy, Error, ErrorKind, InvalidHeader, Location, Options, Setting, header};
use crate::Url;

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
    pub(super) fn accept(self, url: &Url) -> &'static str {
        match self {
            // Some servers answer any request for Markdown with their home page's.
            Purpose::Text if url.path().ends_with(".txt") => "text/plain, */*;q=0.8",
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
    pub(super) headers: Vec<(String, String)>,
    pub(super) max_bytes: usize,
    pub(super) timeout: Duration,
    pub(super) delay: Option<Duration>,
    pub(super) addresses: AddressPolicy,
    pub(super) postponed: Option<Arc<AtomicBool>>,
    /// The machine's flag, which is set when it ends, and the caller's.
    pub(super) cancel: [Option<Arc<AtomicBool>>; 2],
}

impl Request {
    /// A request for testing a fetcher: for the text at `url`, with the headers and limits of
    /// `options`. The policy is not applied to the URL, and the headers go wherever it points. So to
    /// change a machine's request, use [`with_header`](Self::with_header) and do not make a new one.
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
        let url = url.clone().without_credentials().without_fragment();
        Request {
            headers: options.headers.clone(),
            ..Request::bare(url.into(), options)
        }
    }

    /// A request with the limits of `options`, but not its headers.
    pub(super) fn bare(location: Location, options: &Options) -> Request {
        Request {
            id: 0,
            location,
            purpose: Purpose::Text,
            headers: Vec::new(),
            max_bytes: options.max_response_bytes,
            timeout: options.timeout,
            delay: None,
            addresses: options.address_policy(),
            postponed: None,
            cancel: [None, options.cancel.clone()],
        }
    }

    /// This request with one more header, which replaces any other of that name. The header goes
    /// with this request only, and not with a redirect that follows from it.
    ///
    /// ```
    /// use llms_txt::fetch::{Error, Fetch, Request, Response};
    ///
    /// fn revalidate(client: &impl Fetch, request: &Request, etag: &str) -> Result<Response, Error> {
    ///     client.fetch(&request.clone().with_header("If-None-Match", etag)?)
    /// }
    /// ```
    pub fn with_header(mut self, name: &str, value: &str) -> Result<Request, InvalidHeader> {
        let added = header::checked(name, value)?;
        self.headers
            .retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.headers.push(added);
        Ok(self)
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
        [
            ("Accept", self.purpose.accept(self.url())),
            ("User-Agent", agent),
        ]
        .into_iter()
        .filter(move |(default, _)| !given().any(|(name, _)| name.eq_ignore_ascii_case(default)))
        .chain(given())
    }

    /// The most bytes that the body may have, after decompression.
    pub fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    /// The time for the whole request, up to the body's last byte.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// How long the driver waits before it calls the fetcher, because the server is busy. A driver
    /// that cannot wait answers with [`ErrorKind::Cancelled`], and refused requests then fail.
    pub fn delay(&self) -> Option<Duration> {
        self.delay
    }

    /// Whether the origin is allowed by name, so that its address need not be public.
    pub fn allows_private(&self) -> bool {
        self.addresses.names(self.url())
    }

    /// Whether the origin has answered another request with 429 since this one was handed out.
    ///
    /// A driver that has not sent it yet should answer with [`ErrorKind::Cancelled`]. The machine
    /// then asks again when the origin's pause is over.
    pub fn is_postponed(&self) -> bool {
        self.postponed
            .iter()
            .any(|flag| flag.load(Ordering::Relaxed))
    }

    /// Whether the result is no longer wanted.
    pub fn is_cancelled(&self) -> bool {
        self.cancel
            .iter()
            .flatten()
            .any(|flag| flag.load(Ordering::Relaxed))
    }

    /// Whether a driver should still send it.
    pub(super) fn is_wanted(&self) -> bool {
        !self.is_cancelled() && !self.is_postponed()
    }

    /// Applies the address policy to the addresses that the host resolved to. Connect only to
    /// those, since a second lookup may give others.
    pub fn check_addresses(
        &self,
        addresses: impl IntoIterator<Item = IpAddr>,
    ) -> Result<(), Error> {
        if self.allows_private() {
            return Ok(());
        }
        let checked = self.addresses.check(self.url().host(), None, addresses);
        checked.map_err(|error| error.at(&self.url().clone().without_secrets()))
    }

    /// Fails if a body of `length` bytes is past [`max_bytes`](Self::max_bytes).
    pub fn check_size(&self, length: usize) -> Result<(), Error> {
        check_size(length, self.max_bytes, Setting::MaxResponseBytes)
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

pub(crate) fn check_size(length: usize, limit: usize, setting: Setting) -> Result<(), Error> {
    if length > limit {
        let detail = format!("over {limit} bytes");
        return Err(Error::new(ErrorKind::TooLarge, detail).with_setting(setting));
    }
    Ok(())
}

/// Leaves out the headers and the query, which may be secret.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut request = f.debug_struct("Request");
        request
            .field("id", &self.id)
            .field("url", self.url())
            .finish_non_exhaustive()
    }
}
