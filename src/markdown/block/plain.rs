//! The short path for the commonest lines: blank lines, items, headings and text outside quotes.

use super::{After, Block, Blocks, Container, DEEPEST};
use crate::markdown::line::Kind;
use crate::markdown::scan::skip;
use crate::markdown::space::skip_space;

impl Blocks<'_> {
    /// Gives what [`start_any`](Self::start_any) would, or `None` if the line needs a closer look.
    #[inline(always)]
    pub(super) fn start_plain(&mut self) -> Option<Block> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let mark = skip(bytes, start, |byte| byte == b' ');
        let line: &[u8; 8] = bytes.get(mark..)?.first_chunk().filter(|_| self.is_plain)?;
        let (indent, mut is_wrapped) = (mark - start, false);
        let (kind, content, kept) = match *line {
            [b'\n' | b'\r', ..] => {
                self.after = After::Nothing;
                self.pass(mark);
                (Kind::Blank, mark, self.open.len())
            }
            [b'-' | b'*', b' ', ..] | [b'0'..=b'9', b'.', b' ', ..] => {
                let bullet_end = mark + 1 + usize::from(line[1] == b'.');
                let content = skip(bytes, bullet_end + 1, |byte| byte == b' ');
                let &first = bytes[content..].first_chunk()?;
                if content > bullet_end + 4 || !(first[0] == b'[' || opens_text(first)) {
                    return None;
                }
                let kept = if indent == 0 {
                    0
                } else {
                    self.holding(indent)?
                };
                self.open.truncate(kept);
                self.open.push(Container {
                    mark,
                    indent,
                    content: content - start,
                });
                self.after = After::Paragraph;
                (Kind::Item, content, kept)
            }
            [b'#', ..] if indent == 0 => {
                let level = skip(line, 1, |byte| byte == b'#');
                if level > 6 || line[level] != b' ' {
                    return None;
                }
                self.open.clear();
                self.after = After::Nothing;
                let kind = Kind::Heading {
                    level: level as u8,
                    spaced: true,
                };
                (kind, skip_space(self.text, mark + level + 1), 0)
            }
            [a, b, c, ..] if opens_text([a, b, c]) => {
                is_wrapped = self.after == After::Paragraph;
                if !is_wrapped {
                    (indent == 0).then(|| self.open.clear())?;
                    self.after = After::Paragraph;
                }
                (Kind::Text, mark, self.open.len())
            }
            _ => return None,
        };
        Some(Block {
            kind,
            start,
            mark,
            content,
            end: content,
            is_quoted: false,
            is_wrapped,
            kept,
        })
    }

    /// How many open items hold an item that is indented by `indent`, unless a leniency decides.
    fn holding(&self, indent: usize) -> Option<usize> {
        let kept = self
            .open
            .iter()
            .take_while(|it| it.content <= indent)
            .count();
        let is_near = self
            .open
            .get(kept)
            .is_some_and(|it| it.indent + 2 <= indent);
        (self.is_index && !is_near && kept < DEEPEST).then_some(kept)
    }
}

/// Whether a line that starts with these bytes is surely plain text. Most lines of text pass.
#[inline(always)]
pub(super) fn opens_text(start: [u8; 3]) -> bool {
    /// Letters, some punctuation, and the first bytes of characters that are neither spaces nor bullets.
    static IS_LETTER: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 256 {
            table[byte] = matches!(byte as u8, b'A'..=b'Z' | b'a'..=b'z' | b'!' | b'"' | b'$' | b'(' | b'/' | b'{' | b'}' | 0xC3..=0xE0 | 0xE4..=0xEE | 0xF0..);
            byte += 1;
        }
        table
    };
    let [first, second, _] = start.map(usize::from);
    IS_LETTER[first]
        || match start {
            [b'*', b'*', third] => {
                third > b' ' && !matches!(third, b'*' | b'|' | b'-' | b'_' | b'=' | b':')
            }
            [b'0'..=b'9', b'0'..=b'9', b' '] | [b'0'..=b'9', b' ', _] => true,
            [b'`' | b'*', ..] => IS_LETTER[second],
            _ => false,
        }
}
