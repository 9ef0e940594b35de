//! The commands that fetch, and sources that may be URLs.

mod client;
pub mod ctx;
mod curl;
pub mod discover;
mod ending;
pub mod find;
mod flags;
pub mod get;
pub mod links;
mod messages;
pub mod progress;
mod source;

pub use ending::{BEST_EFFORT, conclude};
pub use flags::{FLAGS, SIZE_FLAGS, base_url, options};
pub use messages::{report_entries, report_over_limit};
pub use source::{Source, as_url, is_folder, read, read_from, read_full_text};
