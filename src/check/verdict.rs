//! What the answer to a request says about a link, and when it says more about this computer.

use std::collections::HashSet;

use crate::expand::Representation;
use crate::expand::loader::Content;
use crate::fetch::{Error, ErrorKind, Location, Obstacle};
use crate::lint::Code;

/// One URL, and what came of asking for it.
pub(super) struct Target {
    pub(super) location: Option<Location>,
    pub(super) result: Result<Content, Error>,
}

impl Target {
    /// Whether a request was made, whatever came of it.
    pub(super) fn was_asked(&self) -> bool {
        use ErrorKind::{Cancelled, Denied, InvalidUrl};
        !matches!(
            self.result.as_ref().map_err(Error::kind),
            Err(InvalidUrl | Denied | Cancelled)
        )
    }

    pub(super) fn obstacle(&self) -> Option<Obstacle> {
        self.result.as_ref().err()?.obstacle()
    }

    /// The codes and messages for a link to it. Only entries are meant for a model to read.
    pub(super) fn findings(&self, is_entry: bool) -> Vec<(Code, String)> {
        let asked = self
            .location
            .clone()
            .map(|it| it.without_fragment().to_string());
        let (at, is_html) = match &self.result {
            Ok(content) if content.representation == Representation::Twin => return Vec::new(),
            Ok(content) => (Some(content.url.to_string()), content.verdict.is_html()),
            Err(error) => match error.kind() {
                // Something is there, though it is no text that the check can read.
                ErrorKind::Binary | ErrorKind::NotUtf8 | ErrorKind::TooLarge => {
                    (error.location().map(str::to_owned), false)
                }
                ErrorKind::NothingToExtract if !is_entry => {
                    (error.location().map(str::to_owned), true)
                }
                _ => return vec![failure(asked.as_deref(), error)],
            },
        };
        let mut findings = Vec::new();
        if let Some(at) = at.filter(|at| Some(at) != asked.as_ref()) {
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

/// Whether this computer, and not the sites, is the likely cause of `obstacle`. That is so if no
/// request got past it, and it either met every request or met several hosts.
pub(super) fn is_local(obstacle: Obstacle, targets: &[Target]) -> bool {
    let asked = targets.iter().filter(|target| target.was_asked());
    let asked = asked.filter_map(|target| Some((target.location.as_ref()?.web()?, target)));
    let (mut hosts, mut has_answer) = (HashSet::new(), false);
    for (url, target) in asked {
        let kind = target.result.as_ref().err().map(Error::kind);
        if target.obstacle() == Some(obstacle) {
            hosts.insert(url.host());
        } else if !matches!(kind, Some(ErrorKind::Transport | ErrorKind::TimedOut)) {
            has_answer = true;
            match obstacle {
                Obstacle::UnknownAuthority if url.is_https() => return false,
                Obstacle::NameLookup if url.ip().is_none() && url.host().contains('.') => {
                    return false;
                }
                _ => {}
            }
        }
    }
    hosts.len() > usize::from(has_answer && obstacle != Obstacle::Proxy)
}

fn failure(asked: Option<&str>, error: &Error) -> (Code, String) {
    let is_broken = match error.kind() {
        ErrorKind::Absent
        | ErrorKind::Empty
        | ErrorKind::NothingToExtract
        | ErrorKind::Transport
        | ErrorKind::TooManyRedirects
        | ErrorKind::UnsafeRedirect => true,
        // Other statuses are how servers turn away strangers and robots.
        ErrorKind::Refused => matches!(error.status(), Some(300..=400 | 500 | 502 | 504)),
        _ => false,
    };
    let reason = match (asked, error.location()) {
        (Some(asked), Some(at)) if at != asked => format!("it leads to {error}"),
        _ => error.reason(),
    };
    match is_broken {
        true => (
            Code::BrokenLink,
            format!("this link is broken: {reason}; correct or remove it"),
        ),
        false => (
            Code::UnverifiedLink,
            format!("this link could not be checked: {reason}"),
        ),
    }
}
