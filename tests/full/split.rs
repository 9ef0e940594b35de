use llms_txt::full::{is_full_text, split};

/// Each page as `line title url text`, with `-` for what is missing.
fn pages(text: &str) -> Vec<String> {
    let full = split(text);
    let show = |page: llms_txt::full::Page<'_>| {
        let (title, url) = (page.title().unwrap_or("-"), page.url().unwrap_or("-"));
        format!("{} {title} {url} {}", page.line(), page.text())
    };
    full.pages().map(show).collect()
}

fn lines(text: &str) -> Vec<usize> {
    split(text).pages().map(|page| page.line()).collect()
}

/// A page of each layout, with `T` for its title, `U` for its URL and `X` for its text. A layout
/// that has no `U` gives no URL.
const LAYOUTS: [&str; 24] = [
    "# T\nSource: U\n\nX\n\n\n",
    "# T\nURL: U\nSource: https://example.net/repository.mdx\n\nX\n\n",
    "# T\n\nURL: U\n\nX\n\n---\n\n",
    "# T\n\n> About it\n\n**URL:** U\n\nX\n\n",
    "# T (U)\n\nX\n\n",
    "# [T](U)\n\nX\n\n",
    "## slug\nSource: U\n---\ntitle: T\n---\n\nX\n\n---\n\n",
    "<page>\n---\ntitle: T\nsource_url:\n  html: U\n  md: U/index.md\n---\nX\n</page>\n\n",
    "<doc title=\"T\" desc='a \"b\"' url=\"U\">X</doc>",
    "  <doc title=\"T\">X</doc>\n",
    "<|firecrawl-page-1-lllmstxt|>\n## T\nX\n\n",
    "---\ndescription: >-\n  Two\n  lines\ntitle: 'T'\nurl: U\n---\nX\n\n---\n\n",
    "------------\ntitle: \"T\"\nsource: \"U\"\n------------\n\nX\n\n",
    "---\ntitle: T\ntags:\n- a\n\n'og:image': b\n---\n\nX\n\n",
    "***\n\ntitle: T\nslug: a\n-------\n\nX\n\n",
    "***\n\n## title: T\n\nX\n\n",
    "=== docs/a.md ===\n\n---\ntitle: T\n---\nX\n\n",
    "<!-- source: docs/a.md -->\n---\ntitle: T\n---\nX\n\n",
    "file: ./docs/a.mdx\nmeta: {\n  \"title\": \"T\",\n  \"full\": true\n}\n  \nX\n\n",
    "Title: T\n\nURL Source: U\n\nX\n\n",
    "=====\nTitle: T\nURL: U\n=====\nX\n\n",
    "=====\n# T\n=====\nX\n\n",
    "## T\n\n[U](U)\n\nX\n\n---\n\n",
    "# docs/a.md\n\n---\ntitle: T\n---\nX\n\n",
];

#[test]
fn each_layout_gives_its_pages_however_the_file_is_saved() {
    for layout in LAYOUTS {
        let (mut file, mut expected) = (
            String::from("# Site\n\nAbout the site.\n\n---\n\n"),
            Vec::new(),
        );
        for name in ["Knots", "Sails", "Spars"] {
            let (url, line) = (
                format!("https://example.com/{name}"),
                file.matches('\n').count() + 1,
            );
            let text = format!("On {name}.\n\n## Steps\n\n```sh\n# one\n```\n\nDone.");
            let page = layout
                .replace("URL", "\0")
                .replace("Title", "\u{1}")
                .replace('T', name);
            file += &page
                .replace('U', &url)
                .replace('X', &text)
                .replace('\0', "URL")
                .replace('\u{1}', "Title");
            let url = if layout.contains('U') { &url } else { "-" };
            expected.push(format!("{line} {name} {url} {text}"));
        }
        let file = file.trim_end_matches(['\n', '-']);
        assert_eq!(pages(file), expected, "{layout}");
        assert!(is_full_text(file), "{layout}");
        for end in ["\r\n", "\r"] {
            let saved = pages(&format!("\u{FEFF}{}", file.replace('\n', end)));
            let saved: Vec<_> = saved.iter().map(|page| page.replace(end, "\n")).collect();
            assert_eq!(saved, expected, "{layout}");
        }
    }
}

#[test]
fn without_a_title_in_the_marker_the_first_h1_is_taken() {
    assert_eq!(
        pages("Source: /a\n\n```\n# no\n```\n# A\n\nSource: /b\n\nText\n"),
        ["1 A /a ```\n# no\n```\n# A", "8 - /b Text"]
    );
    assert_eq!(
        pages("=== docs/a.md ===\n\n# A\n\n=== docs/b.md ===\n\n# B\n"),
        ["1 A - # A", "5 B - # B"]
    );
}

#[test]
fn a_marker_in_code_or_prose_starts_nothing() {
    for inside in [
        "```md\n# X\nSource: /x\n```",
        "```\n# X\nSource: /x\n```\n\nOr:\n\n```\n# Y\nSource: /y\n\n# Z\nSource: /z\n```",
        "````\n```\n# X\nSource: /x\n```\n````",
        "```md\n# X\nSource: /x\n\n```js\ncode\n```\n```",
        "~~~\n```\n# X\nSource: /x\n~~~",
        "    # X\n    Source: /x",
        "> # X\n> Source: /x",
        "# X\nSource: a survey",
        "Source: /x\n\nText\n\nSource: /y\n\nText\n\nSource: /z",
        "# X\n\nText\n\n# Y\n\nText",
        "---\ntitle: X\n---",
    ] {
        let file = format!("# A\nSource: /a\n\n{inside}\n\n# B\nSource: /b\n\nText\n");
        assert_eq!(lines(&file), [1, inside.lines().count() + 5], "{inside}");
    }
    assert_eq!(
        lines("<page>\nWrite\n<page>\nfirst.\n</page>\n<page>\nB\n</page>"),
        [1, 6]
    );
}

#[test]
fn a_broken_fence_hides_no_page() {
    for later in [
        "Text",
        "```js\ncode\n```",
        "```\ncode\n```",
        "```js\nbroken too",
    ] {
        for marker in ["# T\nSource: /t", "# T\n"] {
            let page = |title, text| format!("{}\n\n{text}\n\n", marker.replace('T', title));
            let file = [page("A", "```js\nopen"), page("B", later), page("C", later)].concat();
            let full = split(&file);
            let titles: String = full
                .pages()
                .map(|it| it.title().unwrap().to_owned())
                .collect();
            assert_eq!(titles, "ABC", "{file}");
        }
    }
}

#[test]
fn only_some_h1s_start_pages() {
    let starlight = "<SYSTEM>Docs</SYSTEM>\n\n# A\n\n> One\n\n# Inner\n\nText\n\n# B\n\n> Two\n";
    assert_eq!(lines(starlight), [3, 11]);
    let mkdocs = "# Site\n\n> About\n\n# Guide\n\n# A\n\nOne\n\n# API\n\n# B\n\nTwo\n";
    assert_eq!(
        pages(mkdocs),
        ["7 A - # A\n\nOne", "13 B - # API\n\n# B\n\nTwo"]
    );
    assert_eq!(split(mkdocs).header(), "# Site\n\n> About\n\n# Guide\n\n");
    assert_eq!(lines("# A\n\n# A\n\nOne\n\n# B\n\n# B\n\nTwo\n"), [1, 7]);
    assert_eq!(lines("# A\n\nOne\n\n# B\n\nTwo\n"), [1, 5]);
}

#[test]
fn a_file_with_no_layout_is_one_page() {
    let text =
        "# T\n\nText\n\n---\n\n## A\n\nSource: https://example.com/study\n\n---\n\n## B\n\nEnd";
    assert_eq!(split(text).pages().len(), 1);
    assert_eq!(
        pages("# T\n\nText\n\n---\n\n## A\n\nEnd\n"),
        ["1 T - # T\n\nText\n\n---\n\n## A\n\nEnd"]
    );
    assert_eq!(pages("Text"), ["1 - - Text"]);
    assert!(pages("\u{FEFF} \n").is_empty());
}

#[test]
fn an_index_is_not_full_text() {
    let notes: String = (0..9)
        .map(|n| format!("# P{n}\nURL: /p{n}\n\nA note.\n\n"))
        .collect();
    for index in [
        "# T\n\n## Docs\n\n- [A](a.md)\n\n---\n\n# Agent Instructions\n\nAsk with `?ask=`.\n",
        "# T\n# Updated today\n# Contact us\n\n## About\n\nText\n",
        "# T\n\n## A\nURL: /a\n\nA note.\n\n## B\nURL: /b\n\nA note.\n",
        "# A\nSource: /a\n\n- [X](x.md)\n\n# B\nSource: /b\n\n- [Y](y.md)\n",
        &notes,
    ] {
        assert!(!is_full_text(index), "{index}");
    }
}

#[test]
fn a_byte_order_mark_does_not_hide_the_first_field() {
    let text =
        "\u{FEFF}Source: https://example.com/a\n\nOne.\n\nSource: https://example.com/b\n\nTwo.\n";
    let texts: Vec<_> = llms_txt::full::split(text)
        .pages()
        .map(|it| it.text())
        .collect();
    assert_eq!(texts, ["One.", "Two."]);
}
