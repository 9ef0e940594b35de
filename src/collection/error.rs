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
    /// This is no part of an export, so the folder that holds it is not replaced.
    Foreign(PathBuf),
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
        match self {
            WriteError::Empty => f.write_str("no entry gave a document, so no folder was made"),
            WriteError::Cancelled => f.write_str("the export was cancelled, so no folder was made"),
            WriteError::Exists(path) => write!(f, "{} exists already", path.display()),
            WriteError::Foreign(path) => write!(
                f,
                "{} is no part of an export; move it away, or export under a fresh name",
                path.display()
            ),
            WriteError::Index(error) => write!(f, "the collection's index: {error}"),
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
