//! Writing an index, or something about one: the [`Builder`], the [formatter](format()), the HTML
//! [`preview`] and [`json`].

pub(crate) mod builder;
pub(crate) mod form;
mod format;
mod json;
mod preview;

pub use crate::escape::JsonString;
pub use builder::{BuildError, Builder, Entry};
pub use format::format;
pub use json::json;
pub use preview::preview;
