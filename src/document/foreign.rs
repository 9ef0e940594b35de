//! Recognises a document that is no index at all.

use super::{EntryForm, FileEntry, LlmsTxt};
use crate::markdown::sniff;

/// What servers send in place of an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Foreign {
    Html,
    Json,
    Robots,
    /// It holds a NUL, as UTF-16 does too.
    Binary,
}

impl Foreign {
    /// Completes "this is …".
    pub(crate) fn description(self) -> &'static str {
        match self {
            Foreign::Html => "an HTML page",
            Foreign::Json => "JSON",
            Foreign::Robots => "a robots.txt",
            Foreign::Binary => "binary data or text that is not UTF-8 (it holds NUL bytes)",
        }
    }
}

impl LlmsTxt {
    /// What the source is, if it is not Markdown.
    pub(crate) fn foreign(&self) -> Option<Foreign> {
        // The `Sitemap: URL` of a robots.txt has the form of an entry.
        let is_directive = |entry: FileEntry<'_>| {
            entry.form() == EntryForm::BareLine
                && ["sitemap", "host"]
                    .iter()
                    .any(|name| entry.name().eq_ignore_ascii_case(name))
        };
        if sniff::is_html(&self.source) {
            Some(Foreign::Html)
        } else if sniff::is_json(&self.source) {
            Some(Foreign::Json)
        } else if self.title().is_none() && self.source.contains('\0') {
            Some(Foreign::Binary)
        } else if self.entries().all(is_directive)
            && sniff::has_user_agent(&self.source[self.store.body.range()])
        {
            Some(Foreign::Robots)
        } else {
            None
        }
    }
}
