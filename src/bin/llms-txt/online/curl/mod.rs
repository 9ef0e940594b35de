//! A driver that runs the system's `curl`, since std has no TLS.
//!
//! Starting curl and shaking hands costs far more than a request does. But curl reads all its URLs
//! before it starts, so it cannot be given more later. The driver therefore collects what the
//! machine asks for into batches, and starts one curl for each.

mod batch;
mod config;
mod program;
mod response;
mod route;
mod scratch;

use std::collections::HashMap;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use llms_txt::fetch::{Error, ErrorKind, Folder, Machine, Request, Response, Step};

use crate::failure::Outcome;
use batch::{Batch, Report};
use program::Program;
use response::Habits;
pub use route::is_localhost;
use route::{Lookup, Route, Router};
use scratch::Scratch;

/// How many requests a machine may hand over at once. Only `--n-workers` of them are in flight.
pub const BATCH_SIZE: usize = 1000;
/// How long requests wait for a batch to end, so that the next one can have all its connections.
const GRACE: Duration = Duration::from_millis(100);
/// How often delays and cancelled requests are looked at while nothing else happens.
const TICK: Duration = Duration::from_millis(10);

/// What the driver has learnt, and keeps from one machine to the next.
#[derive(Default)]
pub struct Curl {
    program: Option<Program>,
    router: Router,
    origins: HashMap<String, Habits>,
}

/// A request that has no result yet.
struct Transfer {
    request: Request,
    /// When the driver got it.
    since: Instant,
    route: Option<Route>,
    /// Whether curl is to decompress the body.
    inflates: bool,
    /// Whether it is being sent again because `inflates` was wrong.
    is_repeat: bool,
}

impl Transfer {
    fn is_wanted(&self) -> bool {
        !self.request.is_cancelled() && !self.request.is_postponed()
    }

    fn is_due(&self) -> bool {
        self.since.elapsed() >= self.request.delay().unwrap_or_default()
    }
}

/// What the driver's threads tell it.
enum Event {
    Resolved(Lookup),
    /// The curl of the batch with this number has finished a transfer.
    Finished(usize, Report),
    /// That curl has ended. The text is the first thing that it said other than a report.
    Ended(usize, String),
}

impl Curl {
    /// Runs `machine` with at most `workers` requests in flight. `folder` is asked first.
    pub fn run<M: Machine>(
        &mut self,
        machine: M,
        folder: Option<&Folder>,
        workers: usize,
    ) -> Outcome<M::Output> {
        let (events, inbox) = mpsc::channel();
        self.router.forget_unfinished();
        let mut run = Run {
            curl: self,
            machine,
            workers,
            events,
            waiting: Vec::new(),
            idle_since: None,
            batches: HashMap::new(),
            batches_started: 0,
            scratch: None,
        };
        loop {
            match run.machine.step() {
                Step::Fetch(request) => match folder.and_then(|folder| folder.answer(&request)) {
                    Some(result) => run.machine.receive(request.id(), result),
                    None => run.waiting.push(Transfer {
                        request,
                        since: Instant::now(),
                        route: None,
                        inflates: true,
                        is_repeat: false,
                    }),
                },
                Step::Wait => {
                    run.batches.values_mut().for_each(Batch::watch);
                    // Results that are already there may add to the next batch.
                    if let Ok(event) = inbox.try_recv() {
                        run.handle(event);
                    } else if !run.prepare() {
                        run.start_batch()?;
                        inbox
                            .recv_timeout(TICK)
                            .into_iter()
                            .for_each(|event| run.handle(event));
                    }
                }
                Step::Done => return Ok(run.machine.finish()),
            }
        }
    }
}

struct Run<'a, M> {
    curl: &'a mut Curl,
    machine: M,
    workers: usize,
    events: Sender<Event>,
    /// The transfers that are in no batch.
    waiting: Vec<Transfer>,
    /// Since when there has been both a transfer that is ready and room for it.
    idle_since: Option<Instant>,
    batches: HashMap<usize, Batch>,
    batches_started: usize,
    /// It comes after `batches`, so that each curl is ended before its files are removed.
    scratch: Option<Scratch>,
}

impl<M: Machine> Run<'_, M> {
    /// Finds routes for the waiting transfers, and fails those that are not to be sent.
    /// It tells whether any has failed.
    fn prepare(&mut self) -> bool {
        let before = self.waiting.len();
        self.waiting.retain_mut(|transfer| {
            let route = match &transfer.route {
                _ if !transfer.is_wanted() => Err(ErrorKind::Cancelled.into()),
                Some(_) => return true,
                None => self.curl.router.route(&transfer.request, &self.events),
            };
            route
                .map(|route| transfer.route = route)
                .map_err(|error| self.machine.receive(transfer.request.id(), Err(error)))
                .is_ok()
        });
        self.waiting.len() < before
    }

    /// Starts a curl if there is work and room, and waiting would not give a better batch.
    fn start_batch(&mut self) -> Outcome {
        let free = self.workers - self.batches.values().map(Batch::in_flight).sum::<usize>();
        let is_ready = |transfer: &Transfer| transfer.route.is_some() && transfer.is_due();
        if free == 0 || !self.waiting.iter().any(is_ready) {
            self.idle_since = None;
            return Ok(());
        }
        let due = || self.waiting.iter().filter(|transfer| transfer.is_due());
        let count = due().count();
        let is_best = count <= free || free == self.workers && due().all(is_ready);
        if !is_best && self.idle_since.get_or_insert_with(Instant::now).elapsed() < GRACE {
            return Ok(());
        }
        self.idle_since = None;
        // A curl keeps the number of connections that it starts with, so it gets only their share.
        let share = (count * free).div_ceil(self.workers).max(2 * free);
        let transfers = self.waiting.extract_if(.., |transfer| is_ready(transfer));
        let mut transfers: Vec<_> = transfers.take(share).collect();
        let program = match self.curl.program {
            Some(program) => program,
            None => *self.curl.program.insert(Program::find()?),
        };
        let mut multiplexes = true;
        for transfer in &mut transfers {
            let habits = self.curl.origins.get(&transfer.request.url().origin());
            let habits = habits.copied().unwrap_or_default();
            multiplexes &= habits.multiplexes;
            transfer.inflates &=
                program.can_inflate && (transfer.is_repeat || !habits.misnames_coding);
        }
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(Scratch::new()?),
        };
        self.batches_started += 1;
        let (number, events) = (self.batches_started, self.events.clone());
        let batch = Batch::start(number, transfers, free, multiplexes, scratch, events)?;
        self.batches.insert(number, batch);
        Ok(())
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Resolved(lookup) => self.curl.router.learn(lookup),
            Event::Finished(number, report) => {
                let batch = self.batches.get_mut(&number);
                if let Some((transfer, files)) = batch.and_then(|batch| batch.take(report.index)) {
                    let origin = transfer.request.url().origin();
                    let habits = self.curl.origins.entry(origin).or_default();
                    match response::read(&transfer, &report, &files, habits) {
                        Some(result) => self.answer(&transfer, result),
                        None => self.waiting.push(Transfer {
                            inflates: !transfer.inflates,
                            is_repeat: true,
                            ..transfer
                        }),
                    }
                }
            }
            Event::Ended(number, complaint) => {
                let batch = self.batches.remove(&number);
                for (transfer, error) in batch.into_iter().flat_map(|it| it.into_rest(&complaint)) {
                    match error {
                        Some(error) => self.answer(&transfer, Err(error)),
                        None => self.waiting.push(transfer),
                    }
                }
            }
        }
    }

    fn answer(&mut self, transfer: &Transfer, result: Result<Response, Error>) {
        self.machine.receive(transfer.request.id(), result);
    }
}

fn timed_out(request: &Request) -> Error {
    let seconds = request.timeout().as_secs_f64();
    Error::new(ErrorKind::TimedOut, format_args!("after {seconds} s"))
}
