//! The blocking and async drivers.

use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn, ready};
use std::pin::pin;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use llms_txt::check::LinkCheck;
use llms_txt::discover::{Discovery, discover};
use llms_txt::expand::{Expansion, expand};
use llms_txt::fetch::{self, Download, Error, ErrorKind, Fetch, Options, Request, Response};

use crate::site::{Site, index_of, text, url};

const SIX: [&str; 6] = ["/a", "/b", "/c", "/d", "/e", "/f"];

pub fn block_on<F: Future>(future: F) -> F::Output {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
        {
            return output;
        }
    }
}

fn busy_once() -> Site {
    Site::new([
        (
            "/a",
            Response::new(429, "").with_headers([("retry-after", "1")]),
        ),
        ("/a", text("A")),
    ])
}

fn download() -> Download {
    Download::new(&url("/a"), &Options::new())
}

#[test]
fn three_requests_are_in_flight_and_no_more() {
    let (barrier, now, most) = (Barrier::new(3), AtomicUsize::new(0), AtomicUsize::new(0));
    let fetcher = |request: &Request| {
        most.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
        barrier.wait();
        now.fetch_sub(1, SeqCst);
        Ok(text(request.url().path()))
    };
    let fetcher: &(dyn Fetch + Sync) = &fetcher;
    assert_eq!(expand(&index_of(&SIX), fetcher).documents().count(), 6);
    assert_eq!(most.into_inner(), 3);
}

#[test]
fn the_serial_driver_takes_a_fetcher_that_is_not_sync_and_waits_for_retries() {
    let (site, calls, start) = (busy_once(), Cell::new(0), Instant::now());
    let fetcher = |request: &Request| {
        calls.set(calls.get() + 1);
        site.fetch(request)
    };
    assert_eq!(fetch::run_serial(download(), &fetcher).unwrap().text, "A");
    assert_eq!(calls.get(), 2);
    assert!(start.elapsed() >= Duration::from_secs(1));
}

#[test]
#[should_panic = "in the fetcher"]
fn a_panic_in_the_fetcher_reaches_the_caller() {
    let fetcher = |_: &Request| -> Result<Response, Error> { panic!("in the fetcher") };
    expand(&index_of(&SIX), &fetcher);
}

#[test]
fn cancelling_keeps_what_has_loaded() {
    let flag = Arc::new(AtomicBool::new(false));
    let options = Options::new().concurrency(1).cancel_flag(flag.clone());
    let fetcher = |request: &Request| {
        assert!(!request.is_cancelled());
        flag.store(request.url().path() == "/b", SeqCst);
        if request.is_cancelled() {
            Err(ErrorKind::Cancelled.into())
        } else {
            Ok(text("A"))
        }
    };
    let context = fetch::run(Expansion::new(&index_of(&SIX), &options), &fetcher);
    assert_eq!(context.documents().count(), 1);
    assert!(
        context
            .failures
            .iter()
            .map(|it| it.error.kind())
            .eq([ErrorKind::Cancelled; 5])
    );
}

#[test]
fn a_probe_that_can_no_longer_win_is_cancelled() {
    let fetcher = |request: &Request| {
        while request.url().path() == "/llms.txt" && !request.is_cancelled() {
            std::thread::yield_now();
        }
        Ok(text("# Docs\n- [A](a.md)"))
    };
    let index = discover("https://example.com/docs/", &fetcher)
        .unwrap()
        .index
        .unwrap();
    assert_eq!(index.url(), Some(&url("/docs/llms.txt")));
}

#[test]
fn the_future_is_send_if_the_fetcher_is() {
    fn send<F: Future + Send + 'static>(future: F) -> F::Output {
        block_on(future)
    }
    let client = |_: Request| async { Ok(text("# A\n- [A](a.md)")) };
    let (context, checked) = send(async move {
        let options = Options::new();
        let index = fetch::run_async(Discovery::new(&url("/"), &options), client)
            .await
            .index
            .unwrap();
        let context =
            fetch::run_async_with_sleep(Expansion::new(&index, &options), client, |_| ready(()))
                .await;
        (
            context,
            fetch::run_async(LinkCheck::new(&index, &options), client).await,
        )
    });
    assert_eq!(
        (context.documents().count(), checked.diagnostics.len()),
        (1, 0)
    );
}

#[test]
fn an_async_fetcher_may_hold_an_rc_and_runs_three_at_once() {
    let (now, most) = (Rc::new(Cell::new(0)), Cell::new(0));
    let client = |request: Request| {
        let (now, mut polls) = (now.clone(), 0);
        now.set(now.get() + 1);
        most.set(most.get().max(now.get()));
        poll_fn(move |context| {
            polls += 1;
            if polls < 3 {
                context.waker().wake_by_ref();
                return Poll::Pending;
            }
            now.set(now.get() - 1);
            Poll::Ready(Ok(text(request.url().path())))
        })
    };
    let context = block_on(fetch::run_async(
        Expansion::new(&index_of(&SIX), &Options::new()),
        client,
    ));
    assert_eq!((context.documents().count(), most.get()), (6, 3));
}

#[test]
fn async_retries_need_a_timer() {
    let site = busy_once();
    let error = block_on(fetch::run_async(download(), |request| {
        ready(site.fetch(&request))
    }));
    assert_eq!(
        (error.unwrap_err().status(), site.asked().len()),
        (Some(429), 1)
    );

    let (site, mut slept) = (busy_once(), Vec::new());
    let sleep = |delay| {
        slept.push(delay);
        ready(())
    };
    let result = block_on(fetch::run_async_with_sleep(
        download(),
        |request| ready(site.fetch(&request)),
        sleep,
    ));
    assert_eq!(
        (result.unwrap().text.as_str(), slept),
        ("A", vec![Duration::from_secs(1)])
    );
}

#[test]
fn dropping_the_future_cancels_its_requests() {
    let seen = RefCell::new(Vec::new());
    let mut future = Box::pin(fetch::run_async(download(), |request| {
        seen.borrow_mut().push(request);
        pending()
    }));
    assert!(
        future
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
            .is_pending()
    );
    assert!(!seen.borrow()[0].is_cancelled());
    drop(future);
    assert!(seen.borrow()[0].is_cancelled());
}

#[test]
fn a_fetcher_may_be_shared_or_boxed() {
    let site = || Site::new([("/a", text("A"))]);
    let shared: Arc<dyn Fetch + Send + Sync> = Arc::new(site());
    let boxed: Box<dyn Fetch + Send + Sync> = Box::new(shared.clone());
    let local: Box<dyn Fetch> = Box::new(|request: &Request| shared.fetch(request));
    for result in [
        fetch::run(download(), &Arc::new(site())),
        fetch::run(download(), &shared),
        fetch::run(download(), &boxed),
        fetch::run_serial(download(), &local),
    ] {
        assert_eq!(result.unwrap().text, "A");
    }
}
