//! The immutable document and its views.

mod entry;
mod foreign;
mod heading;
pub(crate) mod label;
mod layout;
mod link;
#[cfg(any(feature = "lint", feature = "fetch"))]
pub(crate) mod malformed;
mod section;
pub(crate) mod store;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

pub use entry::{EntryForm, FileEntry};
pub(crate) use foreign::Foreign;
pub(crate) use heading::Heading;
pub use link::Link;
pub use section::Section;

use store::{Store, Text};

/// A parsed `llms.txt`, made by [`parse`](crate::parse()).
///
/// It owns its source and never changes. Text is given with escapes and character references
/// decoded. Spans are byte ranges of [`source`](Self::source), BOM and carriage returns counted.
///
/// ```
/// let doc = llms_txt::parse("# Salt &amp; Pepper\n\n> Recipes.\n\n## Soups\n- [Leek](/leek.md)\n")?;
/// assert_eq!(doc.title(), Some("Salt & Pepper"));
/// assert_eq!(&doc.source()[doc.title_span().unwrap()], "Salt &amp; Pepper");
/// assert_eq!(doc.summary(), Some("Recipes."));
/// assert_eq!(doc.section("Soups").unwrap().entries().len(), 1);
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
#[derive(Clone)]
pub struct LlmsTxt {
    pub(crate) source: String,
    store: Store,
}

impl LlmsTxt {
    pub(crate) fn new(source: String, store: Store) -> Self {
        LlmsTxt { source, store }
    }

    /// The text exactly as it was given.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The first H1. Only [`parse_lenient`](crate::parse_lenient) gives a document without one.
    pub fn title(&self) -> Option<&str> {
        Some(self.text(self.store.title?.name))
    }

    /// The span of the title, without its `#`.
    pub fn title_span(&self) -> Option<Range<usize>> {
        Some(self.span(self.store.title?.name))
    }

    /// The blockquote that follows the title, its lines joined by `\n`.
    #[doc(alias = "description")]
    pub fn summary(&self) -> Option<&str> {
        Some(self.text(self.store.summary?))
    }

    /// The span of the summary, from after its first `>`.
    pub fn summary_span(&self) -> Option<Range<usize>> {
        Some(self.span(self.store.summary?))
    }

    /// The Markdown between the summary (or title) and the first section, trimmed, as written.
    pub fn details(&self) -> Option<&str> {
        Some(&self.source[self.details_span()?])
    }

    /// The span of the details.
    pub fn details_span(&self) -> Option<Range<usize>> {
        Some(self.store.details.range()).filter(|span| !span.is_empty())
    }

    /// The sections other than `## Optional`, in file order.
    pub fn sections(&self) -> impl DoubleEndedIterator<Item = Section<'_>> + Clone {
        self.all_sections().filter(|section| !section.is_optional())
    }

    /// The entries under `## Optional`, which may be skipped for a shorter context.
    pub fn optional(&self) -> impl DoubleEndedIterator<Item = FileEntry<'_>> + Clone {
        self.all_sections()
            .filter(|section| section.is_optional())
            .flat_map(Section::entries)
    }

    /// Every section, `## Optional` included, in file order. Sections of one name stay apart.
    pub fn all_sections(
        &self,
    ) -> impl DoubleEndedIterator<Item = Section<'_>> + ExactSizeIterator + Clone {
        (0..self.store.sections.len()).map(|index| Section::new(self, index))
    }

    /// The first section with exactly this name.
    pub fn section(&self, name: &str) -> Option<Section<'_>> {
        self.all_sections()
            .find(|section| section.name() == Some(name))
    }

    /// The entries of all sections, `## Optional` included, in file order.
    #[inline]
    pub fn entries(
        &self,
    ) -> impl DoubleEndedIterator<Item = FileEntry<'_>> + ExactSizeIterator + Clone {
        self.store
            .entries
            .iter()
            .map(|record| FileEntry::new(self, record))
    }

    /// Every link outside code and comments, in file order: the entries, and the `[name](url)`,
    /// `[name][label]` and `<url>` in prose and notes. Images are left out.
    /// Each call reads the source again.
    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        link::all(self).into_iter()
    }

    /// The entry whose span holds the byte `offset`, or ends there.
    pub(crate) fn entry_at(&self, offset: usize) -> Option<FileEntry<'_>> {
        let entries = &self.store.entries;
        let after = entries.partition_point(|entry| entry.start as usize <= offset);
        Some(FileEntry::new(self, entries[..after].last()?))
            .filter(|entry| offset <= entry.span().end)
    }

    /// The last section that starts at or before the byte `offset`.
    pub(crate) fn section_at(&self, offset: usize) -> Option<Section<'_>> {
        let after = self
            .store
            .sections
            .partition_point(|it| it.span.start as usize <= offset);
        Some(Section::new(self, after.checked_sub(1)?))
    }

    #[inline(always)]
    fn text(&self, text: Text) -> &str {
        self.store.rewritten.text(&self.source, text)
    }

    #[inline(always)]
    fn span(&self, text: Text) -> Range<usize> {
        self.store.rewritten.span(text)
    }

    /// Whether title, summary, sections and entries read the same in `other`.
    pub(crate) fn reads_like(&self, other: &LlmsTxt) -> bool {
        fn sections(doc: &LlmsTxt) -> impl Iterator<Item = (Option<&str>, bool, usize)> {
            doc.all_sections()
                .map(|it| (it.name(), it.is_optional(), it.entries().len()))
        }
        fn entries(doc: &LlmsTxt) -> impl Iterator<Item = (&str, &str, Option<&str>)> {
            doc.entries().map(|it| (it.name(), it.url(), it.notes()))
        }
        (self.title(), self.summary()) == (other.title(), other.summary())
            && sections(self).eq(sections(other))
            && entries(self).eq(entries(other))
    }
}

impl fmt::Debug for LlmsTxt {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LlmsTxt")
            .field("title", &self.title())
            .field("summary", &self.summary())
            .field("details", &self.details())
            .field("sections", &self.all_sections().collect::<Vec<_>>())
            .finish()
    }
}

/// Documents are equal if their sources are.
impl PartialEq for LlmsTxt {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for LlmsTxt {}

impl Hash for LlmsTxt {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.hash(state);
    }
}

/// Writes the [`source`](LlmsTxt::source), so the output parses to an equal document.
impl fmt::Display for LlmsTxt {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.source)
    }
}

/// Gives back the [`source`](LlmsTxt::source) without copying it.
impl From<LlmsTxt> for String {
    fn from(doc: LlmsTxt) -> String {
        doc.source
    }
}
