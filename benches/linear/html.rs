//! The entry points that take a web page, a page's URL or a collection.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use llms_txt::collection::{Export, OnCollision, import};
use llms_txt::expand::{Expansion, html_to_markdown};
use llms_txt::fetch::{Folder, Options, run_serial};
use llms_txt::{Url, find_candidates_from, parse_lenient};

use crate::{case, repeat, series};

/// What comes first, and what is repeated after it.
const PAGES: [(&str, &str); 45] = [
    ("", "<"),
    ("", "<div>a"),
    ("", "<p>a"),
    ("", "<b></i>"),
    ("", "<a href=a>a<p>"),
    ("", "<ul><li>a"),
    ("", "<blockquote>a<br>"),
    ("", "<table><tr><td>a<td>"),
    ("", "<h1><b>a"),
    ("", "<article><header>a"),
    ("", "<span><pre>a</pre>"),
    ("", "<a href=#a><b>"),
    ("", "<code><div>"),
    ("", "<math><mfrac>a"),
    ("", "<aside>a"),
    ("", "&"),
    ("", "&amp"),
    ("", "-"),
    ("", "1"),
    ("", "a  "),
    ("<!--", "->"),
    ("<script><!--", "<script>"),
    ("<a", " a=b"),
    ("<div class='", "a-b "),
    ("<pre>", "`"),
    ("<pre>", "<div></div>"),
    ("<table><tr>", "<td>a"),
    ("<table><td>a<td>b", "<tr><td colspan=999 rowspan=9>"),
    ("<a href='", "&("),
    ("<table><td>a<td>b", "a<br>"),
    ("", "<video><p>a"),
    ("", "<nav><p>a"),
    ("", "<iframe>a"),
    ("", "<label>a</label>"),
    (
        "<div class=tabs>",
        "<div><label>a</label><label>b</label></div><p>a</p>",
    ),
    ("", "<div class=note><h2>a</h2>"),
    ("", "<span class=a>ab</span><span>cd</span>"),
    ("", "<div class=share><p>a.</p></div>"),
    ("", "<template id=B:1></template><div hidden id=S:1>"),
    ("<pre>", "<div class=add>a</div>"),
    ("", "$ "),
    ("", "\\("),
    ("", "&nope;$"),
    ("", "<sup>a"),
    ("<a", " ="),
];

pub fn run() {
    pages();
    candidates();
    collections();
}

fn pages() {
    let base = Url::parse("https://example.com/docs/").unwrap();
    let convert = |html: &str| drop(black_box(html_to_markdown(html, Some(&base))));
    let page = |shape: &str, make: &dyn Fn(usize) -> String| {
        case("html_to_markdown", shape, make, convert)
    };
    for (first, unit) in PAGES {
        page(&format!("{first}…{unit}"), &|size| {
            format!("{first}{}'>", repeat(unit, size))
        });
    }
    for (shape, open, close, unit) in [
        (
            "long base, many links",
            "<base href='/",
            "/'>",
            "<a href=a>a</a>",
        ),
        ("long link, many blocks", "<a href='", "'>", "<p>a"),
        (
            "long wrapper, many samples",
            "<div class='",
            "'>",
            "<pre>a</pre>",
        ),
        (
            "long class, many siblings",
            "<div class='",
            "'><h1>a</h1></div>",
            "<div class=b>b</div>",
        ),
        ("long list tag, many items", "<ol class='", "'>", "<li>a"),
    ] {
        page(shape, &|size| {
            [open, &repeat("a", size / 2), close, &repeat(unit, size / 2)].concat()
        });
    }
}

/// The first line is the page's URL, which is also the index's.
fn candidates() {
    let find = |text: &str| {
        let (page, index) = text.split_once('\n').unwrap();
        let doc = parse_lenient(index).unwrap();
        black_box(find_candidates_from(page, &doc, &Url::parse(page).unwrap()));
    };
    let index = |shape: &str, long_page: bool, url: fn(usize) -> String| {
        let make = |size: usize| {
            let path = if long_page {
                repeat("/a", size / 2)
            } else {
                "/a".into()
            };
            format!(
                "https://example.com{path}\n{}",
                series(size, |n| format!("- [a]({})\n", url(n)))
            )
        };
        case("find_candidates", shape, make, find);
    };
    index("one URL, again and again", false, |_| "/a".into());
    index("every entry matches", false, |n| format!("/a/{n}"));
    index("a host for each entry", false, |n| {
        format!("https://h{n}.example.com/a")
    });
    index("dot segments", false, |n| format!("a/../{n}"));
    index("long page URL", true, |n| {
        format!("https://example.com/a?{n}")
    });
}

/// Each case puts its text into one file of a small folder.
fn collections() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("linear");
    let open = |file: &str, text: &str| {
        let _ = fs::remove_dir_all(&root);
        fs::create_dir_all(&root).unwrap();
        for (file, text) in [
            ("llms.txt", "- [a](a.md)"),
            ("a.md", &"a".repeat(text.len())),
            (file, text),
        ] {
            fs::write(root.join(file), text).unwrap();
        }
        import(&root, &Options::new()).unwrap()
    };
    let file = |shape: &str, file: &str, line: fn(usize) -> String| {
        case(
            "import",
            shape,
            |size| series(size, line),
            |text| drop(black_box(open(file, text))),
        );
    };
    file("one entry, again and again", "llms.txt", |_| {
        "- [a](a.md)\n".into()
    });
    file("missing files", "llms.txt", |n| format!("- [a]({n}.md)\n"));
    file("references", "llms.txt", |n| {
        format!("- [a](https://example.com/{n})\n")
    });
    file("checksums of one large file", "checksums.sha256", |n| {
        format!("{n:064}  {n}/../a.md\n")
    });
    file("checksums of missing files", "checksums.sha256", |n| {
        format!("{n:064}  {n}\n")
    });
    let manifest = |shape: &str, list: &str, record: fn(usize) -> String| {
        let start = format!(r#"{{"format": "llms-txt-collection", "{list}": ["#);
        case(
            "import",
            shape,
            |size| format!("{start}{}0]}}", series(size, record)),
            |text| drop(black_box(open("manifest.json", text))),
        );
    };
    manifest("a manifest of nested arrays", "x", |_| "[".into());
    manifest("a manifest of numbers", "sources", |_| "0,".into());
    manifest("a manifest of missing documents", "sources", |n| {
        format!(r#"{{"kind": "document", "path": "documents/{n}.md", "link": "{n}"}},"#)
    });
    manifest("a manifest of failures", "unavailable", |n| {
        format!(r#"{{"link": "{n}"}},"#)
    });
    let export = |text: &str| {
        let export = Export::new(Expansion::new(&open("a.md", text).index, &Options::new()));
        run_serial(export, &Folder::new(&root))
            .write(&root, OnCollision::Fail)
            .unwrap();
    };
    case(
        "export",
        "one image, again and again",
        |size| repeat("![](a.png)", size),
        export,
    );
    case(
        "export",
        "many images",
        |size| series(size, |n| format!("<img src={n}.png>")),
        export,
    );
}
