//! Rules about links and their URLs, in entries and in prose.

use std::ops::Range;

use super::{Code, Diagnostic, Fix};
use crate::escape;
use crate::markdown::blocks::{Block, Blocks};
use crate::markdown::decode::{Syntax, decode};
use crate::markdown::inline::{Flaw, Found, InlineLink, LinkKind, Links};
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{byte_at, find, line_end, next_line, starts_with_ignore_case};
use crate::markdown::space::trim_end;
use crate::write::form;
use crate::{EntryForm, FileEntry, LlmsTxt, Url, UrlError};

/// `origin` remembers the last `https://host/` that was sound, since most entries share it.
pub(super) fn check_entry<'a>(
    doc: &LlmsTxt,
    entry: FileEntry<'a>,
    origin: &mut Option<&'a str>,
    found: &mut Vec<Diagnostic>,
) {
    let (text, link, span) = (doc.source(), entry.link_span(), entry.url_span());
    let url = entry.url();
    if !entry.form().is_bare() {
        found.extend(flaw(text, entry));
    }
    if !entry.is_plain() {
        check_inline(text, entry.span().start..link.start, found);
        check_inline(text, link.end..entry.span().end, found);
    }
    if origin.is_some_and(|origin| url.starts_with(origin)) {
        return;
    }
    let checked = Url::check(url);
    if let Some(error) = url_error(url, checked, span.clone()) {
        found.push(error);
    } else if checked == Err(UrlError::Relative) {
        let message =
            "a relative URL breaks when the file is copied into a prompt; write it in full";
        found.push(Diagnostic::new(Code::RelativeUrl, span, message));
    } else if starts_with_ignore_case(&text.as_bytes()[span.clone()], "http:") {
        let fix = Fix::guess("Use https", span.start + 4..span.start + 4, "s");
        found.push(
            Diagnostic::new(
                Code::InsecureUrl,
                span,
                "http can be altered on its way; use https",
            )
            .with_fix(fix),
        );
    } else if checked.is_ok() && url.starts_with("https://") {
        let slash = find(url.as_bytes(), "https://".len(), |byte| byte == b'/');
        *origin = url
            .get(..=slash)
            .filter(|origin| Url::check(origin).is_ok());
    }
}

/// Why an entry's link, which the parser tolerates, is none in Markdown.
fn flaw(text: &str, entry: FileEntry<'_>) -> Option<Diagnostic> {
    let (link, url) = (entry.link_span(), entry.url_span());
    // If the name's first `]` ends it, none is stray.
    let is_simple =
        entry.is_plain() || find(text.as_bytes(), link.start, |byte| byte == b']') + 2 == url.start;
    if is_simple && find(&text.as_bytes()[..url.end], url.start, |byte| byte == b' ') == url.end {
        return None;
    }
    let flaw = match Links::new(text, link.clone()).find(|read| read.span == link) {
        Some(read) => read.flaw?,
        None => Flaw::SpaceBeforeUrl,
    };
    let mut mended = String::new();
    let fix = if flaw == Flaw::SpaceInUrl {
        escape::url(&mut mended, entry.url());
        Fix::safe("Put `<` and `>` around the URL", url, mended)
    } else {
        escape::link(&mut mended, entry.name(), entry.url());
        // Any title stays.
        mended.pop();
        let end = url.end + usize::from(text[url.end..].starts_with('>'));
        Fix::safe("Rewrite the link", link.start..end, mended)
    };
    // A heading's link is part of its section's name.
    let is_name = entry.form() == EntryForm::Heading;
    let is_sound = fix
        .edits()
        .iter()
        .all(|edit| form::survives(text, entry, edit.span.clone(), &edit.text));
    Some(flawed(flaw, link).with_fix(is_sound.then(|| fix.safe_if(!is_name))))
}

fn flawed(flaw: Flaw, span: Range<usize>) -> Diagnostic {
    let message = match flaw {
        Flaw::SpaceInUrl => {
            "Markdown reads no link with a space in its URL; write `%20`, or `<` and `>` around the URL"
        }
        Flaw::StrayBracket => "an unmatched `]` ends the link's name early; write `\\]`",
        Flaw::SpaceBeforeUrl => {
            "Markdown reads no link with a space between `]` and `(`; remove it"
        }
    };
    Diagnostic::new(Code::MalformedLink, span, message)
}

#[inline]
fn url_error(url: &str, checked: Result<(), UrlError>, span: Range<usize>) -> Option<Diagnostic> {
    let has = |prefix: &&str| starts_with_ignore_case(url.as_bytes(), prefix);
    let is_doubled = || {
        let host = url.get(find(url.as_bytes(), 0, |byte| byte == b'/') + 2..);
        host.is_some_and(|host| host.starts_with("https:/") || host.starts_with("http:/"))
    };
    let (code, message) = match checked {
        Ok(()) if is_doubled() => (
            Code::InvalidUrl,
            "the scheme is written twice; remove one".into(),
        ),
        Err(UrlError::Relative) if ["http//", "https//"].iter().any(has) => {
            (Code::InvalidUrl, "the scheme lacks its `:`; add it".into())
        }
        Err(UrlError::Relative)
            if url.strip_prefix("www.").is_some_and(|rest| {
                rest.split('/')
                    .next()
                    .is_some_and(|host| host.contains('.') && !host.ends_with(".md"))
            }) =>
        {
            (
                Code::InvalidUrl,
                "without a scheme this is a path on the same site; add `https://`".into(),
            )
        }
        Ok(()) | Err(UrlError::Relative) => return None,
        Err(UrlError::UnsupportedScheme) => {
            // Browsers drop these characters from a URL.
            let scheme = url
                .split(':')
                .next()?
                .replace(|c| c <= ' ', "")
                .to_ascii_lowercase();
            match scheme.as_str() {
                "javascript" | "vbscript" | "data" | "file" => (
                    Code::UnsafeScheme,
                    format!("readers must refuse `{scheme}:`; link to an https URL"),
                ),
                _ if scheme.len() > 2 && scheme.bytes().all(|byte| b"htps".contains(&byte)) => (
                    Code::InvalidUrl,
                    "the scheme is misspelled; write `https:`".into(),
                ),
                _ => return None,
            }
        }
        Err(error) => (Code::InvalidUrl, format!("{error}; correct the URL")),
    };
    Some(Diagnostic::new(code, span, message))
}

/// Checks all that stands between the entries.
pub(super) fn check_prose(doc: &LlmsTxt, found: &mut Vec<Diagnostic>) {
    let text = doc.body();
    let mut from = doc.store.body.start as usize;
    // The title ends a paragraph, however it is written.
    let title = doc.store.title.map_or(0..0, |title| title.span.range());
    for entry in doc
        .entries()
        .map(FileEntry::span)
        .chain(std::iter::once(text.len()..text.len()))
    {
        for end in [title.start, title.end, entry.start] {
            if end > from + 2
                && end <= entry.start
                && may_have_faults(&text.as_bytes()[..end], from)
            {
                let paragraphs = Blocks::new(&text[..end], from).paragraphs();
                paragraphs.for_each(|paragraph| check_paragraph(doc, paragraph, found));
            }
            from = end.min(entry.start).max(from);
        }
        from = entry.end;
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

fn check_paragraph(doc: &LlmsTxt, Block { line, end }: Block, found: &mut Vec<Diagnostic>) {
    let text = doc.source();
    if line.kind == Kind::Unclosed {
        let message = match text.as_bytes()[line.content] {
            b'<' => {
                "the comment is never closed, and hides the rest of the file from other tools; add `-->`"
            }
            _ => {
                "the fence is never closed, and other tools read the rest of the file as code; close it"
            }
        };
        return found.push(Diagnostic::new(
            Code::UnclosedBlock,
            line.content..end,
            message,
        ));
    }
    let is_code = line.kind != Kind::Item && line.indent(text) >= doc.store.margin + 4;
    if is_code {
        return;
    }
    let before = found.len();
    check_inline(text, line.content..end, found);
    // A first entry in a section would turn the entries above it into details.
    let is_in_section = || {
        doc.section_at(line.mark)
            .is_some_and(|it| it.name().is_some())
    };
    if found.len() > before && is_in_section() && doc.store.sections[0].level == 0 {
        let unfixed: Vec<_> = found.drain(before..).map(|it| it.with_fix(None)).collect();
        found.extend(unfixed);
    }
    if line.kind == Kind::Item && found.len() == before {
        found.extend(mistyped_item(
            text,
            line.content..line_end(text.as_bytes(), line.content),
        ));
    }
}

/// An item that is no entry, but starts like one: `[name]http…`,  `[name(http…)` or `(name)[http…]`.
fn mistyped_item(text: &str, content: Range<usize>) -> Option<Diagnostic> {
    let item = &text[content.clone()];
    let is_mistyped = match byte_at(text.as_bytes(), content.start) {
        b'[' => item
            .split_once(']')
            .map_or(item.contains("(http"), |(_, rest)| rest.starts_with("http")),
        b'(' => item.contains(")[http"),
        _ => false,
    };
    let is_mistyped = is_mistyped && Links::new(text, content.clone()).next().is_none();
    is_mistyped.then(|| Diagnostic::new(Code::MalformedLink, content, NO_LINK))
}

const NO_LINK: &str = "this is not read as a link; write `[name](url)`";

/// Checks the links in `range`. In prose, `a[i](x, y)` is none, so a fault needs a likely URL.
#[inline]
fn check_inline(text: &str, range: Range<usize>, found: &mut Vec<Diagnostic>) {
    let bytes = &text.as_bytes()[..range.end];
    if find(bytes, range.start, |byte| (byte == b']') | (byte == b'<')) == range.end {
        return;
    }
    let is_url = |at: usize| {
        ["http", "/", "./", "../"]
            .iter()
            .any(|start| bytes[at..].starts_with(start.as_bytes()))
    };
    let mut links = Links::new(text, range.clone());
    while let Some(next) = links.next_found() {
        found.extend(match next {
            Found::Link(InlineLink {
                flaw: Some(flaw),
                span,
                url,
                ..
            }) => is_url(url.start).then(|| flawed(flaw, span)),
            Found::Link(link) if link.kind == LinkKind::Image => None,
            Found::Link(link) if link.url.is_empty() => {
                // `items[i]()` is a call.
                let is_call = text[range.start..link.span.start]
                    .ends_with(|c: char| c.is_alphanumeric() || c == ']' || c == ')');
                (!is_call).then(|| {
                    Diagnostic::new(
                        Code::MalformedLink,
                        link.span,
                        "the link has no URL; add one",
                    )
                })
            }
            Found::Link(link) => {
                let url = decode(&text[link.url.clone()], Syntax::Url);
                url_error(&url, Url::check(&url), link.url)
            }
            Found::Broken(span) => (is_url(span.end) || span.start == range.start)
                .then(|| broken(text, range.clone(), span)),
        });
    }
}

/// `opening` reaches to the start of the URL.
fn broken(text: &str, paragraph: Range<usize>, opening: Range<usize>) -> Diagnostic {
    let bytes = &text.as_bytes()[..paragraph.end];
    let stop = find(bytes, opening.end, |byte| {
        (byte <= b' ') | (byte | 1 == b')') | (byte == b'[') | (byte == b']')
    });
    let end = trim_end(text, opening.end..stop);
    let url = text[opening.end..end].trim_end_matches([':', ',']);
    let end = opening.end + url.len();
    if bytes[opening.start] == b']' || byte_at(bytes, stop) == b')' {
        return Diagnostic::new(Code::MalformedLink, opening.start..end, NO_LINK);
    }
    let is_sound = is_alone(text, paragraph, opening.clone())
        && byte_at(bytes, stop) <= b' '
        && !url.is_empty()
        && !url.contains(['\\', '&', '`', '<', '\x7F'])
        && url_error(url, Url::check(url), 0..0).is_none();
    let fix = is_sound.then(|| Fix::guess("Close the link", end..end, ")"));
    Diagnostic::new(
        Code::MalformedLink,
        opening.start..end,
        "the link is never closed; add `)` after the URL",
    )
    .with_fix(fix)
}

/// Whether the link that `opening` begins starts an item of one line, with no other bracket in it.
/// Anywhere else, closing it could undo or complete another link.
fn is_alone(text: &str, paragraph: Range<usize>, opening: Range<usize>) -> bool {
    let (whole, bytes) = (text.as_bytes(), &text.as_bytes()[..paragraph.end]);
    let next_bracket = |from| find(bytes, from, |b| (b == b'[') | (b == b']') | (b == b'<'));
    let is_wrapped = || {
        let end = line_end(whole, opening.start);
        end < paragraph.end || Line::read(text, next_line(whole, end)).is_text()
    };
    opening.start == paragraph.start
        && text[..opening.start].ends_with(' ')
        && !is_wrapped()
        && next_bracket(opening.start + 1) + 2 == opening.end
        && next_bracket(opening.end) == paragraph.end
}
