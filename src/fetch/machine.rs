//! The protocol between a workflow and its driver.

use super::{Error, Request, Response};

/// A workflow that asks for URLs and does no I/O itself.
///
/// It holds every decision: what to ask for, how many requests may be in flight, what to retry and
/// when it is done. [`run`](super::run) and [`run_async`](super::run_async) drive any machine, and
/// so can an event loop of your own.
pub trait Machine {
    /// What the workflow yields.
    type Output;

    /// What the driver should do now.
    fn step(&mut self) -> Step;

    /// Takes the result of the request numbered `id`. Results may come in any order, and one that
    /// the machine does not wait for is ignored.
    fn receive(&mut self, id: u64, result: Result<Response, Error>);

    /// The outcome. Before [`Step::Done`], it counts what is still missing as cancelled.
    fn finish(self) -> Self::Output;
}

/// What a [`Machine`] needs next.
#[derive(Debug)]
pub enum Step {
    /// Start this request, and ask again.
    Fetch(Request),
    /// Wait for a request in flight, and pass its result to [`Machine::receive`].
    Wait,
    /// Call [`Machine::finish`]. Requests that are still in flight are not needed.
    Done,
}
