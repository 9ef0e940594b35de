//! The view of one heading, for the crate's own tools.

use std::ops::Range;

use super::{LlmsTxt, store};

/// The title, the heading of a section, or a subheading.
#[derive(Clone)]
pub(crate) struct Heading<'a> {
    /// From the first `#` to the end of the line, or from the text to the end of its underline.
    pub(crate) span: Range<usize>,
    pub(crate) name: &'a str,
    pub(crate) name_span: Range<usize>,
    pub(crate) level: u8,
}

impl<'a> Heading<'a> {
    pub(super) fn new(doc: &'a LlmsTxt, record: &store::Heading) -> Self {
        Heading {
            span: record.span.range(),
            name: doc.text(record.name),
            name_span: doc.span(record.name),
            level: record.level,
        }
    }

    pub(crate) fn is_underlined(&self) -> bool {
        self.name_span.start == self.span.start
    }
}
