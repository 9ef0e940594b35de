//! A Markdown page reduced to its title and text, and the topic that it is expected to have.

use super::words::{self, Words};
use crate::candidates;
use crate::markdown::block::Blocks;
use crate::markdown::body::after_front_matter;
use crate::markdown::line::Kind;
use crate::url::percent;

/// The title of a page stands within this many bytes of its start.
const TITLE_WITHIN: usize = 2048;

/// A page without its front matter, comments and the notice that some hosts quote above the title.
#[derive(Default)]
pub(super) struct Gist<'a> {
    /// The first H1, else the title in the front matter, else a heading that opens the page.
    pub(super) title: Option<&'a str>,
    /// The other paragraphs, items, headings and code, in order.
    pub(super) body: Vec<&'a str>,
    pub(super) has_code: bool,
}

impl<'a> Gist<'a> {
    pub(super) fn of(markdown: &'a str) -> Gist<'a> {
        Gist::read(markdown, false)
    }

    fn read(markdown: &'a str, only_title: bool) -> Gist<'a> {
        let (front_matter, text) = markdown.split_at(after_front_matter(markdown, 0).unwrap_or(0));
        let text = text.trim_start_matches('\u{FEFF}');
        let declared = front_matter
            .lines()
            .find_map(|line| line.strip_prefix("title:"));
        let mut gist = Gist::default();
        let mut is_all_quoted = true;
        for block in Blocks::page(text) {
            let may_be_title = gist.title.is_none() && block.start < TITLE_WITHIN;
            match block.kind {
                Kind::Blank | Kind::Comment | Kind::Rule | Kind::Definition => {}
                Kind::Heading { level, .. }
                    if may_be_title
                        && !block.is_quoted
                        && (level == 1 || is_all_quoted && declared.is_none()) =>
                {
                    gist.title = Some(&text[block.heading_text(text)]);
                    if is_all_quoted {
                        gist.body.clear();
                    }
                }
                Kind::Underline if may_be_title && gist.body.len() == 1 => {
                    gist.title = gist.body.pop();
                }
                Kind::Underline => {}
                kind => {
                    is_all_quoted &= block.is_quoted;
                    gist.has_code |= kind == Kind::Fence;
                    gist.body
                        .push(&text[block.content.min(block.end)..block.end]);
                }
            }
            if only_title && (gist.title.is_some() || !may_be_title) {
                break;
            }
        }
        gist.title = gist.title.or(declared);
        gist
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &'a str> {
        self.body.iter().flat_map(|text| words::split(text))
    }
}

/// The title of the page `markdown`. It reads only the start.
pub(crate) fn title(markdown: &str) -> Option<&str> {
    Gist::read(markdown, true).title
}

/// What a page should be about: the name of its entry, and the last segment of its path.
#[derive(Clone, Copy, Default)]
pub(crate) struct Topic<'a> {
    name: &'a str,
    path: &'a str,
}

impl<'a> Topic<'a> {
    /// `path` is percent-encoded. Either may be empty.
    pub(crate) fn new(name: &'a str, path: &'a str) -> Topic<'a> {
        Topic { name, path }
    }

    /// Whether `title` starts with the name or the last segment of the path.
    pub(crate) fn is_named_by(self, title: &str) -> bool {
        let name = words::parts(self.name).next().unwrap_or_default();
        words::starts_with(title, name) || words::starts_with(title, &self.last_segment())
    }

    /// Whether the name or the path has `phrase` in it.
    pub(super) fn mentions(self, phrase: &Words) -> bool {
        Words::of(self.name).contains(phrase) || Words::of(&self.last_segment()).contains(phrase)
    }

    /// Whether the name or the path has one of `keys` in it, also as a part of a word.
    pub(super) fn mentions_any(self, keys: &[&str]) -> bool {
        let text = [self.name, " ", &self.last_segment()].concat();
        let letters = words::split(&text).collect::<String>().to_ascii_lowercase();
        keys.iter().any(|key| letters.contains(key))
    }

    fn last_segment(self) -> String {
        let stem = candidates::stem(self.path);
        let segment = stem.rsplit('/').next().unwrap_or_default();
        String::from_utf8_lossy(&percent::decode(segment)).into_owned()
    }
}
