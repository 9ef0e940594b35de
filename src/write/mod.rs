//! Writing an index, or something about one.

mod json;

pub use json::{JsonString, json};
