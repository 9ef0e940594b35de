//! The documents and images that an export saved for an index.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::fetch::{Error, Location, Validators};
use crate::judge::address;

/// Where a response came from, and the headers by which its server recognises it.
pub(crate) type Version = (Location, Validators);

/// A collection's content, by where it came from. Expansion takes it in the place of requests.
#[derive(Default)]
pub(crate) struct Saved {
    /// What became of each entry, by the identity of its location, or by its link if it has none.
    pub(crate) entries: HashMap<String, Result<Arc<SavedDocument>, Error>>,
    /// The same documents, by their paths in the collection.
    pub(crate) files: HashMap<String, Result<Arc<SavedDocument>, Error>>,
    /// If not all pages of full text were saved: the title and URL of those that were.
    pub(crate) pages: Option<HashSet<(String, Option<String>)>>,
    /// Whether the limit on entries kept the export from loading some.
    pub(crate) was_cut_short: bool,
    pub(crate) images: HashMap<Location, SavedImage>,
    /// For each link that leads from a document to a saved file, where it led on the site.
    pub(crate) relinked: HashMap<String, Location>,
}

pub(crate) struct SavedDocument {
    /// From the collection's folder.
    pub(crate) path: String,
    pub(crate) text: String,
    /// Whether the links in the text were led to other saved files.
    pub(crate) is_relinked: bool,
    pub(crate) source: Location,
    /// The name of its representation, such as `twin`.
    pub(crate) representation: String,
    /// One for each response that it was made from: the listed page's, and then any twin's.
    pub(crate) versions: Vec<Version>,
}

pub(crate) struct SavedImage {
    pub(crate) file: PathBuf,
    pub(crate) extension: &'static str,
    pub(crate) version: Option<Version>,
}

impl Saved {
    /// What became of the entry that leads to `listed`, if the export selected it.
    pub(crate) fn entry(&self, listed: &Location) -> Option<&Result<Arc<SavedDocument>, Error>> {
        self.entries.get(address::identity(listed))
    }
}

impl fmt::Debug for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Saved")
            .field("entries", &self.entries.len())
            .field("images", &self.images.len())
            .finish_non_exhaustive()
    }
}
