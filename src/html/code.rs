//! Code samples: their text without a highlighter's markup, and their language.

use super::hint::Hint;
use super::kind::Kind;
use super::size::{LINES, Size, WORDS};
use super::text::decode;
use super::tree::{Node, children, visit};
use crate::markdown::scan;
use crate::markdown::scan::find;

/// The text of the code element `code`, with its white space as a browser shows it.
pub(super) fn text(nodes: &[Node], sizes: &[Size], code: usize) -> String {
    let mut text = String::new();
    // Each open line element's end, and the length of `text` at its start.
    let mut lines: Vec<(usize, usize)> = Vec::new();
    // A line element has ended; one line end that follows it is that same end.
    let mut ended = false;
    let is_line_number = |at: usize| {
        let node = &nodes[at];
        let link = || {
            node.attributes()
                .raw("href")
                .is_some_and(|href| href.starts_with('#'))
        };
        node.kind == Kind::Link && !sizes[at].holds(WORDS) && link()
    };
    for at in visit(nodes, code + 1..nodes[code].end(), |at| !is_line_number(at)) {
        while let Some((_, start)) = lines.pop_if(|(end, _)| *end <= at) {
            ended |= text.len() == start || !text.ends_with('\n');
        }
        let node = &nodes[at];
        let piece = match node.kind {
            // Outside `<pre>`, pages indent with no-break spaces.
            Kind::Text if nodes[code].kind == Kind::Code && sizes[code].holds(LINES) => {
                decode(node.source).replace('\u{A0}', " ").into()
            }
            Kind::Text if node.encoded => decode(node.source),
            Kind::Text => node.source.into(),
            Kind::Break => "\n".into(),
            kind if node.hint == Hint::Line || kind.is_block() => {
                let amid_line = kind.is_block() && !text.is_empty() && !text.ends_with('\n');
                if std::mem::take(&mut ended) || amid_line {
                    text.push('\n');
                }
                lines.push((node.end(), text.len()));
                continue;
            }
            _ => continue,
        };
        if std::mem::take(&mut ended) && !piece.starts_with(['\n', '\r']) {
            text.push('\n');
        }
        text.push_str(&piece);
    }
    scan::with_line_feeds(text)
}

/// The language that `pre`, the code in it or a wrapper around it names.
pub(super) fn language<'a>(nodes: &[Node<'a>], pre: usize) -> Option<&'a str> {
    let inner = children(nodes, pre).find(|&at| nodes[at].kind == Kind::Code);
    let outward = std::iter::successors(Some(pre), |&at| Some(nodes[at].parent()));
    let mut elements = inner
        .into_iter()
        .chain(outward.take(6))
        .map(|at| &nodes[at]);
    let is_name = |name: &&str| {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"+#-_.".contains(&byte);
        (1..=24).contains(&name.len()) && name.bytes().all(plain)
    };
    let name = elements.find_map(|node| named_language(node).filter(is_name))?;
    (!matches!(name, "default" | "none" | "plaintext" | "undefined")).then_some(name)
}

/// A wrapper's attributes are read again for each sample in it, so long ones are passed over.
const LONGEST_WRAPPER: usize = 1024;

/// Languages that highlighters give as a class of their own.
const BARE: [&str; 22] = [
    "bash",
    "c",
    "cpp",
    "csharp",
    "css",
    "go",
    "haskell",
    "html",
    "java",
    "javascript",
    "js",
    "json",
    "php",
    "python",
    "r",
    "ruby",
    "rust",
    "sh",
    "sql",
    "toml",
    "typescript",
    "yaml",
];

fn named_language<'a>(node: &Node<'a>) -> Option<&'a str> {
    let is_code = matches!(node.kind, Kind::Pre | Kind::Code);
    if node.source.len() > LONGEST_WRAPPER {
        return None;
    }
    let by_class = |class: &'a str| {
        let prefixes = ["language-", "highlight-source-", "highlight-", "lang-"];
        // On a wrapper, `lang-en` is the language of the prose.
        let mut prefixes = prefixes.into_iter().take(if is_code { 4 } else { 3 });
        let named = prefixes.find_map(|prefix| class.strip_prefix(prefix));
        named.or((is_code && BARE.contains(&class)).then_some(class))
    };
    node.attributes()
        .iter()
        .find_map(|(name, value)| match name {
            "data-language" | "data-lang" | "language" => Some(value),
            "class" => value.split_ascii_whitespace().find_map(by_class),
            _ => None,
        })
}

/// `code` between fences that nothing in it can close, less the blank lines around it.
pub(super) fn fenced(code: &str, language: &str) -> String {
    let fence = "`".repeat(longest_backticks(code).max(2) + 1);
    let first = code.len() - code.trim_ascii_start().len();
    let start = code[..first].rfind('\n').map_or(0, |blank| blank + 1);
    let last = code.trim_ascii_end().len();
    let end = code[last..]
        .find('\n')
        .map_or(code.len(), |blank| last + blank);
    [&fence, language, "\n", &code[start..end], "\n", &fence].concat()
}

/// `code` as a code span on one line.
pub(super) fn span(code: &str) -> String {
    let ticks = "`".repeat(longest_backticks(code) + 1);
    let padding = if code.starts_with('`') || code.ends_with('`') {
        " "
    } else {
        ""
    };
    let mut span = [&ticks, padding, code, padding, &ticks].concat();
    if span.contains('\n') {
        span = span
            .lines()
            .map(str::trim_ascii)
            .collect::<Vec<_>>()
            .join(" ");
    }
    span
}

fn longest_backticks(code: &str) -> usize {
    let bytes = code.as_bytes();
    let (mut longest, mut at) = (0, 0);
    while at < bytes.len() {
        let start = find(bytes, at, |byte| byte == b'`');
        at = find(bytes, start, |byte| byte != b'`');
        longest = longest.max(at - start);
    }
    longest
}
