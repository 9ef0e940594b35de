//! The state machine of an export: first the documents, then their images.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::assets::Assets;
use super::contents::Contents;
use super::replace::Earlier;
use super::{Snapshot, WriteError, names};
use crate::expand::Expansion;
use crate::fetch::{Error, ErrorKind, Machine, Response, Step};
use crate::index::Saved;

/// The [`Machine`] that loads everything for a collection. It writes nothing: see [`Snapshot::write`].
#[must_use]
pub struct Export {
    /// Exactly one of these two is there.
    documents: Option<Expansion>,
    images: Option<(Contents, Assets)>,
    earlier: Option<Arc<Saved>>,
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
            documents: Some(expansion.for_export()),
            images: None,
            earlier: None,
        }
    }

    /// Like [`new`](Self::new), for an index with a URL whose site is in a
    /// [`Folder`](crate::fetch::Folder::at). What lies outside the index's directory is denied, so
    /// with that folder as the fetcher no request goes to the web.
    pub fn from_folder(expansion: Expansion) -> Export {
        Export::new(expansion.confined())
    }

    /// Makes it a [refresh](super#replacing-and-refreshing) of the earlier export in `parent`, if
    /// there is one: it downloads only what the server says has changed. Call this before the
    /// first step, and finish with [`Snapshot::replace`].
    ///
    /// # Errors
    ///
    /// If the folder is one that may not be replaced, so that no request is made in vain.
    pub fn refresh(mut self, parent: impl AsRef<Path>) -> Result<Export, WriteError> {
        if let Some(expansion) = &mut self.documents {
            let folder = parent.as_ref().join(names::folder(&expansion.index));
            self.earlier = Earlier::open(&folder, &expansion.index)?.map(|it| Arc::new(it.load()));
            expansion.refresh(self.earlier.clone());
        }
        Ok(self)
    }

    fn start_images(&mut self) {
        self.images = self.documents.take().map(|documents| {
            let (context, session) = documents.into_parts();
            let contents = Contents::new(context);
            let documents = contents.context.documents().zip(&contents.links);
            let saved = contents.context.index.saved().map(|it| &**it);
            let assets = Assets::new(session, documents, saved, self.earlier.take());
            (contents, assets)
        });
    }
}

impl Machine for Export {
    type Output = Snapshot;

    fn step(&mut self) -> Step {
        match self.documents.as_mut().map(Machine::step) {
            Some(Step::Done) => self.start_images(),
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
        Snapshot(match (self.documents, self.images) {
            (Some(documents), _) => Contents {
                missing_images: vec![ErrorKind::Cancelled.into()],
                ..Contents::new(documents.finish())
            },
            (None, Some((contents, assets))) => {
                let (assets, missing_images) = assets.finish();
                Contents {
                    assets,
                    missing_images,
                    ..contents
                }
            }
            (None, None) => unreachable!("the images start when the documents end"),
        })
    }
}

impl fmt::Debug for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export")
            .field("documents", &self.documents)
            .finish_non_exhaustive()
    }
}
