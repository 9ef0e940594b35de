//! Reads one entry: its link, then its notes.

use std::ops::Range;

use super::bare;
use crate::document::EntryForm;
use crate::document::label::{EMPHASIS, SEPARATORS};
use crate::document::store::{Entry, Rewritten, Span, Text};
use crate::markdown::decode::{Syntax, may_change};
use crate::markdown::destination;
use crate::markdown::inline::{InlineLink, LinkKind, Links, plain_link};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{
    byte_at, find, is_line_end, line_end, next_line, skip, starts_with_ignore_case,
};
use crate::markdown::space::{skip_space, trim, trim_end};

/// The part of an entry before its notes.
struct Head {
    form: EntryForm,
    link: Range<usize>,
    name: Range<usize>,
    url: Range<usize>,
    /// Where the notes on the link's line start.
    notes: usize,
}

/// Reads the entry that starts on `line`, if one does, and gives the end of the last line read.
///
/// `linked_form` is `Item`, `Line` or `Heading`, as the line is.
#[inline(always)]
pub(super) fn read(
    text: &str,
    line: &Line,
    linked_form: EntryForm,
    rewritten: &mut Rewritten,
) -> (Option<Entry>, usize) {
    let bytes = text.as_bytes();
    let open = line.content;
    let (form, link, name, url, notes_start);
    if byte_at(bytes, open) == b'['
        && let Some((bracket, close)) = plain_link(bytes, open)
    {
        form = linked_form;
        link = open..close + 1;
        name = Text::verbatim(trim(text, open + 1..bracket));
        url = Text::verbatim(bracket + 2..close);
        notes_start = after_separator(text, close + 1);
    } else {
        let head = match find_head(text, line, linked_form) {
            Ok(head) => head,
            Err(end) => return (None, end),
        };
        (form, link, notes_start) = (head.form, head.link, head.notes);
        name = rewritten.decode(text, head.name, Syntax::Prose);
        url = rewritten.decode(text, head.url, Syntax::Url);
    }
    let (notes, end) = notes(text, line, form, notes_start, rewritten);
    let entry = Entry {
        start: line.mark as u32,
        link: Span::new(link),
        name,
        url,
        notes,
        depth: 0,
        form,
    };
    (Some(entry), end)
}

/// Notes are the rest of the line and its wrapped lines. Headings and bare lines have none of those.
#[inline(always)]
fn notes(
    text: &str,
    line: &Line,
    form: EntryForm,
    start: usize,
    rewritten: &mut Rewritten,
) -> (Text, usize) {
    let bytes = text.as_bytes();
    let special = find(bytes, start, may_change);
    let first_end = if is_line_end(byte_at(bytes, special)) {
        special
    } else {
        line_end(bytes, special)
    };
    let mut end = first_end;
    let mut start = start;
    if !matches!(form, EntryForm::Heading | EntryForm::BareLine) {
        loop {
            let next = Line::read(text, next_line(bytes, end));
            let Some(wrapped_end) = next.is_text().then(|| wrapped(text, line, &next)).flatten()
            else {
                break;
            };
            if matches!(&bytes[start..end], [] | [b'\\']) {
                start = after_separator(text, next.mark);
            }
            end = wrapped_end;
        }
    }
    let span = match start < end {
        true => start..trim_end(text, start..end),
        false => trim_end(text, line.mark..end)..trim_end(text, line.mark..end),
    };
    match special == end {
        true => (Text::verbatim(span), end),
        false => (rewritten.decode(text, span, Syntax::Prose), end),
    }
}

/// The end of `next` if it goes on with the entry on `first`: it is indented under an item, or is
/// no entry itself.
fn wrapped(text: &str, first: &Line, next: &Line) -> Option<usize> {
    if first.kind == Kind::Item && next.indent(text) > first.indent(text) {
        return Some(line_end(text.as_bytes(), next.mark));
    }
    find_head(
        text,
        &Line {
            content: next.mark,
            ..*next
        },
        EntryForm::Line,
    )
    .err()
}

/// Finds the link of an entry in any form, or else the end of the line.
#[inline(always)]
fn find_head(text: &str, line: &Line, form: EntryForm) -> Result<Head, usize> {
    let bytes = text.as_bytes();
    let sign = find(bytes, line.content, |byte| {
        is_line_end(byte) | (byte == b'[') | (byte == b'/')
    });
    if is_line_end(byte_at(bytes, sign)) {
        return Err(sign);
    }
    let end = line_end(bytes, sign);
    linked(text, line, form, end)
        .or_else(|| unlinked(text, line, form, end))
        .ok_or(end)
}

/// An item counts with the first link on its first line that is no image and has a URL. A line or
/// heading must start with that link, or with emphasis around it.
fn linked(text: &str, line: &Line, form: EntryForm, end: usize) -> Option<Head> {
    let bytes = text.as_bytes();
    let first = skip(bytes, line.content, |byte| byte == b'*' || byte == b'_');
    let may_link = match form {
        EntryForm::Item => find(&bytes[..end], first, |byte| byte == b'[') < end,
        _ => byte_at(bytes, first) == b'[',
    };
    if !may_link {
        return None;
    }
    let first_link = |end| {
        Links::new(text, line.content..end)
            .find(|link| link.kind == LinkKind::Inline && !link.url.is_empty())
    };
    let link = first_link(end)
        .or_else(|| gapped_link(&text[..end], first))
        .or_else(|| {
            let last_end = Some(wrapped_link_end(text, end))
                .filter(|&it| it > end && form != EntryForm::Heading)?;
            first_link(last_end).filter(|link| link.span.start < end && link.flaw.is_none())
        })?;
    if form != EntryForm::Item && link.span.start != first {
        return None;
    }
    let notes = after_link(text, line.content..link.span.start, link.span.end);
    Some(Head {
        form,
        link: link.span,
        name: trim(text, link.name),
        url: link.url,
        notes,
    })
}

/// `[name] (http…)`, with a space that the author did not mean.
fn gapped_link(text: &str, open: usize) -> Option<InlineLink> {
    let bytes = text.as_bytes();
    let bracket = find(bytes, open, |byte| byte == b']');
    let parenthesis = (byte_at(bytes, open) == b'[' && bracket < text.len())
        .then(|| skip_space(text, bracket + 1))?;
    let is_url = ["(http://", "(https://"]
        .iter()
        .any(|it| starts_with_ignore_case(&bytes[parenthesis..], it));
    let destination = is_url.then(|| destination::strict(bytes, parenthesis))??;
    let (span, name) = (open..destination.end, open + 1..bracket);
    Some(InlineLink {
        kind: LinkKind::Inline,
        flaw: None,
        span,
        name,
        url: destination.url,
    })
}

/// How far a link that is wrapped after `end` may reach. It stops before a line that could open
/// one too, or a paragraph of `[` lines would be read once for each.
fn wrapped_link_end(text: &str, mut end: usize) -> usize {
    let bytes = text.as_bytes();
    loop {
        let next = Line::read(text, next_line(bytes, end));
        if next.kind != Kind::Text
            || text[next.mark..]
                .trim_start_matches(EMPHASIS)
                .starts_with('[')
        {
            return end;
        }
        end = line_end(bytes, next.mark);
    }
}

/// An item that is `URL` or `Label: URL` may have any notes. On a line without a bullet they need
/// a separator, or the URL is amid prose.
fn unlinked(text: &str, line: &Line, form: EntryForm, end: usize) -> Option<Head> {
    let form = match form {
        EntryForm::Item => EntryForm::BareItem,
        EntryForm::Line => EntryForm::BareLine,
        _ => return None,
    };
    let bare = bare::read(text, line.content..end)?;
    let after = skip(text.as_bytes(), bare.link.end, |byte| {
        matches!(byte, b'.' | b',' | b';' | b'*' | b'\\')
    });
    let after = if text[after..].starts_with('。') {
        after + '。'.len_utf8()
    } else {
        after
    };
    let notes = after_separator(text, after);
    if form == EntryForm::BareLine && notes < end && notes == skip_space(text, after) {
        return None;
    }
    let name = if bare.label.is_empty() {
        bare.url.clone()
    } else {
        bare.label
    };
    Some(Head {
        form,
        link: bare.link,
        name,
        url: bare.url,
        notes,
    })
}

/// Where the notes start after a link that ends at `end`. Emphasis that opens right `before` the
/// link may close on either side of the separator.
fn after_link(text: &str, before: Range<usize>, end: usize) -> usize {
    let opened = before.len() - text[before].trim_end_matches(EMPHASIS).len();
    let close = |at: usize| {
        (at + opened).min(skip(text.as_bytes(), at, |byte| {
            byte == b'*' || byte == b'_'
        }))
    };
    if close(end) > end {
        return after_separator(text, close(end));
    }
    let notes = after_separator(text, end);
    if text[..notes].ends_with(SEPARATORS) {
        skip_space(text, close(notes))
    } else {
        notes
    }
}

/// Skips spaces, one of `:`, `：`, `-`, `–` and `—`, and more spaces.
#[inline(always)]
fn after_separator(text: &str, at: usize) -> usize {
    match text.as_bytes()[at..] {
        [b':', b' ', b'!'..=b'~', ..] => at + 2,
        [b'\n', ..] => at,
        _ => {
            let at = skip_space(text, at);
            let rest = text[at..].strip_prefix(SEPARATORS);
            rest.map_or(at, |rest| skip_space(text, text.len() - rest.len()))
        }
    }
}
