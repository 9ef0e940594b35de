//! Rules about URLs.

use std::borrow::Cow;
use std::collections::HashSet;
use std::net::IpAddr;
use std::ops::Range;

use super::findings::Findings;
use super::{Code, Fix};
use crate::markdown::scan::{find, starts_with_ignore_case};
use crate::{FileEntry, LlmsTxt, Url, UrlError, escape};

/// Checks the URLs of a document's entries, in file order.
pub(super) struct EntryUrls<'a> {
    source: &'a str,
    /// Where the index is served from.
    location: Option<&'a Url>,
    /// The last `https://host/` that was in normal form and had no finding. Most entries share it.
    origin: Option<&'a str>,
    seen: HashSet<Cow<'a, str>>,
    /// Where the URLs start that reference links have used, so that each is read only once.
    definitions: HashSet<usize>,
}

impl<'a> EntryUrls<'a> {
    pub(super) fn new(doc: &'a LlmsTxt, location: Option<&'a Url>) -> Self {
        EntryUrls {
            source: doc.source(),
            location,
            origin: None,
            seen: HashSet::with_capacity(doc.entries().len().min(1 << 20)),
            definitions: HashSet::new(),
        }
    }

    #[inline]
    pub(super) fn check(&mut self, entry: FileEntry<'a>, found: &mut Findings<'_>) {
        let (url, is_reference) = (entry.url(), entry.is_reference());
        let is_new = if is_reference && !self.definitions.insert(entry.url_span().start) {
            false
        } else if self.origin.is_some_and(|origin| url.starts_with(origin)) && is_plain(url) {
            self.seen.insert(url.into())
        } else {
            let normal = self.examine(entry, found);
            self.seen.insert(normal)
        };
        if !is_new {
            let span = match is_reference {
                true => entry.link_span(),
                false => entry.url_span(),
            };
            let message = "an earlier entry has this URL; list each page once";
            found.add(Code::DuplicateUrl, span, message);
        }
    }

    /// Checks the URL of `entry` on its own, and gives the form in which it is compared to others.
    fn examine(&mut self, entry: FileEntry<'a>, found: &mut Findings<'_>) -> Cow<'a, str> {
        let (text, span) = (entry.url(), entry.url_span());
        let parsed = Url::parse(text);
        // The URL of a reference link is checked with the other definitions.
        let is_sound = match entry.is_reference() {
            true => fault(text).is_none(),
            false => check(self.source, text, span.clone(), found),
        };
        if !is_sound || parsed == Err(UrlError::UnsupportedScheme) {
            return text.into();
        }
        let path = parsed
            .as_ref()
            .map_or_else(|_| before_query(text).trim_start_matches("//"), Url::path);
        // An archive's URL holds another, as in `/2020/https://example.com/`.
        if path.contains("//") && !path.contains("://") {
            let message = "the path has two slashes in a row, which many servers take for another page; remove one";
            found.add(Code::DoubleSlash, span.clone(), message);
        }
        let Ok(url) = parsed else {
            let message =
                "a relative URL breaks when the file is copied into a prompt; write it in full";
            found.add(Code::RelativeUrl, span, message);
            return text.strip_prefix("./").unwrap_or(text).into();
        };
        if is_local(&url) {
            let is_same_server = |own: &Url| is_local(own) && own.port() == url.port();
            if !self.location.is_some_and(is_same_server) {
                let message = "readers on other machines cannot reach this address; use the site's public URL";
                found.add(Code::LocalUrl, span, message);
            }
        } else if !url.is_https() {
            let at = span.start + "http".len();
            let message = "a page sent over http can be altered on its way; use https";
            let finding = found.add(Code::InsecureUrl, span, message);
            finding.fix(false, || Fix::new("Use https", at..at, "s"));
        } else {
            let (normal, host) = (url.as_str(), "https://".len());
            let slash = find(normal.as_bytes(), host, |byte| byte == b'/');
            self.origin = text.get(..=slash).filter(|it| normal.starts_with(it));
        }
        if url.as_str() == text {
            text.into()
        } else {
            String::from(url).into()
        }
    }
}

/// Whether `url`, which starts with an origin in normal form, is surely in normal form to its end
/// and has no two slashes in a row there.
#[inline]
fn is_plain(url: &str) -> bool {
    // The first test is for the bytes that a URL may have to percent-encode. The second finds `//`,
    // `/.` and `/%`, since a dot segment can be written `%2e`.
    let is_odd = |before: u8, byte: u8| {
        let is_encoded = (byte.wrapping_sub(b'#') > b'z' - b'#')
            | (byte | 2 == b'>')
            | (byte | 2 == b'^')
            | (byte == b'`')
            | (byte == b'\'');
        is_encoded | ((before == b'/') & ((byte | 1 == b'/') | (byte == b'%')))
    };
    let any_odd = |bytes: &[u8]| {
        let pairs = bytes.iter().zip(&bytes[1..]);
        pairs.fold(false, |any, (&a, &b)| any | is_odd(a, b))
    };
    let bytes = &url.as_bytes()["https://".len()..];
    // Chunks of a fixed size become vector instructions. The last overlaps the one before it.
    let Some(last) = bytes.last_chunk::<17>() else {
        return !any_odd(bytes);
    };
    let chunks = (0..bytes.len() - 17)
        .step_by(16)
        .filter_map(|at| bytes[at..].first_chunk::<17>());
    !chunks.fold(any_odd(last), |any, chunk| any | any_odd(chunk))
}

/// Whether only the author's own machine or network can reach `url`.
fn is_local(url: &Url) -> bool {
    match url.ip() {
        Some(IpAddr::V4(ip)) => ip.is_loopback() || ip.is_unspecified() || ip.is_private(),
        Some(IpAddr::V6(ip)) => ip.is_loopback() || ip.is_unspecified() || ip.is_unique_local(),
        None => url.host().trim_end_matches('.').rsplit('.').next() == Some("localhost"),
    }
}

/// Reports what is wrong with the `url` of any link, which is written at `span`. Returns `true` if
/// the URL is sound.
pub(super) fn check(source: &str, url: &str, span: Range<usize>, found: &mut Findings<'_>) -> bool {
    let Some((code, message)) = fault(url) else {
        return true;
    };
    let finding = found.add(code, span.clone(), message);
    if code == Code::UrlSlashes && Url::check(url) != Err(UrlError::UnsupportedScheme) {
        // In `a\_b\c` the first backslash reads as an escape, but was probably meant as a slash.
        let written = source[span.clone()].replace("\\\\", "\\");
        let has_escapes =
            url.contains('\\') && written.matches('\\').count() > url.matches('\\').count();
        // In `https:///docs/a` the host is missing, and `docs` must not take its place unseen.
        let is_path = |url: Url| !url.host().contains('.') && !is_local(&url);
        let lacks_host = url.contains(":///") && Url::parse(url).is_ok_and(is_path);
        finding.fix(!lacks_host && !has_escapes, || {
            let (meant, mut text) = (if has_escapes { &written } else { url }, String::new());
            escape::url(&mut text, &with_plain_slashes(meant));
            Fix::new("Correct the slashes", span, text)
        });
    }
    false
}

fn fault(url: &str) -> Option<(Code, Cow<'static, str>)> {
    let starts = |text: &str, prefixes: [&str; 2]| {
        (prefixes.iter()).any(|it| starts_with_ignore_case(text.as_bytes(), it))
    };
    let after_scheme = || {
        url.get(find(url.as_bytes(), 0, |byte| byte == b'/') + 2..)
            .unwrap_or_default()
    };
    let starts_with_host = || {
        let host = url
            .strip_prefix("www.")
            .and_then(|rest| rest.split('/').next());
        host.is_some_and(|host| host.contains('.') && !host.ends_with(".md"))
    };
    let invalid = |message: &'static str| Some((Code::InvalidUrl, message.into()));
    match Url::check(url) {
        Ok(()) if starts(after_scheme(), ["https:/", "http:/"]) => {
            invalid("the scheme is written twice; remove one")
        }
        Err(UrlError::Relative) if starts(url, ["http//", "https//"]) => {
            invalid("the scheme lacks its `:`; add it")
        }
        Err(UrlError::Relative) if starts_with_host() => {
            invalid("without a scheme this is a path on the same site; add `https://`")
        }
        Ok(()) | Err(UrlError::Relative) => {
            let message = match with_plain_slashes(url) {
                Cow::Borrowed(_) => return None,
                _ if before_query(url).contains('\\') => {
                    "only browsers read a backslash in a URL as a slash; write `/`"
                }
                _ => {
                    "the scheme is not followed by exactly two slashes, so clients disagree on the host; write `://`"
                }
            };
            Some((Code::UrlSlashes, message.into()))
        }
        Err(UrlError::UnsupportedScheme) => scheme_fault(url),
        Err(error) => Some((Code::InvalidUrl, format!("{error}; correct the URL").into())),
    }
}

/// What is wrong with a `url` whose scheme is neither `http` nor `https`. Most such URLs are fine.
fn scheme_fault(url: &str) -> Option<(Code, Cow<'static, str>)> {
    let (scheme, rest) = url.split_once(':')?;
    // Browsers drop these characters from a URL.
    let scheme = scheme.replace(|c| c <= ' ', "").to_ascii_lowercase();
    let resembles_http = (scheme.starts_with("ht") || scheme.contains("ttp"))
        && scheme.bytes().all(|byte| b"htps".contains(&byte));
    let has_port = rest.split('/').next()?.parse::<u16>().is_ok();
    let (code, message) = match scheme.as_str() {
        "javascript" | "vbscript" | "data" | "file" => {
            let message = format!(
                "a `{scheme}:` URL is unsafe to follow, so tools refuse it; link to an https URL"
            );
            return Some((Code::UnsafeScheme, message.into()));
        }
        _ if resembles_http => (
            Code::InvalidUrl,
            "the scheme is neither `http` nor `https`, but resembles them; write `https:`",
        ),
        _ if has_port && (scheme == "localhost" || scheme.contains('.')) => (
            Code::InvalidUrl,
            "the host is read as a scheme, since a `:` follows it; put `https://` before it",
        ),
        _ if scheme.len() == 1 && rest.starts_with('\\') => (
            Code::UrlSlashes,
            "this is a path on a Windows drive; link to the page's URL",
        ),
        _ => return None,
    };
    Some((code, message.into()))
}

/// `url` with the slashes that a browser reads in it: two after the scheme, and one for each
/// backslash. It is borrowed if it has those already.
pub(super) fn with_plain_slashes(url: &str) -> Cow<'_, str> {
    let scheme = ["https:", "http:"]
        .iter()
        .find(|it| starts_with_ignore_case(url.as_bytes(), it));
    let (start, end) = (scheme.map_or(0, |it| it.len()), before_query(url).len());
    let (slashes, path) = match scheme {
        Some(_) => ("//", url[start..end].trim_start_matches(['/', '\\'])),
        None => ("", &url[..end]),
    };
    if url[start..end - path.len()] == *slashes && !path.contains('\\') {
        return url.into();
    }
    let (scheme, path, query) = (&url[..start], path.replace('\\', "/"), &url[end..]);
    [scheme, slashes, &path, query].concat().into()
}

fn before_query(url: &str) -> &str {
    &url[..find(url.as_bytes(), 0, |byte| (byte == b'?') | (byte == b'#'))]
}
