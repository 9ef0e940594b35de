//! Writes an index, or shows one in another form: the [`Builder`], the [formatter](format()), the HTML
//! [`preview`] and [`json`].

pub(crate) mod builder;
pub(crate) mod form;
mod format;
mod json;
pub(crate) mod preview;
mod refusal;

pub use crate::escape::JsonString;
pub use builder::{BuildError, Builder, Entry};
pub use format::{format, try_format};
pub use json::json;
pub use preview::preview;
pub use refusal::NotAnIndex;
