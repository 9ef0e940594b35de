//! The view of one entry.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::store::{Entry, Heading};
use super::{LlmsTxt, Section, label};
use crate::markdown::line::Line;

/// How an entry is written. Only [`Item`](Self::Item) follows the spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntryForm {
    /// A list item with a link: `- [name](url): notes`.
    Item,
    /// A line that starts with a link and has no bullet.
    Line,
    /// A heading that starts with a link.
    Heading,
    /// A list item that is `URL` or `Label: URL`.
    BareItem,
    /// A line that is only `URL` or `Label: URL`.
    BareLine,
}

impl EntryForm {
    pub(crate) fn is_bare(self) -> bool {
        matches!(self, EntryForm::BareItem | EntryForm::BareLine)
    }
}

/// One listed file of an [`LlmsTxt`]: `- [name](url): notes`.
///
/// ```
/// let doc = llms_txt::parse("# T\n## Docs\n### Mail\n- New: [Sending](send.md) - how to\n")?;
/// let entry = doc.entries().next().unwrap();
/// assert_eq!((entry.name(), entry.url(), entry.notes()), ("Sending", "send.md", Some("how to")));
/// assert_eq!((entry.label(), entry.heading()), (Some("New"), Some("Mail")));
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
#[derive(Clone, Copy)]
pub struct FileEntry<'a> {
    doc: &'a LlmsTxt,
    record: &'a Entry,
}

impl<'a> FileEntry<'a> {
    #[inline]
    pub(super) fn new(doc: &'a LlmsTxt, record: &'a Entry) -> Self {
        FileEntry { doc, record }
    }

    /// The link's text, which may be empty. For a bare URL it is the label, else the URL.
    #[inline]
    pub fn name(self) -> &'a str {
        self.doc.text(self.record.name)
    }

    /// The URL, with escapes and references decoded: never empty, perhaps relative, and not checked.
    #[inline]
    pub fn url(self) -> &'a str {
        self.doc.text(self.record.url)
    }

    /// The text after the link and its separator, with wrapped lines joined by a space.
    #[inline]
    pub fn notes(self) -> Option<&'a str> {
        Some(self.doc.text(self.record.notes)).filter(|notes| !notes.is_empty())
    }

    /// The text before the link, as written, without its separator and the emphasis around it.
    pub fn label(self) -> Option<&'a str> {
        Some(&self.doc.source[self.label_span()?])
    }

    /// The text of the nearest H3 to H6 above the entry in its section.
    pub fn heading(self) -> Option<&'a str> {
        Some(self.doc.text(self.subheading()?.name))
    }

    /// The number of list items that it is nested in: 0 at the top, 255 at most.
    pub fn depth(self) -> usize {
        self.record.depth.into()
    }

    /// The form that it is written in.
    pub fn form(self) -> EntryForm {
        self.record.form
    }

    /// The section that it belongs to.
    pub fn section(self) -> Section<'a> {
        let first = Section::new(self.doc, 0);
        self.doc
            .section_at(self.record.start as usize)
            .unwrap_or(first)
    }

    /// The span from the bullet to the end of the notes.
    pub fn span(self) -> Range<usize> {
        self.record.start as usize..self.doc.span(self.record.notes).end
    }

    /// The span of `[name](url)`, or of a bare URL with any `<` and `>`.
    pub fn link_span(self) -> Range<usize> {
        self.record.link.range()
    }

    /// The span of the name.
    pub fn name_span(self) -> Range<usize> {
        self.doc.span(self.record.name)
    }

    /// The span of the URL. For a reference link it lies in the definition, outside the entry.
    pub fn url_span(self) -> Range<usize> {
        self.doc.span(self.record.url)
    }

    /// The span of the notes.
    pub fn notes_span(self) -> Option<Range<usize>> {
        Some(self.doc.span(self.record.notes)).filter(|span| !span.is_empty())
    }

    /// The span of the label.
    pub fn label_span(self) -> Option<Range<usize>> {
        let before = self.line().content..self.link_span().start;
        Some(label::read(&self.doc.source, before).text).filter(|span| !span.is_empty())
    }

    /// The span of the heading's text.
    pub fn heading_span(self) -> Option<Range<usize>> {
        Some(self.doc.span(self.subheading()?.name))
    }

    /// Whether its link is `[name][label]`, `[name][]` or `[name]`.
    pub(crate) fn is_reference(self) -> bool {
        !self.link_span().contains(&self.url_span().start)
    }

    /// Whether there is surely no label, no bracket in the name, and no link in the notes.
    pub(crate) fn is_plain(self) -> bool {
        self.record.is_plain
    }

    /// Its first line, from the bullet on.
    pub(crate) fn line(self) -> Line {
        Line::read(&self.doc.source, self.record.start as usize)
    }

    fn subheading(self) -> Option<&'a Heading> {
        let all = &self.doc.store.subheadings;
        let nearest = all[..all.partition_point(|it| it.span.start <= self.record.start)].last()?;
        let section = self.section().heading();
        (section.level == 0 || section.span.start < nearest.span.start).then_some(nearest)
    }
}

impl fmt::Debug for FileEntry<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileEntry")
            .field("name", &self.name())
            .field("url", &self.url())
            .field("notes", &self.notes())
            .finish_non_exhaustive()
    }
}

/// Entries are equal if their names, URLs and notes are, wherever and however they are written.
impl PartialEq for FileEntry<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.url(), self.notes()) == (other.name(), other.url(), other.notes())
    }
}

impl Eq for FileEntry<'_> {}

impl Hash for FileEntry<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), self.url(), self.notes()).hash(state);
    }
}
