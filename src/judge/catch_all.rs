//! Finds out whether a server gives one page for every path, where the page itself does not say so.
//!
//! A page comes under suspicion by its title, its size, a redirect, or because another address gave
//! it too. It is then compared with the answer for a made-up address.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use super::words::{self, Words};
use super::{Asked, Verdict, address, title};
use crate::fetch::{Error, ErrorKind, Location, location};

/// A file name that no site has.
pub(crate) const MADE_UP: &str = "no-such-page-7f3a9c";

/// The most bytes of a page that is only a few lines.
const TINY: usize = 400;
/// An error page in words that we do not know most likely has one of these.
const DENIALS: &str = "no not t nothing nowhere never cannot unknown invalid missing lost gone wrong \
    sorry oops whoops error 404 nicht nichts keine pas aucun não non niet nie не нет 不 没 沒 ん";

/// What is kept of a page, to compare it with others.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// Equal for two copies of a page.
    pub(crate) fingerprint: u64,
    /// It is titled like a home page, or a redirect led to it, or it is a few words of denial.
    is_odd: bool,
    /// It is the home page and was asked for as such, or its title is the one that was expected.
    is_expected: bool,
    pub(crate) has_title: bool,
    pub(crate) length: usize,
}

impl Sample {
    /// `found` is where the request ended, and `site` is the title of the index.
    pub(crate) fn of(
        (verdict, text): (Verdict, &str),
        asked: &Asked<'_>,
        found: &Location,
        site: &str,
    ) -> Sample {
        let title = title(text);
        let is_expected = !matches!(verdict, Verdict::Markdown | Verdict::Html)
            || found.is_file()
            || title.is_some_and(|title| asked.topic().is_named_by(title))
            || address::is_home(asked.location, asked.index);
        let is_generic = title.is_some_and(|title| is_home_title(title, site)) || is_denial(text);
        let has_moved = || title.is_some() && address::has_moved(asked.location, found);
        Sample {
            fingerprint: fingerprint(verdict, text, is_generic),
            is_odd: !is_expected && (is_generic || has_moved()),
            length: text.len(),
            is_expected,
            has_title: title.is_some(),
        }
    }

    /// Whether it should be compared. It `stands_out` if something else speaks against it.
    pub(crate) fn is_suspect(&self, stands_out: bool) -> bool {
        self.is_odd || stands_out && !self.is_expected
    }

    /// Whether it is only a few lines, on a site whose `longest` page is far longer.
    pub(crate) fn is_tiny_beside(&self, longest: usize) -> bool {
        self.length <= TINY && longest > 5 * TINY
    }
}

/// An address like `page` at which its site has nothing: beside `index` if the page lies beneath
/// that, else at the root.
pub(crate) fn made_up(page: &Location, index: Option<&Location>) -> Location {
    let index = index.filter(|index| page.path_beneath(index).is_some());
    let directory = index.map_or("/", |index| location::directory(index.as_url()));
    let extension = if page.is_markdown() { ".md" } else { "" };
    let path = format!("{directory}{MADE_UP}{extension}");
    page.as_url().with_path(&path).into()
}

/// The failure of a page that the made-up address gave too.
pub(crate) fn error(page: &Location) -> Error {
    Error::new(
        ErrorKind::Absent,
        "the server gives this same page for any path",
    )
    .at(page)
}

fn is_denial(text: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| DENIALS.split(' ').collect());
    text.len() <= TINY && Words::of(text).iter().any(|word| ALL.contains(word))
}

fn is_home_title(title: &str, site: &str) -> bool {
    let title = words::parts(title).next().unwrap_or_default();
    let mut starts = ["home", "homepage", "welcome", site].into_iter();
    starts.any(|start| words::starts_with(title, start)) || words::starts_with(site, title)
}

/// A page that `is_generic` may repeat the path that was asked for, or show a request's number or time.
fn fingerprint(verdict: Verdict, text: &str, is_generic: bool) -> u64 {
    let mut hasher = DefaultHasher::new();
    if verdict == Verdict::Html || is_generic {
        let is_number = |run: &str| run.len() >= 8 && run.contains(|c: char| c.is_ascii_digit());
        let varies =
            |run: &str| is_generic && run.is_ascii() && (run.contains('/') || is_number(run));
        // Conversion resolves links against the page's address, so only the words are the same.
        let runs = text.split_ascii_whitespace().filter(|run| !varies(run));
        let words = runs.flat_map(words::split).take(200);
        words.for_each(|word| hasher.write_u64(words::hash(word)));
    } else {
        // The length and three samples tell pages apart without reading them whole.
        let (bytes, sample) = (text.as_bytes(), text.len().min(48));
        let starts = [0, (text.len() - sample) / 2, text.len() - sample];
        (
            text.len(),
            starts.map(|start| &bytes[start..start + sample]),
        )
            .hash(&mut hasher);
    }
    hasher.finish()
}
