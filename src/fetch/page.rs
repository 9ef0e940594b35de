//! A resource that has loaded: its body, whether that is HTML, and the links that it declares.

use std::borrow::Cow;

use super::{Error, ErrorKind, Location, Response, Validators, header, location};
use crate::html::token::{Token, Tokens};
use crate::html::{self, Head, Link};
use crate::markdown::scan::starts_with_ignore_case;
use crate::markdown::sniff;

const MARKDOWN: &[&str] = &["text/markdown", "text/x-markdown"];

/// The body of a successful response, at the end of its redirects.
pub(crate) struct Page {
    /// Where it is, as it may be shown and stored: without a secret query.
    pub(crate) location: Location,
    /// The same with any query. It tells resources apart, and must not be shown or stored.
    pub(crate) exact: Location,
    validators: Validators,
    body: Result<String, std::string::FromUtf8Error>,
    content_type: String,
    content_language: Option<String>,
    /// There is one if the body is HTML.
    head: Option<Head>,
    header_links: Vec<Link>,
}

/// A link in a page's head or `Link` header.
pub(crate) struct Relation<'a> {
    link: &'a Link,
    pub(crate) in_header: bool,
}

impl Relation<'_> {
    pub(crate) fn has_rel(&self, rel: &str) -> bool {
        let mut names = self.link.rel.split_ascii_whitespace();
        names.any(|name| name.eq_ignore_ascii_case(rel))
    }

    pub(crate) fn language(&self) -> Option<&str> {
        self.link.language.as_deref()
    }

    pub(crate) fn is_markdown(&self) -> bool {
        self.link
            .media_type
            .as_ref()
            .is_some_and(|name| header::has_media_type(name, MARKDOWN))
    }

    /// The last segment of the target's path, as written.
    pub(crate) fn file_name(&self) -> &str {
        let path = self.link.href.split(['?', '#']).next().unwrap_or_default();
        path.rsplit('/').next().unwrap_or_default()
    }
}

impl Page {
    pub(super) fn new(location: Location, mut response: Response) -> Page {
        let content_type = response
            .values("content-type")
            .next()
            .unwrap_or_default()
            .to_owned();
        let content_language = response
            .values("content-language")
            .next()
            .map(str::to_owned);
        let header_links = response.values("link").flat_map(header::links).collect();
        let validators = Validators::of(&response);
        response.body.shrink_to_fit();
        let body = String::from_utf8(response.body);
        let mut page = Page {
            exact: location.clone(),
            location,
            validators,
            body,
            content_type,
            content_language,
            head: None,
            header_links,
        };
        // The tags of a page in another encoding are ASCII, so its links can still be read.
        page.head =
            (page.lossy().filter(|text| page.reads_as_html(text))).map(|it| html::head(&it));
        page
    }

    /// Where it came from and its validators, if its server gave any.
    pub(crate) fn take_version(&mut self) -> Option<(Location, Validators)> {
        let validators = std::mem::take(&mut self.validators);
        (validators != Validators::default()).then(|| (self.location.clone(), validators))
    }

    pub(crate) fn len(&self) -> usize {
        self.body
            .as_ref()
            .map_or_else(|error| error.as_bytes().len(), String::len)
    }

    pub(crate) fn content_type(&self) -> &str {
        &self.content_type
    }

    pub(crate) fn claims_markdown(&self) -> bool {
        header::has_media_type(self.content_type(), MARKDOWN)
    }

    fn claims_html(&self) -> bool {
        header::has_media_type(self.content_type(), &["text/html", "application/xhtml+xml"])
    }

    /// Servers call Markdown `text/html` and HTML `text/plain`, and Markdown may open with a tag. So
    /// a whole HTML document is one under any name, and a fragment only if the server agrees. MDX
    /// even opens with `<head>` or `<Meta>`, so a body that is called Markdown is HTML only if
    /// it opens with a doctype or `<html>`, or is just a script.
    fn reads_as_html(&self, text: &str) -> bool {
        let start = sniff::after_prologue(text);
        if self.claims_markdown() || self.location.is_markdown() {
            let opens = |root| starts_with_ignore_case(start.as_bytes(), root);
            let is_stub = || sniff::is_script_stub(text) && !wraps_markdown(text);
            return opens("<!doctype html") || opens("<html") || is_stub();
        }
        let has_tags = start.starts_with('<') || text.trim_end().ends_with("</html>");
        let is_fragment = || has_tags && self.claims_html() || sniff::is_script_stub(text);
        sniff::is_html(text) || is_fragment() && !wraps_markdown(text)
    }

    pub(crate) fn is_html(&self) -> bool {
        self.head.is_some()
    }

    /// The body if it is HTML, with U+FFFD for bytes that are not UTF-8.
    pub(crate) fn html(&self) -> Option<Cow<'_, str>> {
        self.head.as_ref().and_then(|_| self.lossy())
    }

    /// The body if it is UTF-8.
    pub(crate) fn text(&self) -> Option<&str> {
        self.body.as_deref().ok()
    }

    fn lossy(&self) -> Option<Cow<'_, str>> {
        match &self.body {
            Ok(text) => Some(Cow::Borrowed(text)),
            Err(error) if looks_binary(error.as_bytes(), is_control) => None,
            Err(error) => Some(String::from_utf8_lossy(error.as_bytes())),
        }
    }

    /// Whether the body has nothing but white space.
    pub(crate) fn is_blank(&self) -> bool {
        let is_blank = |c: char| c.is_whitespace() || c == '\u{FEFF}';
        (self.body.as_ref()).is_ok_and(|text| text.chars().all(is_blank))
    }

    /// The language that `<html lang>` or `Content-Language` gives.
    pub(crate) fn language(&self) -> Option<&str> {
        let declared = self.head.as_ref().and_then(|head| head.language.as_deref());
        declared.or(self.content_language.as_deref())
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.body
            .map_or_else(|error| error.into_bytes(), String::into_bytes)
    }

    /// Takes the body out, unless it is binary or not UTF-8.
    pub(crate) fn take_text(&mut self) -> Result<String, Error> {
        let error = match std::mem::replace(&mut self.body, Ok(String::new())) {
            Ok(text) if !looks_binary(text.as_bytes(), |byte| byte == 0) => return Ok(text),
            Err(error) if !looks_binary(error.as_bytes(), is_control) => {
                let at = error.utf8_error().valid_up_to();
                Error::new(ErrorKind::NotUtf8, format_args!("at byte {at}"))
            }
            _ => ErrorKind::Binary.into(),
        };
        Err(error.at(&self.location))
    }

    /// What the links in the body resolve against.
    pub(crate) fn base(&self) -> Cow<'_, Location> {
        let base = self.head.as_ref().and_then(|head| head.base.as_ref());
        let base = base.and_then(|base| location::resolve(Some(&self.location), base).ok());
        base.map_or(Cow::Borrowed(&self.location), Cow::Owned)
    }

    /// Where a meta refresh leads, unless that is the page itself.
    pub(super) fn refresh(&self) -> Option<&str> {
        let target = self.head.as_ref()?.refresh.as_deref()?;
        let stays = location::resolve(Some(&self.base()), target)
            .is_ok_and(|to| to.identity() == self.location.identity());
        (!stays).then_some(target)
    }

    /// The first `count` links that are `wanted`, with their targets:
    /// elements, then headers. Those that are no http(s) URL are left out.
    pub(crate) fn related(
        &self,
        count: usize,
        wanted: impl Fn(&Relation<'_>) -> bool,
    ) -> Vec<(Location, Relation<'_>)> {
        let base = self.base();
        let elements = self
            .head
            .iter()
            .flat_map(|head| &head.links)
            .map(|link| (link, false));
        elements
            .chain(self.header_links.iter().map(|link| (link, true)))
            .map(|(link, in_header)| Relation { link, in_header })
            .filter(wanted)
            .filter_map(|relation| {
                let base = if relation.in_header {
                    &self.location
                } else {
                    &*base
                };
                let url = location::resolve(Some(base), &relation.link.href).ok()?;
                Some((url.without_fragment(), relation))
            })
            .take(count)
            .collect()
    }
}

/// Whether a text that opens with a tag is Markdown all the same: outside code and scripts it has a
/// heading in Markdown's form, or more lines with other marks of it than it has HTML paragraphs.
fn wraps_markdown(text: &str) -> bool {
    let is_code = |name: &str| {
        ["pre", "code", "textarea"]
            .iter()
            .any(|it| name.eq_ignore_ascii_case(it))
    };
    let is_markdown = |line: &&str| {
        let starts = [
            "# ", "## ", "### ", "```", "~~~", "- ", "* ", "1. ", "===", "---",
        ];
        starts.iter().any(|start| line.starts_with(start))
            || line.contains("](")
            || line.contains("**")
    };
    let (mut in_code, mut signs, mut paragraphs) = (0_usize, 0, 0);
    for token in Tokens::new(text) {
        match token {
            Token::Start(tag) if is_code(tag.name) => in_code += 1,
            Token::End(name) if is_code(name) => in_code = in_code.saturating_sub(1),
            // A README centres its logo and badges with `<p align>`.
            Token::Start(tag) if tag.is("p") && tag.attributes.raw("align").is_none() => {
                paragraphs += 1
            }
            Token::Text(words)
                if in_code == 0 && ["\n\n# ", "\n## "].iter().any(|it| words.contains(it)) =>
            {
                return true;
            }
            Token::Text(words) if in_code == 0 => {
                signs += words.lines().skip(1).filter(is_markdown).count()
            }
            _ => {}
        }
    }
    signs > paragraphs
}

fn is_control(byte: u8) -> bool {
    (byte < 9) | (byte == 0x1A)
}

/// As in Git, only the first 8,000 bytes are tested. UTF-16 has many zero bytes, but counts as text
/// in the wrong encoding.
fn looks_binary(bytes: &[u8], is_sign: impl Fn(u8) -> bool) -> bool {
    let start = &bytes[..bytes.len().min(8000)];
    // Not stopping at the first one lets the compiler test many bytes at once.
    let signs = start
        .iter()
        .fold(0, |any, &byte| any | u8::from(is_sign(byte)));
    match start {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => false,
        _ => start.starts_with(b"%PDF-") || signs != 0,
    }
}
