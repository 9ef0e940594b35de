//! Writing an index, or something about one: the [`Builder`], the [formatter](format()), the HTML
//! [`preview`] and [`json`].

mod builder;
pub(crate) mod escape;
pub(crate) mod form;
mod format;
mod json;
mod preview;

pub use builder::{BuildError, Builder, Entry};
pub use format::format;
pub use json::{JsonString, json};
pub use preview::preview;
