//! Reads a local index, and the documents beside it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checksums::{self, Mismatch};
use super::files::{self, CHECKSUMS, MANIFEST, SOURCE_INDEX};
use super::manifest::Listed;
use super::stored::Stored;
use crate::expand::{Expansion, Failure, Listing, Warning};
use crate::fetch::{self, Error, ErrorKind, Folder, Location, Options, credentials};
use crate::index::{INDEX, Index, Saved};
use crate::url::percent;
use crate::{Url, parse_lenient};

/// What [`import`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collection {
    /// The index, ready for [`Expansion`] or [`Export`](super::Export) with a [`Folder`].
    ///
    /// For an export, this is the original index at its original URL. It carries the saved
    /// documents, so it expands as its site did and makes no request.
    pub index: Index,
    /// The index's own file, then its entries in order. An entry that repeats a URL is left out.
    pub items: Vec<Item>,
    /// The entries that were rejected, such as a missing file or a path that leaves the folder.
    pub rejected: Vec<Failure>,
    /// What else the caller should know, such as a malformed link.
    pub warnings: Vec<Warning>,
    /// How many local entries were past [`Options::max_entries`], and so are not listed.
    pub over_limit: usize,
    /// The version that its manifest states, if it is an export. If that is past
    /// [`FORMAT_VERSION`](super::FORMAT_VERSION), parts of it may have been missed.
    pub format_version: Option<u32>,
    /// How many files match their checksum; `None` if there are no checksums.
    pub verified: Option<usize>,
    /// The files that are changed or missing. The folder is intact if there are none.
    pub mismatches: Vec<Mismatch>,
    /// The files that it consists of, which a program should not overwrite with its output.
    pub files: Vec<PathBuf>,
}

/// One part of a [`Collection`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// A file in the folder.
    #[non_exhaustive]
    Local {
        /// The entry's name, or the index's title.
        name: String,
        /// The path from the folder, with `/` between its parts.
        path: String,
        /// The text. A document's is cleaned as in expansion.
        text: String,
    },
    /// A page on the web, which is not fetched.
    #[non_exhaustive]
    Reference {
        /// The entry's name.
        name: String,
        /// Its URL, without credentials.
        url: Url,
    },
}

/// Reads the index at `path`, or the collection in the folder `path`. It makes no request.
///
/// Only a folder permits local documents, under the rules of [`Folder`] and the limits of
/// `options`. If it has a `checksums.sha256`, every file listed there is verified.
///
/// # Errors
///
/// Only if the index itself cannot be read. Every other fault is in the [`Collection`].
pub fn import(path: impl AsRef<Path>, options: &Options) -> Result<Collection, Error> {
    let path = path.as_ref();
    let is_folder = path.is_dir();
    let (file, text) = match is_folder {
        true => (path.join(INDEX), files::read(path, INDEX)),
        false => (path.to_owned(), files::read_text(path)),
    };
    let index = text.and_then(|text| {
        let document =
            parse_lenient(text).map_err(|error| Error::new(ErrorKind::TooLarge, error))?;
        Index::new(document).validate()
    });
    let index = index.map_err(|error| error.at(&file.display()))?;
    let own = Item::Local {
        name: index.document().title().unwrap_or_default().to_owned(),
        path: file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        text: index.document().source().to_owned(),
    };
    let mut collection = Collection {
        index: if is_folder { index.in_folder() } else { index },
        items: vec![own],
        rejected: Vec::new(),
        warnings: Vec::new(),
        over_limit: 0,
        format_version: None,
        verified: None,
        mismatches: Vec::new(),
        files: vec![file],
    };
    match Stored::open(path) {
        Some(stored) => collection.add_export(&stored, options),
        None => collection.add_entries(path, options),
    }
    Ok(collection)
}

/// Whether an export wrote `folder`, even if it has been changed or damaged since.
pub fn is_export(folder: impl AsRef<Path>) -> bool {
    let folder = folder.as_ref();
    let listed = checksums::read(folder);
    listed.contains_key(MANIFEST) && listed.contains_key(SOURCE_INDEX)
        || Stored::open(folder).is_some()
}

/// The files of the export in `folder` that are changed or missing, as [`import`] finds them.
///
/// A folder that [is not an export](is_export) has none.
pub fn verify(folder: impl AsRef<Path>, options: &Options) -> Vec<Mismatch> {
    if !is_export(&folder) {
        return Vec::new();
    }
    match import(folder, options) {
        Ok(collection) => collection.mismatches,
        Err(error) => vec![Mismatch::new(INDEX, error.reason())],
    }
}

impl Collection {
    /// Lists what the manifest of an export lists, and verifies it.
    fn add_export(&mut self, stored: &Stored, options: &Options) {
        let (manifest, saved) = (&stored.manifest, Arc::new(stored.load(options)));
        let mut entries = 0;
        for record in &manifest.documents {
            entries += usize::from(record.page.is_none());
            if entries <= options.max_entries {
                self.add_document(&saved, &record.path, &record.listed);
            }
        }
        self.over_limit = entries.saturating_sub(options.max_entries);
        let unavailable = manifest.unavailable.iter().filter_map(|(listed, _)| {
            let (name, url) = (listed.title.clone(), listed.url.clone()?);
            Some(Item::Reference { name, url })
        });
        self.items.extend(unavailable);
        let intact;
        (intact, self.mismatches) = stored.verify();
        (self.verified, self.format_version) = (Some(intact), manifest.version);
        let paths = checksums::read(&stored.root)
            .into_keys()
            .chain([CHECKSUMS.to_owned()]);
        self.files.extend(paths.map(|path| stored.root.join(path)));
        // Without its original index, the folder's own still leads to the documents.
        match stored.index(saved) {
            Ok(index) => self.index = index,
            Err(_) if self.mismatches.iter().any(|it| it.path == SOURCE_INDEX) => {}
            Err(error) => self
                .mismatches
                .push(Mismatch::new(SOURCE_INDEX, error.reason())),
        }
    }

    fn add_document(&mut self, saved: &Saved, path: &str, listed: &Listed) {
        let name = listed.title.clone();
        match &saved.files[path] {
            Ok(document) => self.items.push(Item::Local {
                name,
                path: path.to_owned(),
                text: document.text.to_string(),
            }),
            Err(error) => self.rejected.push(Failure {
                listing: Listing::bare(name, path),
                error: error.clone(),
            }),
        }
    }

    /// Lists the entries of any other index, and verifies the checksums in `root` if it has any.
    fn add_entries(&mut self, root: &Path, options: &Options) {
        let resolver = self.index.clone();
        let expansion = Expansion::new(&self.index, options)
            .optional(true)
            .filter(move |entry| {
                let place = resolver.resolve(entry.url()).ok();
                place.is_none_or(|place| place.is_file() && place.to_string() != INDEX)
            });
        let folder = Folder::new(root);
        let context = fetch::run_serial(expansion, &folder);
        let documents = context.sections.into_iter().flat_map(|it| it.documents);
        let (mut documents, mut seen) = (documents.peekable(), HashSet::new());
        for entry in self.index.document().entries() {
            match self.index.resolve(entry.url()) {
                Ok(Location::Web(url)) if seen.insert(url.identity().to_owned()) => {
                    let name = credentials::remove_from_label(entry.name(), entry.url());
                    self.items.push(Item::Reference { name, url });
                }
                Ok(file @ Location::File(_)) => {
                    if let Some(document) = documents.next_if(|it| it.listing.link == entry.url()) {
                        let path = document.source.unwrap_or(file).to_string();
                        let path = match folder.find_page(&path) {
                            Some((page, _)) => page.to_string_lossy().replace('\\', "/"),
                            None => String::from_utf8_lossy(&percent::decode(&path)).into_owned(),
                        };
                        self.files.push(root.join(&path));
                        let (name, text) = (document.listing.name, document.text);
                        self.items.push(Item::Local { name, path, text });
                    }
                }
                _ => {}
            }
        }
        (self.rejected, self.warnings) = (context.failures, context.warnings);
        self.warnings
            .retain(|it| !matches!(it, Warning::DepthReached(_)));
        self.over_limit = context.over_limit;
        if root.join(CHECKSUMS).symlink_metadata().is_ok() {
            let needed = self.items.iter().filter_map(|item| match item {
                Item::Local { path, .. } => Some(path.as_str()),
                Item::Reference { .. } => None,
            });
            let (intact, mismatches) = checksums::verify(root, needed);
            (self.verified, self.mismatches) = (Some(intact), mismatches);
            self.files.push(root.join(CHECKSUMS));
        }
    }
}
