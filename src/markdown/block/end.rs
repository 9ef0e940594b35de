//! Where a block without inlines ends: code of each kind, a comment or a definition.

use super::container::Prefix;
use super::{After, Block, Blocks};
use crate::markdown::definition;
use crate::markdown::fence::{closer_end, run};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{byte_at, contains, is_line_end, line_end, next_line};

impl Blocks<'_> {
    /// Finds the end of a block that has no inlines, and moves past it.
    pub(super) fn finish(&mut self, block: &mut Block, prefix: &Prefix) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let end = match block.kind {
            Kind::Blank => Some(block.content),
            Kind::Fence if self.open.is_empty() && !prefix.is_deep(text) => {
                self.fences
                    .end(text, block.content, self.margin.min(prefix.column))
            }
            Kind::Fence => Some(self.fence_end(prefix)),
            Kind::Code if prefix.is_deep(text) => Some(self.indented_end(prefix)),
            Kind::Code if self.is_pre_unclosed && self.open.is_empty() => None,
            Kind::Code => self.pre_end(prefix),
            Kind::Comment => self.comments.end(text, block.content),
            Kind::Definition => definition::read(text, block.content).map(|it| it.end),
            _ => Some(line_end(bytes, block.content)),
        };
        block.end = end.unwrap_or_else(|| {
            let takes_rest = !self.is_index && block.kind != Kind::Comment;
            self.is_pre_unclosed |= block.kind == Kind::Code;
            if block.kind != Kind::Code {
                block.kind = Kind::Unclosed;
            }
            line_end(
                bytes,
                if takes_rest {
                    text.len()
                } else {
                    block.content
                },
            )
        });
        if block.kind == Kind::Comment && !is_line_end(byte_at(bytes, block.end)) {
            (self.at, self.after) = (block.end, After::Comment);
        } else {
            self.pass(block.end);
        }
    }

    fn end_of(&self, line: &Prefix) -> usize {
        line_end(self.text.as_bytes(), line.mark)
    }

    /// The line after the one that ends at `end`.
    fn below(&self, end: usize) -> Option<Prefix> {
        let start = next_line(self.text.as_bytes(), end);
        (start < self.text.len()).then(|| Prefix::read(self.text, start, self.margin, &self.open))
    }

    fn holds(&self, line: &Prefix) -> bool {
        line.kept == self.open.len()
    }

    /// Indented code ends before the first line with less indentation. In an index it also ends
    /// before a list item with a link.
    fn indented_end(&self, first: &Prefix) -> usize {
        let text = self.text;
        let (mut end, mut last) = (self.end_of(first), self.end_of(first));
        while let Some(line) = self.below(end).filter(|line| self.holds(line)) {
            end = self.end_of(&line);
            if line.is_blank(text) {
                continue;
            }
            let Line { kind, content, .. } = Line::read(text, line.mark);
            let has_link =
                || text[content..end].starts_with('[') || contains(&text[content..end], "](");
            // A fence is a block of its own, so that no item inside it counts.
            let is_apart = kind == Kind::Fence || (kind == Kind::Item && has_link());
            if !line.is_deep(text) || (self.is_index && !line.is_quoted() && is_apart) {
                break;
            }
            last = end;
        }
        last
    }

    /// `<pre>` ends with the line that closes it, or with its container.
    fn pre_end(&self, first: &Prefix) -> Option<usize> {
        let mut line = *first;
        loop {
            let end = self.end_of(&line);
            let mut tails = self.text.as_bytes()[line.mark..end].windows("</pre>".len());
            if tails.any(|tail| tail.eq_ignore_ascii_case(b"</pre>")) {
                return Some(end);
            }
            match self.below(end).filter(|line| self.holds(line)) {
                Some(next) => line = next,
                None => return (!self.open.is_empty()).then_some(end),
            }
        }
    }

    /// Fenced code ends with its closing fence, or with its container. A fence that is indented as
    /// code has that indentation for its container.
    fn fence_end(&self, opener: &Prefix) -> usize {
        let text = self.text;
        let (fence, is_deep) = (run(text, opener.mark), opener.is_deep(text));
        let (mut end, mut last) = (self.end_of(opener), self.end_of(opener));
        while let Some(line) = self.below(end) {
            let is_blank = line.is_blank(text);
            if !self.holds(&line) || (is_deep && !is_blank && !line.is_deep(text)) {
                let late = (!opener.is_quoted()).then(|| self.late_closer(fence, end));
                return late.flatten().unwrap_or(last);
            }
            if (!line.is_deep(text) || (is_deep && line.column < opener.column + 4))
                && let Some(end) = closer_end(text, line.mark, fence)
            {
                return end;
            }
            end = self.end_of(&line);
            last = if is_blank { last } else { end };
        }
        last
    }

    /// People indent a fence and forget to indent the code. So the code goes on after `end` if the
    /// next fence can close it, and does not stand under a blank line as opening fences do.
    fn late_closer(&self, fence: &str, mut end: usize) -> Option<usize> {
        let mut is_under_blank = self.text[..end].ends_with(['\n', '\r']);
        loop {
            let line = self.below(end)?;
            end = self.end_of(&line);
            if contains(&self.text[line.mark..end], &fence[..3]) {
                return closer_end(self.text, line.mark, fence).filter(|_| !is_under_blank);
            }
            is_under_blank = line.is_blank(self.text);
        }
    }
}
