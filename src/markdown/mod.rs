//! The pieces of Markdown that the parser, linter, cleaner and preview share.

pub(crate) mod entity;
pub(crate) mod scan;
