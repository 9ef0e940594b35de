//! Reads an index from a file, a folder or standard input.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use llms_txt::fetch::Folder;
use llms_txt::{LlmsTxt, MAX_INPUT_BYTES, ParseError, ParseErrorKind};

use crate::failure::{Failure, Outcome};

pub struct Input {
    /// What messages call it.
    pub name: String,
    /// The file, unless it came from standard input.
    pub path: Option<PathBuf>,
    /// It may lack a title.
    pub doc: LlmsTxt,
}

impl Input {
    /// Reads the file `source`, the `llms.txt` in the folder `source`, or standard input for `-`.
    pub fn read(source: &OsStr) -> Outcome<Input> {
        let path = (source != "-").then(|| match Path::new(source) {
            folder if folder.is_dir() => folder.join("llms.txt"),
            file => file.to_owned(),
        });
        let name = path
            .as_ref()
            .map_or("<stdin>".into(), |path| path.display().to_string());
        // A folder may come from anyone, so its index must not be a link out of it, or a pipe.
        if path.is_some() && Path::new(source).is_dir() {
            Folder::new(source)
                .file("llms.txt")
                .map_err(|error| Failure::about(&name, error))?;
        }
        let bytes = match &path {
            Some(path) => {
                File::open(path).and_then(|file| read_limited(&file, file.metadata()?.len()))
            }
            None => read_limited(io::stdin().lock(), 0),
        };
        let bytes = bytes.map_err(|error| Failure::about(&name, error))?;
        let text = String::from_utf8(bytes).map_err(|error| {
            let at = error.utf8_error().valid_up_to();
            let line = error.as_bytes()[..at].split(|&byte| byte == b'\n').count();
            Failure::about(
                &name,
                format!("not UTF-8 at byte {at} (line {line}); save the file as UTF-8"),
            )
        })?;
        let doc = llms_txt::parse_lenient(text).map_err(|error| Failure::about(&name, error))?;
        Ok(Input { name, path, doc })
    }

    /// Lets `show` print the index unless it is empty, and then fails if it has no title.
    pub fn show(&self, show: impl FnOnce(&LlmsTxt) -> Outcome) -> Outcome {
        if ParseError::of(&self.doc).is_none_or(|error| error.kind() != ParseErrorKind::Empty) {
            show(&self.doc)?;
        }
        self.require_title()
    }

    /// Fails if the index is empty or has no title.
    pub fn require_title(&self) -> Outcome {
        ParseError::of(&self.doc).map_or(Ok(()), |error| Err(Failure::about(&self.name, error)))
    }
}

/// Reads nothing if `known_size` is over the limit, and never much more than the limit.
fn read_limited(reader: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_INPUT_BYTES as u64;
    if known_size <= limit {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(known_size as usize)?;
        let mut reader = reader.take(limit);
        reader.read_to_end(&mut bytes)?;
        if bytes.len() < MAX_INPUT_BYTES || reader.into_inner().read(&mut [0])? == 0 {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!(
        "too large: over the limit of {} MiB; split the index",
        limit >> 20
    )))
}
