//! The images that documents refer to.

use std::collections::HashSet;

use super::relink::Link;
use crate::expand::Document;
use crate::fetch::{Error, ErrorKind, Location, Purpose, Session, Setting, location};
use crate::markdown::sniff;

/// An image that has loaded.
#[derive(Clone, Debug)]
pub(super) struct Asset {
    /// The URL that documents know it by, without its fragment.
    pub(super) url: Location,
    pub(super) extension: &'static str,
    pub(super) bytes: Vec<u8>,
}

/// Loads each image once, under the policy and the limits that the documents were loaded under.
pub(super) struct Assets {
    pub(super) session: Session<usize>,
    /// In the order of their first mention.
    slots: Vec<(Location, Result<Vec<u8>, Error>)>,
    refused: Vec<Error>,
}

impl Assets {
    pub(super) fn new<'a>(
        session: Session<usize>,
        documents: impl Iterator<Item = (&'a Document, &'a Vec<Link>)>,
    ) -> Assets {
        let mut assets = Assets {
            session,
            slots: Vec::new(),
            refused: Vec::new(),
        };
        let mut wanted = HashSet::new();
        for (document, links) in documents {
            for url in assets.mentioned(document, links) {
                if wanted.insert(url.clone()) {
                    assets
                        .session
                        .load(assets.slots.len(), url.clone(), Purpose::Image);
                    let pending = Error::from(ErrorKind::Cancelled).at(&url);
                    assets.slots.push((url, Err(pending)));
                }
            }
        }
        assets
    }

    /// The URLs of a document's first images, up to the limit.
    fn mentioned(&mut self, document: &Document, links: &[Link]) -> Vec<Location> {
        let limit = self.session.options().max_images;
        let (mut urls, mut seen) = (Vec::new(), HashSet::new());
        for link in links.iter().filter(|link| link.is_image) {
            let url = location::resolve(document.source.as_ref(), &link.url)
                .map(Location::without_fragment);
            if !seen.insert(
                url.as_ref()
                    .map_or(&*link.url, Location::identity)
                    .to_owned(),
            ) {
                continue;
            }
            if seen.len() > limit {
                let detail = format!("over {limit} images");
                let error =
                    Error::new(ErrorKind::TooLarge, detail).with_setting(Setting::MaxImages);
                let error = error.worded_for(self.session.options());
                self.refused.push(error.at_link(&document.listing.link));
                break;
            }
            match url {
                Ok(url) => urls.push(url),
                Err(error) => self.refused.push(error),
            }
        }
        urls
    }

    /// Takes all that the session has loaded.
    pub(super) fn advance(&mut self) {
        while let Some((slot, page)) = self.session.take() {
            self.slots[slot].1 = page.map(|page| page.into_bytes());
        }
    }

    /// The images, and why the others are missing.
    pub(super) fn finish(mut self) -> (Vec<Asset>, Vec<Error>) {
        self.advance();
        let mut assets = Vec::new();
        for (url, loaded) in self.slots {
            match loaded.map(|bytes| (extension(&bytes), bytes)) {
                Ok((Some(extension), bytes)) => assets.push(Asset {
                    url,
                    extension,
                    bytes,
                }),
                Ok((None, _)) => self
                    .refused
                    .push(Error::new(ErrorKind::Binary, "not an image of a known type").at(&url)),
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
        [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => "webp",
        [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => "avif",
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "bmp",
        [0, 0, 1, 0, ..] => "ico",
        _ if str::from_utf8(bytes).is_ok_and(is_svg) => "svg",
        _ => return None,
    })
}
