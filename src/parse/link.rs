//! The part of an entry before its notes, in each form that people write.

use std::ops::Range;

use super::bare;
use crate::document::EntryForm;
use crate::document::label::{EMPHASIS, SEPARATORS};
use crate::markdown::definition::Definitions;
use crate::markdown::destination;
use crate::markdown::inline::{InlineLink, Inlines, LinkKind};
use crate::markdown::line::{Kind, Line, underlines};
use crate::markdown::marks::Rest;
use crate::markdown::scan::{self, byte_at, line_end, next_line, skip, starts_with_ignore_case};
use crate::markdown::space::{skip_space, trim};
use crate::markdown::tag::opens_pre;

pub(super) struct Head {
    pub(super) form: EntryForm,
    pub(super) link: Range<usize>,
    pub(super) name: Range<usize>,
    pub(super) url: Range<usize>,
    /// Where the notes start.
    pub(super) notes: usize,
}

/// Finds the link or else the bare URL that makes a line an entry. The line's text starts at
/// `start`, and `form` is `Item` or `Line`.
#[inline]
pub(super) fn find(
    text: &str,
    definitions: &Definitions,
    start: usize,
    form: EntryForm,
    rest: Rest,
) -> Option<Head> {
    if rest.has_opener()
        && let Some(head) = linked(text, definitions, start..rest.end, form)
    {
        return Some(head);
    }
    rest.has_slashes()
        .then(|| unlinked(text, start..rest.end, form))?
}

/// An item counts with the first link on its first line that is no image and has a URL. A line or
/// heading must start with that link, or with emphasis around it.
pub(super) fn linked(
    text: &str,
    definitions: &Definitions,
    line: Range<usize>,
    form: EntryForm,
) -> Option<Head> {
    let (bytes, Range { start, end }) = (text.as_bytes(), line);
    let first = skip(bytes, start, |byte| byte == b'*' || byte == b'_');
    if form != EntryForm::Item && byte_at(bytes, first) != b'[' {
        return None;
    }
    let first_link = |end| {
        let mut links = Inlines::new(text, start..end).with(definitions).links();
        links.find(|link| {
            matches!(link.kind, LinkKind::Inline | LinkKind::Reference) && !link.url.is_empty()
        })
    };
    let link = first_link(end)
        .or_else(|| gapped_link(&text[..end], first))
        .or_else(|| {
            let last_end = Some(wrapped_link_end(text, end)).filter(|&it| it > end)?;
            first_link(last_end).filter(|link| link.span.start < end && link.flaw.is_none())
        })?;
    if form != EntryForm::Item && link.span.start != first {
        return None;
    }
    let notes = after_link(text, start..link.span.start, link.span.end);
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
    let bracket = scan::find(bytes, open, |byte| byte == b']');
    let parenthesis = (byte_at(bytes, open) == b'[' && bracket < text.len())
        .then(|| skip_space(text, bracket + 1))?;
    let is_url = ["(http://", "(https://"]
        .iter()
        .any(|it| starts_with_ignore_case(&bytes[parenthesis..], it));
    let destination = (is_url && parenthesis > bracket + 1)
        .then(|| destination::strict(bytes, parenthesis))??;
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
            || opens_pre(bytes, next.mark)
            || underlines(text, next.mark)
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
fn unlinked(text: &str, line: Range<usize>, form: EntryForm) -> Option<Head> {
    let end = line.end;
    let form = if form == EntryForm::Item {
        EntryForm::BareItem
    } else {
        EntryForm::BareLine
    };
    let bare = bare::read(text, line)?;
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

/// Skips spaces, one of `:`, `：`, `-`, `--`, `–` and `—`, and more spaces. The hyphen of `-5`,
/// `--force` or `->` is part of the notes, and so is the colon of ` ::before` or ` :hover`.
#[inline(always)]
pub(super) fn after_separator(text: &str, at: usize) -> usize {
    match text.as_bytes()[at..] {
        [b':', b' ', b'!'..=b'~', ..] => at + 2,
        [b'\n', ..] => at,
        _ => after_any_separator(text, at),
    }
}

fn after_any_separator(text: &str, at: usize) -> usize {
    let (is_apart, at) = (skip_space(text, at) > at, skip_space(text, at));
    let rest = match text.as_bytes()[at..] {
        [b':', b':' | b')' | b'a'..=b'z', ..] if is_apart => None,
        [b'-', b'-'] | [b'-', b'-', 0..=b' ', ..] => Some(&text[at + 2..]),
        [b'-', b'-' | b'>' | b'0'..=b'9', ..] => None,
        _ => text[at..].strip_prefix(SEPARATORS),
    };
    rest.map_or(at, |rest| skip_space(text, text.len() - rest.len()))
}
