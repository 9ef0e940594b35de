//! Rules about headings and sections.

use std::collections::BTreeSet;
use std::ops::Range;

use super::findings::Findings;
use super::{Code, Fix, is_any};
use crate::document::Heading;
use crate::markdown::block::Blocks;
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::next_line;
use crate::write::form;
use crate::{LlmsTxt, Section};

const NOT_OPTIONAL: &str = "no tool treats these links as optional; write exactly `## Optional`";

pub(super) fn check(doc: &LlmsTxt, found: &mut Findings<'_>) {
    if let Some(title) = doc.title_heading() {
        syntax(doc, &title, found);
        let below = next_line(doc.source().as_bytes(), title.span.end);
        let below = Blocks::index(doc.body(), below, doc.margin());
        for block in below
            .take_while(|it| matches!(it.kind, Kind::Heading { level: 1, .. }) && !it.is_quoted)
        {
            let message = "`#` starts a second title, not a comment; use plain text or `<!-- -->`";
            found.add(Code::ExtraTitle, block.mark..block.end, message);
        }
    }
    underlined_sections(doc, found);
    // Names are ordered by their length first, so few are ever compared.
    let mut names = BTreeSet::new();
    for section in doc.all_sections() {
        let Some(heading) = section.header() else {
            outside_section(doc, section, found);
            continue;
        };
        if !names.insert((heading.name.len(), heading.name)) {
            let message = "an earlier section has this name, and some tools keep only one; merge or rename them";
            found.add(Code::DuplicateSection, heading.span.clone(), message);
        }
        named_section(doc, section, &heading, found);
    }
    for heading in doc.subheadings() {
        syntax(doc, &heading, found);
        let message = "the spec has only H1 and H2, and some tools fail on deeper headings; make it a section";
        found.add(Code::Subheading, heading.span.clone(), message);
        if means_optional(heading.name) {
            found.add(Code::OptionalSpelling, heading.span, NOT_OPTIONAL);
        }
    }
}

fn named_section(
    doc: &LlmsTxt,
    section: Section<'_>,
    heading: &Heading<'_>,
    found: &mut Findings<'_>,
) {
    let (span, name) = (&heading.span, heading.name);
    if !heading.is_underlined() {
        syntax(doc, heading, found);
    }
    if heading.level == 1 && !heading.is_underlined() {
        let fix = || Fix::new("Make it an H2", span.start..span.start, "#");
        let message = "this is a second H1; start a section with `##`";
        found
            .add(Code::ExtraTitle, span.clone(), message)
            .fix(name != "Optional", fix);
    }
    let has_entries = section.entries().len() > 0;
    if has_entries && !section.is_optional() && means_optional(name) {
        let fix = || match heading.is_underlined() {
            true => Fix::new("Write `Optional`", heading.name_span.clone(), "Optional"),
            false => Fix::new("Write `## Optional`", span.clone(), "## Optional"),
        };
        found
            .add(Code::OptionalSpelling, span.clone(), NOT_OPTIONAL)
            .fix(false, fix);
    }
    // One finding for each section is enough.
    let mut prose = section.prose_spans().peekable();
    if !has_entries && prose.peek().is_none() {
        let message = "the section is empty; add links or remove it";
        found.add(Code::EmptySection, span.clone(), message);
    } else if let Some(text) = prose.find_map(|span| first_text(doc, span)) {
        let message = "some tools fail on anything but links in a section; move this into the details or an entry's notes";
        found.add(Code::ProseInSection, text, message);
    }
}

/// The first block of text in a stretch of `prose`. Code is not text.
fn first_text(doc: &LlmsTxt, prose: Range<usize>) -> Option<Range<usize>> {
    let start = form::indentation_start(doc, prose.start);
    let mut blocks = Blocks::index(&doc.source()[..prose.end], start, doc.margin());
    let text = blocks
        .find(|it| it.has_inlines() && !matches!(it.kind, Kind::Heading { level: 2.., .. }))?;
    Some(text.mark..text.end)
}

/// `optional` in any case, perhaps with emphasis, an emoji, or a word such as "links".
fn means_optional(name: &str) -> bool {
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric());
    let Some((first, rest)) = name.split_at_checked("optional".len()) else {
        return false;
    };
    let rest = rest.trim_matches(|c: char| !c.is_alphanumeric());
    first.eq_ignore_ascii_case("optional")
        && is_any(rest, &["", "s", "links", "resources", "pages", "reading"])
}

fn outside_section(doc: &LlmsTxt, section: Section<'_>, found: &mut Findings<'_>) {
    let Some(first) = section.entries().next() else {
        return;
    };
    let message = "other tools do not fetch links that stand above the first H2; add a heading such as `## Docs`";
    let finding = found.add(Code::LinksOutsideSection, first.span(), message);
    finding.fix(false, || {
        let at = form::indentation_start(doc, first.span().start);
        let blank_line = form::line_ending(doc.source(), at).repeat(2);
        Fix::new(
            "Add `## Docs` above",
            at..at,
            format!("## Docs{blank_line}"),
        )
    });
}

/// One finding covers them all, since the first `##` turns the other underlines into rules.
fn underlined_sections(doc: &LlmsTxt, found: &mut Findings<'_>) {
    let headings = doc.all_sections().filter_map(Section::header);
    let mut underlined = headings.filter(Heading::is_underlined);
    if let Some(first) = underlined.next() {
        let message = "most tools do not read underlined sections; start each with `## `";
        let finding = found.add(Code::HeadingSyntax, first.span.clone(), message);
        finding.fix(true, || {
            let text = regular(doc, &first, 2);
            let fix = Fix::new("Start each section with `##`", first.span, text);
            underlined.fold(fix, |fix, it| {
                fix.and(it.span.clone(), regular(doc, &it, 2))
            })
        });
    }
}

fn syntax(doc: &LlmsTxt, heading: &Heading<'_>, found: &mut Findings<'_>) {
    let span = heading.span.clone();
    let line = Line::read(doc.source(), form::indentation_start(doc, span.start));
    if line.indent(doc.source()) > 3 {
        let message = "Markdown reads a heading that is indented this far as code; format the file to remove the indentation";
        found.add(Code::HeadingSyntax, span, message);
        return;
    }
    let message = match line.kind {
        Kind::Heading { spaced: true, .. } => return,
        Kind::Heading { .. } => {
            "Markdown does not read this as a heading; put a plain space after the `#`"
        }
        _ => "most tools do not read an underlined title; write `# Name`",
    };
    let finding = found.add(Code::HeadingSyntax, span.clone(), message);
    let text = || regular(doc, heading, heading.level);
    finding.fix(true, || Fix::new("Rewrite the heading", span, text()));
}

/// `heading` as the spec writes one of this `level`.
fn regular(doc: &LlmsTxt, heading: &Heading<'_>, level: u8) -> String {
    let mut text = String::new();
    form::push_heading(&mut text, doc.source(), heading, level);
    text
}
