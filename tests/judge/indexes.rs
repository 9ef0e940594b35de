//! What is an index, and where it is found.

use llms_txt::ParseErrorKind;
use llms_txt::discover::{Method, discover};
use llms_txt::expand::{Expansion, Warning};
use llms_txt::fetch::{Fetch, Options, Request, Response};

use crate::run::run_in;
use crate::scratch::scratch;
use crate::server::serve;
use crate::site::{Site, html, index_of, redirect, text, url};
use crate::{HOME, KNOTS, article, markdown, wants_markdown};

const INDEX: &str = "# Kites\n\n## Docs\n\n- [Knots](/knots.md)\n";
const FULL: &str = "# Knots\nSource: /knots\n\nTie one.\n\n- [Ropes](/ropes.md)\n\nThen pull it tight, and trim the end.\n\n# Sails\nSource: /sails\n\nSew one.\n";

fn found(start: &str, fetcher: &(impl Fetch + Sync)) -> Option<String> {
    let index = discover(url(start).as_str(), fetcher).unwrap().index?;
    Some(index.url()?.path().to_owned())
}

#[test]
fn a_catch_all_is_no_index_and_the_walk_goes_on() {
    let catch_alls: [fn(&Request) -> Response; 4] = [
        |request| {
            if wants_markdown(request) {
                markdown(HOME)
            } else {
                Response::new(404, "")
            }
        },
        |request| {
            if request.url().path() == "/" {
                markdown(HOME)
            } else {
                redirect("/")
            }
        },
        |_| markdown(HOME),
        |_| text("# Page Not Found\n\n- [Knots](/knots.md)\n- [Sails](/sails.md)"),
    ];
    for catch_all in catch_alls {
        assert_eq!(
            found("/docs/guide/a", &|request: &Request| Ok(catch_all(request))),
            None
        );
        let with_root = |request: &Request| {
            Ok(if request.url().path() == "/llms.txt" {
                text(INDEX)
            } else {
                catch_all(request)
            })
        };
        assert_eq!(found("/docs/guide/a", &with_root).unwrap(), "/llms.txt");
    }
}

#[test]
fn a_guess_below_the_page_needs_entries_and_is_not_the_page() {
    let post = format!("# Post\n\n{KNOTS}\n");
    for start in ["/blog/post", "/blog/post/"] {
        for (below, expected) in [
            (post.clone(), "/llms.txt"),
            (format!("{post}\n- [Next](/next)"), "/llms.txt"),
            (INDEX.into(), "/blog/post/llms.txt"),
        ] {
            let site = Site::new([
                (start, html(&article("Post", KNOTS))),
                ("/blog/post/llms.txt", text(&below)),
                ("/llms.txt", text(INDEX)),
            ]);
            assert_eq!(found(start, &site).unwrap(), expected, "{below}");
        }
    }
}

#[test]
fn other_places_come_after_those_of_the_spec() {
    let page = || ("/a.html", html("<link rel=help href=/ai/llms.txt><p>A"));
    let [linked, known, root] =
        ["/ai/llms.txt", "/.well-known/llms.txt", "/llms.txt"].map(|it| (it, text(INDEX)));
    let all = Site::new([page(), linked.clone(), known.clone(), root]);
    assert_eq!(found("/a.html", &all).unwrap(), "/llms.txt");
    assert_eq!(
        all.asked().len(),
        2,
        "neither they nor llms-full.txt are asked for"
    );
    assert_eq!(
        found("/a.html", &Site::new([page(), linked, known.clone()])).unwrap(),
        "/ai/llms.txt"
    );
    let deep = discover(url(&"/d".repeat(30)).as_str(), &Site::new([known])).unwrap();
    assert_eq!(deep.index.unwrap().method(), Some(Method::WellKnown));
}

#[test]
fn what_is_no_index_is_named_by_parse_and_by_every_command() {
    for (source, kind) in [
        (
            "<!doctype html>\n<pre>\n</pre>\n\n# comment\n",
            "an HTML page",
        ),
        (
            "<script>\n\n# comment\nlocation = '/x'\n</script>\n",
            "a script",
        ),
        (
            "# comment\nUser-agent: *\nDisallow: /x\nSitemap: https://example.com/s.xml\n",
            "a robots.txt",
        ),
    ] {
        let (error, message) = (
            llms_txt::parse(source).unwrap_err(),
            format!("this is {kind}"),
        );
        assert!(error.kind() == ParseErrorKind::NotAnIndex && error.to_string().contains(&message));
        assert_eq!(llms_txt::parse_lenient(source).unwrap().source(), source);
        let folder = scratch("judge-foreign", &[("llms.txt", source)]);
        for line in [
            "parse .",
            "lint .",
            "fmt llms.txt",
            "html .",
            "ctx .",
            "export . out",
            "import .",
            "find https://example.com/ --index .",
        ] {
            let ran = run_in(&folder, line);
            assert!(
                ran.code == 1 && (ran.err + &ran.out).contains(&message),
                "{line}: {kind}"
            );
        }
        assert!(run_in(&folder, "parse .").out.contains("\"sections\""));
    }
    for index in [
        "# API\n\nSend this header:\n\nUser-Agent: kites\n\nIt is required.",
        "# Kites\n\nUser-agent: *\nAllow: /\n\n- [A](a.md)",
        "<meta charset=utf-8>\n\n# Kites\n\n- [A](a.md)",
        "<script setup></script>\n\n# Kites\n\n- [A](a.md)\n\n<Footer/>",
    ] {
        assert!(llms_txt::parse(index).is_ok(), "{index}");
    }
}

#[test]
fn parse_and_lint_judge_a_url_as_discovery_does() {
    let origin = serve(|exchange| match exchange.path() {
        "/a/llms.txt" => exchange.reply(302, "Location: /login\r\n", ""),
        "/login" => exchange.reply(200, "", "<html><form><input type=password></form>"),
        "/b/llms.txt" => exchange.reply(200, "", "<html><p>Welcome"),
        _ => exchange.reply(200, "", "# Page Not Found"),
    });
    for (folder, words) in [
        ("a", "needs sign-in"),
        ("b", "this is an HTML page"),
        ("c", "not found"),
    ] {
        for command in ["parse", "lint"] {
            let ran = run_in(
                &scratch("judge-url", &[]),
                &format!("{command} {origin}/{folder}/llms.txt"),
            );
            assert!(
                ran.code == 1 && (ran.err + &ran.out).contains(words),
                "{command} {folder}"
            );
        }
    }
}

#[test]
fn a_site_with_only_full_text_gives_that() {
    let origin = serve(|exchange| match exchange.path() {
        "/docs/llms-full.txt" => exchange.reply(200, "", FULL),
        _ => exchange.reply(404, "", ""),
    });
    let ran = run_in(
        &scratch("judge-full", &[]),
        &format!("ctx {origin}/docs/knots"),
    );
    assert!(ran.code == 0 && ran.out.contains("Sew one."), "{}", ran.err);
    assert!(ran.err.contains("full text") && ran.err.contains("/docs/llms-full.txt"));
}

#[test]
fn content_tells_a_nested_index_from_full_text() {
    let site = Site::new([
        ("/llms-guides.txt", text(INDEX)),
        ("/llms-small.txt", text(FULL)),
        ("/a/llms.txt", text(&FULL.replace("one", "two"))),
        (
            "/notes.txt",
            text(&format!("# Notes\n\n{KNOTS}\n\n- [Ropes](/ropes.md)")),
        ),
        ("/knots.md", text(KNOTS)),
    ]);
    let index = index_of(&[
        "/llms-guides.txt",
        "/llms-small.txt",
        "/a/llms.txt",
        "/notes.txt",
    ]);
    let with = |depth| site.run(Expansion::new(&index, &Options::new()).depth(depth));
    assert!(
        matches!(&with(0).warnings[..], [Warning::DepthReached(it)] if it.link == "/llms-guides.txt")
    );
    assert_eq!(
        (with(3).documents().count(), with(3).failures.len()),
        (5, 0)
    );
}

#[test]
fn find_puts_the_pages_own_guesses_first_and_says_so() {
    let folder = scratch(
        "judge-find",
        &[(
            "llms.txt",
            "# T\n- [Home](https://example.com/v3/index.md)\n",
        )],
    );
    let find = |rest| {
        run_in(
            &folder,
            &format!("find --index llms.txt https://example.com/v3/{rest}"),
        )
    };
    let ran = find("a/b/");
    assert!(
        ran.out.starts_with("https://example.com/v3/a/b/index.md\n")
            && ran.out.ends_with("/v3/index.md\n")
    );
    assert!(
        ran.err.contains("the first 3 lines are guesses"),
        "{}",
        ran.err
    );
    assert!(
        !find("a/b/ --base-url https://example.com/v3/")
            .out
            .contains("/v3/index.md")
    );
    assert_eq!(find("").err, "");
}

#[test]
fn a_home_page_full_of_links_is_no_index_wherever_it_is_served() {
    let home = "# Kites\n\n- [Knots](/knots)\n- [Sails](/sails)\n";
    for catch_all in [markdown(home), redirect("/docs/intro")] {
        let site = |request: &Request| {
            Ok(match request.url().path() {
                "/llms.txt" => text(INDEX),
                "/docs/intro" => markdown(home),
                _ => catch_all.clone(),
            })
        };
        assert_eq!(found("/docs/a", &site).unwrap(), "/llms.txt");
    }
}

#[test]
fn a_small_index_may_list_a_page_about_errors() {
    let index = format!("{INDEX}- [Page not found](/404.md): Write your own\n");
    let site = Site::new([("/llms.txt", text(&index))]);
    assert_eq!(found("/", &site).unwrap(), "/llms.txt");
}

#[test]
fn a_script_with_a_comment_below_it_is_no_index() {
    let error = llms_txt::parse("<script>location = '/'</script>\n# comment\n").unwrap_err();
    assert_eq!(error.kind(), ParseErrorKind::NotAnIndex);
}
