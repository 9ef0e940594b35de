//! `Url` reads what the `url` crate reads, and its normal form is stable. The first line is the
//! base, and the rest the reference.

#![no_main]

use llms_txt::{Url, UrlError};

/// The URL Standard encodes `^` in a path; the `url` crate does not.
fn comparable(url: &str) -> String {
    url.replace("%5E", "^")
}

/// Whether the peer's answer may rest on Unicode's tables, or on its departures from the standard:
/// it keeps a segment such as `c:` from `..` in any scheme, and reads three slashes as a path.
fn is_beyond_comparison(
    text: &str,
    ours: &Result<Url, UrlError>,
    theirs: Option<&url::Url>,
) -> bool {
    let text = text.replace(['\t', '\n', '\r'], "").replace('\\', "/");
    let has_drive = text.as_bytes().windows(3).any(|it| matches!(it, [b'/' | b':' | ..=b' ', letter, b':' | b'|'] if letter.is_ascii_alphabetic()))
        || text.as_bytes().get(1) == Some(&b'|');
    let hosts = [
        ours.as_ref().ok().map(Url::host),
        theirs.and_then(url::Url::host_str),
    ];
    let may_be_mapped = ours.is_err() && (!text.is_ascii() || text.contains('%'));
    has_drive
        || may_be_mapped
        || hosts.iter().flatten().any(|host| host.contains("xn--"))
        || theirs.is_none() && text.trim_start_matches(|c| c <= ' ').starts_with("///")
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (base, reference) = text.split_once('\n').unwrap_or(("", text));
    let base = Url::parse(base).ok();
    let (ours, theirs) = match &base {
        Some(base) => {
            let Ok(peer) = url::Url::parse(base.as_str()) else {
                return;
            };
            (base.join(reference), peer.join(reference))
        }
        None => (Url::parse(reference), url::Url::parse(reference)),
    };
    let theirs = theirs
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    if let Ok(url) = &ours {
        assert!(url.as_str().bytes().all(|byte| byte.is_ascii_graphic()));
        assert_eq!(Url::parse(url.as_str()).as_ref(), Ok(url));
        // A client that reads the normal form contacts the host that was checked.
        if let Ok(again) = url::Url::parse(url.as_str()) {
            assert_eq!(
                (again.host_str(), again.port_or_known_default()),
                (Some(url.host()), Some(url.port()))
            );
        }
    }
    let base_path = base.as_ref().map_or("", Url::path);
    if !is_beyond_comparison(reference, &ours, theirs.as_ref()) && !base_path.contains([':', '|']) {
        assert_eq!(
            ours.ok().map(|url| comparable(url.as_str())),
            theirs.map(|url| comparable(url.as_str()))
        );
    }
});
