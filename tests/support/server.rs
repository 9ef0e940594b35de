//! An HTTP server on the loopback interface. It lives until the process ends.

#![allow(dead_code, reason = "tests, examples and benchmarks each use a part")]

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// One request, and the connection to answer it on.
pub struct Exchange {
    /// The request line and the headers.
    pub head: String,
    pub stream: TcpStream,
    keeps_open: bool,
}

impl Exchange {
    pub fn path(&self) -> &str {
        self.head.split(' ').nth(1).unwrap_or_default()
    }

    /// Each of `headers` ends in CRLF.
    pub fn reply(&mut self, status: u16, headers: &str, body: impl AsRef<[u8]>) -> io::Result<()> {
        let body = body.as_ref();
        let close = if self.keeps_open {
            ""
        } else {
            "Connection: close\r\n"
        };
        let head = format!(
            "HTTP/1.1 {status} -\r\n{headers}Content-Length: {}\r\n{close}\r\n",
            body.len()
        );
        self.stream.write_all(&[head.as_bytes(), body].concat())
    }
}

pub struct Server {
    pub port: u16,
    pub connections: Arc<AtomicUsize>,
}

/// Starts a server that runs `answer` on a thread for each request, and gives its origin.
pub fn serve(answer: impl Fn(&mut Exchange) -> io::Result<()> + Send + Sync + 'static) -> String {
    format!("http://127.0.0.1:{}", listen(false, answer).port)
}

/// Starts a server that takes one request after another on each connection.
pub fn serve_persistent(
    answer: impl Fn(&mut Exchange) -> io::Result<()> + Send + Sync + 'static,
) -> Server {
    listen(true, answer)
}

fn listen(
    keeps_open: bool,
    answer: impl Fn(&mut Exchange) -> io::Result<()> + Send + Sync + 'static,
) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let (answer, connections) = (Arc::new(answer), Arc::new(AtomicUsize::new(0)));
    let counter = connections.clone();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            counter.fetch_add(1, Ordering::Relaxed);
            let answer = answer.clone();
            thread::spawn(move || converse(stream, keeps_open, &*answer));
        }
    });
    Server { port, connections }
}

fn converse(
    stream: TcpStream,
    keeps_open: bool,
    answer: impl Fn(&mut Exchange) -> io::Result<()>,
) -> io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let mut exchange = Exchange {
        head: String::new(),
        stream,
        keeps_open,
    };
    loop {
        exchange.head.clear();
        while reader.read_line(&mut exchange.head)? > "\r\n".len() {}
        if exchange.head.is_empty() {
            return Ok(());
        }
        answer(&mut exchange)?;
        if !keeps_open {
            return Ok(());
        }
    }
}
