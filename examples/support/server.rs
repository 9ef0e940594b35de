//! A loopback server that keeps its connections open, for the adapters' tests and benchmark.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

pub struct Server {
    pub port: u16,
    pub connections: Arc<AtomicUsize>,
}

/// Starts a server that sends what `answer` gives for each request's line and headers.
pub fn serve(answer: impl Fn(&str) -> Vec<u8> + Copy + Send + 'static) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, connections) = (
        listener.local_addr().unwrap().port(),
        Arc::new(AtomicUsize::new(0)),
    );
    let counter = connections.clone();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            counter.fetch_add(1, Ordering::Relaxed);
            thread::spawn(move || converse(&stream, answer));
        }
    });
    Server { port, connections }
}

fn converse(mut stream: &TcpStream, answer: impl Fn(&str) -> Vec<u8>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let mut head = String::new();
        while reader.read_line(&mut head)? > "\r\n".len() {}
        if head.is_empty() {
            return Ok(());
        }
        stream.write_all(&answer(&head))?;
    }
}

pub fn path(head: &str) -> &str {
    head.split(' ').nth(1).unwrap_or_default()
}

/// Each of `headers` ends in CRLF.
pub fn response(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    let head = format!(
        "HTTP/1.1 {status} -\r\n{headers}Content-Length: {}\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}
