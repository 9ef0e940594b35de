//! Inline Markdown as HTML.

use std::ops::Range;

use super::emphasis::Emphasis;
use crate::markdown::decode::{Syntax, after_backslash, decode};
use crate::markdown::entity;
use crate::markdown::inline::{Inline, LinkKind};
use crate::markdown::scan::{find, is_line_end, skip, starts_with_ignore_case};
use crate::{FileEntry, LlmsTxt, Url, UrlError};

/// Writes paragraphs, and keeps its buffers from one to the next.
pub(super) struct InlineWriter<'a> {
    doc: &'a LlmsTxt,
    /// The source up to the end of the current paragraph.
    text: &'a str,
    /// Whether a `>` at the start of a line marks a quote.
    pub(super) is_quoted: bool,
    emphasis: Emphasis,
    scratch: String,
}

impl<'a> InlineWriter<'a> {
    pub(super) fn new(doc: &'a LlmsTxt) -> Self {
        InlineWriter {
            doc,
            text: "",
            is_quoted: false,
            emphasis: Emphasis::default(),
            scratch: String::new(),
        }
    }

    /// Writes `range` of the source. If it is an `entry`, that link is taken as the parser read it.
    pub(super) fn paragraph(
        &mut self,
        out: &mut String,
        mut range: Range<usize>,
        entry: Option<FileEntry<'_>>,
    ) {
        self.text = &self.doc.source()[..range.end];
        if let Some(entry) = entry {
            let (link, url) = (entry.link_span(), entry.url());
            self.inlines(out, range.start..link.start, None);
            let name = Some(entry.name_span()).filter(|_| !entry.form().is_bare());
            self.link(out, url, name);
            range.start = link.end;
        }
        self.inlines(out, range, None);
        self.emphasis.finish(out, &mut self.scratch);
    }

    /// Within a link, `scope` is where its name starts in `out`. Links and images there show only
    /// their names.
    #[inline]
    fn inlines(&mut self, out: &mut String, range: Range<usize>, scope: Option<usize>) {
        let bytes = &self.text.as_bytes()[..range.end];
        if find(bytes, range.start, |b| is_markup(b) | (b == b'[')) == range.end {
            return out.push_str(&self.text[range]);
        }
        let mut from = range.start;
        for inline in self.doc.inlines(range.clone()).outermost() {
            let span = inline.span();
            self.plain(out, from..span.start, scope);
            from = span.end;
            match inline {
                Inline::Link(link) if scope.is_some() => self.plain(out, link.name, scope),
                Inline::Link(link) if link.kind == LinkKind::Auto => {
                    self.link(out, &self.text[link.url], None)
                }
                Inline::Link(link) => {
                    let url = decode(&self.doc.source()[link.url], Syntax::Url);
                    self.link(out, &url, Some(link.name));
                }
                Inline::Code(_) => push_code(out, &self.text[span]),
                Inline::Tag(_) | Inline::Broken(_) => from = span.start,
            }
        }
        self.plain(out, from..range.end, scope);
    }

    /// A link shows its `name`, or its URL if it has none.
    fn link(&mut self, out: &mut String, url: &str, name: Option<Range<usize>>) {
        let is_safe = is_safe(url);
        if is_safe {
            push_anchor(out, url);
        }
        match name {
            Some(name) if !name.is_empty() => {
                let scope = self.emphasis.enter();
                self.inlines(out, name, Some(out.len()));
                self.emphasis.leave(scope);
            }
            Some(_) if !is_safe => {}
            _ => push_text(out, url),
        }
        out.push_str(if is_safe { "</a>" } else { "" });
    }

    /// Text with emphasis, escapes and character references.
    fn plain(&mut self, out: &mut String, range: Range<usize>, scope: Option<usize>) {
        let (text, bytes) = (self.text, &self.text.as_bytes()[..range.end]);
        let mut from = range.start;
        while from < range.end {
            let at = find(bytes, from, is_markup);
            out.push_str(&text[from..at]);
            from = at + 1;
            match bytes.get(at) {
                None => {}
                Some(&marker @ (b'*' | b'_')) => {
                    from = skip(bytes, at, |byte| byte == marker);
                    self.emphasis
                        .run(text, at..from, out.len(), scope.unwrap_or(0));
                    out.push_str(&text[at..from]);
                }
                Some(b'>')
                    if self.is_quoted
                        && text[..at].trim_end_matches(' ').ends_with(['\n', '\r']) =>
                {
                    from = skip(bytes, at, |byte| matches!(byte, b'>' | b' '));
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

/// Appends the start tag of a link. One to `page.html.md` points at `page.html`.
fn push_anchor(out: &mut String, url: &str) {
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
fn is_markup(byte: u8) -> bool {
    needs_escape(byte) | (byte == b'*') | (byte == b'_') | (byte == b'`') | (byte == b'\\')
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
