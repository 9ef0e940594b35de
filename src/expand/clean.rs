//! Removes from a page what only wastes a model's context.

use std::borrow::Cow;
use std::ops::Range;

use super::links::{self, Form, Target};
use crate::full::mdx;
use crate::markdown::block::{Block, Blocks};
use crate::markdown::line::Kind;
use crate::markdown::scan::{self, find, line_end, next_line, starts_with_ignore_case};

const DATA_IMAGE: &str = "data:image/";

/// `text` without a BOM, and with LF for CRLF and CR.
pub(super) fn normalize(mut text: String) -> String {
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    scan::with_line_feeds(text)
}

/// The normalized `text` of one page, [cleaned](clean) and without the statements of MDX.
pub(super) fn page(text: String) -> String {
    let text = clean(text);
    match mdx::clean(&text) {
        Cow::Owned(cleaned) => cleaned,
        Cow::Borrowed(_) => text,
    }
}

/// The normalized `text` without comments on lines of their own and embedded images.
pub(super) fn clean(text: String) -> String {
    let has_images = text.contains(DATA_IMAGE);
    let Some(last) = has_images
        .then_some(text.len())
        .or_else(|| last_comment(&text))
    else {
        return text;
    };
    let (mut out, mut copied) = (String::new(), 0);
    let mut cut = |span: Range<usize>| {
        if copied == 0 {
            out.reserve_exact(text.len());
        }
        out.push_str(&text[copied..span.start.max(copied)]);
        copied = copied.max(span.end);
    };
    // Where the current line starts, if it has held only comments so far.
    let mut comments = None;
    for block in Blocks::page(&text) {
        let starts_line = block.start == 0 || text.as_bytes()[block.start - 1] == b'\n';
        if block.kind == Kind::Comment {
            comments = if starts_line {
                Some(block.start)
            } else {
                comments
            };
            let rest = text[block.end..].trim_start_matches([' ', '\t']);
            if let Some(start) = comments.filter(|_| rest.is_empty() || rest.starts_with('\n')) {
                cut(start..next_line(text.as_bytes(), line_end(text.as_bytes(), block.end)));
            }
        } else if block.start > last {
            break;
        } else if has_images && text[block.content..block.end].contains(DATA_IMAGE) {
            images(&text, block).into_iter().for_each(&mut cut);
        }
    }
    if copied == 0 {
        return text;
    }
    out.push_str(&text[copied..]);
    out.shrink_to_fit();
    out
}

/// Most pages have no comment, or only a generator's notice at the top.
fn last_comment(text: &str) -> Option<usize> {
    let starts = positions(text, b'!').filter_map(|at| at.checked_sub(1));
    starts
        .filter(|&at| text.as_bytes()[at..].starts_with(b"<!--"))
        .last()
}

/// Each place where `text` has `wanted`.
pub(super) fn positions(text: &str, wanted: u8) -> impl Iterator<Item = usize> {
    let next = move |from| {
        Some(find(text.as_bytes(), from, |byte| byte == wanted)).filter(|&at| at < text.len())
    };
    std::iter::successors(next(0), move |at| next(at + 1))
}

/// What to cut for the embedded images of a block, in order.
fn images(text: &str, block: Block) -> Vec<Range<usize>> {
    let mut targets = links::targets(text, block);
    targets.retain(is_embedded_image);
    targets.sort_by_key(|target| target.span.start);
    let mut spans: Vec<Range<usize>> = Vec::new();
    for Target { span, .. } in targets {
        match spans.last_mut() {
            Some(last)
                if text[last.end.min(span.start)..span.start]
                    .bytes()
                    .all(|byte| byte == b' ') =>
            {
                last.end = last.end.max(span.end);
            }
            _ => spans.push(span),
        }
    }
    spans
        .into_iter()
        .map(|span| with_empty_line(text, span))
        .collect()
}

fn is_embedded_image(target: &Target<'_>) -> bool {
    matches!(
        target.form,
        Form::Image | Form::HtmlImage | Form::Definition
    ) && starts_with_ignore_case(target.url.trim_start().as_bytes(), DATA_IMAGE)
}

/// `span`, and its line too if nothing else stands on it.
fn with_empty_line(text: &str, span: Range<usize>) -> Range<usize> {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let after = text[span.end..].trim_start_matches([' ', '\t']);
    match after
        .strip_prefix('\n')
        .or(after.is_empty().then_some(after))
    {
        Some(rest) if before.is_empty() || before.ends_with('\n') => {
            before.len()..text.len() - rest.len()
        }
        _ => span,
    }
}
