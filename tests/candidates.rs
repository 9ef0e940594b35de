//! Matching a page against an index, and guessing where its Markdown is.

use llms_txt::MatchKind::{self, Exact, Extension, Guess, Prefix};
use llms_txt::{Candidate, LlmsTxt, Url, find_candidates, find_candidates_from, parse};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SITE: &str = "https://example.com";

fn index(urls: &[impl AsRef<str>]) -> LlmsTxt {
    let entry = |url: &str| format!("- [A](<{}>)\n", url.replace('\\', "\\\\"));
    let entries: String = urls.iter().map(|url| entry(url.as_ref())).collect();
    parse(format!("# T\n## Optional\n{entries}")).unwrap()
}

fn shown(candidates: &[Candidate]) -> Vec<(String, MatchKind)> {
    candidates
        .iter()
        .map(|found| (found.url().replace(SITE, ""), found.kind()))
        .collect()
}

#[track_caller]
fn check(page: &str, urls: &[&str], expected: &[(&str, MatchKind)]) {
    let found = shown(&find_candidates(
        &format!("{SITE}{page}"),
        Some(&index(urls)),
    ));
    let found: Vec<_> = found
        .iter()
        .map(|(url, kind)| (url.as_str(), *kind))
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn matches_come_by_rank_and_then_in_file_order() {
    check(
        "/docs/guide#top",
        &[
            "/docs/guide/a.md",
            "/",
            "/docs/guide.md",
            "/docs/guides",
            "/docs.md",
            "docs/guide",
            "/index.md",
        ],
        &[
            ("/docs/guide", Exact),
            ("/docs/guide.md", Extension),
            ("/docs/guide/a.md", Prefix),
            ("/docs.md", Prefix),
        ],
    );
}

#[test]
fn every_extension_variant_matches_every_other() {
    let variants = [
        "/g",
        "/g/",
        "/g.html",
        "/g.md",
        "/g.html.md",
        "/g/index.html",
        "/g/index.md",
        "/g/index.html.md",
        "/g.php",
        "/g.llms.md",
        "/_sources/g.rst.txt",
        "/_sources/g/index.md.txt",
    ];
    for page in variants {
        for entry in variants {
            check(
                page,
                &[entry],
                &[(entry, if page == entry { Exact } else { Extension })],
            );
        }
    }
}

#[test]
fn the_root_matches_its_own_index_and_is_nobodys_ancestor() {
    check("/", &["/a.md", "/index.md"], &[("/index.md", Extension)]);
}

#[test]
fn the_directory_of_the_index_is_nobodys_ancestor() {
    let doc = index(&["/v3/index.md", "/v3/c.md", "/v3/_sources/d.rst.txt"]);
    let base = Url::parse("https://example.com/v3/llms.txt").unwrap();
    let best = |page| shown(&find_candidates_from(&format!("{SITE}{page}"), &doc, &base)).remove(0);
    assert_eq!(best("/v3/a/b/"), ("/v3/a/b/index.md".into(), Guess));
    assert_eq!(best("/v3/c/b/"), ("/v3/c.md".into(), Prefix));
    assert_eq!(best("/v3/"), ("/v3/index.md".into(), Extension));
    assert_eq!(
        best("/v3/d.html"),
        ("/v3/_sources/d.rst.txt".into(), Extension)
    );
}

#[test]
fn host_and_port_must_agree_but_not_the_scheme() {
    check(
        "/a",
        &[
            "https://example.com:8443/a",
            "https://www.example.com/a",
            "HTTP://u:p@EXAMPLE.com:80/a",
            "ftp://example.com/a",
        ],
        &[("http://example.com/a", Exact)],
    );
}

#[test]
fn the_pages_own_query_comes_first_and_a_repeated_url_once() {
    check(
        "/watch?v=2",
        &["/watch?v=1", "/watch?v=2", "watch?v=1"],
        &[("/watch?v=2", Exact), ("/watch?v=1", Exact)],
    );
}

#[test]
fn without_a_match_there_are_guesses() {
    for (page, guesses) in [
        ("/g?q#f", &["/g.md", "/g/index.md", "/g/index.html.md"][..]),
        ("/g.html", &["/g.html.md", "/g.md"]),
        ("/g.htm", &["/g.htm.md", "/g.md"]),
        ("//g/", &["//g/index.md", "//g/index.html.md", "//g.md"]),
        ("/g.php", &["/g.php.md", "/g.md"]),
        ("/", &["/index.md", "/index.html.md"]),
        ("/g.md", &["/g.md"]),
    ] {
        let guesses: Vec<_> = guesses.iter().map(|&url| (url, Guess)).collect();
        check(page, &["/other.md"], &guesses);
    }
    let guessed = find_candidates("https://u:secret@example.com/g.md", None);
    assert_eq!(guessed[0].url(), "https://example.com/g.md");
    assert!(guessed[0].entry().is_none());
    assert!(find_candidates("/g", None).is_empty());
}

#[test]
fn relative_entries_resolve_against_the_index_if_it_is_known() {
    let (doc, page) = (index(&["g.md"]), "https://example.com/v2/g");
    assert_eq!(find_candidates(page, Some(&doc))[0].kind(), Guess);
    let kind_from =
        |index: &str| find_candidates_from(page, &doc, &Url::parse(index).unwrap())[0].kind();
    assert_eq!(kind_from("https://example.com/v2/llms.txt"), Extension);
    assert_eq!(kind_from("https://example.org/v2/llms.txt"), Guess);
    assert_eq!(
        kind_from(&format!("https://example.com/v2/{}", "a".repeat(8192))),
        Guess
    );
    let found = find_candidates("https://example.com/g", Some(&doc));
    assert_eq!(found[0].entry().unwrap().url(), "g.md");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    /// An upper-case scheme makes the matcher parse each URL in full.
    #[test]
    fn the_spelling_of_an_entry_does_not_change_the_result(
        page in "(/(a|a|b|%C3%A9|a%20|llms.txt)){0,3}(/|[.]md)?",
        entries in prop::collection::vec(
            r"(|/|[.]/|[.][.]/|//example.com/|https?://example.(com|org)[/?\\]|https:)(a/|a|b|/|[.]|%2e|é|%C3%A9| |\\|[?]|#|:|[.]md|index){0,4}",
            1..12,
        ),
    ) {
        let (page, base) = (format!("{SITE}{page}"), Url::parse("https://example.com/a/llms.txt").unwrap());
        let doc = index(&entries);
        let resolved = doc.entries().filter_map(|entry| base.join(entry.url()).ok());
        let resolved: Vec<_> = resolved.map(|url| url.as_str().replacen("http", "HTTP", 1)).collect();
        prop_assert_eq!(
            shown(&find_candidates_from(&page, &doc, &base)),
            shown(&find_candidates_from(&page, &index(&resolved), &base))
        );
    }
}
