//! The pass over the lines, which sorts them into title, sections and entries.

use std::ops::Range;

use super::entry::Reader;
use super::title::{self, Title};
use crate::document::EntryForm;
use crate::document::store::{self, Entry, Heading, Span, Store, Text};
use crate::markdown::blocks::{self, Block, Blocks};
use crate::markdown::decode::{Syntax, search};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::next_line;
use crate::markdown::space::trim;

pub(super) fn read(source: &str) -> Store {
    let body = blocks::body(source);
    let text = &source[..body.end];
    let mut parser = Parser::new(body.clone());
    parser.lines(text, body.start);
    if parser.store.title.is_none()
        && let Some(title) = Title::irregular(text, body.start)
    {
        parser = Parser::new(body.clone());

        parser.lines(&text[..title.block.line.start], body.start);
        let end = parser.title(text, title);
        parser.lines(text, next_line(text.as_bytes(), end));
    }
    parser.finish(text)
}

struct Parser {
    store: Store,
    /// Where the details may start: after the summary, else the title.
    header_end: usize,
    /// The indentation of each open list item, outermost first.
    open_items: [u16; 256],
    depth: usize,
}

impl Parser {
    fn new(body: Range<usize>) -> Parser {
        let store = Store {
            body: Span::new(body.clone()),
            ..Store::default()
        };
        Parser {
            store,
            header_end: body.start,
            open_items: [0; 256],
            depth: 0,
        }
    }

    fn lines(&mut self, text: &str, from: usize) {
        let bytes = text.as_bytes();
        let mut blocks = Blocks::new(text, from);
        let mut reader = Reader::new(text);
        let mut at = from;
        while at < text.len() {
            let line = Line::read(text, at);
            let end = match line.kind {
                Kind::Item => {
                    let depth = self.nest(line.indent(text));
                    let (entry, end) =
                        reader.read(line, EntryForm::Item, &mut self.store.rewritten);
                    self.push(text, entry, depth);
                    end
                }
                Kind::Blank => line.mark,
                Kind::Text => {
                    if line.mark == line.start {
                        self.depth = 0;
                    }
                    let (entry, end) =
                        reader.read(line, EntryForm::Line, &mut self.store.rewritten);
                    self.push(text, entry, 0);
                    end
                }
                Kind::Heading { level, .. } => self.heading(text, line, level, &mut reader),
                Kind::Table => table_end(text, line, reader.marks.rest(line.mark).end),
                Kind::Fence | Kind::Comment => {
                    blocks.finish(line);
                    at = blocks.at;
                    continue;
                }
                _ => reader.marks.rest(line.content).end,
            };
            at = next_line(bytes, end);
        }
    }

    /// Opens a list item, and gives its depth. It is inside each open item that is indented by at
    /// least two columns less.
    #[inline(always)]
    fn nest(&mut self, indent: usize) -> u8 {
        let indent = u16::try_from(indent).unwrap_or(u16::MAX);
        let mut depth = self.depth.min(u8::MAX.into());
        while depth > 0 && indent.saturating_sub(self.open_items[depth - 1]) < 2 {
            depth -= 1;
        }
        self.open_items[depth] = indent;
        self.depth = depth + 1;
        depth as u8
    }

    #[inline(always)]
    fn push(&mut self, text: &str, entry: Option<Entry>, depth: u8) {
        if let Some(entry) = entry {
            store::push(
                &mut self.store.entries,
                Entry { depth, ..entry },
                entry.start as usize,
                text.len(),
                160,
            );
        }
    }

    /// The first H1 is the title. Each H2 and later H1 opens a section, and the others group its
    /// entries. A heading may be indented three columns more than the title.
    #[inline(never)]
    fn heading(&mut self, text: &str, line: Line, level: u8, reader: &mut Reader<'_>) -> usize {
        let rest = reader.marks.rest(line.content);
        let block = Block {
            line,
            end: rest.end,
        };
        let follows_comment = text[..line.start].ends_with('>');
        if line.is_text() || follows_comment || line.indent(text) > self.store.margin + 3 {
            return block.end;
        }
        self.depth = 0;
        if level == 1 && self.store.title.is_none() {
            return Title::from_heading(text, block)
                .map_or(block.end, |title| self.title(text, title));
        }
        let name = line.heading_text(text, block.end);
        let decoded = reader.text(
            name.clone(),
            Syntax::Prose,
            rest.has_escape(),
            &mut self.store.rewritten,
        );
        let heading = self.record(block, decoded, level);
        let headings = if level <= 2 {
            &mut self.store.sections
        } else {
            &mut self.store.subheadings
        };
        store::push(
            headings,
            heading,
            line.start,
            text.len(),
            (text.len() / 16).max(256),
        );
        if rest.has_bracket() {
            let entry = reader.read_heading(line, name.end, &mut self.store.rewritten);
            self.push(text, entry, 0);
        }
        block.end
    }

    /// Reads the title, its comment lines and the summary, and gives their end.
    fn title(&mut self, text: &str, title: Title) -> usize {
        let name = self.store.rewritten.decode(
            text,
            title.name,
            Syntax::Prose,
            search(&text[..title.block.end]),
        );
        self.store.title = Some(self.record(title.block, name, 1));
        self.store.margin = title.block.line.indent(text);
        self.header_end = title.block.end;
        let mut end = title::after_comment_lines(text, title.block.end);
        if let Some((summary, quote)) = title::summary(text, end, &mut self.store.rewritten) {
            self.store.summary = summary;
            (self.header_end, end) = (quote.end, quote.end);
            self.store.quote = Span::new(quote);
        }
        end
    }

    fn record(&self, block: Block, name: Text, level: u8) -> Heading {
        Heading {
            span: Span::new(block.line.mark..block.end),
            name,
            level,
            first_entry: self.store.entries.len() as u32,
        }
    }

    /// Links before the first section belong to the details. Only if no section has an entry do
    /// they become a section without a name.
    fn finish(self, text: &str) -> Store {
        let mut store = self.store;
        let early = store
            .sections
            .first()
            .map_or(store.entries.len(), |it| it.first_entry as usize);
        if early > 0 && early == store.entries.len() {
            let start = store.entries[0].start;
            let span = Span { start, end: start };
            store.sections.insert(
                0,
                Heading {
                    span,
                    name: Text::default(),
                    level: 0,
                    first_entry: 0,
                },
            );
        } else if early > 0 {
            store.entries.drain(..early);
            for section in &mut store.sections {
                section.first_entry -= early as u32;
            }
        }
        let starts = store.sections.iter().map(|section| section.span.start);
        let section = starts
            .map(|at| at as usize)
            .find(|&at| at >= self.header_end);
        let entry = store
            .entries
            .iter()
            .map(|it| it.start as usize)
            .find(|&at| at >= self.header_end);
        let end = section
            .unwrap_or(text.len())
            .min(entry.unwrap_or(text.len()));
        store.details = Span::new(trim(text, self.header_end..end));
        store
    }
}

/// The end of a table's row. Under `--- | ---`, rows need not start with `|`.
fn table_end(text: &str, row: Line, end: usize) -> usize {
    if text[row.mark..].starts_with('|') {
        return end;
    }
    let mut below = Blocks::new(text, next_line(text.as_bytes(), end));
    std::iter::from_fn(|| below.next_if(|kind| kind == Kind::Text))
        .take_while(|next| text[next.line.mark..next.end].contains('|'))
        .last()
        .map_or(end, |last| last.end)
}
