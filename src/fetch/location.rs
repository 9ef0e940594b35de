//! From a link as written to the URL that is asked for, and back to what people are shown.
//!
//! Requests only know URLs, so a file in a folder is asked for at an origin that cannot exist.

use std::borrow::Cow;
use std::path::PathBuf;

use super::{Error, ErrorKind};
use crate::url::percent;
use crate::{Url, UrlError};

/// RFC 6761 keeps `.invalid` out of the DNS.
const FOLDER_HOST: &str = "folder.invalid";

/// RFC 9110 asks servers to take 8,000 bytes. A bound keeps a long base from being multiplied by
/// the number of links that are resolved against it.
const MAX_URL_BYTES: usize = 8192;

/// The URL that stands for a folder's root.
pub(crate) fn folder_root() -> Url {
    Url::parse(&format!("https://{FOLDER_HOST}/")).expect("the constant is a host")
}

/// Whether `url` stands for a file in a folder.
pub(crate) fn is_local(url: &Url) -> bool {
    url.host() == FOLDER_HOST
}

/// The URL to ask for when the document at `base` links to `link`. It has no credentials.
///
/// Only a relative link in a local document can lead to a local one, and only beneath the root.
pub(crate) fn resolve(base: Option<&Url>, link: &str) -> Result<Url, Error> {
    let resolved = || {
        let url = Url::resolve(base, link)?.without_credentials();
        if is_local(&url) {
            let base = base.filter(|base| is_local(base));
            let base = base.filter(|_| Url::check(link) == Err(UrlError::Relative));
            let base = base.ok_or_else(|| denied("only a folder's files can link into it"))?;
            let path = link.trim().split(['?', '#']).next().unwrap_or_default();
            // `Url` stops a `..` at the root, which would name another file.
            beneath(relative_path(&directory(base)[1..])?, path)?;
        }
        check_length(&url)?;
        Ok(url)
    };
    resolved().map_err(|error: Error| error.at_link(link))
}

pub(super) fn check_length(url: &Url) -> Result<(), Error> {
    if url.identity().len() > MAX_URL_BYTES {
        let detail = format!("it is longer than {MAX_URL_BYTES} bytes");
        return Err(Error::new(ErrorKind::InvalidUrl, detail));
    }
    Ok(())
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
            // On Windows a colon names a drive or a hidden stream.
            _ if name.contains(|c: char| c == ':' || c.is_control()) => {
                return Err(denied(
                    "the path has a drive letter, colon or control character",
                ));
            }
            _ => directory.push(name),
        }
    }
    Ok(directory)
}

pub(super) fn denied(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Denied, reason)
}

/// `url` as people know it: for a local file, its path in the folder.
pub(crate) fn show(url: &Url) -> Cow<'_, str> {
    if is_local(url) {
        Cow::Borrowed(&url.path()[1..])
    } else {
        redact(url.as_str())
    }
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

/// The path of `url` from the directory of `base`, if it lies there.
pub(crate) fn path_beneath<'a>(base: &Url, url: &'a Url) -> Option<&'a str> {
    url.path()
        .strip_prefix(directory(base))
        .filter(|_| url.same_origin(base))
}
