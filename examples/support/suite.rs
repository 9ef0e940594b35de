//! What every adapter must do. The including module supplies `context`, `run` and `run_misled`.

#[path = "../../tests/support/server.rs"]
mod server;

use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::time::Duration;

use flate2::{Compression, write::GzEncoder};
use llms_txt::Url;
use llms_txt::fetch::{Download, ErrorKind, Options};
use server::{Exchange, Server, serve_persistent};

use super::{context, run, run_misled};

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
fn a_public_name_with_a_private_address_is_denied_before_any_connection() {
    let server = serve_persistent(answer);
    let url = Url::parse(&format!("http://docs.example.com:{}/1.md", server.port)).unwrap();
    let error = run_misled(Download::new(&url, &Options::new())).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Denied, "{error}");
    assert_eq!(server.connections.load(Ordering::Relaxed), 0);
}
