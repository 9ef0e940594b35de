//! MathML as one line of TeX.

use super::kind::{Kind, Layout};
use super::text::decode;
use super::tree::{Node, descendants};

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

/// The formula between dollar signs: the author's source if the page has it, else its symbols.
pub(super) fn formula(nodes: &[Node], math: usize) -> Option<String> {
    let annotation = descendants(nodes, math).find(|&at| nodes[at].kind == Kind::Annotation);
    let tex = match (annotation, nodes[math].attributes().get("alttext")) {
        (None, Some(source)) => source.into_owned(),
        _ => symbols(nodes, annotation.unwrap_or(math)),
    };
    let words: Vec<_> = tex.split_ascii_whitespace().collect();
    // TeX ignores these spaces, and with them Markdown sees no tag and no link.
    let tex = words
        .join(" ")
        .replace('<', "< ")
        .replace("](", "] (")
        .replace('`', "‘");
    (!tex.is_empty()).then(|| format!("${tex}$"))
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
