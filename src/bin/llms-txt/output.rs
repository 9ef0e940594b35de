//! Writes results to standard output, or replaces a file in one step.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use crate::args::{Args, Flag};
use crate::failure::{Failure, Outcome};

pub const OUTPUT: Flag = Flag {
    short: Some("-o"),
    ..Flag::valued("output", "FILE", "Write to FILE, not to standard output")
};

/// Writes to the file that `--output` names, else to standard output.
pub fn emit(args: &Args, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    match args.value(&OUTPUT).filter(|&path| path != "-") {
        Some(path)
            if args
                .operands
                .iter()
                .any(|operand| is_same_file(operand, path)) =>
        {
            Err(Failure::about(
                path.display(),
                "the output would replace the source",
            ))
        }
        Some(path) => replace(Path::new(path), write),
        None => to_stdout(write),
    }
}

fn is_same_file(one: &OsStr, other: &OsStr) -> bool {
    fs::canonicalize(one)
        .is_ok_and(|one| one.is_file() && fs::canonicalize(other).is_ok_and(|other| one == other))
}

pub fn print(text: impl Display) -> Outcome {
    to_stdout(|out| write!(out, "{text}"))
}

/// A reader that has gone, as `head` does, wants no more and no message.
fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    match buffered(io::stdout().lock(), write) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::about("<stdout>", error))
        }
        _ => Ok(()),
    }
}

/// Writes a new file beside `path` and renames it, so that a failure leaves the old one whole.
/// A symlink stays a symlink, permissions are kept, and a device or pipe is written to directly.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let result = match fs::metadata(path) {
        Ok(old) if !old.is_file() => File::create(path).and_then(|file| buffered(file, write)),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("the file is read-only")),
        Ok(old) => {
            fs::canonicalize(path).and_then(|path| swap(&path, Some(old.permissions()), write))
        }
        Err(_) => swap(path, None, write),
    };
    result.map_err(|error| Failure::about(path.display(), error))
}

fn swap(
    path: &Path,
    permissions: Option<fs::Permissions>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), path);
    let temporary = path.with_file_name(format!(".llms-txt-{random:016x}.tmp"));
    let file = File::create_new(&temporary)?;
    let written = permissions
        .map_or(Ok(()), |it| file.set_permissions(it))
        .and_then(|()| buffered(file, write));
    written
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| {
            let _ = fs::remove_file(&temporary);
        })
}

fn buffered(
    sink: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, sink);
    write(&mut out)?;
    out.flush()
}
