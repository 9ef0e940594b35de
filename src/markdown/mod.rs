//! The pieces of Markdown that the parser, linter, cleaner and preview share.
//!
//! Positions are byte offsets into the whole text. To stop a reader early, pass it a prefix.

pub(crate) mod blocks;
pub(crate) mod code_span;
pub(crate) mod decode;
pub(crate) mod destination;
pub(crate) mod entity;
mod fence;
pub(crate) mod inline;
pub(crate) mod line;
pub(crate) mod marks;
pub(crate) mod scan;
pub(crate) mod sniff;
pub(crate) mod space;
pub(crate) mod tag;
