//! Code samples: their text without a highlighter's markup, and their language.

use std::borrow::Cow;

use super::hint::Hint;
use super::kind::Kind;
use super::label;
use super::names::change;
use super::size::{LINES, Size};
use super::text::decode;
use super::tree::{Node, children, outward, visit};
use crate::markdown::scan::{self, find};

/// The text of the code element `code`, with its white space as a browser shows it.
pub(super) fn text(nodes: &[Node], sizes: &[Size], code: usize) -> String {
    let mut text = String::with_capacity(2 * sizes[code].text as usize);
    // For each open line or power: where the element ends, the length of `text` at its start, and
    // what closes it if it is a power.
    let mut open: Vec<(usize, usize, Option<&str>)> = Vec::new();
    // Where each added or removed line starts, and its sign.
    let mut changes = Vec::new();
    // A line element has just ended. If a line feed follows, it ends that same line.
    let mut ended = false;
    for at in visit(nodes, code + 1..nodes[code].end(), |_| true) {
        while let Some((_, start, close)) = open.pop_if(|(end, ..)| *end <= at) {
            text.extend(close);
            ended |= close.is_none() && (text.len() == start || !text.ends_with('\n'));
        }
        let node = &nodes[at];
        let piece = match node.kind {
            // Outside `<pre>`, pages indent with no-break spaces.
            Kind::Text if nodes[code].kind != Kind::Pre && sizes[code].holds(LINES) => {
                decode(node.source).replace('\u{A0}', " ").into()
            }
            Kind::Text if node.encoded => decode(node.source),
            Kind::Text => node.source.into(),
            Kind::Break => "\n".into(),
            Kind::Superscript | Kind::Subscript => {
                let (sign, close) = label::script(nodes, sizes, at);
                open.push((node.end(), 0, Some(close)));
                sign.into()
            }
            kind if node.hint == Hint::Line || kind.is_block() => {
                let amid_line = kind.is_block() && !text.is_empty() && !text.ends_with('\n');
                if std::mem::take(&mut ended) || amid_line {
                    text.push('\n');
                }
                open.push((node.end(), text.len(), None));
                changes.extend(sign(change(node.source)).map(|sign| (text.len(), sign)));
                continue;
            }
            _ => {
                // An inline edit gets a sign only if it covers a whole line.
                let after = nodes[node.end()..nodes[code].end()].first();
                let ends_line = || {
                    nodes[node.end() - 1].source.ends_with('\n')
                        || after.is_none_or(|after| {
                            after.kind == Kind::Break || after.source.starts_with(['\n', '\r'])
                        })
                };
                let covers = |_: &char| {
                    (text.is_empty() || text.ends_with('\n'))
                        && nodes[code].kind == Kind::Pre
                        && ends_line()
                };
                changes.extend(
                    sign(node.hint)
                        .filter(covers)
                        .map(|sign| (text.len(), sign)),
                );
                continue;
            }
        };
        if std::mem::take(&mut ended) && !piece.starts_with(['\n', '\r']) {
            text.push('\n');
        }
        text.push_str(&piece);
    }
    text.extend(open.iter().filter_map(|(.., close)| *close));
    scan::with_line_feeds(as_diff(text, &changes))
}

fn sign(hint: Hint) -> Option<char> {
    match hint {
        Hint::Added => Some('+'),
        Hint::Removed => Some('-'),
        _ => None,
    }
}

/// `text` with a sign before each changed line and a space before the others, unless the signs
/// are in the text already.
fn as_diff(text: String, changes: &[(usize, char)]) -> String {
    if changes
        .iter()
        .all(|&(at, sign)| text[at..].starts_with(sign))
    {
        return text;
    }
    let (mut diff, mut start) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        match changes.binary_search_by_key(&start, |&(at, _)| at) {
            Ok(found) => diff.push(changes[found].1),
            Err(_) if line != "\n" => diff.push(' '),
            Err(_) => {}
        }
        diff.push_str(line);
        start += line.len();
    }
    diff
}

/// The language that `pre`, the code in it or a wrapper around it names.
pub(super) fn language<'a>(nodes: &[Node<'a>], pre: usize) -> Option<&'a str> {
    let inner = children(nodes, pre).find(|&at| nodes[at].kind == Kind::Code);
    let mut elements = inner
        .into_iter()
        .chain(outward(nodes, pre).take(6))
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
#[rustfmt::skip]
const BARE: [&str; 23] = [
    "bash", "c", "cpp", "csharp", "css", "go", "haskell", "html", "java", "javascript", "js",
    "json", "mermaid", "php", "python", "r", "ruby", "rust", "sh", "sql", "toml", "typescript", "yaml",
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

/// One line of `code` as a code span.
pub(super) fn span(code: &str) -> String {
    let ticks = "`".repeat(longest_backticks(code) + 1);
    let padding = if code.starts_with('`') || code.ends_with('`') {
        " "
    } else {
        ""
    };
    [&ticks, padding, code, padding, &ticks].concat()
}

/// `code` with a space for each line end and the indentation around it.
pub(super) fn one_line(code: &str) -> Cow<'_, str> {
    if !code.contains('\n') {
        return code.into();
    }
    let lines = code
        .lines()
        .map(str::trim_ascii)
        .filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ").into()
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
