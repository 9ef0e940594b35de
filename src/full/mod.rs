#![doc = include_str!("manual.md")]

mod choose;
mod code;
mod counted;
pub(crate) mod excerpt;
pub(crate) mod field;
pub(crate) mod glob;
mod headings;
mod layout;
mod lines;
mod marker;
pub(crate) mod mdx;
mod opener;
mod page;
mod passage;
mod rank;
mod scan;
mod sieve;
mod split;
mod verdict;
mod words;
pub(crate) mod write;

pub use page::Page;
pub use passage::{Passage, passages};
pub use rank::rank;
pub use split::{FullText, split};
pub use verdict::is_full_text;
#[cfg(feature = "fetch")]
pub(crate) use verdict::split_if_marked;

/// A page's `text` without a BOM, and with LF for CRLF and CR.
#[cfg(any(feature = "fetch", feature = "generate"))]
pub(crate) fn normalize(mut text: String) -> String {
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    crate::markdown::scan::with_line_feeds(text)
}
