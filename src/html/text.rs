//! A page's text and its character references, which HTML reads more loosely than Markdown does.

use std::borrow::Cow;
use std::ops::Range;

use super::math;
use super::writer::Writer;
use crate::markdown::entity;
use crate::markdown::scan::{find, skip};

/// `text` with its character references decoded.
#[inline]
pub(crate) fn decode(text: &str) -> Cow<'_, str> {
    match find(text.as_bytes(), 0, |byte| byte == b'&') {
        first if first == text.len() => Cow::Borrowed(text),
        first => Cow::Owned(decode_from(text, first)),
    }
}

/// Writes a run of the page's text. TeX and unknown character references stay as they are written.
pub(super) fn write(mut source: &str, out: &mut Writer) {
    let special = |byte: u8| (byte == b'&') | (byte == b'$') | (byte == b'\\');
    if find(source.as_bytes(), 0, special) == source.len() {
        return out.text(source);
    }
    loop {
        let unknown = unknown_reference(source).unwrap_or(source.len()..source.len());
        let decoded = decode(&source[..unknown.start]);
        let mut rest = &*decoded;
        while let Some(tex) = math::find_tex(rest) {
            out.text(&rest[..tex.start]);
            out.markup(&math::one_line(&rest[tex.clone()]));
            rest = &rest[tex.end..];
        }
        out.text(rest);
        if unknown.is_empty() {
            return;
        }
        out.markup(&source[unknown.clone()]);
        source = &source[unknown.end..];
    }
}

/// Where the first named reference stands that [`decode`] does not know.
fn unknown_reference(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let mut at = 0;
    loop {
        at = find(bytes, at, |byte| byte == b'&');
        let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
        let end = skip(rest, 1, |byte| byte.is_ascii_alphanumeric());
        if end > 1 && rest.get(end) == Some(&b';') && reference(rest).is_none() {
            return Some(at..at + end + 1);
        }
        at += end;
    }
}

fn decode_from(text: &str, mut at: usize) -> String {
    let bytes = text.as_bytes();
    let mut decoded = String::with_capacity(text.len());
    let mut copied = 0;
    loop {
        at = find(bytes, at, |byte| byte == b'&');
        if at == bytes.len() {
            break;
        }
        let Some((character, length)) = reference(&bytes[at..]) else {
            at += 1;
            continue;
        };
        decoded.push_str(&text[copied..at]);
        decoded.push(character);
        at += length;
        copied = at;
    }
    decoded + &text[copied..]
}

/// The character that the reference at the start of `bytes` stands for, and its length.
fn reference(bytes: &[u8]) -> Option<(char, usize)> {
    if let Some((character, length)) = entity::decode(bytes) {
        let windows = (character as usize).checked_sub(0x80);
        let windows = windows.and_then(|offset| WINDOWS_1252.chars().nth(offset));
        return Some((windows.unwrap_or(character), length));
    }
    let letters = bytes[1..].iter().take(LONGEST);
    let end = 1 + letters
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    let name = &bytes[1..end];
    match bytes.get(end) {
        Some(b';') => {
            let known = NAMES.iter().find(|(known, _)| known.as_bytes() == name);
            Some((known?.1, end + 1))
        }
        // In `?a=1&copy=2` the name is a query's key.
        Some(b'=') => None,
        // The names of Latin-1 need no semicolon.
        _ => Some((entity::named(name).filter(|&found| found <= 'ÿ')?, end)),
    }
}

/// What `&#128;` to `&#159;` stand for.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

/// The length of `ZeroWidthSpace`.
const LONGEST: usize = 14;

/// Names beyond HTML 4's: those of ASCII, which highlighters put into code, and a few common signs.
#[rustfmt::skip]
static NAMES: [(&str, char); 44] = [
    ("Tab", '\t'), ("NewLine", '\n'), ("excl", '!'), ("QUOT", '"'), ("num", '#'), ("dollar", '$'),
    ("percnt", '%'), ("AMP", '&'), ("lpar", '('), ("rpar", ')'), ("ast", '*'), ("midast", '*'),
    ("plus", '+'), ("comma", ','), ("period", '.'), ("sol", '/'), ("colon", ':'), ("semi", ';'),
    ("LT", '<'), ("equals", '='), ("GT", '>'), ("quest", '?'), ("commat", '@'), ("lsqb", '['),
    ("lbrack", '['), ("bsol", '\\'), ("rsqb", ']'), ("rbrack", ']'), ("Hat", '^'), ("lowbar", '_'),
    ("grave", '`'), ("lcub", '{'), ("lbrace", '{'), ("verbar", '|'), ("vert", '|'), ("rcub", '}'),
    ("rbrace", '}'), ("hyphen", '‐'), ("check", '✓'), ("cross", '✗'), ("star", '☆'),
    ("starf", '★'), ("hairsp", '\u{200A}'), ("ZeroWidthSpace", '\u{200B}'),
];

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn references_are_decoded_once() {
        assert_eq!(decode("&amp;lt; &#x41;&lbrace;&grave;é"), "&lt; A{`é");
        assert_eq!(decode("&#128;&#146;&#159;&#160;"), "€’Ÿ\u{A0}");
        assert_eq!(decode("a &amp b &copy"), "a & b ©");
    }

    #[test]
    fn what_is_no_reference_stays() {
        for text in ["?a=1&copy=2&region", "&& &; &nope; &alpha &#; &"] {
            assert_eq!(decode(text), text);
        }
    }
}
