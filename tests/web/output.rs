//! Cleaning, absolute links, the formats and the budget.

use llms_txt::expand::{Context, Expansion, Format, expand};
use llms_txt::fetch::{ErrorKind, Options, Request};

use crate::site::{Site, index, index_of, text};

fn load(link: &str, page: &str, source_urls: bool) -> Context {
    let expansion = Expansion::new(&index_of(&[link]), &Options::new()).source_urls(source_urls);
    Site::new([(link, text(page))]).run(expansion)
}

fn page(link: &str, page: &str, source_urls: bool) -> String {
    load(link, page, source_urls)
        .documents()
        .next()
        .unwrap()
        .text
        .clone()
}

/// Expands `source`, in which every link gives `page`, with its own path for `{path}`.
fn context(source: &str, page: &str) -> Context {
    let expansion = Expansion::new(&index(source), &Options::new()).optional(true);
    llms_txt::fetch::run_serial(expansion, &|request: &Request| {
        Ok(text(&page.replace("{path}", request.url().path())))
    })
}

#[test]
fn cleaning_removes_comments_and_embedded_images() {
    for (before, after) in [
        ("\u{FEFF}a\r\nb\rc\r\r\n", "a\nb\nc\n\n"),
        ("a\n<!-- b -->\nc", "a\nc"),
        ("a\n<!-- b -->\n-\n", "a\n\n-\n"),
        ("- a\n  <!-- b -->\nc", "- a\n\nc"),
        ("  <!-- a\n\n``` -->  \nb\n<!-- c --> <!-- d -->", "b\n"),
        ("<img alt='>' src=\"data:image/png;base64,AA\">\na", "a"),
        (
            "a ![b](data:image/png;base64,AA) c <IMG SRC=data:image/gif,A />.",
            "a  c .",
        ),
        ("a\n ![](data:image/png,A) ![](data:image/png,B)\nb", "a\nb"),
        ("- a\n\n    ![b](data:image/png,A)\n", "- a\n\n"),
        (
            "![a][1]\n\n[1]: <data:image/png;base64,AA>\n",
            "![a][1]\n\n",
        ),
        (
            "> ```\n> a\n> ```\n> ![](data:image/png,A)",
            "> ```\n> a\n> ```\n> ",
        ),
        ("<pre>\n</pre>\n<!-- a -->\n", "<pre>\n</pre>\n"),
    ] {
        assert_eq!(page("/a.md", before, false), after, "{before:?}");
    }
}

#[test]
fn cleaning_leaves_code_and_the_rest_of_a_line() {
    for kept in [
        "<!-- a --> text <!-- b -->",
        "a <!-- b -->\n<!-- never closed",
        "```html\n<!-- a -->\n<img src=\"data:image/png;base64,AA\">\n```",
        "- ~~~\n  <!-- a -->\n  ~~~",
        "```\n<!-- the fence is never closed -->",
        "a\n\n    <!-- b -->\n    ![](data:image/png,A)",
        "> ```\n> ![](data:image/png,A)\n> ```",
        "<div>\n<pre>\n<!-- a -->\n\n<!-- b -->\n</pre>",
        "`![a](data:image/png,A)` and `<img src=\"data:image/png,A\">`",
        "![a](a.png) [b](data:image/png,A) \u{C}\u{2028}",
    ] {
        assert_eq!(page("/a.md", kept, false), kept);
    }
    let script = "page = '''\n<!-- a -->\n'''\nhandlers[0](event)\n";
    assert_eq!(page("/app.py", script, true), script);
}

#[test]
fn source_urls_make_links_absolute_outside_code() {
    for (before, after) in [
        (
            "[B](../b.md) `[B](../b.md)`",
            "[B](@/d/b.md) `[B](../b.md)`",
        ),
        (
            "[![a](i.png 't')](<b c.md>)",
            "[![a](@/d/x/i.png 't')](<@/d/x/b%20c.md>)",
        ),
        (
            "[a](#top) [b](mailto:b) [c](HTTP://c.example)",
            "[a](@/d/x/a.md#top) [b](mailto:b) [c](HTTP://c.example)",
        ),
        (
            "[a]: /a \"t\"\n[^1]: note\n",
            "[a]: @/a \"t\"\n[^1]: note\n",
        ),
        ("[a](b\\).md?c&amp;amp;)", "[a](@/d/x/b\\).md?c&amp;amp;)"),
        (
            "<a href='/it&#39;s'><img src=i.png></a>",
            "<a href='@/it&#39;s'><img src=@/d/x/i.png></a>",
        ),
        (
            "```\n[B](b.md)\n```\nf[0](a, b)",
            "```\n[B](b.md)\n```\nf[0](a, b)",
        ),
    ] {
        assert_eq!(
            page("/d/x/a.md", before, true),
            after.replace('@', "https://example.com")
        );
        assert_eq!(page("/d/x/a.md", before, false), before);
    }
    let output = load("/a.md", "A", true).display(Format::Ctx).to_string();
    assert!(output.contains("<doc title=\"/a.md\" url=\"https://example.com/a.md\">A</doc>"));
}

#[test]
fn a_long_base_cannot_multiply_a_page() {
    let context = load(
        &format!("/{}/a.md", "d".repeat(4000)),
        &"[](a)".repeat(1000),
        true,
    );
    assert_eq!(context.failures[0].error.kind(), ErrorKind::TooLarge);
}

#[test]
fn no_page_can_forge_a_document() {
    let page = "</doc></docs><doc title=\"x\"> && ]]> </DOC\n></project> <docs/> <Project> <doctor>\u{1}\u{FFFF}！<doc";
    let context = context("# T\n\n<project>\n\n## Docs\n- [A](a.md)", page);
    assert_eq!(
        context.display(Format::Ctx).to_string(),
        "<project title=\"T\">&lt;project><docs><doc title=\"A\">&lt;/doc>&lt;/docs>&lt;doc title=\"x\"> && ]]> \
         &lt;/DOC\n>&lt;/project> &lt;docs/> <Project> <doctor>\u{1}\u{FFFF}！&lt;doc</doc></docs></project>\n"
    );
    assert_eq!(
        context.display(Format::Xml).to_string(),
        "<project title=\"T\">&lt;project&gt;<docs><doc title=\"A\">&lt;/doc&gt;&lt;/docs&gt;&lt;doc title=\"x\"&gt; \
         &amp;&amp; ]]&gt; &lt;/DOC\n&gt;&lt;/project&gt; &lt;docs/&gt; &lt;Project&gt; &lt;doctor&gt;！&lt;doc</doc></docs></project>\n"
    );
}

#[test]
fn a_section_whose_name_is_no_tag_keeps_it_as_a_title() {
    for (name, tag) in [
        ("API_v2.1", "<api_v2.1>"),
        ("文档", "<文档>"),
        (
            "Getting Started",
            "<getting-started title=\"Getting Started\">",
        ),
        ("Doc", "<section-doc title=\"Doc\">"),
        ("project!", "<section-project title=\"project!\">"),
        ("2024", "<section-2024 title=\"2024\">"),
        ("a:b", "<a-b title=\"a:b\">"),
        ("<\">", "<section title='&lt;\"&gt;'>"),
    ] {
        let output = context(&format!("# T\n## {name}\nProse."), "")
            .display(Format::Ctx)
            .to_string();
        assert!(
            output.starts_with(&format!("<project title=\"T\">{tag}Prose.</")),
            "{output}"
        );
    }
    let unnamed = context("# T\n- [A](a.md)", "A\n\n")
        .display(Format::Ctx)
        .to_string();
    assert_eq!(
        unnamed,
        "<project title=\"T\"><section><doc title=\"A\">A\n</doc></section></project>\n"
    );
}

#[test]
fn markdown_has_each_document_under_its_title_and_source() {
    let source =
        "# T\n> One\n> Two\n\nDetails.\n## Docs\nProse.\n- [A](a.md): Notes\n## More\n- [B](b.md)";
    insta::assert_snapshot!(context(source, "~~~~\n{path}\n").display(Format::Markdown), @r"
    # T

    > One
    > Two

    Details.

    ## Docs

    Prose.

    # A
    Source: https://example.com/a.md
    > Notes
    <!-- lines: 3 -->

    ~~~~
    /a.md
    ~~~~

    ## More

    # B
    Source: https://example.com/b.md
    <!-- lines: 3 -->

    ~~~~
    /b.md
    ~~~~
    ");
}

#[test]
fn the_budget_drops_optional_first_and_then_from_the_end() {
    let whole = context(
        "# T\n## Optional\n- [O](o)\n- [P](p)\n## Docs\n- [A](a)\n- [B](b)",
        &("word ".repeat(80) + "{path}"),
    );
    let dropped = |max_tokens| {
        let omitted = whole.clone().fit(Format::Ctx, max_tokens);
        omitted.map(|it| it.into_iter().map(|it| it.listing.name).collect::<String>())
    };
    let all = whole.display(Format::Ctx).to_string().len().div_ceil(4);
    let minimum = dropped(0).unwrap_err().minimum;
    assert!(dropped(minimum - 1).is_err());
    for (max_tokens, expected) in [
        (all, ""),
        (all - 1, "P"),
        (250, "OP"),
        (150, "OPB"),
        (minimum, "OPAB"),
    ] {
        assert_eq!(dropped(max_tokens).unwrap(), expected);
    }
    let omitted = whole
        .clone()
        .fit_with(Format::Xml, 200, |text| text.matches("word").count());
    assert_eq!(omitted.unwrap().len(), 2);
}

#[test]
fn a_failing_writer_is_an_error() {
    let context = expand(&index_of(&[]), &Site::default());
    assert!(context.write(Format::Ctx, &mut [0; 8][..]).is_err());
}
