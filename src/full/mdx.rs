//! Removes the `import` and `export` statements of MDX, which tell a reader nothing.

use std::borrow::Cow;

use super::lines;
use crate::markdown::block::Blocks;
use crate::markdown::line::Kind;
use crate::markdown::scan::{pairs, skip};

/// The normalized `text` without the statements that start a paragraph outside code. A sentence that starts with
/// either word stays, and so do Python's `import os` and the shell's `export A=1`.
pub(crate) fn clean(text: &str) -> Cow<'_, str> {
    // Most pages have no statement, or have them at the top, so few blocks need to be read.
    let Some(last) = last_keyword(text) else {
        return text.into();
    };
    let (mut out, mut copied, mut read_to) = (String::new(), 0, 0);
    for block in Blocks::page(text).take_while(|block| block.start <= last) {
        if block.kind != Kind::Text || block.content != block.start || block.start < read_to {
            continue;
        }
        let mut end = block.start;
        while let Some(next) = statement_end(text, end, &mut read_to) {
            end = next;
        }
        if end > block.start {
            out.push_str(&text[copied..block.start]);
            // One blank line stays between the blocks on either side.
            let follows_blank = lines::follows_blank(&out, out.len());
            copied = if follows_blank {
                lines::skip_blank(text, end)
            } else {
                end
            };
        }
    }
    match copied {
        0 => text.into(),
        _ => (out + &text[copied..]).into(),
    }
}

/// The start of the last line that starts like a statement.
pub(crate) fn last_keyword(text: &str) -> Option<usize> {
    // Both keywords have a `p` as their third letter, and few other lines do.
    let later = pairs::<b'\n', 3, b'p'>(text).map(|line_end| line_end + 1);
    let starts = std::iter::once(0).chain(later);
    starts.filter(|&at| opens_statement(&text[at..])).last()
}

fn opens_statement(text: &str) -> bool {
    const EXPORTED: [&str; 9] = [
        "const ",
        "let ",
        "var ",
        "function ",
        "async function",
        "class ",
        "default ",
        "{",
        "* ",
    ];
    let is_export = |rest: &str| EXPORTED.iter().any(|word| rest.starts_with(word));
    text.starts_with("import ") || text.strip_prefix("export ").is_some_and(is_export)
}

/// If a statement starts at `start`, gives the start of the line after it. It ends with the first
/// line that leaves no bracket open. `read_to` is moved past what was read, so that nothing is
/// read twice.
fn statement_end(text: &str, start: usize, read_to: &mut usize) -> Option<usize> {
    opens_statement(&text[start..]).then_some(())?;
    let (mut end, mut depth, mut in_template) = (start, 0, false);
    let last = loop {
        let (line, next) = lines::line(text, end);
        // Prose at the margin after a blank line shows that the brackets were miscounted.
        let follows_blank = end > start && lines::follows_blank(text, end);
        let is_outside = follows_blank
            && !in_template
            && !line.is_empty()
            && !line.starts_with([' ', '\t', '}', ')', ']']);
        if next == end || is_outside {
            return None;
        }
        count_brackets(line.as_bytes(), &mut depth, &mut in_template);
        (end, *read_to) = (next, next);
        if depth <= 0 && !in_template && !line.ends_with(['=', ',']) && !line.ends_with("=>") {
            let code = line.split_once(" //").map_or(line, |(code, _)| code);
            break code.trim_end_matches([';', ' ']);
        }
    };
    let statement = &text[start..end];
    let is_whole = match statement.strip_prefix("import ") {
        _ if last.ends_with('.') => false,
        Some(rest) => {
            let has_module = |quote| {
                let before = last
                    .strip_suffix(quote)
                    .and_then(|it| it.rsplit_once(quote));
                before.is_some_and(|(before, _)| {
                    matches!(
                        before.trim_end().rsplit([' ', '}']).next(),
                        Some("from" | "import")
                    )
                })
            };
            // Sentences have several words before `from`. A statement has braces, or `* as`.
            let is_terse = rest.contains(['{', '*']) || rest.split_whitespace().count() <= 4;
            is_terse && (has_module('"') || has_module('\''))
        }
        None => {
            statement.contains(['=', '{', '(', ';', '*'])
                || statement.split_whitespace().count() == 3
        }
    };
    is_whole.then_some(end)
}

/// Follows the brackets of one line of JavaScript, outside its strings.
fn count_brackets(line: &[u8], depth: &mut isize, in_template: &mut bool) {
    let mut at = 0;
    while let Some(&byte) = line.get(at) {
        match byte {
            b'\\' => at += 1,
            b'`' => *in_template = !*in_template,
            _ if *in_template => {}
            b'{' | b'(' | b'[' => *depth += 1,
            b'}' | b')' | b']' => *depth -= 1,
            // An apostrophe in the text of JSX follows a letter, and opens no string.
            b'"' | b'\'' if at == 0 || !line[at - 1].is_ascii_alphanumeric() => {
                at = skip(line, at + 1, |inside| inside != byte);
            }
            _ => {}
        }
        at += 1;
    }
}
