//! The one reader of Markdown, which the parser and every tool share: [`block`] divides a text
//! into blocks, and [`inline`] finds the links, code spans and tags within one.
//!
//! Positions are byte offsets into the whole text. To stop a reader early, pass it a prefix.

pub(crate) mod block;
pub(crate) mod body;
pub(crate) mod code_span;
pub(crate) mod decode;
pub(crate) mod definition;
pub(crate) mod destination;
pub(crate) mod entity;
pub(crate) mod fence;
pub(crate) mod inline;
pub(crate) mod line;
pub(crate) mod marks;
pub(crate) mod scan;
pub(crate) mod sniff;
pub(crate) mod space;
pub(crate) mod tag;
