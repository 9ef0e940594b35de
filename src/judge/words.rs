//! The words of a text in any script, so that two texts can be compared whatever their markup.

/// Whether `c` belongs to a script that is written without spaces: Thai, Lao, Burmese, Khmer,
/// Japanese or Chinese. Each such character counts as a word.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{2E80}'..='\u{9FFF}'
        | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// The runs of letters and digits in `text`, as written. The targets of links are left out.
pub(super) fn split(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            let start = text.find(|c: char| c.is_alphanumeric() || c == ']')?;
            text = &text[start..];
            let first = text.chars().next()?;
            let end = if text.starts_with("](") {
                text.find([')', '\n'])
            } else if first == ']' || stands_alone(first) {
                Some(first.len_utf8())
            } else {
                text.find(|c: char| !c.is_alphanumeric() || stands_alone(c))
            };
            let word;
            (word, text) = text.split_at(end.unwrap_or(text.len()));
            if first != ']' {
                return Some(word);
            }
        }
    })
}

/// The parts of a title such as `Knots | Kite Docs`.
pub(super) fn parts(title: &str) -> impl Iterator<Item = &str> {
    let parts = title.split(['|', '·', '•', '–', '—', '｜', '›', '‹']);
    parts.flat_map(|part| part.split(" - "))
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

    pub(super) fn starts_with(&self, part: &Words) -> bool {
        !part.is_empty() && self.0.starts_with(&part.0)
    }

    /// Whether either holds the other, as `Knots` and `Knots | Kite Docs` do.
    pub(super) fn overlaps(&self, other: &Words) -> bool {
        self.contains(other) || other.contains(self)
    }
}

impl Default for Words {
    fn default() -> Words {
        Words(" ".into())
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
