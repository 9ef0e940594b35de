//! Writes the title, the summary and the headings of new sections.

use super::splice::{Step, line_below};
use crate::LlmsTxt;
use crate::escape::{self, Place};
use crate::markdown::body::first_line;
use crate::markdown::line::{Kind, Line};
use crate::write::form::indentation_start;

/// The step that sets the title.
pub(super) fn title(doc: &LlmsTxt, title: &str, is_careful: bool) -> Step {
    let mut text = String::new();
    escape::heading(&mut text, title);
    match doc.title_heading() {
        Some(old) if is_careful => Step::inline(old.span, format!("# {text}")),
        Some(old) => Step::inline(old.name_span, text),
        None => {
            let start = doc.body_span().start;
            Step::block(start..start, format!("# {text}"))
        }
    }
}

/// The step that gives `doc` the summary of `model`. If `model` has none, it removes the summary.
pub(super) fn summary(doc: &LlmsTxt, model: &LlmsTxt, is_careful: bool) -> Step {
    let source = doc.body();
    let text = model
        .summary()
        .map_or(">", |_| &model.source()[model.quote_span()])
        .to_owned();
    let quote = doc.quote_span();
    if quote.is_empty() {
        let at = below_title(doc);
        return Step::block(at..at, text);
    }
    // Without a quote here, one at the start of the details would become the summary.
    let below = line_below(source, quote.end);
    let guards_quote = is_careful || first_line(source, below).kind == Kind::Quote;
    match model.summary().is_none() && !guards_quote {
        true => Step::removal(indentation_start(doc, quote.start)..below),
        false => Step::inline(quote, text),
    }
}

/// The start of the line below the title and the `#` comment lines that belong to it.
fn below_title(doc: &LlmsTxt) -> usize {
    let Some(title) = doc.title_heading() else {
        return doc.body_span().start;
    };
    let source = doc.body();
    let mut at = line_below(source, title.span.end);
    while matches!(Line::read(source, at).kind, Kind::Heading { level: 1, .. }) {
        at = line_below(source, at);
    }
    at
}

/// The heading of a new section. An underlined section counts only in a file without `##`, so such
/// a file gets another one.
pub(super) fn section(name: &str, is_underlined: bool) -> String {
    let mut text = String::new();
    if is_underlined {
        let place = Place {
            in_paragraph: true,
            in_link: false,
        };
        escape::text(&mut text, name, place);
        return format!("{text}\n{}", "-".repeat(text.chars().count().max(3)));
    }
    text.push_str(if name.is_empty() { "##" } else { "## " });
    escape::heading(&mut text, name);
    text
}
