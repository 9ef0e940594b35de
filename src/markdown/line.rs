//! What a line is, judged from its first bytes alone.

use std::ops::Range;

use super::scan::{byte_at, find, is_line_end, line_end, skip};
use super::space::{skip_indentation, skip_space, trim, trim_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Blank,
    Text,
    /// One to six `#`. It is `spaced` if a space or tab follows, as CommonMark demands.
    Heading {
        level: u8,
        spaced: bool,
    },
    Item,
    Quote,
    /// `---`, `***` or `___`.
    Rule,
    /// `===`. As a block, that or `---` directly under a paragraph.
    Underline,
    /// Starts with `|`, or is a table's `--- | ---` row.
    Table,
    /// Opens fenced code, perhaps after a bullet.
    Fence,
    /// Starts with `<!--`.
    Comment,
    /// A fence or comment that is never closed. Only a block has this kind.
    Unclosed,
    /// Indented code or `<pre>`. Only a block has this kind.
    Code,
    /// `[label]: url`. Only a block has this kind.
    Definition,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub(crate) kind: Kind,
    pub(crate) start: usize,
    /// The first byte after the indentation.
    pub(crate) mark: usize,
    /// The first byte after the bullet, `>` or `#`s and their spaces; for a fence, the fence.
    pub(crate) content: usize,
}

impl Line {
    /// Reads the line that starts at `start`, without searching for its end.
    pub(crate) fn read(text: &str, start: usize) -> Line {
        let mark = skip_space(text, start);
        let (kind, content) = classify(text, mark);
        Line {
            kind,
            start,
            mark,
            content,
        }
    }

    /// The width of the indentation, with a tab stop every four columns.
    pub(crate) fn indent(&self, text: &str) -> usize {
        skip_indentation(text, self.start, 0).1
    }

    /// Whether the line can go on with the paragraph above it. `#tag` can.
    pub(crate) fn is_text(&self) -> bool {
        matches!(
            self.kind,
            Kind::Text
                | Kind::Heading {
                    level: 1,
                    spaced: false
                }
        )
    }

    /// The text of a heading that ends at `end`, without its closing `#`s.
    pub(crate) fn heading_text(&self, text: &str, end: usize) -> Range<usize> {
        heading_text(text, self.content..end)
    }
}

/// The `content` of a heading without its closing `#`s.
#[inline]
pub(crate) fn heading_text(text: &str, content: Range<usize>) -> Range<usize> {
    let (start, end) = (content.start, trim_end(text, content));
    if !text.as_bytes()[start..end].ends_with(b"#") {
        return start..end;
    }
    let open = text[start..end].trim_end_matches('#');
    if open.is_empty() || open.ends_with([' ', '\t']) {
        trim(text, start..start + open.len())
    } else {
        start..end
    }
}

/// Whether the line is only `=` or only `-` from `mark` on.
pub(crate) fn underlines(text: &str, mark: usize) -> bool {
    let bytes = text.as_bytes();
    let end = || skip_space(text, skip(bytes, mark, |byte| byte == bytes[mark]));
    matches!(bytes[mark], b'=' | b'-') && is_line_end(byte_at(bytes, end()))
}

fn classify(text: &str, mark: usize) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let marked = match byte_at(bytes, mark) {
        b'A'..=b'Z' | b'a'..=b'z' => None,
        b'\n' | b'\r' => Some((Kind::Blank, mark)),
        b'#' => heading(text, mark),
        b'>' => Some((Kind::Quote, skip_space(text, mark + 1))),
        b'|' => Some((Kind::Table, mark)),
        b'-' | b'*' | b'+' => item(text, mark, mark + 1).or_else(|| ruling(text, mark)),
        b'_' | b'=' | b':' => ruling(text, mark),
        b'0'..=b'9' => numbered_item(text, mark),
        b'`' | b'~' if opens_fence(bytes, mark) => Some((Kind::Fence, mark)),
        b'<' if bytes[mark..].starts_with(b"<!--") => Some((Kind::Comment, mark)),
        0xE2 => typeset_item(text, mark),
        _ => None,
    };
    marked.unwrap_or((Kind::Text, mark))
}

fn heading(text: &str, mark: usize) -> Option<(Kind, usize)> {
    let after = skip(text.as_bytes(), mark, |byte| byte == b'#');
    let level = u8::try_from(after - mark)
        .ok()
        .filter(|&level| level <= 6)?;
    let spaced = match byte_at(text.as_bytes(), after) {
        b' ' | b'\t' | b'\n' | b'\r' => true,
        // UTF-16 without a BOM is valid UTF-8, with a NUL after each `#`.
        0 => return None,
        _ => false,
    };
    Some((Kind::Heading { level, spaced }, skip_space(text, after)))
}

/// A bullet that ends at `after` needs a space or the line's end behind it; all but `*`, which
/// would be emphasis, may also touch a `[`.
fn item(text: &str, mark: usize, after: usize) -> Option<(Kind, usize)> {
    let bytes = text.as_bytes();
    let content = skip_space(text, after);
    let (bullet, first) = (bytes[mark], byte_at(bytes, content));
    if content == after && !is_line_end(first) && (first != b'[' || bullet == b'*') {
        return None;
    }
    let drawn = (first == bullet).then(|| ruling(text, mark)).flatten();
    Some(drawn.unwrap_or_else(|| item_or_fence(bytes, content)))
}

fn item_or_fence(bytes: &[u8], content: usize) -> (Kind, usize) {
    match byte_at(bytes, content) {
        b'`' | b'~' if opens_fence(bytes, content) => (Kind::Fence, content),
        _ => (Kind::Item, content),
    }
}

/// Up to nine digits, then `.` or `)`.
fn numbered_item(text: &str, mark: usize) -> Option<(Kind, usize)> {
    let after = skip(text.as_bytes(), mark, |byte| byte.is_ascii_digit());
    let numbered = after - mark <= 9 && matches!(byte_at(text.as_bytes(), after), b'.' | b')');
    numbered.then(|| item(text, mark, after + 1))?
}

/// The bullets of word processors, and the dash that they put for `-` if a link follows it.
fn typeset_item(text: &str, mark: usize) -> Option<(Kind, usize)> {
    let bullet = text[mark..].chars().next()?;
    let content = skip_space(text, mark + bullet.len_utf8());
    let is_item = match bullet {
        '•' | '◦' | '‣' | '▪' | '●' => true,
        '–' | '—' => text[content..].starts_with('['),
        _ => false,
    };
    is_item.then(|| item_or_fence(text.as_bytes(), content))
}

/// A line that is only drawn: a rule, an underline, or the row under a table's head.
fn ruling(text: &str, mark: usize) -> Option<(Kind, usize)> {
    let bytes = text.as_bytes();
    let first = bytes[mark];
    let run = skip(bytes, mark, |byte| byte == first);
    let end = skip(bytes, run, |byte| {
        matches!(byte, b'-' | b'*' | b'_' | b'=' | b':' | b'|' | b' ' | b'\t')
    });
    if !is_line_end(byte_at(bytes, end)) {
        return None;
    }
    let rest = bytes[run..end].trim_ascii_end();
    let mut strokes = rest.iter().filter(|byte| !byte.is_ascii_whitespace());
    let kind = match first {
        b'=' if rest.is_empty() => Kind::Underline,
        b'-' | b':' if rest.contains(&b'|') => Kind::Table,
        b'-' | b'*' | b'_'
            if run - mark + strokes.clone().count() >= 3 && strokes.all(|&byte| byte == first) =>
        {
            Kind::Rule
        }
        _ => return None,
    };
    Some((kind, mark))
}

/// Three or more tildes, or three or more backticks and no other on the line.
fn opens_fence(bytes: &[u8], at: usize) -> bool {
    let after = skip(bytes, at, |byte| byte == bytes[at]);
    after - at >= 3
        && (bytes[at] == b'~'
            || find(bytes, after, |byte| (byte == b'`') | is_line_end(byte))
                == line_end(bytes, after))
}
