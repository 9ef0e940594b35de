//! Discovery.

use llms_txt::discover::{Discovered, Discovery, Method, Sought};
use llms_txt::fetch::{ErrorKind, Fetch, Machine, Options, Response, Step};

use crate::site::{ORIGIN, Site, html, redirect, text, url};

fn search(site: &Site, start: &str) -> Discovered {
    site.run(Discovery::new(&url(start), &Options::new()))
}

fn winner(site: &Site, start: &str) -> (String, Method) {
    let index = search(site, start).into_index().unwrap();
    (
        index.url().unwrap().as_str().replace(ORIGIN, ""),
        index.method().unwrap(),
    )
}

/// The places of the spec where an index was sought, and why each failed.
fn tried(found: &Discovered) -> Vec<(&str, Option<ErrorKind>)> {
    let places = (found.attempts.iter())
        .filter(|it| matches!(it.sought, Sought::Index(method) if method != Method::WellKnown));
    places
        .map(|it| (it.url.path(), it.error.as_ref().map(|error| error.kind())))
        .collect()
}

#[test]
fn an_html_shell_is_passed_over() {
    let site = Site::new([
        ("/docs/llms.txt", html("<pre>\n# Shell\n</pre>")),
        ("/llms.txt", text("# Real")),
    ]);
    assert_eq!(
        tried(&search(&site, "/docs/a")),
        [
            ("/docs/a/llms.txt", Some(ErrorKind::Absent)),
            ("/docs/llms.txt", Some(ErrorKind::Html)),
            ("/llms.txt", None)
        ]
    );
    assert_eq!(winner(&site, "/docs/a"), ("/llms.txt".into(), Method::Root));
}

#[test]
fn the_most_specific_index_wins() {
    let site = Site::new(
        ["/llms.txt", "/docs/llms.txt", "/v1.2/llms.txt"]
            .map(|link| (link, text("# T\n- [A](a.md)"))),
    );
    for start in [
        "/docs/guide/a",
        "/docs",
        "/docs/",
        "/docs/a.html?q=/x#y",
        "/docs/llms-full.txt",
        "/docs/a/llms.txt",
    ] {
        assert_eq!(
            winner(&site, start),
            ("/docs/llms.txt".into(), Method::Directory),
            "{start}"
        );
    }
    assert_eq!(winner(&site, "/v1.2").0, "/v1.2/llms.txt");
    assert_eq!(
        winner(&site, "/docs/llms.txt"),
        ("/docs/llms.txt".into(), Method::Direct)
    );
    assert!(!site.asked().contains(&"/docs/a.html/llms.txt".into()));
}

#[test]
fn a_redirect_to_a_welcome_page_is_no_index() {
    let welcome = "https://www.example.net/welcome";
    let site = Site::new([
        ("/llms.txt", redirect(welcome)),
        (welcome, html("<h1>Welcome")),
    ]);
    assert_eq!(
        search(&site, "/llms.txt")
            .into_index()
            .unwrap_err()
            .to_string(),
        "no llms.txt found; tried:\n  \
         https://example.com/llms.txt -> https://www.example.net/welcome: HTML where an index was expected\n  \
         https://example.com/llms-full.txt: absent (HTTP 404)"
    );
}

#[test]
fn describedby_counts_only_if_it_looks_like_an_index() {
    let elements = "<link rel=llms-txt href=/e/llms.txt><base href=/d/>\
                    <link rel=describedby href=/meta.jsonld><link rel='x DescribedBy' href=llms.txt>";
    let header = |value| [("Link", value)];
    let site = Site::new([
        (
            "/element",
            html(elements).with_headers(header("</e/llms.txt>; rel=describedby")),
        ),
        (
            "/header",
            text("").with_headers(header(
                "</meta.jsonld>; rel=describedby, </d/llms.txt>; rel=\"describedby\"",
            )),
        ),
        (
            "/typed",
            html("<link rel=describedby type='text/markdown; charset=utf-8' href=/about.md>"),
        ),
        (
            "/named",
            html(
                "<link rel=describedby type=text/markdown href=/d/llms-full.txt><link rel=llms-txt href=/about.md>",
            ),
        ),
        ("/d/llms.txt", text("# D")),
        ("/d/llms-full.txt", text("# Full")),
        ("/e/llms.txt", text("# E")),
        ("/about.md", text("# About")),
        ("/llms.txt", text("# Root")),
    ]);
    assert_eq!(
        winner(&site, "/element"),
        ("/d/llms.txt".into(), Method::LinkElement)
    );
    assert_eq!(
        winner(&site, "/header"),
        ("/d/llms.txt".into(), Method::LinkHeader)
    );
    assert_eq!(winner(&site, "/typed").0, "/about.md");
    assert_eq!(winner(&site, "/named").0, "/about.md");
    assert!(!site.asked().contains(&"/meta.jsonld".into()));
}

#[test]
fn the_walk_starts_where_the_page_ends_up() {
    let site = Site::new([
        ("/old/a", redirect("/new/a.html")),
        ("/new/a.html", html("")),
        ("/old/llms.txt", text("# Old")),
        ("/new/llms.txt", text("# New")),
    ]);
    assert_eq!(winner(&site, "/old/a").0, "/new/llms.txt");
}

#[test]
fn refusals_and_timeouts_are_not_absence() {
    let site = Site::new([("/llms.txt", Response::new(403, ""))])
        .then("/llms.txt", Err(ErrorKind::TimedOut.into()));
    assert_eq!(
        tried(&search(&site, "/")),
        [("/llms.txt", Some(ErrorKind::Refused))]
    );
    assert_eq!(
        tried(&search(&site, "/")),
        [("/llms.txt", Some(ErrorKind::TimedOut))]
    );
}

#[test]
fn the_content_type_does_not_matter() {
    for claim in [
        "text/plain",
        "text/html",
        "application/octet-stream",
        "text/plain; charset=latin1",
    ] {
        let site = Site::new([(
            "/llms.txt",
            text("# Café 凧").with_headers([("Content-Type", claim)]),
        )]);
        assert_eq!(
            search(&site, "/").index.unwrap().document().title(),
            Some("Café 凧")
        );
    }
}

#[test]
fn json_robots_and_prose_never_win() {
    for body in [
        "{\"error\":\n\"# no\"}",
        "# robots\nUser-agent: *\nSitemap: https://example.com/s.xml",
        "Some prose.",
    ] {
        let found = search(&Site::new([("/llms.txt", text(body))]), "/");
        assert_eq!(
            tried(&found),
            [("/llms.txt", Some(ErrorKind::NotAnIndex))],
            "{body}"
        );
    }
}

#[test]
fn a_list_without_a_title_is_the_last_resort() {
    let list = || text("- [A](a.md)");
    let site = Site::new([("/a/b/llms.txt", list()), ("/a/llms.txt", list())]);
    assert_eq!(winner(&site, "/a/b/").0, "/a/b/llms.txt");
    let site = site.then("/llms.txt", Ok(text("# Root")));
    assert_eq!(winner(&site, "/a/b/").0, "/llms.txt");
    assert_eq!(
        tried(&search(&site, "/a/")),
        [
            ("/a/llms.txt", Some(ErrorKind::NotAnIndex)),
            ("/llms.txt", None)
        ]
    );
}

#[test]
fn the_root_has_a_place_among_twelve() {
    let site = Site::new([("/llms.txt", text("# Root\n- [A](a.md)"))]);
    let found = search(&site, &"/d".repeat(30));
    // The twelfth place is `/.well-known/llms.txt`.
    assert_eq!(
        (tried(&found).len(), tried(&found)[10]),
        (11, ("/llms.txt", None))
    );
    assert_eq!(site.asked().len(), 1 + 11 + 1);
}

#[test]
fn the_full_text_is_the_siblings_or_the_roots() {
    let full = |site: &Site| search(site, "/docs/").full_text.map(|file| file.text);
    let site = Site::new([
        ("/llms-full.txt", text("Root")),
        ("/docs/llms-full.txt", html("")),
    ]);
    assert_eq!(full(&site).unwrap(), "Root");
    assert_eq!(
        full(&site.then("/docs/llms.txt", Ok(text("# T")))).unwrap(),
        "Root"
    );
    let routes = ["/llms-full.txt", "/docs/llms-full.txt", "/docs/llms.txt"];
    let site = Site::new(routes.map(|link| (link, text(&format!("# {link}\n- [A](a.md)")))));
    let found = site.run(Discovery::new(&url("/docs/"), &Options::new()).full_text(false));
    assert!(found.full_text.is_none() && !site.asked().concat().contains("full"));
    assert!(full(&site).unwrap().starts_with("# /docs/llms-full.txt"));
}

#[test]
fn four_directories_take_three_round_trips() {
    let site = Site::new([
        ("/a/b/c/d/page", html("")),
        ("/llms.txt", text("# Root\n- [A](a.md)")),
    ]);
    let mut discovery = Discovery::new(&url("/a/b/c/d/page"), &Options::new());
    let mut trips = Vec::new();
    loop {
        let mut batch = Vec::new();
        while let Step::Fetch(request) = discovery.step() {
            batch.push(request);
        }
        if batch.is_empty() {
            break;
        }
        trips.push(batch.len());
        batch
            .iter()
            .for_each(|request| discovery.receive(request.id(), site.fetch(request)));
    }
    assert_eq!(trips, [3, 3, 2]);
    assert!(discovery.finish().index.is_some());
}

#[test]
fn a_private_start_url_is_denied() {
    let site = Site::default();
    let found = search(&site, "http://127.0.0.1/a/");
    assert_eq!(
        tried(&found),
        ["/a/llms.txt", "/llms.txt"].map(|path| (path, Some(ErrorKind::Denied)))
    );
    assert!(site.asked().is_empty());
}

#[test]
fn a_start_url_of_very_many_segments_still_reaches_the_root() {
    let site = Site::new([("/llms.txt", text("# T"))]);
    let start = std::time::Instant::now();
    assert_eq!(
        winner(&site, &"/a".repeat(100_000)),
        ("/llms.txt".into(), Method::Root)
    );
    assert!(start.elapsed().as_secs() < 10);
}
