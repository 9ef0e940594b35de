//! Sources that may be URLs.

use std::ffi::OsStr;

use crate::args::{Args, Flag};
use crate::failure::Outcome;
use crate::input::Input;

/// The flags of every command that fetches.
pub const FLAGS: &[Flag] = &[];

/// Reads the index that `source` names.
pub fn read(_args: &Args, source: &OsStr) -> Outcome<Input> {
    Input::read(source)
}
