//! The entry points that take full text.

use std::hint::black_box;

use llms_txt::expand::{Expansion, Format};
use llms_txt::fetch::{Options, Request, Response, run_serial};
use llms_txt::full::{is_full_text, passages, rank, split};
use llms_txt::index::Index;

use crate::{case, repeat, series};

/// What comes first, and what is repeated after it.
const SHAPES: [(&str, &str); 22] = [
    ("", "# a\nSource: /a\n\nkite\n\n"),
    ("", "# a\n"),
    ("", "# a\nkite\n"),
    ("", "---\n\n## a\n## b\n## c\n"),
    ("", "```js\n\n# a\nSource: /a\n"),
    ("", "---\ntitle: a\n"),
    ("", "---\n"),
    ("---\n", "title: a\n"),
    ("", "Source: /a\n"),
    ("", "\nfile: a.md\nmeta: {\n"),
    ("", "<doc title=\"a\">"),
    ("", "<doc title=\"a\">kite</doc>"),
    ("", "<page a=\"\n"),
    ("", " <d"),
    ("", "<!-- lines: 999999999 -->\n"),
    ("", "- ```"),
    ("# a", "\n"),
    ("```\n", "kite\n"),
    ("# ", "kite "),
    ("", "凧"),
    ("", "export const a = {\n\n"),
    ("", "import a from 'a'\n"),
];

pub fn run() {
    for (first, unit) in SHAPES {
        let shape = format!("{first:?} {unit:?}...");
        let make = |size| first.to_owned() + &repeat(unit, size);
        case("split", &shape, make, |text| {
            split(text).pages().for_each(|page| drop(black_box(page)));
            black_box(is_full_text(text));
        });
        case("query", &shape, make, |text| choose(text, "*"));
    }
    let pages = |size| series(size, |n| format!("# {n}\nSource: /{n}\n\nkite {n}\n\n"));
    case("query", "distinct pages", pages, |text| choose(text, "*"));
    let title = |size| {
        format!(
            "# {}\nSource: /a\n\n{}",
            repeat("a", size / 2),
            repeat("## kite\n", size / 2)
        )
    };
    case("query", "a long title and a glob", title, |text| {
        choose(text, "*aa*aa*aab*")
    });
    let words = |size| series(size, |n| format!("w{n} "));
    case("rank", "the text as its own query", words, |text| {
        black_box(rank(text, &passages([("", text)])));
    });
}

/// Selects, queries and fits the pages of `text`.
fn choose(text: &str, glob: &str) {
    let index = Index::new(llms_txt::parse_lenient(text).expect("within the limit")).full();
    let expansion = Expansion::new(&index, &Options::new())
        .include(glob)
        .include("a*");
    let mut context = run_serial(expansion, &|_: &Request| Ok(Response::new(404, "")));
    let budget = text.len() / 16;
    black_box(context.query("kite 凧", Format::Xml, budget).is_ok());
    black_box(context.fit(Format::Markdown, budget).is_ok());
}
