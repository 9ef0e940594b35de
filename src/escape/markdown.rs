//! Text as Markdown that the parser and a CommonMark renderer both read as that same text.

use std::cell::LazyCell;
use std::fmt::Write;

use crate::markdown::code_span::CodeSpans;
use crate::markdown::entity::looks_like_reference;
use crate::markdown::scan::{find, is_line_end, skip};

/// Parentheses in a URL are escaped if they nest deeper than this, since some parsers stop here.
const DEEPEST: usize = 3;

/// Where text is written, which decides what in it would be markup.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    /// The text is a line of a paragraph, so its start could open a heading, a list or a quote.
    pub(crate) in_paragraph: bool,
    /// The text is the name of a link.
    pub(crate) in_link: bool,
}

const IN_LINK: Place = Place {
    in_paragraph: false,
    in_link: true,
};

/// Whether [`is_markup`] can hold for `byte` after the first word of a line. It has no branch, so
/// that [`find`] can test many bytes at once.
#[inline(always)]
pub(crate) fn may_be_markup(byte: u8) -> bool {
    (byte == b'*')
        | (byte == b'&')
        | (byte == b'(')
        | (byte == b'<')
        | (byte == b'~')
        | (byte.wrapping_sub(b'[') <= b'`' - b'[')
}

/// Whether the first byte of `rest` needs a backslash. `line` is the text that is already written
/// on its line, without any bullet or `>`.
#[inline]
pub(crate) fn is_markup(line: &[u8], rest: &[u8], place: Place) -> bool {
    let starts_block = line.is_empty() && place.in_paragraph;
    let before = line.last().copied().unwrap_or(b' ');
    let after = rest.get(1).copied();
    let is_before_word = || after.is_some_and(|after| after.is_ascii_alphanumeric());
    match rest[0] {
        b'*' | b'`' => true,
        b'\\' => !is_before_word(),
        b'_' => !(before.is_ascii_alphanumeric() && is_before_word()),
        b'<' => after != Some(b' '),
        b'&' => looks_like_reference(rest),
        b'~' => starts_block || before != b' ' || after == Some(b'~'),
        b'[' => line.is_empty() || place.in_link,
        b']' => place.in_link,
        b'(' => before == b']',
        b'>' | b'|' => starts_block,
        // `--verbose` and `#include` start no block.
        sign @ (b'#' | b'-' | b'+' | b'=') if starts_block => {
            let after_run = rest.iter().find(|&&byte| byte != sign);
            after_run.is_none_or(|&byte| !byte.is_ascii_alphanumeric())
        }
        // After a number these end a bullet. 0xC2 starts a no-break space.
        b'.' | b')' => {
            place.in_paragraph
                && (1..=9).contains(&line.len())
                && line.iter().all(u8::is_ascii_digit)
                && after.is_none_or(|after| after <= b' ' || after == 0xC2)
        }
        _ => false,
    }
}

/// Appends one line of text. Its code spans stay as they are, and all other markup is escaped.
pub(crate) fn text(out: &mut String, text: &str, place: Place) {
    let bytes = text.as_bytes();
    // A code span does not hide a `]:`, which would make the line a link's definition.
    let keeps_code = || !(place.in_link && text.contains("]:"));
    line(out, text, keeps_code, |at| {
        is_markup(&bytes[..at], &bytes[at..], place)
    });
}

/// Appends one line that is inline Markdown already. Only what the parser would decode is escaped.
pub(crate) fn inline_markdown(out: &mut String, text: &str) {
    line(out, text, || true, |at| is_decoded(text.as_bytes(), at));
}

/// Appends the text of a heading, where a `#` at the end would be dropped.
pub(crate) fn heading(out: &mut String, name: &str) {
    text(out, name, Place::default());
    let open = name.trim_end_matches('#');
    if open.len() < name.len() && (open.is_empty() || open.ends_with([' ', '\t'])) {
        out.insert(out.len() - 1, '\\');
    }
}

/// Appends `[name](url)`.
pub(crate) fn link(out: &mut String, name: &str, url: &str) {
    out.push('[');
    text(out, name, IN_LINK);
    out.push_str("](");
    self::url(out, url);
    out.push(')');
}

/// Appends a [`link`] whose name has `&#91;` and `&#93;` for its brackets, since the reference
/// parser ends a name at any `]`. Such a name keeps no code span, where these would not be decoded.
pub(crate) fn link_without_brackets(out: &mut String, name: &str, url: &str) {
    let (bytes, mut escaped) = (name.as_bytes(), String::new());
    let is_escaped = |at| is_markup(&bytes[..at], &bytes[at..], IN_LINK);
    line(
        &mut escaped,
        name,
        || !name.contains(['[', ']']),
        is_escaped,
    );
    let name = escaped.replace("\\[", "&#91;").replace("\\]", "&#93;");
    out.extend(["[", &name, "]("]);
    self::url(out, url);
    out.push(')');
}

/// Appends what goes between a link's parentheses, so that it reads back as exactly `url`.
pub(crate) fn url(out: &mut String, url: &str) {
    let bytes = url.as_bytes();
    if find(bytes, 0, may_be_url_markup) == bytes.len() {
        return out.push_str(url);
    }
    let is_angled = bytes.iter().any(|&byte| byte <= b' ' || byte == 0x7F);
    let keeps_parentheses = LazyCell::new(|| is_angled || parentheses_nest(url));
    out.extend(is_angled.then_some('<'));
    for (at, character) in url.char_indices() {
        let is_escaped = match character {
            '(' | ')' => !*keeps_parentheses,
            '<' | '>' => is_angled || at == 0,
            _ => is_decoded(bytes, at),
        };
        // With the `>` below, a final `--` would close a comment that is open further up.
        if matches!(character, '\n' | '\r') || (is_angled && at > 0 && &bytes[at - 1..] == b"--") {
            let _ = write!(out, "&#{};", u32::from(character));
        } else {
            out.extend(is_escaped.then_some('\\'));
            out.push(character);
        }
    }
    out.extend(is_angled.then_some('>'));
}

/// Appends a destination that leads where `url` does, and fits with or without `<` and `>` around
/// it. Spaces and the like are percent-encoded, so it need not read back as the same text.
pub(crate) fn encoded_url(out: &mut String, url: &str) {
    let mut from = 0;
    loop {
        let at = find(url.as_bytes(), from, may_be_url_markup);
        out.push_str(&url[from..at]);
        match url.as_bytes()[at..] {
            [] => return,
            [b'&', ..] if is_decoded(url.as_bytes(), at) => out.push_str("&amp;"),
            [b'&', ..] => out.push('&'),
            [byte @ (b'(' | b')' | b'\\'), ..] => out.extend(['\\', char::from(byte)]),
            [byte, ..] => _ = write!(out, "%{byte:02X}"),
        }
        from = at + 1;
    }
}

#[inline(always)]
fn may_be_url_markup(byte: u8) -> bool {
    (byte <= b' ')
        | (byte | 1 == b')')
        | (byte | 2 == b'>')
        | (byte == b'\\')
        | (byte == b'`')
        | (byte == b'&')
        | (byte == 0x7F)
}

/// Whether a backslash escape or a character reference starts at `at`.
fn is_decoded(bytes: &[u8], at: usize) -> bool {
    matches!(bytes[at], b'\\' | b'&') && is_markup(&[], &bytes[at..], Place::default())
}

/// Appends `text` with a backslash before each byte that `is_escaped`, outside the code spans if it
/// `keeps_code`. A line end becomes a character reference.
#[inline]
fn line(
    out: &mut String,
    text: &str,
    keeps_code: impl FnOnce() -> bool,
    is_escaped: impl Fn(usize) -> bool,
) {
    let bytes = text.as_bytes();
    let keeps_code = LazyCell::new(|| !text.contains(['\n', '\r']) && keeps_code());
    let mut code_spans = CodeSpans::default();
    let (mut copied, mut backticks_end) = (0, 0);
    // The first byte, or the first after a number, could start a block.
    let mut at = skip(bytes, 0, |byte| byte.is_ascii_digit());
    while let Some(&byte) = bytes.get(at) {
        let mut next = at + 1;
        if byte == b'`' && at >= backticks_end && *keeps_code {
            match code_spans.end(bytes, at) {
                Ok(end) => next = end,
                Err(end) => backticks_end = end,
            }
        }
        if is_line_end(byte) {
            let _ = write!(out, "{}&#{byte};", &text[copied..at]);
            copied = next;
        } else if next == at + 1 && is_escaped(at) {
            out.extend([&text[copied..at], "\\"]);
            copied = at;
        }
        at = find(bytes, next, |byte| may_be_markup(byte) | is_line_end(byte));
    }
    out.push_str(&text[copied..]);
}

/// Whether each `(` has its `)`, and none is nested deeply.
fn parentheses_nest(url: &str) -> bool {
    let depth = url.bytes().try_fold(0usize, |depth, byte| match byte {
        b'(' => (depth < DEEPEST).then_some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}
