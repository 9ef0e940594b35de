//! Tells the files that servers send in place of an index from Markdown.

use super::scan::{byte_at, lines, starts_with_ignore_case};
use super::space::is_space;

/// Tags that open a web page. A Markdown page may open with `<div>`, `<p>`, `<h1>` or `<img>`.
const PAGE_OPENERS: [&str; 7] = [
    "<!doctype html",
    "<html",
    "<head",
    "<body",
    "<meta",
    "<title",
    "<?php",
];

/// What follows the comments and XML declaration at the start of `text`.
pub(crate) fn after_prologue(text: &str) -> &str {
    let mut rest = text.trim_start_matches(is_space);
    while let Some((_, closer)) = [("<!--", "-->"), ("<?xml", "?>")]
        .iter()
        .find(|(opener, _)| rest.starts_with(opener))
    {
        let Some((_, after)) = rest.split_once(closer) else {
            return "";
        };
        rest = after.trim_start_matches(is_space);
    }
    rest
}

/// Whether `text`, after any comments and XML declaration, opens like a web page.
pub(crate) fn is_html(text: &str) -> bool {
    let bytes = after_prologue(text).as_bytes();
    PAGE_OPENERS.iter().any(|opener| {
        starts_with_ignore_case(bytes, opener)
            && !byte_at(bytes, opener.len()).is_ascii_alphanumeric()
    })
}

/// Whether `text` opens and ends like a JSON object or array.
pub(crate) fn is_json(text: &str) -> bool {
    let text = text.trim_matches(is_space);
    let inside = |open, close| Some(text.strip_prefix(open)?.strip_suffix(close)?.trim_start());
    inside('{', '}').is_some_and(|inside| inside.is_empty() || inside.starts_with('"'))
        || inside('[', ']')
            .is_some_and(|inside| inside.is_empty() || inside.starts_with(['{', '"']))
}

/// Whether `text` is tags from start to end, and one of them runs a script or loads a page.
pub(crate) fn is_script_stub(text: &str) -> bool {
    let text = after_prologue(text).trim_end_matches(is_space);
    let loads = |(at, _)| {
        let mut tags = ["<script", "<noscript", "<iframe", "<frameset"].iter();
        tags.any(|tag| starts_with_ignore_case(&text.as_bytes()[at..], tag))
    };
    text.starts_with('<') && text.ends_with('>') && text.match_indices('<').any(loads)
}

/// Whether `text` has rules for crawlers, and little else but comments and other `Key: value` lines.
pub(crate) fn is_robots(text: &str) -> bool {
    let (mut has_rule, mut fields, mut others) = (false, 0_usize, 0_usize);
    let lines = lines(text).map(str::trim_ascii);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with("```") || line.starts_with("~~~") {
            return false;
        }
        let in_key = |byte: u8| byte.is_ascii_alphabetic() || byte == b'-';
        let key = line.split_once(':').map(|(key, _)| key.trim_ascii_end());
        match key.filter(|key| key.bytes().all(in_key)) {
            Some(key) => {
                let mut rules = ["user-agent", "disallow"].iter();
                has_rule |= rules.any(|rule| key.eq_ignore_ascii_case(rule));
                fields += 1;
            }
            None => others += 1,
        }
    }
    has_rule && fields > 2 * others
}
