//! White space, with the no-break and zero-width spaces that pasted text carries.

use std::ops::Range;

use super::scan::is_line_end;

/// Unicode's white space, the BOM and the zero-width space.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}')
}

/// The first position at or after `from` that ends the line or holds no space.
#[inline(always)]
pub(crate) fn skip_space(text: &str, from: usize) -> usize {
    let mut at = from;
    loop {
        match text.as_bytes().get(at) {
            Some(b' ') => at += 1,
            Some(&byte) if may_start_space(byte) && !is_line_end(byte) => {
                return skip_rare_space(text, at);
            }
            _ => return at,
        }
    }
}

/// Skips the space at `from`, which is in `column`. Gives the position and the column after it.
///
/// A tab goes to the next multiple of four, and a plain, no-break or ideographic space takes one.
pub(crate) fn skip_indentation(text: &str, from: usize, mut column: usize) -> (usize, usize) {
    let mark = skip_space(text, from);
    for byte in &text.as_bytes()[from..mark] {
        match byte {
            b'\t' => column = column / 4 * 4 + 4,
            // The first bytes of those three spaces.
            b' ' | 0xC2 | 0xE3 => column += 1,
            _ => {}
        }
    }
    (mark, column)
}

#[inline(always)]
fn may_start_space(byte: u8) -> bool {
    !(b'!'..0xC2).contains(&byte)
}

fn skip_rare_space(text: &str, from: usize) -> usize {
    let rest = text[from..].trim_start_matches(|c| is_space(c) && c != '\n' && c != '\r');
    text.len() - rest.len()
}

/// The end of `range` without its trailing spaces and line ends.
#[inline(always)]
pub(crate) fn trim_end(text: &str, range: Range<usize>) -> usize {
    match text.as_bytes().get(range.end.wrapping_sub(1)) {
        Some(b'!'..=b'~') => range.end,
        _ => text_end(text, range),
    }
}

/// `range` without spaces and line ends on either side.
#[inline(always)]
pub(crate) fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    let end = trim_end(text, range.clone());
    match text.as_bytes().get(range.start) {
        Some(b'!'..=b'~') => range.start..end,
        _ => text_start(text, range.start..end)..end,
    }
}

#[inline(never)]
fn text_end(text: &str, range: Range<usize>) -> usize {
    range.start + text[range].trim_end_matches(is_space).len()
}

#[inline(never)]
fn text_start(text: &str, range: Range<usize>) -> usize {
    range.end - text[range].trim_start_matches(is_space).len()
}
