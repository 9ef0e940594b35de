//! Text as Markdown that reads back as the same text, with no more escapes than that takes.

use std::cell::LazyCell;
use std::fmt::Write;

use crate::markdown::code_span::CodeSpans;
use crate::markdown::entity::looks_like_reference;
use crate::markdown::scan::{byte_at, find, is_line_end, line_end, skip};
use crate::markdown::space::trim;

/// Parentheses nested deeper than this are escaped: some parsers stop at three.
const DEEPEST: usize = 3;

/// Appends `[name](url)`.
pub(crate) fn link(out: &mut String, name: &str, url: &str) {
    let bytes = name.as_bytes();
    out.reserve(name.len() + url.len() + 8);
    out.push('[');
    // Code spans do not hide a `]:`, which would make the item a link's definition.
    let has_code_spans = || !name.contains("]:");
    escape(out, name, has_code_spans, |at| match bytes[at] {
        b'<' => may_hide(bytes, at),
        // Even a matched pair is a link of its own if the details define `[pair]: url`.
        byte => matches!(byte, b'[' | b']' | b'`'),
    });
    out.push_str("](");
    self::url(out, url);
    out.push(')');
}

/// Appends notes, or a line of the summary.
pub(crate) fn prose(out: &mut String, text: &str) {
    escape(out, text, || true, |_| false);
}

/// Appends the text of a heading, which must not end like a closing `#`, or start like an entry.
pub(crate) fn heading(out: &mut String, text: &str) {
    let open = text.trim_end_matches('#');
    let first = text.len() - text.trim_start_matches(['*', '_']).len();
    let is_link = text[first..].starts_with('[') && text.contains('(');
    escape(out, text, || true, |at| is_link && at == first);
    if open.len() < text.len() && (open.is_empty() || open.ends_with([' ', '\t'])) {
        out.insert(out.len() - 1, '\\');
    }
}

/// Appends the text between a link's parentheses.
pub(crate) fn url(out: &mut String, text: &str) {
    let bytes = text.as_bytes();
    if find(bytes, 0, |byte| (byte <= b' ') | (byte == 0x7F)) < bytes.len() {
        out.push('<');
        escape(out, text, || false, |at| matches!(bytes[at], b'<' | b'>'));
        // `-->` would close a comment that is open further up.
        if out.ends_with("--") {
            out.replace_range(out.len() - 1.., "&#45;");
        }
        return out.push('>');
    }
    let is_nested = LazyCell::new(|| nests(text));
    escape(
        out,
        text,
        || false,
        |at| match bytes[at] {
            b'(' | b')' => !*is_nested,
            byte => byte == b'<' && at == 0,
        },
    );
}

/// Puts a backslash before what would be decoded, and before each bracket of any shape or backtick
/// outside code spans that is `special`. Line ends, and spaces that would be trimmed, become
/// numeric references.
fn escape(
    out: &mut String,
    text: &str,
    has_code_spans: impl FnOnce() -> bool,
    special: impl Fn(usize) -> bool,
) {
    let inner = trim(text, 0..text.len());
    let bytes = &text.as_bytes()[..inner.end];
    let reference =
        |out: &mut String, character: char| _ = write!(out, "&#{};", u32::from(character));
    let is_one_line = LazyCell::new(|| line_end(bytes, inner.start) == inner.end);
    let has_code_spans = LazyCell::new(|| *is_one_line && has_code_spans());
    let mut code_spans = CodeSpans::default();
    let (mut from, mut backticks_end) = (inner.start, 0);
    text[..inner.start]
        .chars()
        .for_each(|space| reference(out, space));
    while from < inner.end {
        let at = find(bytes, from, |b| {
            (b.wrapping_sub(b'[') <= 2)
                | (b | 1 == b')')
                | (b | 2 == b'>')
                | (b == b'&')
                | (b == b'`')
                | is_line_end(b)
        });
        out.push_str(&text[from..at]);
        let Some(&byte) = bytes.get(at) else { break };
        from = at + 1;
        if byte == b'`' && at >= backticks_end && *has_code_spans {
            match code_spans.end(bytes, at) {
                Ok(end) => from = end,
                Err(end) => backticks_end = end,
            }
        }
        let is_escaped = match byte {
            b'\n' | b'\r' => {
                reference(out, byte.into());
                continue;
            }
            b'\\' => !byte_at(bytes, from).is_ascii_alphanumeric(),
            b'&' => looks_like_reference(&bytes[at..]),
            b'`' => from == at + 1 && (!*is_one_line || special(at)),
            _ => special(at),
        };
        if is_escaped {
            out.push('\\');
        }
        out.push_str(&text[at..from]);
    }
    text[inner.end..]
        .chars()
        .for_each(|space| reference(out, space));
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
