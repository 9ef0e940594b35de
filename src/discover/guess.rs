//! Tells a guessed index from what servers give for any path: the start page's text, or a catch-all.

use crate::Url;
use crate::fetch::{Error, ErrorKind, Page, location};
use crate::index::{Index, Method};
use crate::judge::catch_all::MADE_UP;
use crate::judge::{self, evidence};

use super::places::Place;

/// The page that discovery started from.
pub(super) struct StartPage {
    /// After its redirects, if it has loaded.
    pub(super) url: Url,
    pub(super) page: Option<Page>,
}

impl StartPage {
    /// Fails if `index`, found at `place`, is a guess that its content does not bear out. `control`
    /// is what the place's [made-up neighbour](control) gave, if that was an index too.
    pub(super) fn check(
        &self,
        place: &Place,
        index: &Index,
        control: Option<&Index>,
    ) -> Result<(), Error> {
        let doc = index.document();
        if !is_in_doubt(place, index) {
            return Ok(());
        }
        let directory = location::directory(&place.url).trim_end_matches('/');
        let is_below = !directory.is_empty() && directory == self.url.path().trim_end_matches('/');
        let page = self
            .page
            .as_ref()
            .filter(|page| !judge::may_be_index(&page.location));
        let says_the_same = |page: &Page| match page.html() {
            Some(html) => {
                is_below && {
                    let content = crate::html::to_markdown(&html, None);
                    !content.is_empty() && evidence::is_twin(&content, doc.source())
                }
            }
            None => page.text() == Some(doc.source()),
        };
        let fault = if is_below && doc.entries().len() == 0 && !index.is_full() {
            "it has no entries, and lies below the page itself"
        } else if page.is_some_and(says_the_same) {
            "it is the text of the page itself"
        } else if control.is_some_and(|control| control.document() == doc) {
            "the server gives this same text for any path"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::NotAnIndex, fault).at(&place.url))
    }
}

/// Whether `index` was only guessed to be at `place`, and does not look like one.
pub(super) fn is_in_doubt(place: &Place, index: &Index) -> bool {
    let (doc, base) = (index.document(), place.url.clone().into());
    let is_renamed = index.base().is_some_and(|it| !judge::may_be_index(it));
    let lists_its_own = || {
        let mut pages = doc.entries().filter_map(|it| index.resolve(it.url()).ok());
        pages.any(|page| page.path_beneath(&base).is_some())
    };
    match place.method {
        Method::Root | Method::WellKnown => is_renamed || doc.entries().len() == 0,
        Method::Directory => is_renamed || !judge::is_list(doc, 0) || !lists_its_own(),
        _ => false,
    }
}

/// An address beside `place` at which there is nothing.
pub(super) fn control(place: &Place) -> Url {
    let directory = location::directory(&place.url);
    place.url.with_path(&format!("{directory}{MADE_UP}.txt"))
}
