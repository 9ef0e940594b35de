//! HTML tokens.
