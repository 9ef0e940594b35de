//! The words of a text in any script, so that two texts can be compared whatever their markup.

use crate::markdown::scan::skip;

/// Whether `c` belongs to a script that is written without spaces: Thai, Lao, Burmese, Khmer,
/// Japanese or Chinese. Each such character counts as a word.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{2E80}'..='\u{9FFF}'
        | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// The runs of letters and digits in `text`, as written. The targets of links are left out.
pub(super) fn split(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = skip(bytes, at, |byte| {
                byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b']'
            });
            at = skip(bytes, start, |byte| byte.is_ascii_alphanumeric());
            if at > start && bytes.get(at).is_none_or(u8::is_ascii) {
                return Some(&text[start..at]);
            }
            let rest = &text[start..];
            let first = rest.chars().next()?;
            let length = if rest.starts_with("](") {
                rest.find([')', '\n'])
            } else if !first.is_alphanumeric() || stands_alone(first) {
                Some(first.len_utf8())
            } else {
                rest.find(|c: char| !c.is_alphanumeric() || stands_alone(c))
            };
            at = start + length.unwrap_or(rest.len());
            if first.is_alphanumeric() {
                return Some(&text[start..at]);
            }
        }
    })
}

/// A quick hash that is blind to ASCII case. Its high bits are the best.
pub(super) fn hash(word: &str) -> u64 {
    let mix =
        |hash: u64, byte: u8| (hash ^ u64::from(byte | 0x20)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    word.bytes().fold(0, mix)
}

/// Whether `start` has words, and `text` starts with them in any case.
pub(super) fn starts_with(text: &str, start: &str) -> bool {
    let is_same = |one: &str, other: &str| {
        one.eq_ignore_ascii_case(other)
            || !one.is_ascii() && one.to_lowercase() == other.to_lowercase()
    };
    let (mut words, mut start) = (split(text), split(start).peekable());
    start.peek().is_some() && start.all(|first| words.next().is_some_and(|it| is_same(it, first)))
}

/// The parts of a title such as `Knots | Kite Docs`.
pub(super) fn parts(title: &str) -> impl Iterator<Item = &str> {
    let parts = title.split(['|', '·', '•', '–', '—', '｜', '›', '‹']);
    // Setting up a search for a string costs more than reading a title does.
    let has_hyphen = title.contains('-');
    parts.flat_map(move |part| {
        let pieces = has_hyphen.then(|| part.split(" - "));
        pieces
            .into_iter()
            .flatten()
            .chain((!has_hyphen).then_some(part))
    })
}

/// Words in lower case, each with a space on both sides, so that a search finds whole words only.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Words(String);

impl Words {
    pub(super) fn of(text: &str) -> Words {
        split(text).collect()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.len() == 1
    }

    /// Whether all of `part` stands in it, word after word.
    pub(super) fn contains(&self, part: &Words) -> bool {
        !part.is_empty() && self.0.contains(&part.0)
    }
}

impl<'a> FromIterator<&'a str> for Words {
    fn from_iter<I: IntoIterator<Item = &'a str>>(words: I) -> Words {
        let mut joined = String::with_capacity(64);
        joined.push(' ');
        for word in words {
            match word.is_ascii() {
                true => joined.push_str(word),
                false => joined.push_str(&word.to_lowercase()),
            }
            joined.push(' ');
        }
        joined.make_ascii_lowercase();
        Words(joined)
    }
}
