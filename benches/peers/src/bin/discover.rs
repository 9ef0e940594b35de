//! Discovery from four directories deep with only a root index, in round trips of 100 ms.

use std::thread::sleep;
use std::time::Duration;

use llms_txt::discover::discover;
use llms_txt::fetch::{Request, Response};
use llms_txt_peers::{command, server, timing};

const LATENCY: Duration = Duration::from_millis(100);
const PAGE: &str = "/a/b/c/d/page";

fn answer(path: &str) -> (u16, &'static str) {
    sleep(LATENCY);
    match path {
        PAGE => (200, "<!doctype html><p>A page"),
        "/llms.txt" => (200, "# Root\n- [A](a.md)"),
        _ => (404, ""),
    }
}

fn main() {
    let fetcher = |request: &Request| {
        let (status, body) = answer(request.url().path());
        Ok(Response::new(status, body))
    };
    let origin = server::serve(|exchange| {
        let (status, body) = answer(exchange.path());
        exchange.reply(status, "", body)
    });
    let ours = command::built();
    let [library, command] = timing::race([
        &mut || {
            assert!(
                discover(&format!("https://example.com{PAGE}"), &fetcher)
                    .unwrap()
                    .index
                    .is_some()
            )
        },
        &mut || {
            drop(command::run(
                &ours,
                &["discover", &format!("{origin}{PAGE}")],
            ))
        },
    ])
    .map(|seconds| seconds / LATENCY.as_secs_f64());
    println!(
        "library, with llms-full.txt: {library:.1} round trips\ncommand: {command:.1} round trips"
    );
}
