//! The queries of the start URL and of redirects, and headers, reach only the server.

use std::error::Error as _;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use llms_txt::discover::Discovery;
use llms_txt::expand::{Expansion, Format};
use llms_txt::fetch::{self, Download, Error, Fetch, Options, Request};

use crate::run::{finish, llms_txt, run_in};
use crate::scratch::scratch;
use crate::server::serve;
use crate::site::{Site, html, index_of, redirect, text, url};

const INDEX: &str =
    "# T\n## Docs\n- [A](a.md)\n- [B](b.md?v=2)\n- [Gone](gone.md)\n- [Odd](odd.md)\n";

#[test]
fn no_result_progress_report_or_debug_text_has_a_secret_query() {
    let site = Site::new([
        ("/llms.txt?token=SECRET", text(INDEX)),
        (
            "/page?token=SECRET",
            html("<link rel=describedby href=/other/llms.txt?v=1>"),
        ),
        ("/other/llms.txt?v=1", text(INDEX)),
        ("/a.md", redirect("/signed/a.md?sig=SECRET")),
        (
            "/signed/a.md?sig=SECRET",
            text("Go [up](#top) or [on](next.md)."),
        ),
        ("/b.md?v=2", redirect("/new/b.md?v=2")),
        ("/new/b.md?v=2", text("The page B.")),
        ("/gone.md", redirect("/signed/gone.md?sig=SECRET")),
        ("/odd.md", redirect("ftp://example.com/?sig=SECRET")),
    ]);
    let reports = Arc::new(Mutex::new(String::new()));
    let (writer, start) = (reports.clone(), url("/llms.txt?token=SECRET"));
    let options = (Options::new()
        .allow_origin(&start)
        .header("X-Key", "SECRET")
        .unwrap())
    .on_progress(move |progress| writer.lock().unwrap().push_str(&format!("{progress:?}")));
    let discovery = Discovery::new(&start, &options);
    let mut shown = format!("{options:?} {discovery:?}");
    let found = site.run(discovery);
    let index = found.index.as_ref().unwrap();
    assert_eq!(index.url(), Some(&url("/llms.txt")));
    let context = site.run(Expansion::new(index, &options).source_urls(true));
    let fetched: Vec<_> = context
        .documents()
        .map(|it| it.fetched_url().unwrap())
        .collect();
    assert_eq!(fetched, [&url("/signed/a.md"), &url("/new/b.md?v=2")]);

    let linked = site.run(Discovery::new(&url("/page?token=SECRET"), &options));
    assert_eq!(
        linked.index.as_ref().unwrap().url(),
        Some(&url("/other/llms.txt?v=1"))
    );
    let none = Site::default().run(Discovery::new(&url("/a/b?token=SECRET"), &options));
    let attempts = [&found, &linked, &none]
        .into_iter()
        .flat_map(|it| &it.attempts);
    shown.extend(attempts.map(|attempt| format!("{attempt} {}", attempt.url)));
    shown.extend(context.failures.iter().map(ToString::to_string));
    shown += &format!(
        "{found:?} {context:?} {} {:?}",
        context.display(Format::Xml),
        site.requests()
    );
    shown += &format!("{}", site.run(Download::new(&start, &options)).unwrap().url);
    shown += &reports.lock().unwrap();
    assert!(!shown.contains("SECRET"), "{shown}");
}

#[test]
fn credentials_become_basic_authorization() {
    // The example of RFC 7617, then the other two lengths of padding.
    for (credentials, expected) in [
        (
            "Aladdin:open%20sesame",
            "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==",
        ),
        ("a", "Basic YTo="),
        ("a:b", "Basic YTpi"),
    ] {
        let (site, start) = (
            Site::default(),
            url(&format!("https://{credentials}@example.com")),
        );
        site.run(Download::new(&start, &Options::new()))
            .unwrap_err();
        assert_eq!(
            site.requests()[0].headers().last(),
            Some(("Authorization", expected))
        );
    }
}

#[test]
fn pages_that_differ_only_in_a_redirects_query_are_two_documents() {
    let site = Site::new([
        ("/a", redirect("/view?id=1")),
        ("/b", redirect("/view?id=2")),
        ("/view?id=1", text("The first page.")),
        ("/view?id=2", text("The second page.")),
    ]);
    let context = site.run(Expansion::new(&index_of(&["/a", "/b"]), &Options::new()));
    assert_eq!(context.documents().count(), 2);
}

#[test]
fn a_clients_error_keeps_its_source_unless_that_repeats_the_query() {
    let client = |request: &Request| Err(io::Error::other(format!("no {}", request.url())).into());
    let error = |link| fetch::run(Download::new(&url(link), &Options::new()), &client).unwrap_err();
    assert!(error("/a").source().unwrap().is::<io::Error>());
    let error = error("/a?token=SECRET");
    assert!(
        !format!("{error} {error:?}").contains("SECRET"),
        "{error:?}"
    );
}

#[test]
fn a_wrapper_adds_a_header_and_the_callers_headers_stay_on_their_origin() {
    let away = "https://other.example/a";
    let site = Site::new([("/a", redirect(away)), (away, text("A"))]);
    let wrapper = |request: &Request| -> Result<_, Error> {
        assert!(request.clone().with_header("A", "b\r\nC: d").is_err());
        let request = request.clone().with_header("If-None-Match", "old")?;
        site.fetch(&request.with_header("if-none-match", "\"1\"")?)
    };
    let options = Options::new().header("X-Key", "k").unwrap();
    fetch::run(Download::new(&url("/a"), &options), &wrapper).unwrap();
    let sent = site.requests();
    let sent: Vec<Vec<_>> = sent
        .iter()
        .map(|it| it.headers().skip(2).collect())
        .collect();
    let added = ("if-none-match", "\"1\"");
    assert_eq!(sent, [vec![("X-Key", "k"), added], vec![added]]);
}

/// The names and contents of all files beneath `folder`.
fn everything_in(folder: &Path) -> String {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let content = |path: &Path| fs::read_to_string(path).unwrap_or_else(|_| everything_in(path));
    paths
        .map(|path| format!("{path:?} {}", content(&path)))
        .collect()
}

#[test]
fn no_command_prints_or_stores_a_secret_query() {
    let origin = serve(|exchange| match exchange.path() {
        "/llms.txt?token=SECRET" | "/llms.txt" => exchange.reply(200, "", INDEX),
        "/html?token=SECRET" => exchange.reply(
            200,
            "Content-Type: text/html\r\n",
            "<!doctype html><link rel=alternate type=text/markdown href='?token=SECRET&md'>\
             <h1>Page</h1><p>Go <a href=#top>up</a>.",
        ),
        "/a.md" => exchange.reply(302, "Location: /signed/a.md?sig=SECRET\r\n", ""),
        "/gone.md" => exchange.reply(302, "Location: /signed/gone.md?sig=SECRET\r\n", ""),
        "/odd.md" => exchange.reply(302, "Location: http://[/?sig=SECRET\r\n", ""),
        "/signed/a.md?sig=SECRET"
        | "/b.md?v=2"
        | "/page?token=SECRET"
        | "/html?token=SECRET&md" => {
            exchange.reply(200, "", "# Page\n\nGo [up](#top). ![Figure](gone.md)")
        }
        _ => exchange.reply(404, "", ""),
    });
    let folder = scratch("secret-queries", &[]);
    let mut shown = String::new();
    for line in [
        "parse URL",
        "lint URL --check-links",
        "lint URL --check-links --format json",
        "ctx URL --urls --format markdown",
        "discover URL --json",
        "find URL",
        "get URL",
        "export URL .",
    ] {
        for path in ["llms.txt", "page", "html", "missing.txt", "missing/page"] {
            let ran = run_in(
                &folder,
                &line.replace("URL", &format!("{origin}/{path}?token=SECRET")),
            );
            let printed = ran.out + &ran.err;
            assert!(
                ran.code != 2 && !printed.contains("SECRET"),
                "{line}, {path}: {printed}"
            );
            shown += &printed;
        }
    }
    let stored = everything_in(&folder);
    assert!(!stored.contains("SECRET"), "{stored}");
    assert!(shown.contains("b.md?v=2") && stored.contains("b.md?v=2"));
}

#[test]
fn headers_come_from_a_file() {
    let origin = serve(|exchange| {
        let has = |line| exchange.head.lines().any(|it| it == line);
        let status = if has("Authorization: Bearer SECRET") && has("X-B: 2") {
            200
        } else {
            401
        };
        exchange.reply(status, "", "# T")
    });
    let folder = scratch(
        "header-file",
        &[
            (
                "good",
                "\u{FEFF}Authorization: Bearer SECRET \r\n\r\n# A comment\r\n X-B:2",
            ),
            ("bad", "X-B: 2\nBearer SECRET\n"),
            ("empty", "\n"),
        ],
    );
    let parse = |file| {
        run_in(
            &folder,
            &format!("parse {origin}/llms.txt --header @{file}"),
        )
    };
    assert_eq!(parse("good").code, 0);
    for (file, message) in [
        ("bad", "bad, line 2"),
        ("empty", "no header"),
        ("none", "none: "),
    ] {
        let ran = parse(file);
        assert!(ran.code != 0 && ran.err.contains(message), "{}", ran.err);
        assert!(!ran.err.contains("SECRET"));
    }
    // Standard input can be read only once, and is needed for both sources.
    let (url, mut command) = (format!("{origin}/llms.txt"), llms_txt(&folder));
    command.stdin(fs::File::open(folder.join("good")).unwrap());
    let ran = finish(command.args(["lint", &url, &url, "--header", "@-"]));
    assert_eq!(ran.code, 0, "{}", ran.err);
    assert!(run_in(&folder, "ctx --help").out.contains("@FILE"));
}

#[test]
fn a_url_without_its_scheme_is_not_repeated() {
    let ran = run_in(
        &scratch("no-scheme", &[]),
        "ctx localhost/docs?token=SECRET",
    );
    assert!(ran.code == 2 && ran.err.contains("https://"), "{}", ran.err);
    assert!(!ran.err.contains("SECRET"));
}
