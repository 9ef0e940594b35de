//! Small steps from line to line. A line ends with LF, CRLF or CR.

use crate::markdown::line::{Kind, Line};
pub(super) use crate::markdown::scan::prefix;
use crate::markdown::scan::{byte_at, is_line_end, line_end, next_line, skip};

/// The line that starts at `at`, without trailing white space, and where the next one starts.
pub(super) fn line(text: &str, at: usize) -> (&str, usize) {
    let end = line_end(text.as_bytes(), at);
    let next = next_line(text.as_bytes(), end);
    (text[at..end].trim_ascii_end(), next)
}

/// The level and text of a heading at the margin, and where the next line starts.
pub(super) fn heading(text: &str, at: usize) -> Option<(u8, &str, usize)> {
    let line = text[at..].starts_with('#').then(|| Line::read(text, at))?;
    let Kind::Heading {
        level,
        spaced: true,
    } = line.kind
    else {
        return None;
    };
    let end = line_end(text.as_bytes(), line.content);
    let content = &text[line.heading_text(text, end)];
    Some((level, content, next_line(text.as_bytes(), end)))
}

/// The start of the first line from `at` on that is not blank.
pub(super) fn skip_blank(text: &str, at: usize) -> usize {
    let content = skip(text.as_bytes(), at, |byte| byte.is_ascii_whitespace());
    let blank = &text.as_bytes()[at..content];
    match blank.iter().rposition(|&byte| is_line_end(byte)) {
        _ if content == text.len() => content,
        Some(end) => at + end + 1,
        None => at,
    }
}

/// `text` without blank lines at its start and white space at its end.
pub(super) fn trim(text: &str) -> &str {
    text[skip_blank(text, 0)..].trim_ascii_end()
}

/// Whether the line that starts at `at` is the first, or the line above it is blank.
pub(super) fn follows_blank(text: &str, at: usize) -> bool {
    last_line(without_line_end(&text[..at])).is_empty()
}

pub(super) fn without_line_end(text: &str) -> &str {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text)
}

/// What follows the last line end, without a byte order mark or trailing white space.
pub(super) fn last_line(text: &str) -> &str {
    let start = text.bytes().rposition(is_line_end).map_or(0, |end| end + 1);
    text[start..]
        .trim_start_matches('\u{FEFF}')
        .trim_ascii_end()
}

/// Whether `line` is three or more of one of `-`, `=`, `*` and `_`.
pub(super) fn is_rule(line: &str) -> bool {
    matches!(line.as_bytes(), [first @ (b'-' | b'=' | b'*' | b'_'), rest @ ..]
        if rest.len() >= 2 && rest.iter().all(|byte| byte == first))
}

/// If the last line of `text` that is not blank is a rule, gives the text before it.
pub(super) fn before_rule(text: &str) -> Option<&str> {
    let text = text.trim_ascii_end();
    let last = text
        .ends_with(['-', '=', '*', '_'])
        .then(|| last_line(text));
    text.strip_suffix(last.filter(|line| is_rule(line))?)
}

/// How many lines end in `text`.
pub(super) fn count(text: &str) -> usize {
    let (mut feeds, mut has_returns) = (0, false);
    // A sum of at most 255 fits a byte, which lets the compiler add many bytes at once.
    for chunk in text.as_bytes().chunks(224) {
        let (sum, any) = chunk.iter().fold((0_u8, 0_u8), |(sum, any), &byte| {
            (
                sum.wrapping_add(u8::from(byte == b'\n')),
                any | u8::from(byte == b'\r'),
            )
        });
        (feeds, has_returns) = (feeds + usize::from(sum), has_returns | (any != 0));
    }
    let lone_returns = || {
        text.split('\r')
            .skip(1)
            .filter(|after| !after.starts_with('\n'))
            .count()
    };
    feeds + if has_returns { lone_returns() } else { 0 }
}

/// The first position from `at` on whose byte, with the one before and the one after, is `wanted`,
/// or else the length of `bytes`. `at` is at least 1. Write `wanted` without branches, so that the
/// compiler tests many bytes at once.
#[inline(always)]
pub(super) fn find_triple(
    bytes: &[u8],
    mut at: usize,
    wanted: impl Fn(u8, u8, u8) -> bool,
) -> usize {
    const CHUNK: usize = 16;
    let mut rest = &bytes[at - 1..];
    while let Some(window) = rest.first_chunk::<{ CHUNK + 2 }>() {
        let hits: [u8; CHUNK] = std::array::from_fn(|index| {
            u8::from(wanted(window[index], window[index + 1], window[index + 2])).wrapping_neg()
        });
        let hits = u128::from_le_bytes(hits);
        if hits != 0 {
            return at + hits.trailing_zeros() as usize / 8;
        }
        (at, rest) = (at + CHUNK, &rest[CHUNK..]);
    }
    let hits = |&at: &usize| wanted(bytes[at - 1], bytes[at], byte_at(bytes, at + 1));
    (at..bytes.len()).find(hits).unwrap_or(bytes.len())
}
