//! How much text each element holds, and of what sort.

use super::hint::Hint;
use super::kind::Kind;
use super::tree::Node;

/// A block with fewer bytes of text is more likely a label than a sentence.
pub(super) const SENTENCE: u32 = 50;
/// A cell with more is a column of the page.
const LARGEST_CELL: u32 = 1500;
/// A link with more has lost its end tag.
const LONGEST_LINK: u32 = 1000;

pub(super) const TITLE: u16 = 1;
pub(super) const HEADING: u16 = 1 << 1;
pub(super) const MAIN: u16 = 1 << 2;
pub(super) const CODE: u16 = 1 << 3;
pub(super) const MATH: u16 = 1 << 4;
pub(super) const LINK: u16 = 1 << 5;
/// Any text but digits and white space.
pub(super) const WORDS: u16 = 1 << 6;
/// A line break, a block or a line of code.
pub(super) const LINES: u16 = 1 << 7;
const TABLE: u16 = 1 << 8;
const CELL: u16 = 1 << 9;
const COLUMNS: u16 = 1 << 10;
const HEADER_CELL: u16 = 1 << 11;
const LARGE_CELL: u16 = 1 << 12;
const DATA: u16 = 1 << 13;

/// Counts are of bytes other than white space. A dropped node adds nothing to its parent's.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) text: u32,
    pub(super) linked: u32,
    /// Unlinked text, of which labels count for a third.
    pub(super) prose: u32,
    /// Unlinked text that is in no block below this node.
    pub(super) loose: u32,
    /// The level of the heading that the text opens with, or 0.
    pub(super) opening: u8,
    holds: u16,
}

impl Size {
    /// Whether the node is, or has inside it, any of `these`.
    pub(super) fn holds(&self, these: u16) -> bool {
        self.holds & these != 0
    }

    pub(super) fn is_mostly_links(&self) -> bool {
        self.linked > self.text / 2
    }

    /// Whether this is a table that Markdown can write, and that does not lay out the page.
    pub(super) fn is_data_table(&self) -> bool {
        self.holds(DATA)
    }

    fn of_text(text: &str) -> Size {
        // Counting in bytes lets the compiler use full vectors.
        let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte > b' ')).sum::<u8>();
        let length = text
            .as_bytes()
            .chunks(128)
            .map(|chunk| u32::from(count(chunk)))
            .sum();
        let words = length > 0
            && text
                .bytes()
                .any(|byte| byte > b' ' && !byte.is_ascii_digit());
        Size {
            text: length,
            loose: length,
            holds: if words { WORDS } else { 0 },
            ..Size::default()
        }
    }

    /// Adds what follows from the node itself, once its children are counted.
    #[inline]
    fn finish(&mut self, node: &Node) {
        match node.kind {
            Kind::Link if self.text <= LONGEST_LINK => {
                (self.linked, self.prose, self.loose) = (self.text, 0, 0);
                self.holds |= LINK;
            }
            Kind::Heading(level) if self.text > 0 => {
                self.opening = level;
                self.holds |= if level == 1 { TITLE | HEADING } else { HEADING };
            }
            Kind::Pre if self.text > 0 => self.holds |= CODE,
            Kind::Math => self.holds |= MATH,
            Kind::Cell if self.text > LARGEST_CELL => self.holds |= CELL | LARGE_CELL,
            Kind::Cell => self.holds |= CELL,
            Kind::HeaderCell => self.holds |= CELL | HEADER_CELL,
            Kind::Table => {
                let roomy = self.holds(HEADING | LARGE_CELL) && !self.holds(HEADER_CELL);
                let layout = node.attributes().raw("role") == Some("presentation");
                if self.holds(COLUMNS) && !self.holds(TABLE | CODE) && !roomy && !layout {
                    self.holds |= DATA;
                }
                self.holds |= TABLE;
            }
            _ => {}
        }
        if node.hint == Hint::Main {
            self.holds |= MAIN;
        }
        if node.kind.is_block() || node.kind == Kind::Break || node.hint == Hint::Line {
            self.holds |= LINES;
        }
        if node.kind.is_block() {
            let whole = self.loose >= SENTENCE || node.kind == Kind::Pre;
            self.prose += if whole { self.loose } else { self.loose / 3 };
        }
    }
}

/// The size of every node.
pub(super) fn measure(nodes: &[Node]) -> Vec<Size> {
    // Scripts and styles are most of many pages.
    let is_read =
        |node: &Node| node.kind == Kind::Text && nodes[node.parent()].kind != Kind::Widget;
    let sizes = nodes.iter().map(|node| {
        if is_read(node) {
            Size::of_text(node.source)
        } else {
            Size::default()
        }
    });
    let mut sizes: Vec<_> = sizes.collect();
    add_up(nodes, &mut sizes);
    sizes
}

/// Counts the elements again, after nodes were dropped.
pub(super) fn remeasure(nodes: &[Node], sizes: &mut [Size]) {
    for (node, size) in nodes.iter().zip(&mut *sizes) {
        if node.kind != Kind::Text {
            *size = Size::default();
        }
    }
    add_up(nodes, sizes);
}

fn add_up(nodes: &[Node], sizes: &mut [Size]) {
    for (at, node) in nodes.iter().enumerate().rev() {
        if node.kind != Kind::Text {
            sizes[at].finish(node);
        }
        if node.dropped || at == 0 {
            continue;
        }
        let child = sizes[at];
        let parent = &mut sizes[node.parent()];
        if node.kind.is_cell() && parent.holds(CELL) {
            parent.holds |= COLUMNS;
        }
        if child.text > 0 {
            parent.opening = child.opening;
        }
        parent.text += child.text;
        parent.linked += child.linked;
        parent.prose += child.prose;
        parent.loose += if node.kind.is_block() { 0 } else { child.loose };
        parent.holds |= child.holds & !DATA;
    }
}
