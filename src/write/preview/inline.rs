//! Inline Markdown as HTML.

use std::ops::Range;

use super::emphasis::Emphasis;
use crate::markdown::code_span::CodeSpans;
use crate::markdown::decode::{Syntax, after_backslash, decode};
use crate::markdown::entity;
use crate::markdown::inline::{InlineLink, LinkKind, Links};
use crate::markdown::scan::{find, is_line_end, skip, starts_with_ignore_case};
use crate::{FileEntry, Url, UrlError};

/// Writes paragraphs, and keeps its buffers from one to the next.
#[derive(Default)]
pub(super) struct Inline {
    emphasis: Emphasis,
    links: Vec<InlineLink>,
    scratch: String,
}

impl Inline {
    /// Writes `range` of `text`. If it is an `entry`, that link is taken as the parser read it.
    pub(super) fn paragraph(
        &mut self,
        out: &mut String,
        text: &str,
        range: Range<usize>,
        entry: Option<FileEntry<'_>>,
    ) {
        let text = &text[..range.end];
        let mut from = range.start;
        if let Some(entry) = entry {
            let link = entry.link_span();
            self.linked(out, text, from..link.start);
            match entry.form().is_bare() {
                true => self.link(out, entry.url(), |_, out| push_text(out, entry.url())),
                false => self.link(out, entry.url(), |this, out| {
                    this.name(out, text, entry.name_span(), entry.url())
                }),
            }
            from = link.end;
        }
        match entry.is_some_and(FileEntry::is_plain) {
            true => self.unlinked(out, text, from..range.end, 0),
            false => self.linked(out, text, from..range.end),
        }
        self.emphasis.finish(out, &mut self.scratch);
    }

    /// Text with links in it.
    fn linked(&mut self, out: &mut String, text: &str, range: Range<usize>) {
        let mut from = range.start;
        if find(&text.as_bytes()[..range.end], from, |byte| {
            (byte == b'[') | (byte == b'<')
        }) < range.end
        {
            let mut links = std::mem::take(&mut self.links);
            for link in Links::new(text, range.clone()) {
                while links
                    .pop_if(|inner| inner.span.start > link.span.start)
                    .is_some()
                {}
                links.push(link);
            }
            for link in links.drain(..) {
                self.unlinked(out, text, from..link.span.start, 0);
                let url = &text[link.url];
                if link.kind == LinkKind::Auto {
                    self.link(out, url, |_, out| push_text(out, url));
                } else {
                    let url = decode(url, Syntax::Url);
                    self.link(out, &url, |this, out| this.name(out, text, link.name, &url));
                }
                from = link.span.end;
            }
            self.links = links;
        }
        self.unlinked(out, text, from..range.end, 0);
    }

    fn link(&mut self, out: &mut String, url: &str, name: impl FnOnce(&mut Self, &mut String)) {
        if !is_safe(url) {
            return name(self, out);
        }
        out.push_str("<a href=\"");
        let plain = find(url.as_bytes(), 0, |byte| {
            (byte == b'?') | (byte == b'#') | needs_escape(byte)
        });
        let (path, rest) = url.split_at(
            url[plain..]
                .find(['?', '#'])
                .map_or(url.len(), |at| plain + at),
        );
        let page = path
            .strip_suffix(".md")
            .filter(|page| page.ends_with(".html"))
            .unwrap_or(path);
        if plain == url.len() {
            out.push_str(page);
        } else {
            push_text(out, page);
            push_text(out, rest);
        }
        out.push_str("\">");
        name(self, out);
        out.push_str("</a>");
    }

    /// A link's name, or its URL if it has none. A name that is an image shows that image's name.
    fn name(&mut self, out: &mut String, text: &str, mut name: Range<usize>, url: &str) {
        if text[name.clone()].starts_with("![")
            && let Some(image) = Links::new(text, name.clone())
                .next()
                .filter(|image| image.span == name)
        {
            name = image.name;
        }
        if name.is_empty() {
            return push_text(out, if is_safe(url) { url } else { "" });
        }
        let scope = self.emphasis.enter();
        self.unlinked(out, text, name, out.len());
        self.emphasis.leave(scope);
    }

    /// Text with code spans, emphasis, escapes and references. `scope` is where its link's name
    /// starts in `out`.
    #[inline(always)]
    fn unlinked(&mut self, out: &mut String, text: &str, range: Range<usize>, scope: usize) {
        let at = next_markup(&text.as_bytes()[..range.end], range.start);
        out.push_str(&text[range.start..at]);
        if at < range.end {
            self.markup(out, text, at..range.end, scope);
        }
    }

    fn markup(&mut self, out: &mut String, text: &str, range: Range<usize>, scope: usize) {
        let bytes = &text.as_bytes()[..range.end];
        let mut code_spans = CodeSpans::default();
        let mut from = range.start;
        while from < range.end {
            let at = next_markup(bytes, from);
            out.push_str(&text[from..at]);
            from = at + 1;
            match bytes.get(at) {
                None => {}
                Some(&marker @ (b'*' | b'_')) => {
                    from = skip(bytes, at, |byte| byte == marker);
                    self.emphasis.run(text, at..from, out.len(), scope);
                    out.push_str(&text[at..from]);
                }
                Some(b'`') => {
                    let span = code_spans.end(bytes, at);
                    from = span.unwrap_or_else(|end| end);
                    if span.is_ok() {
                        push_code(out, &text[at..from])
                    } else {
                        out.push_str(&text[at..from])
                    }
                }
                Some(b'\\') if bytes.get(from).is_some_and(|&next| is_line_end(next)) => {
                    out.push_str("<br>")
                }
                Some(b'\\') => {
                    from = after_backslash(bytes, at);
                    push_text(out, &text[from - 1..from]);
                }
                Some(&byte) => {
                    let (character, length) =
                        entity::decode(&bytes[at..]).unwrap_or((byte.into(), 1));
                    push_text(out, character.encode_utf8(&mut [0; 4]));
                    from = at + length;
                }
            }
        }
    }
}

/// A browser decides on the scheme as [`Url`] does, whatever the case and white space.
fn is_safe(url: &str) -> bool {
    let has = |scheme: &&str| starts_with_ignore_case(url.as_bytes(), scheme);
    url.starts_with("https:")
        || ["http:", "mailto:", "tel:"].iter().any(has)
        || matches!(Url::check(url), Ok(()) | Err(UrlError::Relative))
}

/// A code span loses its backticks, and one space on each side if it has both.
fn push_code(out: &mut String, span: &str) {
    let code = span.trim_matches('`');
    let unpadded = code
        .strip_prefix([' ', '\n'])
        .and_then(|code| code.strip_suffix([' ', '\n']));
    out.push_str("<code>");
    push_text(
        out,
        unpadded
            .filter(|code| !code.trim_ascii().is_empty())
            .unwrap_or(code),
    );
    out.push_str("</code>");
}

#[inline(always)]
fn next_markup(bytes: &[u8], from: usize) -> usize {
    find(bytes, from, |b| {
        needs_escape(b) | (b == b'*') | (b == b'_') | (b == b'`') | (b == b'\\')
    })
}

#[inline(always)]
fn needs_escape(byte: u8) -> bool {
    (byte | 2 == b'>') | (byte == b'&') | (byte == b'"')
}

/// Appends `text` so that it stays text, in an element or a quoted attribute.
pub(super) fn push_text(out: &mut String, text: &str) {
    let mut from = 0;
    loop {
        let at = find(text.as_bytes(), from, needs_escape);
        out.push_str(&text[from..at]);
        out.push_str(match text.as_bytes().get(at) {
            None => return,
            Some(b'<') => "&lt;",
            Some(b'>') => "&gt;",
            Some(b'&') => "&amp;",
            Some(_) => "&quot;",
        });
        from = at + 1;
    }
}
