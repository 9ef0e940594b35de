//! Gets the best text for each URL: its own, its Markdown twin's, or its HTML converted.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use super::{Representation, clean, links, pages, source_code};
use crate::fetch::{Error, ErrorKind, Location, Page, Purpose, Session, soft_404};
use crate::index::{FULL, INDEX};
use crate::markdown::sniff;
use crate::{Url, UrlError, html};

pub(super) type Converter = Box<dyn Fn(&str, &Url) -> String + Send + Sync>;

/// A finished text, and where it is from.
#[derive(Clone)]
pub(super) struct Content {
    pub(super) url: Location,
    /// See [`Page::exact`].
    pub(super) exact: Location,
    pub(super) text: Arc<String>,
    pub(super) representation: Representation,
    pub(super) code_extension: Option<&'static str>,
}

/// One URL. Entries and twins share these, so that each is asked for once.
enum Slot {
    /// `waiting` are the pages whose twin it may be.
    Loading {
        is_listed: bool,
        waiting: Vec<usize>,
    },
    /// It is HTML, and `twins` are still to be tried, last first.
    Choosing {
        page: Box<Page>,
        twins: Vec<(Location, Representation)>,
    },
    Done(Result<Content, Error>),
    /// It was only wanted as a twin, and is HTML.
    Discarded,
}

pub(super) struct Loader {
    pub(super) session: Session<usize>,
    pub(super) converter: Option<Converter>,
    pub(super) absolute_links: bool,
    pub(super) splits_pages: bool,
    slots: Vec<Slot>,
    by_url: HashMap<Location, usize>,
}

impl Loader {
    pub(super) fn new(session: Session<usize>) -> Loader {
        Loader {
            session,
            converter: None,
            absolute_links: false,
            splits_pages: false,
            slots: Vec::new(),
            by_url: HashMap::new(),
        }
    }

    /// Starts on a listed URL, and gives its number.
    pub(super) fn list(&mut self, url: Location) -> usize {
        let slot = self.slot(&url);
        match &mut self.slots[slot] {
            Slot::Loading { is_listed, .. } => *is_listed = true,
            state @ Slot::Discarded => {
                *state = Slot::Loading {
                    is_listed: true,
                    waiting: Vec::new(),
                };
                self.session.load(slot, url, Purpose::Text);
            }
            _ => {}
        }
        slot
    }

    /// What became of a listed URL, once that is known.
    pub(super) fn result(&self, slot: usize) -> Option<&Result<Content, Error>> {
        match &self.slots[slot] {
            Slot::Done(result) => Some(result),
            _ => None,
        }
    }

    /// Forgets every result.
    pub(super) fn clear(&mut self) {
        self.slots.clear();
        self.by_url.clear();
    }

    /// Acts on all that the session has loaded.
    pub(super) fn advance(&mut self) {
        while let Some((slot, page)) = self.session.take() {
            let Slot::Loading { is_listed, waiting } =
                mem::replace(&mut self.slots[slot], Slot::Discarded)
            else {
                continue;
            };
            match page {
                Ok(page) if page.is_html() && !is_listed => {}
                Ok(page) if page.is_html() => {
                    self.slots[slot] = Slot::Choosing {
                        twins: twins(&page),
                        page: Box::new(page),
                    };
                    self.choose(slot);
                }
                page => self.slots[slot] = Slot::Done(page.and_then(|page| self.as_served(page))),
            }
            waiting.into_iter().for_each(|page| self.choose(page));
        }
    }

    /// A new slot is `Discarded`, which is to say that it has to be loaded.
    fn slot(&mut self, url: &Location) -> usize {
        *self.by_url.entry(url.clone()).or_insert_with(|| {
            self.slots.push(Slot::Discarded);
            self.slots.len() - 1
        })
    }

    /// Goes on through the twins of an HTML page until one is good or still loading.
    fn choose(&mut self, slot: usize) {
        let Slot::Choosing { page, mut twins } =
            mem::replace(&mut self.slots[slot], Slot::Discarded)
        else {
            return;
        };
        while let Some((url, representation)) = twins.last() {
            let is_new = !self.by_url.contains_key(url);
            let twin = self.slot(url);
            if is_new {
                self.slots[twin] = Slot::Loading {
                    is_listed: false,
                    waiting: Vec::new(),
                };
                self.session.load_next(twin, url.clone(), Purpose::Text);
            }
            match &mut self.slots[twin] {
                Slot::Loading { waiting, .. } => {
                    waiting.push(slot);
                    self.slots[slot] = Slot::Choosing { page, twins };
                    return;
                }
                Slot::Done(Ok(content)) if is_twin(content) => {
                    let content = Content {
                        representation: *representation,
                        ..content.clone()
                    };
                    self.slots[slot] = Slot::Done(Ok(content));
                    return;
                }
                _ => drop(twins.pop()),
            }
        }
        self.slots[slot] = Slot::Done(self.converted(*page));
    }

    fn as_served(&self, page: Page) -> Result<Content, Error> {
        let (url, exact) = (page.location.clone(), page.exact.clone());
        let code_extension = source_code::extension(&page);
        let mut text = clean::normalize(page.into_text()?);
        soft_404::check(&url, &text, None)?;
        // Full text is cleaned page by page later, since a comment may be a page's marker.
        let has_pages = self.splits_pages && pages::of_entry(&url, &text).is_some();
        if code_extension.is_none() && !has_pages {
            text = self.absolute(clean::page(text), Some(&url))?;
        }
        Ok(Content {
            url,
            exact,
            text: Arc::new(text),
            representation: Representation::AsServed,
            code_extension,
        })
    }

    fn converted(&self, page: Page) -> Result<Content, Error> {
        let (url, exact) = (page.location.clone(), page.exact.clone());
        let source = page.into_text()?;
        let text = match &self.converter {
            Some(convert) => self.absolute(
                clean::clean(clean::normalize(convert(&source, url.as_url()))),
                Some(&url),
            )?,
            None => html::to_markdown(&source, url.web()),
        };
        if text.trim().is_empty() {
            return Err(Error::from(ErrorKind::NothingToExtract).at(&url));
        }
        soft_404::check(&url, &text, Some(&source))?;
        Ok(Content {
            url,
            exact,
            text: Arc::new(text),
            representation: Representation::Converted,
            code_extension: None,
        })
    }

    /// `text` with its relative links resolved, if that is asked for and `base` is on the web.
    pub(super) fn absolute(&self, text: String, base: Option<&Location>) -> Result<String, Error> {
        let Some(base) = base.and_then(Location::web).filter(|_| self.absolute_links) else {
            return Ok(text);
        };
        let resolve = |target: &links::Target<'_>| match Url::check(&target.url) {
            Err(UrlError::Relative) => base.join(&target.url).ok().map(String::from),
            _ => None,
        };
        let grown = || {
            Error::new(
                ErrorKind::TooLarge,
                "absolute links make it over eight times as long",
            )
        };
        links::rewrite(&text, resolve).ok_or_else(|| grown().at(base))
    }
}

/// Where the page's Markdown may be, last first. Many sites name their index or full text as the
/// alternate of every page, which is not that page's content.
fn twins(page: &Page) -> Vec<(Location, Representation)> {
    let named = page.related("alternate", 2, |link| {
        link.is_markdown() && !is_site_wide(link.file_name())
    });
    let named = named
        .into_iter()
        .map(|(url, _)| (url, Representation::Alternate));
    let guessed = page.location.twins().map(|url| (url, Representation::Twin));
    let twins = named
        .chain(guessed)
        .filter(|(url, _)| *url != page.location);
    twins.rev().collect()
}

fn is_site_wide(file_name: &str) -> bool {
    [INDEX, FULL].contains(&file_name)
}

/// Servers answer a wrong guess with nothing, with a JSON error, or with a redirect to the index.
fn is_twin(content: &Content) -> bool {
    content.representation == Representation::AsServed
        && !content.text.trim().is_empty()
        && !sniff::is_json(&content.text)
        && !is_site_wide(content.url.file_name())
}
