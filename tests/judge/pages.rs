//! Which text stands for an entry.

use llms_txt::discover::discover;
use llms_txt::expand::Representation;
use llms_txt::fetch::{ErrorKind, Request, Response};

use crate::site::{Site, html, redirect, text};
use crate::{HOME, KNOTS, article, expanded, markdown, outcome, wants_markdown};

fn converted() -> Result<String, ErrorKind> {
    Ok(format!("# Knots\n\n{KNOTS}\n"))
}

fn knots(head: &str) -> Response {
    html(&format!("{head}{}", article("Knots", KNOTS)))
}

#[test]
fn a_guessed_twin_must_say_what_the_page_says() {
    let with = |twin| {
        outcome(
            "[Knots](/a)",
            &Site::new([
                ("/a", knots("")),
                ("/a.md", twin),
                ("/index.md", text(HOME)),
            ]),
        )
    };
    for wrong in [
        text("Nothing here"),
        text("Whoops, the kite got away."),
        redirect("/index.md"),
        text(HOME),
        text("# Knots\n"),
        text("# Knots\n\nSee the web page.\n"),
        text("# Knots\n\nA lark's head holds the line.\n"),
        text(
            "# Knots\n\nSailors measure speed so.\n\nOne is a sea mile in an hour, about half a metre a second.",
        ),
        text(&format!("# Sails\n\nSew a hem.\n\n{KNOTS}\n\n{HOME}")),
    ] {
        assert_eq!(with(wrong), converted());
    }
    for right in [
        format!("# Knots\n\n**{KNOTS}**\n"),
        format!("---\ntitle: \"Knots\"\n---\n{KNOTS}"),
        format!(
            "> ## Index\n> See /llms.txt\n\n# Knots | Kite Docs\n\n{KNOTS}\n\n```yaml\n{}```",
            "a: b\n".repeat(99)
        ),
        KNOTS.to_uppercase(),
    ] {
        assert_eq!(with(text(&right)), Ok(right));
    }
}

#[test]
fn twins_are_compared_in_any_script() {
    for (title, own, other) in [
        (
            "凧の結び方",
            "糸を輪に通して、しっかりと引き締めます。風が強い日は二重にします。",
            "このサイトでは、凧の作り方と揚げ方を紹介しています。風の日にどうぞ。",
        ),
        (
            "Узлы",
            "Проденьте петлю в кольцо и туго затяните её.",
            "Здесь рассказано о том, как строить змеев.",
        ),
        (
            "เงื่อน",
            "สอดห่วงผ่านแหวนแล้วดึงให้แน่น",
            "เว็บไซต์นี้สอนการทำว่าวและการเล่นว่าว",
        ),
    ] {
        for (body, expected) in [
            (own, Representation::Twin),
            (other, Representation::Converted),
        ] {
            let site = Site::new([
                ("/a", html(&article(title, own))),
                ("/a.md", text(&format!("# {title}\n\n{body}"))),
            ]);
            let context = expanded(&["[A](/a)"], &site);
            assert_eq!(
                context.documents().next().unwrap().representation,
                expected,
                "{body}"
            );
        }
    }
}

#[test]
fn a_shell_takes_any_twin_that_is_a_page() {
    let shell = || html("<div id=app>Loading…</div><script src=/app.js></script>");
    let with = |twin| {
        outcome(
            "[Knots](/a)",
            &Site::new([("/a", shell()), ("/a.md", twin), ("/index.md", text(HOME))]),
        )
    };
    assert_eq!(with(text("Tie it.")).unwrap(), "Tie it.");
    for wrong in [text("Nothing here"), redirect("/index.md"), shell()] {
        assert_eq!(with(wrong), Err(ErrorKind::NothingToExtract));
    }
    assert_eq!(with(Response::new(502, "")), Err(ErrorKind::Refused));
}

#[test]
fn a_declared_alternate_is_trusted_unless_it_is_an_error_a_stub_or_an_index() {
    let page = || knots("<link rel=alternate type=text/markdown href=/md/a>");
    let with = |body: &str| {
        outcome(
            "[Knots](/a)",
            &Site::new([("/a", page()), ("/md/a", text(body))]),
        )
    };
    let other = "# Hitches\n\nThe source is worded otherwise.\n\nIt is still this page.";
    assert_eq!(with(other).unwrap(), other);
    for wrong in [
        "# 404\n",
        "# Knots\n\nComing soon.",
        "# Kite Docs\n\n## Docs\n\n- [A](/a.md): One\n- [B](/b.md): Two\n",
    ] {
        assert_eq!(with(wrong), converted(), "{wrong}");
    }
}

#[test]
fn the_alternate_in_the_pages_language_is_taken() {
    let link = |language| {
        format!("<link rel=alternate type=text/markdown hreflang={language} href=/{language}/a.md>")
    };
    let english = format!("# Knots\n\n_{KNOTS}_");
    let german = "# Knoten\n\nDer Buchtknoten hält die Leine.\n\nZiehe ihn gut fest.";
    let with = |head: String| {
        let site = Site::new([
            ("/a", knots(&head)),
            ("/de/a.md", text(german)),
            ("/en/a.md", text(&english)),
        ]);
        outcome("[Knots](/a)", &site)
    };
    assert_eq!(
        with(format!(
            "<html lang=en-GB>{}{}{}",
            link("de"),
            link("fr"),
            link("en")
        ))
        .unwrap(),
        english
    );
    assert_eq!(with(link("de") + &link("en")).unwrap(), english);
    assert_eq!(with(format!("<html lang=en>{}", link("de"))), converted());
}

#[test]
fn an_answer_without_a_whole_body_says_which_it_is() {
    for (response, words) in [
        (text(""), "the body is empty"),
        (text("\u{FEFF} \r\n"), "the body is empty"),
        (Response::new(202, KNOTS), "HTTP 202"),
        (Response::new(204, ""), "HTTP 204"),
        (Response::new(206, KNOTS), "HTTP 206"),
    ] {
        let context = expanded(&["[A](/a.md)"], &Site::new([("/a.md", response)]));
        assert!(context.failures[0].to_string().contains(words), "{words}");
    }
}

#[test]
fn json_is_content_unless_markdown_was_linked_or_it_reports_an_error() {
    let with =
        |link: &str, body| outcome(&format!("[A]({link})"), &Site::new([(link, text(body))]));
    let (error, data) = (r#"{"error": "no such route"}"#, r#"{"openapi": "3.1.0"}"#);
    for (link, body) in [
        ("/a.md", error),
        ("/a.md", data),
        ("/a", error),
        ("/a", r#"{"detail":"Not Found"}"#),
    ] {
        assert_eq!(with(link, body), Err(ErrorKind::Absent), "{link} {body}");
    }
    for (link, body) in [
        ("/a.json", data),
        ("/errors.json", error),
        ("/openapi", data),
    ] {
        assert_eq!(with(link, body).unwrap(), body);
    }
}

#[test]
fn html_is_asked_for_if_markdown_leads_astray() {
    for astray in [
        redirect("/api/md/a"),
        redirect("/llms.txt"),
        Response::new(406, ""),
        markdown("# Not Found"),
        markdown(HOME),
    ] {
        let server = |request: &Request| {
            Ok(match request.url().path() {
                "/a" if wants_markdown(request) => astray.clone(),
                "/a" => knots(""),
                "/llms.txt" => text("# Kite Docs\n- [Knots](/a)"),
                _ => Response::new(404, ""),
            })
        };
        assert_eq!(outcome("[Knots](/a)", &server), converted());
    }
}

#[test]
fn markdown_that_opens_with_a_tag_keeps_its_lines() {
    let readme =
        "<div align=\"center\">\n  <img src=logo.png>\n</div>\n\n# Kites\n\n- one\n- two\n";
    let as_html = |body| {
        Site::new([(
            "/readme",
            text(body).with_headers([("Content-Type", "text/html")]),
        )])
    };
    assert_eq!(outcome("[A](/readme)", &as_html(readme)).unwrap(), readme);
    let fragment = "<div><p>Run:</p><pre>\n# as root\n- x\n</pre></div>";
    assert!(
        outcome("[A](/readme)", &as_html(fragment))
            .unwrap()
            .starts_with("Run:\n\n```")
    );
}

#[test]
fn routes_on_one_shell_are_pages_of_their_own() {
    let shell = html("<div id=app></div><script src=docsify.js></script>");
    let entries = [
        "[Knots](/#/knots)",
        "[Sails](/#/sails?id=hem)",
        "[Guide](/#/guide/)",
        "[Gone](/#/gone)",
    ];
    let site = Site::new([
        ("/", shell.clone()),
        ("/knots.md", text("K")),
        ("/sails.md", text("S")),
        ("/guide/README.md", text("G")),
    ]);
    let context = expanded(&entries, &site);
    assert!(context.documents().map(|it| &it.text).eq(["K", "S", "G"]));
    assert_eq!(context.failures[0].listing.name, "Gone");
    assert_eq!(
        expanded(&entries, &|_: &Request| Ok(shell.clone()))
            .failures
            .len(),
        4
    );
}

#[test]
fn the_links_of_a_page_in_another_encoding_are_used() {
    let page = |head: &str| {
        Response::new(
            200,
            [b"<!doctype html>", head.as_bytes(), b"<p>Caf\xE9"].concat(),
        )
    };
    let site = Site::new([
        (
            "/a",
            page("<link rel=alternate type=text/markdown href=/md/a>"),
        ),
        ("/md/a", text("Café")),
        ("/b", page("<link rel=describedby href=/d/llms.txt>")),
        ("/d/llms.txt", text("# D")),
    ]);
    assert_eq!(outcome("[A](/a)", &site).unwrap(), "Café");
    assert_eq!(outcome("[B](/b)", &site), Err(ErrorKind::NotUtf8));
    let index = discover("https://example.com/b", &site)
        .unwrap()
        .into_index()
        .unwrap();
    assert_eq!(index.document().title(), Some("D"));
}

#[test]
fn twins_are_guessed_beside_a_directory_and_a_script() {
    let twin = format!("# Knots\n\n*{KNOTS}*");
    for (page, place) in [("/post/", "/post.md"), ("/b.php", "/b.md")] {
        let site = Site::new([(page, knots("")), (place, text(&twin))]);
        assert_eq!(outcome(&format!("[Knots]({page})"), &site).unwrap(), twin);
    }
}

#[test]
fn a_redirect_to_the_home_page_is_a_missing_page() {
    let site = Site::new([
        ("/", html(&article("Kite Docs", KNOTS))),
        ("/gone", redirect("/")),
        ("/home", redirect("/")),
        ("/about", redirect("/")),
        ("https://short.example/k", redirect("https://example.com/")),
        ("/old", redirect("/new")),
        ("/new", knots("")),
    ]);
    assert_eq!(outcome("[Gone](/gone)", &site), Err(ErrorKind::Absent));
    for entry in [
        "[Start](/home)",
        "[Kite Docs](/about)",
        "[Site](https://short.example/k)",
        "[Moved](/old)",
    ] {
        assert!(outcome(entry, &site).is_ok(), "{entry}");
    }
}

#[test]
fn a_tiny_page_among_long_ones_is_compared_with_a_made_up_address() {
    let long = KNOTS.repeat(30);
    for (elsewhere, failures) in [(text("Up, up and away!"), 1), (Response::new(404, ""), 0)] {
        let server = |request: &Request| {
            Ok(match request.url().path() {
                "/a.md" => text(&long),
                "/b.md" => text("Up, up and away!"),
                _ => elsewhere.clone(),
            })
        };
        assert_eq!(
            expanded(&["[A](/a.md)", "[B](/b.md)"], &server)
                .failures
                .len(),
            failures
        );
    }
}

#[test]
fn a_page_that_is_in_no_doubt_costs_one_request() {
    let site = Site::new([
        ("/a", markdown("# Other name\n\nText.")),
        ("/b", markdown("# Sails | Kite Docs\n\nSew.")),
    ]);
    assert_eq!(
        expanded(&["[Knots](/a)", "[Cloth](/b)"], &site)
            .documents()
            .count(),
        2
    );
    assert_eq!(site.asked().len(), 2);
}
