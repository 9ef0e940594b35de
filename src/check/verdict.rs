//! What the answer to one request says about a link.

use crate::fetch::{Error, ErrorKind, Location, Page};
use crate::lint::Code;

pub(super) enum Verdict {
    Found { at: Location, is_html: bool },
    Failed(Error),
}

impl Verdict {
    pub(super) fn of(result: Result<Page, Error>) -> Verdict {
        match result {
            Ok(page) => Verdict::Found {
                is_html: page.is_html(),
                at: page.location,
            },
            Err(error) => Verdict::Failed(error),
        }
    }

    /// The codes and messages for a link to `url`. Only entries are meant to be Markdown.
    pub(super) fn findings(&self, url: Option<&Location>, is_entry: bool) -> Vec<(Code, String)> {
        let (at, is_html) = match self {
            Verdict::Found { at, is_html } => (at, *is_html),
            Verdict::Failed(error) => return failure(url, error).into_iter().collect(),
        };
        let mut findings = Vec::new();
        if Some(at) != url {
            let message = format!("this link redirects to {at}; link there directly");
            findings.push((Code::RedirectedLink, message));
        }
        if is_html && is_entry {
            let message = "this link gives HTML; link to the page's Markdown if there is any";
            findings.push((Code::HtmlLink, message.to_owned()));
        }
        findings
    }
}

fn failure(url: Option<&Location>, error: &Error) -> Option<(Code, String)> {
    let is_broken = match error.kind() {
        // More is there than we care to read.
        ErrorKind::TooLarge => return None,
        ErrorKind::Absent
        | ErrorKind::Transport
        | ErrorKind::TooManyRedirects
        | ErrorKind::UnsafeRedirect => true,
        // Other statuses are how servers turn away strangers and robots.
        ErrorKind::Refused => matches!(error.status(), Some(300..=400 | 500 | 502 | 504)),
        _ => false,
    };
    let reason = match (url, error.location()) {
        (Some(url), Some(at)) if at != url.to_string() => format!("it leads to {error}"),
        _ => error.reason(),
    };
    Some(match is_broken {
        true => (
            Code::BrokenLink,
            format!("this link is broken: {reason}; correct or remove it"),
        ),
        false => (
            Code::UnverifiedLink,
            format!("this link could not be checked: {reason}"),
        ),
    })
}
