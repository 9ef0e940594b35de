//! The entry points that take an index.

use std::hint::black_box;

use llms_txt::editor::{Encoding, LineIndex, outline, part_at};
use llms_txt::{LlmsTxt, lint, parse_lenient, write};

use crate::{case, case_from, repeat, series};

const HEAD: &str = "# Title\n\n## Docs\n\n";

/// Repeated after `- `, on one line.
const INLINE: [&str; 21] = [
    "[",
    "]",
    "[]",
    "![",
    "(",
    "[](",
    "[a](b (",
    "[a](b \"",
    "[a](<",
    "[a](b c",
    "[a](b)",
    "*a ",
    "*a_ ",
    "**[",
    "` ",
    "&amp;",
    "&",
    "\\",
    "<!--",
    "<a b=\"",
    "http://a)",
];

/// Repeated as they are.
const LINES: [&str; 27] = [
    "-|-\n```a\n",
    "-|-\n<!-- >\n",
    "\n",
    "[\n",
    "- [a\n",
    "```a\n",
    "<!--\n",
    "<!---->",
    "> a\n",
    "# a\n",
    "## a\n",
    "### a\n",
    "- [a](b)\n",
    "- [a](https://a.example/)\n",
    "a: http://a\n",
    "--- | ---\na|b\n",
    "<pre>\n",
    "- ```\n",
    "- ```a\nb\n",
    "    ```a\n\nb\n",
    "> ```\n\n",
    "    a\n\n",
    "a\n--\n",
    "[a]: b\n- [a]\n\n",
    "[a]:\n",
    "- ",
    "> ",
];

type Work = fn(&LlmsTxt);

const ENTRY_POINTS: &[(&str, Work)] = &[
    ("parse", |doc| {
        doc.entries()
            .for_each(|entry| _ = black_box((entry.name(), entry.label(), entry.heading())))
    }),
    ("links, prose", |doc| {
        _ = black_box((
            doc.links().count(),
            doc.all_sections().flat_map(|it| it.prose()).count(),
        ))
    }),
    ("lint", |doc| drop(black_box(lint::lint(doc)))),
    ("fix", |doc| {
        drop(black_box(lint::fix(doc.clone(), &lint::Config::new())))
    }),
    ("format", |doc| drop(black_box(write::format(doc)))),
    ("preview", |doc| drop(black_box(write::preview(doc)))),
    ("json", |doc| drop(black_box(write::json(doc).to_string()))),
    ("outline, positions", |doc| {
        let index = LineIndex::new(doc.source(), Encoding::Utf16);
        (0..doc.source().len())
            .step_by(64)
            .for_each(|at| _ = black_box((index.offset(index.position(at)), part_at(doc, at))));
        black_box(outline(doc));
    }),
    ("builder", |doc| {
        // A third for each use, to stay under the size limit.
        let text = doc
            .source()
            .get(..doc.source().len() / 3)
            .unwrap_or_default();
        let entry = write::Entry::new(text, "a.md").notes(text);
        drop(black_box(
            write::Builder::new("T")
                .details(text)
                .section("S", [entry])
                .build(),
        ));
    }),
];

pub fn run() {
    for (name, work) in ENTRY_POINTS {
        let work = |text: &str| work(&parse_lenient(text).expect("text under the limit"));
        let shape = |shape: &str, make: &dyn Fn(usize) -> String| {
            case(name, shape, |size| HEAD.to_owned() + &make(size), work)
        };
        for unit in INLINE {
            shape(&format!("item of {unit:?}"), &|size| {
                format!("- {}", repeat(unit, size))
            });
        }
        for unit in LINES {
            shape(&format!("{unit:?}"), &|size| repeat(unit, size));
        }
        shape("blank lines in deep items", &|size| {
            repeat("- ", size / 2) + "a\n" + &repeat("\t\n", size / 2)
        });
        shape("brackets with a definition", &|size| {
            format!("[a]: b\n\n- {}", repeat("[a][", size))
        });
        shape("URLs under a long heading", &|size| {
            format!(
                "### {}\n{}",
                repeat("a", size / 2),
                repeat("- URL: http://a\n", size / 2)
            )
        });
        shape("silenced lines", &|size| {
            repeat("<!-- llms-txt-ignore bare-url -->\nhttp://a\n", size)
        });
        shape("nested brackets", &|size| {
            format!("- {}a{}(b)", repeat("[", size / 2), repeat("]", size / 2))
        });
        shape("nested emphasis", &|size| {
            format!("{}a{}", repeat("*a _", size / 2), repeat("_ a*", size / 2))
        });
        shape("growing backtick runs", &|size| {
            format!("- [a](b) & {}", series(size, |n| "`".repeat(n + 1) + " ["))
        });
        shape("shrinking fences", &|size| {
            series(size, |n| {
                "`".repeat((2 * size).isqrt().saturating_sub(n) + 3) + "\n"
            })
        });
        shape("deep list", &|size| {
            series(size, |n| " ".repeat(2 * n) + "- [a](b)\n")
        });
        shape("wrapped notes", &|size| {
            format!("- [a](b)\n{}", repeat("c\n", size))
        });
        shape("distinct URLs", &|size| {
            series(size, |n| format!("- [a](https://a.example/{n})\n"))
        });
        shape("distinct sections", &|size| {
            series(size, |n| format!("## {n}\n"))
        });
        case_from(
            5_000_000,
            name,
            "one 50 MB line",
            |size| format!("{HEAD}- [a](b): {}", repeat("word ", size)),
            work,
        );
    }
}
