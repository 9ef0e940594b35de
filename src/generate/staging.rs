//! Saves twins. Each is written to a hidden folder while the site is read, and moved beside its page
//! once that is known to be listed. So twins stay out of memory, and none is seen half written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::page::Page;
use super::{Reason, Site};

/// The hidden folder. What a killed run leaves in it, the next run clears.
pub(super) const FOLDER: &str = ".llms-txt-twins";

pub(super) struct Staging(PathBuf);

impl Staging {
    pub(super) fn new(root: &Path, is_needed: bool) -> Staging {
        let folder = root.join(FOLDER);
        // If this fails, so does each twin, and is reported then.
        if is_needed {
            let _ = fs::remove_dir_all(&folder);
            let _ = fs::create_dir(&folder);
        }
        Staging(folder)
    }

    fn file(&self, id: usize) -> PathBuf {
        self.0.join(id.to_string())
    }

    /// Moves the page's new twin from memory to the disk.
    pub(super) fn put(&self, id: usize, page: &mut Page) {
        let Some(text) = page.new_twin.take() else {
            return;
        };
        match File::create_new(self.file(id)).and_then(|mut it| it.write_all(text.as_bytes())) {
            Ok(()) => page.has_staged_twin = true,
            Err(error) => lose_twin(page, error),
        }
    }

    /// Puts the twins of listed pages in their places, and deletes those that nothing links to.
    pub(super) fn publish(self, root: &Path, site: &mut Site) {
        for (id, page) in site.pages.iter_mut().enumerate() {
            let is_listed = page.left_out.is_none();
            if let Some(twin) = page
                .twin
                .clone()
                .filter(|_| is_listed && page.has_staged_twin)
            {
                let place = root.join(&twin[1..]);
                // A symlink, a folder, or a file whose name differs only in case may be there.
                if page.own_twin.is_none() && place.symlink_metadata().is_ok() {
                    page.twin = None;
                } else if let Err(error) = fs::rename(self.file(id), place) {
                    lose_twin(page, error);
                } else {
                    site.written.push(twin[1..].to_owned());
                }
            }
            // Another run may want a page that these globs exclude.
            let is_spared = page.left_out == Some(Reason::Excluded) || !page.failures.is_empty();
            let is_linked = is_listed && page.twin == page.own_twin;
            if let Some(twin) = page.own_twin.clone().filter(|_| !is_spared && !is_linked) {
                match fs::remove_file(root.join(&twin[1..])) {
                    Ok(()) => site.deleted.push(twin[1..].to_owned()),
                    Err(error) => page.failures.push((twin, error)),
                }
            }
        }
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Links to the page's HTML, since its twin could not be written.
fn lose_twin(page: &mut Page, error: io::Error) {
    page.failures
        .extend(page.twin.take().map(|twin| (twin, error)));
}
