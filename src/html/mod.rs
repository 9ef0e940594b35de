//! HTML: its tokens, what a page says about itself, and its main content as Markdown.
//!
//! Conversion builds a flat `tree` from the tokens, drops what is not `content`, and has `convert`
//! walk the rest into a `writer`.

mod clutter;
mod code;
mod content;
mod convert;
mod head;
mod hint;
mod kind;
mod label;
mod math;
mod note;
mod size;
mod stream;
mod table;
mod tabs;
mod target;
pub(crate) mod text;
pub(crate) mod token;
mod tree;
mod writer;

pub(crate) use convert::convert_with;
pub use convert::to_markdown;
pub(crate) use head::{Head, Link, head, refresh};
