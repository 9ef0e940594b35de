//! Link definitions, `[label]: url "title"`, and the labels that refer to them.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::destination::{self, title_end};
use super::scan::{byte_at, find, is_line_end, next_line};
use super::space::skip_space;

/// CommonMark's limit, here in bytes.
const LONGEST_LABEL: usize = 999;

pub(crate) struct Definition {
    pub(crate) label: Range<usize>,
    /// Without its `<` and `>`.
    pub(crate) url: Range<usize>,
    /// Before its last line end.
    pub(crate) end: usize,
}

/// Reads the definition that starts with the `[` at `open`. `[^1]:` starts a footnote instead.
pub(crate) fn read(text: &str, open: usize) -> Option<Definition> {
    let bytes = text.as_bytes();
    let label = label(bytes, open).filter(|label| byte_at(bytes, label.end + 1) == b':')?;
    let (written, name) = (&text[label.clone()], text[label.clone()].trim_ascii());
    if name.is_empty() || name.starts_with('^') || written.contains(['\n', '\r']) {
        return None;
    }
    // The URL and the title may each stand on the next line.
    let next_word = |from| match skip_space(text, from) {
        end if is_line_end(byte_at(bytes, end)) => skip_space(text, next_line(bytes, end)),
        word => word,
    };
    let line_end_at =
        |from| Some(skip_space(text, from)).filter(|&end| is_line_end(byte_at(bytes, end)));
    let (url, after) = destination::url(bytes, next_word(label.end + 2))?;
    let title = next_word(after);
    let title_line = &bytes[..find(bytes, title, is_line_end)];
    let titled = title_end(title_line, title).filter(|_| title > after);
    let end = titled
        .and_then(line_end_at)
        .or_else(|| line_end_at(after))?;
    (!url.is_empty() && bytes[url.start] != b'>').then_some(Definition { label, url, end })
}

/// What stands between the `[` at `open` and its `]`, if it could be a label.
pub(super) fn label(bytes: &[u8], open: usize) -> Option<Range<usize>> {
    let near = &bytes[..bytes.len().min(open + LONGEST_LABEL + 2)];
    let close = (byte_at(bytes, open) == b'[')
        .then(|| destination::unescaped(near, open + 1, |b| (b == b'[') | (b == b']')))?;
    (byte_at(near, close) == b']').then_some(open + 1..close)
}

/// The definitions of one text.
#[derive(Clone, Default)]
pub(crate) struct Definitions {
    /// The span of each one's URL, in file order.
    pub(crate) urls: Vec<Range<usize>>,
    /// Each label as [`normalized`], with its index in `urls`, sorted.
    sorted: Vec<(String, usize)>,
}

impl Definitions {
    pub(crate) const NONE: &Definitions = &Definitions {
        urls: Vec::new(),
        sorted: Vec::new(),
    };

    /// Takes the definitions that start at these positions.
    pub(crate) fn new(text: &str, starts: &[usize]) -> Self {
        let (mut urls, mut sorted) = (Vec::new(), BinaryHeap::new());
        for &start in starts {
            if let Some(Definition { label, url, .. }) = read(text, start) {
                sorted.push((normalized(&text[label]), urls.len()));
                urls.push(url);
            }
        }
        // A heap compiles to far less code than a sort.
        let sorted = sorted.into_sorted_vec();
        Definitions { urls, sorted }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    /// The span of the URL in the first definition of `label`.
    pub(super) fn url(&self, label: &str) -> Option<Range<usize>> {
        let label = normalized(label);
        let first = self.sorted.partition_point(|(known, ..)| *known < label);
        let (known, index) = self.sorted.get(first)?;
        (*known == label).then(|| self.urls[*index].clone())
    }

    /// The most bytes that writing out the URL of each reference could add to `text`, in which the
    /// definitions have these `starts`. It is 0 only if nothing refers to them.
    pub(crate) fn growth(&self, text: &str, mut starts: &[usize]) -> usize {
        let (mut bytes, mut at) = (0usize, 0);
        while at < text.len() {
            at = find(text.as_bytes(), at, |byte| byte == b'[');
            if starts.first() == Some(&at) {
                starts = &starts[1..];
            } else if let Some(label) = label(text.as_bytes(), at) {
                bytes = bytes.saturating_add(self.url(&text[label]).map_or(0, |url| url.len()));
            }
            at += 1;
        }
        bytes
    }
}

/// Labels match whatever their case and white space.
fn normalized(label: &str) -> String {
    let mut words = String::with_capacity(label.len() + 1);
    for word in label.split_ascii_whitespace() {
        words.push_str(word);
        words.push(' ');
    }
    words.make_ascii_uppercase();
    match words.is_ascii() {
        true => words,
        false => words.to_lowercase().to_uppercase(),
    }
}
