//! Why a collection was not written.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::write::BuildError;

/// Why a collection was not written. No part of it is left under its name.
#[derive(Debug)]
#[non_exhaustive]
pub enum WriteError {
    /// No entry gave a document.
    Empty,
    /// The export was cancelled before it had everything.
    Cancelled,
    /// This name is taken, and [`OnCollision::Fail`](super::OnCollision::Fail) is set.
    Exists(PathBuf),
    /// No export wrote this file or folder, so nothing is replaced.
    Foreign(PathBuf),
    /// This file of the earlier export has been edited, so nothing is replaced.
    Edited(PathBuf),
    /// This folder is the export of another index, which has this URL or title.
    OtherIndex(PathBuf, String),
    /// This folder has more documents than [`max_entries`](crate::fetch::Options::max_entries)
    /// let the export load, so replacing it would lose some.
    OverLimit(PathBuf),
    /// The collection's index could not be written.
    Index(BuildError),
    /// The file system refused something at this path.
    Io(PathBuf, io::Error),
}

impl WriteError {
    pub(super) fn io(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
        move |error| WriteError::Io(path.to_owned(), error)
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ADVICE: &str = "move it away, or export under a fresh name";
        match self {
            WriteError::Empty => f.write_str("no entry gave a document, so nothing was written"),
            WriteError::Cancelled => {
                f.write_str("the export was cancelled, so nothing was written")
            }
            WriteError::Exists(path) => write!(f, "{} already exists", path.display()),
            WriteError::Foreign(path) => write!(
                f,
                "{} is not part of an export, so nothing was replaced; {ADVICE}",
                path.display()
            ),
            WriteError::Edited(path) => write!(
                f,
                "{} was edited or changed since it was saved, so nothing was replaced; {ADVICE}",
                path.display()
            ),
            WriteError::OtherIndex(path, index) => write!(
                f,
                "{} was exported from another index, {index}, so it was not replaced; {ADVICE}",
                path.display()
            ),
            WriteError::OverLimit(path) => write!(
                f,
                "{} has more documents than the limit on entries let this export load, so it was not replaced; raise the limit",
                path.display()
            ),
            WriteError::Index(error) => {
                write!(f, "the collection's llms.txt could not be written: {error}")
            }
            WriteError::Io(path, error) => write!(f, "{}: {error}", path.display()),
        }
    }
}

impl std::error::Error for WriteError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            WriteError::Index(error) => Some(error),
            WriteError::Io(_, error) => Some(error),
            _ => None,
        }
    }
}
