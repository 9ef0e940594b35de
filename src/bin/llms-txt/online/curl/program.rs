//! The system's curl: what it can do, and how it is started.

use std::io;
use std::process::{Child, Command, Stdio};

use super::scratch::Scratch;
use crate::failure::{Failure, Outcome};

/// `%{urlnum}`, `%{exitcode}` and `%{errormsg}` came with this version.
const OLDEST: (u32, u32) = (7, 75);

/// `-q` keeps `.curlrc` out, and must come first. The URLs and headers go to standard input, since
/// anyone can read a process's arguments.
const ARGUMENTS: [&str; 3] = ["-q", "--config", "-"];

#[derive(Clone, Copy)]
pub(super) struct Program {
    /// Some builds for Windows have no zlib, and refuse `--compressed`.
    pub(super) can_inflate: bool,
}

impl Program {
    pub(super) fn find() -> Outcome<Program> {
        let output = Command::new("curl").args(["-q", "--version"]).output();
        let text = String::from_utf8_lossy(&output.map_err(cannot_run)?.stdout).into_owned();
        let version = text.split_whitespace().nth(1).unwrap_or("unknown");
        let mut numbers = version.split('.').map(str::parse::<u32>);
        match (numbers.next(), numbers.next()) {
            (Some(Ok(major)), Some(Ok(minor))) if (major, minor) >= OLDEST => Ok(Program {
                can_inflate: text.split_whitespace().any(|word| word == "libz"),
            }),
            _ => Err(Failure::Failed(format!(
                "fetching needs curl {}.{} or later, but the version of the `curl` on the PATH is \
                 {version}; install a newer one",
                OLDEST.0, OLDEST.1
            ))),
        }
    }
}

/// Starts curl, and tells whether the system keeps each of its files within about `max_bytes`.
///
/// Most versions of curl have no limit on what they decompress, or on a body of unknown length.
/// Under `ulimit -f`, with its signal ignored, a write past the limit fails that one transfer.
pub(super) fn spawn(max_bytes: usize, scratch: &Scratch) -> Outcome<(Child, bool)> {
    let start = |command: &mut Command| {
        scratch.adopt(command);
        let command = command.args(ARGUMENTS).stdin(Stdio::piped());
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()
    };
    let blocks = (max_bytes / 512 + 1).min(i32::MAX as usize);
    // If this fails, a lower limit is already in force.
    let script = format!("trap '' XFSZ; ulimit -f {blocks} 2>/dev/null; exec curl \"$@\"");
    match shell(&script).map(|mut shell| start(&mut shell)) {
        Some(Ok(child)) => Ok((child, true)),
        _ => Ok((start(&mut Command::new("curl")).map_err(cannot_run)?, false)),
    }
}

/// A command that runs `script` with the arguments that are added to it. Windows has no such shell.
pub(super) fn shell(script: &str) -> Option<Command> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script, "llms-txt"]);
    cfg!(unix).then_some(command)
}

pub(super) fn cannot_run(error: io::Error) -> Failure {
    Failure::Failed(match error.kind() {
        io::ErrorKind::NotFound => {
            "fetching needs `curl`, which is not on the PATH; install it".into()
        }
        _ => format!("cannot run `curl`: {error}"),
    })
}
