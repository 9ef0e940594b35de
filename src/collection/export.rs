//! The state machine of an export: first the documents, then their images.

use std::fmt;

use super::Snapshot;
use super::assets::Assets;
use crate::expand::Expansion;
use crate::fetch::{Error, ErrorKind, Machine, Response, Step};

/// The [`Machine`] that loads everything for a collection. It writes nothing: see [`Snapshot::write`].
#[must_use]
pub struct Export {
    /// Exactly one of these two is there.
    documents: Option<Expansion>,
    images: Option<(Snapshot, Assets)>,
}

impl Export {
    /// Prepares to load what `expansion` selects, and the images in it.
    ///
    /// `## Optional` is included, unless `expansion` says otherwise or selects sections. If its
    /// index is [in a folder](crate::index::Index::in_folder), no request goes to the web.
    pub fn new(expansion: Expansion) -> Export {
        let expansion = match expansion.index.is_in_folder() {
            true => expansion.confined(),
            false => expansion,
        };
        Export {
            documents: Some(expansion.optional_by_default()),
            images: None,
        }
    }

    /// Like [`new`](Self::new), for an index with a URL whose site is in a
    /// [`Folder`](crate::fetch::Folder::at). What lies outside the index's directory is denied, so
    /// with that folder as the fetcher no request goes to the web.
    pub fn from_folder(expansion: Expansion) -> Export {
        Export::new(expansion.confined())
    }
}

fn start_images(documents: Expansion) -> (Snapshot, Assets) {
    let (context, session) = documents.into_parts();
    let snapshot = Snapshot::new(context);
    let assets = Assets::new(session, snapshot.context.documents().zip(&snapshot.links));
    (snapshot, assets)
}

impl Machine for Export {
    type Output = Snapshot;

    fn step(&mut self) -> Step {
        match self.documents.as_mut().map(Machine::step) {
            Some(Step::Done) => self.images = self.documents.take().map(start_images),
            Some(step) => return step,
            None => {}
        }
        self.images.as_mut().map_or(Step::Done, |(_, assets)| {
            assets.advance();
            assets.session.step()
        })
    }

    fn receive(&mut self, id: u64, result: Result<Response, Error>) {
        if let Some(documents) = &mut self.documents {
            documents.receive(id, result);
        } else if let Some((_, assets)) = &mut self.images {
            assets.session.receive(id, result);
        }
    }

    fn finish(self) -> Snapshot {
        match (self.documents, self.images) {
            (Some(documents), _) => Snapshot {
                missing_images: vec![ErrorKind::Cancelled.into()],
                ..Snapshot::new(documents.finish())
            },
            (None, Some((snapshot, assets))) => {
                let (assets, missing_images) = assets.finish();
                Snapshot {
                    assets,
                    missing_images,
                    ..snapshot
                }
            }
            (None, None) => unreachable!("the images start when the documents end"),
        }
    }
}

impl fmt::Debug for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export")
            .field("documents", &self.documents)
            .finish_non_exhaustive()
    }
}
