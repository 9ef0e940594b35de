//! Writes the elements that become Markdown in one piece: code, formulas, images and tables.

use super::{Converter, Place};
use crate::html::hint::Hint;
use crate::html::kind::Kind;
use crate::html::size::{CODE, DATA, INLINE_CODE, LINES, OWN_PARAGRAPH, SENTENCE};
use crate::html::table::Grid;
use crate::html::tree::{Node, children, visit};
use crate::html::writer::{Gap, Writer};
use crate::html::{code, label, math, note, text};

impl Converter<'_> {
    /// Writes the node with all that it holds, if it is of a kind that is written in one piece.
    pub(super) fn write_whole(&mut self, at: usize, place: Place, out: &mut Writer) -> bool {
        let (node, size) = (&self.nodes[at], &self.sizes[at]);
        let on_page = place == Place::Page;
        match node.kind {
            Kind::Text => {
                self.has_text |= size.text > 0;
                text::write(node.source, out);
            }
            Kind::Checkbox => out.task(label::checkbox(node)),
            Kind::Break => out.line_break(),
            Kind::Rule if on_page => out.block("---"),
            Kind::Image if node.hint != Hint::Tex => self.image(node, out),
            Kind::Image | Kind::Math => self.formula(at, out),
            _ if node.hint == Hint::Tex && node.end() == at + 2 => self.formula(at, out),
            _ if self.is_signature(at) => self.signature(at, place, out),
            Kind::Span if self.is_language_label(at) => {}
            Kind::Code if size.holds(CODE) => return false,
            Kind::Pre if on_page => self.code_block(at, out),
            Kind::Code if on_page && size.holds(LINES) && self.is_alone(at) => {
                self.code_block(at, out)
            }
            Kind::Pre if place == Place::Cell => {
                for line in self
                    .plain(at)
                    .lines()
                    .filter(|line| !line.trim().is_empty())
                {
                    self.has_text = true;
                    out.gap(Gap::Line);
                    out.markup(&code::span(line.trim_end()));
                }
                out.gap(Gap::Line);
            }
            Kind::Pre | Kind::Code => self.code_span(at, out),
            Kind::Heading(level) if on_page && !size.holds(CODE) => {
                let text = self.write(at + 1..node.end(), Place::Heading);
                out.heading(level, &text);
            }
            Kind::Table
                if on_page && size.holds(DATA) && !note::is_layout(self.nodes, self.sizes, at) =>
            {
                self.table(at, out)
            }
            _ => return false,
        }
        true
    }

    /// Whether an element is marked as a signature, or is a line of which one part is so marked.
    fn is_signature(&self, at: usize) -> bool {
        let (node, size) = (&self.nodes[at], &self.sizes[at]);
        let parts = || children(self.nodes, at).map(|part| &self.nodes[part]);
        let is_line = || match node.kind {
            Kind::Term => true,
            Kind::Block => !size.holds(SENTENCE) && parts().all(|part| !part.kind.is_block()),
            _ => false,
        };
        let is_marked = |node: &Node| node.hint == Hint::Signature;
        (is_marked(node) || (size.holds(INLINE_CODE) && is_line() && parts().any(is_marked)))
            && size.text < 1000
            && !size.holds(CODE | OWN_PARAGRAPH)
    }

    fn signature(&mut self, at: usize, place: Place, out: &mut Writer) {
        let text = self.plain(at);
        let words: Vec<_> = text.split_whitespace().collect();
        if words.is_empty() {
            return;
        }
        self.has_text = true;
        let span = code::span(&words.join(" "));
        match self.nodes[at].kind {
            Kind::Heading(level) if place == Place::Page => out.heading(level, &span),
            kind if place == Place::Page && kind.is_block() => out.block(&span),
            _ => out.markup(&span),
        }
    }

    fn formula(&mut self, at: usize, out: &mut Writer) {
        if let Some(tex) = math::formula(self.nodes, at) {
            self.has_text = true;
            let gap = if tex.starts_with("$$") {
                Gap::Blank
            } else {
                Gap::None
            };
            out.gap(gap);
            out.markup(&tex);
            out.gap(gap);
        }
    }

    /// A cell's content, or else the name of the icon in it.
    fn cell(&mut self, at: usize) -> String {
        let markdown = self.write(at + 1..self.nodes[at].end(), Place::Cell);
        if !markdown.is_empty() {
            return markdown;
        }
        let mut out = Writer::one_line(" ");
        out.text(&label::spoken(self.nodes, at).unwrap_or_default());
        out.finish()
    }

    /// The text in an element, as a code sample has it.
    fn plain(&self, at: usize) -> String {
        code::text(self.nodes, self.sizes, at)
    }

    /// Whether an element has no text beside it in its parent.
    fn is_alone(&self, at: usize) -> bool {
        let parent = self.nodes[at].parent();
        self.nodes[parent].kind.is_block() && self.sizes[parent].loose <= self.sizes[at].loose
    }

    /// Whether an element only repeats the language of the sample that follows it.
    fn is_language_label(&self, at: usize) -> bool {
        let next = self.nodes[at].end();
        next == at + 2
            && self
                .nodes
                .get(next)
                .is_some_and(|next| next.kind == Kind::Pre)
            && code::language(self.nodes, next) == Some(self.nodes[at + 1].source)
    }

    fn code_block(&mut self, at: usize, out: &mut Writer) {
        let text = self.plain(at);
        if !text.trim().is_empty() {
            self.has_text = true;
            let language = code::language(self.nodes, at).unwrap_or_default();
            out.block(&code::fenced(&text, language));
        }
    }

    fn code_span(&mut self, at: usize, out: &mut Writer) {
        let text = self.plain(at);
        let code = text.trim_ascii();
        if text.starts_with([' ', '\n', '\t']) {
            out.gap(Gap::Space);
        }
        if !code.is_empty() {
            self.has_text = true;
            out.markup(&code::span(&code::one_line(code)));
        }
        if text.ends_with([' ', '\n', '\t']) {
            out.gap(Gap::Space);
        }
    }

    fn image(&mut self, node: &Node, out: &mut Writer) {
        let attributes = node.attributes();
        let is_tiny = |side| matches!(attributes.raw(side), Some("0" | "1"));
        if is_tiny("width") || is_tiny("height") {
            return;
        }
        // Images that load late keep a placeholder in `src`.
        let mut sources = ["data-src", "src"]
            .into_iter()
            .filter_map(|name| attributes.get(name));
        if let Some(close) = sources.find_map(|source| self.targets.closing(&source)) {
            let mut image = Writer::one_line(" ");
            image.open("[", || Some(close));
            image.text(&attributes.get("alt").unwrap_or_default());
            image.markup("");
            image.close();
            out.markup(&format!("!{}", image.finish()));
        }
    }

    fn table(&mut self, table: usize, out: &mut Writer) {
        let nodes = self.nodes;
        let mut grid = Grid::default();
        let is_frame = |at: usize| matches!(nodes[at].kind, Kind::Row | Kind::Span | Kind::Block);
        for at in visit(nodes, table + 1..nodes[table].end(), is_frame) {
            let node = &nodes[at];
            if node.kind == Kind::Row {
                grid.end_row();
            } else if node.kind.is_cell() {
                grid.cell(node, &self.cell(at));
            } else if !is_frame(at) && self.sizes[at].text > 0 {
                // The caption, and whatever else is in no cell, stands before the table.
                out.gap(Gap::Blank);
                out.markup(&self.write(at..node.end(), Place::Cell));
            }
        }
        out.block(&grid.finish());
    }
}
