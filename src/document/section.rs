//! The view of one section.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::store::Heading;
use super::{FileEntry, LlmsTxt};
use crate::markdown::block::Blocks;
use crate::markdown::line::Kind;
use crate::markdown::space::{trim, trim_end};

/// An H2 (or later H1) of an [`LlmsTxt`], with all that stands under it.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    doc: &'a LlmsTxt,
    index: usize,
}

impl<'a> Section<'a> {
    pub(super) fn new(doc: &'a LlmsTxt, index: usize) -> Self {
        Section { doc, index }
    }

    /// The heading's text. `None` for the one section of a file that has links under no heading.
    pub fn name(self) -> Option<&'a str> {
        (self.heading().level > 0).then(|| self.doc.text(self.heading().name))
    }

    /// The span of the name, without its `##`.
    pub fn name_span(self) -> Option<Range<usize>> {
        (self.heading().level > 0).then(|| self.doc.span(self.heading().name))
    }

    /// Whether this is an H2 whose text is exactly `Optional`.
    pub fn is_optional(self) -> bool {
        self.heading().level == 2 && self.name() == Some("Optional")
    }

    /// The entries, in file order.
    #[inline]
    pub fn entries(
        self,
    ) -> impl DoubleEndedIterator<Item = FileEntry<'a>> + ExactSizeIterator + Clone {
        let all = &self.doc.store.entries;
        let end = self
            .next()
            .map_or(all.len(), |next| next.first_entry as usize);
        all[self.heading().first_entry as usize..end]
            .iter()
            .map(|record| FileEntry::new(self.doc, record))
    }

    /// The Markdown before, between and after the entries, each stretch trimmed and as written.
    /// A stretch of nothing but subheadings, rules, comments and link definitions is left out.
    ///
    /// ```
    /// let doc = llms_txt::parse("# T\n## Docs\nStart here.\n- [A](a.md)\n### More\n- [B](b.md)\n")?;
    /// assert_eq!(doc.section("Docs").unwrap().prose().collect::<Vec<_>>(), ["Start here."]);
    /// # Ok::<(), llms_txt::ParseError>(())
    /// ```
    pub fn prose(self) -> impl Iterator<Item = &'a str> {
        self.prose_spans().map(|span| &self.doc.source[span])
    }

    /// The span of each stretch of [`prose`](Self::prose).
    pub fn prose_spans(self) -> impl Iterator<Item = Range<usize>> {
        let source = self.doc.source();
        let store = &self.doc.store;
        let end = self.span().end;
        // A section that starts above the title goes on below the details.
        let header = store.title.map_or(0..0, |it| {
            it.span.start as usize..store.details.end as usize
        });
        let mut from = self.heading().span.end as usize;
        let entries = self
            .entries()
            .map(FileEntry::span)
            .chain(std::iter::once(end..end));
        let gaps = entries.filter_map(move |entry| {
            let gap = from..entry.start;
            from = from.max(entry.end);
            (gap.len() > 1).then_some(gap)
        });
        let parts = gaps.flat_map(move |gap| {
            let clamp = |at: usize| at.clamp(gap.start, gap.end);
            [gap.start..clamp(header.start), clamp(header.end)..gap.end]
        });
        parts
            .map(|gap| trim(source, gap))
            .filter(|gap| has_prose(&source[..gap.end], gap.start))
    }

    /// The span from the heading to the last text before the next section.
    pub fn span(self) -> Range<usize> {
        let start = self.heading().span.start as usize;
        let end = self
            .next()
            .map_or(self.doc.store.body.end, |next| next.span.start);
        start..trim_end(&self.doc.source, start..end as usize)
    }

    /// Where its [`span`](Self::span) starts, which tells it from the document's other sections.
    #[cfg(feature = "lint")]
    pub(crate) fn start(self) -> usize {
        self.heading().span.start as usize
    }

    #[cfg(feature = "lint")]
    pub(crate) fn is_of(self, doc: &LlmsTxt) -> bool {
        std::ptr::eq(self.doc, doc)
    }

    /// Its heading, unless it is the section without a name.
    pub(crate) fn header(self) -> Option<super::Heading<'a>> {
        (self.heading().level > 0).then(|| super::Heading::new(self.doc, self.heading()))
    }

    pub(super) fn heading(self) -> &'a Heading {
        &self.doc.store.sections[self.index]
    }

    fn next(self) -> Option<&'a Heading> {
        self.doc.store.sections.get(self.index + 1)
    }
}

fn has_prose(text: &str, from: usize) -> bool {
    // The stretch is trimmed, so indentation says nothing about code here.
    let mut blocks = Blocks::index(text, from, text.len());
    while let Some(block) = blocks.start() {
        match block.kind {
            _ if block.is_quoted => return true,
            Kind::Heading { level: 3.., .. } => _ = blocks.complete(block),
            Kind::Blank | Kind::Rule | Kind::Comment | Kind::Definition => {}
            _ => return true,
        }
    }
    false
}

impl fmt::Debug for Section<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Section")
            .field("name", &self.name())
            .field("prose", &self.prose().collect::<Vec<_>>())
            .field("entries", &self.entries().collect::<Vec<_>>())
            .finish()
    }
}

/// Sections are equal if their names, prose and entries are, and both or neither are optional.
impl PartialEq for Section<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.is_optional()) == (other.name(), other.is_optional())
            && self.entries().eq(other.entries())
            && self.prose().eq(other.prose())
    }
}

impl Eq for Section<'_> {}

impl Hash for Section<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), self.entries().len()).hash(state);
        self.entries().for_each(|entry| entry.hash(state));
    }
}
