//! Formulas as one line of TeX.

use std::ops::Range;

use super::kind::{Kind, Layout};
use super::text::decode;
use super::tree::{Node, descendants};
use crate::markdown::scan::find;

impl Layout {
    /// What stands before the first child, the second and the third, and after the last.
    fn signs(self) -> [&'static str; 4] {
        match self {
            Layout::Above => ["", "^{", "", "}"],
            Layout::Below => ["", "_{", "", "}"],
            Layout::BelowAndAbove => ["", "_{", "}^{", "}"],
            Layout::Fraction => ["{", "} / {", "", "}"],
            Layout::SquareRoot => ["√{", "", "", "}"],
            Layout::Root => ["{", "}^{1/", "", "}"],
            Layout::Row => ["", "", "", ";"],
        }
    }
}

/// What TeX may stand between in a page's text, and the dollar signs that mean the same.
const DELIMITERS: [(&str, &str, &str); 4] = [
    ("\\(", "\\)", "$"),
    ("\\[", "\\]", "$$"),
    ("$$", "$$", "$$"),
    ("$", "$", "$"),
];

/// A `<math>` element or one that holds TeX, between dollar signs. MathML gives the author's source
/// if the page has it, else its symbols.
pub(super) fn formula(nodes: &[Node], math: usize) -> Option<String> {
    let node = &nodes[math];
    let annotation = descendants(nodes, math).find(|&at| nodes[at].kind == Kind::Annotation);
    let source = match (
        annotation,
        ["alttext", "alt"]
            .iter()
            .find_map(|name| node.attributes().get(name)),
    ) {
        (None, Some(source)) => source.into_owned(),
        _ => symbols(nodes, annotation.unwrap_or(math)),
    };
    let is_display = node.kind.is_block()
        || node.attributes().raw("display") == Some("block")
        || ["mode=display", "math display"]
            .iter()
            .any(|mark| node.source.contains(mark));
    let delimited = DELIMITERS.iter().find_map(|(open, close, dollars)| {
        Some((source.strip_prefix(open)?.strip_suffix(close)?, *dollars))
    });
    let (tex, dollars) = delimited.unwrap_or((&source, if is_display { "$$" } else { "$" }));
    let tex = one_line(tex);
    (!tex.is_empty()).then(|| [dollars, &tex, dollars].concat())
}

/// `tex` on one line, in which Markdown sees no tag, link or code. TeX ignores the added spaces.
pub(super) fn one_line(tex: &str) -> String {
    let tex = tex
        .replace('<', "< ")
        .replace("](", "] (")
        .replace('`', "‘");
    tex.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// Where the first formula stands in running text, with its delimiters.
pub(super) fn find_tex(text: &str) -> Option<Range<usize>> {
    let mut at = 0;
    loop {
        at = find(text.as_bytes(), at, |byte| (byte == b'\\') | (byte == b'$'));
        let rest = text.get(at..).filter(|rest| !rest.is_empty())?;
        at += 1;
        if let Some(inside) = rest.strip_prefix("\\begin{") {
            let (name, _) = inside.split_once('}')?;
            let close = ["\\end{", name, "}"].concat();
            return Some(at - 1..at - 1 + rest.find(&close)? + close.len());
        }
        let Some((open, close, _)) = DELIMITERS.iter().find(|(open, ..)| rest.starts_with(open))
        else {
            continue;
        };
        // Giving up at a delimiter that is never closed keeps the search linear.
        let (tex, after) = rest[open.len()..].split_once(close)?;
        // Single dollar signs are more often prices or shell variables.
        let is_closed = tex.trim() == tex && !after.starts_with(char::is_alphanumeric);
        if *open != "$" || (tex.contains(['\\', '{', '^', '_']) && is_closed) {
            return Some(at - 1..at - 1 + open.len() + tex.len() + close.len());
        }
    }
}

fn symbols(nodes: &[Node], of: usize) -> String {
    let mut tex = String::new();
    // The open layouts: their index, their signs, and how many children have come.
    let mut open: Vec<(usize, [&str; 4], usize)> = Vec::new();
    for at in descendants(nodes, of) {
        while let Some((_, signs, _)) = open.pop_if(|(layout, ..)| nodes[*layout].end() <= at) {
            tex.push_str(signs[3]);
        }
        let node = &nodes[at];
        if node.kind == Kind::Text {
            let symbol = decode(node.source);
            let follows = tex.ends_with(|last| last != '{') && !symbol.trim().is_empty();
            tex.extend([if follows { " " } else { "" }, symbol.trim()]);
        } else if let Some((_, signs, seen)) =
            open.last_mut().filter(|open| open.0 == node.parent())
        {
            tex.push_str(signs[..3].get(*seen).unwrap_or(&""));
            *seen += 1;
        }
        if let Kind::Formula(layout) = node.kind {
            open.push((at, layout.signs(), 0));
        }
    }
    tex.extend(open.iter().rev().map(|(_, signs, _)| signs[3]));
    tex
}
