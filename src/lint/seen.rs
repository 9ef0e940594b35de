//! Tells whether a text has come before.

use std::collections::HashSet;

/// A set that hashes a text only if its end resembles another's, as few do. At worst every text
/// goes to the `HashSet`, which no input can slow down.
pub(super) struct Seen<'a> {
    /// By fingerprint: the position in `texts`, counted from 1, or 0.
    firsts: Vec<u32>,
    /// The first text of each fingerprint, until it is moved to `alike`.
    texts: Vec<Option<&'a str>>,
    alike: HashSet<&'a str>,
}

impl<'a> Seen<'a> {
    /// For up to `count` texts.
    pub(super) fn new(count: usize) -> Self {
        let slots = (8 * count).next_power_of_two();
        Seen {
            firsts: vec![0; slots],
            texts: Vec::with_capacity(count),
            alike: HashSet::new(),
        }
    }

    /// Adds `text`, and tells whether it is new.
    pub(super) fn insert(&mut self, text: &'a str) -> bool {
        let mix = |hash: u64, word: u64| {
            (hash ^ word)
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                .rotate_left(32)
        };
        let (start, words) = text.as_bytes().as_rchunks();
        let words = words
            .iter()
            .rev()
            .take(3)
            .map(|word| u64::from_le_bytes(*word));
        let fingerprint = words.fold(
            mix(
                text.len() as u64,
                start.first().map_or(0, |&byte| u64::from(byte) << 32),
            ),
            mix,
        );
        let slot = fingerprint as usize & (self.firsts.len() - 1);
        let Some(first) = self.firsts[slot].checked_sub(1) else {
            self.texts.push(Some(text));
            self.firsts[slot] = self.texts.len() as u32;
            return true;
        };
        self.alike.extend(self.texts[first as usize].take());
        self.alike.insert(text)
    }
}
