//! The images that documents refer to.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::WriteError;
use super::relink::Link;
use crate::expand::Document;
use crate::fetch::{Error, ErrorKind, Location, Page, Purpose, Session, Setting, location};
use crate::index::{Saved, SavedImage, Version};
use crate::markdown::sniff;

/// An image for the collection.
#[derive(Clone, Debug)]
pub(super) struct Asset {
    /// Where documents link to it, without a fragment.
    pub(super) source: Location,
    pub(super) extension: &'static str,
    pub(super) version: Option<Version>,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Loaded(Vec<u8>),
    /// In a collection that is copied or refreshed.
    Saved(PathBuf),
}

impl Asset {
    fn loaded(source: Location, mut page: Page) -> Result<Asset, Error> {
        let version = page.take_version();
        let bytes = page.into_bytes();
        let unknown = || Error::new(ErrorKind::Binary, "not an image of a known type").at(&source);
        Ok(Asset {
            extension: extension(&bytes).ok_or_else(unknown)?,
            source,
            version,
            content: Content::Loaded(bytes),
        })
    }

    pub(super) fn saved(source: Location, image: &SavedImage) -> Asset {
        Asset {
            source,
            extension: image.extension,
            version: image.version.clone(),
            content: Content::Saved(image.file.clone()),
        }
    }

    pub(super) fn bytes(&self) -> Result<Cow<'_, [u8]>, WriteError> {
        match &self.content {
            Content::Loaded(bytes) => Ok(bytes.into()),
            Content::Saved(file) => fs::read(file).map(Cow::Owned).map_err(WriteError::io(file)),
        }
    }
}

/// Where the images among the `links` of `document` are.
pub(super) fn sources(
    document: &Document,
    links: &[Link],
) -> impl Iterator<Item = Result<Location, Error>> {
    let images = links.iter().filter(|link| link.is_image);
    images.map(|link| {
        location::resolve(document.source.as_ref(), &link.url).map(Location::without_fragment)
    })
}

/// Loads each image once, under the policy and the limits that the documents were loaded under.
pub(super) struct Assets {
    pub(super) session: Session<usize>,
    /// The export that is being refreshed.
    earlier: Option<Arc<Saved>>,
    /// In the order of their first mention.
    slots: Vec<(Location, Result<Asset, Error>)>,
    refused: Vec<Error>,
}

impl Assets {
    /// If the documents come from a collection, the images are its `saved` ones.
    pub(super) fn new<'a>(
        session: Session<usize>,
        documents: impl Iterator<Item = (&'a Document, &'a Vec<Link>)>,
        saved: Option<&Saved>,
        earlier: Option<Arc<Saved>>,
    ) -> Assets {
        let mut assets = Assets {
            session,
            earlier,
            slots: Vec::new(),
            refused: Vec::new(),
        };
        let mut wanted = HashSet::new();
        for (document, links) in documents {
            for source in assets.mentioned(document, links) {
                if wanted.insert(source.clone()) {
                    let result = match saved.map(|saved| saved.images.get(&source)) {
                        Some(Some(image)) => Ok(Asset::saved(source.clone(), image)),
                        Some(None) => {
                            Err(Error::new(ErrorKind::Absent, "it is not in the collection"))
                        }
                        None => {
                            assets.load(source.clone());
                            Err(ErrorKind::Cancelled.into())
                        }
                    };
                    let result = result.map_err(|error| error.at(&source));
                    assets.slots.push((source, result));
                }
            }
        }
        assets
    }

    /// Starts on the image of the next slot.
    fn load(&mut self, source: Location) {
        let slot = self.slots.len();
        match self.earlier_copy(&source).and_then(|it| it.version.clone()) {
            Some(version) => self
                .session
                .load_if_changed(slot, source, Purpose::Image, version),
            None => self.session.load(slot, source, Purpose::Image),
        }
    }

    fn earlier_copy(&self, source: &Location) -> Option<&SavedImage> {
        self.earlier.as_ref()?.images.get(source)
    }

    /// Where a document's first images are, up to the limit.
    fn mentioned(&mut self, document: &Document, links: &[Link]) -> Vec<Location> {
        let limit = self.session.options().max_images;
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for source in sources(document, links) {
            let key = source
                .as_ref()
                .map_or_else(Error::to_string, |it| it.identity().to_owned());
            if !seen.insert(key) {
                continue;
            }
            if seen.len() > limit {
                let error = Error::new(ErrorKind::TooLarge, format_args!("over {limit} images"));
                let error = error.with_setting(Setting::MaxImages);
                let error = error.worded_for(self.session.options());
                self.refused.push(error.at_link(&document.listing.link));
                break;
            }
            match source {
                Ok(source) => found.push(source),
                Err(error) => self.refused.push(error),
            }
        }
        found
    }

    /// Takes all that the session has loaded.
    pub(super) fn advance(&mut self) {
        while let Some((slot, page)) = self.session.take() {
            let source = self.slots[slot].0.clone();
            self.slots[slot].1 = match (page, self.earlier_copy(&source)) {
                (Err(error), Some(copy)) if error.kind() == ErrorKind::NotModified => {
                    Ok(Asset::saved(source, copy))
                }
                (page, _) => page.and_then(|page| Asset::loaded(source, page)),
            };
        }
    }

    /// The images, and why the others are missing.
    pub(super) fn finish(mut self) -> (Vec<Asset>, Vec<Error>) {
        self.advance();
        let mut assets = Vec::new();
        for (_, result) in self.slots {
            match result {
                Ok(asset) => assets.push(asset),
                Err(error) => self.refused.push(error),
            }
        }
        (assets, self.refused)
    }
}

/// The content decides, so that neither an error page nor a program is saved as an image.
fn extension(bytes: &[u8]) -> Option<&'static str> {
    let is_svg = |text| {
        !sniff::is_html(text)
            && text.contains("<svg")
            && sniff::after_prologue(text).starts_with('<')
    };
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xFF, 0xD8, 0xFF, ..] => "jpg",
        [b'G', b'I', b'F', b'8', ..] => "gif",
        [b'R', b'I', b'F', b'F', _, _, _, _, kind @ ..] if kind.starts_with(b"WEBP") => "webp",
        [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => "avif",
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "bmp",
        [0, 0, 1, 0, ..] => "ico",
        _ if str::from_utf8(bytes).is_ok_and(is_svg) => "svg",
        _ => return None,
    })
}
