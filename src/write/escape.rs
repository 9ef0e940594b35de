//! Text as Markdown that reads back as the same text, with no more escapes than that takes.

use std::fmt::Write;

use crate::markdown::code_span::CodeSpans;
use crate::markdown::entity::looks_like_reference;
use crate::markdown::scan::{byte_at, skip};
use crate::markdown::space::is_space;

/// Parentheses nested deeper than this are escaped: some parsers stop at three.
const DEEPEST: usize = 3;

/// `[name](url)`
pub(crate) fn link(name: &str, url: &str) -> String {
    format!("[{}]({})", self::name(name), self::url(url))
}

/// Notes, or a line of the summary.
pub(crate) fn prose(text: &str) -> String {
    escape(text, true, |_| false)
}

/// The text of a heading, which must not end like a closing `#`, or start like an entry.
pub(crate) fn heading(text: &str) -> String {
    let open = text.trim_end_matches('#');
    let closer = (open.is_empty() || open.ends_with([' ', '\t'])).then_some(open.len());
    let first = text.len() - text.trim_start_matches(['*', '_']).len();
    let is_link = text[first..].starts_with('[') && text.contains('(');
    escape(text, true, |at| {
        Some(at) == closer || (is_link && at == first)
    })
}

/// The text between a link's brackets.
pub(crate) fn name(text: &str) -> String {
    let bytes = text.as_bytes();
    // Code spans do not hide a `]:`, which would make the item a link's definition.
    escape(text, !text.contains("]:"), |at| match bytes[at] {
        b'<' => may_hide(bytes, at),
        // Even a matched pair is a link of its own if the details define `[pair]: url`.
        byte => matches!(byte, b'[' | b']' | b'`'),
    })
}

/// The text between a link's parentheses.
pub(crate) fn url(text: &str) -> String {
    let bytes = text.as_bytes();
    if text.contains(|c: char| c == ' ' || c.is_ascii_control()) {
        return format!(
            "<{}>",
            escape(text, false, |at| matches!(bytes[at], b'<' | b'>'))
        );
    }
    let is_plain = nests(text);
    escape(text, false, |at| match bytes[at] {
        b'(' | b')' => !is_plain,
        byte => byte == b'<' && at == 0,
    })
}

/// Puts a backslash before what would be decoded, and before each `special` position outside code
/// spans. Line ends, and spaces that would be trimmed, become numeric references.
fn escape(text: &str, has_code_spans: bool, special: impl Fn(usize) -> bool) -> String {
    let bytes = text.as_bytes();
    let mut out = String::with_capacity(text.len());
    let mut code_spans = CodeSpans::default();
    let is_one_line = !text.contains(['\n', '\r']);
    let (mut code_end, mut backticks_end) = (0, 0);
    for (at, character) in text.char_indices() {
        if character == '`' && has_code_spans && is_one_line && at >= code_end.max(backticks_end) {
            match code_spans.end(bytes, at) {
                Ok(end) => code_end = end,
                Err(end) => backticks_end = end,
            }
        }
        let after = at + character.len_utf8();
        let is_at_edge = at == 0 || after == text.len();
        if matches!(character, '\n' | '\r') || (is_at_edge && is_space(character)) {
            let _ = write!(out, "&#{};", u32::from(character));
            continue;
        }
        let is_escaped = match character {
            _ if at < code_end => false,
            '\\' => !byte_at(bytes, after).is_ascii_alphanumeric(),
            '&' => looks_like_reference(&bytes[at..]),
            '`' if !is_one_line => true,
            _ => special(at),
        };
        if is_escaped {
            out.push('\\');
        }
        out.push(character);
    }
    out
}

/// Whether each `(` has its `)`, and none is nested deeply.
fn nests(text: &str) -> bool {
    let depth = text.bytes().try_fold(0usize, |depth, byte| match byte {
        b'(' => (depth < DEEPEST).then_some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}

/// Whether the `<` at `at` could open HTML or an autolink that hides markup. `a < b` and `Vec<T>` cannot.
fn may_hide(bytes: &[u8], at: usize) -> bool {
    let end = skip(bytes, at + 1, |byte| {
        byte.is_ascii_alphanumeric() || b" ,/_-".contains(&byte)
    });
    !matches!(byte_at(bytes, at + 1), b' ' | b'=' | b'0'..=b'9') && byte_at(bytes, end) != b'>'
}
