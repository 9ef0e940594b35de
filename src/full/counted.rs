//! The comment `<!-- lines: N -->`, by which [`Writer`](super::Writer) keeps a text whole. The N
//! lines after it hold no marker, whatever they look like.

use std::ops::Range;

use super::lines;
use super::marker::Marker;

pub(super) const OPEN: &str = "<!-- lines: ";
pub(super) const CLOSE: &str = " -->";

/// Reads the counts of one file, in rising order.
#[derive(Default)]
pub(super) struct Counts {
    were_seen: bool,
    /// A wrong count shows that the file was edited, so no later one is trusted. This also keeps
    /// many wrong counts from each reading to the end.
    are_stale: bool,
}

impl Counts {
    /// If a right count is at `at`, gives the range from it to the end of the lines that it counts,
    /// and where the file goes on.
    pub(super) fn read(&mut self, text: &str, at: usize) -> Option<(Range<usize>, usize)> {
        text[at..].starts_with(OPEN).then_some(())?;
        self.were_seen = true;
        let (comment, mut end) = (!self.are_stale).then(|| lines::line(text, at))?;
        let count: usize = comment
            .strip_prefix(OPEN)?
            .strip_suffix(CLOSE)?
            .parse()
            .ok()?;
        let has_all = (0..count).all(|_| {
            let start = end;
            end = lines::line(text, start).1;
            end > start
        });
        // The writer closes an open fence on a line of its own, after those that it counts.
        let (after, next) = lines::line(text, end);
        let is_fence = after.starts_with(['`', '~']);
        let (counted_end, end) = (end, if is_fence { next } else { end });
        let next = lines::skip_blank(text, end);
        let rest = &text[next..];
        let ends_well =
            rest.is_empty() || next > end && (rest.starts_with('#') || rest.starts_with(OPEN));
        self.are_stale = !(has_all && ends_well);
        (!self.are_stale).then_some((at..counted_end, end))
    }

    pub(super) fn were_seen(&self) -> bool {
        self.were_seen
    }
}

/// The marker of a counted page, which ends where the count starts. Its title and source may be
/// missing, and may be any text.
pub(super) fn marker(text: &str, at: usize) -> Option<Marker<'_>> {
    (!text[at..].starts_with("##")).then_some(())?;
    let (_, title, mut end) = lines::heading(text, at)?;
    let mut value = |prefix: &str| {
        let line;
        (line, end) = text[end..]
            .starts_with(prefix)
            .then(|| lines::line(text, end))?;
        Some(line.get(prefix.len()..)?.into())
    };
    let (url, description) = (value("Source: "), value("> "));
    text[end..].starts_with(OPEN).then(|| Marker {
        title: (!title.is_empty()).then_some(title.into()),
        url,
        description,
        element: None,
        end,
    })
}
