//! Reads an index from a file, a folder or standard input.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use llms_txt::editor::{Encoding, LineIndex, Position};
use llms_txt::fetch::Folder;
use llms_txt::{LlmsTxt, MAX_INPUT_BYTES, ParseError, ParseErrorKind};

use crate::failure::{Failure, Outcome};

/// The files that this run has read, which its output must not replace.
static READ: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn note_read(path: &Path) {
    READ.lock()
        .iter_mut()
        .for_each(|read| read.push(path.to_owned()));
}

/// Whether this run has read the regular file at `path`, under any of its names.
pub fn was_read(path: &Path) -> bool {
    #[cfg(unix)]
    let identity = |path: &Path| {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|it| (it.dev(), it.ino()))
    };
    #[cfg(not(unix))]
    let identity = |path: &Path| path.canonicalize().ok();
    let wanted = identity(path);
    path.is_file()
        && READ
            .lock()
            .is_ok_and(|read| read.iter().any(|it| identity(it) == wanted))
}

/// Why a source gave no text.
pub struct Unreadable {
    pub name: String,
    /// The first byte that is not UTF-8, or else the start of the file.
    pub at: Position,
    pub message: String,
}

impl From<Unreadable> for Failure {
    fn from(error: Unreadable) -> Failure {
        Failure::about(error.name, error.message)
    }
}

pub struct Input<T = LlmsTxt> {
    /// The name that messages use for it.
    pub name: String,
    /// The file, unless it came from standard input.
    pub path: Option<PathBuf>,
    /// It was parsed leniently, so it may lack a title.
    pub doc: T,
}

impl Input {
    /// Reads the file `source`, the `llms.txt` in the folder `source`, or standard input for `-`.
    pub fn read(source: &OsStr) -> Outcome<Input> {
        Ok(Input::try_read(source)?)
    }

    /// Like [`Input::read`], for a caller that reports the failure in its own form.
    pub fn try_read(source: &OsStr) -> Result<Input, Unreadable> {
        Input::read_as(source, llms_txt::parse_lenient)
    }
}

impl<T> Input<T> {
    /// Like [`Input::try_read`], with `parse` in the place of the parser.
    pub fn read_as(
        source: &OsStr,
        parse: fn(String) -> Result<T, ParseError>,
    ) -> Result<Self, Unreadable> {
        let is_folder = source != "-" && Path::new(source).is_dir();
        let path = (source != "-").then(|| match is_folder {
            true => Path::new(source).join("llms.txt"),
            false => PathBuf::from(source),
        });
        let name = path
            .as_ref()
            .map_or("<stdin>".into(), |path| path.display().to_string());
        let fail = |error: &dyn std::fmt::Display| Unreadable {
            name: name.clone(),
            at: Position::default(),
            message: error.to_string(),
        };
        note_read(path.as_deref().unwrap_or(Path::new("/dev/stdin")));
        // A folder may come from anyone, so its index must not be a link out of it, or a pipe.
        if is_folder {
            Folder::new(source)
                .file("llms.txt")
                .map_err(|error| fail(&error))?;
        }
        let bytes = match &path {
            Some(path) => {
                File::open(path).and_then(|file| read_limited(&file, file.metadata()?.len()))
            }
            None => read_limited(io::stdin().lock(), 0),
        };
        let text = String::from_utf8(bytes.map_err(|error| fail(&error))?).map_err(|error| {
            let byte = error.utf8_error().valid_up_to();
            let valid = String::from_utf8_lossy(&error.as_bytes()[..byte]);
            let at = LineIndex::new(valid, Encoding::Chars).position(byte);
            let line = at.line + 1;
            let message = format!("not UTF-8 at byte {byte} (line {line}); save the file as UTF-8");
            Unreadable {
                at,
                ..fail(&message)
            }
        })?;
        let doc = parse(text).map_err(|error| fail(&error))?;
        Ok(Input { name, path, doc })
    }
}

impl Input {
    /// Fails if the file's name says that it is not an index. Its content may not show that: an
    /// llms-full.txt may hold one page, and YAML with a comment and a URL reads as an index.
    pub fn require_name_of_index(&self) -> Outcome {
        const OTHER_KINDS: &str = "yml yaml toml ini cfg conf env properties sh bash ps1 py rb pl r js ts rs json html xml";
        let name = self
            .path
            .as_deref()
            .and_then(Path::file_name)
            .unwrap_or_default();
        let name = name.to_string_lossy().to_lowercase();
        let kind = match name.rsplit_once('.') {
            Some(("llms-full", _)) => "full text".to_owned(),
            Some((_, end)) if OTHER_KINDS.split(' ').any(|kind| kind == end) => {
                format!("a .{end} file")
            }
            _ => return Ok(()),
        };
        Err(Failure::about(
            &self.name,
            format!("by its name this is {kind}; only an index is rewritten"),
        ))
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
