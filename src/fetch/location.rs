//! Where a resource is, and how a link leads from one place to another.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use super::{Error, ErrorKind};
use crate::url::percent;
use crate::{Url, UrlError, candidates};

/// RFC 9110 asks servers to take 8,000 bytes. A bound keeps a long base from being multiplied by
/// the number of links that are resolved against it.
const MAX_URL_BYTES: usize = 8192;

/// Where a resource is. It displays as the URL without credentials, or as the path in the folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Location {
    Web(Url),
    /// In the folder of an index that has no URL.
    File(FilePath),
}

/// A percent-encoded path from a folder's root, with the query and fragment of the link to it.
/// Links between files follow the rules for URLs, so it is kept as the path of one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FilePath(Url);

impl FilePath {
    /// The percent-encoded path, without a leading `/`.
    pub(crate) fn as_str(&self) -> &str {
        &self.0.path()[1..]
    }

    /// Where the relative `link` in this file leads.
    fn join(&self, link: &str) -> Result<Location, Error> {
        let joined = self.0.join(link)?;
        if joined.has_origin() {
            // `//host/path` takes the scheme of its page, and a file has none.
            let link = link.trim_start_matches(|c| c <= ' ');
            return Ok(Location::Web(Url::parse(&format!("https:{link}"))?));
        }
        let path = link.trim().split(['?', '#']).next().unwrap_or_default();
        // `Url` stops a `..` at the root, which would name another file.
        beneath(relative_path(&directory(&self.0)[1..])?, path)?;
        Ok(Location::File(FilePath(joined)))
    }
}

impl Location {
    /// The root of a folder.
    pub(crate) fn folder() -> Location {
        Location::File(FilePath(Url::root_path()))
    }

    /// The URL, if it is on the web.
    pub(crate) fn web(&self) -> Option<&Url> {
        match self {
            Location::Web(url) => Some(url),
            Location::File(_) => None,
        }
    }

    pub(crate) fn is_file(&self) -> bool {
        matches!(self, Location::File(_))
    }

    /// For code that reads only the path, query and fragment: a file's has no scheme or host.
    pub(crate) fn as_url(&self) -> &Url {
        let (Location::Web(url) | Location::File(FilePath(url))) = self;
        url
    }

    /// Two locations with one identity name the same document.
    pub(crate) fn identity(&self) -> &str {
        self.as_url().identity()
    }

    /// The last segment of the path.
    pub(crate) fn file_name(&self) -> &str {
        file_name(self.as_url())
    }

    /// Whether its name ends like a Markdown file's.
    pub(crate) fn is_markdown(&self) -> bool {
        let extension = self.file_name().rsplit_once('.');
        matches!(extension, Some((_, "md" | "mdx" | "markdown")))
    }

    pub(crate) fn without_fragment(self) -> Location {
        match self {
            Location::Web(url) => Location::Web(url.without_fragment()),
            Location::File(FilePath(path)) => Location::File(FilePath(path.without_fragment())),
        }
    }

    pub(crate) fn without_credentials(self) -> Location {
        match self {
            Location::Web(url) => Location::Web(url.without_credentials()),
            file => file,
        }
    }

    /// Where the Markdown of the page here may be, most likely first.
    pub(crate) fn twins(&self) -> impl DoubleEndedIterator<Item = Location> + use<> {
        let twins = candidates::twins(self.as_url());
        twins.into_iter().map(Location::from)
    }

    /// The percent-encoded path from the directory of `base`, if it lies there.
    pub(crate) fn path_beneath(&self, base: &Location) -> Option<&str> {
        path_beneath(base.as_url(), self.as_url())
    }

    pub(super) fn check_length(&self) -> Result<(), Error> {
        if self.identity().len() > MAX_URL_BYTES {
            let detail = format!("it is longer than {MAX_URL_BYTES} bytes");
            return Err(Error::new(ErrorKind::InvalidUrl, detail));
        }
        Ok(())
    }
}

/// The inverse of [`Location::as_url`].
impl From<Url> for Location {
    fn from(url: Url) -> Location {
        match url.has_origin() {
            true => Location::Web(url),
            false => Location::File(FilePath(url)),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Location::Web(url) => f.write_str(&redact(url.as_str())),
            Location::File(path) => f.write_str(path.as_str()),
        }
    }
}

/// Where `link` leads from the document at `base`. The result has no credentials.
///
/// Only a relative link in a file can lead to a file, and only to one in the same folder.
pub(crate) fn resolve(base: Option<&Location>, link: &str) -> Result<Location, Error> {
    let resolved = || {
        let location = match base {
            Some(Location::File(file)) if Url::check(link) == Err(UrlError::Relative) => {
                file.join(link)?
            }
            _ => Location::Web(Url::resolve(base.and_then(Location::web), link)?),
        };
        let location = location.without_credentials();
        location.check_length()?;
        Ok(location)
    };
    resolved().map_err(|error: Error| error.at_link(link))
}

/// The path of `url` up to and with its last `/`.
pub(crate) fn directory(url: &Url) -> &str {
    url.path().trim_end_matches(|c| c != '/')
}

/// The last segment of the path of `url`.
pub(crate) fn file_name(url: &Url) -> &str {
    &url.path()[directory(url).len()..]
}

/// The file path that a percent-encoded relative `path` names, made of plain names only.
pub(crate) fn relative_path(path: &str) -> Result<PathBuf, Error> {
    beneath(PathBuf::new(), path)
}

fn beneath(mut directory: PathBuf, path: &str) -> Result<PathBuf, Error> {
    let path = percent::decode(path);
    let path = str::from_utf8(&path).map_err(|_| denied("the path is not UTF-8"))?;
    if path.starts_with(['/', '\\']) {
        return Err(denied("an absolute path needs a base URL"));
    }
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." if directory.pop() => {}
            ".." => return Err(denied("the path leaves the folder")),
            _ if name.contains(char::is_control) => {
                return Err(denied("the path has a control character"));
            }
            // On Windows any colon names a drive or a hidden stream.
            _ if name.get(1..) == Some(":") || cfg!(windows) && name.contains(':') => {
                return Err(denied("the path has a drive letter or a colon"));
            }
            _ => directory.push(name),
        }
    }
    Ok(directory)
}

pub(crate) fn denied(reason: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Denied, reason)
}

/// `link` without credentials, even if it is no valid URL.
pub(crate) fn redact(link: &str) -> Cow<'_, str> {
    const SLASHES: [char; 2] = ['/', '\\'];
    let after_scheme = match link.split_once(':') {
        Some((scheme, rest)) if !scheme.contains(['/', '?', '#']) => rest,
        _ => link,
    };
    let authority = after_scheme.trim_start_matches(SLASHES);
    let slashes = after_scheme.len() - authority.len();
    let end = authority
        .find(['/', '\\', '?', '#'])
        .unwrap_or(authority.len());
    match authority[..end].rfind('@') {
        Some(at) if slashes >= 2 || Url::check(link).is_ok() => {
            Cow::Owned([&link[..link.len() - authority.len()], &authority[at + 1..]].concat())
        }
        _ => Cow::Borrowed(link),
    }
}

/// The path of `url` from the directory of `base`, if it lies there. `/docs` lies in `/docs/`.
pub(crate) fn path_beneath<'a>(base: &Url, url: &'a Url) -> Option<&'a str> {
    let directory = directory(base);
    let itself = (directory.strip_suffix('/') == Some(url.path())).then_some("");
    let path = url.path().strip_prefix(directory).or(itself);
    path.filter(|_| url.same_origin(base))
}
