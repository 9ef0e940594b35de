//! One page of a file.

use std::borrow::Cow;
use std::fmt;

use super::lines;

/// A page of a [`FullText`](super::FullText). It borrows from the file.
#[derive(Clone, PartialEq, Eq)]
pub struct Page<'a> {
    pub(super) title: Option<Cow<'a, str>>,
    pub(super) url: Option<Cow<'a, str>>,
    pub(super) description: Option<Cow<'a, str>>,
    pub(super) line: usize,
    pub(super) text: &'a str,
    pub(super) raw: &'a str,
}

impl<'a> Page<'a> {
    /// The title in the page's marker, or else the text of its first H1.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The URL in the page's marker, as written. It may be relative. The path of a source file,
    /// such as `docs/a.md`, is not a URL.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// The description in the page's marker.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The line where the page's marker starts, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The page's content, without its marker and the blank lines and separators around it. Where
    /// a file has only H1s to go by, the H1 is part of the content.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Everything from the start of this page to the start of the next. The file's
    /// [`header`](super::FullText::header) and these together are the file, byte for byte.
    pub fn raw(&self) -> &'a str {
        self.raw
    }

    /// The page as a document of its own: its [`text`](Self::text), under its title as an H1
    /// unless the text starts with an H1.
    pub fn markdown(&self) -> Cow<'a, str> {
        let has_h1 = matches!(lines::heading(self.text, 0), Some((1, ..)));
        match self.title().filter(|_| !has_h1) {
            Some(title) if self.text.is_empty() => format!("# {title}").into(),
            Some(title) => format!("# {title}\n\n{}", self.text).into(),
            None => self.text.into(),
        }
    }
}

impl fmt::Debug for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page")
            .field("title", &self.title)
            .field("url", &self.url)
            .field("line", &self.line)
            .field("text", &self.text)
            .finish_non_exhaustive()
    }
}
