//! The drivers for an async client. They need no particular executor.

use std::future::{Ready, poll_fn};
use std::pin::Pin;
use std::task::Poll;
use std::time::Duration;

use super::{Error, ErrorKind, Machine, Request, Response, Step};

/// Runs `machine` to its end, with one future from `fetch` for each request in flight.
///
/// The future is `Send` if `fetch` and its futures are, and dropping it cancels the operation.
/// It has no timer, so it neither retries nor pauses for a busy server; [`run_async_with_sleep`] does.
pub async fn run_async<M, F>(machine: M, fetch: impl FnMut(Request) -> F) -> M::Output
where
    M: Machine,
    F: Future<Output = Result<Response, Error>>,
{
    drive(machine, fetch, |_| None::<Ready<()>>).await
}

/// [`run_async`] with the executor's timer, such as `tokio::time::sleep`, to wait for a busy server.
pub async fn run_async_with_sleep<M, F, S>(
    machine: M,
    fetch: impl FnMut(Request) -> F,
    mut sleep: impl FnMut(Duration) -> S,
) -> M::Output
where
    M: Machine,
    F: Future<Output = Result<Response, Error>>,
    S: Future<Output = ()>,
{
    drive(machine, fetch, move |delay| Some(sleep(delay))).await
}

async fn drive<M, F, S>(
    mut machine: M,
    mut fetch: impl FnMut(Request) -> F,
    mut sleep: impl FnMut(Duration) -> Option<S>,
) -> M::Output
where
    M: Machine,
    F: Future<Output = Result<Response, Error>>,
    S: Future<Output = ()>,
{
    let mut sleeping: Vec<(Request, Pin<Box<S>>)> = Vec::new();
    let mut fetching: Vec<(u64, Pin<Box<F>>)> = Vec::new();
    loop {
        match machine.step() {
            Step::Fetch(request) => match request.delay().map(&mut sleep) {
                None => fetching.push((request.id(), Box::pin(fetch(request)))),
                Some(Some(timer)) => sleeping.push((request, Box::pin(timer))),
                Some(None) => machine.receive(request.id(), Err(ErrorKind::Cancelled.into())),
            },
            Step::Wait if !(sleeping.is_empty() && fetching.is_empty()) => {
                let (id, result) = poll_fn(|context| {
                    let mut is_due =
                        |(_, timer): &mut (_, Pin<Box<S>>)| timer.as_mut().poll(context).is_ready();
                    while let Some(at) = sleeping.iter_mut().position(&mut is_due) {
                        let (request, _) = sleeping.remove(at);
                        if !request.is_wanted() {
                            return Poll::Ready((request.id(), Err(ErrorKind::Cancelled.into())));
                        }
                        fetching.push((request.id(), Box::pin(fetch(request))));
                    }
                    for at in 0..fetching.len() {
                        if let Poll::Ready(result) = fetching[at].1.as_mut().poll(context) {
                            return Poll::Ready((fetching.remove(at).0, result));
                        }
                    }
                    Poll::Pending
                })
                .await;
                machine.receive(id, result);
            }
            Step::Wait | Step::Done => return machine.finish(),
        }
    }
}
