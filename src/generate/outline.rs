//! What an index needs from a page's Markdown: its heading, its first sentence and its links.

use std::cell::LazyCell;
use std::hash::{DefaultHasher, Hasher};

use super::plain::{first_sentence, plain, shorten};
use crate::markdown::block::{Block, Blocks};
use crate::markdown::decode::{Syntax, decode};
use crate::markdown::inline::{Inlines, LinkKind};
use crate::markdown::line::Kind;

/// The heading and the first sentence are looked for in this many blocks, blank lines aside.
const OPENING: usize = 60;

#[derive(Default)]
pub(super) struct Outline {
    /// The first H1, unless a lower heading comes before it.
    pub(super) heading: Option<String>,
    /// The first heading of any level, if no paragraph comes before it.
    pub(super) opening: Option<String>,
    /// Whether a paragraph comes before the H1.
    pub(super) has_late_heading: bool,
    /// The first sentence of each of the first two paragraphs that have one.
    pub(super) sentences: Vec<String>,
    /// The first paragraph that is no sentence, for a page that has nothing better.
    pub(super) phrase: Option<String>,
    /// Whether a heading, an item or a paragraph that is a link comes before any sentence.
    pub(super) opens_with_links: bool,
    has_heading: bool,
    has_text: bool,
}

impl Outline {
    pub(super) fn new(markdown: &str) -> Outline {
        let mut outline = Outline::default();
        let all_definitions = LazyCell::new(|| definitions(markdown));
        let definitions = |text: &str| {
            let has_reference = text.matches(']').count() > text.matches("](").count();
            if has_reference {
                all_definitions.as_str()
            } else {
                ""
            }
        };
        let mut blocks = Blocks::page(markdown).peekable();
        let mut follows_code = false;
        for _ in 0..OPENING {
            let Some(block) = blocks.find(|block| block.kind != Kind::Blank) else {
                break;
            };
            let underline = blocks.next_if(|next| next.kind == Kind::Underline);
            let content = content(markdown, &block);
            // A sample may stand in the middle of a sentence.
            let goes_on = follows_code && content.starts_with(char::is_lowercase);
            if let Some((level, text)) = heading(markdown, &block, underline.as_ref()) {
                if !outline.has_heading {
                    outline.opens_with_links |= is_link(text) && !outline.has_text;
                    outline.first_heading(level, name(text, definitions(text)));
                } else if is_link(text) {
                    // What follows is about the page that it leads to.
                    outline.opens_with_links |= outline.sentences.is_empty();
                    break;
                }
            } else if block.kind == Kind::Item {
                outline.opens_with_links |=
                    content.starts_with('[') && outline.sentences.is_empty();
            } else if block.kind == Kind::Text
                && (block.mark == block.start || block.is_quoted)
                && outline.sentences.len() < 2
                && !goes_on
            {
                outline.paragraph(content, definitions(content), block.is_quoted);
            }
            if outline.has_heading && outline.sentences.len() == 2 {
                break;
            }
            follows_code = block.is_code();
        }
        outline
    }

    fn first_heading(&mut self, level: u8, name: String) {
        if name.is_empty() {
            return;
        }
        (self.has_late_heading, self.has_heading) = (self.has_text, true);
        self.opening = Some(name.clone()).filter(|_| !self.has_text);
        if level == 1 {
            self.heading = Some(name);
            // What stands above the title is mostly a banner or a trail of links.
            self.phrase = self.sentences.drain(..).next();
            self.opens_with_links = false;
        }
    }

    fn paragraph(&mut self, markdown: &str, definitions: &str, is_quoted: bool) {
        if is_directive(markdown) {
            return;
        }
        let lines = markdown.lines().take_while(|line| !line.starts_with(":::"));
        let lines: Vec<_> = lines.map(|it| it.trim_start_matches(['>', ' '])).collect();
        let shown = plain(&lines.join(" "), definitions, true);
        let text = shown.text.as_str();
        if shown.linked * 5 >= text.len() * 4 {
            self.opens_with_links |= shown.linked > 0 && !self.has_text;
            return;
        }
        let sentence = first_sentence(text);
        let is_caption = markdown.starts_with("**") && markdown.ends_with("**");
        let has_words = text.contains(|it: char| it.is_alphabetic() && !it.is_uppercase());
        if !has_words || is_remark(text, sentence) {
            return;
        }
        let introduces = text.ends_with([':', '：']);
        match sentence.or(Some(text).filter(|_| introduces && text.split(' ').count() > 5)) {
            // A quote is more often a warning than a description.
            Some(sentence) if !is_quoted => self.sentences.push(shorten(sentence)),
            None if is_quoted || introduces || is_caption => {}
            other => {
                _ = self
                    .phrase
                    .get_or_insert_with(|| shorten(other.unwrap_or(text)))
            }
        }
        self.has_text |= !is_quoted;
    }
}

fn content<'a>(markdown: &'a str, block: &Block) -> &'a str {
    &markdown[block.content.min(block.end)..block.end]
}

/// Whether the text of a heading is a link to another page.
fn is_link(text: &str) -> bool {
    let target = text
        .strip_prefix('[')
        .and_then(|it| it.strip_suffix(')')?.rsplit_once("]("));
    target.is_some_and(|(_, url)| !url.contains('#'))
}

/// The lines of a page that define the targets of reference links, up to 16 KiB of them.
fn definitions(markdown: &str) -> String {
    let mut lines = String::new();
    let blocks = markdown.contains("]:").then(|| Blocks::page(markdown));
    for block in blocks.into_iter().flatten() {
        if block.kind == Kind::Definition && lines.len() + block.end - block.mark < 16 << 10 {
            lines.extend([&markdown[block.mark..block.end], "\n"]);
        }
    }
    lines
}

/// The level and the text of `block`, if it is a heading in Markdown or an H1 in HTML.
fn heading<'a>(text: &'a str, block: &Block, underline: Option<&Block>) -> Option<(u8, &'a str)> {
    let content = content(text, block);
    match block.kind {
        _ if block.is_quoted => None,
        Kind::Heading { level, spaced } if spaced => Some((level, &text[block.heading_text(text)])),
        Kind::Text if content.starts_with('<') => {
            let start = content.find("<h1")?;
            let (_, inside) = content[start..].split_once('>')?;
            Some((1, inside.split_once("</h1>")?.0))
        }
        Kind::Text if text[underline?.mark..].starts_with('=') => Some((1, content)),
        Kind::Text => Some((2, content)),
        _ => None,
    }
}

/// The words of a heading, without the `{#id}` that some generators allow at its end.
fn name(heading: &str, definitions: &str) -> String {
    let attributes = heading
        .strip_suffix('}')
        .and_then(|rest| rest.rsplit_once('{'));
    let attributes =
        attributes.filter(|(_, inside)| inside.trim_start().starts_with(['#', ':', '/']));
    let words = attributes.map_or(heading, |(words, _)| words);
    shorten(&plain(words, definitions, false).text)
}

/// Whether a paragraph speaks to the site's generator, as does a component, a shortcode or a container.
fn is_directive(markdown: &str) -> bool {
    let signs = [
        ":::", "!!!", "???", "=== ", "{", "[[", "[!", "--8<--", "$$", "<script", "<style",
    ];
    let is_anchor = markdown.starts_with('(') && markdown.ends_with(")=");
    is_anchor || signs.iter().any(|sign| markdown.starts_with(sign))
}

/// Whether a paragraph is a field such as `Source code: os.py`, a caption such as `Table 8.4.`, or
/// a remark such as `New in version 3.`
fn is_remark(text: &str, sentence: Option<&str>) -> bool {
    const REMARKS: [&str; 7] = [
        "New in version",
        "Added in version",
        "Changed in version",
        "Deprecated since",
        "Last updated",
        "Note: ",
        "Warning: ",
    ];
    let words = |text: &str| text.split(' ').count();
    let is_field = text.split_once(": ").is_some_and(|(label, value)| {
        words(label) <= 2 && sentence.is_none_or(|_| words(label) == 2 && words(value) <= 2)
    });
    let numbered = ["Table ", "Figure ", "Example ", "Listing "]
        .iter()
        .find_map(|it| sentence?.strip_prefix(it));
    is_field
        || numbered.is_some_and(|rest| words(rest) == 1)
        || REMARKS.iter().any(|remark| text.starts_with(remark))
}

/// The targets of a page's table of contents: the first link of each item, and MyST's `toctree`.
pub(super) fn listed_links(markdown: &str) -> Vec<String> {
    let mut links = Vec::new();
    for block in Blocks::page(markdown) {
        let content = content(markdown, &block);
        let mut lines = content.lines();
        if block.kind == Kind::Fence && lines.next().is_some_and(|it| it.ends_with("{toctree}")) {
            // Each line is `target` or `Name <target>`.
            let targets = lines.filter_map(|line| line.rsplit('<').next());
            let targets = targets.map(|it| it.trim_matches(['>', ' ']));
            links.extend(targets.filter(|it| !it.is_empty()).map(str::to_owned));
        } else if block.kind == Kind::Item || (block.has_inlines() && content.starts_with('[')) {
            let mut found = Inlines::new(markdown, block.content..block.end).links();
            let first = found.find(|link| link.kind == LinkKind::Inline);
            links.extend(first.map(|it| decode(&markdown[it.url], Syntax::Url).into_owned()));
        }
    }
    links
}

/// Whether most lines of a page hold a link and are no sentence.
pub(super) fn is_mostly_links(markdown: &str) -> bool {
    let is_counted = |line: &&str| line.len() > 3 && !line.starts_with('#');
    let is_link = |line: &&str| line.contains("](") && !line.ends_with('.');
    let lines = markdown.lines().filter(is_counted);
    lines.clone().filter(is_link).count() * 2 > lines.count()
}

/// A hash of a page's text. Only the last part of each link's URL counts, so a copy of the page in
/// another folder has the same hash.
pub(super) fn fingerprint(markdown: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut pieces = markdown.trim().split(']');
    hasher.write(pieces.next().unwrap_or_default().as_bytes());
    for piece in pieces {
        let target = piece.strip_prefix('(').and_then(|it| it.split_once(')'));
        let folders = target.and_then(|(url, _)| url.trim_end_matches('/').rfind('/'));
        hasher.write(&piece.as_bytes()[folders.map_or(0, |at| at + 2)..]);
    }
    hasher.finish()
}
