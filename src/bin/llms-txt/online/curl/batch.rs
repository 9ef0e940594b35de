//! One curl, and the transfers that it has not finished.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use llms_txt::fetch::Error;

use super::scratch::{Files, Scratch};
use super::{Event, Transfer, config, program, timed_out};
use crate::failure::Outcome;

/// How long past a timeout curl may stay silent before it counts as stuck.
const PATIENCE: Duration = Duration::from_secs(2);

/// What curl says about a transfer that it has finished.
pub(super) struct Report {
    /// The transfer's place in its batch.
    pub(super) index: usize,
    pub(super) exit_code: u16,
    /// A proxy's answer to `CONNECT`, or 0.
    pub(super) connect_status: u16,
    pub(super) message: String,
}

impl Report {
    fn parse(line: &str) -> Option<Report> {
        let mut fields = line.strip_prefix(config::REPORT)?.splitn(4, ' ');
        Some(Report {
            index: fields.next()?.parse().ok()?,
            exit_code: fields.next()?.parse().ok()?,
            connect_status: fields.next()?.parse().ok()?,
            message: fields.next().unwrap_or_default().to_owned(),
        })
    }
}

pub(super) struct Batch {
    child: Child,
    /// curl starts transfers in order, so the first `workers` of these are the ones in flight.
    unfinished: BTreeMap<usize, (Transfer, Files)>,
    workers: usize,
    /// Whether the system limits the size of curl's files.
    is_capped: bool,
    is_stopped: bool,
    last_report: Instant,
}

impl Batch {
    /// Starts a curl that writes into `scratch`. Its `events` bear `number`.
    pub(super) fn start(
        number: usize,
        transfers: Vec<Transfer>,
        workers: usize,
        multiplexes: bool,
        scratch: &Scratch,
        events: Sender<Event>,
    ) -> Outcome<Batch> {
        let max_bytes = transfers.iter().map(config::max_file_bytes).max();
        let (mut child, is_capped) = program::spawn(max_bytes.unwrap_or_default(), scratch)?;
        let files = (0..).map(|index| Files::new(scratch.path(), number, index));
        let transfers: Vec<_> = transfers.into_iter().zip(files).collect();
        let config = config::write(&transfers, workers, multiplexes);
        let pipes = child.stdin.take().zip(child.stderr.take());
        let batch = Batch {
            child,
            unfinished: transfers.into_iter().enumerate().collect(),
            workers,
            is_capped,
            is_stopped: false,
            last_report: Instant::now(),
        };
        let talk = move || {
            let complaint = pipes.map(|(mut stdin, stderr)| {
                // If curl ends early, what it prints says why.
                let _ = stdin.write_all(&config);
                drop(stdin);
                listen(stderr, |report| {
                    drop(events.send(Event::Finished(number, report)))
                })
            });
            let _ = events.send(Event::Ended(number, complaint.unwrap_or_default()));
        };
        thread::Builder::new()
            .spawn(talk)
            .map_err(program::cannot_run)?;
        Ok(batch)
    }

    pub(super) fn in_flight(&self) -> usize {
        self.unfinished.len().min(self.workers)
    }

    /// The transfer that curl has reported as finished.
    pub(super) fn take(&mut self, index: usize) -> Option<(Transfer, Files)> {
        self.last_report = Instant::now();
        self.unfinished.remove(&index)
    }

    /// Ends curl if it has to be kept from going on. A transfer cannot be withdrawn on its own.
    pub(super) fn watch(&mut self) {
        let all = || self.unfinished.values();
        let must_stop = !self.is_stopped
            && self.in_flight() > 0
            && (all().all(|(it, _)| it.request.is_cancelled())
                || all().skip(self.workers).any(|(it, _)| !it.is_wanted())
                || all()
                    .take(self.workers)
                    .any(|(it, files)| self.fault(it, files).is_some()));
        if must_stop {
            self.is_stopped = true;
            let _ = self.child.kill();
        }
    }

    /// The limit that a transfer in flight is past, where curl has not enforced it.
    fn fault(&self, transfer: &Transfer, files: &Files) -> Option<Error> {
        let request = &transfer.request;
        if self.last_report.elapsed() > request.timeout().saturating_add(PATIENCE) {
            return Some(timed_out(request));
        }
        let length = if self.is_capped {
            0
        } else {
            files.body_length()
        };
        request.check_size(length).err()
    }

    /// After curl has ended: the unfinished transfers. Those without an error can be sent again.
    pub(super) fn into_rest(mut self, complaint: &str) -> Vec<(Transfer, Option<Error>)> {
        let rest = std::mem::take(&mut self.unfinished)
            .into_values()
            .enumerate();
        rest.map(|(place, (transfer, files))| {
            let error = match self.is_stopped {
                _ if place >= self.workers => None,
                true => self.fault(&transfer, &files),
                false => Some(Error::transport(
                    format!("curl ended early {complaint}").trim(),
                )),
            };
            files.remove();
            (transfer, error)
        })
        .collect()
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Passes on each report until curl ends, and gives the first line that was no report.
fn listen(stderr: impl Read, mut pass_on: impl FnMut(Report)) -> String {
    let (mut stderr, mut complaint) = (BufReader::new(stderr), String::new());
    loop {
        let mut line = Vec::new();
        // A line without its end was cut off, and its numbers may be too.
        if stderr.read_until(b'\n', &mut line).is_err() || !line.ends_with(b"\n") {
            return complaint;
        }
        let line = String::from_utf8_lossy(line.trim_ascii());
        match Report::parse(&line) {
            Some(report) => pass_on(report),
            None if complaint.is_empty() && !line.is_empty() => complaint = format!("with: {line}"),
            None => {}
        }
    }
}
