//! The names of a collection's files, and how they are read.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::MAX_INPUT_BYTES;
use crate::fetch::{Error, ErrorKind, location, regular_file};

pub(super) const SOURCE_INDEX: &str = "source-index.txt";
pub(super) const MANIFEST: &str = "manifest.json";
pub(super) const CHECKSUMS: &str = "checksums.sha256";
/// A number and `.txt` follow.
pub(super) const FULL_TEXT: &str = "full-text-";
pub(super) const DOCUMENTS: &str = "documents";
pub(super) const ASSETS: &str = "assets";

/// The real path of the file at `path` in `root`, by the rules of the folder fetcher. Unlike in a
/// link, `%` is an ordinary character.
pub(super) fn find(root: &Path, path: &str) -> Result<PathBuf, Error> {
    regular_file(root, &location::relative_path(&path.replace('%', "%25"))?)
}

/// The text of the file at `path` in `root`.
pub(super) fn read(root: &Path, path: &str) -> Result<String, Error> {
    read_text(&find(root, path)?)
}

pub(super) fn read_text(file: &Path) -> Result<String, Error> {
    let metadata = file
        .metadata()
        .map_err(|error| Error::new(ErrorKind::Absent, error))?;
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Denied, "it is not a regular file"));
    }
    if metadata.len() > MAX_INPUT_BYTES as u64 {
        let detail = format!("over {} MiB", MAX_INPUT_BYTES >> 20);
        return Err(Error::new(ErrorKind::TooLarge, detail));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(file)?
        .take(metadata.len())
        .read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        Error::new(ErrorKind::NotUtf8, format_args!("at byte {at}"))
    })
}
