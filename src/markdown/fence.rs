//! Where fenced code ends that stands in no quote or list item.

use super::scan::{byte_at, find, is_line_end, line_end, skip};
use super::space::{skip_indentation, skip_space};

/// Finds the closing fences of one text, asked in rising order.
#[derive(Default)]
pub(super) struct Fences {
    /// For backticks and for tildes, once a search has failed: the end and length of each closing
    /// fence that has no longer one after it. Without this, unclosed fences of falling length would
    /// each search to the end.
    remaining: [Option<Vec<(usize, usize)>>; 2],
}

impl Fences {
    /// The end of the line that closes the fence at `at`, if one does. That line is indented by
    /// less than four columns more than `margin`.
    pub(super) fn end(&mut self, text: &str, at: usize, margin: usize) -> Option<usize> {
        let (fence, from) = (run(text, at), line_end(text.as_bytes(), at));
        let remaining = &mut self.remaining[usize::from(fence.starts_with('~'))];
        if let Some(remaining) = remaining {
            let longest = remaining.get(remaining.partition_point(|&(end, _)| end <= from));
            longest.filter(|&&(_, longest)| longest >= fence.len())?;
        }
        let (mut seen, mut end) = (Vec::new(), from);
        while let Some(closer) = next_closer(text, end, &fence[..3], margin) {
            if closer.1 >= fence.len() {
                return Some(closer.0);
            }
            while seen.pop_if(|(_, length)| *length <= closer.1).is_some() {}
            seen.push(closer);
            end = closer.0;
        }
        *remaining = Some(seen);
        None
    }
}

/// The end and length of the next fence that has a line to itself and starts with `shortest`.
fn next_closer(text: &str, mut at: usize, shortest: &str, margin: usize) -> Option<(usize, usize)> {
    let (bytes, marker) = (text.as_bytes(), shortest.as_bytes()[0]);
    loop {
        at = find(bytes, at, |byte| byte == marker);
        bytes.get(at)?;
        let length = run(text, at).len();
        if let Some(end) = closer_end(text, at, shortest)
            && let before = text[..at].trim_end_matches([' ', '\t'])
            && before.ends_with(['\n', '\r'])
            && skip_indentation(text, before.len(), 0).1 < margin + 4
        {
            return Some((end, length));
        }
        at += length;
    }
}

/// The run of backticks or tildes at `at`.
pub(crate) fn run(text: &str, at: usize) -> &str {
    let bytes = text.as_bytes();
    &text[at..skip(bytes, at, |byte| byte == bytes[at])]
}

/// The end of the line, if from `at` on it is only `fence` or a longer run of its character.
pub(crate) fn closer_end(text: &str, at: usize, fence: &str) -> Option<usize> {
    let end = text[at..]
        .starts_with(fence)
        .then(|| skip_space(text, at + run(text, at).len()))?;
    is_line_end(byte_at(text.as_bytes(), end)).then_some(end)
}
