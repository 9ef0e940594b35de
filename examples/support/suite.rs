//! What every client must do. The including module supplies `context`, `run` and `fetch`.

#[path = "../../tests/support/server.rs"]
mod server;

use std::io::{self, Write};
use std::process::{self, Command};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs};

use flate2::{Compression, write::GzEncoder};
use llms_txt::Url;
use llms_txt::fetch::{Download, ErrorKind, Options, Request};
use server::{Exchange, Server, serve_persistent};

use super::{context, fetch, run};

const PAGES: usize = 40;

fn answer(exchange: &mut Exchange) -> io::Result<()> {
    let gzip = |length| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&vec![b'a'; length]).unwrap();
        encoder.finish().unwrap()
    };
    match exchange.path().to_owned().as_str() {
        "/llms.txt" => {
            let entries: String = (0..PAGES)
                .map(|page| format!("- [{page}](/{page}.md)\n"))
                .collect();
            exchange.reply(200, "", format!("# Site\n## Docs\n{entries}"))
        }
        page if page.ends_with(".md") => exchange.reply(200, "", page),
        "/echo" => exchange.reply(200, "", exchange.head.to_ascii_lowercase()),
        "/moved" => exchange.reply(302, "Location: /1.md\r\n", ""),
        "/gzip" => exchange.reply(200, "Content-Encoding: gzip\r\n", gzip(10_000)),
        "/bomb" => exchange.reply(200, "Content-Encoding: gzip\r\n", gzip(1_000_000)),
        "/misnamed" => exchange.reply(200, "Content-Encoding: UTF-8\r\n", "Text"),
        "/trailer" => exchange.stream.write_all(
            b"HTTP/1.1 200 -\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nText\r\n0\r\nSum: 1\r\n\r\n",
        ),
        "/silent" => Ok(()),
        "/stalled" => exchange
            .stream
            .write_all(b"HTTP/1.1 200 -\r\nContent-Length: 9\r\n\r\na"),
        _ => exchange.reply(404, "", "Not found"),
    }
}

fn site(path: &str) -> (Server, Url, Options) {
    let server = serve_persistent(answer);
    let url = Url::parse(&format!("http://127.0.0.1:{}{path}", server.port)).unwrap();
    let options = Options::new().allow_origin(&url);
    (server, url, options)
}

fn download(path: &str, adjust: impl Fn(Options) -> Options) -> Result<String, ErrorKind> {
    let (_, url, options) = site(path);
    let result = run(Download::new(&url, &adjust(options)));
    result.map(|file| file.text).map_err(|error| error.kind())
}

#[test]
fn a_site_is_discovered_and_expanded_over_few_connections() {
    let (server, url, options) = site("/docs/guide");
    let context = context(url, options);
    let texts = context.documents().map(|document| document.text.clone());
    assert!(texts.eq((0..PAGES).map(|page| format!("/{page}.md"))));
    assert!(server.connections.load(Ordering::Relaxed) <= PAGES / 4);
}

#[test]
fn headers_go_out_and_statuses_come_back() {
    let head = download("/echo", |options| options.header("X-Key", "k").unwrap()).unwrap();
    for line in ["accept: text/markdown", "user-agent: llms-txt/", "x-key: k"] {
        assert!(head.contains(line), "{head}");
    }
    assert_eq!(
        download("/missing", |options| options),
        Err(ErrorKind::Absent)
    );
}

#[test]
fn only_the_machine_follows_redirects() {
    assert_eq!(download("/moved", |options| options).unwrap(), "/1.md");
    assert_eq!(
        download("/moved", |options| options.max_redirects(0)),
        Err(ErrorKind::TooManyRedirects)
    );
}

#[test]
fn the_byte_cap_counts_after_decompression() {
    let capped = |options: Options| options.max_response_bytes(10_000);
    assert_eq!(download("/gzip", capped).unwrap().len(), 10_000);
    assert_eq!(download("/bomb", capped), Err(ErrorKind::TooLarge));
}

#[test]
fn the_timeout_covers_head_and_body() {
    for path in ["/silent", "/stalled"] {
        let result = download(path, |options| options.timeout(Duration::from_millis(200)));
        assert_eq!(result, Err(ErrorKind::TimedOut), "{path}");
    }
}

#[test]
fn a_body_has_no_trailer_and_a_word_that_is_no_coding_changes_nothing() {
    for path in ["/trailer", "/misnamed"] {
        assert_eq!(download(path, |options| options).unwrap(), "Text", "{path}");
    }
}

#[test]
fn a_busy_server_costs_no_document() {
    let requests = AtomicUsize::new(0);
    let server = serve_persistent(
        move |exchange| match requests.fetch_add(1, Ordering::Relaxed) {
            10..14 => exchange.reply(429, "Retry-After: 0\r\n", ""),
            _ => answer(exchange),
        },
    );
    let url = Url::parse(&format!("http://127.0.0.1:{}/llms.txt", server.port)).unwrap();
    let options = Options::new().allow_origin(&url);
    assert_eq!(context(url, options).documents().count(), PAGES);
}

/// A machine would refuse this name unresolved, so the request goes straight to the client.
#[test]
fn a_name_with_a_private_address_is_denied_before_any_connection() {
    let server = serve_persistent(answer);
    let url = Url::parse(&format!("http://localhost:{}/1.md", server.port)).unwrap();
    let error = fetch(Request::new(&url, &Options::new())).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Denied, "{error}");
    assert_eq!(server.connections.load(Ordering::Relaxed), 0);
    let allowed = fetch(Request::new(&url, &Options::new().allow_origin(&url)));
    assert_eq!(allowed.unwrap().body(), b"/1.md");
}

/// The project is the package's README, with the last commit as the repository and a loopback
/// server as the site.
#[test]
#[ignore = "builds a new project, and needs a git checkout"]
fn a_new_project_uses_the_client_from_a_git_url() {
    let package = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let readme = fs::read_to_string(package.join("README.md")).unwrap();
    let block = |opening| {
        readme
            .split_once(opening)
            .unwrap()
            .1
            .split_once("```")
            .unwrap()
            .0
    };
    let repository = format!("file://{}", package.ancestors().nth(2).unwrap().display());
    let dependencies = block("```toml").replace("REPOSITORY_URL", &repository);
    let (_server, url, _) = site("/docs/");
    let options = format!("llms_txt::fetch::Options::new().allow_origin(&\"{url}\".parse()?)");
    let main = block("```rust,no_run")
        .replace("https://example.com/docs/", url.as_str())
        .replace(
            "let index",
            &format!("let client = client.with_options({options}); let index"),
        );

    let project = env::temp_dir().join(format!("llms-txt-new-project-{}", process::id()));
    fs::create_dir_all(project.join("src")).unwrap();
    let manifest = format!("[package]\nname = \"new-project\"\nedition = \"2024\"\n{dependencies}");
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::write(project.join("src/main.rs"), main).unwrap();
    // The package's own versions are already downloaded, and mostly built.
    fs::copy(package.join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let output = Command::new(env!("CARGO"))
        .arg("run")
        .current_dir(&project)
        .output()
        .unwrap();
    fs::remove_dir_all(&project).unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(out.matches("<doc ").count(), PAGES, "{err}");
}
