//! Servers that answer 429 Too Many Requests.

use std::cell::Cell;
use std::future::ready;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, UNIX_EPOCH};

use llms_txt::expand::{Context, Expansion};
use llms_txt::fetch::{self, Download, ErrorKind, Machine, Options, Request, Response, Step};

use crate::command::run;
use crate::drivers::block_on;
use crate::server::serve_persistent;
use crate::site::{Site, index_of, text, url};

fn expansion(links: impl Iterator<Item = String>, concurrency: usize) -> Expansion {
    let links: Vec<_> = links.collect();
    let links: Vec<_> = links.iter().map(String::as_str).collect();
    Expansion::new(&index_of(&links), &Options::new().concurrency(concurrency))
}

fn pages(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|page| format!("/{page}.md"))
}

fn page(request: &Request) -> Response {
    text(&format!("The text of {}", request.url()))
}

fn busy(wait: Option<&str>) -> Response {
    Response::new(429, "Slow down").with_headers(wait.map(|wait| ("Retry-After", wait)))
}

/// Drives `machine` on a made-up clock, with 20 ms for each request. `server` gets the time in
/// seconds. It gives the result and the time at the end.
fn simulate(
    mut machine: Expansion,
    mut server: impl FnMut(f64, &Request) -> Response,
) -> (Context, f64) {
    let mut now = 0.0;
    let mut events: Vec<(f64, Request, Option<Response>)> = Vec::new();
    loop {
        match machine.step() {
            Step::Fetch(request) => {
                let delay = request.delay().unwrap_or_default().as_secs_f64();
                events.push((now + delay, request, None));
            }
            Step::Wait => {
                events.sort_by(|a, b| a.0.total_cmp(&b.0));
                let (time, request, result) = events.remove(0);
                now = time;
                match result {
                    Some(response) => machine.receive(request.id(), Ok(response)),
                    None if request.is_postponed() => {
                        machine.receive(request.id(), Err(ErrorKind::Cancelled.into()));
                    }
                    None => {
                        let response = server(now, &request);
                        events.push((now + 0.02, request, Some(response)));
                    }
                }
            }
            Step::Done => return (machine.finish(), now),
        }
    }
}

/// Allows `limit` requests in each `window` of seconds.
struct Limiter {
    limit: usize,
    window: f64,
    served: Vec<f64>,
    refused: usize,
}

impl Limiter {
    fn new(limit: usize, window: f64) -> Limiter {
        Limiter {
            limit,
            window,
            served: Vec::new(),
            refused: 0,
        }
    }

    fn allows(&mut self, now: f64) -> bool {
        let recent = self.served.iter().filter(|&&time| now - time < self.window);
        let allows = recent.count() < self.limit;
        self.served.extend(allows.then_some(now));
        self.refused += usize::from(!allows);
        allows
    }
}

#[test]
fn every_document_arrives_from_a_server_that_limits_its_rate() {
    for (limit, window) in [(1, 1.0), (3, 1.0), (20, 1.0), (10, 2.5)] {
        for wait in [None, Some("0"), Some("1"), Some("3")] {
            for concurrency in [1, 8, 100] {
                let mut limiter = Limiter::new(limit, window);
                let (context, time) =
                    simulate(expansion(pages(200), concurrency), |now, request| {
                        if limiter.allows(now) {
                            page(request)
                        } else {
                            busy(wait)
                        }
                    });
                let case = format!("{limit} in {window} s, wait {wait:?}, {concurrency} at once");
                assert_eq!(context.documents().count(), 200, "{case}");
                assert!(
                    limiter.refused <= 50 + 2 * concurrency,
                    "{case}: {}",
                    limiter.refused
                );
                let least = 200.0 / limit as f64 * window;
                assert!(time < 2.0 * least + 25.0, "{case}: {time} s");
            }
        }
    }
}

#[test]
fn the_pause_holds_for_the_whole_origin_and_for_no_other() {
    let others = (0..20).map(|page| format!("https://other.example/{page}.md"));
    let mut times = Vec::new();
    let (context, _) = simulate(expansion(pages(20).chain(others), 4), |now, request| {
        times.push((request.url().host().to_owned(), now));
        if times.len() > 1 {
            return page(request);
        }
        busy(Some("Mon, 01 Jan 2024 00:00:05 GMT"))
            .with_headers([("Date", "Mon, 01 Jan 2024 00:00:00 GMT")])
    });
    assert_eq!((context.documents().count(), times.len()), (40, 41));
    for (host, time) in &times[4..] {
        assert_eq!(*time > 5.0, host == "example.com", "{host} at {time} s");
    }
}

#[test]
fn retry_after_is_seconds_or_a_date_that_counts_from_the_servers_clock() {
    let wait = |until, date: Option<&str>| {
        let site = Site::new([(
            "/a",
            busy(Some(until)).with_headers(date.map(|it| ("Date", it))),
        )]);
        let options = Options::new().timeout(Duration::MAX);
        site.run(Download::new(&url("/a"), &options)).unwrap_err();
        site.requests()[1].delay().unwrap().as_secs_f64()
    };
    for (until, seconds) in [
        ("7", 7.0),
        ("1.5", 1.5),
        ("Fri, 01 Mar 2024 00:00:01 GMT", 86_403.0),
        ("Fri, 28 Feb 2025 23:59:58 GMT", 366.0 * 86_400.0),
        ("Thursday, 29-Feb-24 00:00:01 GMT", 3.0),
        ("Fri Mar  1 00:00:01 2024", 86_403.0),
        ("Mon, 01 Jan 2024 00:00:00 GMT", 0.1),
        ("-1", 0.5),
        ("soon", 0.5),
    ] {
        assert_eq!(
            wait(until, Some("Wed, 28 Feb 2024 23:59:58 GMT")),
            seconds,
            "{until}"
        );
    }
    let expected = 4_102_444_800.0 - UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
    assert!((wait("Fri, 01 Jan 2100 00:00:00 GMT", None) - expected).abs() < 60.0);
}

#[test]
fn one_refusal_does_not_slow_the_origin_for_good() {
    let mut is_first = true;
    let (_, time) = simulate(expansion(pages(800), 8), |_, request| {
        if std::mem::take(&mut is_first) {
            busy(Some("1"))
        } else {
            page(request)
        }
    });
    // At full speed the pages take 2 s, and one at a time 16 s.
    assert!((3.0..3.5).contains(&time), "{time} s");
}

#[test]
fn pages_that_are_always_refused_cost_no_other() {
    for wait in [None, Some("1"), Some("3600")] {
        let (context, time) = simulate(expansion(pages(40), 3), |_, request| {
            if pages(8).any(|link| link == request.url().path()) {
                busy(wait)
            } else {
                page(request)
            }
        });
        assert_eq!(
            (context.documents().count(), context.failures.len()),
            (32, 8),
            "{wait:?}"
        );
        assert!(time < 40.0, "{wait:?}: {time} s");
    }
}

#[test]
fn a_server_that_has_stopped_serving_is_left_alone() {
    for wait in [None, Some("1"), Some("3600")] {
        let mut requests = 0;
        let (context, time) = simulate(expansion(pages(200), 3), |_, _| {
            requests += 1;
            busy(wait)
        });
        assert!(
            requests < 20 && time < 20.0,
            "{requests} requests in {time} s"
        );
        assert_eq!(context.failures.len(), 200);
        for error in context.failures.iter().map(|failure| &failure.error) {
            assert!(
                error.status() == Some(429) && error.is_temporary(),
                "{error}"
            );
            assert_eq!(error.is_past_limit(), wait == Some("3600"), "{error}");
        }
    }
}

#[test]
fn each_driver_that_can_wait_loses_no_document() {
    let limited = || {
        let (start, limiter) = (Instant::now(), Mutex::new(Limiter::new(4, 0.2)));
        move |request: &Request| {
            let allows = limiter
                .lock()
                .unwrap()
                .allows(start.elapsed().as_secs_f64());
            Ok(if allows {
                page(request)
            } else {
                busy(Some("0"))
            })
        }
    };
    let (machine, server) = (|| expansion(pages(14), 8), limited());
    let fetch = |request| ready(server(&request));
    let sleep = |delay| async move { std::thread::sleep(delay) };
    for context in [
        fetch::run(machine(), &limited()),
        fetch::run_serial(machine(), &limited()),
        block_on(fetch::run_async_with_sleep(machine(), fetch, sleep)),
    ] {
        assert_eq!(context.documents().count(), 14, "{:?}", context.failures);
    }
}

#[test]
fn a_driver_that_cannot_wait_loses_only_what_was_refused() {
    let requests = Cell::new(0);
    let context = block_on(fetch::run_async(expansion(pages(10), 3), |request| {
        ready(Ok(if requests.replace(requests.get() + 1) == 1 {
            busy(None)
        } else {
            page(&request)
        }))
    }));
    assert_eq!((context.documents().count(), requests.get()), (9, 10));
    assert_eq!(context.failures[0].error.status(), Some(429));
}

#[test]
fn the_command_stops_its_batch_for_the_pause_and_loses_no_document() {
    let log = Arc::new(Mutex::new((Limiter::new(12, 1.0), Vec::new())));
    let (start, shared) = (Instant::now(), log.clone());
    let server = serve_persistent(move |exchange| {
        let path = exchange.path().to_owned();
        if path == "/llms.txt" {
            let entries: String = pages(30).map(|link| format!("- [A]({link})\n")).collect();
            return exchange.reply(200, "", format!("# T\n## Docs\n{entries}"));
        }
        let mut log = shared.lock().unwrap();
        let now = start.elapsed().as_secs_f64();
        let allows = log.0.allows(now);
        log.1.push((now, allows));
        drop(log);
        std::thread::sleep(Duration::from_millis(50));
        match allows {
            true => exchange.reply(200, "", format!("The text of {path}")),
            false => exchange.reply(429, "Retry-After: 1\r\n", ""),
        }
    });
    let ran = run(&format!(
        "ctx http://127.0.0.1:{}/llms.txt --n-workers 2",
        server.port
    ));
    assert_eq!(
        (ran.code, ran.out.matches("The text of").count()),
        (0, 30),
        "{}",
        ran.err
    );
    let log = &log.lock().unwrap().1;
    let mut from_refusal = log
        .iter()
        .skip_while(|(_, allows)| *allows)
        .map(|(time, _)| time);
    let first = from_refusal.next().unwrap();
    // Without the pause, curl would send the other 17 within half a second.
    assert!(
        from_refusal.filter(|&time| time - first < 1.0).count() < 10,
        "{log:?}"
    );
}
