//! What expansion loads.

use llms_txt::check::LinkCheck;
use llms_txt::discover::{Discovery, Index, Method, discover};
use llms_txt::expand::{Context, Expansion, Format, Representation, Warning, expand};
use llms_txt::fetch::{ErrorKind, Options, Request, Response};

use crate::site::{Site, html, index, index_of, redirect, text, url};

const ARTICLE: &str = "<nav><a href=/>Home</a></nav><main><h1>Knots</h1><p>Tie it.</main>";

fn expansion(index: &Index) -> Expansion {
    Expansion::new(index, &Options::new())
}

fn texts(context: &Context) -> Vec<&str> {
    context
        .documents()
        .map(|document| document.text.as_str())
        .collect()
}

fn kinds(context: &Context) -> Vec<ErrorKind> {
    context
        .failures
        .iter()
        .map(|failure| failure.error.kind())
        .collect()
}

/// Answers each URL with its own path.
fn echo(expansion: Expansion) -> Context {
    llms_txt::fetch::run(expansion, &|request: &Request| {
        Ok(text(request.url().path()))
    })
}

#[test]
fn the_body_decides_what_is_binary() {
    let stream = |body: &[u8]| {
        Response::new(200, body).with_headers([("content-type", "application/octet-stream")])
    };
    let site = Site::new([
        ("/a.md", stream(b"# A")),
        ("/b.md", stream(b"\x89PNG\r\n\x1a\n\0\0")),
    ]);
    let context = expand(&index_of(&["a.md", "b.md"]), &site);
    assert_eq!(
        (texts(&context), kinds(&context)),
        (vec!["# A"], vec![ErrorKind::Binary])
    );
}

#[test]
fn markdown_is_asked_for_first() {
    let negotiate = |request: &Request| {
        assert_eq!((request.id(), request.url().path()), (1, "/a.html"));
        let wants = request
            .headers()
            .any(|(name, value)| name == "Accept" && value.starts_with("text/markdown"));
        Ok(if wants { text("# A") } else { html(ARTICLE) })
    };
    assert_eq!(texts(&expand(&index_of(&["/a.html"]), &negotiate)), ["# A"]);
}

#[test]
fn a_meta_refresh_is_followed() {
    let site = Site::new([
        (
            "/old",
            html("<meta http-equiv=refresh content='0;/new.md'>"),
        ),
        ("/new.md", text("New")),
    ]);
    assert_eq!(texts(&expand(&index_of(&["/old"]), &site)), ["New"]);
}

#[test]
fn one_failure_costs_no_other_entry() {
    let site = Site::new([("/a", text("A")), ("/c", text("C"))]);
    let links = [
        "/a",
        "/b",
        "https://[tenant].example.com/x",
        "mailto:a@example.com",
        "/c",
    ];
    let context = expand(&index_of(&links), &site);
    assert_eq!(texts(&context), ["A", "C"]);
    assert_eq!(
        kinds(&context),
        [
            ErrorKind::Absent,
            ErrorKind::InvalidUrl,
            ErrorKind::UnsupportedScheme
        ]
    );
    assert_eq!(
        context.failures[0].to_string(),
        "https://example.com/b: absent (HTTP 404)"
    );
}

#[test]
fn each_identity_is_asked_for_and_included_once() {
    let site = Site::new([
        ("/a?v=1", html(ARTICLE)),
        ("/a.md?v=1", text("Tie it.")),
        ("/b", redirect("/c")),
        ("/c", text("C")),
    ]);
    let context = site.run(expansion(&index_of(&[
        "/a?v=1#one",
        "/a?v=1#two",
        "/a.md?v=1",
    ])));
    assert_eq!(texts(&context), ["Tie it."]);
    assert_eq!(site.asked(), ["/a?v=1", "/a.md?v=1"]);
    let context = site.run(expansion(&index_of(&["/b", "/c"])));
    assert_eq!(texts(&context), ["C"]);
    assert!(matches!(&context.warnings[..], [Warning::SameDocument(it)] if it.link == "/c"));
}

#[test]
fn links_resolve_against_the_final_url_of_the_index() {
    let listing = text("# T\n## D\n- [A](a.md)\n- [B](/guide\\start\\b.md)");
    let site = Site::new([
        ("/llms.txt", redirect("/v2/llms.txt")),
        ("/v2/llms.txt", listing),
    ]);
    let context = echo(expansion(
        &discover("https://example.com", &site)
            .unwrap()
            .index
            .unwrap(),
    ));
    assert_eq!(texts(&context), ["/v2/a.md", "/guide/start/b.md"]);
    let first = context.documents().next().unwrap();
    assert_eq!(
        (first.listing.link.as_str(), first.fetched_url()),
        ("a.md", Some(&url("/v2/a.md")))
    );
    assert_eq!(
        (&first.listing.index_url, first.listing.index_method),
        (&Some(url("/v2/llms.txt")), Some(Method::Root))
    );
}

#[test]
fn html_gives_way_to_an_alternate_then_a_twin_then_its_own_content() {
    let alternate = |href| {
        html(&format!(
            "<link rel=alternate type=text/markdown href={href}>{ARTICLE}"
        ))
    };
    let site = Site::new([
        ("/a.html", alternate("/md/a")),
        ("/md/a", text("A")),
        ("/a.html.md", text("not this")),
        (
            "/b/",
            html(ARTICLE)
                .with_headers([("link", "</md/b>; rel=alternate; type=\"text/markdown\"")]),
        ),
        ("/md/b", text("B")),
        ("/c.html", alternate("/gone.md")),
        ("/c.html.md", html("<p>The shell")),
        ("/c.md", text("Tie it.")),
        ("/d", alternate("/llms.txt")),
        ("/llms.txt", text("# Not this")),
        ("/d.md", text("{\"error\": 404}")),
        ("/d/index.md", redirect("/llms.txt")),
        ("/e.md", html("<div id=app></div>")),
    ]);
    let context = expand(
        &index_of(&["/a.html", "/b/", "/c.html", "/d", "/e.md"]),
        &site,
    );
    assert_eq!(
        texts(&context),
        ["A", "B", "Tie it.", "# Knots\n\nTie it.\n"]
    );
    let chosen = context
        .documents()
        .map(|it| (it.representation, it.fetched_url().unwrap().path()));
    use Representation::*;
    assert!(chosen.eq([
        (Alternate, "/md/a"),
        (Alternate, "/md/b"),
        (Twin, "/c.md"),
        (Converted, "/d")
    ]));
    assert_eq!(kinds(&context), [ErrorKind::NothingToExtract]);
    let own = expansion(&index_of(&["/e.md"]))
        .converter(|html, url| format!("{} {}", url.path(), html.len()));
    assert_eq!(texts(&site.run(own)), ["/e.md 33"]);
}

#[test]
fn markdown_may_open_with_a_tag() {
    let page = "<div align=center><img src=logo.png></div>\n\n# A";
    let site = Site::new([
        ("/a.md", text(page)),
        (
            "/b",
            text("<p>B</p>").with_headers([("content-type", "text/html")]),
        ),
    ]);
    assert_eq!(
        texts(&expand(&index_of(&["/a.md", "/b"]), &site)),
        [page, "B\n"]
    );
    let late = text("Notice: x<html><p>C</html>").with_headers([("content-type", "text/html")]);
    let context = expand(&index_of(&["/c"]), &Site::new([("/c", late)]));
    assert_eq!(texts(&context), ["Notice: x\n\nC\n"]);
}

#[test]
fn nested_indexes_are_followed_to_a_depth_and_never_round() {
    let site = Site::new([
        (
            "/a/llms.txt",
            text("# A\n## D\n- [B](b/llms.txt)\n## Optional\n- [O](o.md)"),
        ),
        (
            "/a/b/llms.txt",
            text("# B\n## D\n- [P](p.md)\n- [Root](/llms.txt)\n- [Up](../llms.txt)\n- [Z](/z.md)"),
        ),
        ("/a/b/p.md", text("P")),
        ("/a/o.md", text("O")),
        ("/z.md", text("Z")),
    ]);
    let run = |depth, optional| {
        let context = site.run(
            expansion(&index_of(&["/a/llms.txt", "/z.md"]))
                .depth(depth)
                .optional(optional),
        );
        let titles: Vec<_> = context
            .documents()
            .map(|it| it.listing.name.as_str())
            .collect();
        (
            titles.join(" "),
            context
                .warnings
                .iter()
                .map(Warning::to_string)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    };
    let cycle = "/llms.txt: a cycle back to the first index, not followed";
    assert_eq!(
        run(2, false),
        ("/a/llms.txt B P /z.md".into(), cycle.into())
    );
    assert_eq!(
        site.asked(),
        ["/a/llms.txt", "/z.md", "/a/b/llms.txt", "/a/b/p.md"]
    );
    assert_eq!(run(9, true).0, "/a/llms.txt B P O /z.md");
    let cut = "b/llms.txt: a nested index, not followed; raise `depth` for its entries";
    assert_eq!(run(1, false), ("/a/llms.txt B /z.md".into(), cut.into()));
    assert_eq!(run(0, false).0, "/a/llms.txt /z.md");
}

#[test]
fn a_full_text_is_one_finished_document() {
    let full = "# Full\n\n## Docs\n\n- [A](/a.md)\n";
    let site = Site::new([("/llms-full.txt", text(full))]);
    assert_eq!(
        texts(&site.run(expansion(&index_of(&["/llms-full.txt"])).depth(3))),
        [full]
    );
    let context = expand(&index(full).at(&url("/llms-full.txt")), &site);
    assert_eq!(texts(&context), [full]);
    assert_eq!(context.display(Format::Markdown).to_string(), full);
    assert_eq!(site.asked(), ["/llms-full.txt"]);
}

#[test]
fn sections_and_entries_can_be_selected() {
    let index = index("# T\n## A\n- [1](/1)\n- [2](/2)\n## Optional\n- [3](/3)\n## B\n- [4](/4)");
    let all = || expansion(&index);
    assert_eq!(texts(&echo(all())), ["/1", "/2", "/4"]);
    assert_eq!(texts(&echo(all().optional(true))), ["/1", "/2", "/3", "/4"]);
    assert_eq!(
        texts(&echo(all().section("B").section("Optional"))),
        ["/3", "/4"]
    );
    let context = echo(all().filter(|entry| entry.name() != "2"));
    assert_eq!(
        (texts(&context), context.sections[0].size()),
        (vec!["/1", "/4"], 2)
    );
}

#[test]
fn entries_past_the_limit_are_counted() {
    let index = index_of(&["/1", "/1#again", "/2", "/3", "/4"]);
    let context = echo(Expansion::new(&index, &Options::new().max_entries(2)));
    assert_eq!((texts(&context), context.over_limit), (vec!["/1", "/2"], 2));
}

#[test]
fn a_malformed_link_is_a_warning() {
    let context = echo(expansion(&index("# T\n## D\n- [A](/a.md\n- [B](/b.md)")));
    assert_eq!(texts(&context), ["/b.md"]);
    assert!(matches!(
        context.warnings[..],
        [Warning::MalformedLink { line: 3, .. }]
    ));
}

#[test]
fn markdown_may_open_with_the_tags_of_a_head() {
    let markdown = |body| text(body).with_headers([("Content-Type", "text/markdown")]);
    let bodies = [
        "<head><title>A</title></head>\n\n# A\n",
        "<Meta of={B} />\n\n# B\n",
        "<title>C</title>\n\n# C\n",
    ];
    let site = Site::new([
        ("/a.md", text(bodies[0])),
        ("/b.mdx", text(bodies[1])),
        ("/c", markdown(bodies[2])),
        ("/d.md", html(ARTICLE)),
    ]);
    let context = expand(&index_of(&["/a.md", "/b.mdx", "/c", "/d.md"]), &site);
    assert_eq!(texts(&context)[..3], bodies);
    assert!(texts(&context)[3].starts_with("# Knots"));
}

#[test]
fn a_full_text_stays_one_document_after_a_redirect() {
    let full = "# T\n## D\n- [A](/a.md)\n";
    let site = Site::new([
        ("/llms-full.txt", redirect("/blob/abc.txt")),
        ("/blob/abc.txt", text(full)),
    ]);
    let found = site.run(Discovery::exact(&url("/llms-full.txt"), &Options::new()));
    assert_eq!(texts(&expand(&found.into_index().unwrap(), &site)), [full]);
}

#[test]
fn a_name_or_note_that_repeats_the_link_loses_its_credentials() {
    let link = "https://me:secret@example.com/a.md";
    let listed = index(&format!(
        "# T\n## D\n- [See {link} now]({link}): Or https://me:secret@example.com/b, ask a@b.c"
    ));
    let context = echo(expansion(&listed));
    let listing = &context.documents().next().unwrap().listing;
    assert_eq!(listing.name, "See https://example.com/a.md now");
    assert_eq!(
        listing.notes.as_deref(),
        Some("Or https://example.com/b, ask a@b.c")
    );
}

#[test]
fn a_repeated_url_past_the_limit_counts_once() {
    let (index, options) = (
        index_of(&["/1", "/2", "/2#a", "/2", "/3"]),
        Options::new().max_entries(1),
    );
    assert_eq!(echo(Expansion::new(&index, &options)).over_limit, 2);
    assert_eq!(
        Site::default()
            .run(LinkCheck::new(&index, &options))
            .over_limit,
        2
    );
}

#[test]
fn a_page_that_says_not_found_is_absent_whatever_its_status() {
    let long = format!("# 404\n\n{}", "All about this status.\n".repeat(200));
    let site = Site::new([
        (
            "/docs/llms.txt",
            text("# Page Not Found\n\nIt may have moved."),
        ),
        (
            "/llms.txt",
            text("# T\n## D\n- [A](/a)\n- [B](/a.md)\n- [C](/c)\n- [D](/d)\n- [E](/e)\n- [F](/f)"),
        ),
        ("/a", html(ARTICLE)),
        ("/a.md", text("# Page Not Found\n\nTry [the start](/).")),
        (
            "/c",
            html("<title>Site</title><h1>404 - Not found</h1><p>Sorry."),
        ),
        ("/d", html("<title>404</title><p>Sorry.")),
        ("/e", text(&long)),
        ("/f", text("# Module not found\n")),
    ]);
    let index = discover(url("/docs/").as_str(), &site)
        .unwrap()
        .into_index()
        .unwrap();
    let context = expand(&index, &site);
    assert!(texts(&context)[0].starts_with("# Knots"));
    assert_eq!(texts(&context)[1..], [&long, "# Module not found\n"]);
    assert_eq!(kinds(&context), [ErrorKind::Absent; 3]);
}

#[test]
fn headers_go_to_the_start_whatever_the_order_of_calls() {
    let new = || {
        Index::new(
            llms_txt::parse("# T\nAbout\n## D\n- [A](a.md)\n- [B](https://example.org/b.md)")
                .unwrap(),
        )
    };
    let (place, start) = (url("/llms.txt"), url("https://example.org/"));
    for index in [
        new().at(&place).reached_from(&start),
        new().reached_from(&start).at(&place),
    ] {
        let site = Site::default();
        let context = site.run(Expansion::new(
            &index,
            &Options::new().header("X-Key", "k").unwrap(),
        ));
        let has_key = |request: &Request| request.headers().any(|(name, _)| name == "X-Key");
        assert!(site.requests().iter().map(has_key).eq([false, true]));
        assert_eq!(context.details(), "About");
    }
}
