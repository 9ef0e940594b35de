//! The ways in which loading a resource can fail.

/// The kind of an [`Error`](super::Error).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Status 404 or 410, or no such file.
    Absent,
    /// The server answered with any other status that brings no whole content.
    Refused,
    /// The policy or a folder's rules forbid it.
    Denied,
    /// The request took longer than the timeout.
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
    /// A redirect leads from https to http, or to something that is not an http(s) URL.
    UnsafeRedirect,
    /// There are more redirects than [`max_redirects`](super::Options::max_redirects) allows.
    TooManyRedirects,
    /// The server wants its visitor to sign in first.
    SignIn,
    /// The response has no content.
    Empty,
    /// An HTML page has no content to convert.
    NothingToExtract,
    /// The request failed: no such host, no connection, a bad certificate, a broken response.
    Transport,
    /// The server says that the saved copy is still current: status 304 to a conditional request.
    NotModified,
    /// The operation was cancelled or finished first.
    Cancelled,
}

impl ErrorKind {
    pub(super) fn description(self) -> &'static str {
        match self {
            ErrorKind::Absent => "absent",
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
            ErrorKind::SignIn => "needs sign-in",
            ErrorKind::Empty => "empty response",
            ErrorKind::NothingToExtract => "nothing to extract from the HTML",
            ErrorKind::Transport => "transport failure",
            ErrorKind::NotModified => "not modified",
            ErrorKind::Cancelled => "cancelled",
        }
    }
}

/// What kept a request from reaching its server, where the fault may lie with this computer.
///
/// One unknown name or authority is a fault of that site. If every request meets one, the likelier
/// cause is a computer that is offline or lacks its certificates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// The proxy could not be reached, or did not accept this computer.
    Proxy,
    /// No authority that this computer trusts has signed the server's certificate.
    UnknownAuthority,
    /// The host's name did not resolve.
    NameLookup,
}
