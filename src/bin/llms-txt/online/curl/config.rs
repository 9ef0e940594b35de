//! What curl is told to do, in the format of `curl --config`.

use super::Transfer;
use super::scratch::Files;

/// What starts the line that curl prints after each transfer. Standard error has it at once, while
/// standard output is buffered.
pub(super) const REPORT: &str = "finished ";

/// The limit on each file is never lower, so that a low limit on bodies leaves room for headers.
const LEAST_FILE_BYTES: usize = 64 << 10;

/// The most bytes that curl may write to one file for `transfer`.
pub(super) fn max_file_bytes(transfer: &Transfer) -> usize {
    (transfer.request.max_bytes()).clamp(LEAST_FILE_BYTES, isize::MAX as usize)
}

/// If every server is known to multiplex, the transfers wait to share its first connection. With
/// HTTP/1, curl 8.11 and later would wait for the whole first response, however slow.
pub(super) fn write(transfers: &[(Transfer, Files)], workers: usize, multiplexes: bool) -> Vec<u8> {
    let mut config = Config(Vec::new());
    config.switches("parallel silent no-progress-meter");
    config.value("parallel-max", workers.to_string());
    if !multiplexes {
        config.switches("parallel-immediate");
    }
    for (index, (transfer, files)) in transfers.iter().enumerate() {
        if index > 0 {
            config.switches("next");
        }
        config.transfer(transfer, files);
    }
    config.0
}

struct Config(Vec<u8>);

impl Config {
    fn transfer(&mut self, transfer: &Transfer, files: &Files) {
        let request = &transfer.request;
        // With `no-buffer`, the body is whole on disk even if curl reports before it closes the file.
        self.switches("globoff path-as-is suppress-connect-headers no-buffer");
        if transfer.inflates {
            self.switches("compressed");
        }
        self.value("proto", "=http,https");
        // curl counts it from the start of this transfer, and takes 0 for no limit.
        let seconds = request.timeout().as_secs_f64().clamp(0.001, 1e6);
        self.value("max-time", format!("{seconds:.3}"));
        self.value("max-filesize", max_file_bytes(transfer).to_string());
        for (name, value) in transfer.route.iter().flat_map(|route| &route.options) {
            self.value(name, value);
        }
        for (name, value) in request.headers() {
            match value {
                "" => self.value("header", format!("{name};")),
                _ => self.value("header", format!("{name}: {value}")),
            }
        }
        let fields = "%{urlnum} %{exitcode} %{http_connect} %{errormsg}";
        self.value("write-out", format!("%{{stderr}}\n{REPORT}{fields}\n"));
        self.value("dump-header", files.head.as_os_str().as_encoded_bytes());
        self.value("output", files.body.as_os_str().as_encoded_bytes());
        // It comes last, so that no request goes out unpinned if the text is cut short.
        self.value("url", request.url().as_str());
    }

    fn switches(&mut self, names: &str) {
        self.0
            .extend(names.replace(' ', "\n").bytes().chain([b'\n']));
    }

    fn value(&mut self, name: &str, value: impl AsRef<[u8]>) {
        self.0.extend(name.bytes().chain(*b" = \""));
        for &byte in value.as_ref() {
            match byte {
                b'\\' | b'"' => self.0.extend([b'\\', byte]),
                b'\n' => self.0.extend(b"\\n"),
                b'\r' => self.0.extend(b"\\r"),
                _ => self.0.push(byte),
            }
        }
        self.0.extend(b"\"\n");
    }
}
