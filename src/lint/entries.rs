//! Rules about how entries are written.

use std::ops::Range;

use super::findings::Findings;
use super::urls::EntryUrls;
use super::{Code, Fix, is_any, links};
use crate::markdown::scan::{byte_at, line_end};
use crate::write::form::{self, Gap};
use crate::{EntryForm, FileEntry, LlmsTxt, Url, escape};

/// What generators write for a value that is missing.
const PLACEHOLDERS: [&str; 5] = ["undefined", "null", "None", "NaN", "[object Object]"];

/// Labels that say only that a URL follows.
const EMPTY_LABELS: [&str; 3] = ["url", "link", "href"];

pub(super) fn check(doc: &LlmsTxt, location: Option<&Url>, found: &mut Findings<'_>) {
    let mut urls = EntryUrls::new(doc, location);
    for (entry, heading) in with_naming_headings(doc) {
        if entry.form().is_bare() {
            bare_url(doc, entry, heading, found);
        } else {
            bullet(doc, entry, found);
            linked(doc, entry, found);
        }
        urls.check(entry, found);
        if let Some(notes) = entry.notes().filter(|notes| is_any(notes, &PLACEHOLDERS)) {
            let message =
                format!("the notes are only `{notes}`; say what the page covers, or remove them");
            let span = entry.notes_span().unwrap_or_default();
            found.add(Code::PlaceholderNotes, span, message);
        }
    }
}

/// The text of a heading, and the span of that text.
type Name<'a> = (&'a str, Range<usize>);

/// Each entry, with the heading that names it if it is the one `URL: https://…` below that heading.
#[inline]
pub(super) fn with_naming_headings(
    doc: &LlmsTxt,
) -> impl Iterator<Item = (FileEntry<'_>, Option<Name<'_>>)> {
    fn heading(entry: FileEntry<'_>) -> Option<Name<'_>> {
        let section = entry.section();
        let of_section = section
            .name()
            .zip(section.name_span())
            .filter(|_| !section.is_optional());
        entry
            .heading()
            .zip(entry.heading_span())
            .or(of_section)
            .filter(|(name, _)| !name.is_empty())
    }
    let (mut entries, mut previous) = (doc.entries(), None::<FileEntry<'_>>);
    std::iter::from_fn(move || {
        let entry = entries.next()?;
        let above = previous.replace(entry);
        if !entry.form().is_bare() || !is_any(entry.name(), &EMPTY_LABELS) {
            return Some((entry, None));
        }
        let own = heading(entry);
        let shares_it =
            |other| heading(other).map(|it| it.1) == own.as_ref().map(|it| it.1.clone());
        let is_first = !above.is_some_and(shares_it);
        // A section is often about more than one page, so it names only its sole entry.
        let is_rival =
            |below: FileEntry<'_>| below.name() == entry.name() || entry.heading().is_none();
        let has_rival =
            (entries.clone().next()).is_some_and(|below| is_rival(below) && shares_it(below));
        Some((entry, own.filter(|_| is_first && !has_rival)))
    })
}

#[inline]
fn linked(doc: &LlmsTxt, entry: FileEntry<'_>, found: &mut Findings<'_>) {
    let (source, link, name) = (doc.source(), entry.link_span(), entry.name_span());
    let label = (!entry.is_plain()).then(|| entry.label_span()).flatten();
    if let Some(label) = label.clone() {
        let message = "other tools expect the link first; move this text into its name or notes";
        found.add(Code::LinkNotFirst, label, message);
    }
    if entry.is_reference() {
        let message = "other tools do not look up the URL of a reference link; write `[name](url)`";
        found
            .add(Code::ReferenceLink, link.clone(), message)
            .fix(true, || inline_link(entry));
    } else {
        links::check_syntax(doc, entry, found);
    }
    if name.is_empty() {
        let message = "the link has no text; name the page between `[` and `]`";
        found.add(Code::MissingName, link.clone(), message);
    } else if byte_at(source.as_bytes(), name.end) == b' '
        && name.start == link.start + 1
        && seems_cut_short(entry)
    {
        let message = "the name ends in a space, so it may have been cut short; compare it with the page's title";
        found.add(Code::TruncatedName, name, message);
    }
    if entry.notes().is_none() && label.is_none() {
        let message = "the entry has no notes; add `: what it covers`, so that a model can choose";
        found.add(Code::MissingNotes, link, message);
    } else if let Some(gap) = Gap::irregular(source, entry)
        && matches!(entry.form(), EntryForm::Item | EntryForm::Line)
        && !gap.text.trim_start_matches(['*', '_']).starts_with(':')
    {
        let message = "other tools drop notes unless `: ` follows the link directly";
        let finding = found.add(Code::NotesSeparator, gap.span.clone(), message);
        if !gap.is_in_sentence {
            finding.fix(true, || {
                Fix::new("Separate with `: `", gap.span.clone(), gap.regular())
            });
        }
    }
}

/// Whether the name of `entry`, which ends in a space, seems to lack its end.
///
/// Many whole titles have a stray space, so there must be a second sign: the last word needs another
/// after it, or the name is short and its URL lacks that word or goes on after it.
fn seems_cut_short(entry: FileEntry<'_>) -> bool {
    const NEED_MORE: &str = "a an the and or of to for with without in into on at from by as via \
                             about using use is are your its vs";
    let (name, url) = (entry.name(), entry.url().as_bytes());
    let word = name.rsplit(' ').next().unwrap_or_default();
    // A capital `A` is a letter, as in `Plan A`. URLs seldom hold the words of other scripts.
    if matches!(word, "" | "A") || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return false;
    }
    // Only the end of the URL is searched, since many reference links can share a long one.
    let url = &url[url.len().saturating_sub(200)..];
    let is_word = |text: &[u8]| text.eq_ignore_ascii_case(word.as_bytes());
    let in_url = url.windows(word.len()).rposition(is_word);
    let words = name.split(' ').count();
    NEED_MORE.split(' ').any(|it| is_word(it.as_bytes()))
        || match in_url.map(|at| &url[at + word.len()..]) {
            Some(rest) => words <= 3 && matches!(rest, [b'-' | b'_', b'a'..=b'z', ..]),
            None => words <= 2,
        }
}

/// Puts the URL of a reference link after its name. The definition stays, as prose may use it too.
fn inline_link(entry: FileEntry<'_>) -> Fix {
    let mut text = String::from("](");
    escape::url(&mut text, entry.url());
    let span = entry.name_span().end..entry.link_span().end;
    Fix::new("Write the URL in the link", span, text + ")")
}

#[inline]
fn bullet(doc: &LlmsTxt, entry: FileEntry<'_>, found: &mut Findings<'_>) {
    const TITLE: &str = "Start with `- `";
    let (bytes, start) = (doc.source().as_bytes(), entry.span().start);
    match entry.form() {
        EntryForm::Item if bytes[start].is_ascii() && byte_at(bytes, start + 1) == b' ' => {}
        EntryForm::Item => {
            let span = start..entry.line().content;
            let after_bullet = bytes[span.clone()]
                .iter()
                .find(|byte| !byte.is_ascii_graphic());
            if !after_bullet.is_some_and(u8::is_ascii) {
                let message = "Markdown does not read this as a list item; start it with `- `";
                found
                    .add(Code::MissingBullet, span.clone(), message)
                    .fix(true, || Fix::new(TITLE, span, "- "));
            }
        }
        EntryForm::Line => {
            let message = "other tools read only list items; start the line with `- `";
            let is_safe = !form::is_sentence(doc.source(), entry);
            let fix = || keep_apart(doc, entry, Fix::new(TITLE, start..start, "- "));
            found
                .add(Code::MissingBullet, entry.link_span(), message)
                .fix(is_safe, fix);
        }
        _ => {
            let message =
                "other tools do not read a link in a heading; repeat it in a list item below";
            found.add(Code::MissingBullet, entry.link_span(), message);
        }
    }
}

fn bare_url(
    doc: &LlmsTxt,
    entry: FileEntry<'_>,
    heading: Option<Name<'_>>,
    found: &mut Findings<'_>,
) {
    let message = "other tools do not read a bare URL; write `- [name](url)`";
    found
        .add(Code::BareUrl, entry.link_span(), message)
        .fix(true, || {
            let source = doc.source();
            let notes = entry.notes_span().map(|notes| notes.start);
            let end = line_end(source.as_bytes(), entry.link_span().end)
                .min(notes.unwrap_or(entry.span().end));
            let is_line = entry.form() == EntryForm::BareLine;
            let mut text = String::from(if is_line { "- " } else { "" });
            let (name, span) = heading.unwrap_or((entry.name(), entry.name_span()));
            // A label is Markdown already, so it is copied unless it could break the link.
            if span == entry.url_span()
                || source[span.clone()].contains(['[', ']', '<', '\\', '\n', '\r'])
            {
                escape::link(&mut text, name, entry.url());
            } else {
                text.extend(["[", &source[span], "]("]);
                escape::url(&mut text, entry.url());
                text.push(')');
            }
            text.extend(notes.map(|notes| if notes == end { ": " } else { ":" }));
            let fix = Fix::new("Write it as a link", entry.line().content..end, text);
            if is_line {
                keep_apart(doc, entry, fix)
            } else {
                fix
            }
        });
}

/// Adds a blank line below `entry` to a `fix` that gives it a bullet, if the next line would
/// otherwise become part of its notes.
fn keep_apart(doc: &LlmsTxt, entry: FileEntry<'_>, fix: Fix) -> Fix {
    match form::would_absorb(doc, entry) {
        Some(end) => fix.and(end..end, form::line_ending(doc.source(), end)),
        None => fix,
    }
}
