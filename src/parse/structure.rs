//! The pass over the blocks, which sorts them into title, sections and entries.

use std::ops::Range;

use super::entry::Reader;
use super::{ParseError, title};
use crate::document::EntryForm;
use crate::document::store::{self, Entry, Heading, Span, Store, Text};
use crate::markdown::block::{Block, Blocks};
use crate::markdown::body::body;
use crate::markdown::decode::Syntax;
use crate::markdown::definition::Definitions;
use crate::markdown::line::{Kind, Line};
use crate::markdown::space::{skip_indentation, trim};

/// Most files take one pass. A second is needed if the first finds definitions, which may stand
/// below the links that use them, or a title that is indented or irregular.
pub(super) fn read(source: &str) -> Result<Store, ParseError> {
    let body = body(source);
    let text = &source[..body.end];
    let mut parser = Parser::run(text, body.start, None, Definitions::NONE);
    let title = match parser.store.title {
        Some(_) => parser.title.filter(|title| title.mark > title.start),
        None => title::irregular(text, body.start),
    };
    if title.is_some() {
        parser = Parser::run(text, body.start, title, Definitions::NONE);
    }
    if !parser.definitions.is_empty() {
        let definitions = Definitions::new(text, &parser.definitions);
        // A long URL that many links refer to would otherwise fill the memory.
        ParseError::check_size(source.len().saturating_add(definitions.growth(text)))?;
        parser = Parser::run(text, body.start, title, &definitions);
        parser.store.definitions = definitions;
    }
    Ok(parser.finish(text))
}

struct Parser {
    store: Store,
    /// The title's first line, once it is known.
    title: Option<Line>,
    /// Where the details may start: after the summary, else the title.
    header_end: usize,
    /// Where each definition starts.
    definitions: Vec<usize>,
    /// The underlined paragraphs, which are sections if the file has no `##`.
    underlined: Vec<Heading>,
}

impl Parser {
    /// Reads `text` from `from` on. Without a `title`, the first regular H1 is taken for it.
    fn run(text: &str, from: usize, title: Option<Line>, definitions: &Definitions) -> Parser {
        let store = Store {
            body: Span::new(from..text.len()),
            margin: title.map_or(0, |title| title.indent(text)),
            ..Store::default()
        };
        let mut parser = Parser {
            store,
            title,
            header_end: from,
            definitions: Vec::new(),
            underlined: Vec::new(),
        };
        let title = title.map_or(usize::MAX, |title| title.mark);
        let mut blocks = Blocks::index(text, from, parser.store.margin).with_title(title);
        let mut reader = Reader::new(text, definitions);
        // Where the last paragraph starts, if it stands in no quote or list item.
        let mut paragraph = None;
        while let Some(block) = blocks.start() {
            match block.kind {
                Kind::Text | Kind::Item if !block.is_quoted && block.mark != title => {
                    let is_item = block.kind == Kind::Item;
                    if !block.is_wrapped {
                        paragraph = blocks.containers().is_empty().then_some(block.mark);
                    }
                    let form = if is_item {
                        EntryForm::Item
                    } else {
                        EntryForm::Line
                    };
                    let rewritten = &mut parser.store.rewritten;
                    if let Some(mut entry) = reader.read(&mut blocks, block, form, rewritten) {
                        entry.depth = if is_item { block.kept as u8 } else { 0 };
                        parser.push(text, entry);
                        paragraph = None;
                    }
                }
                Kind::Text if block.mark == title => {
                    parser.underlined_title(text, &mut blocks, block)
                }
                Kind::Heading { level, .. } if !block.is_quoted => {
                    parser.heading(text, &mut blocks, block, level, &mut reader);
                }
                Kind::Underline if blocks.containers().is_empty() => {
                    if let Some(start) = paragraph {
                        let heading = parser.underlined(text, start, block);
                        if heading.level == 2 || parser.store.title.is_some() {
                            parser.underlined.push(heading);
                        }
                    }
                }
                Kind::Definition => parser.definitions.push(block.content),
                _ if block.has_inlines() => blocks.pass(reader.marks.rest(block.content).end),
                _ => {}
            }
        }
        parser
    }

    #[inline(always)]
    fn push(&mut self, text: &str, entry: Entry) {
        let read = entry.start as usize;
        store::push(&mut self.store.entries, entry, read, text.len(), 160);
    }

    /// The first H1 is the title. Each H2 and later H1 opens a section, and the others group its
    /// entries. A heading may be indented three columns more than the title.
    fn heading(
        &mut self,
        text: &str,
        blocks: &mut Blocks<'_>,
        mut block: Block,
        level: u8,
        reader: &mut Reader<'_>,
    ) {
        let rest = reader.marks.rest(block.content);
        block.end = rest.end;
        blocks.pass(block.end);
        let is_title = self.title.is_some_and(|title| title.mark == block.mark);
        let follows_comment = text.as_bytes()[..block.start].ends_with(b">");
        let is_regular =
            !follows_comment && skip_indentation(text, block.start, 0).1 <= self.store.margin + 3;
        if !is_regular && !is_title {
            return;
        }
        let name = block.heading_text(text);
        let rewritten = &mut self.store.rewritten;
        let decoded = reader.text(name.clone(), Syntax::Prose, rest.has_escape(), rewritten);
        let heading = self.record(block.mark..block.end, decoded, level);
        if level == 1 && self.store.title.is_none() {
            if is_title || (self.title.is_none() && !name.is_empty()) {
                self.title = Some(Line::read(text, block.start));
                self.header(text, blocks, heading);
            }
            return;
        }
        let headings = if level <= 2 {
            &mut self.store.sections
        } else {
            &mut self.store.subheadings
        };
        let spacing = (text.len() / 16).max(256);
        store::push(headings, heading, block.start, text.len(), spacing);
        if rest.has_bracket()
            && let Some(entry) = reader.read_heading(block, name.end, &mut self.store.rewritten)
        {
            self.push(text, entry);
        }
    }

    /// Reads the title whose paragraph starts with the line `first`.
    fn underlined_title(&mut self, text: &str, blocks: &mut Blocks<'_>, first: Block) {
        blocks.complete(first);
        if Line::read(text, blocks.next_start()).kind == Kind::Underline
            && let Some(underline) = blocks.start().filter(|it| !it.has_inlines())
        {
            let title = self.underlined(text, first.mark, underline);
            self.header(text, blocks, title);
        }
    }

    /// The heading that reaches from `start` to the end of its `underline`.
    fn underlined(&mut self, text: &str, start: usize, underline: Block) -> Heading {
        let name = trim(text, start..underline.start);
        let name = self.store.rewritten.decode(text, name, Syntax::Prose);
        let level = 1 + u8::from(text.as_bytes()[underline.mark] == b'-');
        self.record(start..underline.end, name, level)
    }

    /// Records the title, and reads the summary below it.
    fn header(&mut self, text: &str, blocks: &mut Blocks<'_>, title: Heading) {
        self.store.title = Some(title);
        self.header_end = title.span.end as usize;
        self.underlined.clear();
        if let Some(quote) = title::quote(text, blocks, self.store.margin) {
            self.store.summary = title::summary(text, quote.clone(), &mut self.store.rewritten);
            self.header_end = quote.end;
            self.store.quote = Span::new(quote);
        }
    }

    fn record(&self, span: Range<usize>, name: Text, level: u8) -> Heading {
        Heading {
            span: Span::new(span),
            name,
            level,
            first_entry: self.store.entries.len() as u32,
        }
    }

    /// Links before the first section belong to the details. Only if no section has an entry do
    /// they become a section without a name.
    fn finish(self, text: &str) -> Store {
        let mut store = self.store;
        if !self.underlined.is_empty() && store.sections.iter().all(|it| it.level == 1) {
            store.sections = merge(store.sections, self.underlined);
        }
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

/// Joins two lists of headings that are each in file order.
fn merge(first: Vec<Heading>, second: Vec<Heading>) -> Vec<Heading> {
    let (mut all, mut rest) = (Vec::new(), &first[..]);
    for heading in second {
        let before = rest.partition_point(|it| it.span.start < heading.span.start);
        all.extend_from_slice(&rest[..before]);
        all.push(heading);
        rest = &rest[before..];
    }
    all.extend_from_slice(rest);
    all
}
