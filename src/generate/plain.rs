//! Inline Markdown as the words that a reader sees, and the first sentence of those.

use crate::escape::may_be_markup;
use crate::html::text::decode;
use crate::html::token::{Token, Tokens};
use crate::markdown::inline::Inline;
use crate::markdown::scan::{find, prefix};
use crate::write::builder::one_line;
use crate::write::preview::inline_html;
use crate::{LlmsTxt, parse_lenient};

/// No more than this much of a heading or a paragraph is read.
const LONGEST_SOURCE: usize = 4096;

/// A name or a note is cut to this many characters.
const LONGEST_TEXT: usize = 300;

/// What a piece of inline Markdown shows.
pub(super) struct Plain {
    pub(super) text: String,
    /// How many of its bytes are in links.
    pub(super) linked: usize,
}

/// `markdown` without images, tags and emphasis, and with each link as its name. Code keeps its
/// backticks only if `keeps_code`. `definitions` are those that its reference links may need.
pub(super) fn plain(markdown: &str, definitions: &str, keeps_code: bool) -> Plain {
    let markdown = prefix(markdown, LONGEST_SOURCE);
    if find(markdown.as_bytes(), 0, may_be_markup) == markdown.len() {
        let text = tidy(markdown);
        return Plain { text, linked: 0 };
    }
    let read = |text: &str| parse_lenient([text, "\n\n", definitions].concat()).ok();
    let decorated = (markdown.contains('<') || markdown.contains("![")).then(|| read(markdown));
    let bare = decorated
        .flatten()
        .map_or(markdown.into(), |doc| without_decoration(&doc, markdown));
    let html = read(&bare)
        .map(|doc| inline_html(&doc, 0..bare.len()))
        .unwrap_or_default();
    let (mut text, mut linked, mut in_link) = (String::new(), 0, false);
    for token in Tokens::new(&html) {
        match token {
            Token::Text(words) => {
                linked += if in_link { words.len() } else { 0 };
                text.push_str(&decode(words));
            }
            Token::Start(tag) if tag.is("a") => in_link = true,
            Token::End("a") => in_link = false,
            Token::Start(tag) if tag.is("code") && keeps_code => text.push('`'),
            Token::End("code") if keeps_code => text.push('`'),
            _ => {}
        }
    }
    let text = tidy(&text);
    Plain { text, linked }
}

/// `markdown`, which `doc` starts with, less its images and tags.
fn without_decoration(doc: &LlmsTxt, markdown: &str) -> String {
    let (mut kept, mut copied) = (String::new(), 0);
    for inline in doc.inlines(0..markdown.len()) {
        let (span, filler) = match inline {
            // An empty name would show the URL of a link around the image.
            Inline::Link(link) if markdown[link.span.clone()].starts_with('!') => {
                (link.span, "\u{200B}")
            }
            Inline::Tag(span) if markdown[span.clone()].starts_with("<br") => (span, " "),
            Inline::Tag(span) if !is_type_argument(&markdown[span.clone()]) => (span, ""),
            _ => continue,
        };
        if let Some(before) = markdown.get(copied..span.start) {
            kept.extend([before, filler]);
            copied = span.end;
        }
    }
    kept + &markdown[copied..]
}

/// Whether `tag` is like the `<T>` of `Option<T>`, which authors forget to escape.
fn is_type_argument(tag: &str) -> bool {
    let name = tag.trim_matches(['<', '>']);
    name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric)
}

/// `text` on one line, without characters that cannot be seen.
pub(super) fn tidy(text: &str) -> String {
    if find(text.as_bytes(), 0, |byte| !(b' '..=b'~').contains(&byte)) == text.len() {
        return one_line(text);
    }
    let seen = text.chars().filter_map(|character| match character {
        '\u{AD}' | '\u{200B}' | '\u{FEFF}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
            None
        }
        '\u{3000}' => Some(character),
        _ if character.is_whitespace() || character.is_control() => Some(' '),
        _ => Some(character),
    });
    one_line(&seen.collect::<String>())
}

/// `text` if it is short enough for an index, else its first sentence or its first words.
pub(super) fn shorten(text: &str) -> String {
    if text.chars().nth(LONGEST_TEXT).is_none() {
        return text.to_owned();
    }
    let text = first_sentence(text).unwrap_or(text);
    let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) else {
        return text.to_owned();
    };
    let mut end = text[..end]
        .rfind(' ')
        .filter(|&at| at > end / 2)
        .unwrap_or(end);
    if text[..end].matches('`').count() % 2 == 1 {
        end = text[..end].rfind('`').unwrap_or(end);
    }
    format!("{}…", text[..end].trim_end_matches([' ', ',', ';', ':']))
}

/// The start of `text` up to the end of a sentence, if it has one.
pub(super) fn first_sentence(text: &str) -> Option<&str> {
    let (mut in_code, mut parentheses) = (false, 0_usize);
    for (at, character) in text.char_indices() {
        let rest = &text[at + character.len_utf8()..];
        let closed = || rest.trim_start_matches(['"', '\'', '”', '’', '»', ')', '」']);
        let is_end = match character {
            '`' => {
                in_code = !in_code;
                false
            }
            _ if in_code => false,
            '(' | ')' => {
                parentheses =
                    parentheses.saturating_add_signed(if character == '(' { 1 } else { -1 });
                false
            }
            '。' | '！' | '？' | '।' | '؟' => true,
            '.' | '!' | '?' => {
                let next = closed().strip_prefix(' ');
                let starts_anew = next.is_some_and(|next| !next.starts_with(char::is_lowercase));
                // A lone "Welcome!" or "No." says nothing, so the next sentence comes with it.
                let is_long_enough = at > 16 || text[..at].contains(' ');
                closed().is_empty()
                    || (starts_anew
                        && is_long_enough
                        && parentheses == 0
                        && !is_abbreviation(&text[..=at]))
            }
            _ => false,
        };
        if is_end {
            return Some(&text[..text.len() - closed().len()]);
        }
    }
    None
}

/// Whether `text` ends in an initial, or in a word like `e.g.` or `vs.`.
fn is_abbreviation(text: &str) -> bool {
    let Some(text) = text.strip_suffix('.') else {
        return false;
    };
    let (before, word) = text.rsplit_once(' ').unwrap_or(("", text));
    let is_letter = |part: &str| part.len() == 1 && part.starts_with(char::is_alphabetic);
    // In "written in C. It" the letter ends a sentence; in "Ada B. Lovelace" it does not.
    let follows_name = || {
        before
            .rsplit(' ')
            .next()
            .is_none_or(|it| !it.starts_with(char::is_lowercase))
    };
    (word.split('.').all(is_letter) && (word.len() > 1 || follows_name()))
        || [
            "vs", "cf", "Dr", "Mr", "Mrs", "Ms", "St", "No", "Fig", "approx", "bzw", "ca",
        ]
        .contains(&word)
}
