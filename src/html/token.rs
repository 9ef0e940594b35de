//! Splits HTML into tags and text, by the HTML Standard's rules.

use std::borrow::Cow;
use std::ops::Range;

use super::text;
use crate::markdown::scan::{find, skip, starts_with_ignore_case};

/// React ends a part that is still loading with the comment `<!--/$-->`, which is read as an end
/// tag of this name.
pub(super) const BOUNDARY: &str = "$";

/// A piece of a page. Comments, doctypes and processing instructions give none.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Token<'a> {
    Start(Tag<'a>),
    /// An end tag's name, in the case that it was written in.
    End(&'a str),
    /// Text whose character references are still to be decoded.
    Text(&'a str),
    /// The content of an element such as `script`, in which `&` is an ordinary character.
    Raw(&'a str),
}

/// A start tag.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tag<'a> {
    /// In the case that it was written in.
    pub(crate) name: &'a str,
    pub(crate) attributes: Attributes<'a>,
    /// Whether the tag ends in `/>`.
    pub(crate) self_closing: bool,
}

impl<'a> Tag<'a> {
    /// Reads the tag whose name starts at `from`, and gives the position after its `>`.
    #[inline(always)]
    fn read(html: &'a str, from: usize) -> Option<(Self, usize)> {
        let bytes = html.as_bytes();
        let name_end = skip(bytes, from + 1, |byte| !ends_name(byte));
        // A `>` ends the tag unless it is in a quoted value, so only the values need reading.
        let (mut end, mut last_end) = (name_end, name_end);
        while *bytes.get(end)? != b'>' {
            end = find(bytes, end, |byte| (byte == b'=') | (byte == b'>'));
            if bytes.get(end) == Some(&b'=') {
                // Without a name before it, the `=` starts a name.
                let is_named = bytes[last_end..end]
                    .trim_ascii_end()
                    .last()
                    .is_some_and(|&last| last != b'/');
                end = if is_named {
                    value(bytes, end).1
                } else {
                    end + 1
                };
                last_end = if is_named { end } else { last_end };
            }
        }
        let tag = Tag {
            name: &html[from..name_end],
            attributes: Attributes(&html[name_end..end]),
            self_closing: end > last_end && bytes[end - 1] == b'/',
        };
        Some((tag, end + 1))
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// What stands between a tag's name and its `>`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Attributes<'a>(pub(super) &'a str);

impl<'a> Attributes<'a> {
    /// Each attribute's name and value, as written.
    pub(crate) fn iter(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        Pairs {
            html: self.0,
            at: 0,
        }
    }

    /// The value of the first attribute called `name`, as written.
    pub(crate) fn raw(self, name: &str) -> Option<&'a str> {
        self.iter()
            .find_map(|(found, value)| found.eq_ignore_ascii_case(name).then_some(value))
    }

    /// The value of the first attribute called `name`, with its character references decoded.
    pub(crate) fn get(self, name: &str) -> Option<Cow<'a, str>> {
        self.raw(name).map(text::decode)
    }
}

/// Reads attributes up to a `>`, and stops there.
struct Pairs<'a> {
    html: &'a str,
    at: usize,
}

impl<'a> Iterator for Pairs<'a> {
    type Item = (&'a str, &'a str);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let bytes = self.html.as_bytes();
        let start = skip(bytes, self.at, |byte| is_space(byte) | (byte == b'/'));
        self.at = start;
        if *bytes.get(start)? == b'>' {
            return None;
        }
        // A name's first character may be `=`.
        self.at = skip(bytes, start + 1, |byte| {
            byte > b'>' || !(ends_name(byte) || byte == b'=')
        });
        let name = &self.html[start..self.at];
        let equals = skip(bytes, self.at, is_space);
        if bytes.get(equals) != Some(&b'=') {
            return Some((name, ""));
        }
        let value;
        (value, self.at) = self::value(bytes, equals);
        Some((name, &self.html[value]))
    }
}

/// The value after the `=` at `equals`, without its quotes, and the position after it.
#[inline(always)]
fn value(bytes: &[u8], equals: usize) -> (Range<usize>, usize) {
    let open = skip(bytes, equals + 1, is_space);
    if let Some(&quote @ (b'"' | b'\'')) = bytes.get(open) {
        let close = find(bytes, open + 1, |byte| byte == quote);
        return (open + 1..close, bytes.len().min(close + 1));
    }
    let end = find(bytes, open, |byte| is_space(byte) | (byte == b'>'));
    (open..end, end)
}

/// The tokens of a page, in order. A tag that the input cuts off is dropped, as in a browser.
pub(crate) struct Tokens<'a> {
    html: &'a str,
    at: usize,
    /// The element just opened, if its content holds no tags.
    opaque: Option<&'static str>,
    /// The elements that are still read as opaque. One that has no end tag is taken out.
    names: [&'static str; 6],
}

/// Elements whose content is text up to their end tag.
const OPAQUE: [&str; 6] = ["script", "style", "title", "textarea", "iframe", "xmp"];

impl<'a> Tokens<'a> {
    pub(crate) fn new(html: &'a str) -> Self {
        Tokens {
            html: html.strip_prefix('\u{FEFF}').unwrap_or(html),
            at: 0,
            opaque: None,
            names: OPAQUE,
        }
    }

    /// The content of the opaque element `name`.
    ///
    /// In a script, `<!-- <script>` takes the next end tag for itself, unless `-->` comes first.
    fn opaque_content(&mut self, name: &str) -> Token<'a> {
        let bytes = self.html.as_bytes();
        let start = self.at;
        let (mut commented, mut nested) = (false, false);
        loop {
            self.at = find(bytes, self.at, |byte| {
                (byte == b'<') | (commented & (byte == b'>'))
            });
            match &bytes[self.at..] {
                [] => break,
                [b'<', b'/', rest @ ..] if starts_with_name(rest, name) => match nested {
                    true => nested = false,
                    false => break,
                },
                [b'<', b'!', b'-', b'-', ..] => commented = name == "script",
                [b'<', rest @ ..] => nested |= commented && starts_with_name(rest, name),
                _ if bytes[..self.at].ends_with(b"--") => (commented, nested) = (false, false),
                _ => {}
            }
            self.at += 1;
        }
        // Without an end tag, the rest of the page is markup. A script was more likely cut off.
        if self.at == bytes.len() && !matches!(name, "script" | "style") {
            self.names = self
                .names
                .map(|other| if other == name { "" } else { other });
            self.at = start;
        }
        let content = &self.html[start..self.at];
        match name {
            "title" | "textarea" => Token::Text(content),
            _ => Token::Raw(content),
        }
    }

    /// The position after the comment that opens at `self.at`. `<!-->` is a whole comment.
    fn comment_end(&self) -> usize {
        let bytes = self.html.as_bytes();
        let mut close = self.at + 3;
        loop {
            close = find(bytes, close + 1, |byte| byte == b'>');
            if close == bytes.len()
                || bytes[self.at + 2..close].ends_with(b"--")
                || bytes[self.at + 4..close].ends_with(b"--!")
            {
                return close + 1;
            }
        }
    }

    #[inline(always)]
    fn tag(&mut self, name_start: usize) -> Option<Tag<'a>> {
        let read = Tag::read(self.html, name_start);
        self.at = read.map_or(self.html.len(), |(_, end)| end);
        Some(read?.0)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        if let Some(name) = self.opaque.take() {
            return Some(self.opaque_content(name));
        }
        let bytes = self.html.as_bytes();
        loop {
            match bytes.get(self.at..)? {
                [] => return None,
                [b'<', first, ..] if first.is_ascii_alphabetic() => {
                    let tag = self.tag(self.at + 1)?;
                    // `<title/>` is complete in SVG, and `<script/>` in XHTML.
                    if !tag.self_closing && matches!(first | 0x20, b's' | b't' | b'i' | b'x') {
                        self.opaque = self.names.iter().copied().find(|name| tag.is(name));
                    }
                    return Some(Token::Start(tag));
                }
                [b'<', b'/', first, ..] if first.is_ascii_alphabetic() => {
                    return Some(Token::End(self.tag(self.at + 2)?.name));
                }
                [b'<', b'!', b'-', b'-', rest @ ..] => {
                    self.at = self.comment_end();
                    if rest.starts_with(b"/$-->") {
                        return Some(Token::End(BOUNDARY));
                    }
                }
                [b'<', b'!' | b'?' | b'/', ..] => {
                    self.at = find(bytes, self.at, |byte| byte == b'>') + 1;
                }
                _ => {
                    let start = self.at;
                    let opens = |next: &u8| next.is_ascii_alphabetic() || b"/!?".contains(next);
                    loop {
                        self.at = find(bytes, self.at + 1, |byte| byte == b'<');
                        if bytes.get(self.at + 1).is_none_or(opens) {
                            break;
                        }
                    }
                    return Some(Token::Text(&self.html[start..self.at]));
                }
            }
        }
    }
}

/// HTML's white space.
#[inline(always)]
pub(super) fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\n') | (byte == b'\t') | (byte == b'\r') | (byte == 0x0C)
}

#[inline(always)]
fn ends_name(byte: u8) -> bool {
    is_space(byte) | (byte == b'/') | (byte == b'>')
}

fn starts_with_name(bytes: &[u8], name: &str) -> bool {
    bytes.get(name.len()).is_some_and(|&next| ends_name(next))
        && starts_with_ignore_case(bytes, name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(html: &str) -> String {
        let shown = Tokens::new(html).map(|token| match token {
            Token::Start(tag) => {
                let attributes: Vec<_> = tag.attributes.iter().collect();
                let slash = if tag.self_closing { "/" } else { "" };
                format!("{}{attributes:?}{slash}", tag.name).replace("[]", "+")
            }
            Token::End(name) => format!("-{name}"),
            Token::Text(text) => format!("'{text}'"),
            Token::Raw(text) => format!("raw'{text}'"),
        });
        shown.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn attributes_may_be_quoted_unquoted_or_bare() {
        assert_eq!(
            read("<A HREF = /a/ b='>' c=\"é\"d é=>"),
            r#"A[("HREF", "/a/"), ("b", ">"), ("c", "é"), ("d", ""), ("é", "")]"#
        );
        assert_eq!(read("<a b=c/>"), r#"a[("b", "c/")]"#);
        assert_eq!(read("<a b='c'/><br/>"), r#"a[("b", "c")]/ br+/"#);
        assert_eq!(read("<a ='>'"), r#"a[("='", "")] '''"#);
    }

    #[test]
    fn comments_and_declarations_give_no_token() {
        assert_eq!(read("<!doctype html><?xml?>a<!-- <b> -->c"), "'a' 'c'");
        assert_eq!(read("<!-->a<!--->b<!-- --!>c</>d"), "'a' 'b' 'c' 'd'");
        assert_eq!(read("a<!--!> -> <b>"), "'a'");
    }

    #[test]
    fn opaque_elements_hold_no_tags() {
        assert_eq!(
            read("<STYLE><b></styles></Style >a"),
            "STYLE+ raw'<b></styles>' -Style 'a'"
        );
        assert_eq!(read("<title><b></title>"), "title+ '<b>' -title");
        assert_eq!(read("<script><b>"), "script+ raw'<b>'");
    }

    #[test]
    fn a_commented_script_may_write_another() {
        assert_eq!(
            read("<script><!--<script></script>--></script>a"),
            "script+ raw'<!--<script></script>-->' -script 'a'"
        );
        assert_eq!(
            read("<script><!--<script>--></script>a"),
            "script+ raw'<!--<script>-->' -script 'a'"
        );
    }

    #[test]
    fn a_stray_bracket_is_text_and_a_cut_tag_is_nothing() {
        assert_eq!(read("1 < 2 <é<"), "'1 < 2 <é' '<'");
        assert_eq!(read("a<b c='d>e"), "'a'");
    }
}
