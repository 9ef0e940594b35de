//! One line on a terminal that says how far the work has got.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr};

use llms_txt::fetch::Options;

use crate::failure::printable;

/// The line must not wrap, or a carriage return could not take it back.
const WIDTH: usize = 72;

pub fn show(options: Options) -> Options {
    if !stderr().is_terminal() {
        return options;
    }
    options.on_progress(|progress| line(progress.finished, progress.total, progress.location))
}

/// Replaces the line. Call it only if stderr is a terminal.
pub fn line(finished: usize, total: usize, subject: impl Display) {
    let line = printable(&format!("{finished}/{total} {subject}"));
    let _ = stderr().write_all(format!("\r{line:WIDTH$.WIDTH$}").as_bytes());
}

pub fn clear() {
    if stderr().is_terminal() {
        let _ = write!(stderr(), "\r{:WIDTH$}\r", "");
    }
}
