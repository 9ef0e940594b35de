//! Finds the words of a query in a text, in any script.

use std::collections::BTreeMap;

/// A longer word is compared by its start.
const WORD_BYTES: usize = 64;

/// For each byte: 0 if it is no part of an ASCII word, else a number below 64 that ignores case.
const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0_u8);
    while byte < 128 {
        classes[byte as usize] = match byte.to_ascii_lowercase() {
            letter @ b'a'..=b'z' => letter - b'a' + 1,
            digit @ b'0'..=b'9' => digit - b'0' + 27,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// The distinct terms of a query. A term is a word's stem or, in a script that is written without
/// spaces, one character or two in a row.
pub(super) struct Terms {
    numbers: BTreeMap<String, usize>,
    /// By the classes of its first two bytes, whether an ASCII word may be a term. Most words of a
    /// text are passed over by this test alone.
    openings: [bool; 64 * 64],
    has_other_scripts: bool,
    /// How much each term counts.
    pub(super) weights: Vec<f32>,
}

impl Terms {
    pub(super) fn new(query: &str) -> Terms {
        let mut terms = Terms {
            numbers: BTreeMap::new(),
            openings: [true; 64 * 64],
            has_other_scripts: true,
            weights: Vec::new(),
        };
        let mut found = Vec::new();
        terms.each_word(query, &mut String::new(), |term| {
            found.push(term.to_owned())
        });
        terms.openings.fill(false);
        terms.has_other_scripts = !query.is_ascii();
        for term in found {
            let class = |at| {
                term.as_bytes()
                    .get(at)
                    .map_or(0, |&it| CLASSES[usize::from(it)])
            };
            terms.openings[usize::from(class(0)) << 6 | usize::from(class(1))] = true;
            terms.numbers.entry(term).or_insert_with_key(|term| {
                terms.weights.push(weight(term));
                terms.weights.len() - 1
            });
        }
        terms
    }

    /// Calls `found` with the number of each term in `text`. `word` is room to work in.
    pub(super) fn find(&self, text: &str, word: &mut String, mut found: impl FnMut(usize)) {
        self.each_word(text, word, |term| {
            if let Some(&number) = self.numbers.get(term) {
                found(number);
            }
        });
    }

    /// Calls `found` with at least each word of `text` that may be a term.
    fn each_word(&self, text: &str, word: &mut String, mut found: impl FnMut(&str)) {
        // The classes of the last three bytes.
        let mut recent = 0_usize;
        let mut step = |byte: u8| {
            recent = recent << 6 | usize::from(CLASSES[usize::from(byte)]);
            (recent >> 12 & 63 == 0) & (recent >> 6 & 63 != 0) & self.openings[recent & 4095]
        };
        let mut ascii_word = |at: usize| {
            if !follows_letter(text, at) {
                found(stem(&text[at..], word));
            }
        };
        for (at, &byte) in text.as_bytes().iter().enumerate() {
            if step(byte) {
                ascii_word(at - 1);
            }
        }
        if step(b' ') {
            ascii_word(text.len() - 1);
        }
        if !self.has_other_scripts || text.is_ascii() {
            return;
        }
        let mut before = (0, ' ');
        for (at, character) in text.char_indices() {
            if is_unspaced(character) {
                let end = at + character.len_utf8();
                found(&text[at..end]);
                if is_unspaced(before.1) {
                    found(&text[before.0..end]);
                }
            } else if !character.is_ascii() && is_letter(character) && !is_letter(before.1) {
                found(stem(&text[at..], word));
            }
            before = (at, character);
        }
    }
}

/// Short words carry the grammar of most languages, and little of a question's meaning.
fn weight(term: &str) -> f32 {
    match (term.chars().count(), term.starts_with(is_unspaced)) {
        (1, true) => 0.3,
        (_, true) => 1.0,
        (1, _) => 0.1,
        (2, _) => 0.3,
        (3, _) => 0.7,
        (4, _) => 0.8,
        _ => 1.0,
    }
}

fn follows_letter(text: &str, at: usize) -> bool {
    text[..at].ends_with(|before: char| !before.is_ascii() && is_letter(before))
}

/// Whether `character` is part of a word in a script that has spaces.
fn is_letter(character: char) -> bool {
    character.is_alphanumeric() && !is_unspaced(character)
}

/// Thai, Lao, Burmese, Khmer, kana and Han, and Hangul, whose particles are joined to their words.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}'
        | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}'
        | '\u{F900}'..='\u{FAFF}' | '\u{FF66}'..='\u{FF9F}' | '\u{20000}'..='\u{323AF}')
}

/// The word that `text` starts with, in lower case and without its ending. The first two letters
/// always stay.
fn stem<'w>(text: &str, word: &'w mut String) -> &'w str {
    word.clear();
    for character in text.chars() {
        match character {
            _ if word.len() >= WORD_BYTES => break,
            _ if character.is_ascii_alphanumeric() => word.push(character.to_ascii_lowercase()),
            _ if !character.is_ascii() && is_letter(character) => {
                word.extend(character.to_lowercase())
            }
            _ => break,
        }
    }
    if !word.is_ascii() {
        // The endings of other languages are not known, so a word is compared by its start.
        let end = word.char_indices().nth(5).map_or(word.len(), |(at, _)| at);
        return &word[..end];
    }
    let mut stem = word.as_str();
    let mut strip = |endings: &[&str], least: usize| {
        let mut rests = endings
            .iter()
            .filter_map(|ending| stem.strip_suffix(ending));
        stem = rests.find(|rest| rest.len() >= least).unwrap_or(stem);
    };
    strip(&["s"], 3);
    strip(&["ing", "ed"], 3);
    strip(&["ation", "ion", "ly", "er", "ate", "at"], 4);
    strip(&["ie", "e", "y", "i"], 3);
    match stem.as_bytes() {
        [_, _, .., one, other] if one == other && one.is_ascii_alphabetic() => {
            &stem[..stem.len() - 1]
        }
        _ => stem,
    }
}
