//! The drivers for a blocking client.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::{Error, ErrorKind, Fetch, Machine, Request, Response, Step};

/// On wasm, std can neither start a thread nor sleep.
const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// Runs `machine` to its end, with as many scoped threads as it has requests in flight.
///
/// It returns when the fetcher has returned from every call. On wasm it is [`run_serial`].
pub fn run<M: Machine>(mut machine: M, fetcher: &(impl Fetch + Sync + ?Sized)) -> M::Output {
    if !HAS_THREADS {
        return run_serial(machine, fetcher);
    }
    let (send_request, requests) = mpsc::channel::<Request>();
    let (send_result, results) = mpsc::channel();
    let requests = Mutex::new(requests);
    let next = || requests.lock().ok()?.recv().ok();
    let work = || {
        while let Some(request) = next() {
            // A panic is carried over to the driver, which would otherwise wait for ever.
            let result = catch_unwind(AssertUnwindSafe(|| exchange(fetcher, &request)));
            let _ = send_result.send((request.id(), result));
        }
    };
    thread::scope(|scope| {
        // Moved in here, the sender is dropped before the workers are joined, which ends them.
        let send_request = send_request;
        let (mut workers, mut in_flight) = (0, 0);
        loop {
            match machine.step() {
                Step::Fetch(request) => {
                    if workers == in_flight
                        && thread::Builder::new().spawn_scoped(scope, work).is_ok()
                    {
                        workers += 1;
                    }
                    if workers == 0 {
                        machine.receive(request.id(), exchange(fetcher, &request));
                    } else if send_request.send(request).is_ok() {
                        in_flight += 1;
                    }
                }
                Step::Wait if in_flight > 0 => {
                    if let Ok((id, result)) = results.recv() {
                        in_flight -= 1;
                        machine.receive(id, result.unwrap_or_else(|panic| resume_unwind(panic)));
                    }
                }
                Step::Wait | Step::Done => return machine.finish(),
            }
        }
    })
}

/// Runs `machine` to its end on this thread, one request at a time.
pub fn run_serial<M: Machine>(mut machine: M, fetcher: &(impl Fetch + ?Sized)) -> M::Output {
    while let Step::Fetch(request) = machine.step() {
        machine.receive(request.id(), exchange(fetcher, &request));
    }
    machine.finish()
}

/// Waits for the request's delay, and calls the fetcher if the request is still wanted then.
fn exchange(fetcher: &(impl Fetch + ?Sized), request: &Request) -> Result<Response, Error> {
    let mut delay = request.delay().unwrap_or_default();
    while HAS_THREADS && !delay.is_zero() && request.is_wanted() {
        let nap = delay.min(Duration::from_millis(20));
        thread::sleep(nap);
        delay -= nap;
    }
    if !request.is_wanted() || !HAS_THREADS && request.delay().is_some() {
        return Err(ErrorKind::Cancelled.into());
    }
    fetcher.fetch(request)
}
