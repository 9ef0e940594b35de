//! The formatter, the builder and the preview.

use llms_txt::write::{BuildError, Builder, Entry, format, preview};
use llms_txt::{parse, parse_lenient};

#[track_caller]
fn assert_formats(text: &str, expected: &str) {
    assert_eq!(format(&parse_lenient(text).unwrap()), expected);
}

#[test]
fn structure_takes_the_specs_form() {
    assert_formats("# T\n\n# Blog", "# T\n\n## Blog\n");
    assert_formats(
        "\n\nKites\n===\n>\n>Plans.\nMore.\n\n\n  ##Docs ##\n+   [A](a) – x  \n\n\n  1) **[B](b):** y\n[C](c)\n####Sub",
        "# Kites\n\n> Plans.\n> More.\n\n## Docs\n\n- [A](a): x\n  - **[B](b)**: y\n- [C](c)\n\n#### Sub\n",
    );
    assert_formats(
        "    # T\n    ## S\n    - [A](a)\n      - [B](b)\n",
        "# T\n\n## S\n\n- [A](a)\n  - [B](b)\n",
    );
}

#[test]
fn the_bom_and_the_kind_of_line_end_stay() {
    assert_formats(
        "\u{FEFF}#T\r\n##S\r\n*  [A](a)",
        "\u{FEFF}# T\r\n\r\n## S\r\n\r\n- [A](a)\r\n",
    );
    assert_formats("#T\r##S", "# T\r\r## S\r");
}

#[test]
fn prose_code_and_comments_stay() {
    for text in [
        "",
        "---\nkey: v\n---\n\n# T\n# note\n\n> S\n\nOne  \n\n\n###two\n* three\n\n## S\n\n```\n##x\n\n\n*  [A](a)\n```\n<!--  c  -->\n",
        "# T\n\n## S\n\n1. Open [the page](a) now.\n2. [D](d)\n- [B](b), then go\n\n[Kites](c) are light.\nSite: https://example.com\n",
        "# T\n\n# Optional\n\n- [A](a)\n\n## C # #\n",
        "<html>\n#T",
    ] {
        assert_formats(text, text);
    }
}

#[test]
fn the_builder_escapes_only_what_needs_it() {
    let entries = [
        Entry::new(
            " Q&A: *Vec<T>*\n `a[0]` ",
            "https://example.com/f_(x)?a=1&b=2",
        )
        .notes("a < b & c [1] C:\\dir"),
        Entry::new("a] `b <i x='", "a b).md").notes("&amp; \\*"),
    ];
    let doc = Builder::new("C# #")
        .summary("One\r\n\r\n two")
        .section("[S](s)", entries)
        .section("Empty", [])
        .build()
        .unwrap();
    insta::assert_snapshot!(doc.source());
}

#[test]
fn a_name_cannot_become_a_link_definition() {
    let doc = Builder::new("T")
        .section("S", [Entry::new("`]:`", "a")])
        .build()
        .unwrap();
    assert!(doc.source().ends_with("- [\\`\\]:\\`](a)\n"));
}

#[test]
fn details_cannot_become_structure() {
    let build = |details| {
        Builder::new("T")
            .details(details)
            .section("S", [Entry::new("A", "a")])
            .build()
            .unwrap()
    };
    for (details, is_indented) in [
        ("- ```\n  a\n\n  ```", false),
        ("- ```\na\n```", true),
        ("<p>\n```\n\n```", true),
    ] {
        assert_eq!(
            build(details).source().starts_with("# T\n\n    "),
            is_indented
        );
    }
    assert_eq!(
        build("> Q").source(),
        "# T\n\n>\n\n> Q\n\n## S\n\n- [A](a)\n"
    );
    assert_eq!(
        build("a\n## B").source(),
        "# T\n\n    a\n    ## B\n\n## S\n\n- [A](a)\n"
    );
}

#[test]
fn the_builder_refuses_what_would_not_read_back() {
    assert_eq!(Builder::new(" \n").build(), Err(BuildError::EmptyTitle));
    assert_eq!(
        Builder::new("T").optional([Entry::new("A", " ")]).build(),
        Err(BuildError::EmptyUrl("A".into()))
    );
    assert_eq!(
        Builder::new("T").details("- [A](a)").build(),
        Err(BuildError::Details)
    );
}

fn body(text: &str) -> String {
    preview(&parse(text).unwrap())
        .split_once("<title>")
        .unwrap()
        .1
        .to_owned()
}

#[test]
fn the_preview_renders_markdown() {
    insta::assert_snapshot!(body(
        "#Kites &amp; *more*\n> One\n> - two\n\n| a | b |\n|---|---|\n| `c` | d \\| e |\n\n## Docs\n\
         - **[A](a.html.md#x)**: see [B](b.html.md?q=.html.md)\n  wrapped\n  3. Site: https://example.com/?a&b\n  4. ![i](i.png)\n\
         - [](c.md)\n\n  more\n---\n```rs\n<T>\n```\n### H\n[![badge](i.png)](d.md)\n"
    ));
}

#[test]
fn the_preview_keeps_attacks_as_text() {
    insta::assert_snapshot!(body(
        "# </title><script>a()</script>\n<img src=x onerror=a()>\n\n## S\n- [A](javascript:a()): <JAVASCRIPT:a()>\n\
         - [B](<&#1;java&#9;script:a()>): ![C](data:image/svg+xml,x)\n- [D](x\"onclick=\"a())\n"
    ));
}

#[test]
fn the_builder_writes_markup_characters_as_text() {
    let built = |builder: Builder| {
        let entry = Entry::new("__init__ Option<T>", "a").notes("*args, [a](b) and snake_case");
        let doc = builder.summary("1. ~~a~~").section("<T>", [entry]).build();
        doc.unwrap().source().replace("\n\n", "\n")
    };
    let name = r"[\_\_init\_\_ Option\<T>](a)";
    assert_eq!(
        built(Builder::new("_T_")),
        format!(
            "# \\_T\\_\n> 1\\. \\~\\~a\\~\\~\n## \\<T>\n- {name}: \\*args, [a]\\(b) and snake_case\n"
        )
    );
    assert_eq!(
        built(Builder::new("T").inline_markdown(true)),
        format!("# T\n> 1. ~~a~~\n## \\<T>\n- {name}: *args, [a](b) and snake_case\n")
    );
}
