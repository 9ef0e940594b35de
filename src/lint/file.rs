//! Rules about the file as a whole.

use std::ops::Range;

use super::findings::Findings;
use super::{Code, Fix};
use crate::LlmsTxt;
use crate::markdown::body;
use crate::markdown::line::Kind;
use crate::markdown::scan::{find, line_end, lines, next_line};

const LARGE_BYTES: usize = 100 << 10;

/// Reports a file that has no title or is not Markdown. It tells whether the file is Markdown,
/// since no other rule applies if it is not.
pub(super) fn is_markdown(doc: &LlmsTxt, found: &mut Findings<'_>) -> bool {
    let foreign = doc.foreign();
    if let Some(foreign) = foreign {
        let message = format!(
            "this is {}; publish Markdown that starts with `# Name`",
            foreign.description()
        );
        found.add(Code::NotMarkdown, first_line(doc), message);
    }
    if doc.title().is_none() {
        let message = "the file has no title; start it with `# Name`";
        found.add(Code::MissingTitle, first_line(doc), message);
    }
    foreign.is_none()
}

pub(super) fn check(doc: &LlmsTxt, found: &mut Findings<'_>) {
    let source = doc.source();
    if let Some(title) = doc.title_heading() {
        let mut before = doc
            .blocks()
            .take_while(|block| block.mark < title.span.start);
        if let Some(block) = before.find(|block| !matches!(block.kind, Kind::Blank | Kind::Comment))
        {
            let message = "text stands before the title; move it below the summary, or into a `<!-- comment -->`";
            // No finding points into code.
            let span = match block.is_code() {
                true => title.span.clone(),
                false => block.mark..block.end.min(title.span.start),
            };
            found.add(Code::TextBeforeTitle, span, message);
        }
        if doc.summary().is_none() {
            let message =
                "there is no summary; add a line such as `> What this site offers` under the title";
            found.add(Code::MissingSummary, title.span, message);
        }
    }
    fenced_file(doc, found);
    unclosed_front_matter(doc, found);
    lighthouse(doc, found);
    control_character(doc, found);
    if source.len() > LARGE_BYTES {
        let message = format!(
            "the file's {} KiB take much of a model's context; move sections into indexes of their own",
            source.len() >> 10
        );
        found.add(Code::LargeFile, first_line(doc), message);
    }
}

/// Only the first is reported, since a file that has one usually has many from the same cause.
fn control_character(doc: &LlmsTxt, found: &mut Findings<'_>) {
    let bytes = doc.source().as_bytes();
    let is_control = |byte: u8| (byte < b'\t') | (byte.wrapping_sub(0x0E) < b' ' - 0x0E);
    // Most files have none, and a loop without a branch tells that soonest.
    let note = |seen: u8, &byte: &u8| seen | u8::from(is_control(byte));
    if bytes.iter().fold(0, note) == 0 {
        return;
    }
    let mut at = find(bytes, 0, is_control);
    for code in doc.blocks().filter(|block| block.is_code()) {
        if (code.start..code.end).contains(&at) {
            at = find(bytes, code.end, is_control);
        }
    }
    if let Some(byte) = bytes.get(at) {
        let message = format!(
            "the control character U+{byte:04X} can change how its line is read; remove it and any others"
        );
        found.add(Code::ControlCharacter, at..at + 1, message);
    }
}

fn first_line(doc: &LlmsTxt) -> Range<usize> {
    let line = body::first_line(doc.source(), 0);
    line.mark..line_end(doc.source().as_bytes(), line.mark)
}

fn fenced_file(doc: &LlmsTxt, found: &mut Findings<'_>) {
    let (source, closer) = (doc.source(), doc.body().len());
    if closer < source.len() {
        let opener = first_line(doc);
        let line = opener.start..next_line(source.as_bytes(), opener.end);
        let fix = || Fix::new("Remove the fence", line, "").and(closer..source.len(), "");
        let message = "other tools read the whole file as code; remove the fence around it";
        found.add(Code::FencedFile, opener, message).fix(true, fix);
    }
}

fn unclosed_front_matter(doc: &LlmsTxt, found: &mut Findings<'_>) {
    if let Some(opener) = body::opens_front_matter(doc.body(), 0)
        && opener.mark >= doc.body_span().start
    {
        let message = "the front matter is never closed, so it is read as text; end it with `---`";
        found.add(Code::UnclosedBlock, opener.mark..opener.mark + 3, message);
    }
}

/// The audit wants a match for `/^\s*#\s+.+/m`, a `[…](…)` within one line, and 50 UTF-16 units.
fn lighthouse(doc: &LlmsTxt, found: &mut Findings<'_>) {
    let source = doc.source().trim_start_matches('\u{FEFF}');
    let is_space = |c: char| c.is_whitespace() || c == '\u{FEFF}';
    let has_title = lines(source).any(|line| {
        let after = line.trim_start_matches(is_space).strip_prefix('#');
        after.is_some_and(|after| after.starts_with(is_space))
    });
    let has_link = doc
        .entries()
        .any(|entry| entry.is_plain() && !entry.name().is_empty())
        || (source.contains("](") && lines(source).any(has_link));
    let is_long = source.len() >= 150 || source.encode_utf16().count() >= 50;
    let needs = [
        (has_title, "a line that starts with `# `"),
        (has_link, "a `[name](url)` link"),
        (is_long, "50 characters or more"),
    ];
    let lacks = needs.iter().filter(|(has, _)| !has).map(|(_, what)| *what);
    let lacks = lacks.collect::<Vec<_>>().join(", ");
    if !lacks.is_empty() {
        let message = format!("Chrome's Lighthouse audit fails; it needs: {lacks}");
        found.add(Code::Lighthouse, first_line(doc), message);
    }
}

fn has_link(line: &str) -> bool {
    /// What follows the first `marker` and one more character.
    fn after_one<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
        let mut rest = text.split_once(marker)?.1.chars();
        rest.next().map(|_| rest.as_str())
    }
    after_one(line, "[")
        .and_then(|rest| after_one(rest, "]("))
        .is_some_and(|rest| rest.contains(')'))
}
