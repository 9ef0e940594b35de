//! Recognises a document that is no index at all.

use super::{EntryForm, FileEntry, LlmsTxt};
use crate::markdown::{scan, sniff};

/// What servers send in place of an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Foreign {
    Html,
    /// An HTML fragment that only runs a script, or a script with a `#!` line.
    Script,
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
            Foreign::Script => "a script",
            Foreign::Json => "JSON",
            Foreign::Robots => "a robots.txt",
            Foreign::Binary => "binary data or text that is not UTF-8 (it holds NUL bytes)",
        }
    }
}

impl LlmsTxt {
    /// What the source is, if it is not Markdown.
    pub(crate) fn foreign(&self) -> Option<Foreign> {
        let source = self.source();
        // The `Sitemap: URL` of a robots.txt has the form of an entry.
        let is_directive = |entry: FileEntry<'_>| {
            let mut names = ["sitemap", "host", "license", "policy", "contact", "llms"].iter();
            entry.form() == EntryForm::BareLine
                && names.any(|name| entry.name().eq_ignore_ascii_case(name))
        };
        let lists_nothing = self.entries().all(is_directive);
        // A title and a link make an index, whatever else it tells crawlers.
        let has_link = || self.title().is_some() && scan::contains(source, "](");
        // A generator may leave a `<meta>` tag above an index, but then no tag ends the file.
        let is_only_headed = || has_link() && !lists_nothing && !source.trim_end().ends_with('>');
        if sniff::is_html(source) && !is_only_headed() {
            Some(Foreign::Html)
        } else if sniff::is_json(source) {
            Some(Foreign::Json)
        } else if self.title().is_none() && source.contains('\0') {
            Some(Foreign::Binary)
        } else if !lists_nothing {
            None
        } else if sniff::is_script_stub(source)
            || ["#!/", "<script"]
                .iter()
                .any(|it| source.trim_start().starts_with(it))
        {
            Some(Foreign::Script)
        } else if !has_link() && sniff::is_robots(&source[self.body_span()]) {
            Some(Foreign::Robots)
        } else {
            None
        }
    }
}
