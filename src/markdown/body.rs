//! What may stand around the Markdown of a file: a BOM, front matter, or a fence around the whole.

use std::ops::Range;

use super::fence::{Fences, closer_end, run};
use super::line::{Kind, Line};
use super::scan::{byte_at, line_end, next_line, skip};
use super::space::{skip_indentation, trim};

/// The part of an index that can hold structure: all but a BOM, a fence around the whole, and
/// front matter.
pub(crate) fn body(text: &str) -> Range<usize> {
    if text.starts_with('#') {
        return 0..text.len();
    }
    let start = if text.starts_with('\u{FEFF}') { 3 } else { 0 };
    let inside = inside_fence(text, start).unwrap_or(start..text.len());
    after_front_matter(&text[..inside.end], inside.start).unwrap_or(inside.start)..inside.end
}

/// The first line at or after `from` that is not blank, or the empty line at the end.
pub(crate) fn first_line(text: &str, from: usize) -> Line {
    let mut line = Line::read(text, from);
    while line.kind == Kind::Blank && line.mark < text.len() {
        line = Line::read(text, line.mark + 1);
    }
    line
}

/// A fence is around the whole if the last line closes it. Code within may hide that, so it is
/// enough that the last line could close it and the first one inside is a heading.
fn inside_fence(text: &str, from: usize) -> Option<Range<usize>> {
    let opener = first_line(text, from);
    if opener.kind != Kind::Fence || opener.content != opener.mark {
        return None;
    }
    let bytes = text.as_bytes();
    let start = next_line(bytes, line_end(bytes, opener.mark));
    let end = trim(text, 0..text.len()).end;
    let closer = text[..end].rfind(['\n', '\r'])? + 1;
    let (mark, column) = skip_indentation(text, closer, 0);
    let closes = closer >= start
        && column < opener.indent(text) + 4
        && closer_end(text, mark, run(text, opener.mark)).is_some();
    let is_heading = matches!(first_line(text, start).kind, Kind::Heading { .. });
    let is_whole = is_heading || Fences::default().end(text, opener.mark, 0) >= Some(end);
    (closes && is_whole).then_some(start..closer)
}

/// Whether the first lines at `from` are `---` and then `key:`.
pub(crate) fn opens_front_matter(text: &str, from: usize) -> Option<Line> {
    let bytes = text.as_bytes();
    let opener = first_line(text, from);
    if opener.kind != Kind::Rule {
        return None;
    }
    let end = line_end(bytes, opener.mark);
    let key = next_line(bytes, end);
    let colon = skip(bytes, key, |byte| {
        byte.is_ascii_alphanumeric() || b"_-".contains(&byte)
    });
    let is_key = colon > key && byte_at(bytes, colon) == b':' && byte_at(bytes, colon + 1) != b'/';
    (text[opener.mark..end].trim_end() == "---" && is_key).then_some(opener)
}

/// Where the text goes on after front matter, which a second `---` ends.
pub(crate) fn after_front_matter(text: &str, from: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut end = line_end(bytes, opens_front_matter(text, from)?.mark);
    while end < text.len() {
        let start = next_line(bytes, end);
        end = line_end(bytes, start);
        if text[start..end].trim_end() == "---" {
            return Some(next_line(bytes, end));
        }
    }
    None
}
