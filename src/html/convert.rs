//! Walks what is left of a page, and says what Markdown each element becomes.

use std::ops::Range;

use super::hint::Hint;
use super::kind::Kind;
use super::size::{CODE, LINES, LINK, Size};
use super::table::Grid;
use super::target::Targets;
use super::text::decode;
use super::token::Token;
use super::tree::{self, Node, descendants, visit};
use super::writer::{Gap, Writer};
use super::{code, content, label, math};
use crate::Url;

/// The longest page that is converted.
const LONGEST_PAGE: usize = 128 << 20;

/// Converts the main content of a web page to Markdown.
///
/// Navigation, sidebars, footers, readers' comments, scripts and hidden text are left out.
/// Headings, lists, quotes, links, images and tables are kept, and so is code, with its language
/// and white space. Links are resolved against `base`, the page's URL, if there is one. Images
/// given as `data:` URLs are left out, and `javascript:` links become plain text.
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
    let mut nodes = tree::parse(html, see);
    let sizes = content::select(&mut nodes);
    let tabs = label::move_tabs(&mut nodes, &sizes);
    let mut bases = nodes.iter().filter(|node| node.kind == Kind::Base);
    let declared_base = bases.find_map(|node| node.attributes().get("href"));
    let mut converter = Converter {
        nodes: &nodes,
        sizes: &sizes,
        tabs,
        targets: Targets::new(base, declared_base.as_deref(), html.len()),
        has_text: false,
    };
    let markdown = converter.write(0..nodes.len(), Place::Page);
    match converter.has_text {
        true => markdown + "\n",
        false => String::new(),
    }
}

/// What is being written. A cell holds no table and a heading no block, so calls nest thrice at most.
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
            if node.hint == Hint::Panel && !node.dropped {
                self.tab(at, &mut out);
            }
            if node.dropped || self.write_whole(at, place, &mut out) {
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
                out.text(&decode(node.source));
            }
            Kind::Checkbox => out.task(label::checkbox(node)),
            Kind::Break => out.line_break(),
            Kind::Rule if on_page => out.block("---"),
            Kind::Image => self.image(node, out),
            Kind::Math => math::formula(self.nodes, at)
                .iter()
                .for_each(|tex| out.markup(tex)),
            Kind::Link if self.is_permalink(at) => {}
            Kind::Span if self.is_language_label(at) => {}
            Kind::Code if size.holds(CODE) => return false,
            Kind::Pre if on_page => self.code_block(at, out),
            Kind::Code if on_page && size.holds(LINES) && self.is_alone(at) => {
                self.code_block(at, out)
            }
            Kind::Pre | Kind::Code => self.code_span(at, out),
            Kind::Heading(level) if on_page && !size.holds(CODE) => {
                let text = self.write(at + 1..node.end(), Place::Heading);
                out.heading(level, &text);
            }
            Kind::Table if on_page && size.is_data_table() => self.table(at, out),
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
            // Without a sign, ten to the third would read as 103.
            Kind::Superscript if self.sizes[at].text > 0 && !self.sizes[at].holds(LINK) => {
                out.markup("^");
                None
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
            kind if kind.is_block() || node.hint == Hint::Tab => {
                out.gap(Gap::Blank);
                Some(End::Gap(Gap::Blank))
            }
            _ => None,
        }
    }

    /// Writes the label of a panel that has one, and has text.
    fn tab(&self, panel: usize, out: &mut Writer) {
        let found = self.tabs.binary_search_by_key(&panel, |&(panel, _)| panel);
        if let Some(pair) = found.ok().filter(|_| self.sizes[panel].text > 0) {
            out.gap(Gap::Blank);
            out.text(&self.plain(self.tabs[pair].1));
            out.gap(Gap::Blank);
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

    /// Whether a link is a lone sign, such as `¶` or `↩`, that leads to a place on its own page.
    fn is_permalink(&self, at: usize) -> bool {
        let node = &self.nodes[at];
        let local = || {
            node.attributes()
                .raw("href")
                .is_some_and(|href| href.starts_with('#'))
        };
        let is_sign = |inner: usize| {
            let inner = &self.nodes[inner];
            let in_word =
                |sign: char| sign.is_alphanumeric() || (sign.is_ascii_punctuation() && sign != '#');
            match inner.kind {
                Kind::Text => !decode(inner.source).contains(in_word),
                kind => kind == Kind::Span,
            }
        };
        self.sizes[at].text <= 8 && local() && descendants(self.nodes, at).all(is_sign)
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
            out.markup(&code::span(code));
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
