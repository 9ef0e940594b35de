//! Rules about headings and sections.

use super::seen::Seen;
use super::{Code, Diagnostic, Fix};
use crate::document::store::Heading;
use crate::markdown::blocks::Blocks;
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::next_line;
use crate::write::form;
use crate::{LlmsTxt, Section};

pub(super) fn check(doc: &LlmsTxt, found: &mut Vec<Diagnostic>) {
    if let Some(title) = &doc.store.title {
        syntax(doc, title, found);
        let mut below = Blocks::new(
            doc.body(),
            next_line(doc.source().as_bytes(), title.span.end as usize),
        );
        while let Some(block) = below.next_if(|kind| matches!(kind, Kind::Heading { level: 1, .. }))
        {
            let message = "`#` starts a second title, not a comment; use plain text or `<!-- -->`";
            found.push(Diagnostic::new(
                Code::ExtraTitle,
                block.line.mark..block.end,
                message,
            ));
        }
    }
    let mut names = Seen::new(doc.all_sections().len());
    for section in doc.all_sections() {
        let span = section.heading().span.range();
        match section.name() {
            Some(name) if !names.insert(name) => {
                let message = "an earlier section has this name, and some tools keep only one; merge or rename them";
                found.push(Diagnostic::new(Code::DuplicateSection, span, message));
            }
            Some(_) => {}
            None => outside_section(doc, section, found),
        }
        if section.name().is_some() {
            named_section(doc, section, found);
        }
    }
    for heading in &doc.store.subheadings {
        syntax(doc, heading, found);
        let message = "the spec has only H1 and H2, and some tools fail on deeper headings; make it a section";
        found.push(Diagnostic::new(
            Code::Subheading,
            heading.span.range(),
            message,
        ));
        if means_optional(doc.text(heading.name)) {
            found.push(Diagnostic::new(
                Code::OptionalSpelling,
                heading.span.range(),
                NOT_OPTIONAL,
            ));
        }
    }
}

const NOT_OPTIONAL: &str = "these links are not optional to any tool; write exactly `## Optional`";

fn named_section(doc: &LlmsTxt, section: Section<'_>, found: &mut Vec<Diagnostic>) {
    let heading = section.heading();
    let (span, name) = (heading.span.range(), doc.text(heading.name));
    syntax(doc, heading, found);
    if heading.level == 1 {
        let fix =
            Fix::safe("Make it an H2", span.start..span.start, "#").safe_if(name != "Optional");
        found.push(
            Diagnostic::new(
                Code::ExtraTitle,
                span.clone(),
                "a second H1; start a section with `##`",
            )
            .with_fix(fix),
        );
    }
    let has_entries = section.entries().len() > 0;
    if has_entries && !section.is_optional() && means_optional(name) {
        let fix = Fix::guess("Write `## Optional`", span.clone(), "## Optional");
        found.push(
            Diagnostic::new(Code::OptionalSpelling, span.clone(), NOT_OPTIONAL).with_fix(fix),
        );
    }
    // One finding for each section is enough.
    if let Some(prose) = section.prose_spans().next() {
        let message = "some tools fail on anything but links in a section; move this into the details or an entry's notes";
        found.push(Diagnostic::new(Code::ProseInSection, prose, message));
    } else if !has_entries {
        found.push(Diagnostic::new(
            Code::EmptySection,
            span,
            "the section is empty; add links or remove it",
        ));
    }
}

/// `optional` in any case, perhaps with emphasis, an emoji, or a word such as "links".
fn means_optional(name: &str) -> bool {
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric());
    let Some((first, rest)) = name.split_at_checked("optional".len()) else {
        return false;
    };
    let is_filler = |word: &str| {
        ["", "s", "links", "resources", "pages", "reading"]
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it))
    };
    first.eq_ignore_ascii_case("optional")
        && is_filler(rest.trim_matches(|c: char| !c.is_alphanumeric()))
}

fn outside_section(doc: &LlmsTxt, section: Section<'_>, found: &mut Vec<Diagnostic>) {
    let Some(first) = section.entries().next() else {
        return;
    };
    let at = form::indentation_start(doc, first.span().start);
    let starts_line = !doc.source()[..at].ends_with("-->");
    let ending = form::line_ending(doc.source(), at);
    let fix = Fix::guess(
        "Add `## Docs` above",
        at..at,
        format!("## Docs{ending}{ending}"),
    );
    let message = "other tools take links under no H2 for details and do not fetch them; add a heading such as `## Docs`";
    found.push(
        Diagnostic::new(Code::LinksOutsideSection, first.span(), message)
            .with_fix(starts_line.then_some(fix)),
    );
}

fn syntax(doc: &LlmsTxt, heading: &Heading, found: &mut Vec<Diagnostic>) {
    let span = heading.span.range();
    let line = Line::read(doc.source(), form::indentation_start(doc, span.start));
    if line.indent(doc.source()) > 3 {
        let message = "Markdown reads a heading indented this far as code; format the file to remove the indentation";
        return found.push(Diagnostic::new(Code::HeadingSyntax, span, message));
    }
    let message = match line.kind {
        Kind::Heading { spaced: true, .. } => return,
        Kind::Heading { .. } => "Markdown reads no heading here; put a plain space after the `#`",
        _ => "most tools do not read an underlined title; write `# Name`",
    };
    let mut regular = String::new();
    form::push_heading(&mut regular, doc, heading, heading.level);
    // A title that has to be joined or escaped anew is left to the author.
    let is_as_written = regular
        .trim_start_matches('#')
        .trim_start_matches(' ')
        .starts_with(&doc.source()[doc.span(heading.name)]);
    let fix = is_as_written.then(|| Fix::safe("Rewrite the heading", span.clone(), regular));
    found.push(Diagnostic::new(Code::HeadingSyntax, span, message).with_fix(fix));
}
