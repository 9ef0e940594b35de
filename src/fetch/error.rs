//! Why one resource could not be loaded.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::{fmt, io, iter};

use super::{ErrorKind, InvalidHeader, Obstacle, Options, Setting, location};
use crate::{Url, UrlError};

/// Why one resource could not be loaded. It displays as `URL: what happened`, without
/// [secrets](super#secrets).
///
/// A fetcher makes one from an [`ErrorKind`], from an [`io::Error`], or with [`Error::transport`];
/// the machine adds the URL.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    location: Option<String>,
    status: Option<u16>,
    detail: String,
    is_temporary: bool,
    obstacle: Option<Obstacle>,
    setting: Option<Setting>,
    name_of: fn(Setting) -> &'static str,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// An error whose message includes `detail`.
    pub fn new(kind: ErrorKind, detail: impl fmt::Display) -> Error {
        use ErrorKind::{Cancelled, TimedOut, Transport};
        Error {
            kind,
            location: None,
            status: None,
            detail: detail.to_string(),
            is_temporary: matches!(kind, TimedOut | Transport | Cancelled),
            obstacle: None,
            setting: (kind == TimedOut).then_some(Setting::Timeout),
            name_of: Setting::name,
            source: None,
        }
    }

    /// A failed request, as in `client.get(url).map_err(Error::transport)?`.
    pub fn transport(cause: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Transport, cause)
    }

    /// Keeps the error that led to this one, for [`source`](std::error::Error::source).
    #[must_use]
    pub fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Error {
        self.source = Some(Arc::new(source));
        self
    }

    /// Says what kept the request from reaching its server.
    #[must_use]
    pub fn with_obstacle(mut self, obstacle: Obstacle) -> Error {
        self.obstacle = Some(obstacle);
        self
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

    /// What kept the request from reaching its server, if the fetcher could tell.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.obstacle
    }

    /// The setting that stood in the way, if one did. The message names it too.
    pub fn setting(&self) -> Option<Setting> {
        self.setting
    }

    /// Whether a second try could succeed: after status 202, 206, 408, 429 or 5xx, a page that
    /// reports an outage, a timeout, a failed connection, or cancelling.
    pub fn is_temporary(&self) -> bool {
        self.is_temporary
    }

    /// Whether a higher limit could help. [`setting`](Self::setting) says which.
    pub fn is_past_limit(&self) -> bool {
        self.setting.is_some_and(Setting::is_limit)
    }

    /// Whether a second try or a higher limit could bring what is missing.
    pub(crate) fn is_mendable(&self) -> bool {
        self.is_temporary() || self.is_past_limit()
    }

    pub(crate) fn from_status(status: u16) -> Error {
        let kind = match status {
            404 | 410 => ErrorKind::Absent,
            204 | 205 => ErrorKind::Empty,
            _ => ErrorKind::Refused,
        };
        let meaning = match status {
            202 => ", accepted but not ready",
            206 => ", only a part, which was not asked for",
            _ => "",
        };
        Error {
            status: Some(status),
            is_temporary: matches!(status, 202 | 206 | 408 | 429 | 500..600),
            ..Error::new(kind, format_args!("HTTP {status}{meaning}"))
        }
    }

    /// Says that a second try could succeed.
    pub(crate) fn temporary(mut self) -> Error {
        self.is_temporary = true;
        self
    }

    /// Adds `more` to what the message says.
    pub(super) fn and(mut self, more: impl fmt::Display) -> Error {
        self.detail = format!("{}, {more}", self.detail);
        self
    }

    pub(crate) fn with_setting(mut self, setting: Setting) -> Error {
        self.setting = Some(setting);
        self
    }

    /// Lets the message name its setting as [`Options::setting_names`] says. A session does this
    /// for the errors that it gives out.
    pub(crate) fn worded_for(mut self, options: &Options) -> Error {
        self.name_of = options.setting_names;
        self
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

    /// Removes a secret `query`. HTTP clients often repeat the whole URL in their errors.
    pub(super) fn without_query(mut self, query: &str) -> Error {
        let query = format!("?{query}");
        self.detail = self.detail.replace(&query, "");
        let mut causes = iter::successors(std::error::Error::source(&self), |cause| cause.source());
        if causes.any(|cause| format!("{cause} {cause:?}").contains(&query[1..])) {
            self.source = None;
        }
        self
    }

    /// The message without the location.
    pub(crate) fn reason(&self) -> String {
        let what = match self.kind {
            ErrorKind::Refused if self.status >= Some(500) => "server error",
            kind => kind.description(),
        };
        let advice = self.setting.map(|setting| {
            let url = self.location().and_then(|link| Url::parse(link).ok());
            setting.advice(self.name_of, url.as_ref())
        });
        match (self.detail.as_str(), advice.as_deref()) {
            ("", None) => what.to_owned(),
            ("", Some(only)) | (only, None) => format!("{what} ({only})"),
            (detail, Some(advice)) if self.setting == Some(Setting::SameOrigin) => {
                format!("{what} ({detail} and {advice})")
            }
            (detail, Some(advice)) => format!("{what} ({detail}; {advice})"),
        }
    }
}

/// Compares everything but the source.
impl PartialEq for Error {
    fn eq(&self, other: &Error) -> bool {
        let facts = |it: &Error| (it.kind, it.status, it.obstacle, it.setting);
        facts(self) == facts(other)
            && self.location == other.location
            && self.detail == other.detail
    }
}

impl Eq for Error {}

// The source is only ever read, so a panic cannot leave it half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Error {
        Error::new(kind, "")
    }
}

impl From<UrlError> for Error {
    fn from(error: UrlError) -> Error {
        match error {
            UrlError::UnsupportedScheme => Error::new(ErrorKind::UnsupportedScheme, error),
            UrlError::Relative => {
                Error::new(ErrorKind::InvalidUrl, error).with_setting(Setting::BaseUrl)
            }
            _ => Error::new(ErrorKind::InvalidUrl, error),
        }
        .with_source(error)
    }
}

impl From<InvalidHeader> for Error {
    fn from(error: InvalidHeader) -> Error {
        Error::transport(error).with_source(error)
    }
}

/// If the `io::Error` wraps an [`Error`], such as one from a resolver, this gives that error.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        match error.downcast::<Error>() {
            Ok(error) => error,
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                Error::from(ErrorKind::TimedOut).with_source(error)
            }
            Err(error) => Error::transport(&error).with_source(error),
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

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}
