//! Redirects, retries, limits and typed failures.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use llms_txt::expand::Expansion;
use llms_txt::fetch::{Download, Error, ErrorKind, Event, Options, Response, Setting};

use crate::site::{Site, html, index_of, redirect, text, url};

fn outcome(site: &Site, options: &Options) -> Result<String, ErrorKind> {
    let result = site.run(Download::new(&url("/a"), options));
    result.map(|file| file.text).map_err(|error| error.kind())
}

#[test]
fn each_failure_has_its_kind() {
    let long = format!("/{}", "a".repeat(9000));
    for (response, kind) in [
        (Response::new(410, ""), ErrorKind::Absent),
        (Response::new(403, "# Title"), ErrorKind::Refused),
        (Response::new(500, ""), ErrorKind::Refused),
        (Response::new(302, "no location"), ErrorKind::Refused),
        (Response::new(200, b"\x89PNG\r\n\x1a\n"), ErrorKind::Binary),
        (Response::new(200, "%PDF-1.4"), ErrorKind::Binary),
        (Response::new(200, "a\0b"), ErrorKind::Binary),
        (Response::new(200, b"caf\xE9"), ErrorKind::NotUtf8),
        (Response::new(200, b"\xFF\xFE#\0"), ErrorKind::NotUtf8),
        (redirect("http://example.com/a"), ErrorKind::UnsafeRedirect),
        (redirect("file:///a.md"), ErrorKind::UnsafeRedirect),
        (redirect(&long), ErrorKind::UnsafeRedirect),
        (
            text("").with_final_url(url("http://example.com/a")),
            ErrorKind::UnsafeRedirect,
        ),
        (redirect("/a"), ErrorKind::TooManyRedirects),
    ] {
        assert_eq!(
            outcome(&Site::new([("/a", response)]), &Options::new()),
            Err(kind)
        );
    }
}

#[test]
fn refreshes_and_redirects_share_the_hop_limit() {
    let site = Site::new([
        (
            "/a",
            html("<base href=/dir/><meta http-equiv=refresh content='0; url=b'>"),
        ),
        ("/dir/b", redirect("new.md#top")),
        ("/dir/new.md", text("New")),
    ]);
    assert_eq!(
        outcome(&site, &Options::new().max_redirects(2)).unwrap(),
        "New"
    );
    assert_eq!(
        outcome(&site, &Options::new().max_redirects(1)),
        Err(ErrorKind::TooManyRedirects)
    );
    let looping = Site::new([("/a", redirect("/a"))]);
    outcome(&looping, &Options::new()).unwrap_err();
    assert_eq!(looping.asked().len(), 6);
}

#[test]
fn a_refresh_of_the_page_itself_or_in_markdown_is_no_redirect() {
    let example = "Write:\n\n    <meta http-equiv=refresh content='0; url=/b'>";
    for response in [
        html("<meta http-equiv=refresh content='5; url=a'>"),
        text(example),
    ] {
        let site = Site::new([("/a", response)]);
        outcome(&site, &Options::new()).unwrap();
        assert_eq!(site.asked(), ["/a"]);
    }
}

#[test]
fn busy_servers_are_retried_twice_and_no_sooner_than_they_ask() {
    let busy = |wait| Response::new(429, "").with_headers([("Retry-After", wait)]);
    for (response, expected) in [
        (Response::new(503, ""), &[0, 500, 1000][..]),
        (busy("20"), &[0, 20_000, 20_000]),
        (busy("21"), &[0]),
        (Response::new(502, ""), &[0]),
    ] {
        let site = Site::new([("/a", response)]);
        assert_eq!(outcome(&site, &Options::new()), Err(ErrorKind::Refused));
        let delays = site
            .requests()
            .into_iter()
            .map(|it| it.delay().as_ref().map_or(0, Duration::as_millis));
        assert_eq!(delays.collect::<Vec<_>>(), expected);
    }
    let site = Site::new([("/a", busy("1")), ("/a", text("A"))]);
    assert_eq!(outcome(&site, &Options::new()).unwrap(), "A");
}

#[test]
fn the_byte_cap_holds_even_if_the_fetcher_ignores_it() {
    let site = Site::new([("/a", text("12345"))]);
    assert_eq!(
        outcome(&site, &Options::new().max_response_bytes(5)).unwrap(),
        "12345"
    );
    assert_eq!(
        outcome(&site, &Options::new().max_response_bytes(4)),
        Err(ErrorKind::TooLarge)
    );
    let request = &site.requests()[0];
    assert_eq!(request.read_body(&b"12345"[..]).unwrap(), b"12345");
    assert_eq!(
        request.read_body(std::io::repeat(0)).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn past_the_total_nothing_more_is_asked_for() {
    let site = Site::new(["/a", "/b", "/c", "/d"].map(|link| (link, text(&format!("{link}123")))));
    let options = Options::new().max_total_bytes(10).concurrency(1);
    let context = site.run(Expansion::new(
        &index_of(&["/a", "/b", "/c", "/d"]),
        &options,
    ));
    assert_eq!(
        (context.documents().count(), context.failures.len()),
        (2, 2)
    );
    assert!(
        context
            .failures
            .iter()
            .all(|it| it.to_string().contains("`max_total_bytes`"))
    );
    assert_eq!(site.asked(), ["/a", "/b", "/c"]);
}

#[test]
fn progress_tells_of_each_request_and_result() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let writer = log.clone();
    let options = Options::new().concurrency(1).on_progress(move |it| {
        let event = match it.event {
            Event::Failed(error) => format!("{:?}", error.kind()),
            event => format!("{event:?}"),
        };
        let path = it.location.replace(crate::site::ORIGIN, "");
        writer
            .lock()
            .unwrap()
            .push(format!("{}/{} {path} {event}", it.finished, it.total));
    });
    Site::new([("/a", text("123"))]).run(Expansion::new(&index_of(&["/a", "/b"]), &options));
    let expected = [
        "0/2 /a Requested",
        "1/2 /a Loaded { bytes: 3 }",
        "1/2 /b Requested",
        "2/2 /b Absent",
    ];
    assert_eq!(*log.lock().unwrap(), expected);
}

#[test]
fn an_error_says_whether_a_second_try_or_a_higher_limit_could_help() {
    let status = |status| Ok(Response::new(status, "Text"));
    for (answer, expected) in [
        (status(404), (false, None)),
        (status(403), (false, None)),
        (status(502), (true, None)),
        (status(429), (true, None)),
        (Err(Error::transport("reset")), (true, None)),
        (
            Err(ErrorKind::TimedOut.into()),
            (true, Some(Setting::Timeout)),
        ),
        (status(200), (false, Some(Setting::MaxResponseBytes))),
    ] {
        let options = Options::new()
            .max_response_bytes(3)
            .setting_names(|_| "MY_LIMIT");
        let site = Site::default().then("/a", answer);
        let error = site.run(Download::new(&url("/a"), &options)).unwrap_err();
        assert_eq!((error.is_temporary(), error.setting()), expected, "{error}");
        assert_eq!(error.is_past_limit(), expected.1.is_some());
        assert_eq!(
            error.to_string().contains("MY_LIMIT raises"),
            expected.1.is_some()
        );
    }
}
