//! The spec's form of a heading, a bullet and a separator, for the formatter and the fixes.

use std::borrow::Cow;
use std::ops::Range;

use crate::document::Heading;
use crate::document::label::{EMPHASIS, SEPARATORS};
use crate::escape;
use crate::markdown::decode::{Syntax, decode};
use crate::markdown::line::Line;
use crate::markdown::scan::{is_line_end, line_end, next_line};
use crate::markdown::space::{is_space, trim_end};
use crate::{EntryForm, FileEntry, LlmsTxt};

/// Appends `heading` at `level`: its `#`s, one space and its text.
pub(crate) fn push_heading(out: &mut String, source: &str, heading: &Heading<'_>, level: u8) {
    let name = heading.name_span.clone();
    out.push_str(&"######"[..level.into()]);
    if !name.is_empty() {
        out.push(' ');
    }
    if heading.is_underlined() {
        let (text, lines) = (heading.name, source[name].split(['\n', '\r']));
        let lines: Vec<_> = lines
            .map(|line| line.trim_matches(is_space))
            .filter(|line| !line.is_empty())
            .collect();
        let joined = lines.join(" ");
        let reads_the_same = !joined.ends_with('#') && decode(&joined, Syntax::Prose) == text;
        if reads_the_same {
            out.push_str(&joined)
        } else {
            escape::heading(out, text)
        }
    } else if source[name.clone()].ends_with('#') {
        // Without its closing `#`s, the name's own would close it.
        out.push_str(&source[name.start..trim_end(source, heading.span.clone())]);
    } else {
        out.push_str(&source[name]);
    }
}

/// Where the indentation before `at` starts. A BOM does not count as indentation.
pub(crate) fn indentation_start(doc: &LlmsTxt, at: usize) -> usize {
    let before = doc.source()[..at].trim_end_matches(|c| is_space(c) && c != '\n' && c != '\r');
    before.len().max(doc.body_span().start)
}

/// What stands between an entry's link and its notes, on one line.
pub(crate) struct Gap<'a> {
    pub(crate) span: Range<usize>,
    pub(crate) text: &'a str,
    /// The notes go on with the link's sentence, as in `[A](a.md), then …`, so a colon is wrong.
    pub(crate) is_in_sentence: bool,
}

impl<'a> Gap<'a> {
    /// The gap of a linked entry that has notes and no label, unless it is `: ` already.
    #[inline]
    pub(crate) fn irregular(source: &'a str, entry: FileEntry<'_>) -> Option<Gap<'a>> {
        let span = entry.link_span().end..entry.notes_span()?.start;
        let text = &source[span.clone()];
        if text == ": "
            || entry.form().is_bare()
            || text.bytes().any(is_line_end)
            || (!entry.is_plain() && entry.label().is_some())
            || is_sentence(source, entry)
        {
            return None;
        }
        let is_in_sentence = !text.contains(SEPARATORS)
            && (!text.ends_with(is_space)
                || source[span.end..].starts_with([',', '.', ';', ')', '\\']));
        Some(Gap {
            span,
            text,
            is_in_sentence,
        })
    }

    /// `: `, after any emphasis that closes here.
    pub(crate) fn regular(&self) -> Cow<'static, str> {
        match self.text.contains(EMPHASIS) {
            true => self.text.matches(EMPHASIS).chain([": "]).collect(),
            false => ": ".into(),
        }
    }
}

/// Whether a line that starts with a link goes on as a sentence: `[Kites](a.md) are light`.
pub(crate) fn is_sentence(source: &str, entry: FileEntry<'_>) -> bool {
    let has_separator =
        |notes: Range<usize>| source[entry.link_span().end..notes.start].contains(SEPARATORS);
    entry.form() == EntryForm::Line
        && entry
            .notes()
            .is_some_and(|notes| !notes.starts_with(char::is_uppercase))
        && !entry.notes_span().is_some_and(has_separator)
}

/// The end of an entry's last line, if a bullet would make the line below part of its notes. A
/// blank line there keeps them apart.
pub(crate) fn would_absorb(doc: &LlmsTxt, entry: FileEntry<'_>) -> Option<usize> {
    let text = doc.body();
    let end = line_end(text.as_bytes(), entry.span().end);
    let next = Line::read(text, next_line(text.as_bytes(), end));
    let own = Line::read(text, indentation_start(doc, entry.span().start));
    let is_prose = || entry.form() == EntryForm::BareLine && doc.entry_at(next.mark).is_none();
    (next.is_text() && (next.indent(text) > own.indent(text) || is_prose())).then_some(end)
}

/// The line end at or after `from`, else the text's first, else LF.
pub(crate) fn line_ending(text: &str, from: usize) -> &'static str {
    let bytes = text.as_bytes();
    match bytes[line_end(bytes, from)..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        [] if from > 0 => line_ending(text, 0),
        _ => "\n",
    }
}
