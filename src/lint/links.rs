//! Rules about how links are written, in entries and in prose.

use std::ops::Range;

use super::findings::Findings;
use super::{Code, Fix, urls};
use crate::document::malformed::is_malformed;
use crate::markdown::block::Blocks;
use crate::markdown::decode::{Syntax, decode};
use crate::markdown::inline::{Flaw, Inline, Inlines, LinkKind};
use crate::markdown::line::Kind;
use crate::markdown::scan::{byte_at, find, is_line_end};
use crate::markdown::space::trim_end;
use crate::{EntryForm, FileEntry, LlmsTxt, escape};

const NO_LINK: &str = "Markdown does not read this as a link; write `[name](url)`";

/// Reports an entry's inline link that the parser tolerates, but that is no link in Markdown.
#[inline]
pub(super) fn check_syntax(doc: &LlmsTxt, entry: FileEntry<'_>, found: &mut Findings<'_>) {
    let (text, link, url) = (doc.source(), entry.link_span(), entry.url_span());
    // A name has no stray `]` if its first one is the one that ends it.
    let is_simple =
        entry.is_plain() || find(text.as_bytes(), link.start, |byte| byte == b']') + 2 == url.start;
    let space = find(&text.as_bytes()[..link.end], url.start, |byte| byte == b' ');
    if is_simple && space == link.end {
        return;
    }
    let read = Inlines::new(text, link.clone())
        .links()
        .find(|read| read.span == link);
    let Some(flaw) = read.map_or(Some(Flaw::SpaceBeforeUrl), |read| read.flaw) else {
        return;
    };
    // A heading's link is part of its section's name, which the fix changes.
    let is_safe = entry.form() != EntryForm::Heading;
    found
        .add(Code::MalformedLink, link.clone(), describe(flaw))
        .fix(is_safe, || {
            let (name, mut mended) = (entry.name_span(), String::new());
            match flaw {
                Flaw::SpaceInUrl => {
                    escape::url(&mut mended, entry.url());
                    Fix::new("Put `<` and `>` around the URL", url, mended)
                }
                Flaw::SpaceBeforeUrl => {
                    let parenthesis = find(text.as_bytes(), name.end, |byte| byte == b'(');
                    Fix::new("Remove the space", name.end..parenthesis, "]")
                }
                Flaw::StrayBracket => {
                    escape::link(&mut mended, entry.name(), entry.url());
                    // The `)` stays where it is, after any title.
                    mended.pop();
                    let end = url.end + usize::from(text[url.end..].starts_with('>'));
                    Fix::new("Rewrite the link", link.start..end, mended)
                }
            }
        });
}

fn describe(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::SpaceInUrl => {
            "a space in the URL keeps Markdown from reading the link; write `%20`, or `<` and `>` around the URL"
        }
        Flaw::StrayBracket => "an unmatched `]` ends the link's name early; write `\\]`",
        Flaw::SpaceBeforeUrl => {
            "a space between `]` and `(` keeps Markdown from reading the link; remove it"
        }
    }
}

/// Checks everything but the links of the entries.
///
/// A bullet or a heading at the start of a line ends all items and quotes, so the blocks can be read
/// from there. That allows skipping each stretch between two such entries that cannot hold a fault.
pub(super) fn check_prose(doc: &LlmsTxt, found: &mut Findings<'_>) {
    for (url, span) in doc.definitions() {
        urls::check(doc.source(), &url, span, found);
    }
    let bytes = doc.body().as_bytes();
    let (mut start, mut is_suspect) = (doc.body_span().start, false);
    let (mut scanned, mut entries) = (start, Vec::new());
    for entry in doc.entries() {
        let span = entry.span();
        is_suspect = is_suspect
            || (span.start > scanned + 2 && may_have_faults(&bytes[..span.start], scanned));
        let before = bytes[..span.start].last();
        if before.is_some_and(|&byte| is_line_end(byte))
            && !matches!(entry.form(), EntryForm::Line | EntryForm::BareLine)
        {
            if is_suspect {
                check_stretch(doc, start..span.start, &entries, found);
            }
            (start, is_suspect) = (span.start, false);
            entries.clear();
        }
        if !entry.is_plain() {
            check_inlines(doc, span.start..entry.link_span().start, found);
            check_inlines(doc, entry.link_span().end..span.end, found);
        }
        scanned = span.end;
        entries.push(span);
    }
    if is_suspect || may_have_faults(bytes, scanned) {
        check_stretch(doc, start..bytes.len(), &entries, found);
    }
}

/// Whether there is a bracket, a `<` or a fence after `from`.
fn may_have_faults(bytes: &[u8], mut from: usize) -> bool {
    loop {
        let at = find(bytes, from, |b| {
            (b == b'[') | (b == b']') | (b == b'<') | (b == b'`') | (b == b'~')
        });
        match bytes[at..] {
            [marker @ (b'`' | b'~'), next, ..] if next != marker => from = at + 1,
            _ => return at < bytes.len(),
        }
    }
}

/// Checks the blocks of `stretch`, apart from the spans of the `entries` in it.
fn check_stretch(
    doc: &LlmsTxt,
    stretch: Range<usize>,
    entries: &[Range<usize>],
    found: &mut Findings<'_>,
) {
    let text = doc.source();
    let mut entries = entries.iter().peekable();
    let mut from = stretch.start;
    for block in Blocks::index(&text[..stretch.end], stretch.start, doc.margin()) {
        if block.kind == Kind::Unclosed {
            let message = match text.as_bytes()[block.content] {
                b'<' => {
                    "the comment is never closed, and hides the rest of the file from other tools; add `-->`"
                }
                _ => {
                    "the fence is never closed, and other tools read the rest of the file as code; close it"
                }
            };
            found.add(Code::UnclosedBlock, block.content..block.end, message);
        } else if block.has_inlines() {
            from = from.max(block.content);
            while let Some(entry) = entries.next_if(|entry| entry.start < block.end) {
                check_inlines(doc, from.min(entry.start)..entry.start, found);
                from = entry.end;
            }
            let is_sound = check_inlines(doc, from.min(block.end)..block.end, found);
            if is_sound
                && from == block.content
                && let Some(line) = doc.mistyped_item(&block)
            {
                found.add(Code::MalformedLink, line, NO_LINK);
            }
        }
    }
}

/// Checks the links in `range`, and tells whether none is malformed.
#[inline]
fn check_inlines(doc: &LlmsTxt, range: Range<usize>, found: &mut Findings<'_>) -> bool {
    let text = &doc.source()[..range.end];
    if find(text.as_bytes(), range.start, |b| (b == b']') | (b == b'<')) == range.end {
        return true;
    }
    let mut is_sound = true;
    for inline in doc.inlines(range.clone()) {
        let is_faulty = is_malformed(text, range.start, &inline);
        is_sound &= !is_faulty;
        match inline {
            Inline::Broken(opening) if is_faulty => broken(text, opening, found),
            Inline::Link(link) if is_faulty => {
                let message = link.flaw.map_or("the link has no URL; add one", describe);
                found.add(Code::MalformedLink, link.span, message);
            }
            Inline::Link(link)
                if link.flaw.is_none()
                    && matches!(link.kind, LinkKind::Inline | LinkKind::Auto) =>
            {
                let url = decode(&text[link.url.clone()], Syntax::Url);
                urls::check(text, &url, link.url, found);
            }
            _ => {}
        }
    }
    is_sound
}

/// Reports a link that is not complete. `opening` spans its text up to where the URL starts.
fn broken(text: &str, opening: Range<usize>, found: &mut Findings<'_>) {
    let bytes = text.as_bytes();
    let stop = find(bytes, opening.end, |byte| {
        (byte <= b' ') | (byte | 1 == b')') | (byte == b'[') | (byte == b']')
    });
    let url = text[opening.end..trim_end(text, opening.end..stop)].trim_end_matches([':', ',']);
    let end = opening.end + url.len();
    if bytes[opening.start] == b']' || byte_at(bytes, stop) == b')' {
        found.add(Code::MalformedLink, opening.start..end, NO_LINK);
    } else {
        let message = "the link is never closed; add `)` after the URL";
        let fix = || Fix::new("Close the link", end..end, ")");
        found
            .add(Code::MalformedLink, opening.start..end, message)
            .fix(false, fix);
    }
}
