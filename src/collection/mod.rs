#![doc = include_str!("manual.md")]

// From the bottom. Each uses only those before it.

mod error;
mod files;
mod json;
mod json_writer;
mod names;
mod sha256;

mod checksums;
mod collision;
mod manifest;
mod relink;
mod staging;

mod assets;
mod stored;

mod contents;
mod import;
mod layout;
mod replace;

mod snapshot;

mod export;

pub use checksums::Mismatch;
pub use collision::{OnCollision, UnknownOnCollision};
pub use error::WriteError;
pub use export::Export;
pub use import::{Collection, Item, import, is_export, verify};
pub use manifest::FORMAT_VERSION;
pub use replace::Changes;
pub use snapshot::Snapshot;
