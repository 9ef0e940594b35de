//! Reads `llms.txt` files.

#![forbid(unsafe_code)]

#[cfg(feature = "fetch")]
mod html;
mod markdown;
mod url;

mod document;
mod parse;

mod candidates;
pub mod editor;
pub mod lint;
pub mod write;

#[cfg(feature = "fetch")]
pub mod fetch;

#[cfg(feature = "fetch")]
pub mod check;
#[cfg(feature = "fetch")]
pub mod collection;
#[cfg(feature = "fetch")]
pub mod discover;
#[cfg(feature = "fetch")]
pub mod expand;

pub use candidates::*;
pub use document::{EntryForm, FileEntry, Link, LlmsTxt, Section};
pub use parse::{MAX_INPUT_BYTES, ParseError, ParseErrorKind, parse, parse_lenient};
pub use url::*;

/// The longer pages of the manual.
pub mod manual {
    #[doc = include_str!("parse/grammar.md")]
    pub mod grammar {}
}
