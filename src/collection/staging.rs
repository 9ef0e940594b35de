//! Makes a folder appear whole or not at all: it is filled under another name, and then renamed.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::WriteError;
use super::files::{ASSETS, DOCUMENTS};

/// Where the system does not list its processes, a writer counts as alive for this long.
const LONGEST_WRITE: Duration = Duration::from_secs(3600);

/// A hidden folder beside the final one. Dropping it removes whatever is still there.
pub(super) struct Staging {
    path: PathBuf,
    parent: PathBuf,
    name: String,
}

impl Staging {
    /// Also removes the hidden folders that killed exports of this `name` have left.
    pub(super) fn new(parent: &Path, name: &str) -> Result<Staging, WriteError> {
        fs::create_dir_all(parent).map_err(WriteError::io(parent))?;
        let stem = format!(".{name}.partial");
        let path = reserve(parent, &stem)?;
        let (parent, name) = (parent.to_owned(), name.to_owned());
        let staging = Staging { path, parent, name };
        staging.clear_abandoned(&stem);
        for directory in [DOCUMENTS, ASSETS].map(|name| staging.path.join(name)) {
            fs::create_dir(&directory).map_err(WriteError::io(&directory))?;
        }
        Ok(staging)
    }

    /// A folder that cannot be removed, such as another user's, does no harm and stays.
    fn clear_abandoned(&self, stem: &str) {
        let entries = fs::read_dir(&self.parent).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| is_abandoned(entry, stem)) {
            // A writer in another container may be alive although its process is not listed here.
            // Its folder is moved away first, so that it fails and cannot publish half of it.
            let (doomed, place) = (self.path.join("abandoned"), entry.path());
            if fs::rename(&place, &doomed).is_ok() && fs::remove_dir_all(&doomed).is_err() {
                let _ = fs::rename(&doomed, &place);
            }
        }
    }

    /// Writes a file at `relative`, a path of our own making.
    pub(super) fn write(&self, relative: &str, bytes: &[u8]) -> Result<(), WriteError> {
        let path = self.path.join(relative);
        fs::write(&path, bytes).map_err(WriteError::io(&path))
    }

    /// Gives the folder its name, and returns its path.
    pub(super) fn publish(self) -> Result<PathBuf, WriteError> {
        let target = self.parent.join(&self.name);
        match self.claim(&target)? {
            true => Ok(target),
            false => Err(WriteError::Exists(target)),
        }
    }

    /// Gives the folder the first free name of `NAME`, `NAME-2` and so on, and returns its path.
    pub(super) fn publish_fresh(self) -> Result<PathBuf, WriteError> {
        let (mut target, mut number) = (self.parent.join(&self.name), 1);
        while !self.claim(&target)? {
            number += 1;
            target.set_file_name(format!("{}-{number}", self.name));
        }
        Ok(target)
    }

    /// Takes the name `target` if it is free. Of two exports at once only one can, since no
    /// system renames a folder onto one that holds files.
    fn claim(&self, target: &Path) -> Result<bool, WriteError> {
        let taken = || target.symlink_metadata().is_ok();
        if taken() {
            return Ok(false);
        }
        match fs::rename(&self.path, target) {
            Ok(()) => Ok(true),
            Err(_) if taken() => Ok(false),
            Err(error) => Err(WriteError::io(target)(error)),
        }
    }

    /// Puts the folder in the place of the one that has its name, and deletes that one.
    pub(super) fn replace(self) -> Result<(), WriteError> {
        // The old collection must not go while the new one is only in the system's cache.
        for file in files(&self.path)? {
            let path = self.path.join(file);
            let file = File::options().write(true).open(&path);
            file.and_then(|file| file.sync_all())
                .map_err(WriteError::io(&path))?;
        }
        let target = self.parent.join(&self.name);
        let aside = reserve(&self.parent, &format!("{}.old", self.name))?;
        let old = aside.join(&self.name);
        let swapped = fs::rename(&target, &old).and_then(|()| {
            fs::rename(&self.path, &target).inspect_err(|_| drop(fs::rename(&old, &target)))
        });
        // After a failure, this removes only an empty folder.
        let _ = if swapped.is_ok() {
            fs::remove_dir_all(&aside)
        } else {
            fs::remove_dir(&aside)
        };
        swapped.map_err(WriteError::io(&target))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// Creates an empty folder that nobody else has, named `STEM-PROCESS-COUNT`.
fn reserve(parent: &Path, stem: &str) -> Result<PathBuf, WriteError> {
    // A name is never used twice, so that dropping a published `Staging` cannot hit another's.
    static COUNT: AtomicU64 = AtomicU64::new(0);
    loop {
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let path = parent.join(format!("{stem}-{}-{count}", std::process::id()));
        match fs::create_dir(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return created.map_err(WriteError::io(parent)).map(|()| path),
        }
    }
}

/// Whether `entry` is a folder that [`reserve`] made for `stem`, in a process that has ended.
fn is_abandoned(entry: &fs::DirEntry, stem: &str) -> bool {
    let writer = || {
        let name = entry.file_name().into_string().ok()?;
        let numbers = name.strip_prefix(stem)?.strip_prefix('-')?;
        let (process, count) = numbers.split_once('-')?;
        count.parse::<u64>().and(process.parse::<u32>()).ok()
    };
    let Some(process) = writer().filter(|_| entry.file_type().is_ok_and(|it| it.is_dir())) else {
        return false;
    };
    if cfg!(target_os = "linux") && Path::new("/proc/self").exists() {
        // A killed process is listed in the state `Z` until its parent has waited for it.
        let status = fs::read_to_string(format!("/proc/{process}/status"));
        return status.map_or_else(
            |error| error.kind() == ErrorKind::NotFound,
            |status| status.contains("\nState:\tZ"),
        );
    }
    let modified = entry.metadata().and_then(|it| it.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_WRITE))
}

/// The paths from `root` of its files. It fails at a symbolic link, and at any directory but the
/// two of a collection.
pub(super) fn files(root: &Path) -> Result<Vec<PathBuf>, WriteError> {
    let (mut files, mut directories) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(directory) = directories.pop() {
        for entry in fs::read_dir(root.join(&directory)).map_err(WriteError::io(root))? {
            let entry = entry.map_err(WriteError::io(root))?;
            let path = directory.join(entry.file_name());
            match entry.file_type().map_err(WriteError::io(root))? {
                kind if kind.is_file() => files.push(path),
                kind if kind.is_dir() && [DOCUMENTS, ASSETS].map(Path::new).contains(&&*path) => {
                    directories.push(path)
                }
                _ => return Err(WriteError::Foreign(root.join(path))),
            }
        }
    }
    Ok(files)
}
