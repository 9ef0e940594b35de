//! Writes results to standard output, or replaces a file in one step.

use std::fmt::Display;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use crate::args::{Args, Flag};
use crate::failure::{Failure, Outcome};
use crate::input;

pub const OUTPUT: Flag = Flag {
    short: Some("-o"),
    ..Flag::valued("output", "FILE", "Write to FILE, not to standard output")
};

/// Writes to the file that `--output` names, else to standard output. It refuses to replace a file
/// that the command has read.
pub fn emit(args: &Args, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    match args
        .value(&OUTPUT)
        .filter(|&path| path != "-")
        .map(Path::new)
    {
        Some(path) if input::was_read(path) => Err(Failure::about(
            path.display(),
            "the output would replace this file, which is one of its sources; choose another name",
        )),
        Some(path) => replace(path, write),
        None => to_stdout(write),
    }
}

pub fn print(text: impl Display) -> Outcome {
    to_stdout(|out| write!(out, "{text}"))
}

/// A closed pipe is no failure: the reader, such as `head`, has all that it wants.
fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    match buffered(io::stdout().lock(), write) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::about("<stdout>", error))
        }
        _ => Ok(()),
    }
}

/// Gives the file at `path` new content, or creates it. If `write` fails, the old content stays.
///
/// The file keeps its owner, group and mode, and its symbolic and hard links see the new content.
/// A device or a pipe is written to directly.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let result = match fs::metadata(path) {
        Ok(old) if !old.is_file() => File::create(path).and_then(|file| buffered(file, write)),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("the file is read-only")),
        // Opening it asks the system whether this user may change it, which a rename would not.
        Ok(old) => (File::options().write(true).open(path))
            .and_then(|file| rewrite(&fs::canonicalize(path)?, (file, &old), write)),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) => match fs::read_link(path) {
            Ok(missing_target) => return replace(&path.with_file_name(missing_target), write),
            Err(_) => Draft::beside(path, None).and_then(|draft| draft.finish(path, write)),
        },
    };
    result.map_err(|error| Failure::about(path.display(), error))
}

/// Renames a new file over `path`. If no new file can be just like the old one, the content is
/// made in memory and then written into the old one.
fn rewrite(
    path: &Path,
    (mut file, old): (File, &Metadata),
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if let Ok(draft) = Draft::beside(path, Some(old)) {
        drop(file);
        return draft.finish(path, write);
    }
    let mut content = Vec::new();
    write(&mut content)?;
    // The part past the old end goes first, so that a full disk stops us before any byte is lost.
    let (head, tail) = content.split_at(content.len().min(old.len() as usize));
    file.seek(io::SeekFrom::End(0))?;
    file.write_all(tail)
        .inspect_err(|_| _ = file.set_len(old.len()))?;
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(content.len() as u64)
}

/// A temporary file, which is removed unless it is finished.
struct Draft {
    path: PathBuf,
    file: File,
}

impl Draft {
    /// Fails if the draft could not take the place of the `old` file unnoticed.
    fn beside(path: &Path, old: Option<&Metadata>) -> io::Result<Draft> {
        let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), path);
        let path = path.with_file_name(format!(".llms-txt-{random:016x}.tmp"));
        let draft = Draft {
            file: File::create_new(&path)?,
            path,
        };
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                if old.nlink() > 1 {
                    return Err(io::Error::other("the file has other hard links"));
                }
                fchown(&draft.file, Some(old.uid()), Some(old.gid()))?;
            }
            draft.file.set_permissions(old.permissions())?;
        }
        Ok(draft)
    }

    fn finish(
        self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        buffered(&self.file, write)?;
        fs::rename(&self.path, path)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn buffered(
    sink: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, sink);
    write(&mut out)?;
    out.flush()
}
