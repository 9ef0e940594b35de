//! Expansion.

pub use crate::html::to_markdown as html_to_markdown;
