//! What a line starts, given the containers that are open and the line above it.

use super::container::Prefix;
use super::{After, Block, Blocks, DEEPEST};
use crate::markdown::definition;
use crate::markdown::line::{self, Kind, Line};
use crate::markdown::scan::{byte_at, find, is_line_end};
use crate::markdown::tag::opens_pre;

impl Blocks<'_> {
    pub(super) fn wrapped_any(&self) -> Option<(usize, usize)> {
        let prefix = self.prefix();
        (self.classify(&prefix).0 == Kind::Text).then_some((prefix.mark, prefix.column))
    }

    pub(super) fn prefix(&self) -> Prefix {
        Prefix::read(self.text, self.at, self.margin, &self.open)
    }

    /// The kind of what follows `prefix`, and where its content starts.
    fn classify(&self, prefix: &Prefix) -> (Kind, usize) {
        let (text, bytes, mark) = (self.text, self.text.as_bytes(), prefix.mark);
        let Line { kind, content, .. } = Line::read(text, mark);
        let in_paragraph = self.after == After::Paragraph;
        let kind = match kind {
            Kind::Fence if content > mark => Kind::Item,
            kind => kind,
        };
        let kind = match kind {
            Kind::Blank | Kind::Fence => kind,
            _ if prefix.is_deep(text) => match kind {
                Kind::Item if self.is_index && !prefix.is_quoted() => return (kind, content),
                Kind::Comment if in_paragraph => kind,
                _ if in_paragraph => Kind::Text,
                _ => Kind::Code,
            },
            _ if in_paragraph && prefix.kept == self.open.len() && line::underlines(text, mark) => {
                Kind::Underline
            }
            Kind::Underline => Kind::Rule,
            Kind::Heading { level, spaced } => {
                match spaced || (self.is_index && level > 1) || mark == self.title {
                    true => return (kind, content),
                    false => Kind::Text,
                }
            }
            Kind::Text if bytes[mark] == b'<' && opens_pre(bytes, mark) => Kind::Code,
            Kind::Text if bytes[mark] == b'[' && self.defines(mark) => Kind::Definition,
            Kind::Text if self.after == After::Table && has_bar(bytes, mark) => Kind::Table,
            _ => return (kind, content),
        };
        (kind, mark)
    }

    /// In CommonMark no definition stands directly under a paragraph. In an index one may, if its
    /// URL has a slash or a file extension.
    fn defines(&self, mark: usize) -> bool {
        definition::read(self.text, mark).is_some_and(|definition| {
            let url = self.text[definition.url].trim_end_matches('.');
            self.after != After::Paragraph || (self.is_index && url.contains(['/', '.']))
        })
    }

    /// Starts the next block: closes the containers that its line does not continue, opens those
    /// that it starts, and judges what is left.
    pub(super) fn start_any(&mut self) -> Block {
        let (text, after) = (self.text, self.after);
        let mut prefix = self.prefix();
        if after == After::Comment {
            (prefix.kept, prefix.base) = (self.open.len(), prefix.column);
        }
        let (mut kind, mut content) = self.classify(&prefix);
        let (mark, is_wrapped) = (prefix.mark, kind == Kind::Text && after == After::Paragraph);
        let mut kept = match self.open.get_mut(prefix.kept) {
            _ if is_wrapped => DEEPEST,
            // Two columns nest an item in an index, even under a wide bullet such as `10.`.
            Some(outer)
                if kind == Kind::Item
                    && self.is_index
                    && !outer.is_quote()
                    && prefix.column >= prefix.origin + outer.indent + 2 =>
            {
                outer.content = prefix.column - prefix.origin;
                prefix.kept + 1
            }
            None if kind == Kind::Blank && after == After::Bullet => prefix.kept - 1,
            _ => prefix.kept,
        };
        if matches!(kind, Kind::Item | Kind::Quote) {
            kept = kept.min(DEEPEST - 1);
        }
        self.open.truncate(kept);
        kept = self.open.len();
        self.after = After::Nothing;

        let mut is_item = false;
        while matches!(kind, Kind::Item | Kind::Quote) {
            if self.open.len() == DEEPEST {
                kind = Kind::Text;
                break;
            }
            is_item = kind == Kind::Item;
            self.open.push(match is_item {
                true => prefix.enter_item(text, content),
                false => prefix.enter_quote(text),
            });
            (kind, content) = self.classify(&prefix);
        }
        self.after = match kind {
            Kind::Blank if is_item => After::Bullet,
            Kind::Table if !is_item && (after == After::Table || !is_bar(text, content)) => {
                After::Table
            }
            Kind::Text => After::Paragraph,
            _ => After::Nothing,
        };
        let is_padded =
            kind == Kind::Code && self.is_index && prefix.is_deep(text) && !prefix.is_quoted();
        if is_item && (is_padded || !matches!(kind, Kind::Fence | Kind::Code)) {
            if !matches!(
                kind,
                Kind::Blank | Kind::Rule | Kind::Heading { spaced: true, .. }
            ) {
                self.after = After::Paragraph;
            }
            (kind, content) = (Kind::Item, prefix.mark);
        } else if (kind == Kind::Comment && prefix.is_quoted())
            || (kind == Kind::Fence && after == After::Comment)
        {
            kind = Kind::Text;
        }
        let mut block = Block {
            kind,
            start: prefix.start,
            mark,
            content,
            end: content,
            is_quoted: prefix.is_quoted(),
            is_wrapped,
            kept,
        };
        if !block.has_inlines() {
            self.finish(&mut block, &prefix);
        }
        let has_quote = block.is_quoted || (is_wrapped && !self.is_plain);
        self.is_plain = !has_quote && matches!(self.after, After::Nothing | After::Paragraph);
        block
    }
}

fn is_bar(text: &str, at: usize) -> bool {
    byte_at(text.as_bytes(), at) == b'|'
}

fn has_bar(bytes: &[u8], from: usize) -> bool {
    byte_at(bytes, find(bytes, from, |b| (b == b'|') | is_line_end(b))) == b'|'
}
