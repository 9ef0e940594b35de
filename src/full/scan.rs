//! The one pass over a file that finds the markers of every layout.

use std::ops::Range;

use super::code::{Fence, Readings, Weight};
use super::counted::Counts;
use super::layout::{ANY_H1, ANY_H2, Evidence, FIELD_OPENINGS, LAYOUTS};
use super::lines;
use super::sieve::{layouts_at, members};
use crate::markdown::scan::{byte_at, is_line_end, skip};

/// A place outside code where a page could start.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) at: usize,
    /// One bit for each of the [`LAYOUTS`] that matches there.
    pub(super) layouts: u32,
}

impl Spot {
    pub(super) fn fits(self, layout: usize) -> bool {
        self.layouts >> layout & 1 == 1
    }
}

/// What the pass finds.
pub(super) struct Scan {
    pub(super) spots: Vec<Spot>,
    /// The stretches whose length in lines the file states. They are not searched.
    pub(super) counted: Vec<Range<usize>>,
    /// Whether the text has only closed fences, and no marker but plain H2s and comments in code.
    pub(super) is_plain: bool,
}

/// Scans `text` from `from`, which is the start of a line. Markers are sought at the starts of lines
/// and, if it `has_docs`, at each `<doc`.
pub(super) fn scan(text: &str, from: usize, has_docs: bool) -> Scan {
    let bytes = text.as_bytes();
    let (mut spots, mut counted) = (Vec::new(), Vec::new());
    let (mut readings, mut counts) = (Readings::new(), Counts::default());
    let (mut at, mut is_plain) = (from, true);
    while at < bytes.len() {
        // A fence may follow indentation and a bullet.
        let is_prefix = |byte: &&u8| matches!(byte, b' ' | b'\t' | b'*'..=b'9' | b')');
        let start = at - bytes[from..at].iter().rev().take_while(is_prefix).count();
        let starts_line = start == from || is_line_end(bytes[start - 1]);
        let mut next = at + 1;
        if matches!(bytes[at], b'`' | b'~') {
            next = skip(bytes, at, |byte| byte == bytes[at]);
            if let Some(fence) = starts_line
                .then(|| Fence::read(text, start, at..next))
                .flatten()
            {
                readings.fence(fence);
            }
        } else if let Some((lines, end)) = counts.read(text, at) {
            next = end;
            counted.push(lines);
        } else if starts_line || bytes[start - 1] == b'>' {
            let layouts = layouts_at(text, at, &mut next);
            if layouts != 0 {
                let weight = weight(text, at, layouts);
                is_plain &= !matches!(weight, Weight::Heavy);
                readings.marker(weight);
                spots.push(Spot { at, layouts });
            }
        }
        at = match has_docs {
            false => lines::find_triple(bytes, next, is_stop),
            true => lines::find_triple(bytes, next, |before, byte, next| {
                is_stop(before, byte, next) | (byte == b'<') & (next == b'd')
            }),
        };
    }
    is_plain &= readings.is_sound() && !counts.were_seen();
    for (spot, is_outside) in spots.iter_mut().rev().zip(readings.finish()) {
        spot.layouts *= u32::from(is_outside);
    }
    spots.retain(|spot| spot.layouts != 0);
    is_plain &= spots.iter().all(|spot| spot.layouts == 1 << ANY_H2);
    Scan {
        spots,
        counted,
        is_plain,
    }
}

fn weight(text: &str, at: usize, layouts: u32) -> Weight {
    if members(layouts & !(1 << ANY_H2)).any(|it| LAYOUTS[it].evidence != Evidence::Heading) {
        return Weight::Heavy;
    }
    let stands_apart = || {
        let above = lines::without_line_end(&text[..at]);
        let below = lines::line(text, at).1;
        above.ends_with(['\n', '\r']) && is_line_end(byte_at(text.as_bytes(), below))
    };
    match layouts >> ANY_H1 & 1 == 1 && stands_apart() {
        true => Weight::Light,
        false => Weight::None,
    }
}

/// Whether a marker or a fence may start with `byte` and `next`, after the byte `before`.
#[inline(always)]
pub(super) fn is_stop(before: u8, byte: u8, next: u8) -> bool {
    let is_field =
        (FIELD_OPENINGS.iter()).fold(false, |found, [first, _]| found | (byte | 0x20 == *first));
    let is_doubled = byte == next;
    // Of the doubled characters up to `=`, `-`, `=` and `*` draw rules.
    let is_rule = is_doubled & (byte.wrapping_sub(b'*') <= b'=' - b'*');
    is_line_end(before) & ((byte == b'#') | (byte == b'<') | is_rule | is_field)
        | is_doubled & ((byte == b'`') | (byte == b'~'))
}
