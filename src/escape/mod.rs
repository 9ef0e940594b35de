//! Writes text into another syntax so that it stays text. Every part of the crate that writes
//! Markdown or JSON does so through this module.

mod json;
mod markdown;

pub use json::JsonString;
pub(crate) use markdown::*;
