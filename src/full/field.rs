//! The values in a marker: `Key: value` lines, YAML scalars, attributes, URLs and paths.

use std::borrow::Cow;

use super::layout::{Key, key};
use crate::markdown::entity;
use crate::markdown::scan::{byte_at, find, line_end, skip, starts_with_ignore_case};

/// Without this limit, every line of prose would be read to its end in search of a colon.
const MAX_KEY_BYTES: usize = 32;

/// If `text` starts with `Key:`, `**Key:**` or `- Key:`, gives the key if it is a known one, and
/// where the value starts.
pub(super) fn read_key(text: &str) -> Option<(Option<Key>, usize)> {
    let bytes = text.as_bytes();
    let bytes = &bytes[..bytes.len().min(MAX_KEY_BYTES)];
    if find(bytes, 0, |byte| byte == b':') == bytes.len() {
        return None;
    }
    let start = skip(bytes, 0, |byte| matches!(byte, b'*' | b'-' | b'>' | b' '));
    let (mut letters, mut count) = ([0; MAX_KEY_BYTES], 0);
    for (at, &byte) in bytes.iter().enumerate().skip(start) {
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => {
                letters[count] = byte.to_ascii_lowercase();
                count += 1;
            }
            b'_' | b'-' | b' ' | b'*' | b'.' | b'"' | b'\'' | b'$' | b'@' => {}
            b':' if count > 0 && byte_at(bytes, at + 1) != b'/' => {
                let value = skip(bytes, at + 1, |byte| byte == b'*');
                return Some((key(&letters[..count]), value));
            }
            _ => break,
        }
    }
    None
}

/// A YAML scalar without its quotes, with its lines joined.
pub(crate) fn scalar(raw: &str) -> Cow<'_, str> {
    let mut raw = raw.trim_ascii();
    let (first, block) = raw.split_at(line_end(raw.as_bytes(), 0));
    if matches!(first, ">" | ">-" | "|" | "|-") {
        raw = block.trim_ascii();
    }
    let inside = |quote| raw.strip_prefix(quote)?.strip_suffix(quote);
    let value: Cow<'_, str> = match (inside('"'), inside('\'')) {
        (Some(text), _) if text.contains('\\') => unescape(text).into(),
        (_, Some(text)) if text.contains("''") => text.replace("''", "'").into(),
        (double, single) => double.or(single).unwrap_or(raw).into(),
    };
    if !block.is_empty() {
        let words: Vec<_> = value.split_whitespace().collect();
        return words.join(" ").into();
    }
    value
}

/// Decodes the escapes between double quotes. One that YAML does not know stays as written.
fn unescape(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let coded = |digits: usize| {
            let number = u32::from_str_radix(after.get(1..=digits)?, 16).ok()?;
            Some((char::from_u32(number)?, digits + 1))
        };
        let escaped = match after.chars().next() {
            Some('n' | 'r' | 't' | ' ') => Some((' ', 1)),
            Some('x') => coded(2),
            Some('u') => coded(4),
            Some('U') => coded(8),
            Some(sign @ ('"' | '\\' | '/')) => Some((sign, 1)),
            _ => None,
        };
        let (character, length) = escaped.unwrap_or(('\\', 0));
        text.push(character);
        rest = &after[length..];
    }
    text + rest
}

/// The names and decoded values of the attributes in `tag`, which starts after the element's name.
pub(super) fn attributes(mut tag: &str) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
    std::iter::from_fn(move || {
        let (name, rest) = tag.split_once('=')?;
        let quote = rest.chars().next().filter(|it| matches!(it, '"' | '\''))?;
        let (value, rest) = rest[1..].split_once(quote)?;
        tag = rest;
        Some((name.trim(), decode_references(value)))
    })
}

fn decode_references(mut text: &str) -> Cow<'_, str> {
    let mut out = String::new();
    while let Some(at) = text.find('&') {
        let (character, length) = entity::decode(&text.as_bytes()[at..]).unwrap_or(('&', 1));
        out.push_str(&text[..at]);
        out.push(character);
        text = &text[at + length..];
    }
    if out.is_empty() {
        text.into()
    } else {
        (out + text).into()
    }
}

/// The target of `[text](target)`, `<target>` or `` `target` ``, or else `value` itself.
pub(super) fn unwrap_link(value: &str) -> &str {
    let inside = |open, close| value.strip_prefix(open)?.strip_suffix(close);
    let target = inside('[', ')').and_then(|link| Some(link.rsplit_once("](")?.1));
    (target.or(inside('<', '>')).or(inside('`', '`'))).unwrap_or(value)
}

/// Splits `Title (URL)` or `[Title](URL)`.
pub(super) fn title_and_url(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_suffix(')')?;
    let link = text.strip_prefix('[').and_then(|it| it.rsplit_once("]("));
    link.or_else(|| text.rsplit_once(" ("))
        .filter(|(_, url)| is_url(url))
}

/// A quick test that most prose fails: whether the last word of `text` has a `/`, or a `.` inside it.
pub(super) fn may_end_place(text: &str) -> bool {
    let word = text.bytes().rev().take_while(|&byte| byte != b' ');
    word.enumerate()
        .any(|(at, byte)| byte == b'/' || byte == b'.' && at > 0)
}

/// Whether `value` is one word that starts with `http://`, `https://` or `/`.
pub(super) fn is_url(value: &str) -> bool {
    let starts = |prefix| starts_with_ignore_case(value.as_bytes(), prefix);
    (starts("/") || starts("https://") || starts("http://")) && !value.contains(' ')
}

/// Whether `value` is the path of a document. It may hold spaces only if it names a folder.
pub(super) fn is_path(value: &str) -> bool {
    const ENDINGS: [&str; 7] = [".md", ".mdx", ".rst", ".txt", ".html", ".ipynb", ".adoc"];
    let first_word = || value.split(' ').next().unwrap_or(value);
    ENDINGS.iter().any(|ending| value.ends_with(ending))
        && (first_word() == value || first_word().contains('/'))
}
