//! The one function that says what a response is.

use super::notice::{self, Notice, Redirect};
use super::words::Words;
use super::{Topic, address, title};
use crate::fetch::{Error, ErrorKind, Location, Page};
use crate::index::{FULL, INDEX};
use crate::markdown::sniff;
use crate::{LlmsTxt, full, html, parse_lenient};

/// What a request was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Index,
    FullText,
    /// Whatever a link leads to.
    Page,
}

/// A request, as far as it bears on what the response is.
#[derive(Clone, Copy)]
pub(crate) struct Asked<'a> {
    pub(crate) wanted: Wanted,
    /// Before any redirect.
    pub(crate) location: &'a Location,
    /// The name of the entry that links there, or nothing.
    pub(crate) name: &'a str,
    /// The index that links there. The page in its directory is a home page.
    pub(crate) index: Option<&'a Location>,
}

impl Asked<'_> {
    pub(crate) fn topic(&self) -> Topic<'_> {
        Topic::new(self.name, self.location.as_url().path())
    }
}

/// A response that is no error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Index,
    FullText,
    /// Markdown, or any other text that is used as it is.
    Markdown,
    Html,
    /// HTML that has no content until a script draws it.
    Shell,
}

impl Verdict {
    pub(crate) fn is_html(self) -> bool {
        matches!(self, Verdict::Html | Verdict::Shell)
    }
}

/// What `page` is, and its text: taken out of the page, or converted if it is HTML. A sign-in wall,
/// an error page and an empty body are errors, and so is anything but the index that was wanted.
pub(crate) fn judge(page: &mut Page, asked: &Asked<'_>) -> Result<(Verdict, String), Error> {
    let judged = match page.html() {
        _ if page.is_blank() => Err(Error::new(ErrorKind::Empty, "the body is empty")),
        Some(source) => of_html(page, &source, asked),
        None => page.take_text().and_then(|text| of_text(page, text, asked)),
    };
    judged.map_err(|error| error.at(&page.location))
}

/// Whether `doc` can serve as an index or, if `is_full`, as full text.
pub(crate) fn check_index(doc: &LlmsTxt, is_full: bool) -> Result<(), Error> {
    let is_bare = doc.title().is_none() && doc.entries().len() == 0;
    let fault = match doc.foreign() {
        Some(foreign) => format!("this is {}", foreign.description()),
        None if doc.source().trim().is_empty() => "it is empty".to_owned(),
        None if is_bare && !is_full => "it has no title and no links".to_owned(),
        None => return Ok(()),
    };
    Err(Error::new(ErrorKind::NotAnIndex, fault))
}

/// Whether entries make up at least a third of `doc` from its byte `from` on.
pub(crate) fn is_list(doc: &LlmsTxt, from: usize) -> bool {
    let listed: usize = doc.entries().map(|entry| entry.span().len()).sum();
    listed > 0 && 3 * listed + from >= doc.source().len()
}

/// Whether `doc` is an index, given where it was asked for and where it was found.
pub(crate) fn is_index(places: [&Location; 2], doc: &LlmsTxt) -> bool {
    let names = places.map(Location::file_name);
    // Such a name announces an index, which may open with a long introduction.
    let first = doc
        .all_sections()
        .next()
        .filter(|_| names[0].starts_with("llms"));
    names.contains(&INDEX) || is_list(doc, first.map_or(0, |first| first.span().start))
}

/// Whether a link to `location` may lead to an index or to full text. Other links lead to pages.
pub(crate) fn may_be_index(location: &Location) -> bool {
    let name = location.file_name();
    name.ends_with(".txt") || name.starts_with("llms")
}

fn of_html(page: &Page, source: &str, asked: &Asked<'_>) -> Result<(Verdict, String), Error> {
    let markdown = html::to_markdown(source, page.location.web());
    let notice = notice::of_html(source, &markdown, &asked.topic());
    check_wall(page, source, &markdown, asked)?;
    match notice {
        Some(Notice::SignIn) if !page.location.is_file() => Err(error(Notice::SignIn)),
        _ if asked.wanted != Wanted::Page => Err(ErrorKind::Html.into()),
        Some(Notice::Shell) => Ok((Verdict::Shell, String::new())),
        Some(notice) if !page.location.is_file() => Err(error(notice)),
        _ => check_redirect(page, &markdown, asked).map(|()| (Verdict::Html, markdown)),
    }
}

fn of_text(page: &Page, text: String, asked: &Asked<'_>) -> Result<(Verdict, String), Error> {
    // No server stands between a folder and its reader, so a file holds what its author meant.
    let is_served = !page.location.is_file();
    let notice = notice::of_text(&text, &asked.topic()).filter(|_| is_served);
    let is_page = asked.wanted == Wanted::Page && !may_be_index(asked.location);
    check_wall(page, "", &text, asked)?;
    if is_served && asked.wanted == Wanted::Page {
        check_json(&text, asked.location)?;
    }
    check_redirect(page, &text, asked)?;
    if !is_page {
        return of_index(page, text, notice, asked);
    }
    match notice {
        Some(notice) => Err(error(notice)),
        None if page.location.file_name().starts_with("llms")
            && page.location.file_name().ends_with(".txt") =>
        {
            Err(absent("it redirects to the site's index"))
        }
        None => Ok((Verdict::Markdown, text)),
    }
}

fn of_index(
    page: &Page,
    text: String,
    notice: Option<Notice>,
    asked: &Asked<'_>,
) -> Result<(Verdict, String), Error> {
    let names = [asked.location.file_name(), page.location.file_name()];
    let is_full =
        asked.wanted == Wanted::FullText || names.contains(&FULL) || full::is_full_text(&text);
    let doc = parse_lenient(text).map_err(|error| Error::new(ErrorKind::TooLarge, error))?;
    // An error page may suggest other pages, but it says what it is above them.
    let first = doc.entries().next().map(|entry| entry.span().start);
    let says_so =
        |end| notice::of_text(&doc.source()[..end], &asked.topic()) == Some(Notice::NotFound);
    let lists = first.is_some();
    if let Some(notice) = notice.filter(|_| first.is_none_or(says_so)) {
        return Err(error(notice));
    }
    let is_valid = check_index(&doc, is_full);
    let verdict = match asked.wanted {
        Wanted::Page if is_valid.is_err() => Verdict::Markdown,
        _ if is_full => is_valid.map(|()| Verdict::FullText)?,
        Wanted::Page if is_index([asked.location, &page.location], &doc) => Verdict::Index,
        Wanted::Page => Verdict::Markdown,
        _ if !lists && may_be_index(asked.location) && !may_be_index(&page.location) => {
            let detail = "it redirects to a page without entries";
            return Err(Error::new(ErrorKind::NotAnIndex, detail));
        }
        _ => is_valid.map(|()| Verdict::Index)?,
    };
    Ok((verdict, doc.into()))
}

fn check_wall(page: &Page, html: &str, markdown: &str, asked: &Asked<'_>) -> Result<(), Error> {
    let (from, to) = (asked.location, &page.exact);
    let signs = || Redirect {
        names_sign_in: address::leads_to_sign_in(from, to),
        has_way_back: address::has_way_back(from, to),
    };
    let is_elsewhere = address::has_moved(from, to) || from.as_url().host() != to.as_url().host();
    let is_page = !html.is_empty() || !may_be_index(to);
    match is_elsewhere
        && is_page
        && !to.is_file()
        && notice::is_wall(html, markdown, &asked.topic(), signs())
    {
        true => Err(error(Notice::SignIn)),
        false => Ok(()),
    }
}

/// Many servers redirect every unknown path to the home page.
fn check_redirect(page: &Page, markdown: &str, asked: &Asked<'_>) -> Result<(), Error> {
    let is_expected = || title(markdown).is_some_and(|title| asked.topic().is_named_by(title));
    match address::leads_home(asked.location, &page.location, asked.index) && !is_expected() {
        true => Err(absent("it redirects to the home page")),
        false => Ok(()),
    }
}

/// JSON is content, unless Markdown was linked or it only reports an error.
fn check_json(text: &str, asked: &Location) -> Result<(), Error> {
    let name = asked.file_name();
    let is_void = matches!(text.trim(), "null" | "undefined");
    if !is_void && !sniff::is_json(text) || name.contains(".json") {
        return Ok(());
    }
    let signs = "not found|success false|ok false|status error|code 404|status 404|statuscode 404";
    let reports_error = text.len() <= 512 && {
        let words = Words::of(text);
        matches!(words.iter().next(), Some("error" | "errors"))
            || signs.split('|').any(|it| words.contains(&Words::of(it)))
    };
    match reports_error || asked.is_markdown() {
        true => Err(absent(
            "the server sent a JSON message in place of the page",
        )),
        false => Ok(()),
    }
}

/// The failure that a page is if it holds `notice`.
pub(crate) fn error(notice: Notice) -> Error {
    let refused = |detail| Error::new(ErrorKind::Refused, detail);
    match notice {
        Notice::NotFound => absent("the page says that it was not found"),
        Notice::Outage => refused("the page reports an outage").temporary(),
        Notice::Blocked => refused("the page denies access, or asks for a browser"),
        Notice::SignIn => ErrorKind::SignIn.into(),
        Notice::Shell => Error::new(
            ErrorKind::NothingToExtract,
            "it is empty until a script runs",
        ),
    }
}

fn absent(detail: &str) -> Error {
    Error::new(ErrorKind::Absent, detail)
}
