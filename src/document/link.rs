//! Every link of a document, in prose too.

use std::borrow::Cow;
use std::ops::Range;

use super::LlmsTxt;
use crate::markdown::decode::{Syntax, decode};
use crate::markdown::inline::LinkKind;
use crate::markdown::space::trim;

/// A link anywhere in an [`LlmsTxt`], from [`LlmsTxt::links`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link<'a> {
    name: Cow<'a, str>,
    url: Cow<'a, str>,
    span: Range<usize>,
    name_span: Range<usize>,
    url_span: Range<usize>,
}

impl<'a> Link<'a> {
    /// The link's text. For a bare URL it is the label, else the URL.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The URL, with escapes and references decoded: never empty, perhaps relative, and not checked.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The [`url`](Self::url), for as long as the document lives.
    pub fn into_url(self) -> Cow<'a, str> {
        self.url
    }

    /// The span of the name.
    pub fn name_span(&self) -> Range<usize> {
        self.name_span.clone()
    }

    /// The span of the whole link.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The span of the URL. For a reference link it lies in the definition.
    pub fn url_span(&self) -> Range<usize> {
        self.url_span.clone()
    }
}

pub(super) fn all(doc: &LlmsTxt) -> Vec<Link<'_>> {
    let mut links = Vec::with_capacity(doc.entries().len());
    let mut entries = doc.entries().peekable();
    let mut from = 0;
    for paragraph in doc.blocks().filter(|block| block.has_inlines()) {
        from = paragraph.content.max(from);
        while let Some(entry) = entries.next_if(|entry| entry.span().start < paragraph.end) {
            let span = entry.link_span();
            add_inline(&mut links, doc, from.min(span.start)..span.start);
            from = span.end;
            let (name, url) = (entry.name().into(), entry.url().into());
            links.push(Link {
                name,
                url,
                span,
                name_span: entry.name_span(),
                url_span: entry.url_span(),
            });
        }
        add_inline(&mut links, doc, from.min(paragraph.end)..paragraph.end);
    }
    links
}

fn add_inline<'a>(links: &mut Vec<Link<'a>>, doc: &'a LlmsTxt, range: Range<usize>) {
    let text = doc.source();
    for found in doc
        .inlines(range)
        .links()
        .filter(|it| it.kind != LinkKind::Image && !it.url.is_empty())
    {
        // An autolink in the name of a link is part of that name.
        while links
            .pop_if(|inner| inner.span.start > found.span.start)
            .is_some()
        {}
        let read = |range: Range<usize>, syntax| match found.kind {
            LinkKind::Auto => Cow::Borrowed(&text[range]),
            _ => decode(&text[range], syntax),
        };
        let name_span = trim(text, found.name);
        links.push(Link {
            name: read(name_span.clone(), Syntax::Prose),
            name_span,
            url: read(found.url.clone(), Syntax::Url),
            span: found.span,
            url_span: found.url,
        });
    }
}
