#![doc = include_str!("manual.md")]

mod choose;
mod code;
mod counted;
mod field;
pub(crate) mod glob;
mod headings;
mod layout;
mod lines;
mod marker;
mod page;
mod scan;
mod split;
mod verdict;
pub(crate) mod write;

pub use page::Page;
pub use split::{FullText, split};
pub use verdict::is_full_text;
