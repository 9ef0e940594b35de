//! Writes Markdown. Breaks, spaces and opening marks wait for text, so empty elements leave nothing.

use super::token::is_space;
use crate::escape::{self, Place};
use crate::markdown::scan::find;

/// Lists and quotes nest until a line's prefix is this long, which bounds what a line can cost.
const LONGEST_PREFIX: usize = 48;

/// What is due between the last text and the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    /// A line break within a paragraph.
    Break,
    Line,
    Blank,
}

/// Inline markup that is open.
struct Mark {
    open: &'static str,
    close: String,
    written: bool,
}

#[derive(Default)]
pub(super) struct Writer {
    out: String,
    gap: Gap,
    /// What each line starts with, inside quotes and list items.
    prefix: String,
    /// The part of `prefix` that no line has had yet, as its first line has it: with bullets.
    opening: String,
    /// The checkbox that follows the bullet in `opening`.
    task: Option<&'static str>,
    marks: Vec<Mark>,
    /// What stands for a break in a heading or cell, which must stay on one line.
    joint: Option<&'static str>,
    /// Where the current line's text starts.
    line: usize,
    /// The mark closed last and the position after it, so that `**a****b**` becomes `**ab**`.
    closed: (&'static str, usize),
    /// The length of the output when a quote or item with content last ended.
    outdented: usize,
}

impl Writer {
    /// A writer of one line, in which `joint` stands for every break.
    pub(super) fn one_line(joint: &'static str) -> Writer {
        Writer {
            joint: Some(joint),
            ..Writer::default()
        }
    }

    pub(super) fn finish(self) -> String {
        self.out
    }

    /// Asks for at least `gap` before the next text. Inline markup cannot span blocks.
    pub(super) fn gap(&mut self, gap: Gap) {
        if gap >= Gap::Line {
            for at in (0..self.marks.len()).rev() {
                self.write_close(at);
            }
        }
        // An item's first paragraph starts on the line of its bullet.
        if gap < Gap::Line || self.opening.is_empty() {
            self.gap = self.gap.max(gap);
        }
    }

    /// Asks for a space, if the last text ends in a way that would run into the next word.
    pub(super) fn separate(&mut self) {
        let ends_word = |last: char| last.is_alphanumeric() || "])>*`?\"".contains(last);
        let ends_label = self.out.ends_with(':') && !self.out.ends_with("::");
        if self.out.ends_with(ends_word) || ends_label {
            self.gap(Gap::Space);
        }
    }

    /// Two breaks in a row end the paragraph.
    pub(super) fn line_break(&mut self) {
        self.gap(if self.gap == Gap::Break {
            Gap::Blank
        } else {
            Gap::Break
        });
    }

    /// Starts a list item like [`Writer::indent`]. Only a bullet or `1.` may follow a line of text
    /// directly; any other number would continue that text.
    pub(super) fn item(&mut self, number: Option<u32>) -> usize {
        let is_tight = number.is_none_or(|number| number == 1) || self.outdented == self.out.len();
        self.gap(if is_tight { Gap::Line } else { Gap::Blank });
        match number {
            Some(number) => self.indent(&format!("{number}. ")),
            None => self.indent("- "),
        }
    }

    /// Makes the current list item a task, unless its text has begun.
    pub(super) fn task(&mut self, checkbox: &'static str) {
        if self.opening.ends_with("- ") || self.opening.ends_with(". ") {
            self.task = Some(checkbox);
        }
    }

    /// Starts a quote or list item, and returns what [`Writer::outdent`] needs to end it.
    pub(super) fn indent(&mut self, marker: &str) -> usize {
        self.task = None;
        let before = self.prefix.len();
        if before < LONGEST_PREFIX && self.joint.is_none() {
            self.opening.push_str(marker);
            let quote = |character| if character == '>' { '>' } else { ' ' };
            self.prefix.extend(marker.chars().map(quote));
        }
        before
    }

    pub(super) fn outdent(&mut self, before: usize) {
        self.task = None;
        let removed = self.prefix.len() - before;
        if self.opening.is_empty() && removed > 0 {
            self.outdented = self.out.len();
        }
        self.opening
            .truncate(self.opening.len().saturating_sub(removed));
        self.prefix.truncate(before);
    }

    /// Opens inline markup, unless the same is open already.
    pub(super) fn open(
        &mut self,
        open: &'static str,
        close: impl FnOnce() -> Option<String>,
    ) -> bool {
        let fresh = self.marks.iter().all(|mark| mark.open != open);
        let Some(close) = fresh.then(close).flatten() else {
            return false;
        };
        let written = false;
        self.marks.push(Mark {
            open,
            close,
            written,
        });
        true
    }

    pub(super) fn close(&mut self) {
        if let Some(last) = self.marks.len().checked_sub(1) {
            self.write_close(last);
            self.marks.pop();
        }
    }

    fn write_close(&mut self, at: usize) {
        let mark = &mut self.marks[at];
        if std::mem::take(&mut mark.written) {
            self.out.push_str(&mark.close);
            self.closed = (mark.open, self.out.len());
            // A link around many blocks is written for the first alone.
            if mark.open == "[" {
                (mark.open, mark.close) = ("", String::new());
            }
        }
    }

    /// Writes what has been waiting for text.
    #[inline]
    fn flush(&mut self) {
        match (std::mem::take(&mut self.gap), self.joint) {
            _ if self.out.is_empty() => self.start_line(),
            (Gap::None, _) => {}
            (Gap::Space, _) => self.out.push(' '),
            (_, Some(joint)) => self.out.push_str(joint),
            (gap, None) => {
                self.out
                    .push_str(if gap == Gap::Break { "  \n" } else { "\n" });
                if gap == Gap::Blank {
                    let shared = self.prefix.len() - self.opening.len();
                    self.out.push_str(self.prefix[..shared].trim_end());
                    self.out.push('\n');
                }
                self.start_line();
            }
        }
        for mark in self.marks.iter_mut().filter(|mark| !mark.written) {
            mark.written = true;
            if mark.open == mark.close && self.closed == (mark.open, self.out.len()) {
                self.out.truncate(self.out.len() - mark.open.len());
                continue;
            }
            if mark.open == "[" && self.out.ends_with('!') {
                self.out.insert(self.out.len() - 1, '\\');
            }
            self.out.push_str(mark.open);
        }
        self.closed = ("", 0);
    }

    fn start_line(&mut self) {
        self.out
            .push_str(&self.prefix[..self.prefix.len() - self.opening.len()]);
        self.out.push_str(&self.opening);
        self.opening.clear();
        if let Some(checkbox) = self.task.take() {
            self.out.extend([checkbox, " "]);
        }
        self.line = self.out.len();
    }

    /// Writes Markdown as it is.
    pub(super) fn markup(&mut self, markdown: &str) {
        self.flush();
        // Two code spans that touch would read as one with backticks in it.
        if markdown.starts_with('`') && self.out.ends_with('`') {
            self.out.push(' ');
        }
        self.out.push_str(markdown);
    }

    /// Writes a heading whose text is `markdown`. A link around it, as on a card, goes inside.
    pub(super) fn heading(&mut self, level: u8, markdown: &str) {
        self.task = None;
        self.gap(Gap::Blank);
        if !markdown.is_empty() {
            let marks = std::mem::take(&mut self.marks);
            self.markup(&"###### "[usize::from(6 - level)..]);
            self.marks = marks;
            self.markup(markdown);
            self.gap(Gap::Blank);
        }
    }

    /// Writes the lines of a finished block, outside any inline markup.
    pub(super) fn block(&mut self, markdown: &str) {
        self.task = None;
        self.gap(Gap::Blank);
        if markdown.is_empty() {
            return;
        }
        let marks = std::mem::take(&mut self.marks);
        self.flush();
        for (at, line) in markdown.lines().enumerate() {
            if at > 0 {
                self.out.push('\n');
                let prefix = if line.is_empty() {
                    self.prefix.trim_end()
                } else {
                    &self.prefix
                };
                self.out.push_str(prefix);
            }
            self.out.push_str(line);
        }
        self.marks = marks;
        self.gap(Gap::Blank);
    }

    /// Writes text with its white space collapsed, and escapes what would read as markup.
    pub(super) fn text(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let mut at = 0;
        while at < bytes.len() {
            if is_space(bytes[at]) {
                self.gap = self.gap.max(Gap::Space);
                at = find(bytes, at, |byte| !is_space(byte));
            } else if bytes[at..].starts_with("\u{A0}".as_bytes()) {
                self.gap = self.gap.max(Gap::Space);
                at += 2;
            } else {
                self.flush();
                at = self.words(text, at);
            }
        }
    }

    /// Writes the character at `at` and the plain words after it, and returns where they end.
    fn words(&mut self, text: &str, at: usize) -> usize {
        let bytes = text.as_bytes();
        let line = &self.out.as_bytes()[self.line.min(self.out.len())..];
        let place = Place {
            in_paragraph: self.joint.is_none(),
            in_link: self.marks.iter().any(|mark| mark.open == "["),
        };
        // After a line's first digits, a `.` or `)` could end a bullet.
        let is_number = bytes[at].is_ascii_digit() && line.len() < 9;
        if escape::is_markup(line, &bytes[at..], place) {
            self.out.push('\\');
        }
        let mut end = at + 1;
        if !is_number {
            // 0xC2 starts the no-break space.
            end = find(bytes, end, |byte| {
                (byte < b' ') | (byte == 0xC2) | escape::may_be_markup(byte)
            });
        }
        let words = text[at..end].trim_ascii_end();
        if words.contains("  ") {
            let mut single = words.split(' ').filter(|word| !word.is_empty());
            self.out.extend(single.next());
            self.out.extend(single.flat_map(|word| [" ", word]));
        } else {
            self.out.push_str(words);
        }
        at + words.len()
    }
}
