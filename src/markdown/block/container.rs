//! Quotes and list items, which hold other blocks, and the start of a line that continues them.

use crate::markdown::scan::{byte_at, is_line_end};
use crate::markdown::space::{skip_indentation, trim_end};

/// An open quote or list item.
#[derive(Clone, Copy)]
pub(crate) struct Container {
    /// The position of its first `>`, or of its bullet.
    pub(crate) mark: usize,
    /// The column of an item's bullet, counted from the content of the quote around it, if any.
    pub(super) indent: usize,
    /// The column of an item's content, counted likewise. It is 0 for a quote.
    pub(super) content: usize,
}

impl Container {
    pub(crate) fn is_quote(&self) -> bool {
        self.content == 0
    }
}

/// A line, read up to the end of its indentation and of its containers' markers.
#[derive(Clone, Copy)]
pub(super) struct Prefix {
    pub(super) start: usize,
    /// The first byte that has not been read.
    pub(super) mark: usize,
    /// The column of `mark`.
    pub(super) column: usize,
    /// The column where the content of the innermost quote starts, or 0 outside quotes.
    pub(super) origin: usize,
    /// The column where the content of the innermost container starts.
    pub(super) base: usize,
    /// How many of the open containers the line continues.
    pub(super) kept: usize,
}

impl Prefix {
    /// Reads the line at `start` for as long as it continues the `open` containers.
    pub(super) fn read(text: &str, start: usize, margin: usize, open: &[Container]) -> Prefix {
        let (mark, column) = skip_indentation(text, start, 0);
        let mut prefix = Prefix {
            start,
            mark,
            column,
            origin: 0,
            base: margin,
            kept: 0,
        };
        for container in open {
            let content = prefix.origin + container.content;
            if container.is_quote() {
                if byte_at(text.as_bytes(), prefix.mark) != b'>' || prefix.is_deep(text) {
                    break;
                }
                prefix.enter_quote(text);
            } else if prefix.column >= content || prefix.is_blank(text) {
                prefix.base = prefix.base.max(content);
            } else {
                break;
            }
            prefix.kept += 1;
        }
        prefix
    }

    pub(super) fn is_blank(&self, text: &str) -> bool {
        is_line_end(byte_at(text.as_bytes(), self.mark))
    }

    pub(super) fn is_quoted(&self) -> bool {
        self.origin > 0
    }

    /// Whether the line is indented as code is. No-break spaces, which pasted text has, make no code.
    pub(super) fn is_deep(&self, text: &str) -> bool {
        let last = || &text.as_bytes()[self.mark.saturating_sub(4)..self.mark];
        self.column >= self.base + 4 && (last().is_ascii() || last().contains(&b'\t'))
    }

    /// Steps over the `>` at `mark`.
    pub(super) fn enter_quote(&mut self, text: &str) -> Container {
        let (mark, after) = (self.mark, self.column + 1);
        (self.mark, self.column) = skip_indentation(text, mark + 1, after);
        self.origin = self.column.min(after + 1);
        self.base = self.origin;
        Container {
            mark,
            indent: 0,
            content: 0,
        }
    }

    /// Steps over the bullet at `mark`, and the spaces from there to `content`.
    pub(super) fn enter_item(&mut self, text: &str, content: usize) -> Container {
        let (mark, indent) = (self.mark, self.column);
        let end = trim_end(text, mark..content);
        let is_ascii = text.as_bytes()[mark].is_ascii();
        let after = indent + if is_ascii { end - mark } else { 1 };
        (self.mark, self.column) = skip_indentation(text, end, after);
        let is_near = (after + 1..=after + 4).contains(&self.column) && !self.is_blank(text);
        self.base = if is_near { self.column } else { after + 1 };
        Container {
            mark,
            indent: indent - self.origin,
            content: self.base - self.origin,
        }
    }
}
