//! The "basic URL parser" of the URL Standard, for the schemes http and https.

use std::borrow::Cow;
use std::fmt::Write;

use super::{Url, UrlError, default_port, host, percent, prefix};
use crate::markdown::scan::find;

pub(super) fn parse(input: &str, base: Option<&Url>) -> Result<Url, UrlError> {
    let input = strip(input);
    let (https, rest) = scheme(&input)?;
    // `http:guide` is relative on an http page, and names the host `guide` anywhere else.
    let base = base.filter(|base| https.is_none_or(|https| https == base.is_https()));
    match (base, https) {
        (Some(base), _) if !starts_with_authority(rest) => Ok(relative(base, rest)),
        (Some(base), _) => absolute(base.is_https(), rest),
        (None, Some(https)) => absolute(https, rest),
        (None, None) => Err(UrlError::Relative),
    }
}

pub(super) fn check(input: &str) -> Result<(), UrlError> {
    let input = strip(input);
    let (https, rest) = scheme(&input)?;
    if https.is_some() || starts_with_authority(rest) {
        authority(rest)?;
    }
    https.map(drop).ok_or(UrlError::Relative)
}

pub(super) fn replace_path(base: &Url, path: &str) -> Url {
    let mut url = keep(base, base.path_start, path.len());
    push_root_path(&mut url, path);
    url
}

/// Controls and spaces at the ends do not count, nor do tabs and line ends anywhere.
fn strip(input: &str) -> Cow<'_, str> {
    let input = input.trim_matches(|c| c <= ' ');
    if find(input.as_bytes(), 0, |byte| byte <= b'\r') == input.len() {
        return Cow::Borrowed(input);
    }
    Cow::Owned(input.replace(['\t', '\n', '\r'], ""))
}

/// Whether the scheme is https, if there is one, and what follows it.
fn scheme(input: &str) -> Result<(Option<bool>, &str), UrlError> {
    if let Some(rest) = input.strip_prefix("https:") {
        return Ok((Some(true), rest));
    }
    let in_scheme = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let (name, rest) = input.split_at(input.bytes().take_while(in_scheme).count());
    match rest.strip_prefix(':') {
        Some(rest) if name.eq_ignore_ascii_case("https") => Ok((Some(true), rest)),
        Some(rest) if name.eq_ignore_ascii_case("http") => Ok((Some(false), rest)),
        Some(_) if name.starts_with(char::is_alphabetic) => Err(UrlError::UnsupportedScheme),
        _ => Ok((None, input)),
    }
}

fn is_slash(byte: u8) -> bool {
    (byte == b'/') | (byte == b'\\')
}

fn starts_with_authority(text: &str) -> bool {
    matches!(text.as_bytes(), [first, second, ..] if is_slash(*first) && is_slash(*second))
}

struct Authority<'a> {
    credentials: &'a str,
    host: Cow<'a, str>,
    port: Option<u16>,
    /// Path, query and fragment.
    rest: &'a str,
}

/// Any number of slashes, then `credentials@host:port`. The last `@` counts.
fn authority(text: &str) -> Result<Authority<'_>, UrlError> {
    let text = text.trim_start_matches(['/', '\\']);
    let ends = |byte| is_slash(byte) | (byte == b'?') | (byte == b'#');
    let bytes = text.as_bytes();
    let mark = find(bytes, 0, |byte| {
        ends(byte) | (byte == b'@') | (byte == b':')
    });
    let (whole, rest) = text.split_at(find(bytes, mark, ends));
    let (mut credentials, mut host, mut port) = ("", whole, "");
    if mark < whole.len() {
        (credentials, host) = whole.rsplit_once('@').unwrap_or(("", whole));
        if !host.ends_with(']') {
            (host, port) = host.rsplit_once(':').unwrap_or((host, ""));
        }
    }
    let host = host::parse(host).ok_or(UrlError::InvalidHost)?;
    let port = match port.parse() {
        _ if port.is_empty() => None,
        Ok(number) if !port.starts_with('+') => Some(number),
        _ => return Err(UrlError::InvalidPort),
    };
    Ok(Authority {
        credentials,
        host,
        port,
        rest,
    })
}

fn absolute(https: bool, input: &str) -> Result<Url, UrlError> {
    let Authority {
        credentials,
        host,
        port,
        rest,
    } = authority(input)?;
    let mut text = String::with_capacity(input.len() + "https:/".len());
    text.push_str(prefix(https));
    if !matches!(credentials, "" | ":") {
        let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
        percent::encode(&mut text, user, &percent::USERINFO);
        if !password.is_empty() {
            text.push(':');
            percent::encode(&mut text, password, &percent::USERINFO);
        }
        text.push('@');
    }
    let host_start = text.len();
    text.push_str(&host);
    let host_end = text.len();
    if let Some(port) = port.filter(|&port| port != default_port(https)) {
        // Writing to a `String` cannot fail.
        let _ = write!(text, ":{port}");
    }
    let path_start = text.len();
    let mut url = Url {
        text,
        host_start,
        host_end,
        path_start,
        path_end: 0,
        query_end: 0,
    };
    push_root_path(&mut url, rest);
    Ok(url)
}

/// The reference replaces the first part that it has, and all later ones.
fn relative(base: &Url, reference: &str) -> Url {
    let room = reference.len();
    let mut url;
    match reference.as_bytes().first() {
        None | Some(b'#') => {
            url = keep(base, base.query_end, room);
            push_fragment(&mut url, reference);
        }
        Some(b'?') => {
            url = keep(base, base.path_end, room);
            push_query(&mut url, reference);
        }
        Some(&first) if is_slash(first) => url = replace_path(base, reference),
        Some(_) => {
            let directory = base
                .path()
                .bytes()
                .rposition(|byte| byte == b'/')
                .map_or(0, |slash| slash + 1);
            url = keep(base, base.path_start + directory, room);
            push_path(&mut url, reference);
        }
    }
    url
}

/// The first `length` bytes of `base`, for the `push_` functions to complete.
fn keep(base: &Url, length: usize, room: usize) -> Url {
    let mut text = String::with_capacity(length + room);
    text.push_str(&base.text[..length]);
    Url { text, ..*base }
}

fn push_root_path(url: &mut Url, rest: &str) {
    url.text.push('/');
    push_path(url, rest.strip_prefix(['/', '\\']).unwrap_or(rest));
}

/// Completes a URL that ends in `/`.
fn push_path(url: &mut Url, mut rest: &str) {
    while let Some(after) = rest.strip_prefix("../") {
        pop_segment(url);
        rest = after;
    }
    if is_plain(rest.as_bytes()) {
        url.text.push_str(rest);
        (url.path_end, url.query_end) = (url.text.len(), url.text.len());
        return;
    }
    let (path, rest) = rest.split_at(find(rest.as_bytes(), 0, |b| (b == b'?') | (b == b'#')));
    if is_plain(path.as_bytes()) {
        url.text.push_str(path);
    } else {
        push_segments(url, path);
    }
    url.path_end = url.text.len();
    push_query(url, rest);
}

/// Whether `text` is surely a path in normal form: it has no query or fragment, nothing to encode,
/// no backslash and no dot segment. With comparisons alone, a chunk takes a few vector instructions.
fn is_plain(text: &[u8]) -> bool {
    let is_odd = |previous: u8, byte: u8| {
        let within = |first: u8, last: u8| byte.wrapping_sub(first) <= last - first;
        let is_safe = within(b'$', b';') | within(b'@', b'[') | within(b'a', b'z') | (byte == b'_');
        !is_safe | (previous == b'/') & ((byte == b'.') | (byte == b'%'))
    };
    let has_odd = |window: &[u8]| {
        let pairs = window.iter().zip(&window[1..]);
        pairs.fold(false, |odd, (&previous, &byte)| {
            odd | is_odd(previous, byte)
        })
    };
    match (text, text.last_chunk::<17>()) {
        ([], _) => true,
        ([first, ..], _) if is_odd(b'/', *first) => false,
        (_, None) => !has_odd(text),
        (_, Some(last)) => !has_odd(last) && !text.windows(17).step_by(16).any(has_odd),
    }
}

/// Takes the last directory off a URL that ends in `/`.
fn pop_segment(url: &mut Url) {
    let parents = &url.text.as_bytes()[url.path_start..url.text.len() - 1];
    let slash = parents.iter().rposition(|&byte| byte == b'/').unwrap_or(0);
    url.text.truncate(url.path_start + slash + 1);
}

fn push_segments(url: &mut Url, path: &str) {
    let mut segments = path.split(['/', '\\']).peekable();
    while let Some(segment) = segments.next() {
        match after_dot(segment) {
            Some("") => {}
            Some(rest) if after_dot(rest) == Some("") => pop_segment(url),
            _ => {
                percent::encode(&mut url.text, segment, &percent::PATH);
                url.text.extend(segments.peek().map(|_| '/'));
            }
        }
    }
}

fn after_dot(text: &str) -> Option<&str> {
    let mut spellings = [".", "%2e", "%2E"].into_iter();
    spellings.find_map(|dot| text.strip_prefix(dot))
}

/// `rest` is empty, or starts with `?` or `#`.
fn push_query(url: &mut Url, rest: &str) {
    let (query, rest) = rest.split_at(find(rest.as_bytes(), 0, |byte| byte == b'#'));
    percent::encode(&mut url.text, query, &percent::QUERY);
    url.query_end = url.text.len();
    push_fragment(url, rest);
}

/// `rest` is empty, or starts with `#`.
fn push_fragment(url: &mut Url, rest: &str) {
    percent::encode(&mut url.text, rest, &percent::FRAGMENT);
}
