//! Finds the words of a query in a text, in any script.

use std::collections::BTreeMap;

/// A longer word is compared by its start.
const WORD_BYTES: usize = 64;

const OPENINGS: usize = 1 << 15;

/// For each byte: a number from 1 to 26 for a letter, 27 for a digit, and else 0.
const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0_u8);
    while byte < 128 {
        classes[byte as usize] = match byte.to_ascii_lowercase() {
            letter @ b'a'..=b'z' => letter - b'a' + 1,
            b'0'..=b'9' => 27,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// The distinct terms of a query. A term is a word's stem or, in a script that is written without
/// spaces, one character or two in a row.
pub(super) struct Terms {
    numbers: BTreeMap<u64, usize>,
    /// By [`opening`], whether an ASCII word may be a term. Most words of a text are passed over
    /// by this test alone.
    openings: Vec<bool>,
    has_other_scripts: bool,
    /// How much each term counts.
    pub(super) weights: Vec<f32>,
}

impl Terms {
    pub(super) fn new(query: &str) -> Terms {
        let mut terms = Terms {
            numbers: BTreeMap::new(),
            openings: vec![true; OPENINGS],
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
            terms.openings[opening(term.as_bytes())] = true;
            terms.numbers.entry(key(&term)).or_insert_with(|| {
                terms.weights.push(weight(&term));
                terms.weights.len() - 1
            });
        }
        terms
    }

    /// Calls `found` with the number of each term in `text`. `word` is room to work in.
    pub(super) fn find(&self, text: &str, word: &mut String, mut found: impl FnMut(usize)) {
        self.each_word(text, word, |term| {
            if let Some(&number) = self.numbers.get(&key(term)) {
                found(number);
            }
        });
    }

    /// Calls `found` with at least each word of `text` that may be a term.
    fn each_word(&self, text: &str, word: &mut String, mut found: impl FnMut(&str)) {
        let bytes = text.as_bytes();
        let mut follows_word = 0;
        for (number, chunk) in bytes.chunks(64).enumerate() {
            let in_word = alphanumerics(chunk);
            let mut starts = in_word & !(in_word << 1 | follows_word);
            follows_word = in_word >> 63;
            while starts != 0 {
                let at = number * 64 + starts.trailing_zeros() as usize;
                starts &= starts - 1;
                if self.openings[opening(&bytes[at..])] && !follows_letter(text, at) {
                    found(stem(&text[at..], word));
                }
            }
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

/// The FNV-1a hash of a term, which is faster to compare. A collision would only add to a score.
fn key(term: &str) -> u64 {
    term.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}

/// One bit for each ASCII letter and digit among at most 64 bytes.
#[inline]
fn alphanumerics(chunk: &[u8]) -> u64 {
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(chunk) {
        *flag = u8::from(((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10));
    }
    let groups = flags.as_chunks().0.iter().rev();
    // The product gathers the lowest bit of each of eight bytes in the top byte.
    groups.fold(0, |bits, &group| {
        bits << 8 | u64::from_le_bytes(group).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

/// A number below [`OPENINGS`] for the first three characters of the ASCII word at `bytes`.
#[inline]
fn opening(bytes: &[u8]) -> usize {
    let class = |at| {
        bytes
            .get(at)
            .map_or(0, |&byte: &u8| usize::from(CLASSES[usize::from(byte)]))
    };
    let second = class(1);
    class(0) << 10 | second << 5 | if second == 0 { 0 } else { class(2) }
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

/// The word that `text` starts with, in lower case and without its ending. The first three
/// letters always stay.
fn stem<'w>(text: &str, word: &'w mut String) -> &'w str {
    let ascii = text
        .bytes()
        .take(WORD_BYTES)
        .take_while(u8::is_ascii_alphanumeric)
        .count();
    word.clear();
    word.push_str(&text[..ascii]);
    word.make_ascii_lowercase();
    if !text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        let rest = text[ascii..]
            .chars()
            .take(WORD_BYTES)
            .take_while(|&it| is_letter(it));
        word.extend(rest.flat_map(char::to_lowercase));
    }
    if !word.is_ascii() {
        // The endings of other languages are not known, so a word is compared by its start.
        let end = word.char_indices().nth(5).map_or(word.len(), |(at, _)| at);
        return &word[..end];
    }
    if word.len() <= 3 {
        return word;
    }
    let mut stem = word.as_str();
    let mut strip = |endings: &[&str], least: usize| {
        let mut rests = endings
            .iter()
            .filter(|ending| ending.bytes().last() == stem.bytes().last())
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
