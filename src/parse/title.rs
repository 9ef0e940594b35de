//! The title and the summary.

use std::ops::Range;

use super::entry::Reader;
use crate::document::store::Text;
use crate::markdown::block::Blocks;
use crate::markdown::decode::{Syntax, decode};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{byte_at, line_end, next_line};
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
        let line = || Line::read(text, block.start);
        match (block.kind, byte_at(text.as_bytes(), block.mark)) {
            _ if block.is_quoted => paragraph = None,
            (Kind::Heading { .. } | Kind::Text, b'#') => {
                if let Kind::Heading { level: 1, spaced } = line().kind
                    && !line().heading_text(text, block.end).is_empty()
                {
                    if spaced {
                        return Some(line());
                    }
                    loose = loose.or(Some(block.start));
                }
                paragraph = None;
            }
            (Kind::Text, _) if block.is_wrapped => {}
            (Kind::Text, _) => paragraph = Some(block.start),
            (Kind::Underline, b'=') => loose = loose.or(paragraph.take()),
            _ => paragraph = None,
        }
    }
    loose.map(|start| Line::read(text, start))
}

/// Reads on from the title's line: over the `#` lines directly under it, blank lines and HTML
/// comments. Gives the position of the `>` that follows them, if one does.
pub(super) fn quote_start(text: &str, blocks: &mut Blocks<'_>, margin: usize) -> Option<usize> {
    let mut is_under_title = true;
    loop {
        let line = Line::read(text, blocks.next_start());
        match line.kind {
            Kind::Blank => is_under_title = false,
            _ if line.indent(text) > margin + 3 => return None,
            Kind::Quote => return Some(line.mark),
            Kind::Heading { level: 1, .. } if is_under_title => {}
            Kind::Comment => is_under_title = false,
            _ => return None,
        }
        let block = blocks.start().filter(|it| it.kind != Kind::Unclosed)?;
        if block.has_inlines() {
            blocks.pass(line_end(text.as_bytes(), block.content));
        }
    }
}

/// Moves `blocks` past the blockquote that comes next, and gives its end.
pub(super) fn quote_end(blocks: &mut Blocks<'_>) -> usize {
    let mut end = blocks.next_start();
    while let Some(block) = blocks.next() {
        end = block.end;
        if !blocks.continues_quote() {
            break;
        }
    }
    end
}

/// The text of the lines of `quote`, each without one `>`, unless all are empty.
pub(super) fn summary(text: &str, quote: Range<usize>, reader: &mut Reader<'_>) -> Option<Text> {
    let line_at = |at| {
        let end = line_end(&text.as_bytes()[..quote.end], at);
        let line = trim(text, at..end);
        let marker = usize::from(text[line.clone()].starts_with('>'));
        (
            trim(text, line.start + marker..line.end),
            next_line(text.as_bytes(), end),
        )
    };
    let (mut span, mut at) = line_at(quote.start);
    while span.is_empty() {
        (span, at) = (at < quote.end).then(|| line_at(at))?;
    }
    if at >= quote.end {
        return Some(reader.text(span, Syntax::Prose, true));
    }
    let start = reader.rewritten.begin(text, quote.clone());
    let out = &mut reader.rewritten.buffer;
    out.push_str(&decode(&text[span.clone()], Syntax::Prose));
    let mut filled = out.len();
    while at < quote.end {
        let line;
        (line, at) = line_at(at);
        out.push('\n');
        if !line.is_empty() {
            span.end = line.end;
            out.push_str(&decode(&text[line], Syntax::Prose));
            filled = out.len();
        }
    }
    out.truncate(filled);
    Some(reader.rewritten.keep(span, start))
}
