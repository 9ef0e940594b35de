//! http(s) URLs, read as the WHATWG URL Standard reads them.

mod host;
mod parser;
pub(crate) mod percent;
mod punycode;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::net::IpAddr;
use std::str::FromStr;

/// An absolute http or https URL in normal form.
///
/// It is read as a browser reads it, following the [WHATWG URL Standard], so the host that you
/// check is the host that a client contacts. The normal form is ASCII without spaces or controls.
///
/// ```
/// use llms_txt::Url;
///
/// let index = Url::parse("HTTPS://Example.com:443/v2/llms.txt")?;
/// let page = index.join("../guide/first steps.md#install")?;
/// assert_eq!(page.as_str(), "https://example.com/guide/first%20steps.md#install");
/// assert_eq!(Url::parse("http://0x7f.1")?.host(), "127.0.0.1");
/// # Ok::<(), llms_txt::UrlError>(())
/// ```
///
/// A host that is not ASCII is lower-cased and punycoded without Unicode's mapping tables: give it
/// in composed form (NFC), with at most 63 characters to a label.
///
/// [WHATWG URL Standard]: https://url.spec.whatwg.org/
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Url {
    text: String,
    host_start: usize,
    host_end: usize,
    path_start: usize,
    path_end: usize,
    query_end: usize,
}

impl Hash for Url {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // The positions follow from the text.
        self.text.hash(state);
    }
}

/// Why a text is not an http(s) URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UrlError {
    /// It is relative, and there is no base to resolve it against.
    Relative,
    /// It has another scheme, such as `mailto:`.
    UnsupportedScheme,
    /// Its host is missing, or is neither a name nor an IP address.
    InvalidHost,
    /// Its port is not a number up to 65535.
    InvalidPort,
}

impl Url {
    /// Reads an absolute URL.
    pub fn parse(text: &str) -> Result<Url, UrlError> {
        parser::parse(text, None)
    }

    /// Resolves a relative or absolute `reference` against this URL, as a link on that page.
    pub fn join(&self, reference: &str) -> Result<Url, UrlError> {
        parser::parse(reference, Some(self))
    }

    /// [`Url::join`] if there is a base, else [`Url::parse`].
    pub(crate) fn resolve(base: Option<&Url>, reference: &str) -> Result<Url, UrlError> {
        parser::parse(reference, base)
    }

    /// What [`Url::parse`] would fail with, without reading the path or, as a rule, allocating.
    /// A bad host in `//host/path` is reported as such, since no base would mend it.
    pub(crate) fn check(text: &str) -> Result<(), UrlError> {
        parser::check(text)
    }

    /// The whole URL, with any credentials and fragment.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The URL without its fragment. Two URLs with one identity name the same document.
    pub fn identity(&self) -> &str {
        &self.text[..self.query_end]
    }

    /// `"http"` or `"https"`.
    pub fn scheme(&self) -> &str {
        self.prefix().trim_end_matches("://")
    }

    /// The host in lower case. An IPv6 address has its brackets.
    pub fn host(&self) -> &str {
        &self.text[self.host_start..self.host_end]
    }

    /// The host, if it is an IP address.
    pub fn ip(&self) -> Option<IpAddr> {
        self.host().trim_matches(['[', ']']).parse().ok()
    }

    /// The port, which is 80 or 443 unless the URL gives another.
    pub fn port(&self) -> u16 {
        let written = self.authority()[self.host().len()..].strip_prefix(':');
        let written = written.and_then(|digits| digits.parse().ok());
        written.unwrap_or(default_port(self.is_https()))
    }

    /// Scheme, host and port, as in `https://example.com:8443`.
    pub fn origin(&self) -> String {
        [self.prefix(), self.authority()].concat()
    }

    /// The path, percent-encoded. It starts with `/`.
    pub fn path(&self) -> &str {
        &self.text[self.path_start..self.path_end]
    }

    /// What follows the `?`, up to the fragment.
    pub fn query(&self) -> Option<&str> {
        self.text[self.path_end..self.query_end].strip_prefix('?')
    }

    /// What follows the `#`.
    pub fn fragment(&self) -> Option<&str> {
        self.text[self.query_end..].strip_prefix('#')
    }

    /// This URL without its user name and password, as it may be shown or stored.
    #[must_use]
    pub fn without_credentials(mut self) -> Url {
        let credentials = self.prefix().len()..self.host_start;
        let length = credentials.len();
        self.text.replace_range(credentials, "");
        self.host_start -= length;
        self.host_end -= length;
        self.path_start -= length;
        self.path_end -= length;
        self.query_end -= length;
        self
    }

    /// The path `/` with no scheme or host, from which the paths in a folder are resolved.
    #[cfg(feature = "fetch")]
    pub(crate) fn root_path() -> Url {
        Url {
            text: "/".to_owned(),
            host_start: 0,
            host_end: 0,
            path_start: 0,
            path_end: 1,
            query_end: 1,
        }
    }

    /// This is false only for the path of a file in a folder.
    pub(crate) fn has_origin(&self) -> bool {
        self.path_start > 0
    }

    /// This URL without the parts that may hold a secret: its credentials, query and fragment.
    #[must_use]
    pub fn without_secrets(mut self) -> Url {
        self.text.truncate(self.path_end);
        self.query_end = self.path_end;
        self.without_credentials()
    }

    pub(crate) fn is_https(&self) -> bool {
        self.text.starts_with("https")
    }

    /// The host, and the port unless it is the scheme's own.
    pub(crate) fn authority(&self) -> &str {
        &self.text[self.host_start..self.path_start]
    }

    /// `user` or `user:password`, percent-encoded.
    #[cfg(feature = "fetch")]
    pub(crate) fn credentials(&self) -> Option<&str> {
        self.text[self.prefix().len()..self.host_start].strip_suffix('@')
    }

    #[cfg(feature = "fetch")]
    pub(crate) fn same_origin(&self, other: &Url) -> bool {
        self.is_https() == other.is_https() && self.authority() == other.authority()
    }

    #[cfg(feature = "fetch")]
    pub(crate) fn without_fragment(mut self) -> Url {
        self.text.truncate(self.query_end);
        self
    }

    /// This URL's origin with `path`, which may end in a query. Unlike with [`Url::join`], a path
    /// that starts with `//` stays a path.
    pub(crate) fn with_path(&self, path: &str) -> Url {
        parser::replace_path(self, path)
    }

    fn prefix(&self) -> &'static str {
        match self.has_origin() {
            true => prefix(self.is_https()),
            false => "",
        }
    }
}

fn prefix(https: bool) -> &'static str {
    if https { "https://" } else { "http://" }
}

fn default_port(https: bool) -> u16 {
    if https { 443 } else { 80 }
}

impl FromStr for Url {
    type Err = UrlError;

    fn from_str(text: &str) -> Result<Url, UrlError> {
        Url::parse(text)
    }
}

impl AsRef<str> for Url {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl From<Url> for String {
    fn from(url: Url) -> String {
        url.text
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// Leaves out credentials and the query, since debug output ends up in logs.
impl fmt::Debug for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, end) = (
            &self.text[self.host_start..self.path_end],
            &self.text[self.query_end..],
        );
        let query = self.query().map_or("", |_| "?…");
        write!(f, "Url({}{start}{query}{end})", self.prefix())
    }
}

impl fmt::Display for UrlError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            UrlError::Relative => "the URL is relative, and there is no base URL",
            UrlError::UnsupportedScheme => "the URL's scheme is not http or https",
            UrlError::InvalidHost => "the URL has no valid host",
            UrlError::InvalidPort => "the URL's port is not a number up to 65535",
        })
    }
}

impl std::error::Error for UrlError {}
