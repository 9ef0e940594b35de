//! The `(url "title")` of an inline link.

use std::ops::Range;

use super::decode::after_backslash;
use super::scan::{byte_at, find, is_line_end, skip};

/// CommonMark lets a parser limit this. Without a limit, `[](` repeated is quadratic.
const DEEPEST_PARENTHESES: usize = 32;

pub(crate) struct Destination {
    /// Without its `<` and `>`.
    pub(crate) url: Range<usize>,
    /// After the `)`.
    pub(crate) end: usize,
}

/// Reads from the `(` at `open` as CommonMark does.
pub(crate) fn strict(bytes: &[u8], open: usize) -> Option<Destination> {
    let (url, after) = url(bytes, skip_blanks(bytes, open + 1))?;
    let mut close = skip_blanks(bytes, after);
    if close > after
        && let Some(end) = title_end(bytes, close)
    {
        close = skip_blanks(bytes, end);
    }
    (byte_at(bytes, close) == b')').then_some(Destination {
        url,
        end: close + 1,
    })
}

/// Reads `url` or `<url>`. Gives the span of the URL, and the position after it and any `>`.
pub(super) fn url(bytes: &[u8], start: usize) -> Option<(Range<usize>, usize)> {
    if byte_at(bytes, start) == b'<' {
        let close = unescaped(bytes, start + 1, |b| {
            (b == b'>') | (b == b'<') | is_line_end(b)
        });
        return (byte_at(bytes, close) == b'>').then_some((start + 1..close, close + 1));
    }
    let end = balanced(bytes, start, |byte| (byte <= b' ') | (byte == 0x7F))?;
    Some((start..end, end))
}

/// Reads a URL with spaces in it, up to the matching `)` on the same line.
///
/// It stops at a bracket, so that it swallows no real link and no byte is read for two.
pub(crate) fn spaced(text: &str, open: usize) -> Option<Destination> {
    let bytes = text.as_bytes();
    let close = balanced(bytes, open + 1, |byte| {
        (byte < b' ') | (byte == b'[') | (byte == b']')
    })?;
    if byte_at(bytes, close) != b')' {
        return None;
    }
    let start = skip_blanks(bytes, open + 1);
    let inside = text[start..close].trim_ascii_end();
    let titled = inside
        .strip_suffix('"')
        .and_then(|rest| rest.rsplit_once(" \""));
    let titled = titled.filter(|(_, title)| !title.contains(['"', '\\', '(']));
    let url = start..start + titled.map_or(inside, |(url, _)| url.trim_ascii_end()).len();
    (byte_at(bytes, url.start) != b'<').then_some(Destination {
        url,
        end: close + 1,
    })
}

/// The first unmatched `)`, or the first `stop` if no parenthesis is open there.
#[inline(always)]
fn balanced(bytes: &[u8], from: usize, stop: impl Fn(u8) -> bool) -> Option<usize> {
    let mut depth = 0;
    let mut at = from;
    loop {
        at = unescaped(bytes, at, |byte| {
            (byte == b'(') | (byte == b')') | stop(byte)
        });
        match byte_at(bytes, at) {
            b'(' if depth < DEEPEST_PARENTHESES => depth += 1,
            b')' if depth > 0 => depth -= 1,
            _ => return (depth == 0).then_some(at),
        }
        at += 1;
    }
}

pub(super) fn title_end(bytes: &[u8], at: usize) -> Option<usize> {
    let (opener, closer) = match byte_at(bytes, at) {
        b'(' => (b'(', b')'),
        quote @ (b'"' | b'\'') => (quote, quote),
        _ => return None,
    };
    let close = unescaped(bytes, at + 1, |byte| (byte == opener) | (byte == closer));
    (byte_at(bytes, close) == closer).then_some(close + 1)
}

/// The first `wanted` byte that no backslash escapes.
#[inline(always)]
pub(super) fn unescaped(bytes: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let mut at = from;
    loop {
        at = find(bytes, at, |byte| wanted(byte) | (byte == b'\\'));
        if byte_at(bytes, at) != b'\\' {
            return at;
        }
        at = after_backslash(bytes, at);
    }
}

fn skip_blanks(bytes: &[u8], from: usize) -> usize {
    skip(bytes, from, |byte| {
        matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
    })
}
