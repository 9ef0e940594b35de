//! Parse, lint, find and expand [`llms.txt`](https://llmstxt.org/) files: the Markdown index that a
//! website publishes for LLM agents. The crate has no dependencies and no `unsafe`. It opens no
//! socket, starts no process and prints nothing.
//!
//! [`parse()`] gives an immutable [`LlmsTxt`], made of [`Section`]s that list [`FileEntry`]s.
//! [`find_candidates`] tells which of them is the Markdown for a page.
//!
//! ```
//! let doc = llms_txt::parse("# Kites\n\n## Docs\n\n- [Knots](/knots.md): For bridles\n")?;
//! for section in doc.sections() {
//!     for entry in section.entries() {
//!         assert_eq!((section.name(), entry.name(), entry.notes()), (Some("Docs"), "Knots", Some("For bridles")));
//!     }
//! }
//!
//! let candidates = llms_txt::find_candidates("https://example.com/knots", Some(&doc));
//! assert_eq!(candidates[0].url(), "https://example.com/knots.md");
//! # Ok::<(), llms_txt::ParseError>(())
//! ```
//!
//! The manual has pages on [how a file is read](manual::grammar), on [what holds for hostile
//! input](manual::guarantees), and on [where a change goes](manual::architecture).
//!
//! # Features
//!
//! All are on by default. With `default-features = false` the crate is the parser, [`Url`] and
//! [`find_candidates`] alone. Add what you call:
//!
//! | Feature | Adds | Also turns on |
//! |---|---|---|
//! | `full-text` | `full`: an `llms-full.txt` as pages, and the passages that answer a question | |
//! | `html` | `html`: a web page's main content as Markdown | |
//! | `lint` | `lint`, `editor`, `write` and `edit` | `full-text` |
//! | `fetch` | `fetch`, `index`, `discover`, `expand` and `get` | `full-text`, `html` |
//! | `check` | `check`: link checks | `fetch`, `lint` |
//! | `collection` | `collection`: a site's documents as a folder | `fetch`, `lint` |
//! | `generate` | `generate`: an index from a built site | `html`, `lint` |
//! | `cli` | The `llms-txt` command | All |
#![cfg_attr(
    feature = "cli",
    doc = "
# Where to go next

| To | Read |
|---|---|
| Say what is wrong with a file, and fix it | [`lint`] |
| Get positions and an outline for an editor | [`editor`] |
| Build, format or preview an index | [`mod@write`] |
| Change an index and keep its other bytes | [`edit`] |
| Make an index from a built site | [`generate`] |
| Split an `llms-full.txt`, or search it | [`full`] |
| Plug in an HTTP client, blocking or async | [`fetch`] |
| Find the index that covers a page | [`discover`] |
| Get the Markdown of one page | [`get`] |
| Turn an index into context for a model | [`expand`] |
| Check that its links lead somewhere | [`check`] |
| Save a site's documents as a folder | [`collection`] |
| Know why a page was refused | [`manual::responses`] |"
)]
#![forbid(unsafe_code)]
#![warn(missing_debug_implementations)]
// The lower layers have helpers that only some features call. The default build finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The layers of `manual/architecture.md`, from the bottom.

#[cfg(any(feature = "html", feature = "full-text"))]
mod escape;
#[cfg(feature = "html")]
pub mod html;
#[cfg(any(feature = "fetch", feature = "generate"))]
mod links;
mod markdown;
#[cfg(any(feature = "collection", feature = "generate"))]
mod parallel;
mod url;

mod candidates;
mod document;
mod parse;

#[cfg(feature = "full-text")]
pub mod full;
#[cfg(any(feature = "fetch", feature = "generate"))]
mod judge;

#[cfg(feature = "lint")]
pub mod edit;
#[cfg(feature = "lint")]
pub mod editor;
#[cfg(feature = "generate")]
pub mod generate;
#[cfg(feature = "lint")]
pub mod lint;
#[cfg(feature = "lint")]
pub mod write;

#[cfg(feature = "fetch")]
pub mod fetch;
#[cfg(feature = "fetch")]
pub mod index;

#[cfg(feature = "check")]
pub mod check;
#[cfg(feature = "collection")]
pub mod collection;
#[cfg(feature = "fetch")]
pub mod discover;
#[cfg(feature = "fetch")]
pub mod expand;
#[cfg(feature = "fetch")]
pub mod get;

pub use candidates::{Candidate, MatchKind, find_candidates, find_candidates_from};
pub use document::{EntryForm, FileEntry, Link, LlmsTxt, Section};
pub use parse::{MAX_INPUT_BYTES, ParseError, ParseErrorKind, parse, parse_lenient};
pub use url::{Url, UrlError};

/// The longer pages of the manual.
pub mod manual {
    #[doc = include_str!("manual/architecture.md")]
    pub mod architecture {}
    #[doc = include_str!("manual/grammar.md")]
    pub mod grammar {}
    #[doc = include_str!("manual/guarantees.md")]
    pub mod guarantees {}
    #[cfg(feature = "fetch")]
    #[doc = include_str!("judge/manual.md")]
    pub mod responses {}
}

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../README.md")]
struct Readme;
