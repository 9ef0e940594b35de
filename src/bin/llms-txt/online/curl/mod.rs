//! A fetcher that runs the system's `curl`, since std has no TLS.
//!
//! The newest option used here, several addresses for `--resolve`, came with curl 7.59.

mod response;
mod route;

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use llms_txt::fetch::{Error, ErrorKind, Fetch, Request, Response};

pub use route::is_localhost;
use route::{PINNED, Router};

const EXIT_TIMED_OUT: i32 = 28;

#[derive(Default)]
pub struct Curl {
    router: Router,
    is_missing: AtomicBool,
    /// Some builds for Windows have no zlib, and refuse `--compressed`.
    cannot_inflate: AtomicBool,
}

impl Curl {
    /// Whether a request has failed because there is no `curl` to run.
    pub fn is_missing(&self) -> bool {
        self.is_missing.load(Ordering::Relaxed)
    }

    /// The URL and headers go to its standard input, since anyone can read a process's arguments.
    fn spawn(&self) -> io::Result<Child> {
        // `-q` must come first; it keeps `.curlrc` out.
        let mut command = Command::new("curl");
        command.args(["-q", "--config", "-"]);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.spawn().inspect_err(|error| {
            self.is_missing
                .fetch_or(error.kind() == io::ErrorKind::NotFound, Ordering::Relaxed);
        })
    }

    fn exchange(&self, request: &Request, config: &str, start: Instant) -> Result<Response, Error> {
        let mut child = self.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (mut stdin, stdout) = pipes.ok_or_else(|| Error::transport("curl has no pipes"))?;
        let (send, done) = mpsc::channel();
        let result = thread::scope(|scope| {
            // If curl ends early, its exit status says why.
            let talk = move || {
                let _ = stdin.write_all(config.as_bytes());
                drop(stdin);
                let _ = send.send(response::read(request, stdout));
            };
            let started = thread::Builder::new()
                .spawn_scoped(scope, talk)
                .map_err(Error::from);
            let result = started
                .and_then(|_| wait(request, start, &done))
                .and_then(|read| read);
            if result.is_err() {
                let _ = child.kill();
            }
            result
        });
        let status = child.wait()?;
        match (result?, status.code()) {
            (Some(response), Some(0)) => Ok(response),
            (_, Some(EXIT_TIMED_OUT)) => Err(timed_out(request)),
            _ => {
                let mut message = String::new();
                if let Some(stderr) = child.stderr {
                    let _ = stderr.take(4096).read_to_string(&mut message);
                }
                let line = message.lines().next().unwrap_or("curl gave no response");
                Err(Error::transport(line.replace(PINNED, request.url().host())))
            }
        }
    }
}

impl Fetch for Curl {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        let start = Instant::now();
        let mut config = String::from(
            "silent\nshow-error\ngloboff\npath-as-is\ninclude\nsuppress-connect-headers\n",
        );
        // Should this process be killed, curl still ends by itself.
        let seconds = request.timeout().as_secs().min(1 << 20) + 1;
        let mut options = vec![
            ("url", request.url().to_string()),
            ("proto", "=http,https".to_owned()),
            ("max-time", seconds.to_string()),
        ];
        options.extend(self.router.options(request, start)?);
        options.extend(request.headers().map(|(name, value)| match value {
            "" => ("header", format!("{name};")),
            _ => ("header", format!("{name}: {value}")),
        }));
        for (name, value) in options {
            // URLs and headers hold no line end, so only these two could end the value.
            let value = value.replace('\\', "\\\\").replace('"', "\\\"");
            config.push_str(&format!("{name} = \"{value}\"\n"));
        }
        if !self.cannot_inflate.load(Ordering::Relaxed) {
            match self.exchange(request, &format!("compressed\n{config}"), start) {
                Err(error) if error.to_string().contains("'compressed'") => {
                    self.cannot_inflate.store(true, Ordering::Relaxed);
                }
                result => return result,
            }
        }
        self.exchange(request, &config, start)
    }
}

/// What another thread sends, unless `request` is cancelled or out of time first.
fn wait<T>(request: &Request, start: Instant, done: &Receiver<T>) -> Result<T, Error> {
    loop {
        match done.recv_timeout(Duration::from_millis(10)) {
            Ok(value) => return Ok(value),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::transport("a thread ended early"));
            }
            Err(_) if request.is_cancelled() => return Err(ErrorKind::Cancelled.into()),
            Err(_) if start.elapsed() > request.timeout() => return Err(timed_out(request)),
            Err(_) => {}
        }
    }
}

fn timed_out(request: &Request) -> Error {
    let seconds = request.timeout().as_secs_f64();
    Error::new(ErrorKind::TimedOut, format_args!("after {seconds} s"))
}
