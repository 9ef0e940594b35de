//! The part of a document under the cursor.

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
    /// A section's heading, prose or blank lines.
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
    let parts = [
        doc.entry_at(offset)
            .map(|entry| (entry.span(), Part::Entry(entry))),
        doc.title_heading().map(|title| (title.span, Part::Title)),
        doc.summary_span().map(|span| (span, Part::Summary)),
        doc.details_span().map(|span| (span, Part::Details)),
        doc.section_at(offset)
            .map(|section| (doc.body_span(), Part::Section(section))),
    ];
    let mut parts = parts.into_iter().flatten();
    parts
        .find(|(span, _)| (span.start..=span.end).contains(&offset))
        .map(|(_, part)| part)
}
