//! Reads a local index, and the documents beside it.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{CHECKSUMS, MANIFEST, Mismatch, checksums, manifest};
use crate::expand::{Expansion, Failure, Warning};
use crate::fetch::{self, Error, ErrorKind, Folder, Location, Options, credentials, regular_file};
use crate::index::{INDEX, Index};
use crate::url::percent;
use crate::{MAX_INPUT_BYTES, Url, parse_lenient};

/// What [`import`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collection {
    /// The index, ready for [`Expansion`] or [`Export`](super::Export) with a [`Folder`].
    pub index: Index,
    /// The index's own file, then its entries in order: the first of each identity.
    pub items: Vec<Item>,
    /// The entries that were rejected, such as a missing file or a path that leaves the folder.
    pub rejected: Vec<Failure>,
    /// What else the caller should know, such as a malformed link.
    pub warnings: Vec<Warning>,
    /// How many local entries were past [`Options::max_entries`], and so not read.
    pub over_limit: usize,
    /// The version that its manifest states, if it is an export. If that is past
    /// [`FORMAT_VERSION`](super::FORMAT_VERSION), parts of it may have been missed.
    pub format_version: Option<u32>,
    /// How many files match their checksum; `None` if there are no checksums.
    pub verified: Option<usize>,
    /// The files that are changed or missing. The folder is intact if there are none.
    pub mismatches: Vec<Mismatch>,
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
    let file = if is_folder {
        path.join(INDEX)
    } else {
        path.to_owned()
    };
    let index = match is_folder {
        true => regular_file(path, Path::new(INDEX))
            .and_then(|file| read_index(&file))
            .map(Index::in_folder),
        false => read_index(path),
    };
    let index = index.map_err(|error| error.at_link(&file.display().to_string()))?;
    let own = Item::Local {
        name: index.document().title().unwrap_or_default().to_owned(),
        path: file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        text: index.document().source().to_owned(),
    };
    let mut collection = list(index, own, &Folder::new(path), options);
    if is_folder {
        inspect(path, &mut collection);
    }
    Ok(collection)
}

/// The files of the export in `folder` that are changed or missing, as [`import`] finds them.
///
/// A folder without an export's manifest has none, and no other file of it is read.
pub fn verify(folder: impl AsRef<Path>, options: &Options) -> Vec<Mismatch> {
    if !read_own(folder.as_ref(), MANIFEST).is_ok_and(|text| manifest::is_ours(&text)) {
        return Vec::new();
    }
    match import(folder, options) {
        Ok(collection) => collection.mismatches,
        Err(error) => vec![Mismatch::new(INDEX, error.reason())],
    }
}

fn read_index(file: &Path) -> Result<Index, Error> {
    let document =
        parse_lenient(read_text(file)?).map_err(|error| Error::new(ErrorKind::TooLarge, error))?;
    Index::new(document).validate()
}

/// One of a collection's own files, by the folder fetcher's rules.
pub(super) fn read_own(root: &Path, name: &str) -> Result<String, Error> {
    read_text(&regular_file(root, Path::new(name))?)
}

fn read_text(file: &Path) -> Result<String, Error> {
    let metadata = file
        .metadata()
        .map_err(|error| Error::new(ErrorKind::Absent, error))?;
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Denied, "it is not a regular file"));
    }
    if metadata.len() > MAX_INPUT_BYTES as u64 {
        return Err(Error::new(
            ErrorKind::TooLarge,
            format_args!("over {} MiB", MAX_INPUT_BYTES >> 20),
        ));
    }
    let mut bytes = Vec::new();
    File::open(file)?
        .take(metadata.len())
        .read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        Error::new(
            ErrorKind::NotUtf8,
            format_args!("at byte {}", error.utf8_error().valid_up_to()),
        )
    })
}

/// Expands the entries that are not on the web, and puts the others between them.
fn list(index: Index, own: Item, folder: &Folder, options: &Options) -> Collection {
    let resolver = index.clone();
    let expansion = Expansion::new(&index, options)
        .optional(true)
        .filter(move |entry| {
            let url = resolver.resolve(entry.url()).ok();
            url.is_none_or(|url| url.is_file() && url.to_string() != INDEX)
        });
    let mut context = fetch::run_serial(expansion, folder);
    let mut documents = context
        .sections
        .into_iter()
        .flat_map(|section| section.documents)
        .peekable();
    let (mut items, mut seen) = (vec![own], HashSet::new());
    for entry in index.document().entries() {
        let Ok(url) = index.resolve(entry.url()) else {
            continue;
        };
        if let Location::Web(url) = url {
            if seen.insert(url.identity().to_owned()) {
                let name = credentials::remove_from_label(entry.name(), entry.url());
                items.push(Item::Reference { name, url });
            }
        } else if let Some(document) = documents.next_if(|next| next.listing.link == entry.url()) {
            let path = document.source.as_ref().unwrap_or(&url).to_string();
            let path = String::from_utf8_lossy(&percent::decode(&path)).into_owned();
            items.push(Item::Local {
                name: document.listing.name,
                path,
                text: document.text,
            });
        }
    }
    context
        .warnings
        .retain(|warning| !matches!(warning, Warning::DepthReached(_)));
    Collection {
        index,
        items,
        rejected: context.failures,
        warnings: context.warnings,
        over_limit: context.over_limit,
        format_version: None,
        verified: None,
        mismatches: Vec::new(),
    }
}

/// Reads the manifest, and verifies the checksums.
fn inspect(root: &Path, collection: &mut Collection) {
    let manifest = read_own(root, MANIFEST).unwrap_or_default();
    collection.format_version = manifest::version(&manifest);
    let needed = collection.items.iter().filter_map(|item| match item {
        Item::Local { path, .. } => Some(path.as_str()),
        Item::Reference { .. } => None,
    });
    let (intact, mismatches) = match read_own(root, CHECKSUMS) {
        Ok(text) => checksums::verify(root, &text, needed),
        Err(error) if error.kind() == ErrorKind::Absent && !manifest::is_ours(&manifest) => return,
        Err(error) => (0, vec![Mismatch::new(CHECKSUMS, error.reason())]),
    };
    (collection.verified, collection.mismatches) = (Some(intact), mismatches);
}
