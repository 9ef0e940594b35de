//! Text that is meant as a link but is not written as one. The linter and expansion report it.

use std::ops::Range;

use super::LlmsTxt;
use crate::markdown::block::Block;
use crate::markdown::inline::{Inline, LinkKind};
use crate::markdown::line::Kind;
use crate::markdown::scan::{find, line_end};

impl LlmsTxt {
    /// The span of each malformed link outside code, in the order of the blocks.
    pub(crate) fn malformed_links(&self) -> Vec<Range<usize>> {
        let (text, mut spans) = (self.source(), Vec::new());
        let mut entries = self.entries().peekable();
        for block in self.blocks().filter(Block::has_inlines) {
            while entries.next_if(|it| it.span().start < block.mark).is_some() {}
            let entry = entries.peek().filter(|it| it.span().start == block.mark);
            if entry.is_some_and(|entry| entry.is_plain() && entry.span().end == block.end) {
                continue;
            }
            let (range, before) = (block.content..block.end, spans.len());
            let inlines = self.inlines(range.clone());
            spans.extend(
                inlines
                    .filter(|it| is_malformed(text, range.start, it))
                    .map(|it| it.span()),
            );
            if entry.is_none() && spans.len() == before {
                spans.extend(self.mistyped_item(&block));
            }
        }
        spans
    }

    /// The first line of an item that has no link, but starts like one: `[name]http…`,
    /// `[name(http…)` or `(name)[http…]`.
    pub(crate) fn mistyped_item(&self, block: &Block) -> Option<Range<usize>> {
        let line = block.content..line_end(self.source.as_bytes(), block.content);
        let item = &self.source[line.clone()];
        let is_mistyped = match item
            .as_bytes()
            .first()
            .filter(|_| block.kind == Kind::Item)?
        {
            b'[' => match find(item.as_bytes(), 0, |byte| byte == b']') {
                end if end == item.len() => item.contains("(http"),
                end => item[end + 1..].starts_with("http"),
            },
            b'(' => item.contains(")[http"),
            _ => false,
        };
        (is_mistyped && self.inlines(line.clone()).links().next().is_none()).then_some(line)
    }
}

/// Whether `inline`, in the paragraph that starts at `start`, is a link with a mistake in it.
///
/// In prose, `a[i](x, y)` and `items[i]()` are calls. So a mistake needs a likely URL, or a place
/// where a link is expected.
pub(crate) fn is_malformed(text: &str, start: usize, inline: &Inline) -> bool {
    let is_url = |at: usize| {
        ["http", "/", "./", "../"]
            .iter()
            .any(|it| text[at..].starts_with(it))
    };
    match inline {
        Inline::Link(link) if link.flaw.is_some() => is_url(link.url.start),
        Inline::Link(link) if link.url.is_empty() && link.kind != LinkKind::Image => !text
            [start..link.span.start]
            .ends_with(|c: char| c.is_alphanumeric() || c == ']' || c == ')'),
        Inline::Broken(span) => is_url(span.end) || span.start == start,
        _ => false,
    }
}
