//! HTML: its tokens, what a page says about itself, and its main content as Markdown.

mod head;
pub(crate) mod text;
pub(crate) mod token;

pub(crate) use head::{Head, Link, head};
