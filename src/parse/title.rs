//! The title and the summary.

use std::ops::Range;

use crate::document::store::{Rewritten, Text};
use crate::markdown::blocks::{Block, Blocks};
use crate::markdown::decode::{Syntax, decode, search};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::next_line;
use crate::markdown::space::trim;

#[derive(Clone)]
pub(super) struct Title {
    /// From its first line to the end of its last.
    pub(super) block: Block,
    pub(super) name: Range<usize>,
}

impl Title {
    /// The title that `block` is, if it has any text.
    pub(super) fn from_heading(text: &str, block: Block) -> Option<Title> {
        let name = block.line.heading_text(text, block.end);
        (!name.is_empty()).then_some(Title { block, name })
    }

    /// For a file without a regular H1: the first one that is indented as code, else the first
    /// `#Title` or paragraph underlined with `===`.
    pub(super) fn irregular(text: &str, from: usize) -> Option<Title> {
        let mut loose = None;
        let mut paragraph: Option<Line> = None;
        for block in Blocks::new(text, from) {
            match block.line.kind {
                Kind::Heading { level: 1, spaced } => match Title::from_heading(text, block) {
                    Some(title) if spaced => return Some(title),
                    title => loose = loose.or(title),
                },
                Kind::Underline => {
                    loose = loose.or(paragraph.map(|line| Title {
                        block: Block {
                            line,
                            end: block.end,
                        },
                        name: trim(text, line.mark..block.line.start),
                    }));
                }
                _ => {}
            }
            paragraph = match block.line.kind {
                Kind::Text => paragraph.or(Some(block.line)),

                _ => None,
            };
        }
        loose
    }
}

/// Where the H1 lines end that stand directly under the title line, like comments.
pub(super) fn after_comment_lines(text: &str, title_end: usize) -> usize {
    let mut blocks = Blocks::new(text, next_line(text.as_bytes(), title_end));
    let comments = std::iter::from_fn(|| {
        blocks.next_if(|kind| matches!(kind, Kind::Heading { level: 1, .. }))
    });
    comments.last().map_or(title_end, |block| block.end)
}

/// The blockquote after `from`, with only blank lines and HTML comments before it: the text of its
/// `>` lines, if they have any, and their span.
pub(super) fn summary(
    text: &str,
    from: usize,
    rewritten: &mut Rewritten,
) -> Option<(Option<Text>, Range<usize>)> {
    let mut blocks = Blocks::new(text, next_line(text.as_bytes(), from));
    while let Some(block) = blocks.next_if(|kind| matches!(kind, Kind::Blank | Kind::Comment)) {
        if block.line.kind == Kind::Unclosed {
            return None;
        }
    }
    let (mut span, mut quote, mut lines) = (None::<Range<usize>>, None::<Range<usize>>, 0);
    while let Some(block) = blocks.next_if(|kind| kind == Kind::Quote) {
        let line = trim(text, block.line.content..block.end);
        if !line.is_empty() {
            span = Some(span.map_or(line.start, |span| span.start)..line.end);
            lines += 1;
        }
        quote = Some(quote.map_or(block.line.mark, |quote| quote.start)..block.end);
    }
    let summary = span.map(|span| match lines {
        1 => rewritten.decode(text, span.clone(), Syntax::Prose, search(&text[..span.end])),
        _ => join(text, span, rewritten),
    });
    Some((summary, quote?))
}

fn join(text: &str, span: Range<usize>, rewritten: &mut Rewritten) -> Text {
    let out = &mut rewritten.buffer;
    let start = out.len();
    out.reserve(span.len());
    let marker = text[..span.start].rfind('>').unwrap_or(span.start);
    for (number, block) in Blocks::new(&text[..span.end], marker).enumerate() {
        if number > 0 {
            out.push('\n');
        }
        let line = &text[trim(text, block.line.content..block.end)];
        out.push_str(&decode(line, Syntax::Prose));
    }
    rewritten.keep(span, start)
}
