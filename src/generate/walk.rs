//! Lists the files in and beneath a folder, and decides which symlinks to follow.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use super::files::Listing;
use super::{Reason, classify, path, staging};

/// Each path that could not be read, and why.
type Failures = Vec<(String, io::Error)>;

/// It fails only if `root` itself cannot be read.
pub(super) fn list(root: &Path) -> io::Result<(Listing, Failures)> {
    let mut walk = Walk {
        root: root.canonicalize()?,
        ..Walk::default()
    };
    walk.open("")?;
    while let Some(folder) = walk.unopened.pop() {
        if let Err(error) = walk.open(&folder) {
            walk.failures.push((folder, error));
        }
    }
    walk.listing.unseen.sort();
    walk.failures.sort_by(|one, other| one.0.cmp(&other.0));
    Ok((walk.listing, walk.failures))
}

#[derive(Default)]
struct Walk {
    root: PathBuf,
    listing: Listing,
    failures: Failures,
    unopened: Vec<String>,
    /// The folders that symlinks have led into. Each is entered once, so a loop ends.
    entered: HashSet<PathBuf>,
}

impl Walk {
    fn open(&mut self, folder: &str) -> io::Result<()> {
        let entries = fs::read_dir(self.root.join(folder.trim_start_matches('/')))?;
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
        // Of two symlinks to one folder, the same one must be followed on every system.
        entries.sort_by_cached_key(DirEntry::file_name);
        for entry in entries
            .iter()
            .filter(|it| it.file_name() != staging::FOLDER)
        {
            let path = format!("{folder}/{}", entry.file_name().display());
            if let Err(error) = self.add(path.clone(), entry) {
                self.failures.push((path, error));
            }
        }
        Ok(())
    }

    fn add(&mut self, path: String, entry: &DirEntry) -> io::Result<()> {
        let kind = entry.file_type()?;
        let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
        let by_name = classify::by_name(path::last_part(&path));
        if !is_folder && !path::is_page(&path) {
            self.listing.files.insert(path);
        } else if let Some(reason @ (Reason::Hidden | Reason::Asset)) = by_name {
            self.listing.unseen.push((path, reason));
        } else if entry.file_name().to_str().is_none() {
            return Err(io::Error::other("its name is not UTF-8"));
        } else if kind.is_symlink()
            && let Some(reason) = self.judge_symlink(&path, &entry.path())?
        {
            self.listing.unseen.push((path, reason));
        } else if is_folder {
            self.unopened.push(path);
        } else if kind.is_file() || entry.path().is_file() {
            self.listing.files.insert(path);
        } else {
            // Opening a FIFO could block for ever.
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(())
    }

    /// Why the symlink at `path` is not followed, or `None` if it is. `link` is its place on disk.
    fn judge_symlink(&mut self, path: &str, link: &Path) -> io::Result<Option<Reason>> {
        let real = link.canonicalize();
        let real = real.map_err(|_| io::Error::other("it is a symlink that leads nowhere"))?;
        let Ok(inside) = real.strip_prefix(&self.root) else {
            return Ok(Some(Reason::Symlink));
        };
        let (target, is_folder) = (path::rooted(&inside.to_string_lossy()), real.is_dir());
        // A link called `notes.md` could lead to `.env`.
        let is_same_kind = path::is_page(&target) && path::is_html(&target) == path::is_html(path);
        if !is_folder && !is_same_kind {
            return Ok(Some(Reason::Symlink));
        }
        // The target is read under its own name, unless it lies in a folder that is left out.
        let is_read = target.split('/').find_map(classify::by_name).is_none();
        if is_read && (is_folder || !path::is_index(path)) {
            self.listing.aliases.insert(path.to_owned(), target);
            return Ok(Some(Reason::Copy));
        }
        Ok((is_folder && !self.entered.insert(real)).then_some(Reason::Copy))
    }
}
