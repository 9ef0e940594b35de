//! The link check.

use llms_txt::check::{Checked, LinkCheck, check_links};
use llms_txt::discover::Index;
use llms_txt::fetch::{self, Error, ErrorKind, Folder, Options, Response};

use crate::scratch::scratch;
use crate::site::{Site, html, index, index_of, redirect, text, url};

fn findings(index: &Index, checked: &Checked) -> Vec<String> {
    let source = index.document().source();
    checked
        .diagnostics
        .iter()
        .map(|it| format!("{} {}", it.code(), &source[it.span()]))
        .collect()
}

#[test]
fn each_answer_has_its_finding() {
    let site = Site::new([
        ("/403", Response::new(403, "")),
        (
            "/429",
            Response::new(429, "").with_headers([("Retry-After", "1")]),
        ),
        ("/429", text("A")),
        ("/500", Response::new(500, "")),
        (
            "/a.txt",
            text("# A").with_headers([("Content-Type", "text/markdown")]),
        ),
        ("/a.png", Response::new(200, [0xFF, 0])),
        ("/moved", redirect("/a.txt")),
        ("/page", html("<p>Text")),
    ]);
    let site = (site.then("/slow", Err(ErrorKind::TimedOut.into())))
        .then("/huge", Err(ErrorKind::TooLarge.into()))
        .then("/down", Err(Error::transport("no route")));
    let index = index_of(&[
        "/403",
        "/429",
        "/404",
        "/500",
        "/a.txt",
        "/a.png",
        "/moved",
        "/page",
        "/slow",
        "/huge",
        "/down",
        "http://10.0.0.1/",
        "mailto:a",
    ]);
    let checked = site.run(LinkCheck::new(&index, &Options::new().max_total_bytes(1)));
    assert_eq!(
        findings(&index, &checked),
        [
            "unverified-link /403",
            "broken-link /404",
            "broken-link /500",
            "redirected-link /moved",
            "html-link /page",
            "unverified-link /slow",
            "broken-link /down",
            "unverified-link http://10.0.0.1/"
        ]
    );
    assert_eq!(
        checked.diagnostics[1].message(),
        "this link is broken: absent (HTTP 404); correct or remove it"
    );
}

#[test]
fn prose_and_optional_are_checked_with_one_request_for_each_url() {
    let site = Site::new([("/page", html(""))]);
    let index = index(
        "# T\nSee [it](/gone#a), [this](/page) and [that](#docs).\n## Optional\n- [A](/gone#b)",
    );
    assert_eq!(
        findings(&index, &check_links(&index, &site)),
        ["broken-link /gone#a", "broken-link /gone#b"]
    );
    assert_eq!(site.asked().len(), 2);
    assert_eq!(
        site.run(LinkCheck::new(&index, &Options::new().max_entries(1)))
            .over_limit,
        1
    );
}

#[test]
fn a_build_folder_is_checked_without_requests() {
    let root = scratch(
        "check-build",
        &[
            ("a.md", "A"),
            ("b.pdf", ""),
            ("c/index.html", "<p>C"),
            ("d.html", "<p>D"),
        ],
    );
    let index = index_of(&[
        "a.md",
        "b.pdf",
        "c/",
        "d",
        "https://example.com/gone.md",
        "https://other.example/",
    ]);
    let no_web = |request: &fetch::Request| panic!("{request:?}");
    let fetcher = Folder::new(root).at(&url("/")).or(&no_web);
    let checked = fetch::run(
        LinkCheck::new(&index, &Options::new()).own_links_only(true),
        &fetcher,
    );
    assert_eq!(
        findings(&index, &checked),
        [
            "html-link c/",
            "html-link d",
            "broken-link https://example.com/gone.md"
        ]
    );
    assert_eq!(checked.foreign, 1);
}
