//! The pass over the blocks, which sorts them into title, sections and entries.

use std::ops::Range;

use super::entry::{Reader, Start};
use super::{ParseError, title};
use crate::document::EntryForm;
use crate::document::store::{self, Heading, Span, Store, Text};
use crate::markdown::block::{Block, Blocks};
use crate::markdown::body::body;
use crate::markdown::decode::Syntax;
use crate::markdown::definition::Definitions;
use crate::markdown::line::{Kind, Line, heading_text};
use crate::markdown::scan::line_end;
use crate::markdown::space::{skip_indentation, trim};

/// Most files take one pass. A second is needed if the first finds definitions, which may stand
/// below the links that use them, or a title that is indented or irregular.
pub(super) fn read(source: &str) -> Result<Store, ParseError> {
    let body = body(source);
    let text = &source[..body.end];
    let mut parser = Parser::new(text, body.start, None, Definitions::NONE);
    parser.run();
    let title = match parser.store.title {
        Some(_) => parser.title.filter(|title| title.mark > title.start),
        None => title::irregular(text, body.start),
    };
    if title.is_some() {
        parser = Parser::new(text, body.start, title, Definitions::NONE);
        parser.run();
    }
    if parser.definitions.is_empty() {
        return Ok(parser.finish());
    }
    let definitions = Definitions::new(text, &parser.definitions);
    let growth = definitions.growth(text, &parser.definitions);
    // A long URL that many links refer to would otherwise fill the memory.
    ParseError::check_size(source.len().saturating_add(growth))?;
    if growth > 0 {
        parser = Parser::new(text, body.start, title, &definitions);
        parser.run();
    }
    let store = parser.finish();
    Ok(Store {
        definitions,
        ..store
    })
}

struct Parser<'a> {
    text: &'a str,
    reader: Reader<'a>,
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

impl<'a> Parser<'a> {
    /// Will read `text` from `from` on. Without a `title`, the first regular H1 is taken for it.
    fn new(text: &'a str, from: usize, title: Option<Line>, definitions: &'a Definitions) -> Self {
        Parser {
            text,
            reader: Reader::new(text, definitions),
            store: Store {
                body: Span::new(from..text.len()),
                margin: title.map_or(0, |title| title.indent(text)),
                ..Store::default()
            },
            title,
            header_end: from,
            definitions: Vec::new(),
            underlined: Vec::new(),
        }
    }

    fn run(&mut self) {
        let title = self.title.map_or(usize::MAX, |title| title.mark);
        let from = self.store.body.start as usize;
        let mut blocks = Blocks::index(self.text, from, self.store.margin).with_title(title);
        // Where the last paragraph starts, if it holds no entry.
        let mut paragraph = None;
        while let Some(block) = blocks.start_inline() {
            let Block {
                start,
                mark,
                content,
                ..
            } = block;
            let line = |form, depth| Start {
                start,
                mark,
                content,
                form,
                depth,
            };
            match block.kind {
                Kind::Blank => {}
                Kind::Text if mark == title => {
                    paragraph = None;
                    self.underlined_title(&mut blocks, mark);
                }
                Kind::Item | Kind::Text if !block.is_quoted => {
                    let line = match block.kind {
                        Kind::Item => line(EntryForm::Item, block.kept as u8),
                        _ => line(EntryForm::Line, 0),
                    };
                    if self.reader.read(&mut blocks, line) {
                        paragraph = None;
                    } else if !block.is_wrapped {
                        paragraph = Some(mark);
                    }
                }
                Kind::Heading { level, .. } if !block.is_quoted => {
                    paragraph = None;
                    self.heading(&mut blocks, line(EntryForm::Heading, 0), level);
                }
                // A lone `-` is more likely the start of an item.
                Kind::Underline
                    if blocks.containers().is_empty()
                        && self.text[mark..block.end].trim_end() != "-" =>
                {
                    let heading = paragraph.map(|from| self.underlined(from, mark..block.end));
                    let has_title = self.store.title.is_some();
                    self.underlined
                        .extend(heading.filter(|it| it.level == 2 || has_title));
                }
                Kind::Definition => self.definitions.push(content),
                _ if block.has_inlines() => blocks.pass(line_end(self.text.as_bytes(), content)),
                _ => {}
            }
        }
    }

    /// The first H1 is the title. Each H2 and later H1 opens a section, and the others group its
    /// entries. A heading may be indented three columns more than the title.
    #[inline(always)]
    fn heading(&mut self, blocks: &mut Blocks<'_>, line: Start, level: u8) {
        let (text, rest) = (self.text, self.reader.marks.rest(line.content));
        blocks.pass(rest.end);
        let is_title = || self.title.is_some_and(|title| title.mark == line.mark);
        let follows_comment = text.as_bytes()[..line.start].ends_with(b">");
        let is_deep = line.mark > line.start
            && skip_indentation(text, line.start, 0).1 > self.store.margin + 3;
        if (follows_comment || is_deep) && !is_title() {
            return;
        }
        let name = heading_text(text, line.content..rest.end);
        let decoded = self
            .reader
            .text(name.clone(), Syntax::Prose, rest.has_escape());
        let heading = self.record(line.mark..rest.end, decoded, level);
        if level == 1 && self.store.title.is_none() {
            if self
                .title
                .map_or(!name.is_empty(), |title| title.mark == line.mark)
            {
                self.title = Some(Line::read(text, line.start));
                self.header(blocks, heading);
            }
            return;
        }
        let headings = if level <= 2 {
            &mut self.store.sections
        } else {
            &mut self.store.subheadings
        };
        let spacing = (text.len() / 16).max(128);
        store::push(headings, heading, line.start, text.len(), spacing);
        if rest.has_opener() {
            self.reader.read_heading(line, name.end);
        }
    }

    /// Reads the title whose paragraph starts at `start`.
    fn underlined_title(&mut self, blocks: &mut Blocks<'_>, start: usize) {
        blocks.pass_paragraph(start);
        if Line::read(self.text, blocks.next_start()).kind == Kind::Underline
            && let Some(underline) = blocks.next()
        {
            let title = self.underlined(start, underline.mark..underline.end);
            self.header(blocks, title);
        }
    }

    /// The heading that reaches from `start` to the end of its `underline`.
    fn underlined(&mut self, start: usize, underline: Range<usize>) -> Heading {
        let name = trim(self.text, start..underline.start);
        let name = self.reader.text(name, Syntax::Prose, true);
        let level = 1 + u8::from(self.text.as_bytes()[underline.start] == b'-');
        self.record(start..underline.end, name, level)
    }

    /// Records the title, and reads the summary below it.
    fn header(&mut self, blocks: &mut Blocks<'_>, title: Heading) {
        self.store.title = Some(title);
        self.header_end = title.span.end as usize;
        self.underlined.clear();
        if let Some(start) = title::quote_start(self.text, blocks, self.store.margin) {
            let quote = start..title::quote_end(blocks);
            self.store.summary = title::summary(self.text, quote.clone(), &mut self.reader);
            self.header_end = quote.end;
            self.store.quote = Span::new(quote);
        }
    }

    fn record(&self, span: Range<usize>, name: Text, level: u8) -> Heading {
        Heading {
            span: Span::new(span),
            name,
            level,
            first_entry: self.reader.entries.len() as u32,
        }
    }

    /// Links before the first section belong to the details. Only if no section has an entry do
    /// they become a section without a name.
    fn finish(self) -> Store {
        let (text, mut store) = (self.text, self.store);
        (store.entries, store.rewritten) = (self.reader.entries, self.reader.rewritten);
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
