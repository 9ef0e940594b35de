//! Opens a folder that an export wrote.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checksums::{self, Mismatch};
use super::files::{self, ASSETS, DOCUMENTS, FULL_TEXT, MANIFEST, SOURCE_INDEX};
use super::manifest::{DocumentRecord, Listed, Manifest};
use crate::fetch::{Error, ErrorKind, IMAGES, Location, Options, Setting, check_size, location};
use crate::index::{FULL, INDEX, Index, Saved, SavedDocument, SavedImage};
use crate::judge::address;
use crate::{Url, parse_lenient};

/// An export on disk. Nothing in it is trusted.
pub(super) struct Stored {
    pub(super) root: PathBuf,
    pub(super) manifest: Manifest,
    /// What the links of its original index resolve against.
    base: Location,
}

impl Stored {
    /// `None` unless `root` has the manifest of an export.
    pub(super) fn open(root: &Path) -> Option<Stored> {
        let mut manifest = Manifest::read(&files::read(root, MANIFEST).ok()?)?;
        // Version 0.1.0 wrote the queries of the start URL and of redirects, which may be secret.
        manifest.index_url = manifest.index_url.map(Url::without_secrets);
        for record in &mut manifest.documents {
            let published = record.listed.url.as_ref().and_then(Url::query);
            if let Some(url) = record.fetched_url.take_if(|url| url.query() != published) {
                record.fetched_url = Some(url.without_secrets());
            }
        }
        let base = manifest.index_url.clone();
        Some(Stored {
            root: root.to_owned(),
            base: base.map_or_else(Location::folder, Location::Web),
            manifest,
        })
    }

    /// How many files match their checksums, and those that do not.
    pub(super) fn verify(&self) -> (usize, Vec<Mismatch>) {
        let documents = self.manifest.texts().map(|it| it.path.as_str());
        let needed = [INDEX].into_iter().chain(documents);
        checksums::verify(&self.root, needed)
    }

    /// The original index in its original place, with the `saved` documents behind its entries.
    pub(super) fn index(&self, saved: Arc<Saved>) -> Result<Index, Error> {
        let document = parse_lenient(files::read(&self.root, SOURCE_INDEX)?);
        let document = document.map_err(|error| Error::new(ErrorKind::TooLarge, error))?;
        let mut index = Index::new(document).placed(&self.base);
        // Version 0.1.0 saved a full text as one document, whose link is that of the index.
        let own_link = self.manifest.index_url.as_ref().map_or(FULL, Url::as_str);
        let is_whole = matches!(&self.manifest.documents[..], [only]
            if only.section.is_none() && only.listed.link.split('?').next() == Some(own_link));
        if self.manifest.is_full_text || is_whole {
            index = index.full();
        }
        Ok(index.with_saved(saved))
    }

    /// Where the entry led on the site.
    pub(super) fn place(&self, listed: &Listed) -> Option<Location> {
        let on_the_web = listed.url.clone().map(Location::Web);
        on_the_web.or_else(|| location::resolve(Some(&self.base), &listed.link).ok())
    }

    /// The entry's key in [`Saved::entries`].
    pub(super) fn key(&self, listed: &Listed) -> String {
        self.place(listed)
            .as_ref()
            .map_or(&*listed.link, address::identity)
            .to_owned()
    }

    /// Reads the documents, within the limits on bytes of `options`.
    pub(super) fn load(&self, options: &Options) -> Saved {
        let (mut saved, mut pages, mut total) = (Saved::default(), HashSet::new(), 0);
        for record in self.manifest.texts() {
            let document = saved.files.entry(record.path.clone()).or_insert_with(|| {
                let document = self.document(record, options, &mut total);
                document.map_err(|error| error.at_link(&record.path).worded_for(options))
            });
            if let Some(page) = &record.page {
                pages.insert((record.listed.title.clone(), page.url.clone()));
            } else {
                let key = self.key(&record.listed);
                saved.entries.insert(key, document.clone());
            }
            let name = name_in(DOCUMENTS, &record.path).map(str::to_owned);
            // Without its fragment, a route such as `/#/knots` would name another document.
            let listed = self
                .place(&record.listed)
                .filter(|it| address::route(it).is_none());
            let place = listed.or_else(|| Some(document.as_ref().ok()?.source.clone()));
            saved
                .relinked
                .extend(name.zip(place.map(Location::without_fragment)));
        }
        saved.was_cut_short = self.manifest.over_limit > 0;
        saved.pages = self.manifest.has_some_pages.then_some(pages);
        for (listed, path) in &self.manifest.duplicates {
            let document = saved.files.get(path).cloned();
            saved
                .entries
                .extend(document.map(|it| (self.key(listed), it)));
        }
        for (listed, reason) in &self.manifest.unavailable {
            let error = Error::new(
                ErrorKind::Absent,
                format_args!("the export could not load it: {reason}"),
            );
            let key = self.key(listed);
            let place = self.place(listed).map(Location::without_fragment);
            let error = place.map_or(error.clone().at_link(&key), |place| error.at(&place));
            saved.entries.entry(key).or_insert(Err(error));
        }
        self.add_images(&mut saved);
        saved
    }

    fn document(
        &self,
        record: &DocumentRecord,
        options: &Options,
        total: &mut usize,
    ) -> Result<Arc<SavedDocument>, Error> {
        if name_in(DOCUMENTS, &record.path).is_none() && !record.path.starts_with(FULL_TEXT) {
            return Err(location::denied("it is not in documents/"));
        }
        let file = files::find(&self.root, &record.path)?;
        let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        check_size(size, options.max_response_bytes, Setting::MaxResponseBytes)?;
        *total = total.saturating_add(size);
        check_size(*total, options.max_total_bytes, Setting::MaxTotalBytes)?;
        let in_folder = || location::resolve(Some(&self.base), record.fetched_path.as_ref()?).ok();
        let source = record
            .fetched_url
            .clone()
            .map(Location::Web)
            .or_else(in_folder);
        let source = source.or_else(|| self.place(&record.listed));
        Ok(Arc::new(SavedDocument {
            path: record.path.clone(),
            text: files::read_text(&file)?,
            is_relinked: !record.path.starts_with(FULL_TEXT),
            source: source
                .unwrap_or_else(|| self.base.clone())
                .without_fragment(),
            representation: record.representation.clone(),
            versions: record.versions.clone(),
        }))
    }

    fn add_images(&self, saved: &mut Saved) {
        for asset in &self.manifest.assets {
            let Ok(source) = location::resolve(Some(&Location::folder()), &asset.source) else {
                continue;
            };
            saved
                .relinked
                .insert(format!("../{}", asset.path), source.clone());
            let extension = name_in(ASSETS, &asset.path).and_then(|name| name.rsplit('.').next());
            if let Some(&extension) = IMAGES.iter().find(|&&known| Some(known) == extension)
                && let Ok(file) = files::find(&self.root, &asset.path)
            {
                let version = asset.version.clone();
                saved.images.insert(
                    source,
                    SavedImage {
                        file,
                        extension,
                        version,
                    },
                );
            }
        }
    }
}

/// The name of the file at `path`, if that lies directly in `directory`.
fn name_in<'a>(directory: &str, path: &'a str) -> Option<&'a str> {
    let name = path.strip_prefix(directory)?.strip_prefix('/')?;
    (!name.contains(['/', '\\'])).then_some(name)
}
