//! Finds and rewrites the links and images of a Markdown page, outside code.

use std::borrow::Cow;
use std::ops::Range;

use crate::html::token::{Token, Tokens};
use crate::markdown::block::{Block, Blocks};
use crate::markdown::decode::{Syntax, decode};
use crate::markdown::definition;
use crate::markdown::entity;
use crate::markdown::inline::{Inline, Inlines, LinkKind};
use crate::markdown::line::Kind;
use crate::markdown::scan::span_in;
use crate::{Url, UrlError, escape};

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
    pub(crate) span: Range<usize>,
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
pub(crate) fn rewrite(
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

/// `text` with its relative links resolved against `base`, or `None` if there is no room for that.
pub(crate) fn absolute(text: &str, base: &Url) -> Option<String> {
    rewrite(text, |target| match Url::check(&target.url) {
        Err(UrlError::Relative) => base.join(&target.url).ok().map(String::from),
        _ => None,
    })
}

/// Visits the targets outside code, in the order of their URLs, of which no two overlap.
pub(crate) fn visit<'a>(text: &'a str, mut visit: impl FnMut(Target<'a>)) {
    let mut end = 0;
    for block in Blocks::page(text) {
        let mut targets = targets(text, block);
        targets.sort_by_key(|target| target.url_span.start);
        for target in targets {
            if target.url_span.start >= end {
                end = target.url_span.end;
                visit(target);
            }
        }
    }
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

/// The targets in one block, in no particular order.
pub(crate) fn targets(text: &str, block: Block) -> Vec<Target<'_>> {
    let target = |form, span, url_span: Range<usize>| Target {
        form,
        url: decode(&text[url_span.clone()], Syntax::Url),
        span,
        url_span,
    };
    let content = block.content..block.end;
    if block.kind == Kind::Definition {
        let found = definition::read(text, content.start);
        return Vec::from_iter(found.map(|it| target(Form::Definition, content, it.url)));
    }
    if !block.has_inlines() {
        return Vec::new();
    }
    let targets = Inlines::new(text, content).filter_map(|inline| match inline {
        // `f[0](a, b)` in prose is no link to any reader.
        Inline::Link(link) if link.flaw.is_none() && !link.url.is_empty() => match link.kind {
            LinkKind::Inline => Some(target(Form::Link, link.span, link.url)),
            LinkKind::Image => Some(target(Form::Image, link.span, link.url)),
            LinkKind::Auto | LinkKind::Reference => None,
        },
        Inline::Tag(span) => tag_target(text, span),
        _ => None,
    });
    targets.collect()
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
