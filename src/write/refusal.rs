//! Recognises text that is not an index, and so must not be formatted or fixed.

use std::fmt;

use crate::markdown::space::is_space;
use crate::{LlmsTxt, Section, full};

/// The bytes that must follow a second H1 for it to be taken for the start of a page.
const SHORTEST_PAGE: usize = 400;

/// Why a text is neither formatted nor fixed: it is not an index, and the spec's
/// form would damage it. Its message is one line that says what the text is.
///
/// ```
/// use llms_txt::write::{NotAnIndex, format};
///
/// let pages = "# Knots\nSource: /knots\n\nTie one.\n\n# Sails\nSource: /sails\n\nSew one.\n";
/// let doc = llms_txt::parse(pages)?;
/// assert!(NotAnIndex::of(&doc).is_some());
/// assert_eq!(format(&doc), pages);
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotAnIndex(&'static str);

impl NotAnIndex {
    /// Judges `doc` by its content. It refuses [full text](full::is_full_text), HTML, JSON, a
    /// robots.txt, a script, two pages of prose, and a text without entries that has no title, or
    /// has text under a second `#` line, as pages and configuration files do.
    pub fn of(doc: &LlmsTxt) -> Option<NotAnIndex> {
        let source = doc.source();
        let is_h1_with_text = |section: Section<'_>| {
            section.header().is_some_and(|it| it.level == 1) && section.prose().next().is_some()
        };
        // Two pages with only headings are too few for `is_full_text`, but must not be rewritten.
        let is_two_pages = || {
            let mut others = doc.all_sections().filter(|&it| is_h1_with_text(it));
            let is_long = |it: Section<'_>| source.len() - it.span().start >= SHORTEST_PAGE;
            doc.summary().is_none() && others.next().is_some_and(is_long) && others.next().is_none()
        };
        let listed: usize = doc.entries().map(|it| it.span().len()).sum();
        // This saves a scan of most indexes. Full text has prose for at least half its length.
        let is_mostly_entries = listed > source.len() / 4 * 3;
        let description = if let Some(foreign) = doc.foreign() {
            foreign.description()
        } else if source.starts_with("#!/") {
            "a script"
        } else if !is_mostly_entries && full::is_full_text(source) {
            "full text, made of whole pages"
        } else if listed < source.len() / 4 && is_two_pages() {
            "two pages, each under its own `#` line"
        } else if doc.entries().len() > 0 {
            return None;
        } else if doc.title().is_none() && !source.chars().all(is_space) {
            "text without a title or entries"
        } else if doc.all_sections().any(is_h1_with_text) {
            "text with several `#` lines and no entries"
        } else {
            return None;
        };
        Some(NotAnIndex(description))
    }
}

impl fmt::Display for NotAnIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this is {}; only an index is rewritten", self.0)
    }
}

impl std::error::Error for NotAnIndex {}
