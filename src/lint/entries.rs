//! Rules about how entries are written.

use super::seen::Seen;
use super::{Code, Diagnostic, Fix, links};
use crate::escape;
use crate::markdown::scan::{byte_at, line_end};
use crate::write::form::{self, Gap};
use crate::{EntryForm, FileEntry, LlmsTxt};

pub(super) fn check(doc: &LlmsTxt, found: &mut Vec<Diagnostic>) {
    let mut urls = Seen::new(doc.entries().len());
    let mut origin = None;
    for entry in doc.entries() {
        let first = found.len();
        if entry.form().is_bare() {
            found.push(bare_url(doc, entry));
        } else {
            found.extend(bullet(doc, entry));
            linked(doc, entry, found);
        }
        links::check_entry(doc, entry, &mut origin, found);
        if !urls.insert(entry.url()) {
            let message = "an earlier entry has this URL; list each file once";
            found.push(Diagnostic::new(
                Code::DuplicateUrl,
                entry.url_span(),
                message,
            ));
        }
        // In order here, the findings only have to be merged at the end.
        if found.len() > first + 1 {
            found[first..].sort_by_key(|diagnostic| diagnostic.span().start);
        }
    }
}

fn linked(doc: &LlmsTxt, entry: FileEntry<'_>, found: &mut Vec<Diagnostic>) {
    let link = entry.link_span();
    let label = (!entry.is_plain()).then(|| entry.label_span()).flatten();
    if let Some(label) = label.clone() {
        let message = "other tools expect the link first; move this text into its name or notes";
        found.push(Diagnostic::new(Code::LinkNotFirst, label, message));
    }
    if entry.name().is_empty() {
        found.push(Diagnostic::new(
            Code::MissingName,
            link.clone(),
            "the link has no text; name the page in `[…]`",
        ));
    }
    if entry.notes().is_none() && label.is_none() {
        found.push(Diagnostic::new(
            Code::MissingNotes,
            link,
            "no notes; add `: what it covers`, so that a model can choose",
        ));
    } else if let Some(gap) = Gap::irregular(doc.source(), entry)
        && matches!(entry.form(), EntryForm::Item | EntryForm::Line)
        && !gap.text.trim_start_matches(['*', '_']).starts_with(':')
    {
        let fix = (!gap.must_stay)
            .then(|| Fix::safe("Separate with `: `", gap.span.clone(), gap.regular()));
        let message = "other tools drop notes unless `: ` follows the link directly";
        found.push(Diagnostic::new(Code::NotesSeparator, gap.span, message).with_fix(fix));
    }
}

fn bullet(doc: &LlmsTxt, entry: FileEntry<'_>) -> Option<Diagnostic> {
    let (bytes, start) = (doc.source().as_bytes(), entry.span().start);
    let (span, message, fix) = match entry.form() {
        EntryForm::Item if bytes[start].is_ascii() && byte_at(bytes, start + 1) == b' ' => {
            return None;
        }
        EntryForm::Item => {
            let span = start..entry.line().content;
            if bytes[start].is_ascii()
                && bytes[span.clone()]
                    .iter()
                    .find(|b| !b.is_ascii_graphic())
                    .is_some_and(u8::is_ascii)
            {
                return None;
            }
            (
                span.clone(),
                "Markdown reads no list item here; start it with `- `",
                Some(Fix::safe(ADD_BULLET, span, "- ")),
            )
        }
        EntryForm::Line => {
            let fix = keep_apart(doc, entry, Fix::safe(ADD_BULLET, start..start, "- "));
            let message = "other tools read only list items; start the line with `- `";
            (
                entry.link_span(),
                message,
                Some(fix.safe_if(!form::is_sentence(doc.source(), entry))),
            )
        }
        _ => (
            entry.link_span(),
            "other tools do not read a link in a heading; repeat it in a list item below",
            None,
        ),
    };
    Some(Diagnostic::new(Code::MissingBullet, span, message).with_fix(fix))
}

const ADD_BULLET: &str = "Start with `- `";

fn bare_url(doc: &LlmsTxt, entry: FileEntry<'_>) -> Diagnostic {
    let (span, bytes) = (entry.span(), doc.source().as_bytes());
    if entry.form() == EntryForm::BareLine && bytes[span.start] == b'[' {
        // Rewriting a definition would break the `[name][label]` that refer to it.
        let message = "tools for llms.txt do not read reference links; write `[name](url)` where this is used";
        return Diagnostic::new(Code::BareUrl, entry.link_span(), message);
    }
    let end = line_end(bytes, entry.link_span().end)
        .min(entry.notes_span().map_or(span.end, |notes| notes.start));
    let bullet = if entry.form() == EntryForm::BareLine {
        "- "
    } else {
        ""
    };
    let separator = match entry.notes_span() {
        Some(notes) if notes.start == end => ": ",
        Some(_) => ":",
        None => "",
    };
    let mut text = String::with_capacity(2 * (end - span.start) + 16);
    text.push_str(bullet);
    escape::link(&mut text, entry.name(), entry.url());
    text.push_str(separator);
    let mut fix = Fix::safe("Write it as a link", entry.line().content..end, text);
    if entry.form() == EntryForm::BareLine {
        fix = keep_apart(doc, entry, fix);
    }
    let message = "other tools do not read a bare URL; write `- [name](url)`";
    Diagnostic::new(Code::BareUrl, entry.link_span(), message).with_fix(fix)
}

/// Adds a blank line to a `fix` that gives `entry` a bullet, if it needs one below.
fn keep_apart(doc: &LlmsTxt, entry: FileEntry<'_>, fix: Fix) -> Fix {
    match form::would_absorb(doc, entry) {
        Some(end) => fix.and(end..end, form::line_ending(doc.source(), end)),
        None => fix,
    }
}
