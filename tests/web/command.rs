//! `find`, `discover`, `ctx`, `lint --check-links` and URL sources.

use std::fs;
use std::path::Path;

use crate::run::{Ran, run_in};
use crate::scratch::scratch;
use crate::server::serve;

pub fn run(line: &str) -> Ran {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), line)
}

fn docs() -> String {
    serve(|exchange| match exchange.path() {
        "/docs/llms.txt" => exchange.reply(
            200,
            "",
            "# Docs\n## Guides\n- [A](a.md)\n- [Gone](gone.md)\n",
        ),
        "/docs/a.md" => exchange.reply(200, "", "See [B](b.md).\n"),
        "/shell.txt" => exchange.reply(200, "", "<!doctype html>"),
        _ => exchange.reply(404, "", "Not found"),
    })
}

#[test]
fn discover_prints_the_index_or_every_attempt() {
    let origin = docs();
    assert_eq!(
        run(&format!("discover {origin}/docs/a")).out,
        format!("{origin}/docs/llms.txt\n")
    );
    insta::assert_snapshot!(run(&format!("discover {origin}/docs/a.md --json")).out.replace(&origin, ""), @r#"
    {
      "url": "/docs/llms.txt",
      "method": "directory",
      "title": "Docs",
      "full_url": null,
      "attempts": [
        {"url": "/docs/a.md", "sought": "page", "error": null},
        {"url": "/docs/llms.txt", "sought": "directory", "error": null},
        {"url": "/docs/llms-full.txt", "sought": "full-text", "error": "/docs/llms-full.txt: absent (HTTP 404)"},
        {"url": "/llms-full.txt", "sought": "full-text", "error": "/llms-full.txt: absent (HTTP 404)"}
      ]
    }
    "#);
    let none = run(&format!("discover {origin}/x.html"));
    assert_eq!((none.code, none.out.as_str()), (1, ""));
    assert!(
        none.err
            .ends_with(&format!("{origin}/llms.txt: absent (HTTP 404)\n")),
        "{}",
        none.err
    );
}

#[test]
fn find_matches_or_guesses() {
    let origin = docs();
    assert_eq!(
        run(&format!("find {origin}/docs/a.html")).out,
        format!("{origin}/docs/a.md\n")
    );
    assert_eq!(
        run(&format!("find {origin}/x.html"))
            .out
            .replace(&origin, ""),
        "/x.html.md\n/x.md\n"
    );
    let offline = run(
        "find https://example.com/k/knots --index examples/site --base-url https://example.com/k",
    );
    assert_eq!(offline.out, "https://example.com/k/knots.md\n");
}

#[test]
fn a_source_may_be_an_index_or_a_page() {
    let origin = docs();
    for path in ["/docs/llms.txt", "/docs/a"] {
        assert!(
            run(&format!("parse {origin}{path}"))
                .out
                .contains("\"title\": \"Docs\"")
        );
    }
    let shell = run(&format!("ctx {origin}/shell.txt"));
    assert!(shell.code == 1 && shell.err.contains("HTML where an index was expected"));
}

#[test]
fn ctx_lists_failures_and_exits_by_them() {
    let origin = docs();
    let ran = run(&format!("ctx {origin}/docs/ --urls --n_workers 0"));
    assert_eq!(
        ran.out.replace(&origin, ""),
        "<project title=\"Docs\"><guides><doc title=\"A\" url=\"/docs/a.md\">See [B](/docs/b.md).</doc></guides></project>\n"
    );
    assert_eq!(
        (ran.code, ran.err),
        (
            0,
            format!(
                "llms-txt: {origin}/docs/gone.md: absent (HTTP 404)\nllms-txt: 1 document loaded, 1 failed\n"
            )
        )
    );
    assert_eq!(run(&format!("ctx {origin}/docs/ --strict")).code, 1);
}

#[test]
fn a_private_origin_in_a_file_needs_the_flag() {
    let origin = docs();
    let folder = scratch(
        "command-private",
        &[("llms.txt", &format!("# T\n## D\n- [A]({origin}/docs/a.md)"))],
    );
    let denied = run_in(&folder, "ctx llms.txt");
    assert!(
        denied.code == 1
            && denied
                .err
                .contains(&format!("--allow-origin {origin} would")),
        "{}",
        denied.err
    );
    assert!(
        run_in(&folder, &format!("ctx llms.txt --allow-origin {origin}"))
            .out
            .contains("See [B]")
    );
}

#[test]
fn only_a_folder_or_a_flag_permits_local_documents() {
    let whole = run("ctx examples/site --optional True");
    assert_eq!((whole.code, whole.out.matches("<doc ").count()), (0, 3));
    assert_eq!(
        run("ctx examples/site/llms.txt --local examples/site --optional").out,
        whole.out
    );
    let file = run("ctx examples/site/llms.txt");
    assert!(file.code == 1 && !file.out.contains("<doc ") && file.err.contains("--local"));
}

#[test]
fn a_local_site_falls_through_to_the_deployed_one() {
    let folder = scratch(
        "command-local",
        &[
            ("llms.txt", "# T\n## D\n- [A](a.md)\n- [New](/docs/new.md)"),
            ("new.md", "New"),
        ],
    );
    let ran = run_in(
        &folder,
        &format!("ctx . --base-url {}/docs --strict", docs()),
    );
    assert!(
        ran.code == 0
            && ran
                .out
                .contains("See [B](b.md).</doc><doc title=\"New\">New"),
        "{}",
        ran.err
    );
}

#[test]
fn selection_budget_and_sizes_are_reported() {
    let ran = run("ctx examples/site --section Guides --format markdown --max-tokens 120 --sizes");
    assert!(ran.out.len() <= 480 && ran.out.contains("Source: first-flight.md"));
    assert!(ran.err.contains("knots.md: omitted") && ran.err.contains("bytes    First flight"));
    for (line, code, message) in [
        ("--max-tokens 3", 1, "needs at least"),
        ("--section guides", 1, "it has: Guides, Optional"),
        ("--max-entries 1", 1, "1 past the limit"),
        ("--max-entries 1 --best-effort", 0, "1 past the limit"),
        ("--format html", 2, "--format takes"),
        ("--timeout 0", 2, "--timeout takes"),
        ("--header secret", 2, "--header takes 'NAME: VALUE';"),
    ] {
        let ran = run(&format!("ctx examples/site {line}"));
        assert!(
            ran.code == code && ran.err.contains(message),
            "{line}: {}",
            ran.err
        );
    }
}

#[test]
fn the_default_entry_limit_fails_but_still_writes() {
    let entries: String = (0..1002)
        .map(|number| format!("- [A](a.md?{number})\n"))
        .collect();
    let folder = scratch(
        "command-limit",
        &[
            ("llms.txt", &format!("# T\n## D\n{entries}")),
            ("a.md", "A"),
        ],
    );
    let ran = run_in(&folder, "ctx .");
    assert_eq!((ran.code, ran.out.matches("<doc ").count()), (1, 1));
    assert_eq!(ran.err.matches("the same document").count(), 999);
    assert!(ran.err.contains("2 past the limit that --max-entries sets"));
}

#[test]
fn nbdev_pages_come_from_and_go_to_proc() {
    let index = "# T\n## D\n- [A](http://127.0.0.1:1/x/a.html.md)";
    let folder = scratch(
        "command-nbdev",
        &[
            ("pyproject.toml", ""),
            ("nbs/llms.txt", index),
            ("_proc/x/a.html.md", "A\n"),
        ],
    );
    let ran = run_in(
        &folder.join("nbs"),
        "ctx llms.txt --save_nbdev_fname ctx.txt --allow-origin http://127.0.0.1:1",
    );
    assert_eq!((ran.code, ran.out.as_str(), ran.err.as_str()), (0, "", ""));
    let saved = fs::read_to_string(folder.join("_proc/ctx.txt")).unwrap();
    assert_eq!(
        saved,
        "<project title=\"T\"><d><doc title=\"A\">A</doc></d></project>"
    );
}

#[test]
fn lint_checks_links_live_or_in_a_folder() {
    let live = run(&format!(
        "lint {}/docs/llms.txt --check-links --format json",
        docs()
    ));
    assert_eq!((live.code, live.out.matches("broken-link").count()), (1, 1));
    let index = "# T\n## D\n- [A](a.md)\n- [B](b.md)\n- [C](http://127.0.0.1:1/c.md)";
    let folder = scratch("command-check", &[("llms.txt", index), ("a.md", "A")]);
    let offline = run_in(
        &folder,
        "lint llms.txt --check-links --local . --format json",
    );
    let found: Vec<_> = offline
        .out
        .lines()
        .filter(|line| line.contains("-link\""))
        .collect();
    assert!(
        matches!(found[..], [line] if line.contains("broken-link") && line.contains("\"line\": 4")),
        "{found:?}"
    );
    assert!(offline.err.contains("1 outside --local"));
}

#[test]
fn a_file_is_not_replaced_if_every_entry_failed() {
    let folder = scratch(
        "command-keep",
        &[("llms.txt", "# T\n## D\n- [A](a.md)"), ("out", "Old")],
    );
    assert_eq!(run_in(&folder, "ctx . -o out").code, 1);
    assert_eq!(fs::read_to_string(folder.join("out")).unwrap(), "Old");
    fs::write(folder.join("a.md"), "New").unwrap();
    assert_eq!(run_in(&folder, "ctx . -o out").code, 0);
    assert!(
        fs::read_to_string(folder.join("out"))
            .unwrap()
            .contains(">New</doc>")
    );
}

#[test]
fn a_folder_gives_the_twins_of_its_pages() {
    let index = "# T\n## D\n- [G](guide.html)\n- [D](sub/)";
    let folder = scratch(
        "command-twins",
        &[
            ("llms.txt", index),
            ("guide.md", "Guide"),
            ("sub/index.md", "Sub"),
        ],
    );
    let ran = run_in(&folder, "ctx . --urls");
    assert!(
        ran.out.contains(r#""guide.md">Guide<"#) && ran.out.contains(r#""sub/index.md">Sub<"#),
        "{}",
        ran.err
    );
    assert_eq!(
        run_in(&folder, "import .").out,
        "llms.txt\tT\nguide.md\tG\nsub/index.md\tD\n"
    );
    let checked = run_in(&folder, "lint . --check-links --local . --format json");
    assert!(
        checked.code == 0 && !checked.out.contains("-link"),
        "{}",
        checked.out
    );
}

#[test]
fn a_robots_txt_is_no_index_from_any_source() {
    let robots = "# Crawlers\nUser-agent: *\nSitemap: https://example.com/map.xml\n";
    let origin = serve(move |exchange| exchange.reply(200, "", robots));
    let folder = scratch("command-robots", &[("robots.txt", robots)]);
    for line in [
        "import robots.txt",
        "ctx robots.txt",
        &format!("ctx {origin}/robots.txt"),
    ] {
        let ran = run_in(&folder, line);
        assert!(
            ran.code == 1 && ran.err.contains("robots.txt: not an index"),
            "{line}: {}",
            ran.err
        );
    }
}

#[test]
fn discovery_can_look_at_a_site_that_is_not_deployed() {
    let origin = serve(|exchange| exchange.reply(404, "", ""));
    let local = format!("--local examples/site --base-url {origin}/k");
    for (line, expected) in [
        (
            format!("discover {origin}/k/knots {local}"),
            "/k/llms.txt\n",
        ),
        (
            format!("discover {origin}/site/knots --local examples"),
            "/site/llms.txt\n",
        ),
        (
            format!("find {origin}/k/knots.html {local}"),
            "/k/knots.md\n",
        ),
        (
            format!("parse {origin}/k/llms.txt --local examples/site"),
            "knots.md",
        ),
        (format!("html {origin}/k/ {local}"), "knots.md"),
    ] {
        let ran = run(&line);
        assert!(
            ran.code == 0 && ran.out.contains(expected),
            "{line}: {}",
            ran.err
        );
    }
    for line in [
        "parse examples/site --local examples".to_owned(),
        format!("html examples/site --base-url {origin}"),
        format!("discover {origin} --base-url {origin}"),
        format!("find {origin} --index examples/site --local examples"),
    ] {
        assert_eq!(run(&line).code, 2, "{line}");
    }
}

#[test]
fn messages_lead_with_the_cause_and_say_what_to_do() {
    let origin = serve(|exchange| match exchange.path() {
        "/llms.txt" => exchange.reply(200, "", "# T"),
        "/docs/llms.txt" => exchange.reply(403, "", ""),
        "/down.txt" => exchange.reply(500, "", ""),
        _ => exchange.reply(404, "", ""),
    });
    let messages = [
        format!("discover {origin}/docs/a"),
        format!("discover {origin}/other/a"),
        format!("ctx {origin}/down.txt"),
        "ctx examples/site --header A:b".to_owned(),
        "ctx examples/site --allow-origin 127.0.0.1:1".to_owned(),
    ];
    let messages = messages
        .map(|line| run(&line).err)
        .concat()
        .replace(&origin, "");
    insta::assert_snapshot!(messages, @r"
    llms-txt: passed over a more specific place: /docs/llms.txt: refused by the server (HTTP 403)
    llms-txt: /down.txt: server error (HTTP 500)
    llms-txt: --header is not sent, since the index has no origin; give --base-url
    llms-txt: --allow-origin takes an http(s) URL: add http:// or https:// in front; see `llms-txt ctx --help`
    ");
}
