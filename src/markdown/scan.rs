//! Byte search that the compiler turns into vector instructions.

const CHUNK: usize = 16;

/// The position of the first byte at or after `from` that is `wanted`, else `bytes.len()`.
///
/// Write `wanted` as comparisons joined by `|`. With `||` or `matches!` the compiler emits
/// branches or a table, and tests one byte at a time.
#[inline(always)]
pub(crate) fn find(bytes: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let mut at = from;
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk::<CHUNK>) {
        let mut hits = [0u8; CHUNK];
        for (hit, &byte) in hits.iter_mut().zip(chunk) {
            // An `if` here would become a jump table.
            *hit = u8::from(wanted(byte)).wrapping_neg();
        }
        let hits = u128::from_le_bytes(hits);
        if hits != 0 {
            return at + hits.trailing_zeros() as usize / 8;
        }
        at += CHUNK;
    }
    while at < bytes.len() && !wanted(bytes[at]) {
        at += 1;
    }
    at.min(bytes.len())
}
