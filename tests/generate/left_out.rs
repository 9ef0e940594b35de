//! What an index leaves out, and the real pages that resemble it.

use llms_txt::generate::Reason::{self, *};

use crate::{named, page, site};

fn reason(path: &str, text: &str) -> Option<Reason> {
    let site = site(&[
        ("index.html", named("Home")),
        ("a.html", named("A")),
        (path, text.into()),
    ]);
    assert!(site.listed().any(|it| it == "a.html"), "{path}");
    site.left_out().next().map(|(_, reason)| reason)
}

#[test]
fn each_sort_of_page_is_left_out_for_its_reason() {
    let links = "<ul><li><a href=a.html>Alpha</a><li><a href=b.html>Beta</a></ul>";
    for (path, head, main, expected) in [
        (
            "404.html",
            "",
            "<h1>Oops</h1><p>The kite flew away.",
            ErrorPage,
        ),
        ("de/404/index.html", "", "<h1>Hoppla</h1>", ErrorPage),
        ("missing.html", "", "<h1>Page not found</h1>", ErrorPage),
        (
            "search/index.html",
            "",
            "<h1>Search</h1><input name=q>",
            SearchPage,
        ),
        (
            "suche.html",
            "<link rel=search href=#>",
            "<h1>Suche</h1>",
            SearchPage,
        ),
        (
            "print.html",
            "",
            "<h1>Home</h1><p>One.<h1>A</h1><p>Two.",
            PrintPage,
        ),
        ("genindex-A.html", "", "<h1>Index</h1>", GeneratedIndex),
        (
            "tags/wind/index.html",
            "",
            &format!("<h1>Wind</h1>{links}"),
            GeneratedIndex,
        ),
        (
            "blog/page/2/index.html",
            "",
            "<h1>Blog</h1><h2><a href=/p>Post</a></h2><p>Its text.",
            GeneratedIndex,
        ),
        (
            "old.html",
            "<meta http-equiv=refresh content='0; url=a.html'>",
            "Moved.",
            Redirect,
        ),
        (
            "older.html",
            "<script>location.href='a'</script>",
            "<p>Redirecting to A...",
            Redirect,
        ),
        (
            "b.html",
            "<meta name=ROBOTS content='NOINDEX, follow'>",
            "<h1>B</h1>",
            NoIndex,
        ),
        ("v1/a.html", "", "<h1>A</h1><p>All about A.</p>", Copy),
        (
            "b.html",
            "<link rel=canonical href=/docs/a.html>",
            "<h1>B</h1>",
            Copy,
        ),
        (
            "_modules/kite.html",
            "",
            "<h1>Source code for kite</h1>",
            SourceListing,
        ),
        (
            "src/kite/lib.rs.html",
            "",
            "<pre>fn main() {}</pre>",
            SourceListing,
        ),
        ("_static/macros.html", "", "<p>Text.", Asset),
        (
            "app.html",
            "<script src=app.js></script>",
            "<div id=root></div>",
            Empty,
        ),
        (".cache/b.html", "", "<h1>B</h1>", Hidden),
    ] {
        assert_eq!(reason(path, &page(head, main)), Some(expected), "{path}");
    }
    assert_eq!(reason("b.md", "---\ndraft: true\n---\n# B"), Some(Draft));
    assert_eq!(
        reason("google12.html", "google-site-verification: google12.html"),
        Some(Asset)
    );
}

#[test]
fn a_page_about_such_things_is_listed() {
    for (path, head, main) in [
        (
            "errors/404.html",
            "",
            "<h1>404 Not Found</h1><p>The API answers with this status if no kite has the given name.",
        ),
        (
            "guide/search.html",
            "",
            "<h1>Search</h1><p>Find a kite by its name.",
        ),
        ("api/print.html", "", "<h1>print</h1><p>Prints a kite."),
        ("tags.html", "", "<h1>Tags</h1><p>Tags group kites."),
        (
            "redirects.html",
            "",
            "<h1>Redirects</h1><p>A moved page gets a <a href=a.html>redirect</a>.",
        ),
        (
            "b.html",
            "<link rel=canonical href=/docs/>",
            "<h1>B</h1><p>The theme is wrong.",
        ),
        (
            "b.html",
            "<meta http-equiv=refresh content=60>",
            "<h1>Status</h1>",
        ),
        (
            "b.html",
            "<meta name=robots content=nofollow>",
            "<h1>B</h1>",
        ),
        ("b.html", "", "<h1>B</h1><p>All about A.</p>"),
    ] {
        assert_eq!(reason(path, &page(head, main)), None, "{main}");
    }
}

#[test]
fn a_very_large_page_is_judged_like_a_small_one_and_kept_whole() {
    let large = |start: &str| page("", &format!("{start}{}<p>End.", "<p>Größe.".repeat(60_000)));
    assert_eq!(
        reason("print.html", &large("<h1>Home</h1>")),
        Some(PrintPage)
    );
    let pages = [("api/print.html", large("<h1>print</h1>"))];
    let text = crate::generator().full_text(true).pages(pages).full_text();
    assert!(text.unwrap().ends_with("End.\n"));
}

#[test]
fn stubs_that_repeat_one_notice_are_left_out() {
    let stub = |name: &str| {
        format!("# {name}\n\nThis edition is no longer published. See [the new one](/new).")
    };
    let mut pages = vec![("a.md", stub("A")), ("b.md", stub("B"))];
    assert_eq!(site(&pages).listed().count(), 2);
    pages.push(("c.md", stub("C")));
    assert_eq!(site(&pages).listed().count(), 0);
}

#[test]
fn two_pages_that_call_each_other_canonical_keep_one() {
    let canonical =
        |name: &str, other: &str| format!("<link rel=canonical href={other}>{}", named(name));
    let pages = [
        ("a.html", canonical("A", "b.html")),
        ("b.html", canonical("A", "a.html")),
    ];
    assert_eq!(site(&pages).listed().count(), 1);
}

#[test]
fn drafts_partials_and_later_pages_of_a_blog_are_not_listed() {
    let teaser = page(
        "",
        "<h2><a href=../../one/>One</a></h2><p>It begins here.</p>",
    );
    let site = site(&[
        ("one/index.html", &*named("One")),
        ("page/2/index.html", &teaser),
        ("_drafts/plan.md", "# Plan\n"),
        ("_site/index.html", &named("Built")),
        ("_shared.mdx", "## Shared\n\nSome text.\n"),
        ("vendor/bundle/gem/README.md", "# Gem\n"),
    ]);
    assert_eq!(site.listed().collect::<Vec<_>>(), ["one/index.html"]);
}

#[test]
fn pages_that_have_only_a_title_are_no_copies_of_each_other() {
    let site = site(&[
        ("blog/_index.md", "---\ntitle: Blog\n---\n"),
        ("docs/_index.md", "---\ntitle: Docs\n---\n"),
    ]);
    assert_eq!(site.listed().count(), 2);
}
