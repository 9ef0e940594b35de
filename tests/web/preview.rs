//! A preview that stands in for a published site.

use llms_txt::expand::Expansion;
use llms_txt::fetch::{ErrorKind, Options};

use crate::run::run_in;
use crate::scratch::scratch;
use crate::server::serve;
use crate::site::{Site, index_of, redirect, text, url};

#[test]
fn requests_go_to_the_preview_and_results_name_the_published_urls() {
    for preview in ["https://preview.example/", "/docs/pull/7/", "/"] {
        let at = |path| url(preview).join(path).unwrap();
        let site = Site::new([
            (at("a.md?v=1").as_str(), text("A")),
            (at("old").as_str(), redirect(at("b.md").path())),
            (at("b.md").as_str(), text("B")),
            (
                at("back").as_str(),
                redirect("https://example.com/docs/c.md"),
            ),
            (at("c.md").as_str(), text("C")),
            ("/docs/gone.md", text("Only in production")),
        ]);
        let index = index_of(&["docs/a.md?v=1", "docs/old", "docs/back", "docs/gone.md"]);
        let options = Options::new()
            .same_origin()
            .preview(&url("/docs/"), &url(preview));
        let context = site.run(Expansion::new(&index, &options));
        let found = context
            .documents()
            .map(|it| (&*it.text, it.fetched_url().unwrap().clone()));
        let expected = [
            ("A", "/docs/a.md?v=1"),
            ("B", "/docs/b.md"),
            ("C", "/docs/c.md"),
        ];
        assert!(
            found.eq(expected.map(|(text, path)| (text, url(path)))),
            "{preview}"
        );
        assert_eq!(context.failures[0].error.kind(), ErrorKind::Absent);
    }
}

#[test]
fn the_policy_and_the_secrets_follow_the_preview() {
    let site = Site::new([("https://preview.example/a.md", text("A"))]);
    let index = index_of(&["docs/a.md", "b.md", "https://other.example/c.md"]);
    let options = Options::new().header("X-Key", "secret").unwrap();
    let preview = url("https://me:pass@preview.example/");
    site.run(Expansion::new(
        &index,
        &options.preview(&url("/docs/"), &preview),
    ));
    let sent = site.requests().into_iter().map(|request| {
        let has = |wanted| request.headers().any(|(name, _)| name == wanted);
        (request.url().origin(), has("X-Key"), has("Authorization"))
    });
    let mut sent: Vec<_> = sent.collect();
    sent.sort();
    let expected = [
        ("https://example.com", true, false),
        ("https://other.example", false, false),
        ("https://preview.example", true, true),
    ];
    assert_eq!(
        sent,
        expected.map(|(origin, key, login)| (origin.to_owned(), key, login))
    );

    let private = Options::new().preview(&url("/"), &url("http://10.0.0.1/"));
    let context = site.run(Expansion::new(&index_of(&["a.md"]), &private));
    assert_eq!(context.failures[0].error.kind(), ErrorKind::Denied);
}

#[test]
fn a_preview_whose_index_links_to_production_is_checked() {
    const PRODUCTION: &str = "https://docs.example.invalid/v2";
    let preview = serve(|exchange| match exchange.path() {
        "/llms.txt" => {
            let entries =
                format!("- [A]({PRODUCTION}/a.md): A\n- [Gone]({PRODUCTION}/gone.md): B\n");
            exchange.reply(200, "", format!("# T\n\n> S\n\n## Docs\n\n{entries}"))
        }
        "/a.md" => exchange.reply(200, "", "# A\n\nThe new text.\n"),
        _ => exchange.reply(404, "", ""),
    });
    let root = scratch("preview", &[("llms.txt", "# T\n## D\n- [A](a.md)\n")]);
    let flags = format!("--base-url {PRODUCTION} --local {preview}");
    let lint = run_in(
        &root,
        &format!("lint {preview}/llms.txt --check-links {flags}"),
    );
    assert_eq!(
        (lint.code, lint.out.matches("broken-link").count()),
        (1, 1),
        "{}",
        lint.out
    );
    assert!(lint.out.contains("llms.txt:8:"), "{}", lint.out);
    for source in [&*preview, "llms.txt"] {
        let ctx = run_in(&root, &format!("ctx {source} {flags}"));
        assert!(
            ctx.code == 0 && ctx.out.contains("The new text."),
            "{}",
            ctx.err
        );
    }
    let unplaced = run_in(&root, &format!("ctx llms.txt --local {preview}"));
    assert!(
        unplaced.code == 2 && unplaced.err.contains("--base-url"),
        "{}",
        unplaced.err
    );
}
