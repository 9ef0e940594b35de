//! A preview of a site that answers in the place of the published one.

use super::location::{directory, path_beneath};
use crate::Url;

/// Each URL stands for its directory. Machines see only the published URLs; a session changes them
/// on the way out, and changes redirects back.
#[derive(Clone)]
pub(super) struct Preview {
    pub(super) published: Url,
    /// With its credentials.
    pub(super) preview: Url,
}

impl Preview {
    /// Where the preview has the resource that is published at `url`.
    pub(super) fn url_for(&self, url: &Url) -> Option<Url> {
        moved(url, &self.published, &self.preview).map(Url::without_credentials)
    }

    /// The published URL of what a redirect to `target` leads to, if the preview makes that
    /// redirect at the resource that is published at `from`.
    pub(super) fn redirect(&self, from: &Url, target: &str) -> Option<Url> {
        let to = self.url_for(from)?.join(target).ok()?;
        Some(moved(&to, &self.preview, &self.published).unwrap_or(to))
    }
}

/// `url` in the directory of `to`, if it lies in that of `from`.
fn moved(url: &Url, from: &Url, to: &Url) -> Option<Url> {
    let path = path_beneath(from, url)?;
    // One directory may lie inside the other, as `/pull/7/` does in `/`.
    if path_beneath(to, url).is_some_and(|rest| rest.len() < path.len()) {
        return None;
    }
    let (mark, query) = url.query().map_or(("", ""), |query| ("?", query));
    Some(to.with_path(&[directory(to), path, mark, query].concat()))
}
