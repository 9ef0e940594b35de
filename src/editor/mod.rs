//! What an editor needs besides [`lint`](crate::lint): positions, an outline, and the part under
//! the cursor.
//!
//! Read the buffer with [`parse_lenient`](crate::parse_lenient) after each change.
//! [`LlmsTxt::links`](crate::LlmsTxt::links) gives the links to underline, and
//! [`write::format`](crate::write::format()) the formatted text. The repository's `examples/lsp` is
//! a language server made of these.

mod line_index;
mod outline;
mod part;

pub use line_index::{Encoding, LineIndex, Position};
pub use outline::{Symbol, SymbolKind, outline};
pub use part::{Part, part_at};
