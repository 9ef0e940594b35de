//! Finds and rewrites the links and images of a Markdown page, outside code.

use std::borrow::Cow;
use std::ops::Range;

use super::prose::{self, Piece};
use crate::escape;
use crate::html::token::{Token, Tokens};
use crate::markdown::code_span::CodeSpans;
use crate::markdown::decode::{Syntax, after_backslash, decode};
use crate::markdown::entity;
use crate::markdown::inline::{LinkKind, Links};
use crate::markdown::scan::{find, line_end, next_line};
use crate::markdown::tag::{Comments, start_tag_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `[name](url)`
    Link,
    /// `![name](url)`
    Image,
    /// `[label]: url`, for links and images alike.
    Definition,
    /// `<a href="url">`
    HtmlLink,
    /// `<img src="url">`
    HtmlImage,
}

/// A place where a page names a URL.
pub(crate) struct Target<'a> {
    pub(crate) form: Form,
    /// Decoded, but not resolved.
    pub(crate) url: Cow<'a, str>,
    /// The whole link, definition or start tag.
    pub(super) span: Range<usize>,
    pub(crate) url_span: Range<usize>,
}

/// A copy of a text in which URLs are replaced, from first to last.
pub(crate) struct Rewriter<'a> {
    text: &'a str,
    out: String,
    copied: usize,
}

impl<'a> Rewriter<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Rewriter {
            text,
            out: String::with_capacity(text.len()),
            copied: 0,
        }
    }

    /// Whether the result is still within eight times the text, and 64 KiB. A long base, copied
    /// into a million short links, would fill the memory.
    pub(crate) fn has_room(&self) -> bool {
        let length = self.out.len() + (self.text.len() - self.copied);
        length <= self.text.len().saturating_mul(8).saturating_add(64 << 10)
    }

    /// Puts the percent-encoded `url` in the place of the one at `span`.
    pub(crate) fn replace(&mut self, span: Range<usize>, form: Form, url: &str) {
        self.out.push_str(&self.text[self.copied..span.start]);
        push_url(&mut self.out, url, form);
        self.copied = span.end;
    }

    pub(crate) fn finish(mut self) -> String {
        self.out.push_str(&self.text[self.copied..]);
        self.out.shrink_to_fit();
        self.out
    }
}

/// `text` with each URL for which `replace` gives another, or `None` if there is no room for that.
pub(super) fn rewrite(
    text: &str,
    mut replace: impl FnMut(&Target<'_>) -> Option<String>,
) -> Option<String> {
    let mut rewriter = Rewriter::new(text);
    visit(text, |target| {
        if rewriter.has_room()
            && let Some(url) = replace(&target)
        {
            rewriter.replace(target.url_span, target.form, &url);
        }
    });
    rewriter.has_room().then(|| rewriter.finish())
}

/// Visits the targets outside code, in the order of their URLs, of which no two overlap.
pub(crate) fn visit<'a>(text: &'a str, mut visit: impl FnMut(Target<'a>)) {
    let mut end = 0;
    prose::walk(text, text.len(), |piece| {
        let Piece::Text(paragraph) = piece else {
            return;
        };
        let mut targets = targets(text, paragraph);
        targets.sort_by_key(|target| target.url_span.start);
        for target in targets {
            if target.url_span.start >= end {
                end = target.url_span.end;
                visit(target);
            }
        }
    });
}

/// Appends the percent-encoded `url` as a target of this form must spell it.
fn push_url(out: &mut String, url: &str, form: Form) {
    if !matches!(form, Form::HtmlLink | Form::HtmlImage) {
        return escape::encoded_url(out, url);
    }
    for (at, c) in url.char_indices() {
        match c {
            '&' if entity::looks_like_reference(&url.as_bytes()[at..]) => out.push_str("&amp;"),
            '\'' => out.push_str("&#39;"),
            '"' => out.push_str("&quot;"),
            _ => out.push(c),
        }
    }
}

/// The targets in one paragraph, in no particular order.
pub(super) fn targets(text: &str, paragraph: Range<usize>) -> Vec<Target<'_>> {
    let text = &text[..paragraph.end];
    let mut targets = Vec::new();
    let mut at = paragraph.start;
    while let Some(definition) = definition(text, at) {
        at = next_line(text.as_bytes(), definition.span.end).min(text.len());
        targets.push(definition);
    }
    for link in Links::new(text, at..text.len()) {
        let form = match link.kind {
            LinkKind::Inline => Form::Link,
            LinkKind::Image => Form::Image,
            LinkKind::Auto => continue,
        };
        // `f[0](a, b)` in prose is no link to any reader.
        if link.flaw.is_none() && !link.url.is_empty() {
            targets.push(markdown_target(text, form, link.span, link.url));
        }
    }
    add_tags(&mut targets, text, at);
    targets
}

fn markdown_target(
    text: &str,
    form: Form,
    span: Range<usize>,
    url_span: Range<usize>,
) -> Target<'_> {
    Target {
        form,
        url: decode(&text[url_span.clone()], Syntax::Url),
        span,
        url_span,
    }
}

/// The line at `at`, if it is `[label]: url` and perhaps a title. `[^1]:` starts a footnote.
fn definition(text: &str, at: usize) -> Option<Target<'_>> {
    let end = line_end(text.as_bytes(), at);
    let (label, rest) = text
        .get(at..end)?
        .trim_start()
        .strip_prefix('[')?
        .split_once(']')?;
    let rest = rest
        .strip_prefix(':')
        .filter(|_| !label.starts_with('^'))?
        .trim();
    let (url, title) = match rest.strip_prefix('<') {
        Some(rest) => rest.split_once('>')?,
        None => rest.split_once([' ', '\t']).unwrap_or((rest, "")),
    };
    let title = title.trim_start();
    let is_whole = !url.is_empty() && (title.is_empty() || title.starts_with(['"', '\'', '(']));
    is_whole.then(|| markdown_target(text, Form::Definition, at..end, span_in(text, url)))
}

fn add_tags<'a>(targets: &mut Vec<Target<'a>>, text: &'a str, mut at: usize) {
    let bytes = text.as_bytes();
    let (mut code_spans, mut comments) = (CodeSpans::default(), Comments::default());
    loop {
        at = find(bytes, at, |byte| {
            (byte == b'<') | (byte == b'`') | (byte == b'\\')
        });
        at = match bytes[at..] {
            [] => return,
            [b'\\', ..] => after_backslash(bytes, at),
            [b'`', ..] => code_spans.skip(bytes, at),
            [b'<', b'!', b'-', b'-', ..] => comments.end(text, at).unwrap_or(at + 1),
            _ => start_tag_end(bytes, at).map_or(at + 1, |end| {
                targets.extend(tag_target(text, at..end));
                end
            }),
        };
    }
}

fn tag_target(text: &str, span: Range<usize>) -> Option<Target<'_>> {
    let (tag, form, name) = match Tokens::new(&text[span.clone()]).next()? {
        Token::Start(tag) if tag.is("img") => (tag, Form::HtmlImage, "src"),
        Token::Start(tag) if tag.is("a") => (tag, Form::HtmlLink, "href"),
        _ => return None,
    };
    let raw = tag.attributes.raw(name).filter(|raw| !raw.is_empty())?;
    Some(Target {
        form,
        url: tag.attributes.get(name)?,
        span,
        url_span: span_in(text, raw),
    })
}

/// Where `part`, a slice of `text`, lies in it.
fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
