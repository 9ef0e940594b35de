#![doc = include_str!("manual.md")]

mod assets;
mod checksums;
mod collision;
mod error;
mod export;
mod import;
mod manifest;
mod names;
mod relink;
mod sha256;
mod snapshot;
mod staging;

pub use checksums::Mismatch;
pub use collision::{OnCollision, UnknownOnCollision};
pub use error::WriteError;
pub use export::Export;
pub use import::{Collection, Item, import, verify};
pub use manifest::FORMAT_VERSION;
pub use snapshot::Snapshot;

const SOURCE_INDEX: &str = "source-index.txt";
const MANIFEST: &str = "manifest.json";
const CHECKSUMS: &str = "checksums.sha256";
const DOCUMENTS: &str = "documents";
const ASSETS: &str = "assets";
