//! The commands that fetch, and sources that may be URLs.

mod client;
pub mod ctx;
mod curl;
pub mod discover;
pub mod find;
mod flags;
pub mod links;
mod progress;
mod source;

pub use flags::{FLAGS, SIZE_FLAGS, explain, options, report_over_limit};
pub use source::{Source, read, read_from};
