//! Reads `llms.txt` files.

#![forbid(unsafe_code)]

#[cfg(feature = "fetch")]
mod html;
mod markdown;
mod url;

mod candidates;

#[cfg(feature = "fetch")]
pub mod fetch;

#[cfg(feature = "fetch")]
pub mod check;
#[cfg(feature = "fetch")]
pub mod collection;
#[cfg(feature = "fetch")]
pub mod discover;
#[cfg(feature = "fetch")]
pub mod expand;

pub use candidates::*;
pub use url::*;
