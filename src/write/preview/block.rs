//! Markdown blocks as HTML.

use std::fmt::Write;
use std::ops::Range;

use super::inline::{InlineWriter, push_text};
use crate::markdown::block::{Block, Container};
use crate::markdown::line::Kind;
use crate::markdown::scan::{line_end, lines, next_line, skip};
use crate::markdown::space::trim;
use crate::{FileEntry, LlmsTxt, Section};

pub(super) fn render(out: &mut String, doc: &LlmsTxt) {
    let (text, bytes) = (doc.body(), doc.body().as_bytes());
    let mut page = Page {
        out,
        text,
        inlines: InlineWriter::new(doc),
        open: Vec::new(),
        is_in_table: false,
    };
    let front_matter = &text[trim(text, 0..doc.body_span().start)];
    if front_matter.starts_with("---") {
        page.preformatted(front_matter, 0);
    }
    let title = doc.title_heading();
    let sections = doc.all_sections().filter_map(Section::header);
    let mut underlined = sections.filter(|it| it.is_underlined()).peekable();
    let mut entries = doc.entries().peekable();
    let mut blocks = doc.blocks();
    while let Some(mut block) = blocks.start() {
        page.nest(&block, blocks.containers());
        let entry = entries.next_if(|entry| entry.span().start <= block.mark);
        let heading = match &title {
            Some(title) if title.span.start == block.mark => Some(("h1", title.clone())),
            _ => underlined
                .next_if(|it| it.span.start == block.mark)
                .map(|it| ("h2", it)),
        };
        if let Some((tag, heading)) = heading {
            blocks.complete(block);
            if heading.is_underlined() {
                blocks.next();
            }
            page.element(tag, heading.name_span, None);
            continue;
        }
        if block.has_inlines() {
            // An entry is shown apart from the text around it, even within one paragraph.
            let next_entry = entries.peek().map_or(text.len(), |it| it.span().start);
            let mut line = Some(entry.map_or(block.content, |entry| entry.span().end));
            while let Some(from) = line {
                block.end = line_end(bytes, from);
                blocks.pass(block.end);
                let next = blocks.wrapped().map(|(mark, _)| mark);
                line = next.filter(|&mark| entry.is_none() && mark < next_entry);
            }
        }
        page.block(block, entry);
    }
    page.close_table();
    page.close(0);
}

struct Page<'a> {
    out: &'a mut String,
    text: &'a str,
    inlines: InlineWriter<'a>,
    /// The tag of each open quote and list. A list's last item is open too.
    open: Vec<&'static str>,
    is_in_table: bool,
}

impl Page<'_> {
    /// Closes and opens elements until they are the `containers` of `block`.
    fn nest(&mut self, block: &Block, containers: &[Container]) {
        if block.kind != Kind::Table || block.kept < containers.len().max(self.open.len()) {
            self.close_table();
        }
        for (depth, container) in containers.iter().enumerate().skip(block.kept) {
            let digits = skip(self.text.as_bytes(), container.mark, |b| b.is_ascii_digit());
            let number = &self.text[container.mark..digits];
            let tag = match number {
                "" if container.is_quote() => "blockquote",
                "" => "ul",
                _ => "ol",
            };
            if !container.is_quote() && self.open.get(depth) == Some(&tag) {
                self.close(depth + 1);
                self.out.push_str("</li>\n<li>");
                continue;
            }
            self.close(depth);
            self.open.push(tag);
            match number {
                "" if container.is_quote() => self.out.push_str("<blockquote>\n"),
                "" | "1" => self.out.extend(["<", tag, ">\n<li>"]),
                _ => _ = write!(self.out, "<ol start=\"{number}\">\n<li>"),
            }
        }
        self.close(containers.len());
    }

    /// Closes all but the outermost `depth` quotes and lists.
    fn close(&mut self, depth: usize) {
        while self.open.len() > depth {
            match self.open.pop() {
                Some(tag @ ("ul" | "ol")) => self.out.extend(["</li>\n</", tag, ">\n"]),
                _ => self.out.push_str("</blockquote>\n"),
            }
        }
    }

    fn close_table(&mut self) {
        if std::mem::take(&mut self.is_in_table) {
            self.out.push_str("</table>\n");
        }
    }

    fn block(&mut self, block: Block, entry: Option<FileEntry<'_>>) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let content = block.content..block.end;
        self.inlines.is_quoted = block.is_quoted;
        match block.kind {
            Kind::Blank | Kind::Definition => {}
            Kind::Heading { level, .. } => {
                let tag = ["h2", "h2", "h3", "h4", "h5", "h6"][usize::from(level) - 1];
                self.element(tag, block.heading_text(text), entry);
            }
            Kind::Item => self.inlines.paragraph(self.out, trim(text, content), entry),
            Kind::Table => self.row(trim(text, content), block.end),
            Kind::Fence => {
                let code = &text
                    [next_line(bytes, line_end(bytes, content.start)).min(block.end)..block.end];
                let last = code.rfind(['\n', '\r']).unwrap_or(0);
                let is_closed = code[last..].contains(&text[content.start..][..3]);
                let code = if is_closed { &code[..last] } else { code };
                self.preformatted(code, block.content - block.start);
            }
            Kind::Code | Kind::Comment => {
                self.preformatted(&text[content], block.content - block.start)
            }
            Kind::Rule | Kind::Underline => self.out.push_str("<hr>\n"),
            _ => self.element("p", trim(text, content), entry),
        }
    }

    fn element(&mut self, tag: &str, range: Range<usize>, entry: Option<FileEntry<'_>>) {
        self.out.extend(["<", tag, ">"]);
        self.inlines.paragraph(self.out, range, entry);
        self.out.extend(["</", tag, ">\n"]);
    }

    /// Each line of `code` loses up to `indent` bytes of indentation and quote markers.
    fn preformatted(&mut self, code: &str, indent: usize) {
        let is_prefix =
            |b: &u8| matches!(b, b' ' | b'\t') || (*b == b'>' && self.inlines.is_quoted);
        self.out.push_str("<pre>");
        for line in lines(code) {
            let prefix = line.bytes().take(indent).take_while(is_prefix).count();
            push_text(self.out, &line[prefix..]);
        }
        self.out.push_str("</pre>\n");
    }

    /// A row above one of dashes is the table's head.
    fn row(&mut self, row: Range<usize>, end: usize) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let is_drawn = |from: usize| {
            let line = &bytes[from..line_end(bytes, from)];
            line.iter().all(|byte| b"|-: \t>".contains(byte))
                && line.contains(&b'-')
                && line.contains(&b'|')
        };
        if is_drawn(row.start) {
            return;
        }
        if !std::mem::replace(&mut self.is_in_table, true) {
            self.out.push_str("<table>\n");
        }
        let tag = if is_drawn(next_line(bytes, end)) {
            "th"
        } else {
            "td"
        };
        let mut from = row.start + usize::from(bytes[row.start] == b'|');
        let bars = (from..row.end).filter(|&at| bytes[at] == b'|' && !text[..at].ends_with('\\'));
        self.out.push_str("<tr>");
        for end in bars.chain([row.end]) {
            if from < row.end {
                self.element(tag, trim(text, from..end), None);
            }
            from = end + 1;
        }
        self.out.push_str("</tr>\n");
    }
}
