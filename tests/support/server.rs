//! An HTTP server on the loopback interface. It lives until the process ends.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

/// One request, and the connection to answer it on.
pub struct Exchange {
    /// The request line and the headers.
    pub head: String,
    pub stream: TcpStream,
}

impl Exchange {
    pub fn path(&self) -> &str {
        self.head.split(' ').nth(1).unwrap_or_default()
    }

    /// Each of `headers` ends in CRLF.
    pub fn reply(&mut self, status: u16, headers: &str, body: impl AsRef<[u8]>) -> io::Result<()> {
        let (body, close) = (body.as_ref(), "Connection: close");
        let head = format!(
            "HTTP/1.1 {status} -\r\n{headers}Content-Length: {}\r\n{close}\r\n\r\n",
            body.len()
        );
        self.stream.write_all(&[head.as_bytes(), body].concat())
    }
}

/// Starts a server that runs `answer` on a thread for each request, and gives its origin.
pub fn serve(answer: impl Fn(&mut Exchange) -> io::Result<()> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let answer = Arc::new(answer);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            thread::spawn(move || {
                let (mut head, mut reader) = (String::new(), BufReader::new(&stream));
                while reader.read_line(&mut head)? > "\r\n".len() {}
                answer(&mut Exchange { head, stream })
            });
        }
    });
    origin
}
