//! Tells the files that servers send in place of an index from Markdown.

use super::blocks::Blocks;
use super::line::Kind;
use super::scan::{byte_at, starts_with_ignore_case};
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

/// Whether a line outside code starts with `User-agent:`, as in a robots.txt.
pub(crate) fn has_user_agent(text: &str) -> bool {
    Blocks::new(text, 0).any(|block| {
        block.line.kind == Kind::Text
            && starts_with_ignore_case(&text.as_bytes()[block.line.mark..], "user-agent:")
    })
}
