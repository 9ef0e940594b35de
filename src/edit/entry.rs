//! The text of one entry: changed where it stands, taken out, or written again as a list item.

use std::ops::Range;

use super::splice::{Step, line_below};
use crate::document::label::{EMPHASIS, SEPARATORS};
use crate::escape::{self, Place};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::line_end;
use crate::markdown::space::is_space;
use crate::write::Entry;
use crate::write::form::indentation_start;
use crate::{EntryForm, FileEntry, LlmsTxt};

/// The entry without its bullet or its `#`s.
fn content(source: &str, entry: FileEntry<'_>) -> Range<usize> {
    let span = entry.span();
    let line = Line::read(source, span.start);
    match line.kind {
        Kind::Item | Kind::Heading { .. } => line.content..span.end,
        _ => span,
    }
}

/// Whether the entry has its lines to itself. A comment may stand before it.
pub(super) fn starts_line(doc: &LlmsTxt, entry: FileEntry<'_>) -> bool {
    let start = indentation_start(doc, entry.span().start);
    start == doc.body_span().start || doc.source()[..start].ends_with(['\n', '\r'])
}

/// The step that takes `entry` out.
pub(super) fn removal(doc: &LlmsTxt, entry: FileEntry<'_>) -> Step {
    let (source, span) = (doc.source(), entry.span());
    if entry.form() == EntryForm::Heading {
        let mut name = String::new();
        escape::heading(&mut name, entry.name());
        return Step::inline(entry.link_span(), name);
    }
    let start = indentation_start(doc, span.start);
    match starts_line(doc, entry) {
        true => Step::removal(start..line_below(source, span.end)),
        false => Step::inline(start..line_end(source.as_bytes(), span.end), String::new()),
    }
}

/// The steps that make `entry` read as `new`, in file order.
pub(super) fn change(
    source: &str,
    entry: FileEntry<'_>,
    new: &Entry,
    is_careful: bool,
) -> Vec<Step> {
    let (link, end) = (entry.link_span(), entry.span().end);
    let (same_name, same_url) = (entry.name() == new.name, entry.url() == new.url);
    let same_notes = entry.notes().unwrap_or_default() == new.notes;
    if same_name && same_url && same_notes {
        return Vec::new();
    }
    let mut steps = Vec::new();
    let (name, url) = (entry.name_span(), entry.url_span());
    let is_inline = source.get(name.end..url.start) == Some("](") && url.end + 1 == link.end;
    let mut text = String::new();
    if is_inline && same_name && !same_url && !is_careful {
        escape::url(&mut text, &new.url);
        steps.push(Step::inline(url, text));
    } else if !(same_name && same_url) || is_careful {
        // The label of a bare URL is its name, so it is replaced too.
        let start = match entry.form().is_bare() {
            true => content(source, entry).start,
            false => link.start,
        };
        Entry {
            notes: String::new(),
            ..new.clone()
        }
        .write(&mut text, false);
        steps.push(Step::inline(start..link.end, text));
    }
    if !same_notes || is_careful {
        let gap = &source[link.end..entry.notes_span().map_or(end, |notes| notes.start)];
        let keeps_gap = gap.contains(SEPARATORS) && gap.ends_with(' ') && !is_careful;
        let (start, mut text) = match keeps_gap && !new.notes.is_empty() {
            true => (link.end + gap.len(), String::new()),
            // Emphasis that opened before the link closes in the gap.
            false => {
                let is_emphasised = source[..link.start].ends_with(EMPHASIS);
                let closing = gap.matches(EMPHASIS).filter(|_| is_emphasised);
                let separator = (!new.notes.is_empty()).then_some(": ");
                (link.end, closing.chain(separator).collect())
            }
        };
        match same_notes {
            true => escape::inline_markdown(&mut text, &new.notes),
            false => escape::text(&mut text, &new.notes, Place::default()),
        }
        steps.push(Step::inline(start..end, text));
    }
    steps
}

/// The text of `entry` with `changes` made, to follow `bullet` in a new place.
pub(super) fn moved(source: &str, entry: FileEntry<'_>, changes: &[Step], bullet: &str) -> String {
    let Range { mut start, end } = content(source, entry);
    let mut text = String::new();
    for step in changes {
        text.extend([&source[start..step.span.start], &step.text]);
        start = step.span.end;
    }
    text.push_str(&source[start..end]);
    let indentation = bullet.chars().map(|it| if it == '\t' { it } else { ' ' });
    let between: String = ['\n'].into_iter().chain(indentation).collect();
    let lines = text.split(['\n', '\r']).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.map(|it| it.trim_start_matches(is_space)).collect();
    lines.join(&between)
}
