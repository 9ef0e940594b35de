//! One line on a terminal that says how far the requests have got.

use std::io::{IsTerminal, Write, stderr};

use llms_txt::fetch::Options;

use crate::failure::printable;

/// The line must not wrap, or a carriage return could not take it back.
const WIDTH: usize = 72;

pub fn show(options: Options) -> Options {
    if !stderr().is_terminal() {
        return options;
    }
    options.on_progress(|progress| {
        let (finished, total) = (progress.finished, progress.total);
        let line = printable(&format!("{finished}/{total} {}", progress.location));
        let _ = stderr().write_all(format!("\r{line:WIDTH$.WIDTH$}").as_bytes());
    })
}

pub fn clear() {
    if stderr().is_terminal() {
        let _ = write!(stderr(), "\r{:WIDTH$}\r", "");
    }
}
