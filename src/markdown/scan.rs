//! Byte search that the compiler turns into vector instructions.

const CHUNK: usize = 16;

/// The position of the first byte at or after `from` that is `wanted`, else `bytes.len()`.
///
/// Write `wanted` as comparisons joined by `|`. With `||` or `matches!` the compiler emits
/// branches or a table, and tests one byte at a time.
#[inline(always)]
pub(crate) fn find(bytes: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let mut at = from;
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let hits = hits(chunk, &wanted);
        if hits != 0 {
            return at + hits.trailing_zeros() as usize / 8;
        }
        at += CHUNK;
    }
    // The last bytes, padded. A hit in the padding is past the end.
    let hits = hits(&tail(bytes, at), &wanted);
    bytes.len().min(at + hits.trailing_zeros() as usize / 8)
}

/// Each place where `text` has `FIRST`, and `GAP` bytes further on `SECOND`. Where such places are
/// rare, this is several times as fast as [`find`].
#[cfg(feature = "full-text")]
pub(crate) fn pairs<const FIRST: u8, const GAP: usize, const SECOND: u8>(
    text: &str,
) -> impl Iterator<Item = usize> {
    const BLOCK: usize = 4 * CHUNK;
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let mut rest = bytes.get(at..)?;
            while let Some(block) = rest.get(..BLOCK + GAP) {
                let is_pair = |at: usize| (block[at] == FIRST) & (block[at + GAP] == SECOND);
                if (0..BLOCK).fold(false, |any, at| any | is_pair(at)) {
                    break;
                }
                rest = &rest[BLOCK..];
            }
            let found = find(bytes, bytes.len() - rest.len(), |byte| byte == FIRST);
            at = found + 1;
            if *bytes.get(found + GAP)? == SECOND {
                return Some(found);
            }
        }
    })
}

/// The fewer than `CHUNK` bytes from `at` on, and then zeros.
#[inline(never)]
fn tail(bytes: &[u8], at: usize) -> [u8; CHUNK] {
    let rest = bytes.get(at..).unwrap_or_default();
    let word = match bytes.last_chunk() {
        Some(last) if !rest.is_empty() => u128::from_le_bytes(*last) >> (8 * (CHUNK - rest.len())),
        _ => rest
            .iter()
            .rfold(0, |word, &byte| word << 8 | u128::from(byte)),
    };
    word.to_le_bytes()
}

/// All ones in each byte that is `wanted`.
#[inline(always)]
fn hits(chunk: &[u8; CHUNK], wanted: &impl Fn(u8) -> bool) -> u128 {
    let mut hits = [0u8; CHUNK];
    for (hit, &byte) in hits.iter_mut().zip(chunk) {
        // An `if` here would become a jump table.
        *hit = u8::from(wanted(byte)).wrapping_neg();
    }
    u128::from_le_bytes(hits)
}

/// The byte at `at`. Past the end it is a line feed, so the last line ends like any other.
#[inline(always)]
pub(crate) fn byte_at(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(b'\n')
}

/// The end of the run of `wanted` bytes that starts at `from`. Meant for short runs.
#[inline(always)]
pub(crate) fn skip(bytes: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let mut at = from;
    while at < bytes.len() && wanted(bytes[at]) {
        at += 1;
    }
    at
}

#[inline(always)]
pub(crate) fn is_line_end(byte: u8) -> bool {
    (byte == b'\n') | (byte == b'\r')
}

/// Where the line that holds `from` ends, before its LF, CRLF or CR.
pub(crate) fn line_end(bytes: &[u8], from: usize) -> usize {
    find(bytes, from, is_line_end)
}

/// Where the next line starts, given the [`line_end`] of this one.
#[inline(always)]
pub(crate) fn next_line(bytes: &[u8], end: usize) -> usize {
    match bytes.get(end..) {
        Some([b'\r', b'\n', ..]) => end + 2,
        Some([_, ..]) => end + 1,
        _ => end,
    }
}

/// The pieces of `text` that each end with an LF or a CR, and what follows the last of those.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line;
        (line, text) = text.split_at(text.len().min(line_end(text.as_bytes(), 0) + 1));
        (!line.is_empty()).then_some(line)
    })
}

/// `text` with LF for each CRLF and CR.
pub(crate) fn with_line_feeds(text: String) -> String {
    // Not stopping at the first one lets the compiler test many bytes at once.
    if text
        .bytes()
        .fold(0, |any, byte| any | u8::from(byte == b'\r'))
        == 0
    {
        return text;
    }
    let mut out = String::with_capacity(text.len());
    let mut lines = text.split('\r');
    out.extend(lines.next());
    for line in lines {
        out.extend(["\n", line.strip_prefix('\n').unwrap_or(line)]);
    }
    out
}

/// `str::contains`, which the compiler would otherwise build anew for each caller.
#[inline(never)]
pub(crate) fn contains(text: &str, part: &str) -> bool {
    text.contains(part)
}

/// Whether `bytes` starts with `prefix`, in any ASCII case.
pub(crate) fn starts_with_ignore_case(bytes: &[u8], prefix: &str) -> bool {
    let start = bytes.get(..prefix.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// The longest start of `text` that has at most `bytes` bytes.
#[cfg(feature = "full-text")]
pub(crate) fn prefix(text: &str, bytes: usize) -> &str {
    let mut ends = (0..=bytes.min(text.len())).rev();
    ends.find_map(|end| text.get(..end)).unwrap_or_default()
}

/// Where `part`, which is a slice of `text`, lies in it.
#[cfg(any(feature = "fetch", feature = "generate"))]
pub(crate) fn span_in(text: &str, part: &str) -> std::ops::Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
