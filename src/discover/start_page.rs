//! Tells an index from the start page's own text, which some servers give for any path below it.

use crate::Url;
use crate::fetch::{Error, ErrorKind, Page, location};
use crate::index::{Index, Method};
use crate::judge::{self, evidence};

use super::places::Place;

/// The page that discovery started from.
pub(super) struct StartPage {
    /// After its redirects, if it has loaded.
    pub(super) url: Url,
    pub(super) page: Option<Page>,
}

impl StartPage {
    /// Fails if `index`, found at the guessed `place`, does not bear the guess out.
    pub(super) fn check(&self, place: &Place, index: &Index) -> Result<(), Error> {
        let doc = index.document();
        let is_guess = matches!(
            place.method,
            Method::Directory | Method::Root | Method::WellKnown
        );
        if !is_guess || judge::is_list(doc, 0) {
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
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::NotAnIndex, fault).at(&place.url))
    }
}
