//! Keeps the entries that are being loaded, and makes a finished text of the answer chosen for each.

use std::collections::HashSet;
use std::sync::Arc;

use super::answers::{Answer, Answers};
use super::choice::Choice;
use super::{Document, Listing, Representation, clean, saved};
use crate::fetch::{Error, ErrorKind, Location, Session};
use crate::index::{Index, Saved, Version};
use crate::judge::Verdict;
use crate::{Url, links};

pub(super) type Converter = Box<dyn Fn(&str, &Url) -> String + Send + Sync>;

/// A finished text, and where it is from.
#[derive(Clone)]
pub(crate) struct Content {
    pub(crate) url: Location,
    /// See [`Page::exact`](crate::fetch::Page::exact).
    pub(crate) exact: Location,
    pub(crate) text: Arc<String>,
    pub(crate) verdict: Verdict,
    pub(crate) representation: Representation,
    pub(crate) code_extension: Option<&'static str>,
    pub(super) versions: Vec<Version>,
}

impl Content {
    pub(super) fn into_document(self, listing: Listing) -> Document {
        Document {
            listing,
            text: Arc::unwrap_or_clone(self.text),
            representation: self.representation,
            source: Some(self.url),
            code_extension: self.code_extension,
            page: None,
            versions: self.versions,
        }
    }
}

struct Entry {
    location: Location,
    name: String,
    result: Option<Result<Content, Error>>,
}

pub(crate) struct Loader {
    answers: Answers,
    converter: Option<Converter>,
    pub(super) absolute_links: bool,
    pub(super) splits_pages: bool,
    /// An export needs every text, even a copy of another, and what a refresh will ask with.
    pub(super) is_for_export: bool,
    /// If the index is that of a collection, all texts come from here.
    saved: Option<Arc<Saved>>,
    /// The export that is being refreshed.
    pub(super) earlier: Option<Arc<Saved>>,
    entries: Vec<Entry>,
}

impl Loader {
    /// `index` is the one whose entries are loaded, if any.
    pub(crate) fn new(session: Session<usize>, index: Option<&Index>) -> Loader {
        let saved = index.and_then(Index::saved).cloned();
        Loader {
            answers: Answers::new(session, index),
            converter: None,
            absolute_links: false,
            splits_pages: saved.as_ref().is_some_and(|it| it.pages.is_some()),
            is_for_export: false,
            saved,
            earlier: None,
            entries: Vec::new(),
        }
    }

    /// Makes it only judge each page: it seeks no twin, and keeps just the start of each text.
    #[cfg(feature = "check")]
    pub(crate) fn only_checking(mut self) -> Loader {
        self.answers.only_checks = true;
        self
    }

    /// Makes it test every page with an unexpected title for being a catch-all, since a page that
    /// is loaded alone has no others to be compared with.
    pub(crate) fn doubting(mut self) -> Loader {
        self.answers.doubts_all = true;
        self
    }

    pub(crate) fn session(&mut self) -> &mut Session<usize> {
        &mut self.answers.session
    }

    pub(crate) fn into_session(self) -> Session<usize> {
        self.answers.session
    }

    pub(super) fn convert_with(&mut self, converter: Converter) {
        self.converter = Some(converter);
        self.answers.keeps_html = true;
    }

    /// The titles and URLs of the only pages of full text to give, if a collection lacks others.
    pub(super) fn saved_pages(&self) -> Option<&HashSet<(String, Option<String>)>> {
        self.saved.as_ref()?.pages.as_ref()
    }

    /// Starts on the entry `name`, and gives its number.
    pub(crate) fn list(&mut self, location: Location, name: &str) -> usize {
        self.entries.push(Entry {
            location,
            name: name.to_owned(),
            result: None,
        });
        self.update(self.entries.len() - 1);
        self.entries.len() - 1
    }

    /// What became of an entry, once that is known. It is final when nothing is loading any more.
    pub(crate) fn result(&self, number: usize) -> Option<&Result<Content, Error>> {
        self.entries[number].result.as_ref()
    }

    /// Forgets every result.
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.answers.clear();
    }

    /// Acts on all that the session has loaded.
    pub(crate) fn advance(&mut self) {
        while let Some(concerned) = self.answers.advance(self.splits_pages, self.absolute_links) {
            concerned.into_iter().for_each(|number| self.update(number));
        }
    }

    fn update(&mut self, number: usize) {
        self.entries[number].result = self.load(number);
    }

    /// `None` while a reply that the entry needs is loading.
    fn load(&mut self, number: usize) -> Option<Result<Content, Error>> {
        let Entry { location, name, .. } = &self.entries[number];
        let entry = (number, name.as_str());
        if let Some(saved) = &self.saved {
            return Some(self.saved_content(saved, location));
        }
        if let Some(earlier) = &self.earlier
            && let Some(Ok(copy)) = earlier.entry(location)
            && saved::is_current(&mut self.answers, entry, location, copy)?
        {
            return Some(self.saved_content(earlier, location));
        }
        let mut choice = Choice {
            answers: &mut self.answers,
            entry,
            has_converter: self.converter.is_some(),
        };
        Some(choice.of(location)?.and_then(|(answer, how)| {
            let mut content = self.finish(&answer, how)?;
            if self.is_for_export {
                content.versions = saved::versions(self.answers.answer(location), &answer, how);
            }
            Ok(content)
        }))
    }

    fn finish(&self, answer: &Answer, representation: Representation) -> Result<Content, Error> {
        let (place, mut text) = (&answer.location, answer.text.clone());
        let html = answer.html.as_ref().map_err(Error::clone)?;
        let converter = self.converter.as_ref().filter(|_| answer.verdict.is_html());
        if let Some(convert) = converter {
            text = Arc::new(clean::clean(clean::normalize(convert(
                html,
                place.as_url(),
            ))));
            if text.trim().is_empty() {
                return Err(Error::from(ErrorKind::NothingToExtract).at(place));
            }
        }
        let has_relative_links = converter.is_some() || !answer.verdict.is_html();
        if self.absolute_links && has_relative_links && answer.is_cleaned {
            text = Arc::new(self.absolute(Arc::unwrap_or_clone(text), Some(place))?);
        }
        Ok(Content {
            url: place.clone(),
            exact: answer.exact.clone(),
            text,
            verdict: answer.verdict,
            representation,
            code_extension: answer.code_extension,
            versions: Vec::new(),
        })
    }

    /// `text` with its relative links resolved, if that is asked for and `base` is on the web.
    pub(super) fn absolute(&self, text: String, base: Option<&Location>) -> Result<String, Error> {
        let Some(base) = base.and_then(Location::web).filter(|_| self.absolute_links) else {
            return Ok(text);
        };
        let grown = || {
            Error::new(
                ErrorKind::TooLarge,
                "absolute links make it over eight times as long",
            )
        };
        links::absolute(&text, base).ok_or_else(|| grown().at(base))
    }
}

/// The Markdown of a page as a document has it.
pub(crate) fn cleaned(markdown: String) -> String {
    clean::page(clean::normalize(markdown))
}
