//! Why one resource could not be had.

use std::{fmt, io};

use super::location;
use crate::UrlError;

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Status 404 or 410, or no such file.
    Absent,
    /// The server answered with any other error status.
    Refused,
    /// The policy or a folder's rules forbid it.
    Denied,
    /// The exchange took longer than the timeout.
    TimedOut,
    /// The response is past the limit for one response, or for the whole operation.
    TooLarge,
    /// An HTML page came where an index was expected.
    Html,
    /// Other text came where an index was expected: JSON, robots.txt, or prose without a title.
    NotAnIndex,
    /// The content is not text.
    Binary,
    /// The content is text in another encoding.
    NotUtf8,
    /// The link is not a URL, or is relative with nothing to resolve it against.
    InvalidUrl,
    /// The link is not http or https.
    UnsupportedScheme,
    /// A redirect leads from https to http, or to something that is no http(s) URL.
    UnsafeRedirect,
    /// The redirects go past the hop limit.
    TooManyRedirects,
    /// An HTML page has no content to convert.
    NothingToExtract,
    /// The exchange failed: no such host, no connection, a bad certificate, a broken response.
    Transport,
    /// The operation was cancelled or finished first.
    Cancelled,
}

/// Why one resource could not be had. It displays as `URL: what happened`, without credentials.
///
/// A fetcher makes one from an [`ErrorKind`], from an [`io::Error`], or with [`Error::transport`];
/// the machine adds the URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    location: Option<String>,
    status: Option<u16>,
    detail: String,
}

impl Error {
    /// An error whose message ends in `detail`.
    pub fn new(kind: ErrorKind, detail: impl fmt::Display) -> Error {
        Error {
            kind,
            location: None,
            status: None,
            detail: detail.to_string(),
        }
    }

    /// A failed exchange, as in `client.get(url).map_err(Error::transport)?`.
    pub fn transport(cause: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Transport, cause)
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where it went wrong: the URL after any redirects, a path in a folder, or a link as written.
    pub fn location(&self) -> Option<&str> {
        self.location.as_deref()
    }

    /// The HTTP status, if that was the fault.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    pub(super) fn from_status(status: u16) -> Error {
        let kind = match status {
            404 | 410 => ErrorKind::Absent,
            _ => ErrorKind::Refused,
        };
        Error {
            status: Some(status),
            ..Error::new(kind, format_args!("HTTP {status}"))
        }
    }

    pub(crate) fn at(self, place: &impl fmt::Display) -> Error {
        self.at_link(&place.to_string())
    }

    pub(crate) fn at_link(self, link: &str) -> Error {
        Error {
            location: Some(location::redact(link).into_owned()),
            ..self
        }
    }

    /// The message without the location.
    pub(crate) fn reason(&self) -> String {
        let what = match self.kind {
            ErrorKind::Absent => "absent",
            ErrorKind::Refused if self.status >= Some(500) => "server error",
            ErrorKind::Refused => "refused by the server",
            ErrorKind::Denied => "denied by policy",
            ErrorKind::TimedOut => "timed out",
            ErrorKind::TooLarge => "too large",
            ErrorKind::Html => "HTML where an index was expected",
            ErrorKind::NotAnIndex => "not an index",
            ErrorKind::Binary => "binary content",
            ErrorKind::NotUtf8 => "not UTF-8",
            ErrorKind::InvalidUrl => "invalid URL",
            ErrorKind::UnsupportedScheme => "unsupported scheme",
            ErrorKind::UnsafeRedirect => "unsafe redirect",
            ErrorKind::TooManyRedirects => "too many redirects",
            ErrorKind::NothingToExtract => "nothing to extract from the HTML",
            ErrorKind::Transport => "transport failure",
            ErrorKind::Cancelled => "cancelled",
        };
        match self.detail.as_str() {
            "" => what.to_owned(),
            detail => format!("{what} ({detail})"),
        }
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Error {
        Error::new(kind, "")
    }
}

impl From<UrlError> for Error {
    fn from(error: UrlError) -> Error {
        match error {
            UrlError::UnsupportedScheme => Error::new(ErrorKind::UnsupportedScheme, error),
            _ => Error::new(ErrorKind::InvalidUrl, error),
        }
    }
}

/// An [`Error`] that travelled inside the `io::Error`, as out of a resolver, comes back as it was.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        match error.downcast::<Error>() {
            Ok(error) => error,
            Err(error) if error.kind() == io::ErrorKind::TimedOut => ErrorKind::TimedOut.into(),
            Err(error) => Error::transport(error),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.reason())
    }
}

impl std::error::Error for Error {}
