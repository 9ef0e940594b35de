//! Rules about the file as a whole.

use std::ops::Range;

use super::{Code, Diagnostic, Fix};
use crate::LlmsTxt;
use crate::document::Foreign;
use crate::markdown::blocks::{self, Blocks};
use crate::markdown::line::Kind;
use crate::markdown::scan::{find, line_end, next_line};
use crate::markdown::space::is_space;

const LARGE_BYTES: usize = 100 << 10;

/// Reports what is missing or wrong at the root, and tells whether the other rules make sense.
pub(super) fn is_markdown(doc: &LlmsTxt, found: &mut Vec<Diagnostic>) -> bool {
    // A titled file that links somewhere is an index, whatever else it tells robots.
    let is_index = || doc.title().is_some() && doc.source().contains("](");
    let foreign = doc
        .foreign()
        .filter(|&foreign| foreign != Foreign::Robots || !is_index());
    if let Some(foreign) = foreign {
        let message = format!(
            "this is {}; publish Markdown that starts with `# Name`",
            foreign.description()
        );
        found.push(Diagnostic::new(Code::NotMarkdown, first_line(doc), message));
    }
    if doc.title().is_none() {
        found.push(Diagnostic::new(
            Code::MissingTitle,
            first_line(doc),
            "no title; start the file with `# Name`",
        ));
    }
    foreign.is_none()
}

pub(super) fn check(doc: &LlmsTxt, found: &mut Vec<Diagnostic>) {
    let source = doc.source();
    if let Some(title) = doc.store.title {
        let mut before = Blocks::new(
            &source[..title.span.start as usize],
            doc.store.body.start as usize,
        );
        if let Some(block) =
            before.find(|block| !matches!(block.line.kind, Kind::Blank | Kind::Comment))
        {
            let message =
                "text before the title; move it below the summary, or into a `<!-- comment -->`";
            found.push(Diagnostic::new(
                Code::TextBeforeTitle,
                block.line.mark..block.end,
                message,
            ));
        }
        if doc.summary().is_none() {
            let message =
                "no summary; add a line such as `> What this site offers` under the title";
            found.push(Diagnostic::new(
                Code::MissingSummary,
                title.span.range(),
                message,
            ));
        }
    }
    fenced_file(doc, found);
    unclosed_front_matter(doc, found);
    lighthouse(doc, found);
    control_character(source, found);
    if source.len() > LARGE_BYTES {
        let message = format!(
            "{} KiB take much of a model's context; move sections into indexes of their own",
            source.len() >> 10
        );
        found.push(Diagnostic::new(Code::LargeFile, first_line(doc), message));
    }
}

/// Only the first is reported: they come in numbers, and from one cause.
fn control_character(source: &str, found: &mut Vec<Diagnostic>) {
    let is_control = |byte: u8| (byte < b'\t') | (byte.wrapping_sub(0x0E) < b' ' - 0x0E);
    // Without a branch in the loop, the usual answer comes soonest.
    if source
        .bytes()
        .fold(0, |seen, byte| seen | u8::from(is_control(byte)))
        != 0
    {
        let at = find(source.as_bytes(), 0, is_control);
        let byte = source.as_bytes()[at];
        let message = format!(
            "control character U+{byte:04X}, as terminal colours leave, can hide a line's meaning; remove all such"
        );
        found.push(Diagnostic::new(Code::ControlCharacter, at..at + 1, message));
    }
}

fn first_line(doc: &LlmsTxt) -> Range<usize> {
    let line = blocks::first_line(doc.source(), 0);
    line.mark..line_end(doc.source().as_bytes(), line.mark)
}

fn fenced_file(doc: &LlmsTxt, found: &mut Vec<Diagnostic>) {
    let (source, closer) = (doc.source(), doc.body().len());
    if closer < source.len() {
        let opener = first_line(doc);
        let inside = next_line(source.as_bytes(), opener.end);
        let fix =
            Fix::safe("Remove the fence", opener.start..inside, "").and(closer..source.len(), "");
        // Without it, what is inside could be taken for a fenced file or front matter in its turn.
        let is_plain = matches!(
            blocks::first_line(source, inside).kind,
            Kind::Heading { .. }
        );
        let message = "other tools read the whole file as code; remove the fence around it";
        found.push(
            Diagnostic::new(Code::FencedFile, opener, message).with_fix(is_plain.then_some(fix)),
        );
    }
}

fn unclosed_front_matter(doc: &LlmsTxt, found: &mut Vec<Diagnostic>) {
    let text = doc.body();
    if let Some(opener) = blocks::opens_front_matter(text, 0)
        && opener.mark >= doc.store.body.start as usize
    {
        let message = "front matter is never closed, so it is read as text; end it with `---`";
        found.push(Diagnostic::new(
            Code::UnclosedBlock,
            opener.mark..opener.mark + 3,
            message,
        ));
    }
}

/// The audit matches `#` and a space at the start of a line, and `[…](…)` anywhere in one.
fn lighthouse(doc: &LlmsTxt, found: &mut Vec<Diagnostic>) {
    let source = doc.source().trim_start_matches('\u{FEFF}');
    let lines = || source.split(['\n', '\r']);
    let has_title = source.starts_with("# ")
        || lines().any(|line| {
            line.strip_prefix('#')
                .is_some_and(|rest| rest.starts_with(is_space))
        });
    let has_link = doc
        .entries()
        .any(|entry| entry.is_plain() && !entry.name().is_empty())
        || (source.contains("](") && lines().any(is_link));
    let is_long = source.len() >= 150 || source.encode_utf16().count() >= 50;
    let lacks = [
        (has_title, "a line that starts with `# `"),
        (has_link, "a `[name](url)` link"),
        (is_long, "50 characters or more"),
    ];
    let lacks: Vec<_> = lacks
        .iter()
        .filter(|(has, _)| !has)
        .map(|(_, what)| *what)
        .collect();
    if !lacks.is_empty() {
        let message = format!(
            "Chrome's Lighthouse audit fails; it needs: {}",
            lacks.join(", ")
        );
        found.push(Diagnostic::new(Code::Lighthouse, first_line(doc), message));
    }
}

fn is_link(line: &str) -> bool {
    fn after_one<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
        let mut rest = text.split_once(marker)?.1.chars();
        rest.next().map(|_| rest.as_str())
    }
    after_one(line, "[")
        .and_then(|rest| after_one(rest, "]("))
        .is_some_and(|rest| rest.contains(')'))
}
