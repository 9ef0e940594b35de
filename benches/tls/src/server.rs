//! A site on the loopback interface that speaks HTTP/1.1 over TLS, and is slow to answer.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub const PAGES: usize = 200;

/// A certificate for `localhost`, and that of its new authority as PEM.
pub fn certify() -> (Arc<ServerConfig>, String) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.key_usages = vec![rcgen::KeyUsagePurpose::KeyCertSign];
    authority
        .distinguished_name
        .push(DnType::CommonName, "Benchmark authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let mut site = CertificateParams::new(["localhost".to_owned()]).unwrap();
    site.use_authority_key_identifier_extension = true;
    let site = site.signed_by(&key, &authority).unwrap();
    let config =
        ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(
                vec![site.der().clone()],
                key.serialize_der().try_into().unwrap(),
            );
    (Arc::new(config.unwrap()), authority.pem())
}

pub struct Site {
    pub origin: String,
    pub connections: AtomicUsize,
    pub requests: AtomicUsize,
    latency: Duration,
}

impl Site {
    /// `/md/` has Markdown pages, and `/html/` has HTML pages with twins. Each has an index.
    pub fn start(tls: Arc<ServerConfig>, latency: Duration) -> Arc<Site> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Arc::new(Site {
            origin: format!(
                "https://localhost:{}",
                listener.local_addr().unwrap().port()
            ),
            connections: AtomicUsize::new(0),
            requests: AtomicUsize::new(0),
            latency,
        });
        let shared = site.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (site, tls) = (shared.clone(), tls.clone());
                thread::spawn(move || site.converse(stream, tls));
            }
        });
        site
    }

    /// The URL of each page of `kind`, with `suffix` after it.
    pub fn pages(&self, kind: &str, suffix: &str) -> Vec<String> {
        let url = |page| format!("{}/{kind}/{page}.{kind}{suffix}", self.origin);
        (0..PAGES).map(url).collect()
    }

    pub fn index(&self, kind: &str) -> String {
        let entry = |(page, url)| format!("- [Page {page}]({url}): Notes on page {page}\n");
        let entries: String = self.pages(kind, "").iter().enumerate().map(entry).collect();
        format!("# Site\n\n> Summary\n\nDetails.\n\n## Docs\n\n{entries}")
    }

    fn converse(&self, stream: TcpStream, tls: Arc<ServerConfig>) -> io::Result<()> {
        self.connections.fetch_add(1, Relaxed);
        stream.set_nodelay(true)?;
        let connection = ServerConnection::new(tls).map_err(io::Error::other)?;
        let mut stream = BufReader::new(StreamOwned::new(connection, stream));
        loop {
            let mut head = String::new();
            while stream.read_line(&mut head)? > "\r\n".len() {}
            let Some(path) = head.split(' ').nth(1) else {
                return Ok(());
            };
            self.requests.fetch_add(1, Relaxed);
            thread::sleep(self.latency);
            let found = self.content(path);
            let status = if found.is_some() {
                "200 OK"
            } else {
                "404 Not Found"
            };
            let (kind, body) = found.unwrap_or(("plain", "Not found".into()));
            let length = body.len();
            let response = format!(
                "HTTP/1.1 {status}\r\nContent-Type: text/{kind}; charset=utf-8\r\n\
                 Content-Length: {length}\r\n\r\n{body}"
            );
            stream.get_mut().write_all(response.as_bytes())?;
        }
    }

    /// The subtype and the text of what is at `path`.
    fn content(&self, path: &str) -> Option<(&str, String)> {
        let (kind, name) = path[1..].split_once('/')?;
        let (page, extension) = name.split_once('.')?;
        let lines =
            (0..100).map(|line| format!("Step {line} of page {page} says what to do next."));
        let lines: Vec<_> = lines.collect();
        match (kind, extension) {
            _ if name == "llms.txt" => Some(("plain", self.index(kind))),
            ("md", "md") | ("html", "html.md") => Some((
                "markdown",
                format!("# Page {page}\n\n{}\n", lines.join("\n\n")),
            )),
            ("html", "html") => {
                let main = format!("<h1>Page {page}</h1><p>{}</p>", lines.join("</p><p>"));
                Some((
                    "html",
                    format!("<!doctype html><title>Page {page}</title><main>{main}</main>"),
                ))
            }
            _ => None,
        }
    }
}
