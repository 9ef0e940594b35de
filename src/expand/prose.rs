//! The parts of a Markdown page that are not code.

use std::ops::Range;

use crate::markdown::blocks::{Block, Blocks};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{find, line_end, next_line, skip, starts_with_ignore_case};

pub(super) enum Piece {
    /// Whole lines that hold nothing but comments, with their last line end.
    Comment(Range<usize>),
    /// A heading, table row, item or paragraph, with its wrapped lines.
    Text(Range<usize>),
    /// The backticks or tildes of a fence that is never closed. All after it is code.
    OpenFence(Range<usize>),
}

/// Visits what stands outside fenced code (also in quotes), indented code and `<pre>`, in order.
/// It stops at the first block that starts after `last`.
pub(super) fn walk(text: &str, last: usize, mut visit: impl FnMut(Piece)) {
    let bytes = text.as_bytes();
    let mut blocks = Blocks::new(text, 0);
    // Where the content of the innermost list item starts; code stands four columns further in.
    let mut margin = 0;
    let mut quoted_fence: Option<&[u8]> = None;
    while let Some(Block { line, mut end }) = blocks.next().filter(|block| block.line.start <= last)
    {
        if line.kind != Kind::Quote {
            quoted_fence = None;
        }
        let indent = line.indent(text);
        if line.kind == Kind::Blank || indent >= margin + 4 {
            continue;
        }
        margin = margin.min(indent);
        match line.kind {
            Kind::Fence => continue,
            Kind::Unclosed if bytes[line.mark] != b'<' => {
                return visit(Piece::OpenFence(run(bytes, line.content)));
            }
            Kind::Comment => {
                let is_alone;
                (end, is_alone) = after_comments(text, &mut blocks, end);
                if is_alone {
                    visit(Piece::Comment(line.start..blocks.at.min(text.len())));
                    continue;
                }
            }
            Kind::Quote if is_quoted_code(text, &line, &mut quoted_fence) => continue,
            Kind::Item => margin = indent + line.content - line.mark,
            Kind::Text if opens_pre(bytes, line.mark) => {
                blocks.at = next_line(bytes, line_end(bytes, pre_end(bytes, line.mark)));
                continue;
            }
            _ => {}
        }
        while (line.is_text() || line.kind == Kind::Item)
            && !opens_pre(bytes, skip(bytes, blocks.at, |byte| byte == b' '))
            && let Some(next) = blocks.next_if(|kind| kind == Kind::Text)
        {
            end = next.end;
        }
        visit(Piece::Text(line.mark..end));
    }
}

/// Moves past the line on which a comment ends at `end`. Gives that line's end, and whether only
/// more comments stand on it.
fn after_comments(text: &str, blocks: &mut Blocks<'_>, mut end: usize) -> (usize, bool) {
    while blocks.at == end
        && let Some(next) = blocks.next_if(|kind| kind == Kind::Comment)
    {
        end = next.end;
    }
    let last = line_end(text.as_bytes(), end);
    blocks.at = next_line(text.as_bytes(), last);
    (last, text[end..last].trim_ascii().is_empty())
}

fn run(bytes: &[u8], at: usize) -> Range<usize> {
    at..skip(bytes, at, |byte| byte == bytes[at])
}

/// Whether the quoted `line` is indented code, or opens, continues or closes the `open` fence.
fn is_quoted_code<'a>(text: &'a str, line: &Line, open: &mut Option<&'a [u8]>) -> bool {
    let bytes = text.as_bytes();
    let start = skip(bytes, line.mark, |byte| matches!(byte, b'>' | b' '));
    let inner = Line::read(text, start);
    let fence = (inner.kind == Kind::Fence).then(|| &bytes[run(bytes, inner.content)]);
    match (*open, fence) {
        (Some(opener), Some(fence)) if fence.starts_with(opener) => *open = None,
        (None, Some(_)) => *open = fence,
        (None, None) => return inner.is_text() && bytes[..start].ends_with(b"     "),
        (Some(_), _) => {}
    }
    true
}

fn opens_pre(bytes: &[u8], at: usize) -> bool {
    let rest = bytes.get(at..).unwrap_or_default();
    starts_with_ignore_case(rest, "<pre>") || starts_with_ignore_case(rest, "<pre ")
}

fn pre_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && !starts_with_ignore_case(&bytes[at..], "</pre>") {
        at = find(bytes, at + 1, |byte| byte == b'<');
    }
    at
}
