//! Reads the result of a transfer from curl's report and files.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};

use llms_txt::fetch::{Error, Obstacle, Response};

use super::batch::Report;
use super::scratch::Files;
use super::{Transfer, timed_out};

const MAX_HEADER_BYTES: u64 = 256 << 10;

/// The names in IANA's registry of content codings that change a body.
const CODINGS: &[&str] = &[
    "aes128gcm",
    "br",
    "compress",
    "dcb",
    "dcz",
    "deflate",
    "exi",
    "gzip",
    "pack200-gzip",
    "x-compress",
    "x-gzip",
    "zstd",
];

// The exit codes of curl's manual.
const PROXY_NOT_RESOLVED: u16 = 5;
const CANNOT_CONNECT: u16 = 7;
const TIMED_OUT: u16 = 28;
const CERTIFICATE_REFUSED: u16 = 60;
const BAD_CODING: u16 = 61;
const FILE_TOO_LARGE: u16 = 63;
const CANNOT_READ_AUTHORITIES: u16 = 77;
const PROXY_HANDSHAKE_FAILED: u16 = 97;

/// What an origin's responses have shown.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits {
    /// It speaks HTTP/2, so one connection can carry every request.
    pub(super) multiplexes: bool,
    /// It puts a word such as `UTF-8` into `Content-Encoding`. curl refuses such a body unless it
    /// is told not to decompress.
    pub(super) misnames_coding: bool,
}

/// The result, or `None` if the request has to be sent again with `inflates` the other way.
/// It removes the files.
pub(super) fn read(
    transfer: &Transfer,
    report: &Report,
    files: &Files,
    habits: &mut Habits,
) -> Option<Result<Response, Error>> {
    let head = File::open(&files.head).map(Head::read).unwrap_or_default();
    habits.multiplexes |= head.is_http2;
    let needs_other_way = match (transfer.inflates, report.exit_code) {
        (true, BAD_CODING) => head.coding().is_none(),
        (false, 0) => head.coding().is_some(),
        _ => false,
    };
    habits.misnames_coding |= needs_other_way && transfer.inflates;
    let is_final = !needs_other_way || transfer.is_repeat;
    let result = is_final.then(|| response(transfer, report, head, files));
    files.remove();
    result
}

fn response(
    transfer: &Transfer,
    report: &Report,
    head: Head,
    files: &Files,
) -> Result<Response, Error> {
    let length = match report.exit_code {
        FILE_TOO_LARGE => usize::MAX,
        _ => files.body_length(),
    };
    transfer.request.check_size(length)?;
    if report.exit_code != 0 || head.status == Some(407) {
        return Err(failure(transfer, report));
    }
    let Some(status) = head.status.filter(|_| head.is_whole) else {
        return Err(Error::transport(
            "the response's headers are incomplete or too long",
        ));
    };
    if let Some(coding) = head.coding().filter(|_| !transfer.inflates && length > 0) {
        return Err(Error::transport(format_args!(
            "curl cannot decode a body in {coding}"
        )));
    }
    let body = if length == 0 {
        Vec::new()
    } else {
        fs::read(&files.body)?
    };
    Ok(Response::new(status, body).with_headers(head.headers))
}

fn failure(transfer: &Transfer, report: &Report) -> Error {
    let route = transfer.route.as_ref();
    let message = route.map_or(report.message.clone(), |route| route.unpin(&report.message));
    let is_proxied = route.is_some_and(|route| route.is_proxied);
    let error = Error::transport(format_args!("curl: ({}) {message}", report.exit_code));
    // curl has one code for every fault of a certificate, and each TLS library has its own words.
    let is_sites_fault = ["expired", "not yet valid", "match", "revoked"]
        .iter()
        .any(|words| message.contains(words));
    match report.exit_code {
        TIMED_OUT => timed_out(&transfer.request),
        code if code == 0 || report.connect_status == 407 => {
            Error::transport("the proxy wants a user name and password: HTTP 407")
                .with_obstacle(Obstacle::Proxy)
        }
        PROXY_NOT_RESOLVED | PROXY_HANDSHAKE_FAILED => error.with_obstacle(Obstacle::Proxy),
        CANNOT_CONNECT if is_proxied && report.connect_status == 0 => {
            Error::transport(format_args!("the proxy cannot be reached: {message}"))
                .with_obstacle(Obstacle::Proxy)
        }
        CERTIFICATE_REFUSED | CANNOT_READ_AUTHORITIES if !is_sites_fault => {
            error.with_obstacle(Obstacle::UnknownAuthority)
        }
        _ => error,
    }
}

/// What `curl --dump-header` wrote, without interim responses and trailers.
#[derive(Default)]
struct Head {
    status: Option<u16>,
    is_http2: bool,
    headers: Vec<(String, Vec<u8>)>,
    is_whole: bool,
}

impl Head {
    fn read(file: File) -> Head {
        let mut head = Head::default();
        let lines = BufReader::new(file.take(MAX_HEADER_BYTES)).split(b'\n');
        for line in lines.map_while(Result::ok) {
            match (head.status, line.trim_ascii_end()) {
                (None, line) => {
                    let line = String::from_utf8_lossy(line);
                    head.is_http2 = line.starts_with("HTTP/2");
                    head.status = line
                        .split_whitespace()
                        .nth(1)
                        .and_then(|it| it.parse().ok());
                }
                // An interim response, such as 103 Early Hints, comes before the real one.
                (Some(100..200), []) => head = Head::default(),
                (_, []) => {
                    return Head {
                        is_whole: true,
                        ..head
                    };
                }
                (_, folded @ [b' ' | b'\t', ..]) => {
                    let last = head.headers.last_mut();
                    last.into_iter().for_each(|(_, value)| value.extend(folded));
                }
                (_, line) => head.headers.extend(header(line)),
            }
        }
        head
    }

    /// The first real coding that `Content-Encoding` names.
    fn coding(&self) -> Option<&'static str> {
        (self.headers.iter())
            .filter(|(name, _)| name.eq_ignore_ascii_case("content-encoding"))
            .flat_map(|(_, value)| value.split(|&byte| byte == b','))
            .find_map(|word| {
                let is_word = |name: &&str| word.trim_ascii().eq_ignore_ascii_case(name.as_bytes());
                CODINGS.iter().copied().find(is_word)
            })
    }
}

fn header(line: &[u8]) -> Option<(String, Vec<u8>)> {
    let colon = line.iter().position(|&byte| byte == b':')?;
    let name = str::from_utf8(&line[..colon]).ok()?;
    Some((name.to_owned(), line[colon + 1..].to_vec()))
}
