//! One page by its URL.

use llms_txt::expand::Representation::{Alternate, AsServed, Converted, Twin};
use llms_txt::fetch::{ErrorKind, Request, Response};
use llms_txt::get::{Source, get};

use crate::run::run_in;
use crate::scratch::scratch;
use crate::server::serve;
use crate::site::{Site, html, redirect, text, url};
use crate::{KNOTS, article};

const INDEX: &str =
    "# Kites\n## Docs\n- [Guide](/guide.md)\n- [Knots](/guide/knots.llms.md)\n- [V1](/watch?v=1)\n";
const FULL: &str = "# Guide\nSource: https://example.com/guide\n\nAll of it.\n\n# Knots\nSource: /guide/knots.md\n\nFrom the full text.\n\n# Sails\nSource: /guide/sails\n\nSew one.\n";

fn site(routes: &[(&str, Response)]) -> Site {
    let site = Site::new([
        ("/llms.txt", text(INDEX)),
        ("/llms-full.txt", text(FULL)),
        ("/guide.md", text("# Guide\n\nAll of it.")),
        ("/watch?v=1", text("One")),
    ]);
    routes.iter().fold(site, |site, (link, response)| {
        site.then(link, Ok(response.clone()))
    })
}

#[test]
fn the_best_place_wins() {
    let page = |head: &str| {
        (
            "/guide/knots",
            html(&format!("{head}{}", article("Knots", KNOTS))),
        )
    };
    let at = |link| (link, text(&format!("# Knots\n\n{KNOTS}")));
    let declared = page("<link rel=alternate type=text/markdown href=/md/k>");
    for (routes, source, path) in [
        (
            vec![page(""), at("/guide/knots.llms.md"), at("/guide/knots.md")],
            Source::Entry,
            "/guide/knots.llms.md",
        ),
        (
            vec![at("/guide/knots")],
            Source::Page(AsServed),
            "/guide/knots",
        ),
        (
            vec![declared, at("/md/k")],
            Source::Page(Alternate),
            "/md/k",
        ),
        (
            vec![page(""), at("/guide/knots.md")],
            Source::Page(Twin),
            "/guide/knots.md",
        ),
        (
            vec![page(""), ("/guide/knots.llms.md", text("Not found"))],
            Source::Page(Converted),
            "/guide/knots",
        ),
        (vec![], Source::FullText, "/llms-full.txt"),
    ] {
        let site = site(&routes);
        let got = get("https://example.com/guide/knots#top", &site).unwrap();
        assert_eq!((got.source, got.url.path()), (source, path));
        assert!(got.text.starts_with("# Knots\n") && !got.text.contains("Sew"));
        assert_eq!(
            site.asked().contains(&"/llms-full.txt".into()),
            source == Source::FullText
        );
    }
}

#[test]
fn no_neighbour_or_parent_stands_in() {
    let site = site(&[
        ("/guide/old", redirect("/guide.md")),
        ("/guide/busy", Response::new(502, "")),
    ]);
    for page in [
        "/guide/spars",
        "/guide/knots/bowline",
        "/watch?v=2",
        "/guide/old",
        "/",
    ] {
        assert_eq!(
            get(url(page).as_str(), &site).unwrap_err().kind(),
            ErrorKind::Absent,
            "{page}"
        );
    }
    let home = |_: &Request| Ok(html(&article("Fly with us", KNOTS)));
    assert!(get("https://example.com/spars", &home).is_err());
    assert!(
        get("https://example.com/guide/busy", &site)
            .unwrap_err()
            .is_temporary()
    );
    assert_eq!(
        get("guide", &site).unwrap_err().kind(),
        ErrorKind::InvalidUrl
    );
}

#[test]
fn the_command_says_where_the_page_came_from_and_shows_no_secret() {
    let origin = serve(|exchange| match exchange.path() {
        "/a?token=s3cret" => exchange.reply(200, "", "<!doctype html><div id=app></div>"),
        "/a.md?token=s3cret" => exchange.reply(200, "", "# A"),
        _ => exchange.reply(404, "", ""),
    });
    let get = |page| {
        run_in(
            &scratch("judge-get", &[]),
            &format!("get {origin}/{page}?token=s3cret"),
        )
    };
    let (found, missing) = (get("a"), get("b"));
    assert_eq!((found.code, found.out.as_str()), (0, "# A\n"));
    assert_eq!(
        found.err,
        format!("llms-txt: from {origin}/a.md (the page's Markdown twin)\n")
    );
    assert_eq!((missing.code, missing.out.as_str()), (1, ""));
    assert_eq!(
        missing.err,
        format!("llms-txt: {origin}/b: absent (HTTP 404)\n")
    );
}
