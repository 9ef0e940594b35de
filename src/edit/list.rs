//! How the lists of a file are laid out, so that a new item looks like its neighbours.

use super::entry::starts_line;
use super::splice::{has_blank_above, line_below};
use crate::markdown::line::{Kind, Line};
use crate::write::form::indentation_start;
use crate::{FileEntry, LlmsTxt};

/// What an item's neighbours have in common.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    indentation: &'a str,
    /// The number of a numbered item.
    number: Option<u32>,
    /// The bullet, or what follows the number, with the space after it.
    mark: &'a str,
    /// Blank lines stand between the items.
    pub(super) is_loose: bool,
}

impl Style<'_> {
    /// The start of the item that stands `distance` items below the one whose style this is.
    pub(super) fn bullet(self, distance: u32) -> String {
        let number = self
            .number
            .map(|it| it.saturating_add(distance).to_string());
        let space = if self.mark.ends_with([' ', '\t']) {
            ""
        } else {
            " "
        };
        [
            self.indentation,
            &number.unwrap_or_default(),
            self.mark,
            space,
        ]
        .concat()
    }
}

/// The entries of a document, by their position in it.
pub(super) struct Lists<'a> {
    pub(super) entries: Vec<FileEntry<'a>>,
    /// For each entry, the start of the line below it and all that is nested in it.
    pub(super) ends: Vec<usize>,
    pub(super) styles: Vec<Style<'a>>,
    /// The style for a list that has no items yet.
    pub(super) usual: Style<'a>,
}

impl<'a> Lists<'a> {
    pub(super) fn new(doc: &'a LlmsTxt) -> Lists<'a> {
        let entries: Vec<_> = doc.entries().collect();
        let own: Vec<_> = entries.iter().map(|&it| own_style(doc, it)).collect();
        let dash = Style {
            indentation: "",
            number: None,
            mark: "- ",
            is_loose: false,
        };
        let usual = own.iter().flatten().next().map_or(dash, |first| Style {
            indentation: "",
            number: first.number.map(|_| 1),
            ..*first
        });
        let mut lists = Lists {
            ends: vec![0; entries.len()],
            styles: own.iter().map(|style| style.unwrap_or(usual)).collect(),
            entries,
            usual,
        };
        for at in (0..lists.entries.len()).rev() {
            lists.ends[at] = lists.end_of_item(doc, at, own[at].is_some());
        }
        for at in 1..lists.entries.len() {
            let start = lists.entries[at].span().start;
            let between = doc.source().get(lists.ends[at - 1]..start);
            if between.is_some_and(|it| it.trim().is_empty())
                && has_blank_above(doc.source(), start)
            {
                (lists.styles[at - 1].is_loose, lists.styles[at].is_loose) = (true, true);
            }
        }
        lists
    }

    /// The position of the first entry that starts at or after the byte `offset`.
    pub(super) fn position(&self, offset: usize) -> usize {
        self.entries.partition_point(|it| it.span().start < offset)
    }

    /// Needs the `ends` of the entries below, by which it steps over nested items in linear time.
    fn end_of_item(&self, doc: &LlmsTxt, at: usize, is_item: bool) -> usize {
        let (text, span) = (doc.body(), self.entries[at].span());
        let indent = Line::read(text, indentation_start(doc, span.start)).indent(text);
        let mut end = line_below(text, span.end);
        let mut next = end;
        while is_item && next < text.len() {
            let line = Line::read(text, next);
            next = line_below(text, line.mark);
            match line.kind {
                Kind::Blank => continue,
                Kind::Heading { .. } => break,
                _ if line.indent(text) < indent + 2 => break,
                _ => {}
            }
            let nested = self.position(line.mark);
            if self
                .entries
                .get(nested)
                .is_some_and(|it| it.span().start < next)
            {
                next = self.ends[nested];
            }
            end = next;
        }
        end
    }
}

/// The style of `entry`, if it is a list item.
fn own_style<'a>(doc: &'a LlmsTxt, entry: FileEntry<'a>) -> Option<Style<'a>> {
    let (source, start) = (doc.source(), entry.span().start);
    let line = Line::read(source, start);
    if line.kind != Kind::Item || !starts_line(doc, entry) {
        return None;
    }
    let bullet = &source[start..line.content];
    let mark = bullet.trim_start_matches(|it: char| it.is_ascii_digit());
    // Each new item copies these, so their length must not depend on the input.
    let indentation = &source[indentation_start(doc, start)..start];
    (indentation.len() + bullet.len() <= 128).then(|| Style {
        indentation,
        number: bullet[..bullet.len() - mark.len()].parse().ok(),
        mark,
        is_loose: false,
    })
}
