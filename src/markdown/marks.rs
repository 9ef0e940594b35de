//! A bitmap of the few bytes that can matter within a line.
//!
//! A search through the text waits for each vector comparison before it can branch. Marking a
//! window ahead of time lets the comparisons overlap, and makes each search a load and a shift.

use super::scan::{byte_at, is_line_end};

const BLOCK: usize = 64;
const WINDOW: usize = 32 * BLOCK;
/// The bits of a word that are left after a shift by up to seven.
const REACH: usize = 56;

/// Control characters, ``( ) [ ] \ ` <``, an `&` that no space follows, and the first slash of `//`.
#[inline(always)]
fn is_mark(byte: u8, next: u8) -> bool {
    (byte < b' ')
        | (byte | 1 == b')')
        | (byte.wrapping_sub(b'[') <= b']' - b'[')
        | ((byte == b'&') & (next != b' '))
        | (byte == b'`')
        | (byte == b'<')
        | ((byte == b'/') & (next == b'/'))
}

/// What a line holds from some position on.
#[derive(Clone, Copy)]
pub(crate) struct Rest {
    /// Before the LF, CRLF or CR.
    pub(crate) end: usize,
    /// One bit for each sort of mark that it holds.
    signs: u8,
}

const BRACKET: u8 = 1;
const SLASHES: u8 = 2;
const ESCAPE: u8 = 4;
const PARENTHESIS: u8 = 8;
const OPENER: u8 = 16;

/// The bit of each mark. A table needs no branch.
static SIGNS: [u8; 256] = {
    let mut signs = [0; 256];
    signs[b'[' as usize] = BRACKET | OPENER;
    signs[b']' as usize] = BRACKET;
    signs[b'<' as usize] = BRACKET;
    signs[b'/' as usize] = SLASHES;
    signs[b'\\' as usize] = ESCAPE;
    signs[b'&' as usize] = ESCAPE;
    signs[b')' as usize] = PARENTHESIS;
    signs
};

impl Rest {
    /// Whether it holds `[`, `]` or `<`.
    pub(crate) fn has_bracket(self) -> bool {
        self.signs & BRACKET != 0
    }

    /// Whether it holds `[`.
    pub(crate) fn has_opener(self) -> bool {
        self.signs & OPENER != 0
    }

    /// Whether it holds `//`.
    pub(crate) fn has_slashes(self) -> bool {
        self.signs & SLASHES != 0
    }

    /// Whether it may hold an escape or a character reference.
    pub(crate) fn has_escape(self) -> bool {
        self.signs & ESCAPE != 0
    }

    /// Whether it holds a `)`.
    pub(crate) fn has_parenthesis(self) -> bool {
        self.signs & PARENTHESIS != 0
    }
}

/// Finds the marks of one text. It is fast when asked in rising order.
pub(crate) struct Marks<'a> {
    bytes: &'a [u8],
    /// The position that the first bit stands for.
    start: usize,
    /// Followed by two words of zeros, so that they can be read from any bit on.
    bits: [u8; WINDOW / 8 + 16],
}

impl<'a> Marks<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mut marks = Marks {
            bytes: text.as_bytes(),
            start: 0,
            bits: [0; WINDOW / 8 + 16],
        };
        marks.fill(0);
        marks
    }

    /// The position and byte of the first mark at or after `from`. The text's end is a line feed.
    #[inline(always)]
    pub(crate) fn next(&mut self, from: usize) -> (usize, u8) {
        let mut at = from;
        loop {
            let mut bit = at.wrapping_sub(self.start);
            if bit >= WINDOW {
                self.fill(at);
                bit = 0;
            }
            let word = |byte: usize| {
                let word = self.bits[byte..]
                    .first_chunk()
                    .map_or(0, |word| u64::from_le_bytes(*word));
                word >> (bit % 8)
            };
            let (near, far) = (word(bit / 8), word(bit / 8 + REACH / 8));
            if near | far != 0 {
                let (word, base) =
                    std::hint::select_unpredictable(near != 0, (near, at), (far, at + REACH));
                let found = base + word.trailing_zeros() as usize;
                return (found, byte_at(self.bytes, found));
            }
            at = (at + 2 * REACH).min(self.start + WINDOW);
        }
    }

    /// Reads to the end of the line that holds `from`.
    #[inline(always)]
    pub(crate) fn rest(&mut self, mut from: usize) -> Rest {
        let mut signs = 0;
        loop {
            let (end, byte) = self.next(from);
            signs |= SIGNS[usize::from(byte)];
            if is_line_end(byte) {
                return Rest { end, signs };
            }
            from = end + 1;
        }
    }

    #[inline(never)]
    fn fill(&mut self, start: usize) {
        self.start = start;
        let mut rest = self.bytes.get(start..).unwrap_or_default();
        for bits in self.bits[..WINDOW / 8].as_chunks_mut().0 {
            let Some(block) = rest.first_chunk() else {
                let mut last = [b'\n'; BLOCK + 1];
                last[..rest.len()].copy_from_slice(rest);
                mark(&last, bits);
                // The end is a mark even if it falls on the next block.
                if rest.len() < BLOCK {
                    return;
                }
                rest = &[];
                continue;
            };
            mark(block, bits);
            rest = &rest[BLOCK..];
        }
    }
}

#[inline(always)]
fn mark(block: &[u8; BLOCK + 1], bits: &mut [u8; BLOCK / 8]) {
    let mut hits = [0u8; BLOCK];
    for (at, hit) in hits.iter_mut().enumerate() {
        *hit = u8::from(is_mark(block[at], block[at + 1]));
    }
    // Through memory, which is faster than taking the vectors apart in registers.
    let hits = std::hint::black_box(&hits);
    for (bits, hits) in bits.iter_mut().zip(hits.as_chunks().0) {
        // The product gathers the low bit of each byte in the top byte.
        *bits = (u64::from_le_bytes(*hits).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
}
