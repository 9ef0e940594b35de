//! Markdown blocks as HTML.

use std::fmt::Write;
use std::ops::Range;

use super::inline::{Inline, push_text};
use crate::markdown::blocks::{Block, Blocks};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{is_line_end, line_end, next_line, skip};
use crate::markdown::space::{trim, trim_end};
use crate::{FileEntry, LlmsTxt};

/// Quotes nested deeper than this show their `>`. Each level reads its text once more.
const DEEPEST_QUOTE: usize = 4;

pub(super) fn render(out: &mut String, doc: &LlmsTxt) {
    let (text, start) = (doc.body(), doc.store.body.start as usize);
    let mut page = Page {
        out,
        inline: Inline::default(),
        lists: Vec::new(),
        margin: doc.store.margin,
        quotes: 0,
    };
    let front_matter = trim(text, 0..start);
    if text[front_matter.clone()].starts_with("---") {
        page.preformatted(&text[front_matter]);
    }
    let mut entries = doc.entries();
    let mut from = start;
    // The title may be written in ways that no other heading may.
    if let Some(title) = &doc.store.title {
        page.blocks(
            &text[..title.span.start as usize],
            from,
            &mut entries.clone(),
        );
        page.element("h1", text, doc.span(title.name), None);
        from = title.span.end as usize;
    }
    page.blocks(text, from, &mut entries);
}

struct Page<'a> {
    out: &'a mut String,
    inline: Inline,
    /// The indentation and the tag of each open list. Its last item is open too.
    lists: Vec<(usize, &'static str)>,
    margin: usize,
    quotes: usize,
}

impl Page<'_> {
    fn blocks<'a>(
        &mut self,
        text: &str,
        from: usize,
        entries: &mut dyn Iterator<Item = FileEntry<'a>>,
    ) {
        let mut entries = entries.peekable();
        let mut blocks = Blocks::new(text, from);
        while blocks.at < text.len() {
            let line = Line::read(text, blocks.at);
            while entries
                .next_if(|entry| entry.span().start < line.mark)
                .is_some()
            {}
            let entry = entries.next_if(|entry| entry.span().start == line.mark);
            let mut block = match entry {
                Some(entry) if !matches!(line.kind, Kind::Heading { .. }) => {
                    let end = skip(text.as_bytes(), entry.span().end, |byte| !is_line_end(byte));
                    blocks.at = next_line(text.as_bytes(), end);
                    Block {
                        line,
                        end: entry.span().end,
                    }
                }
                _ => blocks.finish(line),
            };
            if line.kind == Kind::Blank {
                continue;
            }
            let indent = line.indent(text);
            if line.kind != Kind::Item {
                self.close_lists(|open| indent < open + 2);
            }
            // The lines of `kinds` below belong to the block, up to the next entry.
            let next_entry = entries
                .peek()
                .map_or(text.len(), |entry| entry.span().start);
            let mut extend = |block: &mut Block, goes_on: fn(Kind) -> bool| {
                while entry.is_none() {
                    let next = Line::read(text, blocks.at);
                    if next.mark >= next_entry || !goes_on(next.kind) {
                        break;
                    }
                    block.end = blocks.finish(next).end;
                }
            };
            match block.line.kind {
                Kind::Heading { level, .. } if !line.is_text() && indent <= self.margin + 3 => {
                    self.close_lists(|_| true);
                    let tag = ["h2", "h2", "h3", "h4", "h5", "h6"][usize::from(level) - 1];
                    self.element(tag, text, line.heading_text(text, block.end), entry);
                }
                Kind::Item => {
                    extend(&mut block, |kind| kind == Kind::Text);
                    self.item(&text[line.mark..line.content], indent);
                    self.inline.paragraph(
                        self.out,
                        text,
                        trim(text, line.content..block.end),
                        entry,
                    );
                }
                Kind::Quote if self.quotes < DEEPEST_QUOTE => {
                    extend(&mut block, |kind| kind == Kind::Quote);
                    self.quote(&text[..block.end], line.start);
                }
                Kind::Table => {
                    extend(&mut block, |kind| kind == Kind::Table);
                    self.table(&text[..block.end], line.start);
                }
                Kind::Fence => {
                    let code =
                        &text[next_line(text.as_bytes(), line_end(text.as_bytes(), line.content))
                            ..block.end];
                    self.preformatted(&code[..code.rfind(['\n', '\r']).unwrap_or(0)]);
                }
                Kind::Comment => self.preformatted(&text[line.mark..block.end]),
                Kind::Rule | Kind::Underline => self.out.push_str("<hr>\n"),
                _ => {
                    extend(&mut block, |kind| kind == Kind::Text);
                    if indent >= self.margin + 4 && self.lists.is_empty() && entry.is_none() {
                        self.preformatted(&text[line.start..block.end]);
                    } else {
                        self.element(
                            "p",
                            text,
                            line.mark..trim_end(text, line.mark..block.end),
                            entry,
                        );
                    }
                }
            }
        }
        self.close_lists(|_| true);
    }

    fn element(
        &mut self,
        tag: &str,
        text: &str,
        range: Range<usize>,
        entry: Option<FileEntry<'_>>,
    ) {
        self.out.extend(["<", tag, ">"]);
        self.inline.paragraph(self.out, text, range, entry);
        self.out.extend(["</", tag, ">\n"]);
    }

    fn preformatted(&mut self, text: &str) {
        self.out.push_str("<pre>");
        push_text(self.out, text);
        self.out.push_str("</pre>\n");
    }

    /// Opens an item, and a list for it unless it goes on with one.
    fn item(&mut self, bullet: &str, indent: usize) {
        let number = &bullet[..bullet.bytes().take_while(u8::is_ascii_digit).count()];
        let tag = if number.is_empty() { "ul" } else { "ol" };
        while let [.., (outer, _), _] = self.lists[..]
            && indent < outer + 2
        {
            self.close_list();
        }
        match self.lists.last() {
            Some(&(open, open_tag)) if indent < open + 2 && open_tag == tag => {
                return self.out.push_str("</li>\n<li>");
            }
            Some(&(open, _)) if indent < open + 2 => self.close_list(),
            _ => {}
        }
        self.lists.push((indent, tag));
        match number {
            "" | "1" => self.out.extend(["<", tag, ">\n<li>"]),
            _ => _ = write!(self.out, "<ol start=\"{number}\">\n<li>"),
        }
    }

    fn close_lists(&mut self, has_ended: impl Fn(usize) -> bool) {
        while self
            .lists
            .last()
            .is_some_and(|&(indent, _)| has_ended(indent))
        {
            self.close_list();
        }
    }

    fn close_list(&mut self) {
        if let Some((_, tag)) = self.lists.pop() {
            self.out.extend(["</li>\n</", tag, ">\n"]);
        }
    }

    /// The `>` lines from `start` to the end of `text`.
    fn quote(&mut self, text: &str, start: usize) {
        let mut inside = String::with_capacity(text.len() - start);
        for block in Blocks::new(text, start) {
            let line = &text[block.line.mark + 1..block.end];
            inside.extend([line.strip_prefix(' ').unwrap_or(line), "\n"]);
        }
        self.out.push_str("<blockquote>\n");
        let mut page = Page {
            out: self.out,
            inline: Inline::default(),
            lists: Vec::new(),
            margin: 0,
            quotes: self.quotes + 1,
        };
        page.blocks(&inside, 0, &mut std::iter::empty());
        self.out.push_str("</blockquote>\n");
    }

    /// The rows from `start` to the end of `text`. A row above one of dashes is a head.
    fn table(&mut self, text: &str, start: usize) {
        let is_drawn = |row: &Block| {
            text[row.line.mark..row.end]
                .bytes()
                .all(|byte| b"|-: \t".contains(&byte))
        };
        let mut rows = Blocks::new(text, start).peekable();
        self.out.push_str("<table>\n");
        while let Some(row) = rows.next() {
            let tag = if rows.next_if(is_drawn).is_some() {
                "th"
            } else {
                "td"
            };
            let cells = trim(
                text,
                row.line.mark + usize::from(text[row.line.mark..].starts_with('|'))..row.end,
            );
            let bars = text[cells.clone()]
                .match_indices('|')
                .map(|(at, _)| cells.start + at);
            let mut from = cells.start;
            self.out.push_str("<tr>");
            for end in bars
                .filter(|&at| !text[..at].ends_with('\\'))
                .chain([cells.end])
            {
                if from < cells.end {
                    self.element(tag, text, trim(text, from..end), None);
                }
                from = end + 1;
            }
            self.out.push_str("</tr>\n");
        }
        self.out.push_str("</table>\n");
    }
}
