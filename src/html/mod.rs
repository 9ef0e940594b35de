//! A web page's main content as Markdown.
//!
//! Most links in an llms.txt file lead to HTML. [`to_markdown`] turns such a page into text for a
//! model: it leaves out the site's navigation and controls, and keeps the prose, code, tabs,
//! admonitions, formulas and tables. It takes any HTML, however broken, and runs no scripts.

// Conversion goes in steps. `parse` turns the tokens into a flat `tree`, and gives each element a
// `kind` and a `hint`. `size` measures the text in each. `tabs` pairs labels with panels. `clutter`
// drops navigation and controls, and `content` drops what lies outside the main content. `convert`
// walks the rest into a `writer`.

mod body;
mod clutter;
mod code;
mod content;
mod convert;
mod head;
mod hint;
mod kind;
mod label;
mod math;
mod names;
mod note;
mod parse;
mod size;
mod stream;
mod table;
mod tabs;
mod target;
pub(crate) mod text;
pub(crate) mod token;
mod tree;
mod writer;

pub(crate) use convert::convert_with;
pub use convert::to_markdown;
pub(crate) use head::{Head, Link, head};
