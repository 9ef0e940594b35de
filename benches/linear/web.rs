//! The entry points that take a URL, a header or a fetched page.

use std::hint::black_box;
use std::io;

use llms_txt::check::LinkCheck;
use llms_txt::discover::{Discovery, Index};
use llms_txt::expand::{Expansion, Format};
use llms_txt::fetch::{Options, Request, Response, run_serial};
use llms_txt::get::Get;
use llms_txt::{Url, parse_lenient};

use crate::{case, repeat, series};

/// What comes first, and what is repeated after it.
const URLS: [(&str, &str); 7] = [
    ("", "a/"),
    ("", "a/../"),
    ("", "%2e%2e/"),
    ("?", "é"),
    ("//", "@:"),
    ("//", "é."),
    ("//", "0"),
];

const HEADERS: [(&str, &str); 5] = [
    ("", "<"),
    ("<a>", ";"),
    ("<a>;rel=\"", "\\\""),
    ("", "<a>;rel=describedby,"),
    ("", "<//[/llms.txt>;rel=llms-txt,"),
];

const PAGES: [(&str, &str); 18] = [
    ("", "<"),
    ("", "<doc>"),
    ("", "<!--"),
    ("", "<!--\n"),
    ("", "<!---->"),
    ("", "<!---->\n"),
    ("", "<!----> a\n"),
    ("", "\r"),
    ("", "![](data:image/) a"),
    ("", "![](data:image/) "),
    ("data:image/", "<img src='"),
    ("data:image/", "[](a"),
    ("", "[a]: b\n"),
    ("", "[a](some/page.md) "),
    ("", "<pre>\n"),
    ("", "> ```\n"),
    ("", "- ```\n"),
    ("[a](", "&"),
];

const JUDGED: [(&str, &str); 6] = [
    ("# ", "a | "),
    ("# ", "凧"),
    ("", "]("),
    ("", "<input type=password>"),
    ("<script>", "<a>\n# a\n"),
    (
        "",
        "<link rel=alternate type=text/markdown hreflang=de href=a.md>",
    ),
];

pub fn run() {
    let url = Url::parse("https://example.com/a/b").expect("a URL");
    let index = |text: &str| Index::new(parse_lenient(text).expect("an index")).at(&url);
    let shapes = |entry_point, shapes: &[(&str, &str)], work: &(dyn Fn(&str) + Sync)| {
        for (start, unit) in shapes {
            let shape = format!("{start}{unit}…").escape_debug().to_string();
            case(
                entry_point,
                &shape,
                |size| format!("{start}{}", repeat(unit, size)),
                work,
            );
        }
    };
    let expand = |index: &Index, page: &str| {
        let expansion = Expansion::new(index, &Options::new())
            .source_urls(true)
            .depth(usize::MAX);
        let mut context = run_serial(expansion, &|_: &Request| Ok(Response::new(200, page)));
        for format in [Format::Ctx, Format::Xml, Format::Markdown] {
            black_box(context.fit(format, usize::MAX)).expect("no limit");
            context.write(format, io::sink()).expect("a sink");
        }
    };
    shapes("Url::join", &URLS, &|reference| {
        drop(black_box(url.join(reference)))
    });
    shapes("discover, Link header", &HEADERS, &|header| {
        let fetcher = |_: &Request| Ok(Response::new(200, "").with_headers([("link", header)]));
        black_box(run_serial(Discovery::new(&url, &Options::new()), &fetcher));
    });
    let one_link = index("- [A](a.md)");
    shapes("expand, page", &PAGES, &|page| expand(&one_link, page));
    // Every address gives the page, so it is judged, compared with its twin and found a catch-all.
    shapes("get", &JUDGED, &|body| {
        let fetcher = |request: &Request| {
            let start = if request.url().path().ends_with(".md") {
                ""
            } else {
                "<html>"
            };
            Ok(Response::new(200, [start, body].concat()))
        };
        drop(black_box(run_serial(
            Get::new(&url, &Options::new()),
            &fetcher,
        )));
    });
    let backticks = |size| series(size, |length| "`".repeat(length + 1) + " <a> ");
    case("expand, page", "growing backtick runs", backticks, |page| {
        expand(&one_link, page)
    });
    for (shape, line) in [
        (
            "one URL many times",
            (|_| "- [A](a.md)\n".to_owned()) as fn(usize) -> String,
        ),
        ("different URLs", |number| format!("- [A]({number}.md)\n")),
        ("different sections", |number| {
            format!("## S{number}\n<s{number}>\n")
        }),
        ("malformed links", |_| "- [A](a.md\n".to_owned()),
    ] {
        let make = |size| series(size, line);
        case("expand, index", shape, make, |text| {
            expand(&index(text), "A")
        });
        case("check_links", shape, make, |text| {
            let fetcher = |_: &Request| Ok(Response::new(404, ""));
            black_box(run_serial(
                LinkCheck::new(&index(text), &Options::new()),
                &fetcher,
            ));
        });
    }
}
