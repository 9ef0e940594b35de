//! Reads a site from a folder, and saves its twins there.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::files::Files;
use super::staging::Staging;
use super::{Generator, Site, read, walk};
use crate::MAX_INPUT_BYTES;
use crate::parallel::in_parallel;

impl Generator {
    /// Reads the pages in and beneath `folder`, and saves their [twins](Self::twins) if asked to.
    /// Unless [full text](Self::full_text) is wanted, no page's text stays in memory. Up to
    /// eight threads read the pages.
    ///
    /// It assumes that nobody rearranges the folder meanwhile.
    ///
    /// # Errors
    ///
    /// `folder` itself cannot be read. What fails within it is among the [`Site::failures`].
    pub fn folder(&self, folder: impl AsRef<Path>) -> io::Result<Site> {
        let root = folder.as_ref();
        let (listing, failures) = walk::list(root)?;
        let files = Files::new(self, listing);
        let staging = Staging::new(root, self.makes_twins);
        let read = |path: &str| read_text(&root.join(&path[1..])).map(Cow::Owned);
        let read_page = |id: usize| {
            let mut reading = read::page(self, &files, id, &read);
            staging.put(id, &mut reading.page);
            reading
        };
        let (pages, menus) =
            in_parallel(files.pages.len(), read_page, |all| self.gather(&files, all));
        let mut site = Site::new(self, files, pages, menus);
        site.failures = failures;
        if self.makes_twins {
            staging.publish(root, &mut site);
        }
        Ok(site)
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > MAX_INPUT_BYTES as u64 {
        let limit = MAX_INPUT_BYTES >> 20;
        return Err(io::Error::other(format!(
            "it is over the limit of {limit} MiB"
        )));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("it is not UTF-8 at byte {at}"),
        )
    })
}
