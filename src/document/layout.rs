//! How a document is laid out in its source, for the crate's own tools.

use std::borrow::Cow;
use std::ops::Range;

use super::{Heading, LlmsTxt};
use crate::markdown::block::Blocks;
use crate::markdown::decode::{Syntax, decode};
use crate::markdown::inline::Inlines;

impl LlmsTxt {
    /// The part that can hold structure: all but a BOM, front matter and a fence around the whole.
    pub(crate) fn body_span(&self) -> Range<usize> {
        self.store.body.range()
    }

    /// The source up to the end of [`body_span`](Self::body_span).
    pub(crate) fn body(&self) -> &str {
        &self.source[..self.body_span().end]
    }

    /// The columns by which the title, and so the whole file, is indented.
    pub(crate) fn margin(&self) -> usize {
        self.store.margin
    }

    /// The lines of the summary's blockquote, from its first `>`. It is empty if there is none.
    pub(crate) fn quote_span(&self) -> Range<usize> {
        self.store.quote.range()
    }

    pub(crate) fn title_heading(&self) -> Option<Heading<'_>> {
        Some(Heading::new(self, self.store.title.as_ref()?))
    }

    /// Each H3 to H6, in file order.
    pub(crate) fn subheadings(
        &self,
    ) -> impl DoubleEndedIterator<Item = Heading<'_>> + ExactSizeIterator + Clone {
        let records = self.store.subheadings.iter();
        records.map(|record| Heading::new(self, record))
    }

    /// The URL of each `[label]: url`, decoded, and its span, in file order.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (Cow<'_, str>, Range<usize>)> {
        let spans = self.store.definitions.urls.iter().cloned();
        spans.map(|span| (decode(&self.source[span.clone()], Syntax::Url), span))
    }

    /// The blocks of the body, as the parser read them.
    pub(crate) fn blocks(&self) -> Blocks<'_> {
        let title = self.store.title.map(|title| title.span.start as usize);
        Blocks::index(self.body(), self.body_span().start, self.margin())
            .with_title(title.unwrap_or(usize::MAX))
    }

    /// The inlines of `range`, which lies within one block.
    pub(crate) fn inlines(&self, range: Range<usize>) -> Inlines<'_> {
        Inlines::new(&self.source, range).with(&self.store.definitions)
    }
}
