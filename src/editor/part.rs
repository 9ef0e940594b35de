//! The part of a document under the cursor.

use std::ops::Range;

use crate::{FileEntry, LlmsTxt, Section};

/// What [`part_at`] finds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Part<'a> {
    /// The title's heading.
    Title,
    /// The summary.
    Summary,
    /// The details.
    Details,
    /// A section's heading or prose.
    Section(Section<'a>),
    /// An entry. Its spans tell name, URL and notes apart.
    Entry(FileEntry<'a>),
}

/// The innermost part that holds the byte `offset`, or ends there.
///
/// ```
/// use llms_txt::editor::{Part, part_at};
///
/// let doc = llms_txt::parse("# Kites\n## Docs\n- [Knots](knots.md)\n")?;
/// assert!(matches!(part_at(&doc, 20), Some(Part::Entry(entry)) if entry.name() == "Knots"));
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn part_at(doc: &LlmsTxt, offset: usize) -> Option<Part<'_>> {
    let (entry, section) = (doc.entry_at(offset), doc.section_at(offset));
    let parts: [Option<(Range<usize>, Part<'_>)>; 5] = [
        entry.map(|entry| (entry.span(), Part::Entry(entry))),
        doc.store
            .title
            .map(|title| (title.span.range(), Part::Title)),
        doc.summary_span().map(|span| (span, Part::Summary)),
        doc.details_span().map(|span| (span, Part::Details)),
        section.map(|section| (section.span(), Part::Section(section))),
    ];
    parts
        .into_iter()
        .flatten()
        .find(|(span, _)| (span.start..=span.end).contains(&offset))
        .map(|(_, part)| part)
}
