//! Walks what is left of a page, and says what Markdown each element becomes.

use std::ops::Range;

use super::hint::Hint;
use super::kind::Kind;
use super::size::{self, CODE, DATA, LINES, OWN_TEXT, SENTENCE, Size};
use super::table::Grid;
use super::target::Targets;
use super::text::{decode, unknown_reference};
use super::token::Token;
use super::tree::{self, Node, outward, visit};
use super::writer::{Gap, Writer};
use super::{code, content, label, math, note, tabs};
use crate::Url;
use crate::markdown::scan::{find, starts_with_ignore_case};

/// The longest page that is converted.
const LONGEST_PAGE: usize = 128 << 20;

/// Converts the main content of a web page to Markdown.
///
/// What lies outside the main content is left out, and so are navigation, controls, readers'
/// comments and blocks that are mostly links. A class name or an id alone removes nothing. Text in
/// a closed tab, an accordion or a streamed fragment is kept.
///
/// | In the page | In the Markdown |
/// |---|---|
/// | Headings, lists, quotes, tables of data | The same. A table with long code in it is written cell after cell. |
/// | A code sample | A fenced block with its language and white space, without line numbers. Added and removed lines start with `+` and `-`. |
/// | A signature | Code, without its permalink and its link to the source |
/// | Tabs | Each label, and then its panel |
/// | An admonition | A quote that opens with its kind and title: `> **Warning: Power lines**` |
/// | A formula | TeX |
/// | A power or an index | `10^3`, `2^(n+1)`, `x_i`, `H_(2)O` |
/// | A link or an image | The same, resolved against `base`, the page's URL. A `data:` image is left out, and a `javascript:` link becomes text. |
/// | A named character reference that this crate does not know | The reference, as written |
///
/// The result is empty if there is nothing to extract, as from a page that a script draws, or if
/// the page is longer than 128 MiB. Time and memory are linear in the page's length; a page of
/// nothing but tiny elements needs some forty times its length in memory.
///
/// ```
/// use llms_txt::{Url, expand::html_to_markdown};
///
/// let page = "<nav><a href=/>Home</a></nav>
///             <main><h1>Install</h1><p>See the <a href=faq>FAQ</a>.</main>";
/// let url = Url::parse("https://example.com/docs/install")?;
/// assert_eq!(
///     html_to_markdown(page, Some(&url)),
///     "# Install\n\nSee the [FAQ](https://example.com/docs/faq).\n",
/// );
/// # Ok::<(), llms_txt::UrlError>(())
/// ```
pub fn to_markdown(html: &str, base: Option<&Url>) -> String {
    convert_with(html, base, |_| {})
}

/// Like [`to_markdown`], and shows `see` each token, so that the caller need not read the page again.
pub(crate) fn convert_with<'a>(
    html: &'a str,
    base: Option<&Url>,
    see: impl FnMut(&Token<'a>),
) -> String {
    if html.len() > LONGEST_PAGE {
        return String::new();
    }
    let mut tree = tree::parse(html, see);
    let mut sizes = size::measure(&tree.nodes);
    let tabs = tabs::pair(&mut tree.nodes, &sizes);
    content::select(&mut tree, &mut sizes);
    let nodes = tree.nodes;
    let mut bases = nodes.iter().filter(|node| node.kind == Kind::Base);
    let declared_base = bases.find_map(|node| node.attributes().get("href"));
    let mut converter = Converter {
        nodes: &nodes,
        sizes: &sizes,
        tabs,
        targets: Targets::new(base, declared_base.as_deref(), html.len()),
        has_text: false,
        title: 0,
    };
    let markdown = converter.write(0..nodes.len(), Place::Page);
    match converter.has_text {
        true => markdown + "\n",
        false => String::new(),
    }
}

/// What is being written. A cell holds no table and a heading no block, so `write` is at most
/// three calls deep.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Page,
    Cell,
    Heading,
}

/// What to do at the end of an element.
enum End {
    Gap(Gap),
    Mark,
    /// Write what closes a power or an index.
    Sign(&'static str),
    Outdent(usize, Gap),
    /// Go back to numbering the enclosing list.
    List(Option<u32>, Gap),
}

struct Converter<'a> {
    nodes: &'a [Node<'a>],
    sizes: &'a [Size],
    /// Each panel with its tab, in order.
    tabs: Vec<(usize, usize)>,
    targets: Targets,
    has_text: bool,
    /// The title of the current admonition, which has been written already.
    title: usize,
}

impl Converter<'_> {
    fn write(&mut self, range: Range<usize>, place: Place) -> String {
        let mut out = match place {
            Place::Page => Writer::default(),
            Place::Cell => Writer::one_line("<br>"),
            Place::Heading => Writer::one_line(" "),
        };
        let mut ends: Vec<(usize, End)> = Vec::new();
        // The next item's number, in a numbered list.
        let mut number = None;
        let mut at = range.start;
        loop {
            while let Some((_, end)) = ends.pop_if(|(end, _)| *end <= at) {
                match end {
                    End::Gap(gap) => out.gap(gap),
                    End::Mark => out.close(),
                    End::Sign(sign) => out.markup(sign),
                    End::Outdent(before, gap) => {
                        out.outdent(before);
                        out.gap(gap);
                    }
                    End::List(outer, gap) => {
                        number = outer;
                        out.gap(gap);
                    }
                }
            }
            if at >= range.end {
                return out.finish();
            }
            let node = &self.nodes[at];
            let is_skipped = node.dropped || (at == self.title && at > 0);
            if !is_skipped && node.kind != Kind::Text {
                self.introduce(at, &mut out);
            }
            if is_skipped || self.write_whole(at, place, &mut out) {
                at = node.end();
            } else {
                let end = self.start(at, place, &mut number, &mut out);
                ends.extend(end.map(|end| (node.end(), end)));
                at += 1;
            }
        }
    }

    /// Writes the node with all that it holds, if it is of a kind that is written in one piece.
    fn write_whole(&mut self, at: usize, place: Place, out: &mut Writer) -> bool {
        let (node, size) = (&self.nodes[at], &self.sizes[at]);
        let on_page = place == Place::Page;
        match node.kind {
            Kind::Text => {
                self.has_text |= size.text > 0;
                text(node.source, out);
            }
            Kind::Checkbox => out.task(label::checkbox(node)),
            Kind::Break => out.line_break(),
            Kind::Rule if on_page => out.block("---"),
            Kind::Image => self.image(node, out),
            Kind::Math => self.formula(at, out),
            _ if node.hint == Hint::Tex && node.end() == at + 2 => self.formula(at, out),
            _ if node.hint == Hint::Signature && size.text < 1000 && !size.holds(CODE) => {
                self.signature(at, place, out)
            }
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
            Kind::Table if on_page && size.holds(DATA) && !self.is_note_frame(at) => {
                self.table(at, out)
            }
            _ => return false,
        }
        true
    }

    /// Starts an element whose content is written next.
    fn start(
        &mut self,
        at: usize,
        place: Place,
        number: &mut Option<u32>,
        out: &mut Writer,
    ) -> Option<End> {
        let node = &self.nodes[at];
        let mut mark =
            |mark: &'static str| out.open(mark, || Some(mark.into())).then_some(End::Mark);
        match node.kind {
            _ if node.hint == Hint::Note && place == Place::Page => Some(self.note(at, out)),
            Kind::Strong if place != Place::Heading => mark("**"),
            Kind::Emphasis => mark("*"),
            Kind::Deleted => mark("~~"),
            Kind::Link => {
                let href = node.attributes().get("href")?;
                // Many generators make each heading a link to itself.
                if place == Place::Heading && href.starts_with('#') {
                    return None;
                }
                let close = || self.targets.closing(&href);
                out.open("[", close).then_some(End::Mark)
            }
            Kind::Superscript | Kind::Subscript => {
                let (sign, close) = label::script(self.nodes, self.sizes, at);
                (!sign.is_empty()).then(|| out.markup(sign));
                (!close.is_empty()).then_some(End::Sign(close))
            }
            Kind::Quote => {
                out.gap(Gap::Blank);
                Some(End::Outdent(out.indent("> "), Gap::Blank))
            }
            Kind::List | Kind::NumberedList => {
                let start = node
                    .attributes()
                    .raw("start")
                    .and_then(|start| start.parse::<u16>().ok());
                let first = (node.kind == Kind::NumberedList).then(|| start.map_or(1, u32::from));
                // Only a list that starts at 1 may follow a line of text directly.
                let nested =
                    self.nodes[node.parent()].kind == Kind::Item && first.unwrap_or(1) == 1;
                out.gap(if nested { Gap::Line } else { Gap::Blank });
                let last = node.end() + 1 >= self.nodes[node.parent()].end();
                let after = if nested && last {
                    Gap::Line
                } else {
                    Gap::Blank
                };
                Some(End::List(std::mem::replace(number, first), after))
            }
            Kind::Item => {
                let before = out.item(*number);
                *number = number.map(|number| number.saturating_add(1));
                Some(End::Outdent(before, Gap::Line))
            }
            kind if kind.is_block() || (node.hint == Hint::Tab && self.stands_alone(at)) => {
                out.gap(Gap::Blank);
                Some(End::Gap(Gap::Blank))
            }
            _ if node.hint == Hint::Apart => Some(End::Gap(Gap::Space)),
            _ => None,
        }
    }

    /// Writes what must come before an element: a panel's label, or a space between two fields.
    fn introduce(&self, at: usize, out: &mut Writer) {
        let node = &self.nodes[at];
        if self.sizes[at].text == 0 {
            return;
        }
        if node.hint == Hint::Panel {
            let found = self.tabs.binary_search_by_key(&at, |&(panel, _)| panel);
            let named = || {
                ["data-title", "data-label", "aria-label"]
                    .iter()
                    .find_map(|name| node.attributes().get(name))
            };
            if let Some(label) = found
                .ok()
                .map(|pair| self.plain(self.tabs[pair].1).into())
                .or_else(named)
            {
                out.gap(Gap::Blank);
                out.text(&label);
                out.gap(Gap::Blank);
            }
        } else if node.hint == Hint::Apart {
            out.gap(Gap::Space);
        } else if self.is_next_field(at) {
            out.separate();
        }
    }

    /// Whether an element follows another directly, in a row of labels that only a style sets apart.
    fn is_next_field(&self, at: usize) -> bool {
        let (node, parent) = (&self.nodes[at], self.nodes[at].parent());
        let row = &self.sizes[parent];
        let is_field = matches!(
            node.kind,
            Kind::Span | Kind::Link | Kind::Code | Kind::Button
        );
        let follows_element = at > parent + 1
            && (self.nodes[at - 1].kind != Kind::Text || self.nodes[at - 1].parent() != parent);
        if !is_field || !follows_element || (row.holds(OWN_TEXT) && row.holds(SENTENCE)) {
            return false;
        }
        let before = outward(self.nodes, at - 1)
            .take(8)
            .find(|&at| self.nodes[at].parent() == parent);
        let first = self.nodes[at..node.end()]
            .iter()
            .take(8)
            .find(|node| node.kind == Kind::Text);
        let (Some(before), Some(first)) = (before, first) else {
            return false;
        };
        // Editors cut the words of a sentence into spans at will, but give them the same class.
        let class = |at: usize| self.nodes[at].attributes().raw("class");
        let in_prose = row.holds(OWN_TEXT | SENTENCE) || self.nodes[parent].kind == Kind::Paragraph;
        self.sizes[at].text > 1
            && self.sizes[before].text != 1
            && first.source.starts_with(char::is_alphanumeric)
            && ((!in_prose && self.nodes[before].kind == node.kind)
                || class(at).is_some_and(|own| class(before) != Some(own)))
    }

    /// Opens an admonition as a quote whose first line names its kind and title.
    fn note(&mut self, at: usize, out: &mut Writer) -> End {
        out.gap(Gap::Blank);
        let end = End::Outdent(out.indent("> "), Gap::Blank);
        let found = note::title(self.nodes, self.sizes, at);
        let title =
            found.map(|title| self.write(title + 1..self.nodes[title].end(), Place::Heading));
        let title = title.unwrap_or_default();
        self.title = found.unwrap_or(0);
        let opening = note::opening(self.nodes, self.sizes, at).last();
        let opening = opening.map_or("", |text| self.nodes[text].source.trim_start());
        let is_said = |kind: &str| {
            [&title, opening]
                .iter()
                .any(|text| starts_with_ignore_case(text.as_bytes(), kind))
        };
        let kind =
            note::kind_of(&self.nodes[at]).filter(|kind| !is_said(kind) && self.sizes[at].text > 0);
        let line: Vec<_> = kind
            .into_iter()
            .chain((!title.is_empty()).then_some(&*title))
            .collect();
        if !line.is_empty() {
            out.block(&format!("**{}**", line.join(": ")));
        }
        end
    }

    /// Whether a table only sets an admonition's icon beside its text.
    fn is_note_frame(&self, table: usize) -> bool {
        let parent = self.nodes[table].parent();
        self.nodes[parent].hint == Hint::Note
            && self.sizes[parent].text == self.sizes[table].text
            && !self.sizes[table].holds(size::FACTS)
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
            _ if place == Place::Page => out.block(&span),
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

    /// Whether an element is in no line of text.
    fn stands_alone(&self, at: usize) -> bool {
        let parent = self.nodes[at].parent();
        self.sizes[at].text > 0 && !self.sizes[parent].holds(OWN_TEXT)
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

/// Writes a run of the page's text. TeX and unknown character references stay as they are written.
fn text(mut source: &str, out: &mut Writer) {
    let special = |byte: u8| (byte == b'&') | (byte == b'$') | (byte == b'\\');
    if find(source.as_bytes(), 0, special) == source.len() {
        return out.text(source);
    }
    loop {
        let unknown = unknown_reference(source).unwrap_or(source.len()..source.len());
        let decoded = decode(&source[..unknown.start]);
        let mut rest = &*decoded;
        while let Some(tex) = math::find_tex(rest) {
            out.text(&rest[..tex.start]);
            out.markup(&math::one_line(&rest[tex.clone()]));
            rest = &rest[tex.end..];
        }
        out.text(rest);
        if unknown.is_empty() {
            return;
        }
        out.markup(&source[unknown.clone()]);
        source = &source[unknown.end..];
    }
}
