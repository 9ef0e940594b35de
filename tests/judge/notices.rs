//! Error pages, sign-in walls and shells that come with status 200, and pages that only look so.

use llms_txt::fetch::ErrorKind::{self, Absent, NothingToExtract, Refused, SignIn};

use crate::site::{Site, html, redirect, text};
use crate::{KNOTS, article, outcome};

const FORM: &str = "<form method=post><label>Name <input name=u></label><input type=password><button>Go</button></form>";

fn of_text(entry: &str, body: &str) -> Result<String, ErrorKind> {
    outcome(
        &format!("[{entry}](/a.md)"),
        &Site::new([("/a.md", text(body))]),
    )
}

fn of_html(entry: &str, body: &str) -> Result<String, ErrorKind> {
    outcome(&format!("[{entry}](/a)"), &Site::new([("/a", html(body))]))
}

#[test]
fn notices_in_text_are_failures() {
    for (body, kind) in [
        ("Nothing here", Absent),
        ("404 page not found\n", Absent),
        ("Cannot GET /a.md", Absent),
        ("Not found: /a.md", Absent),
        ("404: Not Found", Absent),
        ("# Oops! Page not found.\n\nTry the [home page](/).", Absent),
        (
            "---\ntitle: \"Page Not Found\"\n---\n\n# Page Not Found\n\nTry:\n\n- [B](/b.md)\n- [C](/c.md)",
            Absent,
        ),
        (
            "# Lost in the wind?\n\nWe couldn't find the page you were looking for.",
            Absent,
        ),
        (
            "Seite nicht gefunden\n====\n\nBitte prüfen Sie die Adresse.",
            Absent,
        ),
        ("## Erreur 404 – Page introuvable", Absent),
        ("# お探しのページは見つかりませんでした", Absent),
        ("抱歉，您访问的页面不存在。", Absent),
        ("# 503 Service Temporarily Unavailable", Refused),
        ("Unauthorized", SignIn),
    ] {
        assert_eq!(of_text("Page", body), Err(kind), "{body}");
    }
}

#[test]
fn notices_in_html_are_failures() {
    for (body, kind) in [
        (
            "<title>404: This page could not be found.</title><h1>404</h1><h2>This page could not be found.</h2>",
            Absent,
        ),
        (
            "<title>Page not found – Kites</title><main><h1>Well, this is awkward</h1><p>Try a search.</main>",
            Absent,
        ),
        (
            "<title>Kites</title><h1>Kites</h1><p>Страница не найдена",
            Absent,
        ),
        (
            "<title>502 Bad Gateway</title><center><h1>502 Bad Gateway</h1></center><hr><center>nginx</center>",
            Refused,
        ),
        (
            "<title>Just a moment...</title><h1>example.com</h1><p>Verifying you are human.<script></script>",
            Refused,
        ),
        (
            "<div id=root></div><script src=a.js></script>",
            NothingToExtract,
        ),
        (
            "<div id=root>Loading…</div><script src=a.js></script>",
            NothingToExtract,
        ),
        (
            "<h1>Kite Docs</h1><p>Loading the manual...</p><script src=a.js></script>",
            NothingToExtract,
        ),
        (
            "<div id=root>加载中...</div><script src=a.js></script>",
            NothingToExtract,
        ),
        (
            "<p>This site needs you to enable JavaScript.<script src=a.js></script>",
            NothingToExtract,
        ),
        (
            &format!("<title>Sign in to Kites</title><h1>Sign in to Kites</h1>{FORM}"),
            SignIn,
        ),
        (&format!("<h1>Tervetuloa</h1>{FORM}"), SignIn),
        (
            "<h1>Log in</h1><a href=/oauth>Continue with Google</a>",
            SignIn,
        ),
    ] {
        assert_eq!(of_html("Knots", body), Err(kind), "{body}");
    }
    let stub = "<script src=a.js></script><div id=root>Loading…</div>";
    assert_eq!(of_text("Knots", stub), Err(NothingToExtract));
}

#[test]
fn links_that_redirect_to_a_sign_in_form_each_need_sign_in() {
    let pitch = format!("<h1>Kite Cloud</h1><p>{}", KNOTS.repeat(4));
    for (target, page) in [
        ("/login?next=/a", format!("<h1>Sign in</h1>{FORM}")),
        ("/enter", format!("<h1>Members</h1>{FORM}")),
        ("/users/sign_in", format!("{pitch}{FORM}")),
        (
            "/account/login",
            format!("{pitch}<form><input type=email></form>"),
        ),
        ("https://sso.example.net/start?return=%2Fa", pitch.clone()),
        (
            "https://login.example.net/",
            "<div id=app></div><script></script>".into(),
        ),
    ] {
        let site = Site::new([("/a", redirect(target)), (target, html(&page))]);
        let context = crate::expanded(&["[Knots](/a)"], &site);
        assert!(
            context.failures[0].to_string().ends_with("needs sign-in"),
            "{target}"
        );
    }
}

#[test]
fn pages_about_errors_and_signing_in_are_content() {
    let long = format!("# 404\n\n{}", "All about this status.\n".repeat(200));
    for (entry, body) in [
        ("notFound", "# notFound\n\nRenders the not-found page."),
        ("API", "# NotFound\n\nAn error."),
        ("Helpers", "# not found\n\n```js\nnotFound()\n```"),
        (
            "404 Not Found",
            "# 404 Not Found\n\nThe API answers so when no kite has the given ID.",
        ),
        ("Errors", &long),
        ("Errors", "# Module not found\n\nInstall it."),
        ("Error", "# Error\n\nThe base class."),
        (
            "Get a page",
            "# Get a page\n\nFails if the page does not exist.",
        ),
        ("Sign in", "# Sign in\n\nUse your key."),
        ("login", "# login\n\nStores a token for later commands."),
        ("Spinner", "# Loading\n\n```jsx\n<Loading />\n```"),
        ("Accounts", "# Signing in\n\nEnter your password."),
    ] {
        assert_eq!(of_text(entry, body).as_deref(), Ok(body));
    }
    for (entry, body) in [
        ("Sign in", article("Sign in", &format!("{KNOTS}{FORM}"))),
        (
            "Accounts",
            article("How to sign in", &format!("{KNOTS}{KNOTS}{FORM}")),
        ),
        (
            "Tying",
            format!("<header>{FORM}</header>{}", article("Knots", "Tie it.")),
        ),
        (
            "Knots",
            format!(
                "<title>Loading…</title><script></script>{}",
                article("Knots", "Tie it.")
            ),
        ),
        (
            "Data",
            format!("<script></script>{}", article("Loading data", "Call load.")),
        ),
    ] {
        assert!(of_html(entry, &body).is_ok(), "{body}");
    }
    let moved = Site::new([
        ("/a", redirect("/docs/auth/login")),
        ("/docs/auth/login", html(&article("Login", KNOTS))),
    ]);
    assert!(outcome("[Accounts](/a)", &moved).is_ok());
}

#[test]
fn a_redirect_to_a_wall_needs_sign_in_whatever_its_words() {
    for (target, page) in [
        (
            "/konto",
            article("Mitglieder", &format!("{KNOTS}{KNOTS}{FORM}")),
        ),
        (
            "/sso/start",
            article("Kite ID", "<a href=/g>Google</a> <a href=/o>Okta</a>"),
        ),
        (
            "/enter?return_to=%2Fa",
            article("Hello", "We send you a link.<input type=email>"),
        ),
    ] {
        let site = Site::new([("/a", redirect(target)), (target, html(&page))]);
        assert_eq!(outcome("[Knots](/a)", &site), Err(SignIn), "{target}");
    }
}

#[test]
fn a_tiny_page_may_explain_what_its_entry_names_in_other_words() {
    for (entry, body) in [
        ("Signing in", "# Log in\n\nRun the login command."),
        ("NotFoundError", "# Not found\n\nRaised for a missing key."),
        ("404", "# 404\n\nPut a 404.html in the root."),
        (
            "Rate limits",
            "# Too many requests\n\nYou get 100 a minute.",
        ),
        ("Part 2", "# Welcome back\n\nNow sew it."),
        ("Codes", "raise Error('not found')"),
        ("Browsers", "# Support\n\nThe widget requires JavaScript."),
    ] {
        assert_eq!(of_text(entry, body).as_deref(), Ok(body));
    }
    let missing = "# 404\n\nSorry, the page you want is gone.";
    assert_eq!(of_text("Custom 404", missing), Err(Absent));
    let missing = "# Page Not Found\n\nWe could not find what you were looking for.";
    assert_eq!(of_text("notFound", missing), Err(Absent));
}

#[test]
fn shells_and_json_errors_need_no_known_phrase() {
    for body in [
        "<p>Einen Moment bitte…",
        "<p>Ladataan...",
        "<h1>Kite Docs</h1>",
    ] {
        let shell = format!("<script src=a.js></script>{body}");
        assert_eq!(of_html("Knots", &shell), Err(NothingToExtract), "{body}");
    }
    assert_eq!(of_text("Knots", "null"), Err(Absent));
    for body in [r#"{"success": false, "why": "x"}"#, r#"{"code":404}"#] {
        let site = Site::new([("/a", text(body))]);
        assert_eq!(outcome("[Knots](/a)", &site), Err(Absent), "{body}");
    }
}

#[test]
fn markdown_below_html_paragraphs_keeps_its_lines() {
    for body in [
        "<p>Kites</p><p>Badges</p>\n\n## Use\n\none\ntwo",
        "<h1 align=center>Kites</h1>\n\nSome **bold**\none\ntwo",
    ] {
        let served =
            llms_txt::fetch::Response::new(200, body).with_headers([("Content-Type", "text/html")]);
        let site = Site::new([("/readme", served)]);
        assert_eq!(outcome("[Readme](/readme)", &site).as_deref(), Ok(body));
    }
}

#[test]
fn a_bare_denial_and_a_notice_above_many_teasers_are_failures() {
    let teasers = format!("- [Knots](/knots): {KNOTS}\n").repeat(60);
    for body in [
        "File \"a.md\" not found.",
        "# Oops\n\nThis page has gone missing.",
        &format!("# Page not found\n\nSorry, it is gone.\n\n{teasers}"),
    ] {
        assert_eq!(of_text("Sails", body), Err(Absent), "{body}");
    }
}

#[test]
fn a_catch_all_may_show_the_path_and_a_request_number() {
    for start in [
        "# Hmm\n\nWe have no text at",
        "# Kite Docs\n\nYou asked for",
    ] {
        let site = |request: &llms_txt::fetch::Request| {
            let path = request.url().path();
            Ok(text(&format!(
                "{start} {path} in request 7700{:04}",
                path.len()
            )))
        };
        assert_eq!(outcome("[Knots](/a.md)", &site), Err(Absent), "{start}");
    }
}
