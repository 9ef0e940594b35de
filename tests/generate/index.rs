//! Links, names, notes, sections and order.

use llms_txt::lint::{Severity, lint};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::{BASE, generator, named, page, site};

fn index<T: AsRef<str>>(pages: &[(&str, T)]) -> String {
    site(pages).index().unwrap().source().replace(BASE, "/")
}

/// The name and the notes of a site's only page.
fn entry(path: &str, text: &str) -> (String, String) {
    let doc = site(&[(path, text)]).index().unwrap();
    let entry = doc.entries().next().expect(text);
    (
        entry.name().into(),
        entry.notes().unwrap_or_default().into(),
    )
}

fn listed<T: AsRef<str>>(pages: &[(&str, T)]) -> String {
    site(pages).listed().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_page_is_listed_once_and_linked_to_its_twin() {
    let html = [
        "index.html",
        "a.html",
        "b.html",
        "c/index.html",
        "d/index.html",
        "e.html",
        "f g#(%).html",
    ];
    let mut pages: Vec<_> = html.map(|path| (path, named(path))).into();
    pages.extend(["a.html.md", "a.md", "b.md", "c/index.md", "d.md"].map(|it| (it, "Text".into())));
    pages.push(("e.md", " \n".into()));
    let doc = site(&pages).index().unwrap();
    let urls: Vec<_> = doc.entries().map(|it| &it.url()[BASE.len()..]).collect();
    assert_eq!(
        urls,
        [
            "",
            "a.html.md",
            "b.md",
            "c/index.md",
            "d.md",
            "e.html",
            "f%20g%23%28%25%29.html"
        ]
    );
}

#[test]
fn names_come_from_the_heading_or_the_title_less_the_sites_name() {
    let titled = |title: &str, main: &str| page(&format!("<title>{title}</title>"), main);
    let text = index(&[
        (
            "index.html",
            titled("Welcome | Kites - Docs", "<h1>Welcome</h1><p>We fly them."),
        ),
        (
            "a.html",
            titled(
                "Short | Kites - Docs",
                "<h1>The <code>a_*</code> [page]</h1><p>It is one.",
            ),
        ),
        (
            "b.html",
            titled(
                "B - the second | Kites - Docs",
                "<h2>Part</h2><p>It is two.",
            ),
        ),
        (
            "c.html",
            titled("C | Kites - Docs", "<h1>Kites - Docs</h1><p>It is three."),
        ),
    ]);
    let expected = "# Kites - Docs\n\n> We fly them.\n\n## Docs\n\n\
        - [Welcome](/): We fly them.\n\
        - [The a\\_\\* &#91;page&#93;](/a.html): It is one.\n\
        - [B - the second](/b.html): It is two.\n\
        - [C](/c.html): It is three.\n";
    assert_eq!(text, expected);
}

#[test]
fn a_title_that_every_page_or_stub_has_names_no_page() {
    let titled = |title: &str, text: &str| page(&format!("<title>{title}</title>"), text);
    let stub = titled("Moved", "<meta http-equiv=refresh content=0;/>");
    let mut pages = vec![
        ("index.html", titled("Kites", "One.")),
        ("tails.html", titled("Kites", "Two.")),
    ];
    pages.extend(["a.html", "b.html", "c.html"].map(|path| (path, stub.clone())));
    let expected =
        "# Kites\n\n> One.\n\n## Docs\n\n- [Kites](/): One.\n- [Tails](/tails.html): Two.\n";
    assert_eq!(index(&pages), expected);
}

#[test]
fn markdown_is_read_as_people_write_it() {
    for (text, name, notes) in [
        (
            "\u{FEFF}---\r\ntitle: 'It''s: here'\r\ndescription: >-\r\n  Two\r\n  lines\r\n---\r\nText.",
            "It's: here",
            "Two lines",
        ),
        (
            "+++\ntitle = \"A \\\"b\\\" \\u00e9\"\n[extra]\ntitle = \"No\"\n+++\nIt is text.",
            "A \"b\" é",
            "It is text.",
        ),
        (
            "---\ntitle: Short # comment\n---\n# The **long** `name` {#id}\n",
            "The long name",
            "",
        ),
        (
            "---\nhero:\n  name: Kite\n  tagline: Fly it\n---\n",
            "Kite",
            "Fly it",
        ),
        (
            "Name\n====\n\n[![b](b.svg)](ci) ![c][d]\n\nSee [the\nguide][g], e.g. Part 2. More.\n\n[g]: /g\n[d]: /d",
            "Name",
            "See the guide, e.g. Part 2.",
        ),
        (
            "import A from './a'\n\n```sh\n# no\n```\n\n# Option<T>\n\n:::tip\nNot this.\n:::\n\nCall `a.b()`. Then go.",
            "Option<T>",
            "Call `a.b()`.",
        ),
        (
            "<h1 align=\"center\">Kite</h1>\n\n**Source code:** a.py\n\n凧は大きい。次。",
            "Kite",
            "凧は大きい。",
        ),
        (
            "Welcome! It flies. Well.",
            "Getting started",
            "Welcome! It flies.",
        ),
    ] {
        assert_eq!(
            entry("02-getting_started.mdx", text),
            (name.into(), notes.into()),
            "{text}"
        );
    }
    let (_, notes) = entry("a.md", &"word ".repeat(999));
    assert!(notes.ends_with("word…") && notes.len() < 310);
}

#[test]
fn a_shared_description_is_the_summary_and_no_note() {
    let described = |description: &str, name: &str| {
        let head = format!("<meta name=description content='{description}'>");
        page(
            &head,
            &format!("<h1>{name}</h1><p>This is {name}. More.</p>"),
        )
    };
    let text = index(&[
        ("index.html", described("For all", "Kites")),
        ("a.html", described("For all", "a")),
        ("b.html", described("Its own &amp; no other", "b")),
    ]);
    let expected = "# Kites\n\n> For all\n\n## Docs\n\n- [Kites](/): This is Kites.\n\
        - [a](/a.html): This is a.\n- [b](/b.html): Its own & no other\n";
    assert_eq!(text, expected);
}

#[test]
fn sections_follow_the_top_folders_under_different_names() {
    let paths = [
        "index.md",
        "solo/index.md",
        "docs/a.md",
        "optional/a.md",
        "x.md",
        "x/b/c.md",
        "y/index.md",
        "y/z.md",
    ];
    let pages = paths.map(|path| {
        (
            path,
            format!(
                "# {}\n{path}",
                if path.starts_with(['x', 'y']) {
                    "Same"
                } else {
                    path
                }
            ),
        )
    });
    let doc = site(&pages).index().unwrap();
    let sections: Vec<_> = doc
        .sections()
        .map(|it| (it.name().unwrap(), it.entries().len()))
        .collect();
    assert_eq!(
        sections,
        [
            ("Pages", 2),
            ("Docs", 1),
            ("Pages in /optional/", 1),
            ("Same", 2),
            ("Y", 2)
        ]
    );
    assert!(lint(&doc).iter().all(|it| it.severity() == Severity::Info));
}

#[test]
fn order_follows_paths_then_positions() {
    let pages = ["g/p10.md", "g/P9.md", "g/README.md", "g/p9/a.md", "z.md"]
        .map(|it| (it, format!("# {it}")));
    assert_eq!(
        listed(&pages),
        "g/README.md g/P9.md g/p9/a.md g/p10.md z.md"
    );
    let pages = [
        ("a.md", "---\nweight: 2\n---\n# A"),
        ("b.md", "# B"),
        ("c.md", "---\nsidebar:\n  order: 1\n---\n# C"),
    ];
    assert_eq!(listed(&pages), "c.md a.md b.md");
}

#[test]
fn order_follows_menus_that_unfold_and_links_to_the_next_page() {
    let with_menu = |name: &str, links: &str| {
        let links = links
            .split(' ')
            .map(|it| format!("<li><a href='/docs/{it}'>x</a>"));
        format!(
            "<nav><ul>{}</ul></nav>{}",
            links.collect::<String>(),
            named(name)
        )
    };
    let pages = [
        ("index.html", with_menu("home", "z/ m.html")),
        ("m.html", with_menu("m", "z/ m.html")),
        ("z/index.html", with_menu("z", "z/ z/c z/b m.html")),
        ("z/a.html", named("a")),
        ("z/b.html", named("b")),
        ("z/c.html", named("c")),
    ];
    assert_eq!(
        listed(&pages),
        "index.html m.html z/index.html z/c.html z/b.html z/a.html"
    );

    let before =
        |name: &str, next: &str| format!("<link rel=next href={next}.html>{}", named(name));
    let pages = [
        ("index.html", before("i", "c")),
        ("c.html", before("c", "b")),
        ("b.html", before("b", "index")),
        ("a.html", named("a")),
    ];
    assert_eq!(listed(&pages), "index.html c.html b.html a.html");

    let pages = [
        (
            "SUMMARY.md",
            "# Summary\n[Z](z.md)\n- [B](b.md)\n  - [A](a.md)",
        ),
        ("a.md", "# A"),
        ("b.md", "# B"),
        ("z.md", "# Z"),
    ];
    assert_eq!(listed(&pages), "z.md b.md a.md");
}

#[test]
fn globs_select_by_path_url_or_name_and_leave_the_title() {
    let pages = ["index.html", "g/a.html", "g/b.html", "g/c.html", "h/d.html"]
        .map(|it| (it, named(&it.to_uppercase())));
    let site = generator()
        .include("g/*")
        .exclude("https://*/b.html")
        .exclude("G/C*")
        .pages(pages);
    assert_eq!(site.listed().collect::<Vec<_>>(), ["g/a.html"]);
    assert_eq!(site.index().unwrap().title(), Some("INDEX.HTML"));
}

#[test]
fn twins_and_full_text_are_given_in_memory() {
    let pages = [
        ("a.html", page("", "<h1>A</h1><p>See <a href=b>b</a>.")),
        ("b.md", "---\nx: y\n---\n# B\n```\n".into()),
    ];
    let site = generator().twins(true).full_text(true).pages(pages);
    let [(path, twin)] = site.twins().collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!(path, "a.html.md");
    assert!(
        twin.starts_with(
            "# A\n\nSee [b](https://example.com/docs/b).\n\n<!-- Generated by llms-txt"
        )
    );
    let text = site.full_text().unwrap();
    let split = llms_txt::full::split(&text);
    let read: Vec<_> = split
        .pages()
        .map(|it| (it.title().unwrap().to_owned(), it.text().to_owned()))
        .collect();
    assert_eq!(
        read,
        [
            ("A".into(), "See [b](https://example.com/docs/b).".into()),
            ("B".into(), "```".into())
        ]
    );
}

/// Twins that are published already must still be known as ours.
#[test]
fn the_checksum_of_a_twin_never_changes() {
    let site = generator()
        .twins(true)
        .pages([("a.html", "<h1>Knots and sails</h1>")]);
    let seal = "<!-- Generated by llms-txt, and kept up to date unless edited. Checksum: e3cbd3e0eba30dc2 -->";
    assert_eq!(
        site.twins().next().unwrap().1,
        format!("# Knots and sails\n\n{seal}\n")
    );
}

#[test]
fn any_pages_give_one_clean_index_in_any_order() {
    const PATHS: &[&str] = &[
        "a", "b", "/", "/", "index", "README", "é", " ", "%", "(", "optional", "docs", "1", "-",
        "search", "404",
    ];
    const TEXTS: &[&str] = &[
        "<h1>",
        "</h1>",
        "<title>",
        "</title>",
        "<nav>",
        "<a href=a>",
        "<a rel=next href=b.html>",
        "<p>",
        "# ",
        "\n",
        "\n\n",
        "---\n",
        "title: ",
        "description: \"",
        "a",
        "B c. ",
        " - ",
        "[",
        "](b)",
        "`",
        "*",
        "\\",
        "é",
        "\u{7}",
        "&#0;",
        "<",
        "> ",
        "- ",
        "\r",
        "javascript:",
        "\"\"\"",
        "<link rel=canonical href=a>",
        "<meta http-equiv=refresh content=0;b>",
    ];
    let joined = |pieces, most| {
        prop::collection::vec(prop::sample::select(pieces), 1..most).prop_map(|it| it.concat())
    };
    let extension = prop::sample::select(&[".html", ".md", ".html.md"][..]);
    let path = (joined(PATHS, 4), extension)
        .prop_map(|(path, end)| format!("{}{end}", path.trim_matches('/').replace("//", "/")));
    let mut runner = TestRunner::new(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    });
    let law = |pages: std::collections::BTreeMap<String, String>| {
        let generator = generator().twins(true).full_text(true);
        let site = generator.pages(&pages);
        let doc = site.index().unwrap();
        prop_assert_eq!(&doc, &generator.pages(pages.iter().rev()).index().unwrap());
        prop_assert_eq!(doc.entries().len(), site.listed().count());
        if doc.entries().len() > 0 {
            let found = lint(&doc);
            prop_assert!(
                found.iter().all(|it| it.severity() == Severity::Info),
                "{:?}\n{}",
                found,
                doc.source()
            );
            let text = site.full_text().unwrap();
            prop_assert_eq!(
                llms_txt::full::split(&text).pages().len(),
                doc.entries().len(),
                "{}",
                text
            );
        }
        prop_assert_eq!(&site.update(&doc).unwrap().document, &doc);
        Ok(())
    };
    runner
        .run(
            &prop::collection::btree_map(path, joined(TEXTS, 12), 1..6),
            law,
        )
        .unwrap();
}

#[test]
fn the_links_of_markdown_pages_and_twins_are_absolute_in_the_full_text() {
    let text = "# A\n\nSee [b](b.md#x), ![c](../c.png), [d] and `[e](e.md)`.\n\n[d]: /d\n";
    let pages = [
        ("g/a.md", text),
        ("h/index.html", &named("H")),
        ("h.md", "# H\n\nSee [a](g/a.md).\n"),
    ];
    let full = generator().full_text(true).pages(pages).full_text();
    let full = full.unwrap();
    for part in [
        "See [b](https://example.com/docs/g/b.md#x), ![c](https://example.com/docs/c.png), [d] and `[e](e.md)`.",
        "[d]: https://example.com/d\n",
        "See [a](https://example.com/docs/g/a.md).",
    ] {
        assert!(full.contains(part), "{full}");
    }
}

#[test]
fn a_weight_in_a_menu_gives_way_to_the_pages_own() {
    let site = site(&[
        ("a.md", "---\ntitle: A\nsidebar:\n  order: 2\n---\n"),
        (
            "b.md",
            "---\ntitle: B\nweight: 1\nmenu:\n  weight: 9\n---\n",
        ),
    ]);
    assert_eq!(site.listed().collect::<Vec<_>>(), ["b.md", "a.md"]);
}
