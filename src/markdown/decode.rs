//! Backslash escapes, character references and wrapped lines.

use std::borrow::Cow;

use super::code_span::CodeSpans;
use super::entity;
use super::scan::{byte_at, find, is_line_end, next_line};
use super::space::{skip_space, trim_end};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// Code spans stay as written.
    Prose,
    /// A backtick is a character like any other.
    Url,
}

/// The position after the backslash at `at` and the punctuation that it escapes, if any.
#[inline(always)]
pub(crate) fn after_backslash(bytes: &[u8], at: usize) -> usize {
    at + 1 + usize::from(byte_at(bytes, at + 1).is_ascii_punctuation())
}

/// `raw` with escapes and references decoded and its lines joined by a space.
pub(crate) fn decode(raw: &str, syntax: Syntax) -> Cow<'_, str> {
    let mut decoded = String::new();
    match decode_into(&mut decoded, raw, 0, syntax, search(raw)) {
        true => Cow::Owned(decoded),
        false => Cow::Borrowed(raw),
    }
}

/// The plain way for [`decode_into`] to find the bytes that it acts on.
pub(crate) fn search(text: &str) -> impl Fn(usize) -> usize {
    |from| {
        find(text.as_bytes(), from, |b| {
            (b == b'\\') | (b == b'&') | (b == b'`') | is_line_end(b)
        })
    }
}

/// Appends what [`decode`] gives for `raw[start..]`, if that differs, and tells whether it does.
///
/// `next` goes from a position to the next backslash, character reference, backtick or line end,
/// or to any ASCII byte before that.
pub(crate) fn decode_into(
    out: &mut String,
    raw: &str,
    start: usize,
    syntax: Syntax,
    mut next: impl FnMut(usize) -> usize,
) -> bool {
    let bytes = raw.as_bytes();
    let mut code_spans = CodeSpans::default();
    let (mut copied, mut at, mut code_end) = (start, start, 0);
    loop {
        at = next(at);
        let Some(&byte) = bytes.get(at) else { break };
        if is_line_end(byte) {
            out.push_str(&raw[copied..trim_end(raw, copied..at)]);
            out.push(' ');
            at = skip_space(raw, next_line(bytes, at));
            copied = at;
        } else if at < code_end {
            at += 1;
        } else if byte == b'\\' {
            let after = after_backslash(bytes, at);
            // Before a line end it asks for a line break, which is joined like any other.
            if after > at + 1 || bytes.get(after).is_some_and(|&next| is_line_end(next)) {
                out.push_str(&raw[copied..at]);
                copied = at + 1;
            }
            at = after;
        } else if let Some((character, length)) = entity::decode(&bytes[at..]) {
            out.push_str(&raw[copied..at]);
            out.push(character);
            at += length;
            copied = at;
        } else {
            if byte == b'`' && syntax == Syntax::Prose {
                code_end = code_spans.skip(bytes, at);
            }
            at += 1;
        }
    }
    if copied > start {
        out.push_str(&raw[copied..]);
    }
    copied > start
}
