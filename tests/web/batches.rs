//! The command gives curl many requests at once, and each keeps its own limits.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::curl::gzip;
use crate::run::{finish, llms_txt};
use crate::scratch::scratch;
use crate::server::{Exchange, Server, serve_persistent};

/// A site whose index lists `first`, and then `count` pages. `answer` gets all but the index.
fn site(
    first: &'static [&str],
    count: usize,
    answer: impl Fn(&mut Exchange) -> io::Result<()> + Send + Sync + 'static,
) -> Server {
    serve_persistent(move |exchange| {
        if exchange.path() != "/llms.txt" {
            return answer(exchange);
        }
        let links = first.iter().map(|link| link.to_string());
        let links = links.chain((0..count).map(|page| format!("/{page}.md")));
        let entries: String = links.map(|link| format!("- [{link}]({link})\n")).collect();
        exchange.reply(200, "", format!("# T\n## Docs\n{entries}"))
    })
}

fn page(exchange: &mut Exchange) -> io::Result<()> {
    exchange.reply(200, "", format!("The text of {}", exchange.path()))
}

/// `ctx` for the site of `server`, by name so that its address is pinned. `folder` is its
/// temporary folder.
fn ctx(server: &Server, folder: &Path, flags: &str) -> Command {
    let mut command = llms_txt(folder);
    command.env("TMPDIR", folder).env("TMP", folder);
    command.args(["ctx", &format!("http://localhost:{}/llms.txt", server.port)]);
    command.args(flags.split_whitespace());
    command
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths
        .flat_map(|path| files_in(&path).into_iter().chain([path]))
        .collect()
}

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(15),
            "not so in time: {what}"
        );
        sleep(Duration::from_millis(5));
    }
}

#[test]
fn connections_are_reused_and_held_to_the_number_of_workers() {
    for (workers, expected) in [(4, 4), (0, 1)] {
        let counts = Arc::new([0; 3].map(AtomicUsize::new));
        let shared = counts.clone();
        let server = site(&[], 40, move |exchange| {
            let [now, most, all] = &*shared;
            most.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
            all.fetch_add(1, SeqCst);
            sleep(Duration::from_millis(20));
            now.fetch_sub(1, SeqCst);
            page(exchange)
        });
        let folder = scratch(
            if cfg!(unix) {
                r#"batch "odd\ #1"#
            } else {
                "batch #1"
            },
            &[],
        );
        let ran = finish(&mut ctx(
            &server,
            &folder,
            &format!("--n-workers {workers}"),
        ));
        assert_eq!(ran.out.matches("The text of").count(), 40, "{}", ran.err);
        assert_eq!(
            (counts[1].load(SeqCst), counts[2].load(SeqCst)),
            (expected, 40)
        );
        assert_eq!(server.connections.load(SeqCst), 1 + expected);
        assert_eq!(files_in(&folder), [] as [PathBuf; 0]);
    }
}

#[test]
fn a_timeout_counts_only_the_requests_own_time() {
    let server = site(&[], 15, |exchange| {
        sleep(Duration::from_millis(100));
        page(exchange)
    });
    let folder = scratch("batch-timeout", &[]);
    let ran = finish(&mut ctx(&server, &folder, "--n-workers 1 --timeout 1"));
    assert_eq!(ran.out.matches("The text of").count(), 15, "{}", ran.err);
}

#[test]
fn a_slow_response_delays_no_other_nor_the_requests_that_follow_from_them() {
    let served = Arc::new(AtomicUsize::new(0));
    let server = site(&["/slow.md"], 30, move |exchange| match exchange.path() {
        "/slow.md" => {
            wait_until("the other pages are served", || served.load(SeqCst) == 30);
            page(exchange)
        }
        path if path.starts_with("/new/") => {
            served.fetch_add(1, SeqCst);
            page(exchange)
        }
        path => exchange.reply(301, &format!("Location: /new{path}\r\n"), ""),
    });
    let ran = finish(&mut ctx(&server, &scratch("batch-slow", &[]), ""));
    assert_eq!(ran.out.matches("The text of").count(), 31, "{}", ran.err);
}

#[test]
fn huge_and_broken_responses_harm_no_other_and_stay_within_the_cap_on_disk() {
    const CAP: u64 = 100_000;
    let (bomb, asked) = (gzip(40_000), Arc::new(Mutex::new(Vec::new())));
    let log = asked.clone();
    let first = &[
        "/bomb.md",
        "/endless.md",
        "/long.md",
        "/silent.md",
        "/dropped.md",
    ];
    let server = site(first, 30, move |exchange| {
        log.lock().unwrap().push(exchange.path().to_owned());
        match exchange.path() {
            "/bomb.md" => exchange.reply(200, "Content-Encoding: gzip\r\n", &bomb),
            "/long.md" => exchange.reply(200, "", vec![b'a'; CAP as usize + 1]),
            "/endless.md" => {
                exchange.stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
                io::copy(&mut io::repeat(b'a'), &mut exchange.stream).map(drop)
            }
            "/silent.md" => Ok(()),
            "/dropped.md" => Err(io::ErrorKind::Other.into()),
            _ => page(exchange),
        }
    });
    let folder = scratch("batch-huge", &[]);
    let mut command = ctx(
        &server,
        &folder,
        &format!("--timeout 2 --max-response-bytes {CAP}"),
    );
    let run = std::thread::spawn(move || finish(&mut command));
    while cfg!(unix) && !run.is_finished() {
        for file in files_in(&folder).iter().flat_map(fs::metadata) {
            // The shell counts in blocks of 512 bytes, or on some systems 1,024.
            assert!(
                file.len() <= 2 * CAP + 1024,
                "a file has {} bytes",
                file.len()
            );
        }
        sleep(Duration::from_millis(1));
    }
    let ran = run.join().unwrap();
    assert_eq!(ran.out.matches("The text of").count(), 30, "{}", ran.err);
    for message in [
        "bomb.md: too large",
        "endless.md: too large",
        "long.md: too large",
        "silent.md: timed out",
        "dropped.md: transport failure",
    ] {
        assert!(ran.err.contains(message), "{message} in {}", ran.err);
    }
    if cfg!(unix) {
        let asked = asked.lock().unwrap();
        let pages = asked.iter().filter(|path| !first.contains(&path.as_str()));
        assert_eq!(pages.count(), 30, "a page was asked for twice");
    }
}

#[test]
fn past_the_total_the_batch_is_stopped() {
    let asked = Arc::new(AtomicUsize::new(0));
    let count = asked.clone();
    let server = site(&[], 500, move |exchange| {
        count.fetch_add(1, SeqCst);
        sleep(Duration::from_millis(50));
        exchange.reply(200, "", "word ".repeat(4000))
    });
    let ran = finish(&mut ctx(
        &server,
        &scratch("batch-total", &[]),
        "--max-total-bytes 70000",
    ));
    assert_eq!(
        ran.err.matches("--max-total-bytes raises").count(),
        497,
        "{}",
        ran.err
    );
    assert!(asked.load(SeqCst) < 250);
}

#[test]
fn the_policy_sees_each_redirect_in_a_batch() {
    let other = serve_persistent(page);
    let location = format!("Location: http://localhost:{}/a.md\r\n", other.port);
    let server = site(&["/away.md"], 3, move |exchange| match exchange.path() {
        "/away.md" => exchange.reply(302, &location, ""),
        _ => page(exchange),
    });
    let ran = finish(&mut ctx(&server, &scratch("batch-policy", &[]), ""));
    assert!(ran.err.contains("denied by policy") && ran.err.contains("--allow-origin"));
    assert_eq!(
        (
            ran.out.matches("The text of").count(),
            other.connections.load(SeqCst)
        ),
        (3, 0)
    );
}

#[cfg(unix)]
#[test]
fn a_killed_command_leaves_no_file_and_no_curl() {
    let open = Arc::new(AtomicUsize::new(0));
    let count = open.clone();
    // It never answers, so a connection closes only when curl ends.
    let server = site(&[], 20, move |exchange| {
        count.fetch_add(1, SeqCst);
        let _ = io::copy(&mut exchange.stream, &mut io::sink());
        count.fetch_sub(1, SeqCst);
        Ok(())
    });
    let folder = scratch("batch-killed", &[]);
    let mut child = ctx(&server, &folder, "--timeout 60").spawn().unwrap();
    wait_until("pages are asked for", || open.load(SeqCst) == 8);
    assert!(!files_in(&folder).is_empty());
    child.kill().and_then(|()| child.wait()).unwrap();
    wait_until("curl has ended", || open.load(SeqCst) == 0);
    wait_until("the folder is empty", || files_in(&folder).is_empty());
}

/// A folder with a `curl` that runs `script`, and a `PATH` that starts with it.
#[cfg(unix)]
fn with_curl(name: &str, script: &str) -> (PathBuf, String) {
    let path = std::env::var("PATH").unwrap();
    let script = format!("#!/bin/sh\nPATH='{path}'\n{script}\n");
    let folder = scratch(name, &[("script", &script)]);
    // Had this process written the program, another test's child could hold it open, and busy.
    let mut copy = Command::new("sh");
    copy.args(["-c", "cp script curl && chmod +x curl"])
        .current_dir(&folder);
    assert!(copy.status().unwrap().success());
    let path = format!("{}:{path}", folder.display());
    (folder, path)
}

#[cfg(unix)]
#[test]
fn curl_gets_the_pinned_address_and_the_secrets_on_its_input_alone() {
    let script = r#"echo "$@" >>arguments; [ "$2" = --version ] && exec curl "$@"; tee -a input | curl "$@""#;
    let (folder, path) = with_curl("batch-arguments", script);
    let server = site(&[], 5, page);
    let ran = finish(ctx(&server, &folder, "--header X-Key:SECRET").env("PATH", path));
    assert_eq!(ran.out.matches("The text of").count(), 5, "{}", ran.err);
    let read = |name| fs::read_to_string(folder.join(name)).unwrap();
    assert_eq!(
        read("arguments"),
        "-q --version\n-q --config -\n-q --config -\n"
    );
    for part in [
        "\nurl = ",
        "X-Key: SECRET",
        "connect-to = \"::h0.pinned.invalid:",
        "127.0.0.1",
    ] {
        assert_eq!(read("input").matches(part).count(), 6, "{part}");
    }
}

#[cfg(unix)]
#[test]
fn a_curl_that_is_old_broken_or_stuck_is_explained() {
    let version = r#"[ "$2" = --version ] && exec curl "$@";"#;
    for (script, message) in [
        (
            "echo 'curl 7.68.0 (x86_64-pc-linux-gnu)'".to_owned(),
            "needs curl 7.75 or later, but the version of the `curl` on the PATH is 7.68.0",
        ),
        (
            format!("{version} echo 'curl: out of memory' >&2"),
            "curl ended early with: curl: out of memory",
        ),
        (format!("{version} exec sleep 60"), "timed out (after 0.1 s"),
    ] {
        let (folder, path) = with_curl("batch-other-curl", &script);
        let ran = finish(ctx(&site(&[], 1, page), &folder, "--timeout 0.1").env("PATH", path));
        assert!(ran.code == 1 && ran.err.contains(message), "{}", ran.err);
    }
}

#[cfg(unix)]
#[test]
fn a_missing_temporary_folder_is_explained() {
    let (server, folder) = (site(&[], 1, page), scratch("batch-no-folder", &[]));
    let ran = finish(ctx(&server, &folder, "").env("TMPDIR", folder.join("none")));
    assert!(
        ran.code == 1 && ran.err.contains("set TMPDIR"),
        "{}",
        ran.err
    );
}

#[test]
fn a_body_has_no_trailer_and_a_word_that_is_no_coding_changes_nothing() {
    let first = &["/trailer.md", "/utf-8.md", "/gzip.md", "/br.md"];
    for index_headers in ["", "Content-Encoding: UTF-8\r\n"] {
        let server = serve_persistent(move |exchange| match exchange.path() {
            "/llms.txt" => {
                let entries = first.map(|link| format!("- [{link}]({link})\n")).concat();
                exchange.reply(200, index_headers, format!("# T\n## Docs\n{entries}"))
            }
            "/trailer.md" => exchange.stream.write_all(
                b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n\
                  c\r\nSum: of text\r\n0\r\nSum: 1234\r\nX-Other: 5678\r\n\r\n",
            ),
            "/utf-8.md" => exchange.reply(200, "Content-Encoding: UTF-8\r\n", "As it came"),
            "/gzip.md" => exchange.reply(200, "Content-Encoding: gzip\r\n", gzip(1)),
            _ => exchange.reply(200, "Content-Encoding: UTF-8, br\r\n", "Not decoded"),
        });
        let ran = finish(&mut ctx(&server, &scratch("batch-codings", &[]), ""));
        for part in [">Sum: of text<", ">As it came<", &"a".repeat(259)] {
            assert!(ran.out.contains(part), "{part} in {}{}", ran.out, ran.err);
        }
        assert!(ran.err.contains("br.md: transport failure"), "{}", ran.err);
    }
}
