#![doc = include_str!("manual.md")]

mod answers;
mod budget;
mod choice;
mod clean;
mod context;
mod format;
pub(crate) mod loader;
mod machine;
mod outcome;
mod pages;
mod plan;
mod query;
mod saved;
mod source_code;
mod tags;
mod twins;

pub use budget::BudgetTooSmall;
pub use context::{Context, ContextSection, Document, Failure, Listing, Representation, Warning};
pub use format::{Format, UnknownFormat};
pub use machine::Expansion;
pub use query::QueryError;

#[cfg(feature = "collection")]
pub(crate) use pages::PageOrigin;

pub use crate::html::to_markdown as html_to_markdown;

use crate::discover::Index;
use crate::fetch::{self, Fetch, Options};

/// Loads every entry of `index` but those under `## Optional`, with the default [`Options`].
/// [`Expansion`] takes other settings.
pub fn expand(index: &Index, fetcher: &(impl Fetch + Sync + ?Sized)) -> Context {
    fetch::run(Expansion::new(index, &Options::new()), fetcher)
}
