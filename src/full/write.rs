//! Writes pages so that [`split`](super::split) reads the same pages back.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::field::is_url;
use super::scan::scan;
use super::{counted, lines};
use crate::markdown::block::open_fence;
use crate::markdown::body::after_front_matter;

/// What stands above a page's text. Each value is written on one line.
#[derive(Clone, Copy, Default)]
pub(crate) struct Head<'a> {
    pub(crate) title: &'a str,
    pub(crate) url: Option<&'a str>,
    pub(crate) description: Option<&'a str>,
}

/// Writes an `llms-full.txt` in the most common layout: `# Title`, `Source: URL`, the text.
///
/// No text is changed. One that could be misread, because it holds a marker or leaves a fence
/// open, gets a comment that counts its lines.
pub(crate) struct Writer<W> {
    out: W,
    is_empty: bool,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(out: W) -> Self {
        Writer {
            out,
            is_empty: true,
        }
    }

    /// Writes the file's title and summary. Call it first, if at all.
    pub(crate) fn header(&mut self, title: Option<&str>, summary: Option<&str>) -> fmt::Result {
        if let Some(title) = title {
            self.heading("#", title)?;
        }
        let Some(summary) = summary else {
            return Ok(());
        };
        self.gap()?;
        writeln!(self.out, "> {}", summary.replace(['\n', '\r'], "\n> "))
    }

    /// Writes a section's heading. The page before it must have been written as `is_last`.
    pub(crate) fn section(&mut self, name: &str) -> fmt::Result {
        self.heading("##", name)
    }

    /// Writes text that belongs to no page, after the header or a section's heading.
    pub(crate) fn prose(&mut self, text: &str) -> fmt::Result {
        let text = lines::trim(text);
        if text.is_empty() {
            return Ok(());
        }
        self.gap()?;
        match is_plain(text) {
            true => writeln!(self.out, "{text}"),
            false => self.counted(text),
        }
    }

    /// Writes a page. An H1 at the start of `text` that repeats the title is left out. `is_last`
    /// says that something other than a page follows, so that the page's end has to be stated.
    pub(crate) fn page(&mut self, head: Head<'_>, text: &str, is_last: bool) -> fmt::Result {
        let title = one_line(head.title);
        let text = without_title(lines::trim(text), &title);
        let text = lines::trim(&text);
        self.heading("#", &title)?;
        let [url, description] =
            [head.url, head.description].map(|it| it.map(one_line).filter(|it| !it.is_empty()));
        if let Some(url) = &url {
            writeln!(self.out, "Source: {url}")?;
        }
        if let Some(description) = &description {
            writeln!(self.out, "> {description}")?;
        }
        let is_usual = !title.is_empty()
            && url.is_some_and(|url| is_url(&url))
            && description.is_none_or(|it| !it.starts_with("[!"));
        match text {
            _ if is_last || !is_usual || !is_plain(text) => self.counted(text),
            "" => Ok(()),
            _ => writeln!(self.out, "\n{text}"),
        }
    }

    fn heading(&mut self, marks: &str, text: &str) -> fmt::Result {
        self.gap()?;
        match &*one_line(text) {
            "" => writeln!(self.out, "{marks}"),
            // Without a closing `#`, the text's own would be read as one.
            text if text.ends_with('#')
                && text
                    .trim_end_matches('#')
                    .chars()
                    .last()
                    .is_none_or(char::is_whitespace) =>
            {
                writeln!(self.out, "{marks} {text} #")
            }
            text => writeln!(self.out, "{marks} {text}"),
        }
    }

    fn counted(&mut self, text: &str) -> fmt::Result {
        let (open, close) = (counted::OPEN, counted::CLOSE);
        if text.is_empty() {
            return writeln!(self.out, "{open}0{close}");
        }
        let count = lines::count(text) + 2;
        writeln!(self.out, "{open}{count}{close}\n\n{text}")?;
        // For any other reader, an open fence would swallow all that follows.
        open_fence(text).map_or(Ok(()), |fence| writeln!(self.out, "{fence}"))
    }

    fn gap(&mut self) -> fmt::Result {
        match std::mem::take(&mut self.is_empty) {
            true => Ok(()),
            false => self.out.write_char('\n'),
        }
    }
}

/// `text` without an H1 that repeats `title`, at its start or after its front matter.
fn without_title<'a>(text: &'a str, title: &str) -> Cow<'a, str> {
    let start = after_front_matter(text, 0).map_or(0, |end| lines::skip_blank(text, end));
    match lines::heading(text, start) {
        Some((1, h1, next)) if h1.eq_ignore_ascii_case(title) => {
            let rest = &text[lines::skip_blank(text, next)..];
            if start == 0 {
                rest.into()
            } else {
                [&text[..start], rest].concat().into()
            }
        }
        _ => text.into(),
    }
}

/// Whether `text` cannot be misread, wherever it stands.
fn is_plain(text: &str) -> bool {
    scan(text, 0, true).is_plain && lines::before_rule(text).is_none()
}

fn one_line(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    match text.contains(['\n', '\r']) {
        true => text.replace(['\n', '\r'], " ").into(),
        false => text.into(),
    }
}

/// Whether `text` has the counts of a [`Writer`], which are lost if its comments are removed.
pub(crate) fn has_counts(text: &str) -> bool {
    text.contains(counted::OPEN)
}
