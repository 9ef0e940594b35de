//! What an export has loaded, and how it is written.

use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::replace::{Changes, Earlier};
use super::staging::Staging;
use super::{OnCollision, WriteError, checksums, layout, names};
use crate::Url;
use crate::expand::Context;
use crate::fetch::{Error, ErrorKind};

/// The documents and images that an [`Export`](super::Export) has loaded, ready to be written.
#[derive(Clone, Debug)]
#[must_use]
pub struct Snapshot(pub(super) Contents);

impl Snapshot {
    /// The documents as they were loaded, and the entries that failed.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Why some images are not included. The links to them lead to the web.
    pub fn missing_images(&self) -> &[Error] {
        &self.0.missing_images
    }

    /// Those of the [`missing_images`](Self::missing_images) that a second try or a higher limit
    /// could bring from the index's own origin.
    pub fn image_outages(&self) -> impl Iterator<Item = &Error> {
        let own = self.context().own_origins();
        let is_own = move |url: Url| own.iter().any(|own| own.authority() == url.authority());
        self.missing_images().iter().filter(move |error| {
            let url = error.location().and_then(|at| Url::parse(at).ok());
            error.is_mendable() && url.is_none_or(&is_own)
        })
    }

    /// Whether it can be taken as whole: its context [is](Context::is_complete), and there are no
    /// [`image_outages`](Self::image_outages).
    pub fn is_complete(&self) -> bool {
        self.context().is_complete() && self.image_outages().next().is_none()
    }

    /// Writes the folder `NAME-llms` into `parent`, which is created if need be, and returns its path.
    ///
    /// # Errors
    ///
    /// See [`WriteError`]. The folder appears whole or not at all.
    pub fn write(
        &self,
        parent: impl AsRef<Path>,
        on_collision: OnCollision,
    ) -> Result<PathBuf, WriteError> {
        let publish = match on_collision {
            OnCollision::Fresh => Staging::publish_fresh,
            OnCollision::Fail => Staging::publish,
            OnCollision::Replace => return self.replace(parent).map(|changes| changes.folder),
        };
        self.check_writable()?;
        let staging = Staging::new(parent.as_ref(), &names::folder(&self.context().index))?;
        layout::write(&self.0, &staging)?;
        publish(staging)
    }

    /// Like [`write`](Self::write) with [`OnCollision::Replace`], but says what has changed.
    ///
    /// # Errors
    ///
    /// See [`WriteError`]. After an error, the earlier export is as it was.
    pub fn replace(&self, parent: impl AsRef<Path>) -> Result<Changes, WriteError> {
        self.check_writable()?;
        let index = &self.context().index;
        let name = names::folder(index);
        let folder = parent.as_ref().join(&name);
        let earlier = Earlier::open(&folder, index)?;
        let (merged, old) = earlier
            .as_ref()
            .and_then(|it| it.carry_over(&self.0))
            .unzip();
        let staging = Staging::new(parent.as_ref(), &name)?;
        let (manifest, sums) = layout::write(merged.as_ref().unwrap_or(&self.0), &staging)?;
        let sums = checksums::by_path(&sums);
        let changes = match &earlier {
            Some(earlier) => earlier.compare(&manifest, &sums)?,
            None => Changes {
                added: manifest.documents.len(),
                ..Changes::default()
            },
        };
        match earlier {
            Some(earlier) if earlier.is_identical(&sums) => {}
            Some(_) => staging.replace()?,
            None => {
                // Only an empty folder can be removed in this way.
                let _ = std::fs::remove_dir(&folder);
                staging.publish()?;
            }
        }
        let old = old.unwrap_or_default();
        Ok(Changes {
            folder,
            old,
            ..changes
        })
    }

    fn check_writable(&self) -> Result<(), WriteError> {
        let failures = self.context().failures.iter().map(|it| &it.error);
        let mut errors = failures.chain(self.missing_images());
        if errors.any(|error| error.kind() == ErrorKind::Cancelled) {
            return Err(WriteError::Cancelled);
        }
        self.context()
            .documents()
            .next()
            .map(drop)
            .ok_or(WriteError::Empty)
    }
}
