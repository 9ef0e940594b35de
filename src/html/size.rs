//! How much text each element holds, and of what sort.

use super::hint::Hint;
use super::kind::Kind;
use super::tree::Node;

/// A block with fewer bytes of text is more likely a label than a sentence.
pub(super) const SHORT: u32 = 50;
/// The bytes of prose in a typical paragraph.
pub(super) const PARAGRAPH: u32 = 200;
/// The bytes of prose in a short article.
pub(super) const STORY: u32 = 3 * PARAGRAPH;
/// A cell with more text is a column of the page's layout.
const LARGEST_CELL: u32 = 1500;
/// A link with more text has lost its end tag.
const LONGEST_LINK: u32 = 1000;
/// A longer sample is hard to read in a table's cell.
const SHORT_CODE: u32 = 200;
/// A button or a field counts like a link with this much text.
const CONTROL_SIZE: u32 = 20;

// What a node is, or has inside it at any depth.
/// An `<h1>`.
pub(super) const TITLE: u32 = 1;
pub(super) const HEADING: u32 = 1 << 1;
pub(super) const MAIN: u32 = 1 << 2;
/// A code block.
pub(super) const CODE: u32 = 1 << 3;
pub(super) const INLINE_CODE: u32 = 1 << 4;
pub(super) const MATH: u32 = 1 << 5;
pub(super) const LINK: u32 = 1 << 6;
/// A link to another page.
pub(super) const AWAY: u32 = 1 << 7;
/// A link to the previous or the next page.
pub(super) const PAGER: u32 = 1 << 8;
/// A heading that is a link to another page.
pub(super) const TEASER: u32 = 1 << 9;
/// Any text but digits and white space.
pub(super) const WORDS: u32 = 1 << 10;
/// Unlinked text that ends in a full stop.
pub(super) const SENTENCE: u32 = 1 << 11;
/// A line break, a block or a line of code.
pub(super) const LINES: u32 = 1 << 12;
/// An admonition or a footnote.
pub(super) const NOTE: u32 = 1 << 13;
/// An article or a reader's comment.
pub(super) const POST: u32 = 1 << 14;
/// A form field.
pub(super) const FIELD: u32 = 1 << 15;
/// What may be a tab or a row of tabs.
pub(super) const TAB: u32 = 1 << 16;
/// A table of data with a header.
pub(super) const FACTS: u32 = 1 << 17;
const TABLE: u32 = 1 << 18;
const ROW: u32 = 1 << 19;
const ROWS: u32 = 1 << 20;
const CELL: u32 = 1 << 21;
const COLUMNS: u32 = 1 << 22;
const HEADER_CELL: u32 = 1 << 23;
const LARGE_CELL: u32 = 1 << 24;
const LONG_CODE: u32 = 1 << 25;
/// A date or a byline.
pub(super) const DATE: u32 = 1 << 26;
/// A list of definitions.
pub(super) const TERMS: u32 = 1 << 27;
/// A list of any kind.
pub(super) const ITEMS: u32 = 1 << 28;

// What holds for the node alone, and does not pass to its parent.
/// It is a table that Markdown can write, and that does not lay out the page.
pub(super) const DATA: u32 = 1 << 29;
/// One of its children is text.
pub(super) const OWN_TEXT: u32 = 1 << 30;
/// One of its children is a paragraph.
pub(super) const OWN_PARAGRAPH: u32 = 1 << 31;

/// Counts are of bytes other than white space. A dropped node adds no text to its parent.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) text: u32,
    /// The text of links that are no part of a sentence, and an allowance for each control.
    pub(super) linked: u32,
    /// Unlinked text. A block with less than `SHORT` counts for a third of its length.
    pub(super) prose: u32,
    /// Unlinked text that is in no block below this node.
    pub(super) loose: u32,
    /// The level of the heading that the text opens with, or 0.
    pub(super) opening: u8,
    /// Whether the node was dropped when it was counted.
    was_dropped: bool,
    /// Whether a child has changed since.
    is_stale: bool,
    holds: u32,
}

impl Size {
    /// Whether any of `these` flags is set.
    pub(super) fn holds(&self, these: u32) -> bool {
        self.holds & these != 0
    }

    pub(super) fn is_mostly_links(&self) -> bool {
        self.linked > self.text / 2
    }

    /// Whether any links in it come with words that explain them.
    pub(super) fn is_explained(&self) -> bool {
        self.holds(NOTE)
            || (self.holds(OWN_PARAGRAPH)
                && self.prose >= (SHORT * 2 / 3).max(self.linked / 8)
                && !self.holds(FIELD))
    }

    pub(super) fn is_running_text(&self) -> bool {
        self.linked <= self.text / 8 && (self.holds(SENTENCE) || self.prose >= SHORT)
    }

    pub(super) fn is_plain_list(&self) -> bool {
        self.linked == 0 && self.holds(ITEMS)
    }

    /// Adds up a node whose children have been counted.
    #[inline(always)]
    fn of(nodes: &[Node], sizes: &[Size], at: usize) -> Size {
        let node = &nodes[at];
        let mut size = Size::default();
        if node.kind == Kind::Text {
            size = Size::of_text(node.source);
        } else {
            let mut child = at + 1;
            while child < node.end() {
                size.add(&nodes[child], &sizes[child]);
                child = nodes[child].end();
            }
            size.finish(node);
        }
        Size {
            was_dropped: node.dropped,
            ..size
        }
    }

    #[inline(always)]
    fn add(&mut self, node: &Node, child: &Size) {
        if node.dropped {
            let is_control =
                node.kind == Kind::Field || (node.kind == Kind::Button && child.text > 0);
            self.linked += if is_control { CONTROL_SIZE } else { 0 };
            self.holds |= if node.kind == Kind::Field { FIELD } else { 0 };
            return;
        }
        self.holds |= match node.kind {
            Kind::Text if child.text > 0 => OWN_TEXT,
            Kind::Paragraph if child.text > 0 => OWN_PARAGRAPH,
            Kind::Row if self.holds(ROW) => ROWS,
            Kind::Cell | Kind::HeaderCell if self.holds(CELL) => COLUMNS,
            _ => 0,
        };
        if self.text == 0 {
            self.opening = child.opening;
        }
        self.text += child.text;
        self.linked += child.linked;
        self.prose += child.prose;
        self.loose += if node.kind.is_block() { 0 } else { child.loose };
        self.holds |= child.holds & (DATA - 1);
    }

    #[inline]
    fn of_text(text: &str) -> Size {
        let text = text.trim_ascii();
        // Counting in bytes lets the compiler use full vectors.
        let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte > b' ')).sum::<u8>();
        let chunks = text.as_bytes().chunks(128);
        let length = chunks.map(|chunk| u32::from(count(chunk))).sum();
        let is_word = |byte: u8| byte > b' ' && !byte.is_ascii_digit();
        let holds = match text.ends_with('.') || text.ends_with('。') {
            true => WORDS | SENTENCE,
            false if text.bytes().any(is_word) => WORDS,
            false => 0,
        };
        Size {
            text: length,
            loose: length,
            holds,
            ..Size::default()
        }
    }

    /// Adds what follows from the node itself, once its children are counted.
    #[inline]
    fn finish(&mut self, node: &Node) {
        self.holds |= match node.kind {
            Kind::Link if (1..=LONGEST_LINK).contains(&self.text) => {
                (self.linked, self.prose, self.loose) = (self.text, 0, 0);
                self.holds &= !SENTENCE;
                match node.hint {
                    Hint::Anchor => LINK,
                    _ if self.holds(HEADING) => LINK | AWAY | TEASER,
                    _ => LINK | AWAY,
                }
            }
            Kind::Paragraph | Kind::Pre | Kind::Code if self.text > 0 => {
                let is_sentence = self.holds(SENTENCE) && self.loose > 1;
                if is_sentence || node.kind == Kind::Pre {
                    self.linked = 0;
                }
                match node.kind {
                    Kind::Pre if self.text > SHORT_CODE => CODE | LONG_CODE,
                    Kind::Pre => CODE,
                    Kind::Code => INLINE_CODE,
                    _ => 0,
                }
            }
            Kind::Heading(level) if self.text > 0 => {
                self.opening = level;
                match level {
                    1 => HEADING | TITLE,
                    _ if self.loose == 0 && self.holds(AWAY) => HEADING | TEASER,
                    _ => HEADING,
                }
            }
            Kind::Math => MATH,
            Kind::Button if self.text > 0 => TAB,
            Kind::Term if self.loose > 0 => TERMS | ITEMS,
            Kind::Item => ITEMS,
            Kind::Break => LINES,
            Kind::Row => ROW,
            Kind::Cell if self.text > LARGEST_CELL => CELL | LARGE_CELL,
            Kind::Cell => CELL,
            Kind::HeaderCell => CELL | HEADER_CELL,
            Kind::Table if !self.is_data(node) => TABLE,
            Kind::Table if self.holds(HEADER_CELL) => TABLE | DATA | FACTS,
            Kind::Table => TABLE | DATA,
            _ => 0,
        };
        self.holds |= match node.hint {
            Hint::Main => MAIN,
            Hint::Line => LINES,
            Hint::Pager => PAGER,
            Hint::Note | Hint::Footnote => NOTE,
            Hint::Post | Hint::Article => POST,
            Hint::Date => DATE,
            Hint::Tab | Hint::Tabs => TAB,
            Hint::Chrome if node.source.contains("tabs") => TAB,
            Hint::Tex => MATH,
            Hint::Signature => INLINE_CODE,
            _ => 0,
        };
        if node.kind.is_block() {
            self.holds |= LINES;
            let whole = self.loose >= SHORT || node.kind == Kind::Pre;
            self.prose += if whole { self.loose } else { self.loose / 3 };
        }
    }

    fn is_data(&self, table: &Node) -> bool {
        // One row with code is a sample beside its line numbers.
        let is_roomy = self.holds(HEADING | LARGE_CELL) || (self.holds(CODE) && !self.holds(ROWS));
        self.holds(COLUMNS)
            && !self.holds(TABLE | LONG_CODE)
            && (self.holds(HEADER_CELL) || !is_roomy)
            && table.attributes().raw("role") != Some("presentation")
    }
}

/// The size of every node.
pub(super) fn measure(nodes: &[Node]) -> Vec<Size> {
    let mut sizes = vec![Size::default(); nodes.len()];
    for at in (0..nodes.len()).rev() {
        sizes[at] = Size::of(nodes, &sizes, at);
    }
    sizes
}

/// Counts the elements again in which a node was dropped or restored.
pub(super) fn remeasure(nodes: &[Node], sizes: &mut [Size]) {
    for (at, node) in nodes.iter().enumerate().rev() {
        if sizes[at].is_stale || sizes[at].was_dropped != node.dropped {
            sizes[at] = Size::of(nodes, sizes, at);
            sizes[node.parent()].is_stale = at > 0;
        }
    }
}
