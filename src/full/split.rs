//! A file as its header and pages.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::choose::{Start, choose};
use super::layout::{ANY_H1, Evidence, LAYOUTS, WRITTEN};
use super::marker::{self, Marker};
use super::scan::scan;
use super::{Page, counted, field, lines};
use crate::markdown::tag::start_tag_end;

/// Reads `text` as an `llms-full.txt`. It never fails: a text with no layout is one page, and a
/// blank one has none.
pub fn split(text: &str) -> FullText<'_> {
    let from = text.len() - text.trim_start_matches('\u{FEFF}').len();
    // Only llms_txt2ctx and its like put markers within a line, and their files show that early.
    let start = lines::prefix(text, 4096);
    let scan = scan(
        text,
        from,
        start.contains("<project ") || start.contains("<doc "),
    );
    let (layout, starts) = match choose(text, &scan.spots) {
        Some((layout, starts)) => (Some(layout), starts),
        None if text[from..].trim().is_empty() => (None, Vec::new()),
        None => (None, vec![Start::at(from)]),
    };
    let later = starts.iter().skip(1);
    let ruled = later.filter(|start| lines::before_rule(&text[..start.from]).is_some());
    let h1s = scan.spots.iter().filter(|spot| spot.fits(ANY_H1));
    FullText {
        text,
        layout,
        has_rules: scan.counted.is_empty() && ruled.count() * 2 >= starts.len(),
        starts,
        h1s: h1s.map(|spot| spot.at).collect(),
        counted: scan.counted,
    }
}

/// An `llms-full.txt`, as [`split`] reads it. It borrows the text.
#[derive(Clone)]
pub struct FullText<'a> {
    pub(super) text: &'a str,
    /// A position in [`LAYOUTS`].
    pub(super) layout: Option<usize>,
    pub(super) starts: Vec<Start>,
    /// Whether the file puts a rule between pages.
    has_rules: bool,
    /// Where each H1 outside code starts.
    h1s: Vec<usize>,
    counted: Vec<Range<usize>>,
}

impl<'a> FullText<'a> {
    /// The text before the first page.
    pub fn header(&self) -> &'a str {
        &self.text[..self.starts.first().map_or(self.text.len(), |it| it.from)]
    }

    /// The file's title, and the rest of its header.
    pub(crate) fn title_and_details(&self) -> (Option<Cow<'a, str>>, &'a str) {
        let header = self.header().trim_start_matches('\u{FEFF}');
        let header = lines::trim(lines::before_rule(header).unwrap_or(header));
        // llms_txt2ctx writes `<project title="T">details<docs>`.
        if let Some(tag) = header.strip_prefix("<project ")
            && let Some(end) = start_tag_end(header.as_bytes(), 0)
        {
            let title = field::attributes(tag).next().filter(|it| it.0 == "title");
            let details = header[end..]
                .rsplit_once('<')
                .map_or(&header[end..], |it| it.0);
            return (title.map(|it| it.1), lines::trim(details));
        }
        match lines::heading(header, 0) {
            Some((1, title, next)) => (Some(title.into()), lines::trim(&header[next..])),
            _ => (None, header),
        }
    }

    /// Where `part`, which is a slice of the file, lies in it.
    #[cfg(feature = "fetch")]
    pub(crate) fn span(&self, part: &str) -> Range<usize> {
        crate::markdown::scan::span_in(self.text, part)
    }

    /// The pages, in the order of the file.
    pub fn pages(&self) -> impl ExactSizeIterator<Item = Page<'a>> {
        let (mut line, mut counted_to) = (1, 0);
        self.starts.iter().enumerate().map(move |(index, &start)| {
            line += lines::count(&self.text[counted_to..start.marker]);
            counted_to = start.marker;
            let next = self.starts.get(index + 1);
            self.page(start, next.map_or(self.text.len(), |next| next.from), line)
        })
    }

    fn page(&self, start: Start, end: usize, line: usize) -> Page<'a> {
        let text = &self.text[..end];
        let marker = self.marker(text, start);
        let count = self
            .counted
            .binary_search_by_key(&marker.end, |it| it.start);
        let content = match count {
            Ok(index) => &text[lines::line(text, marker.end).1..self.counted[index].end.min(end)],
            Err(_) => self.without_separator(&text[marker.end..], &marker),
        };
        let first_h1 = || {
            let at = self.h1s[self.h1s.partition_point(|&at| at < start.marker)..].first()?;
            let (_, title, _) = lines::heading(text, (*at).min(end))?;
            (!title.is_empty()).then_some(title.into())
        };
        Page {
            title: marker.title.or_else(first_h1),
            url: marker.url,
            description: marker.description,
            line,
            text: lines::trim(content),
            raw: &text[start.from..],
        }
    }

    /// The marker of the page at `start`, which `text` ends with.
    fn marker(&self, text: &'a str, start: Start) -> Marker<'a> {
        let read = |layout: usize| match LAYOUTS[layout].evidence {
            Evidence::Heading => None,
            _ => (layout == WRITTEN)
                .then(|| counted::marker(text, start.marker))
                .flatten()
                .or_else(|| marker::read(text, start.marker, LAYOUTS[layout].steps))
                // The first page of a layout with rules has none before it.
                .or_else(|| marker::read(text, start.marker, &LAYOUTS[layout].steps[..1])),
        };
        self.layout.and_then(read).unwrap_or(Marker {
            end: start.from,
            ..Marker::default()
        })
    }

    /// `content` without the rule or the end tag that ends its page.
    fn without_separator(&self, mut content: &'a str, marker: &Marker<'_>) -> &'a str {
        if self.has_rules {
            content = lines::before_rule(content).unwrap_or(content);
        }
        let inside = marker.element.and_then(|name| {
            let (inside, after) = content.rsplit_once(&format!("</{name}>"))?;
            let mut tags = after.split_inclusive('>').map(str::trim);
            tags.all(|tag| tag.is_empty() || tag.starts_with('<'))
                .then_some(inside)
        });
        inside.unwrap_or(content)
    }
}

impl fmt::Debug for FullText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FullText")
            .field("header", &self.header())
            .field("pages", &self.pages().collect::<Vec<_>>())
            .finish()
    }
}
