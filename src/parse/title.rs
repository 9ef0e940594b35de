//! The title and the summary.

use std::ops::Range;

use crate::document::store::{Rewritten, Text};
use crate::markdown::block::{Block, Blocks};
use crate::markdown::decode::{Syntax, decode};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{line_end, next_line};
use crate::markdown::space::trim;

/// For a file without a regular H1: the position of the first one that is indented as code, else
/// of the first `#Title` or paragraph underlined with `===`.
pub(super) fn irregular(text: &str, from: usize) -> Option<Line> {
    // With a margin wider than any line, no indentation makes code.
    let mut blocks = Blocks::index(text, from, text.len());
    let (mut loose, mut paragraph) = (None, None);
    while let Some(mut block) = blocks.start() {
        if block.has_inlines() {
            block.end = line_end(text.as_bytes(), block.content);
            blocks.pass(block.end);
        }
        let line = Line::read(text, block.start);
        match (block.kind, line.kind) {
            (Kind::Heading { .. } | Kind::Text, Kind::Heading { level: 1, spaced })
                if !line.heading_text(text, block.end).is_empty() =>
            {
                if spaced {
                    return Some(line);
                }
                loose = loose.or(Some(line));
            }
            (Kind::Underline, Kind::Underline) => loose = loose.or(paragraph),
            _ => {}
        }
        if !block.is_wrapped {
            paragraph = (line.kind == Kind::Text && block.kind == Kind::Text).then_some(line);
        }
    }
    loose
}

/// Reads on from the title's line: over the `#` lines directly under it, blank lines and HTML
/// comments, and then over the blockquote, if there is one. Gives the span of that quote.
pub(super) fn quote(text: &str, blocks: &mut Blocks<'_>, margin: usize) -> Option<Range<usize>> {
    let mut is_under_title = true;
    let mut quote: Option<Range<usize>> = None;
    loop {
        let line = Line::read(text, blocks.next_start());
        let is_wanted = match line.kind {
            _ if quote.is_some() && blocks.wrapped().is_some() => true,
            Kind::Blank => quote.is_none(),
            _ if line.indent(text) > margin + 3 => false,
            Kind::Quote => true,
            Kind::Heading { level: 1, .. } => is_under_title,
            Kind::Comment => quote.is_none(),
            _ => false,
        };
        is_under_title &= matches!(line.kind, Kind::Heading { .. });
        let Some(Block { mut end, .. }) = is_wanted.then(|| blocks.start()).flatten() else {
            return quote;
        };
        if blocks.next_start() == line.start {
            end = line_end(text.as_bytes(), end);
            blocks.pass(end);
        }
        match line.kind {
            Kind::Comment if quote.is_none() && !text[..end].ends_with("-->") => return None,
            _ if line.kind == Kind::Quote || quote.is_some() => {
                quote = Some(quote.map_or(line.mark, |quote| quote.start)..end);
            }
            _ => {}
        }
    }
}

/// The text of the lines of `quote`, each without one `>`, unless all are empty.
pub(super) fn summary(text: &str, quote: Range<usize>, rewritten: &mut Rewritten) -> Option<Text> {
    let (bytes, out) = (&text.as_bytes()[..quote.end], &mut rewritten.buffer);
    let (mut span, kept) = (None::<Range<usize>>, out.len());
    let (mut at, mut line_ends, mut is_copied) = (quote.start, 0, false);
    while at < quote.end {
        let end = line_end(bytes, at);
        let mut line = trim(text, at..end);
        if text[line.clone()].starts_with('>') {
            line = trim(text, line.start + 1..line.end);
        }
        if !line.is_empty() {
            if let Some(first) = span.clone() {
                if !is_copied {
                    out.reserve(quote.len());
                    out.push_str(&decode(&text[first], Syntax::Prose));
                    is_copied = true;
                }
                (0..line_ends).for_each(|_| out.push('\n'));
                out.push_str(&decode(&text[line.clone()], Syntax::Prose));
            }
            span = Some(span.map_or(line.start, |span| span.start)..line.end);
            line_ends = 0;
        }
        line_ends += 1;
        at = next_line(bytes, end);
    }
    Some(match is_copied {
        true => rewritten.keep(span?, kept),
        false => rewritten.decode(text, span?, Syntax::Prose),
    })
}
