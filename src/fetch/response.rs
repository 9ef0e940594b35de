//! What a fetcher returns.

use std::fmt;

use super::header;
use crate::Url;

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

/// What lets a server tell whether a saved copy is still current (RFC 9110, section 8.8).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Validators {
    pub(crate) etag: Option<String>,
    pub(crate) last_modified: Option<String>,
}

impl Validators {
    pub(super) fn of(response: &Response) -> Validators {
        let first = |name| response.values(name).next().map(str::to_owned);
        Validators {
            etag: first("etag"),
            last_modified: first("last-modified"),
        }
    }

    /// The headers of a conditional request. A value that cannot be sent is left out.
    pub(super) fn conditions(&self) -> impl Iterator<Item = (String, String)> {
        [
            ("If-None-Match", &self.etag),
            ("If-Modified-Since", &self.last_modified),
        ]
        .into_iter()
        .filter_map(|(name, value)| header::checked(name, value.as_ref()?).ok())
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
