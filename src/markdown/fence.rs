//! Where fenced code ends.

use super::line::Line;
use super::scan::{byte_at, find, is_line_end, line_end, skip};
use super::space::skip_space;

/// Finds the closing fences of one text, asked in rising order.
#[derive(Default)]
pub(super) struct Fences {
    /// For each sort of fence, once a search has failed: the closers that no later one outgrows,
    /// as (end, length). Without it, unclosed fences of falling length would each search to the end.
    remaining: [Option<Vec<(usize, usize)>>; 4],
}

impl Fences {
    /// The end of the line that closes the fence `opener`, if one does.
    ///
    /// It has at least as many of the same character, and nothing else. Under a fence at the
    /// margin it is indented by less than four columns.
    pub(super) fn end(&mut self, text: &str, opener: &Line) -> Option<usize> {
        self.end_from(text, opener, line_end(text.as_bytes(), opener.content))
    }

    /// Like [`end`](Self::end), among the lines after `from`.
    pub(super) fn end_from(&mut self, text: &str, opener: &Line, from: usize) -> Option<usize> {
        let bytes = text.as_bytes();
        let marker = bytes[opener.content];
        let length = skip(bytes, opener.content, |byte| byte == marker) - opener.content;
        let at_margin = opener.content == opener.mark && opener.indent(text) < 2;

        let remaining =
            &mut self.remaining[usize::from(marker == b'~') * 2 + usize::from(at_margin)];
        if let Some(remaining) = remaining {
            let longest = remaining.get(remaining.partition_point(|&(end, _)| end <= from));
            longest.filter(|&&(_, longest)| longest >= length)?;
        }
        let closers = || closers(text, from, marker, at_margin);
        let found = closers().find(|&(_, closer)| closer >= length);
        if found.is_none() {
            let remaining = remaining.insert(Vec::new());
            for closer in closers() {
                while remaining.pop_if(|earlier| earlier.1 <= closer.1).is_some() {}
                remaining.push(closer);
            }
        }
        found.map(|(end, _)| end)
    }
}

/// The end and length of each run of `marker` that has a line after `from` to itself.
fn closers(
    text: &str,
    from: usize,
    marker: u8,
    at_margin: bool,
) -> impl Iterator<Item = (usize, usize)> {
    let bytes = text.as_bytes();
    let mut at = from;
    std::iter::from_fn(move || {
        loop {
            let run = find(bytes, at, |byte| byte == marker);
            bytes.get(run)?;
            at = skip(bytes, run, |byte| byte == marker);
            let end = skip_space(text, at);
            if at - run < 3 || !is_line_end(byte_at(bytes, end)) {
                continue;
            }
            let before = text[..run].trim_end_matches([' ', '\t']);
            let indentation = &text[before.len()..run];
            let is_deep = indentation.len() > 3 || indentation.contains('\t');
            if before.ends_with(['\n', '\r']) && !(at_margin && is_deep) {
                return Some((end, at - run));
            }
        }
    })
}
