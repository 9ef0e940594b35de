//! Makes a folder appear whole or not at all: it is filled under another name, and then renamed.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::import::read_own;
use super::{
    ASSETS, CHECKSUMS, DOCUMENTS, MANIFEST, OnCollision, SOURCE_INDEX, WriteError, checksums,
    manifest,
};
use crate::index::INDEX;

/// A hidden folder beside the final one. Dropping it removes whatever is still there.
pub(super) struct Staging {
    path: PathBuf,
    parent: PathBuf,
    name: String,
}

impl Staging {
    pub(super) fn new(parent: &Path, name: &str) -> Result<Staging, WriteError> {
        fs::create_dir_all(parent).map_err(WriteError::io(parent))?;
        let path = reserve(parent, &format!(".{name}.partial"))?;
        let (parent, name) = (parent.to_owned(), name.to_owned());
        let staging = Staging { path, parent, name };
        for directory in [DOCUMENTS, ASSETS].map(|name| staging.path.join(name)) {
            fs::create_dir(&directory).map_err(WriteError::io(&directory))?;
        }
        Ok(staging)
    }

    /// Writes a file at `relative`, a path of our own making.
    pub(super) fn write(&self, relative: &str, bytes: &[u8]) -> Result<(), WriteError> {
        let path = self.path.join(relative);
        fs::write(&path, bytes).map_err(WriteError::io(&path))
    }

    /// Gives the folder its final name, and returns its path.
    pub(super) fn publish(self, on_collision: OnCollision) -> Result<PathBuf, WriteError> {
        let mut target = self.parent.join(&self.name);
        let mut number = 1;
        while !self.claim(&target)? {
            match on_collision {
                OnCollision::Fail => return Err(WriteError::Exists(target)),
                OnCollision::Replace => return self.replace(&target).map(|()| target),
                OnCollision::Fresh => number += 1,
            }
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

    fn replace(&self, target: &Path) -> Result<(), WriteError> {
        // The old collection must not go while the new one is only in the system's cache.
        for file in files(&self.path)? {
            let path = self.path.join(file);
            let file = File::options().write(true).open(&path);
            file.and_then(|file| file.sync_all())
                .map_err(WriteError::io(&path))?;
        }
        check_own(target)?;
        let aside = reserve(&self.parent, &format!("{}.old", self.name))?;
        let old = aside.join(&self.name);
        let swapped = fs::rename(target, &old).and_then(|()| {
            fs::rename(&self.path, target).inspect_err(|_| drop(fs::rename(&old, target)))
        });
        // After a failure, this removes only an empty folder.
        let _ = if swapped.is_ok() {
            fs::remove_dir_all(&aside)
        } else {
            fs::remove_dir(&aside)
        };
        swapped.map_err(WriteError::io(target))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// Creates an empty folder that nobody else has, named `stem` and a number.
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

/// The paths from `root` of its files. Links, and directories but a collection's two, are foreign.
fn files(root: &Path) -> Result<Vec<PathBuf>, WriteError> {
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

/// Fails unless `root` is a real folder in which an export wrote every file.
fn check_own(root: &Path) -> Result<(), WriteError> {
    if !root
        .symlink_metadata()
        .map_err(WriteError::io(root))?
        .is_dir()
    {
        return Err(WriteError::Foreign(root.to_owned()));
    }
    let is_export = read_own(root, MANIFEST).is_ok_and(|text| manifest::is_ours(&text));
    let sums = read_own(root, CHECKSUMS).unwrap_or_default();
    let listed = checksums::lines(&sums).flatten().map(|(_, path)| path);
    // Someone may have taken fresh checksums of files that they added.
    let could_be_ours = |path: &&str| {
        path.contains('/') || [INDEX, SOURCE_INDEX, MANIFEST, CHECKSUMS].contains(path)
    };
    let own: HashSet<_> = listed
        .chain([CHECKSUMS])
        .filter(could_be_ours)
        .map(Path::new)
        .collect();
    match files(root)?
        .into_iter()
        .find(|path| !is_export || !own.contains(&**path))
    {
        Some(foreign) => Err(WriteError::Foreign(root.join(foreign))),
        None => Ok(()),
    }
}
