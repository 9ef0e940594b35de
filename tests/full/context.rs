//! Pages, patterns, budgets and cleaning in an expansion.

use llms_txt::expand::{Context, Expansion, Format, Warning};
use llms_txt::fetch::Options;
use llms_txt::index::Index;

use crate::site::{Site, index, index_of, text, url};

const FULL: &str = "# Kites\n\nAll pages.\n\n# Knots\nSource: /guide/knots\n\nTie [one](hitch).\n\n\
                    # Sails\nSource: /guide/sails\n\nSew one.\n\n# Shop\nSource: /shop\n\nBuy one.\n";

fn expansion(index: &Index) -> Expansion {
    Expansion::new(index, &Options::new())
}

fn full() -> Expansion {
    expansion(&index(FULL).at(&url("/llms-full.txt")))
}

fn names(context: &Context) -> Vec<&str> {
    context.documents().map(|it| &*it.listing.name).collect()
}

#[test]
fn full_text_is_one_document_until_its_pages_are_asked_for() {
    let site = Site::default();
    assert_eq!(names(&site.run(full())), ["Kites"]);
    let context = site.run(
        full()
            .include("*/guide/*")
            .exclude("Sails")
            .source_urls(true),
    );
    assert_eq!(
        context.display(Format::Ctx).to_string(),
        "<project title=\"Kites\">All pages.<section><doc title=\"Knots\" url=\"https://example.com/guide/knots\">\
         # Knots\n\nTie [one](https://example.com/guide/hitch).</doc></section></project>\n"
    );
    assert!(site.asked().is_empty());
}

#[test]
fn an_entry_that_is_full_text_gives_its_pages_even_if_comments_mark_them() {
    let marked = "<!-- url: /a -->\n## One\n\nText.\n\n<!-- url: /b -->\n## Two\n\nMore.\n";
    let site = Site::new([("/all.txt", text(FULL)), ("/more.txt", text(marked))]);
    let context = site.run(expansion(&index_of(&["/all.txt", "/more.txt"])).exclude("*/shop"));
    assert_eq!(names(&context), ["/all.txt", "Knots", "Sails", "", ""]);
    let output = context.display(Format::Ctx).to_string();
    assert!(
        output.contains("<doc title=\"\" url=\"https://example.com/b\">## Two"),
        "{output}"
    );
}

#[test]
fn patterns_match_whole_urls_and_titles_before_any_request() {
    let index = index("# T\n## D\n- [Knots](/a/k.md)\n- [Sails](/a/s.md)\n- [Über *](/b/u.md)\n");
    for (include, exclude, expected) in [
        ("*/a/*", "none", &["/a/k.md", "/a/s.md"][..]),
        ("https://example.com/*.md", "S*s", &["/a/k.md", "/b/u.md"]),
        ("Über *", "none", &["/b/u.md"]),
        ("**k*.*", "none", &["/a/k.md"]),
        ("Knot", "none", &[]),
        ("Knots*s", "none", &[]),
        ("*", "*", &[]),
    ] {
        let site = Site::default();
        site.run(expansion(&index).include(include).exclude(exclude));
        assert_eq!(site.asked(), expected, "{include}");
    }
}

#[test]
fn a_nested_index_is_followed_for_the_entries_that_are_included() {
    let nested = text("# N\n## D\n- [A](a.md)\n- [B](b.md)\n");
    let site = Site::new([("/n/llms.txt", nested), ("/n/a.md", text("About A."))]);
    let context = site.run(expansion(&index_of(&["/n/llms.txt"])).depth(1).include("A"));
    assert_eq!(names(&context), ["A"]);
    assert_eq!(site.asked(), ["/n/llms.txt", "/n/a.md"]);
}

#[test]
fn a_budget_skips_what_does_not_fit_and_goes_on() {
    let site = Site::new([
        ("/a", text("Short.")),
        ("/b", text(&"Long. ".repeat(200))),
        ("/c", text("Brief.")),
    ]);
    for format in [Format::Ctx, Format::Xml, Format::Markdown] {
        let mut context = site.run(expansion(&index_of(&["/a", "/b", "/c"])));
        assert_eq!(context.fit(format, 50).unwrap()[0].listing.name, "/b");
        assert_eq!(names(&context), ["/a", "/c"]);
    }
}

#[test]
fn a_long_header_of_full_text_gives_way_to_its_pages() {
    let source = FULL.replace("All pages.", &"Contents. ".repeat(100));
    let mut context = Site::default().run(expansion(&index(&source).full()).pages(true));
    assert!(context.fit(Format::Ctx, 100).unwrap().is_empty());
    assert_eq!((context.details(), names(&context).len()), ("", 3));
}

#[test]
fn identical_text_appears_once() {
    let site = Site::new([
        ("/a", text("Same.\n")),
        ("/b", text("Other.")),
        ("/c", text("Same.\r\n")),
    ]);
    let context = site.run(expansion(&index_of(&["/a", "/b", "/c"])));
    assert_eq!(names(&context), ["/a", "/b"]);
    assert!(matches!(&context.warnings[..], [Warning::SameDocument(it)] if it.name == "/c"));
}

fn cleaned(page: &str) -> String {
    let context = Site::new([("/a.md", text(page))]).run(expansion(&index_of(&["/a.md"])));
    context.documents().next().unwrap().text.clone()
}

#[test]
fn mdx_statements_are_cleaned_away() {
    for statement in [
        "import A from 'a'",
        "import { A, B } from \"@site/a\";\nimport * as c from './c.js'\nimport './d.css'",
        "import {\n\tA,\n\tB,\n} from \"~/components\";",
        "import A, { B } from 'a' // The tabs",
        "export const meta = {\n  title: 'A }',\n\n  tags: [],\n}",
        "export const A = () =>\n  <b>It's</b>;",
        "export function A() {\n  return `\n\n# No\n`\n}",
        "export default Layout",
        "export { A } from './a'",
    ] {
        assert_eq!(
            cleaned(&format!("# T\n\n{statement}\n\nText\n")),
            "# T\n\nText\n",
            "{statement}"
        );
        assert_eq!(
            cleaned(&format!("{statement}\nText\n")),
            "Text\n",
            "{statement}"
        );
    }
}

#[test]
fn code_and_prose_that_look_like_mdx_stay() {
    for kept in [
        "```js\nimport A from 'a'\n\nexport default A\n```",
        "    import A from 'a'",
        "- import A from 'a'",
        "`import A from 'a'`",
        "You can\nimport A from 'a'",
        "import os",
        "import the first of the lists from \"Settings\"",
        "export PATH=/bin",
        "export default settings to a file (see below).",
        "export const a = {\n\nProse }",
    ] {
        let page = format!("# T\n\n{kept}\n\nText\n");
        assert_eq!(cleaned(&page), page);
    }
}

#[test]
fn markdown_keeps_sections_and_writes_a_title_once() {
    let site = Site::new([
        ("/k", text("# Knots\n\nTie one.\n")),
        ("/s", text("---\na: b\n---\n# sails\nSew one.")),
    ]);
    let context = site.run(expansion(&index(
        "# T\n## A\n- [Knots](/k)\n## B\n- [Sails](/s)\n",
    )));
    insta::assert_snapshot!(context.display(Format::Markdown), @r"
    # T

    ## A

    # Knots
    Source: https://example.com/k
    <!-- lines: 2 -->

    Tie one.

    ## B

    # Sails
    Source: https://example.com/s

    ---
    a: b
    ---
    Sew one.
    ");
}
