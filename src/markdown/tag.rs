//! What starts with `<` in Markdown: comments, autolinks and HTML tags. Each hides the brackets
//! and backticks inside it.

use super::scan::{byte_at, find, line_end, skip, starts_with_ignore_case};

/// Finds the ends of one text's comments, asked in rising order.
#[derive(Default)]
pub(crate) struct Comments {
    /// No `-->` is left. Without this, a run of `<!--` would each search to the end.
    exhausted: bool,
}

impl Comments {
    /// The position after the `-->` of the `<!--` at `at`.
    pub(crate) fn end(&mut self, text: &str, at: usize) -> Option<usize> {
        let bytes = text.as_bytes();
        let mut close = at + 3;
        while !self.exhausted {
            close = find(bytes, close + 1, |byte| byte == b'>');
            self.exhausted = close == bytes.len();
            if !self.exhausted && bytes[..close].ends_with(b"--") {
                return Some(close + 1);
            }
        }
        None
    }
}

/// The position after the `<scheme:…>` at `at`.
pub(crate) fn autolink_end(bytes: &[u8], at: usize) -> Option<usize> {
    let colon = skip(bytes, at + 1, |byte| {
        byte.is_ascii_alphanumeric() || b"+.-".contains(&byte)
    });
    let is_scheme = byte_at(bytes, at + 1).is_ascii_alphabetic()
        && (2..=32).contains(&(colon - at - 1))
        && byte_at(bytes, colon) == b':';
    let close =
        is_scheme.then(|| find(bytes, colon, |b| (b <= b' ') | (b == b'<') | (b == b'>')))?;
    (byte_at(bytes, close) == b'>').then_some(close + 1)
}

/// The position after the HTML start tag at `at`.
///
/// Unlike in CommonMark no value holds a `<`, so that no byte is read for two tags.
pub(crate) fn start_tag_end(bytes: &[u8], at: usize) -> Option<usize> {
    if !byte_at(bytes, at + 1).is_ascii_alphabetic() {
        return None;
    }
    let mut end = skip(bytes, at + 1, |byte| {
        byte.is_ascii_alphanumeric() || byte == b'-'
    });
    loop {
        let next = skip(bytes, end, |byte| byte.is_ascii_whitespace());
        match bytes[next..] {
            [b'>', ..] => return Some(next + 1),
            [b'/', b'>', ..] => return Some(next + 2),
            [b'A'..=b'Z' | b'a'..=b'z' | b'_' | b':', ..] if next > end => {
                end = attribute_end(bytes, next)?;
            }
            _ => return None,
        }
    }
}

fn attribute_end(bytes: &[u8], at: usize) -> Option<usize> {
    let name_end = skip(bytes, at, |byte| {
        byte.is_ascii_alphanumeric() || b"_.:-".contains(&byte)
    });
    let equals = skip(bytes, name_end, |byte| byte.is_ascii_whitespace());
    if byte_at(bytes, equals) != b'=' {
        return Some(name_end);
    }
    let value = skip(bytes, equals + 1, |byte| byte.is_ascii_whitespace());
    if let quote @ (b'"' | b'\'') = byte_at(bytes, value) {
        let close = find(bytes, value + 1, |byte| (byte == quote) | (byte == b'<'));
        return (byte_at(bytes, close) == quote).then_some(close + 1);
    }
    let end = skip(bytes, value, |byte| {
        byte > b' ' && !b"\"'=<>`".contains(&byte)
    });
    (end > value).then_some(end)
}

/// Whether a `<pre>` tag starts at `at`, or directly after other start tags there, as in `<div><pre>`.
pub(crate) fn opens_pre(bytes: &[u8], mut at: usize) -> bool {
    let line = &bytes[..line_end(bytes, at)];
    loop {
        let after = byte_at(bytes, at + "<pre".len());
        if starts_with_ignore_case(&bytes[at..], "<pre") {
            return after == b'>' || after.is_ascii_whitespace();
        }
        match start_tag_end(line, at) {
            Some(end) if byte_at(line, end) == b'<' => at = end,
            _ => return false,
        }
    }
}
