//! Walks what is left of a page, and says what Markdown each element becomes.

mod whole;

use std::ops::Range;

use super::hint::Hint;
use super::kind::Kind;
use super::size::{self, HEADING, OWN_TEXT, Size};
use super::target::Targets;
use super::token::Token;
use super::tree::Node;
use super::writer::{Gap, Writer};
use super::{content, label, note, parse, tabs};
use crate::Url;

/// The longest page that is converted.
const LONGEST_PAGE: usize = 128 << 20;

/// Converts the main content of a web page to Markdown.
///
/// What lies outside the main content is left out, and so are navigation, controls, readers'
/// comments and blocks that are mostly links. A class name or an id alone removes nothing. Text in
/// a closed tab, an accordion or a streamed fragment is kept.
///
/// A page with a date and no code block may be read as a news article. Its main content is then the
/// running text alone, without the boxes that stand before and after it.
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
/// use llms_txt::Url;
/// use llms_txt::html::to_markdown;
///
/// let page = "<nav><a href=/>Home</a></nav>
///             <main><h1>Install</h1><p>See the <a href=faq>FAQ</a>.</main>";
/// let url = Url::parse("https://example.com/docs/install")?;
/// assert_eq!(
///     to_markdown(page, Some(&url)),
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
    let mut tree = parse::parse(html, see);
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
        title: None,
    };
    let markdown = converter.write(0..nodes.len(), Place::Page);
    match converter.has_text {
        true => markdown + "\n",
        false => String::new(),
    }
}

/// Where the output will stand. Tables and headings are written only on the page itself, so `write`
/// recurses at most once.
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
    title: Option<usize>,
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
            let is_skipped = node.dropped || self.title == Some(at);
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

    /// Starts an element whose content is written next.
    fn start(
        &mut self,
        at: usize,
        place: Place,
        number: &mut Option<u32>,
        out: &mut Writer,
    ) -> Option<End> {
        let node = &self.nodes[at];
        let in_line = || self.sizes[at].text == 0 || self.sizes[node.parent()].holds(OWN_TEXT);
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
                if node.hint == Hint::Anchor
                    && (place == Place::Heading || self.sizes[at].holds(HEADING))
                {
                    return None;
                }
                let close = || self.targets.closing(&href);
                out.open("[", close).then_some(End::Mark)
            }
            Kind::Superscript | Kind::Subscript => {
                let (sign, close) = label::script(self.nodes, self.sizes, at);
                if !sign.is_empty() {
                    out.markup(sign);
                }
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
            Kind::Item if node.hint != Hint::Panel => {
                let before = out.item(*number);
                *number = number.map(|number| number.saturating_add(1));
                Some(End::Outdent(before, Gap::Line))
            }
            kind if kind.is_block() || (node.hint == Hint::Tab && !in_line()) => {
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
            out.gap(Gap::Blank);
            out.text(&tabs::label(self.nodes, self.sizes, &self.tabs, at).unwrap_or_default());
            out.gap(Gap::Blank);
        } else if node.hint == Hint::Apart {
            out.gap(Gap::Space);
        } else if label::is_next_field(self.nodes, self.sizes, at) {
            out.separate();
        }
    }

    /// Opens an admonition as a quote whose first line names its kind and title.
    fn note(&mut self, at: usize, out: &mut Writer) -> End {
        out.gap(Gap::Blank);
        let end = End::Outdent(out.indent("> "), Gap::Blank);
        let found = note::title(self.nodes, self.sizes, at);
        let title =
            found.map(|title| self.write(title + 1..self.nodes[title].end(), Place::Heading));
        self.title = found;
        let kind = note::unsaid_kind(self.nodes, self.sizes, at).map(String::from);
        let line: Vec<_> = kind
            .into_iter()
            .chain(title)
            .filter(|part| !part.is_empty())
            .collect();
        if !line.is_empty() {
            out.block(&format!("**{}**", line.join(": ")));
        }
        end
    }
}
