//! The command's fetcher, against servers that misbehave.

use std::io::{Read, Write};
use std::sync::mpsc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::command::run;
use crate::run::{finish, llms_txt};
use crate::scratch::scratch;
use crate::server::serve;

/// `# ` and then `1 + 258 * runs` times `a`, as one block of gzip's fixed codes (RFC 1951, 1952).
pub fn gzip(runs: usize) -> Vec<u8> {
    let literals: String = "# a"
        .bytes()
        .map(|byte| format!("{:08b}", 0x30 + byte))
        .collect();
    let bits = ["110", &literals, &"1100010100000".repeat(runs), "0000000"].concat();
    let block = bits
        .as_bytes()
        .chunks(8)
        .map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | bit & 1));
    let plain = format!("# {}", "a".repeat(1 + 258 * runs));
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320);
    let crc = !plain
        .bytes()
        .fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(byte), shift));
    let trailer = [crc, plain.len() as u32]
        .into_iter()
        .flat_map(u32::to_le_bytes);
    [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF]
        .into_iter()
        .chain(block)
        .chain(trailer)
        .collect()
}

fn hostile() -> String {
    serve(|exchange| {
        match exchange.path().to_owned().as_str() {
        "/moved.txt" => exchange.reply(301, "Location: /gzip.txt\r\n", "Moved"),
        "/gzip.txt" => exchange.reply(200, "Content-Encoding: gzip\r\n", gzip(1)),
        "/bomb.txt" => exchange.reply(200, "Content-Encoding: gzip\r\n", gzip(1000)),
        "/loop.txt" => exchange.reply(302, "Location: /loop.txt\r\n", ""),
        "/away.txt" => exchange.reply(302, "Location: file:///llms.txt\r\n", ""),
        "/hints.txt" => exchange.stream.write_all(
            b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 200 OK\r\nTrailer: Server-Timing\r\n\
              Transfer-Encoding: chunked\r\n\r\n7\r\n# Hints\r\n0\r\nserver-timing: total;dur=1\r\n\r\n",
        ),
        "/cut.txt" => exchange.stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n# Cut"),
        path @ ("/endless.txt" | "/drip.txt") => {
            exchange.stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            loop {
                exchange.stream.write_all(&[b'a'; 100])?;
                sleep(Duration::from_millis(if path == "/drip.txt" { 50 } else { 0 }));
            }
        }
        _ => Ok(()),
    }
    })
}

#[test]
fn redirects_gzip_interim_responses_and_trailers_are_understood() {
    let origin = hostile();
    for (path, title) in [("moved", "a".repeat(259)), ("hints", "Hints".into())] {
        let ran = run(&format!("parse {origin}/{path}.txt"));
        assert!(
            ran.out.contains(&format!("\"title\": \"{title}\"")),
            "{}{}",
            ran.out,
            ran.err
        );
    }
}

#[test]
fn each_fault_ends_promptly_with_its_own_failure() {
    let origin = hostile();
    for (path, flags, message) in [
        (
            "endless",
            "--max-response-bytes 9999",
            "too large (over 9999 bytes; --max-response-bytes",
        ),
        ("bomb", "--max-response-bytes 9999", "too large"),
        ("drip", "--timeout 0.5", "timed out (after 0.5 s; --timeout"),
        ("cut", "--timeout 20", "transport failure (curl: (18)"),
        ("dropped", "--timeout 20", "transport failure (curl: (52)"),
        ("loop", "--timeout 20", "too many redirects"),
        ("away", "--timeout 20", "unsafe redirect"),
    ] {
        let start = Instant::now();
        let ran = run(&format!("parse {origin}/{path}.txt {flags}"));
        assert!(
            ran.code == 1 && ran.out.is_empty() && ran.err.contains(message),
            "{path}: {}",
            ran.err
        );
        assert!(
            start.elapsed() < Duration::from_secs(15),
            "{path} waited for the default timeout"
        );
    }
}

#[test]
fn the_url_and_headers_arrive_as_text_and_curlrc_is_ignored() {
    let (send, heads) = mpsc::channel();
    let origin = serve(move |exchange| {
        send.send(exchange.head.clone()).unwrap();
        exchange.reply(200, "", "# T")
    });
    let home = scratch("curl-home", &[(".curlrc", "header = \"X-Rc: 1\"")]);
    let url = format!(
        "{}/[1-2].txt?{{a,b}}\\$(x)",
        origin.replace("127.0.0.1", "me:pw@localhost")
    );
    let header = r#"X-Odd: "a" \n @file \"#;
    let mut command = llms_txt(&home);
    let ran = finish(
        command
            .env("CURL_HOME", &home)
            .args(["parse", &url, "--header", header, "--header", "X-Empty:"]),
    );
    assert_eq!(ran.code, 0, "{}", ran.err);
    let [head] = &heads.try_iter().collect::<Vec<_>>()[..] else {
        panic!("not one request")
    };
    for line in [
        r"GET /[1-2].txt?{a,b}\$(x) HTTP/1.1",
        header,
        "X-Empty:",
        "Authorization: Basic bWU6cHc=",
    ] {
        assert!(head.lines().any(|it| it == line), "{line} in {head}");
    }
    assert!(head.contains("Host: localhost:") && !head.contains("X-Rc"));
}

#[test]
fn a_proxy_is_used_and_left_to_resolve_the_host() {
    let proxy = serve(|exchange| {
        let title = format!("# {}", exchange.path());
        exchange.reply(200, "", title)
    });
    let mut command = llms_txt(&scratch("curl-proxy", &[]));
    command
        .env("http_proxy", proxy)
        .env("no_proxy", "other.invalid");
    let ran = finish(command.args(["parse", "http://site.invalid/llms.txt"]));
    assert!(
        ran.out
            .contains("\"title\": \"http://site.invalid/llms.txt\""),
        "{}",
        ran.err
    );
}

#[test]
fn a_probe_that_hangs_is_ended_once_the_index_is_found() {
    let origin = serve(|exchange| match exchange.path() {
        "/llms.txt" => exchange.stream.read(&mut [0]).map(drop),
        _ => exchange.reply(200, "", "# Docs\n- [A](a.md)"),
    });
    let start = Instant::now();
    assert_eq!(
        run(&format!("discover {origin}/docs/")).out,
        format!("{origin}/docs/llms.txt\n")
    );
    assert!(
        start.elapsed() < Duration::from_secs(15),
        "it waited for the timeout"
    );
}

#[cfg(unix)]
#[test]
fn a_missing_curl_is_explained_in_one_line() {
    let empty = scratch("curl-missing", &[]);
    let url = format!("{}/a/b", hostile());
    let ran = finish(
        llms_txt(&empty)
            .env("PATH", &empty)
            .args(["discover", &url]),
    );
    assert_eq!(
        ran.err,
        "llms-txt: fetching needs `curl`, which is not on the PATH; install it\n"
    );
}
