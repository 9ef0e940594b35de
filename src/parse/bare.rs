//! `URL` and `Label: URL`, written without a link.

use std::ops::Range;

use crate::document::label;
use crate::markdown::scan::{byte_at, contains, find};
use crate::markdown::space::is_space;

/// More characters than this before the URL are a sentence, not a label.
const LONGEST_LABEL: usize = 120;

pub(crate) struct Bare {
    /// The URL, with its `<` and `>` if it has them.
    pub(crate) link: Range<usize>,
    pub(crate) url: Range<usize>,
    /// Empty if there is none.
    pub(crate) label: Range<usize>,
}

/// Reads the first http(s) URL of `line`, if only a label and a colon stand before it.
pub(super) fn read(text: &str, line: Range<usize>) -> Option<Bare> {
    let text = &text[..line.end];
    let bytes = text.as_bytes();
    let (start, host) = first_url(bytes, line.start)?;
    // Most URLs amid prose are ruled out by the byte before them.
    let last = bytes[line.start..start]
        .iter()
        .rfind(|byte| !b" *_<".contains(byte));
    if last.is_some_and(|&last| last.is_ascii_graphic() && last != b':') {
        return None;
    }
    let end = url_end(text, host)?;
    let close = bytes[line.start..start]
        .ends_with(b"<")
        .then(|| find(bytes, end, |byte| (byte == b'>') | (byte <= b' ')));
    let (link, url) = match close.filter(|&close| byte_at(bytes, close) == b'>') {
        Some(close) => (start - 1..close + 1, start..close),
        None => (start..end, start..end),
    };
    let before = &text[line.start..link.start];
    let label = label::read(text, line.start..link.start);
    let is_label = match label.separator {
        Some(separator) => matches!(separator, ':' | '：') && is_label(before),
        None => label.text.is_empty(),
    };
    is_label.then_some(Bare {
        link,
        url,
        label: label.text,
    })
}

/// A label is short, and leaves no code span, comment or link open around the URL.
fn is_label(before: &str) -> bool {
    let is_short = before.len() <= LONGEST_LABEL || before.chars().nth(LONGEST_LABEL).is_none();
    let is_plain = || {
        find(before.as_bytes(), 0, |b| {
            (b == b'`') | (b == b'<') | (b == b']')
        }) == before.len()
    };
    let is_closed = || {
        before.matches('`').count().is_multiple_of(2)
            && !contains(before, "](")
            && !contains(before, "<!--")
    };
    is_short && (is_plain() || is_closed())
}

/// Where the first `http://` or `https://` starts and ends.
fn first_url(bytes: &[u8], from: usize) -> Option<(usize, usize)> {
    let mut colon = from;
    loop {
        colon = find(bytes, colon + 2, |byte| byte == b'/') - 1;
        if !bytes[colon..].starts_with(b"://") {
            bytes.get(colon + 1)?;
            continue;
        }
        let end = colon - usize::from(bytes[colon - 1] | 0x20 == b's');
        if let Some(scheme) = bytes[from..end].last_chunk::<4>()
            && scheme.map(|byte| byte | 0x20) == *b"http"
        {
            return Some((end - 4, colon + 3));
        }
    }
}

/// A URL ends at a space, a quote or CJK punctuation. Punctuation at its end, and a `)` that it
/// did not open, belong to the sentence.
fn url_end(text: &str, host: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let ascii_end = find(bytes, host, |byte| {
        ((byte as i8) <= b' ' as i8)
            | (byte == b'<')
            | (byte == b'>')
            | (byte == b'"')
            | (byte == b'`')
    });
    let ends_url = |c: char| {
        is_space(c) || c.is_control() || "<>\"`，。、；：！？（）—“”".chars().any(|it| it == c)
    };
    let end = match byte_at(bytes, ascii_end).is_ascii() {
        true => ascii_end,
        false => text[ascii_end..]
            .find(ends_url)
            .map_or(text.len(), |length| ascii_end + length),
    };
    if bytes[end - 1].is_ascii_alphanumeric() {
        return Some(end);
    }
    let mut url = &text[host..end];
    let mut unopened = None;
    loop {
        url = url.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '\'', '\\']);
        let Some(inside) = url.strip_suffix(')') else {
            break;
        };
        let unopened = unopened.get_or_insert_with(|| {
            url.matches(')')
                .count()
                .saturating_sub(url.matches('(').count())
        });
        if *unopened == 0 {
            break;
        }
        *unopened -= 1;
        url = inside;
    }
    (!url.is_empty()).then_some(host + url.len())
}
