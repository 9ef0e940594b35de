//! The text before an entry's link.

use std::ops::Range;

use crate::markdown::scan::contains;
use crate::markdown::space::trim;

/// What may stand between label and link, and between link and notes.
pub(crate) const SEPARATORS: [char; 5] = [':', '：', '-', '–', '—'];

pub(crate) const EMPHASIS: [char; 2] = ['*', '_'];

pub(crate) struct Label {
    pub(crate) text: Range<usize>,
    pub(crate) separator: Option<char>,
}

/// Reads `Label:`, `**Label**:`, `**Label:**` and `[Label]:` alike, from all that is `before` a link.
pub(crate) fn read(source: &str, before: Range<usize>) -> Label {
    if let [first, .., last, b':', b' '] = source.as_bytes()[before.clone()]
        && first.is_ascii_alphanumeric()
        && last.is_ascii_alphanumeric()
    {
        let (text, separator) = (before.start..before.end - 2, Some(':'));
        return Label { text, separator };
    }
    // Emphasis that touches the link is the link's, unless it closes the label's.
    let unwrapped = source[before.clone()].trim_end_matches(EMPHASIS);
    let mut text = trim(source, before.start..before.start + unwrapped.len());
    let inside = source[text.clone()].trim_end_matches(EMPHASIS);
    let separator = inside
        .chars()
        .next_back()
        .filter(|last| SEPARATORS.contains(last));
    if let Some(separator) = separator {
        text = trim(
            source,
            text.start..text.start + inside.len() - separator.len_utf8(),
        );
    }
    let written = &source[text.clone()];
    let opened = written.trim_start_matches(EMPHASIS);
    let opener = &written[..written.len() - opened.len()];
    let bare = opened.strip_suffix(opener).unwrap_or(opened);
    let is_wrapped = bare.len() < opened.len()
        || opener.starts_with('*')
        || source[text.end..before.end].contains('_');
    if !opener.is_empty() && is_wrapped && !contains(bare, opener) {
        text = trim(
            source,
            text.start + opener.len()..text.start + opener.len() + bare.len(),
        );
    }
    let inner = source[text.clone()]
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    if separator.is_some() && inner.is_some_and(|inner| !inner.contains(['[', ']'])) {
        text = trim(source, text.start + 1..text.end - 1);
    }
    Label { text, separator }
}
