//! Removes from a page what only wastes a model's context.

use std::borrow::Cow;
use std::ops::Range;

use crate::full::mdx;
pub(super) use crate::full::normalize;
use crate::links::{self, Form, Target};
use crate::markdown::block::{Block, Blocks};
use crate::markdown::line::Kind;
use crate::markdown::scan::{pairs, starts_with_ignore_case};
use crate::markdown::space::trim;

pub(super) const DATA_IMAGE: &str = "data:image/";

/// The normalized `text` of one page, [cleaned](clean) and without the statements of MDX.
pub(super) fn page(text: String) -> String {
    let text = clean(text);
    match mdx::clean(&text) {
        Cow::Owned(cleaned) => cleaned,
        Cow::Borrowed(_) => text,
    }
}

/// Whether [`page`] may change `text`.
pub(super) fn may_change(text: &str) -> bool {
    last_comment(text).is_some() || mdx::last_keyword(text).is_some() || text.contains(DATA_IMAGE)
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
    let mut blocks = Blocks::page(&text);
    let mut comments = Comments::default();
    while let (depth, Some(block)) = (blocks.containers().len(), blocks.next()) {
        comments.next(&text, &block, block.kept < depth, &mut cut);
        if block.start > last && comments.lines.is_none() {
            break;
        }
        if has_images && text[block.content..block.end].contains(DATA_IMAGE) {
            images(&text, block).into_iter().for_each(&mut cut);
        }
    }
    comments.lines.into_iter().for_each(cut);
    if copied == 0 {
        return text;
    }
    out.push_str(&text[copied..]);
    out.shrink_to_fit();
    out
}

/// Finds the lines that hold only comments.
#[derive(Default)]
struct Comments {
    /// Where the current line starts, if it has held only comments so far.
    start: Option<usize>,
    /// The last such lines, which are cut once it is known what follows them.
    lines: Option<Range<usize>>,
    /// Whether a comment since the last other block ended a list item or quote, or a paragraph.
    ends_container: bool,
    ends_paragraph: bool,
    in_paragraph: bool,
}

impl Comments {
    /// Takes the next `block`, which `closes` a list item or quote or does not.
    fn next(&mut self, text: &str, block: &Block, closes: bool, mut cut: impl FnMut(Range<usize>)) {
        let is_indented = block.mark > block.start;
        if block.kind != Kind::Blank
            && let Some(lines) = self.lines.take()
        {
            // Without a comment, what is indented would become part of what is above. An empty one stays.
            if is_indented && (self.ends_container || (self.ends_paragraph && block.is_code())) {
                cut(inside(text, lines));
            } else {
                // Likewise a blank line keeps text out of the quote or item above.
                let was_apart = self.ends_container || (closes && self.ends_paragraph);
                // In CommonMark, a bullet with nothing behind it cannot end a paragraph.
                let is_empty_item = block.kind == Kind::Item && block.content == block.end;
                let joins = (was_apart && (block.kind == Kind::Text || block.is_quoted))
                    || (self.ends_paragraph && is_empty_item);
                let has_blank = text[..lines.start].ends_with("\n\n") || lines.end < block.start;
                cut(lines.start..lines.end - usize::from(joins && !has_blank));
            }
        }
        if block.kind == Kind::Comment {
            if block.start == 0 || text.as_bytes()[block.start - 1] == b'\n' {
                self.start = Some(block.start);
            }
            self.ends_container |= closes;
            self.ends_paragraph |= self.in_paragraph;
            let rest = text[block.end..].trim_start_matches([' ', '\t']);
            let start = self
                .start
                .filter(|_| rest.is_empty() || rest.starts_with('\n'));
            self.lines = start.map(|start| start..text.len() - rest.len().saturating_sub(1));
        } else if block.kind != Kind::Blank {
            *self = Comments::default();
        }
        self.in_paragraph = block.has_inlines() || block.kind == Kind::Definition;
    }
}

/// What stands between the first `<!--` and the last `-->` of `lines`.
fn inside(text: &str, lines: Range<usize>) -> Range<usize> {
    let Range { start, end } = trim(text, lines);
    start + "<!--".len()..(end - "-->".len()).max(start + "<!--".len())
}

/// Most pages have no comment, or only a generator's notice at the top.
fn last_comment(text: &str) -> Option<usize> {
    let starts = pairs::<b'!', 0, b'!'>(text).filter_map(|at| at.checked_sub(1));
    starts
        .filter(|&at| text.as_bytes()[at..].starts_with(b"<!--"))
        .last()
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
        .map(|span| with_empty_line(text, span, &block))
        .collect()
}

fn is_embedded_image(target: &Target<'_>) -> bool {
    matches!(
        target.form,
        Form::Image | Form::HtmlImage | Form::Definition
    ) && starts_with_ignore_case(target.url.trim_start().as_bytes(), DATA_IMAGE)
}

/// `span`, and its line too if nothing else stands on it.
fn with_empty_line(text: &str, span: Range<usize>, block: &Block) -> Range<usize> {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let after = text[span.end..].trim_start_matches([' ', '\t']);
    match after
        .strip_prefix('\n')
        .or(after.is_empty().then_some(after))
    {
        Some(rest) if before.is_empty() || before.ends_with('\n') => {
            before.len()..text.len() - rest.len()
        }
        // Spaces that are left at the start of a block would count as its indentation.
        _ if span.start == block.content && span.start > block.start => {
            span.start..text.len() - after.len()
        }
        _ => span,
    }
}
