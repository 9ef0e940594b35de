//! The parser and the document, beyond what the conformance suite's JSON shows.

#[path = "../support/data.rs"]
mod data;

use llms_txt::{
    EntryForm, FileEntry, LlmsTxt, MAX_INPUT_BYTES, ParseErrorKind, Section, lint, parse,
    parse_lenient, write,
};

mod blocks;
mod commonmark;
#[path = "../../src/collection/json.rs"]
mod json;
mod traits;

use json::Json;

const LOOSE: &str = "\u{FEFF}Made by [a plugin](/plugin).\r\n# Salt &amp; Pepper\r\n> One\r\n> two\r\n\r\nSee <https://example.com/>.\r\n\
    ## Docs\r\nStart ![here](i.png).\r\n### Soups\r\n- **New:** [Leek](leek.md) - with [stock](s\\_.md)\r\n  and `[no](link)`\r\n\
    \x20 * Miso: https://example.com/miso\r\n```\r\n[no](link)\r\n```\r\n## Optional\r\n[Old](old.md)\r\n";

#[test]
fn each_case_has_its_reading_and_its_findings() {
    for case in &Json::parse(include_str!("cases.json")).unwrap() {
        let doc = parse_lenient(case["input"].text().unwrap()).unwrap();
        let read = Json::parse(&write::json(&doc).to_string()).unwrap();
        for key in ["title", "summary", "sections"] {
            assert_eq!(read[key], case[key], "{:?}", case["case"]);
        }
        let codes: Vec<_> = lint::lint(&doc)
            .iter()
            .map(|found| Some(found.code().name()))
            .collect();
        for code in &case["lint"] {
            assert!(
                codes.contains(&code.text()),
                "{:?} lacks {code:?}",
                case["case"]
            );
        }
    }
}

#[test]
fn debug_shows_content() {
    insta::assert_debug_snapshot!(parse(LOOSE).unwrap());
}

#[test]
fn spans_cover_the_source_as_given() {
    let doc = parse(LOOSE).unwrap();
    let mut shown = String::new();
    let mut show = |part: &str, span: Option<std::ops::Range<usize>>| {
        shown.extend(span.map(|span| format!("{part}: {:?}\n", &LOOSE[span])));
    };
    show("title", doc.title_span());
    show("summary", doc.summary_span());
    show("details", doc.details_span());
    for section in doc.all_sections() {
        show("section", Some(section.span()));
        show("  name", section.name_span());
        section
            .prose_spans()
            .for_each(|span| show("  prose", Some(span)));
        for entry in section.entries() {
            show("  entry", Some(entry.span()));
            show("    heading", entry.heading_span());
            show("    label", entry.label_span());
            show("    link", Some(entry.link_span()));
            show("    name", Some(entry.name_span()));
            show("    url", Some(entry.url_span()));
            show("    notes", entry.notes_span());
        }
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn links_are_found_in_prose_but_not_in_code() {
    let doc = parse(LOOSE).unwrap();
    let links: Vec<_> = doc
        .links()
        .map(|it| format!("{} {} {}", it.name(), it.url(), &LOOSE[it.url_span()]))
        .collect();
    assert_eq!(
        links,
        [
            "a plugin /plugin /plugin",
            "https://example.com/ https://example.com/ https://example.com/",
            "Leek leek.md leek.md",
            "stock s_.md s\\_.md",
            "Miso https://example.com/miso https://example.com/miso",
            "Old old.md old.md",
        ]
    );
}

#[test]
fn a_link_may_be_wrapped_in_a_paragraph_item_or_quote() {
    let doc =
        parse("# T\n> x [a\n> b](1)\n\nx [c\nd](2)\n- x\ny [e\nf](3)\n### x [g\nh](4)").unwrap();
    assert_eq!(
        doc.links().map(|it| it.into_url()).collect::<Vec<_>>(),
        ["1", "2", "3"]
    );
}

#[test]
fn entries_know_their_surroundings() {
    let doc = parse(LOOSE).unwrap();
    let read: Vec<_> = doc
        .entries()
        .map(|it| (it.section().name(), it.heading(), it.label(), it.form()))
        .collect();
    assert_eq!(
        read,
        [
            (Some("Docs"), Some("Soups"), Some("New"), EntryForm::Item),
            (
                Some("Docs"),
                Some("Soups"),
                Some("Miso"),
                EntryForm::BareItem
            ),
            (Some("Optional"), None, None, EntryForm::Line),
        ]
    );
    assert_eq!(
        doc.sections().map(Section::name).collect::<Vec<_>>(),
        [Some("Docs")]
    );
    assert_eq!(
        doc.optional().map(FileEntry::name).collect::<Vec<_>>(),
        ["Old"]
    );
    assert!(doc.section("Optional").is_some() && doc.section("docs").is_none());
}

#[test]
fn depth_counts_the_items_around_an_entry() {
    let depths = |lines: &str| -> Vec<usize> {
        let doc = parse(format!("# T\n## S\n{}", lines.replace('x', "[a](b)"))).unwrap();
        doc.entries().map(FileEntry::depth).collect()
    };
    assert_eq!(
        depths("- x\n - x\n   - x\n\t  - x\n   - x\n- x"),
        [0, 0, 1, 2, 1, 0]
    );
    assert_eq!(
        depths("- plain\n\n  prose\n  - x\n\nprose\n  - x\n### H\n    - x"),
        [1, 0, 0]
    );
    assert_eq!(
        depths("- x\n\u{A0}\u{3000}- x\n\u{FEFF}\u{200B}- x\n  \t- x\n     - x"),
        [0, 1, 0, 1, 1]
    );
    let deep: String = (0..300)
        .map(|level| " ".repeat(2 * level) + "- x\n")
        .collect();
    assert_eq!(
        depths(&deep),
        (0..300).map(|level| level.min(255)).collect::<Vec<_>>()
    );
}

#[test]
fn many_unclosed_openers_do_not_hide_a_later_pair() {
    let name = "` `` ``` ```` ````` ``````]`````` ```````";
    let doc = parse(format!(
        "# T\n- [{name}](a)\n``````\n`````\n- [b](b)\n```\n- [c](c)\n````\n- [d](d)"
    ))
    .unwrap();
    assert_eq!(
        doc.entries().map(FileEntry::name).collect::<Vec<_>>(),
        [name, "b", "d"]
    );
}

#[test]
fn errors_name_their_cause() {
    let foreign = |what: &str| format!("not an index: this is {what}");
    for (text, kind, message) in [
        (
            "\u{FEFF} \r\n",
            ParseErrorKind::Empty,
            "empty: an llms.txt needs at least a title, such as `# Project`".into(),
        ),
        (
            "<h1>Docs</h1>",
            ParseErrorKind::NoTitle,
            "no title: start the file with a line such as `# Project`".into(),
        ),
        (
            "<?xml?> <!-- a -->\n<HTML lang=en>",
            ParseErrorKind::NotAnIndex,
            foreign("an HTML page"),
        ),
        (
            "{ \"error\": 404 }",
            ParseErrorKind::NotAnIndex,
            foreign("JSON"),
        ),
        ("[{}]", ParseErrorKind::NotAnIndex, foreign("JSON")),
        (
            "User-Agent: *\nSitemap: https://example.com/s.xml",
            ParseErrorKind::NotAnIndex,
            foreign("a robots.txt"),
        ),
        (
            "#\0 \0T\0",
            ParseErrorKind::NotAnIndex,
            foreign("binary data or text that is not UTF-8 (it holds NUL bytes)"),
        ),
    ] {
        let error = parse(text).unwrap_err();
        assert_eq!((error.kind(), error.to_string()), (kind, message));
        assert_eq!(parse_lenient(text).unwrap().title(), None);
    }
    for text in [
        "<header>",
        "{a}",
        "[a]",
        "User-agent: *\n- [a](b)",
        "User-agent: *\nDocs: https://example.com/",
    ] {
        assert!(
            parse(text)
                .unwrap_err()
                .to_string()
                .contains("start the file"),
            "{text}"
        );
    }
}

#[test]
fn the_size_limit_is_checked_before_any_copy() {
    struct Uncopied(String);
    impl AsRef<str> for Uncopied {
        fn as_ref(&self) -> &str {
            &self.0
        }
    }
    impl From<Uncopied> for String {
        fn from(_: Uncopied) -> String {
            panic!("copied")
        }
    }
    let mut text = "x".repeat(MAX_INPUT_BYTES + 1);
    text.replace_range(..4, "# T\n");
    assert_eq!(parse(&text[..MAX_INPUT_BYTES]).unwrap().title(), Some("T"));
    let error = parse_lenient(Uncopied(text)).unwrap_err();
    assert_eq!(error.kind(), ParseErrorKind::TooLarge);
    assert_eq!(
        error.to_string(),
        "too large: over the limit of 128 MiB; split the index"
    );
}

#[test]
fn a_document_can_be_shared_between_threads() {
    fn round_trip<T: Clone + Send + Sync + 'static>(value: &T) -> T {
        let copy = value.clone();
        std::thread::spawn(move || copy).join().unwrap()
    }
    let doc: LlmsTxt = parse(LOOSE).unwrap();
    assert_eq!(round_trip(&doc), doc);
    assert_ne!(parse("# T").unwrap(), doc);
}
