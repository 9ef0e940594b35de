//! The parser, linter, formatter and preview read quotes, references, underlines and code alike.

use llms_txt::lint::{self, Code, Config};
use llms_txt::{MAX_INPUT_BYTES, ParseErrorKind, parse, write};

fn previewed(text: &str) -> String {
    let page = write::preview(&parse(text).unwrap());
    let body = page.split_once("</h1>\n").unwrap().1;
    body.replace("</body>\n</html>", "").replace('\n', "")
}

#[test]
fn a_lazy_line_stays_in_the_summary_when_formatted() {
    let doc = parse("# T\n> Maps of hills\nand coasts.\n## Docs\n").unwrap();
    let formatted = parse(write::format(&doc)).unwrap();
    assert_eq!(
        (formatted.summary(), formatted.details()),
        (Some("Maps of hills\nand coasts."), None)
    );
}

#[test]
fn a_reference_link_points_at_its_definition() {
    let text = "# T\nSee [n].\n## Docs\n- [North][n]: cold\n\n[N]: north.md\n";
    let doc = parse(text).unwrap();
    let entry = doc.entries().next().unwrap();
    assert_eq!(
        [&text[entry.span()], &text[entry.url_span()]],
        ["- [North][n]: cold", "north.md"]
    );
    assert_eq!(
        doc.links().map(|it| it.into_url()).collect::<Vec<_>>(),
        ["north.md"; 2]
    );
    assert_eq!(entry.section().prose().count(), 0);
    assert_eq!(
        previewed(text),
        r#"<p>See <a href="north.md">n</a>.</p><h2>Docs</h2><ul><li><a href="north.md">North</a>: cold</li></ul>"#
    );
}

#[test]
fn references_count_toward_the_size_limit() {
    let (url, uses) = ("u".repeat(1 << 20), MAX_INPUT_BYTES >> 20);
    let text = |uses| format!("# T\n\n[a]: {url}\n\n{}", "- [a]\n".repeat(uses));
    assert_eq!(parse(text(100)).unwrap().entries().len(), 100);
    assert_eq!(
        parse(text(uses)).unwrap_err().kind(),
        ParseErrorKind::TooLarge
    );
}

#[test]
fn underlined_sections_are_headings_to_every_tool() {
    let text = "T\n=\n\nDocs\n----\n- [A](a)\n\nOptional\n---\n- [B](b)\n";
    assert_eq!(
        write::format(&parse(text).unwrap()),
        "# T\n\n## Docs\n\n- [A](a)\n\n## Optional\n\n- [B](b)\n"
    );
    assert_eq!(previewed(text).matches("<h2>").count(), 2);
    assert_eq!(
        previewed("# T\n## S\nText\n---\n"),
        "<h2>S</h2><p>Text</p><hr>"
    );
}

#[test]
fn code_has_no_entry_or_finding_and_is_never_rewritten() {
    let lines = ["mirror: https://example.com/m", "[x](javascript:alert) - y"];
    for (open, prefix, close) in [
        ("", "    ", ""),
        ("", "\t", ""),
        ("<pre>\n", "", "</pre>\n"),
        ("> ```\n", "> ", "> ```\n"),
        ("> > ~~~\n", "> > ", ""),
        (">\n", ">     ", ""),
        ("- Run:\n\n", "      ", ""),
        ("10. Run:\n    ```\n", "    ", "    ```\n"),
        ("- > ```\n", "  > ", ""),
    ] {
        let code = lines.map(|line| format!("{prefix}{line}\n")).concat();
        let text = format!(
            "# T\n\n> S\n\n## Docs\n\n{open}{code}{close}\n- [A](https://example.com/a.md): x\n"
        );
        let doc = parse(&*text).unwrap();
        assert_eq!((doc.entries().len(), doc.links().count()), (1, 1), "{text}");
        // The item above the code is prose.
        let mut found = lint::lint(&doc);
        found.retain(|it| {
            it.code() != Code::ProseInSection || it.span().start >= text.find(&code).unwrap()
        });
        assert_eq!(found, [], "{text}");
        assert_eq!(write::format(&doc), text);
        assert!(
            previewed(&text).contains(&format!("<pre>{}</pre>", lines.concat()))
                || open == "<pre>\n",
            "{text}"
        );
        assert_eq!(lint::fix(doc, &Config::new()).source(), text);
    }
}

#[test]
fn the_preview_nests_quotes_and_lists() {
    assert_eq!(
        previewed("# T\n> a *b\n> c*\nd\n> - e\n>   > f\n\n3. g\n4. - h\n"),
        "<blockquote><p>a <em>bc</em>d</p><ul><li>e<blockquote><p>f</p></blockquote></li></ul></blockquote>\
         <ol start=\"3\"><li>g</li><li><ul><li>h</li></ul></li></ol>"
    );
}

#[test]
fn an_underline_takes_no_text_from_above_the_title() {
    let doc = parse("a\n===\n\n# T\n#tag\n---\n").unwrap();
    assert_eq!((doc.title(), doc.all_sections().len()), (Some("T"), 0));
}
