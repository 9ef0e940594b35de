//! Link checks judge a response as expansion does, and say when they could not do their work.

use llms_txt::check::check_links;
use llms_txt::fetch::{Error, Obstacle, Request, Response};
use llms_txt::lint::Code;

use crate::run::{finish, llms_txt, run_in};
use crate::scratch::scratch;
use crate::site::{Site, html, index, index_of, redirect, text};
use crate::{HOME, KNOTS, article, markdown, wants_markdown};

#[test]
fn shells_soft_404s_and_empty_answers_are_broken() {
    for (response, code) in [
        (
            html("<div id=app></div><script></script>"),
            Code::BrokenLink,
        ),
        (html(&article("Page Not Found", "Sorry.")), Code::BrokenLink),
        (text("# Page Not Found"), Code::BrokenLink),
        (text(""), Code::BrokenLink),
        (Response::new(204, ""), Code::BrokenLink),
        (redirect("/"), Code::BrokenLink),
        (
            html("<form><input type=password></form>"),
            Code::UnverifiedLink,
        ),
    ] {
        let checked = check_links(
            &index_of(&["/a"]),
            &Site::new([("/a", response), ("/", text(HOME))]),
        );
        assert!(
            checked.diagnostics.iter().map(|it| it.code()).eq([code]),
            "{checked:?}"
        );
        assert!(checked.is_complete() && checked.checked == 1);
    }
    let app = Site::new([("/app", html("<div id=app></div><script></script>"))]);
    assert!(
        check_links(&index("# T\n\nTry [the app](/app)."), &app)
            .diagnostics
            .is_empty()
    );
}

#[test]
fn catch_alls_and_routes_are_checked_as_they_are_expanded() {
    let server = |request: &Request| {
        Ok(match request.url().path() {
            "/app/" => html("<div id=app></div><script></script>"),
            "/app/knots.md" => text(KNOTS),
            "/a" if !wants_markdown(request) => html(&article("Knots", KNOTS)),
            _ => markdown(HOME),
        })
    };
    let index = index(
        "# Kite Docs\n## D\n- [Knots](/a)\n- [B](/b.md)\n- [K](/app/#/knots)\n- [S](/app/#/sails)",
    );
    let checked = check_links(&index, &server);
    let found = checked
        .diagnostics
        .iter()
        .map(|it| (it.code(), &index.document().source()[it.span()]));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            (Code::HtmlLink, "/a"),
            (Code::BrokenLink, "/b.md"),
            (Code::BrokenLink, "/app/#/sails")
        ]
    );
}

#[test]
fn an_obstacle_that_every_request_meets_is_a_fault_of_this_computer() {
    let index = index_of(&["/a", "/b", "https://example.org/c"]);
    for obstacle in [
        Obstacle::Proxy,
        Obstacle::UnknownAuthority,
        Obstacle::NameLookup,
    ] {
        let failed = || Err(Error::transport("failed").with_obstacle(obstacle));
        let all = check_links(&index, &|_: &Request| failed());
        assert!(all.diagnostics.is_empty() && !all.is_complete() && all.unreached == 3);
        let one = check_links(&index, &|request: &Request| match request.url().host() {
            "example.org" => failed(),
            _ => Ok(text(request.url().path())),
        });
        assert_eq!(one.broken, usize::from(obstacle != Obstacle::Proxy));
    }
}

#[test]
fn a_proxy_that_is_down_is_one_message() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let index =
        format!("# T\n\n> S\n\n## D\n\n- [A](http://{closed}/a.md)\n- [B](http://{closed}/b.md)\n");
    let mut command = llms_txt(&scratch("judge-proxy", &[("llms.txt", &index)]));
    command
        .env("no_proxy", "")
        .env("NO_PROXY", "")
        .env("http_proxy", format!("http://{closed}"));
    let ran = finish(command.args([
        "lint",
        "llms.txt",
        "--check-links",
        "--base-url",
        &format!("http://{closed}"),
    ]));
    assert_eq!(
        (ran.code, ran.err.matches("this machine").count()),
        (1, 1),
        "{}",
        ran.err
    );
    assert!(!ran.out.contains("broken-link"));
}

#[test]
fn a_check_that_checked_nothing_fails_and_every_check_ends_with_its_counts() {
    let index = "# T\n\n> S\n\n## D\n\n- [A](https://example.com/a.md): Notes\n";
    let folder = scratch(
        "judge-nothing",
        &[
            ("llms.txt", index),
            ("a.md", "A"),
            ("rel.txt", "# T\n- [A](a.md)"),
        ],
    );
    for line in [
        "lint . --check-links --local .",
        "lint rel.txt --check-links",
    ] {
        let ran = run_in(&folder, line);
        assert!(
            ran.code == 1 && ran.err.contains("no link was checked; give --base-url"),
            "{}",
            ran.err
        );
        assert!(ran.err.lines().last().unwrap().contains("0 links checked"));
    }
    let ran = run_in(
        &folder,
        "lint . --check-links --local . --base-url https://example.com/",
    );
    assert!(
        ran.code == 0
            && ran
                .err
                .ends_with("1 link checked, 0 broken, 0 unverified\n"),
        "{}",
        ran.err
    );
}
