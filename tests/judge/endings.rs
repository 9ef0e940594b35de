//! When a result is whole, and the exit code that says so.

use llms_txt::discover::discover;
use llms_txt::expand::{Expansion, Warning, expand};
use llms_txt::fetch::{Error, ErrorKind, Options, Response};
use llms_txt::index::Index;

use crate::run::run_in;
use crate::scratch::scratch;
use crate::server::serve;
use crate::site::{Site, index_of, text};

#[test]
fn only_what_could_be_mended_on_the_own_origin_makes_a_result_incomplete() {
    let status = |status| Ok(Response::new(status, ""));
    for (result, is_whole) in [
        (status(404), true),
        (status(403), true),
        (status(500), false),
        (status(429), false),
        (Ok(text("Service Unavailable")), false),
        (Err(ErrorKind::TimedOut.into()), false),
        (Err(Error::transport("connection reset")), false),
        (Ok(text(&"x".repeat(101))), false),
    ] {
        for (link, is_whole) in [("/b.md", is_whole), ("https://example.org/b.md", true)] {
            let site = Site::new([("/a.md", text("A"))]).then(link, result.clone());
            let context = site.run(Expansion::new(
                &index_of(&["/a.md", link]),
                &Options::new().max_response_bytes(100),
            ));
            assert_eq!(
                (context.failures.len(), context.is_complete()),
                (1, is_whole),
                "{link} {result:?}"
            );
        }
    }
}

#[test]
fn an_index_without_a_url_owns_the_origin_of_most_entries() {
    let links = [
        "https://example.com/a",
        "https://example.com/b",
        "https://example.org/c",
    ];
    let index = Index::new(index_of(&links).document().clone());
    for (down, is_whole) in [(links[1], false), (links[2], true)] {
        let site = Site::new([(links[0], text("A")), (down, Response::new(502, ""))]);
        assert_eq!(expand(&index, &site).is_complete(), is_whole);
    }
}

#[test]
fn a_section_that_does_not_exist_is_reported() {
    let context =
        Site::default().run(Expansion::new(&index_of(&["/a"]), &Options::new()).section("docs"));
    assert_eq!(context.warnings, [Warning::NoSuchSection("docs".into())]);
    assert!(!context.is_complete());
}

#[test]
fn an_outage_at_a_more_specific_place_makes_a_result_incomplete() {
    for (status, is_whole) in [(502, false), (403, true)] {
        let site = Site::new([
            ("/docs/llms.txt", Response::new(status, "")),
            ("/llms.txt", text("# T")),
        ]);
        let index = discover("https://example.com/docs/a.html", &site)
            .unwrap()
            .into_index()
            .unwrap();
        assert_eq!(expand(&index, &site).is_complete(), is_whole);
    }
}

#[test]
fn the_command_writes_its_output_and_ends_with_the_counts() {
    let origin = serve(|exchange| match exchange.path() {
        "/llms.txt" => exchange.reply(
            200,
            "",
            "# T\n## A\n- [A](a.md)\n- [G](gone.md)\n## B\n- [B](b.md)",
        ),
        "/a.md" => exchange.reply(200, "", "Text of A"),
        "/b.md" => exchange.reply(502, "", ""),
        _ => exchange.reply(404, "", ""),
    });
    let folder = scratch("judge-ending", &[]);
    for (flags, code, counts) in [
        ("", 1, "1 document loaded, 2 failed (1 that"),
        (" --best-effort", 0, "1 document loaded, 2 failed (1 that"),
        (" --section A", 0, "1 document loaded, 1 failed"),
        (" --section A --strict", 1, "1 document loaded, 1 failed"),
        (
            " --max-entries 1",
            1,
            "1 document loaded, 0 failed, 2 past the limit",
        ),
    ] {
        let ran = run_in(&folder, &format!("ctx {origin}/llms.txt{flags}"));
        assert!(ran.code == code && ran.out.contains("Text of A"), "{flags}");
        assert!(
            ran.err.lines().last().unwrap().contains(counts),
            "{}",
            ran.err
        );
    }
    assert_eq!(
        run_in(
            &folder,
            &format!("ctx {origin}/llms.txt --section B --best-effort")
        )
        .code,
        1
    );
}
