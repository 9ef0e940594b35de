//! The formatter. This file finds the pieces of an index, and checks the result.

mod writer;

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

use super::NotAnIndex;
use super::form;
use crate::document::Heading;
use crate::markdown::block::{Block, Blocks};
use crate::markdown::line::Kind;
use crate::markdown::scan::lines;
use crate::markdown::space::is_space;
use crate::{EntryForm, LlmsTxt, Section, parse_lenient};
use writer::Writer;

/// The source with its headings, bullets, separators and blank lines in the spec's form.
///
/// Title, summary, details, sections and entries read as before, and formatting the result changes
/// nothing. Prose, comments, code, front matter, the BOM and the kind of line end are kept. So are
/// bare URLs, which [`lint::fix`](crate::lint::fix) turns into links, sentences around a link, and
/// numbered steps.
///
/// A text that is [no index](NotAnIndex), such as an `llms-full.txt`, is returned as it is.
///
/// ```
/// let doc = llms_txt::parse("#Kites\n##Docs\n* [Knots](knots.md) - for bridles")?;
/// let formatted = llms_txt::write::format(&doc);
/// assert_eq!(formatted, "# Kites\n\n## Docs\n\n- [Knots](knots.md): for bridles\n");
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn format(doc: &LlmsTxt) -> String {
    try_format(doc).unwrap_or(doc.source().into()).into_owned()
}

/// Like [`format()`], but tells when it refuses, and borrows a source that is formatted already.
///
/// # Errors
///
/// The text is not an index.
pub fn try_format(doc: &LlmsTxt) -> Result<Cow<'_, str>, NotAnIndex> {
    NotAnIndex::of(doc).map_or(Ok(()), Err)?;
    Ok(match dedented(doc) {
        Some(dedented) => checked(&dedented).into_owned().into(),
        None => checked(doc),
    })
}

/// Formats `doc`, and makes sure that it reads as before.
///
/// A narrower bullet can turn the text below it into code, and a new separator can complete a link
/// that had failed. After such a change the result is read again. If it reads differently,
/// the entries are left as they are written.
fn checked(doc: &LlmsTxt) -> Cow<'_, str> {
    for rewrites_entries in [true, false] {
        let (formatted, is_doubtful) = write(doc, rewrites_entries);
        let reads_alike = |new: LlmsTxt| new.reads_like(doc) && code(&new).eq(code(doc));
        if !is_doubtful || parse_lenient(&*formatted).is_ok_and(reads_alike) {
            return formatted;
        }
    }
    doc.source().into()
}

/// Each piece of code, and the number of list items and quotes that it continues.
fn code(doc: &LlmsTxt) -> impl Iterator<Item = (&str, usize)> {
    let (source, blocks) = (doc.source(), doc.blocks().filter(Block::is_code));
    blocks.map(|it| (source[it.content..it.end].trim_matches(is_space), it.kept))
}

/// Gives the formatted text, and whether it has a change that could alter how it reads.
fn write(doc: &LlmsTxt, rewrites_entries: bool) -> (Cow<'_, str>, bool) {
    let (source, mut writer) = (doc.source(), Writer::new(doc));
    let mut landmarks = landmarks(doc).peekable();
    for section in doc.all_sections() {
        let keeps_numbers = LazyCell::new(|| has_steps(doc, section));
        for entry in section
            .entries()
            .filter(|entry| entry.form() != EntryForm::Heading)
        {
            let start = entry.span().start;
            while let Some(landmark) = landmarks.next_if(|it| it.start() < start) {
                writer.landmark(landmark);
            }
            let is_step = source.as_bytes()[start].is_ascii_digit() && *keeps_numbers;
            writer.entry(entry, is_step || !rewrites_entries);
        }
    }
    landmarks.for_each(|landmark| writer.landmark(landmark));
    writer.finish()
}

/// Whether a numbered item is more than a link, like `1. Open [the page](…)`. The section's numbers
/// are then part of its prose.
fn has_steps(doc: &LlmsTxt, section: Section<'_>) -> bool {
    let (text, span) = (doc.source(), section.span());
    let mut numbered = Blocks::index(&text[..span.end], span.start, doc.margin())
        .filter(|item| item.kind == Kind::Item && text.as_bytes()[item.mark].is_ascii_digit());
    numbered.any(|item| {
        doc.entry_at(item.mark)
            .is_none_or(|entry| entry.form() == EntryForm::Item && entry.label().is_some())
    })
}

/// A file that is indented as a whole, without that indentation, if it then reads the same.
fn dedented(doc: &LlmsTxt) -> Option<LlmsTxt> {
    let title = doc.title_heading().filter(|_| doc.margin() > 0)?.span.start;
    let margin = &doc.source()[form::indentation_start(doc, title)..title];
    let (start, rest) = doc.source().split_at(doc.body_span().start);
    let lines = lines(rest).map(|line| line.strip_prefix(margin).unwrap_or(line));
    let dedented = parse_lenient(std::iter::once(start).chain(lines).collect::<String>()).ok()?;
    dedented.reads_like(doc).then_some(dedented)
}

/// A piece of structure that is not an entry.
enum Landmark<'a> {
    Title(Heading<'a>),
    Summary(Range<usize>),
    Heading(Heading<'a>),
}

impl Landmark<'_> {
    fn start(&self) -> usize {
        match self {
            Landmark::Title(heading) | Landmark::Heading(heading) => heading.span.start,
            Landmark::Summary(span) => span.start,
        }
    }
}

/// The headings and the summary in file order, without the subheadings in the details.
fn landmarks(doc: &LlmsTxt) -> impl Iterator<Item = Landmark<'_>> {
    let (title, summary) = (doc.title_heading(), doc.summary_span());
    let header = (title.map(Landmark::Title).into_iter()).chain(summary.map(Landmark::Summary));
    let sections = doc.all_sections().filter_map(Section::header);
    let details = doc.details_span().unwrap_or_default();
    let deeper = (doc.subheadings()).filter(move |it| !details.contains(&it.span.start));
    let below = merge(
        sections.map(Landmark::Heading),
        deeper.map(Landmark::Heading),
    );
    merge(header, below)
}

/// Joins two sequences that are each in file order.
fn merge<'a>(
    one: impl Iterator<Item = Landmark<'a>>,
    other: impl Iterator<Item = Landmark<'a>>,
) -> impl Iterator<Item = Landmark<'a>> {
    let (mut one, mut other) = (one.peekable(), other.peekable());
    std::iter::from_fn(move || {
        let next = other.peek().map_or(usize::MAX, Landmark::start);
        one.next_if(|it| it.start() < next).or_else(|| other.next())
    })
}
