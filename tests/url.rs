//! `Url` against the URL Standard.

#[path = "support/data.rs"]
mod data;
#[path = "../src/collection/json.rs"]
mod json;

use json::Json;
use llms_txt::{Url, UrlError};

#[test]
fn references_resolve_to_their_normal_form() {
    let base = Url::parse("https://example.com/a/b/c.md?q#f").unwrap();
    for (reference, expected) in [
        ("", "https://example.com/a/b/c.md?q"),
        ("#`x y", "https://example.com/a/b/c.md?q#%60x%20y"),
        ("?it's#z", "https://example.com/a/b/c.md?it%27s#z"),
        ("d.md", "https://example.com/a/b/d.md"),
        ("https:d.md", "https://example.com/a/b/d.md"),
        ("http:d.md", "http://d.md/"),
        ("1:2", "https://example.com/a/b/1:2"),
        ("./.hidden/..x", "https://example.com/a/b/.hidden/..x"),
        ("%2E%2e/.%2e/../../d", "https://example.com/d"),
        ("d\x7F", "https://example.com/a/b/d%7F"),
        (".", "https://example.com/a/b/"),
        ("d/..", "https://example.com/a/b/"),
        ("d//../.", "https://example.com/a/b/d/"),
        (
            "/guide\\start\\b.md",
            "https://example.com/guide/start/b.md",
        ),
        ("/é {^}|%", "https://example.com/%C3%A9%20%7B%5E%7D|%"),
        ("\\/Other.example?x", "https://other.example/?x"),
        (" \0ht\ttp://a\n.example/\r ", "http://a.example/"),
        ("http://a.example:0080", "http://a.example/"),
        ("http://a.example:443", "http://a.example:443/"),
        ("//a.example:", "https://a.example/"),
        ("//u@v:p:w@a.example", "https://u%40v:p%3Aw@a.example/"),
        ("//u:@a.example", "https://u@a.example/"),
        ("//:@a.example", "https://a.example/"),
        ("//a.example\\@b.example", "https://a.example/@b.example"),
    ] {
        assert_eq!(
            base.join(reference).unwrap().as_str(),
            expected,
            "{reference:?}"
        );
    }
}

#[test]
fn a_dot_segment_is_found_at_any_offset() {
    let base = Url::parse("https://example.com").unwrap();
    for length in 1..40 {
        let name = "a".repeat(length);
        for (written, normal) in [
            ("/.", "/"),
            ("/%2e/b", "/b"),
            ("/./some-longer-file-name", "/some-longer-file-name"),
        ] {
            let url = base.join(&format!("{name}{written}")).unwrap();
            assert_eq!(url.path(), format!("/{name}{normal}"));
        }
    }
}

#[test]
fn error_messages_name_the_part() {
    let messages = ["a", "ftp:a", "http://", "http://a:b"]
        .map(|text| Url::parse(text).unwrap_err().to_string());
    let expected = [
        "the URL is relative, and there is no base URL",
        "the URL's scheme is not http or https",
        "the URL has no valid host",
        "the URL's port is not a number up to 65535",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn hosts_have_one_spelling() {
    for (written, expected) in [
        ("2130706433", "127.0.0.1"),
        ("0177.0.0.01", "127.0.0.1"),
        ("0X7f.0x.1.", "127.0.0.1"),
        ("1.16777215", "1.255.255.255"),
        ("%31%32%37.1", "127.0.0.1"),
        ("１２７。0．0｡1", "127.0.0.1"),
        ("1.2.3.0xg", "1.2.3.0xg"),
        ("1..", "1.."),
        ("[0:0:0:0:0:0:0:1]", "[::1]"),
        ("[::FFFF:10.0.0.1]", "[::ffff:a00:1]"),
        ("Example.COM.", "example.com."),
        ("ex\u{AD}ample.com", "example.com"),
        ("BÜCHER.example", "xn--bcher-kva.example"),
        ("日本語.example", "xn--wgv71a119e.example"),
        // A delta exactly on the threshold of bias adaptation, as Python encodes it.
        ("ab一亶日", "xn--ab-wu2c01ai31g"),
        // Samples (B) and (L) of RFC 3492.
        ("他们为什么不说中文", "xn--ihqwcrb4cv8a8dqg056pqjye"),
        ("3年B組金八先生", "xn--3b-ww4c5e180e575a65lsy2b"),
    ] {
        let url = Url::parse(&format!("http://{written}/")).unwrap();
        assert_eq!(url.host(), expected, "{written}");
    }
}

#[test]
fn errors_say_what_is_wrong() {
    let long_label = format!("http://{}", "é".repeat(64));
    for (text, expected) in [
        ("guide.md", UrlError::Relative),
        ("//example.com", UrlError::Relative),
        ("mailto:a@example.com", UrlError::UnsupportedScheme),
        ("Java\nScript:alert(1)", UrlError::UnsupportedScheme),
        ("git+ssh://example.com", UrlError::UnsupportedScheme),
        ("https://", UrlError::InvalidHost),
        ("https://user@/", UrlError::InvalidHost),
        ("https://[tenant].example.com/x", UrlError::InvalidHost),
        ("https://a b", UrlError::InvalidHost),
        ("https://a\u{A0}b", UrlError::InvalidHost),
        ("https://a\u{FFFD}", UrlError::InvalidHost),
        ("https://a%2Fb", UrlError::InvalidHost),
        ("https://%FF", UrlError::InvalidHost),
        ("https://xn--", UrlError::InvalidHost),
        ("https://example.1", UrlError::InvalidHost),
        ("https://1.2.3.256", UrlError::InvalidHost),
        ("https://256.2.3.4", UrlError::InvalidHost),
        ("https://1.2.3.4.0", UrlError::InvalidHost),
        ("https://1..2", UrlError::InvalidHost),
        ("https://08", UrlError::InvalidHost),
        ("https://4294967296", UrlError::InvalidHost),
        (&long_label, UrlError::InvalidHost),
        ("https://a:65536", UrlError::InvalidPort),
        ("https://a:+1", UrlError::InvalidPort),
    ] {
        assert_eq!(Url::parse(text), Err(expected), "{text:?}");
    }
}

#[test]
fn parts_survive_the_removal_of_credentials() {
    let full: Url = "http://me:secret@[::1]:8080/a?b#c".parse().unwrap();
    assert_eq!(format!("{full:?}"), "Url(http://[::1]:8080/a?…#c)");
    let bare = full.clone().without_credentials();
    assert_eq!(bare.identity(), "http://[::1]:8080/a?b");
    for url in [full, bare] {
        assert_eq!(
            (url.scheme(), url.host(), url.port()),
            ("http", "[::1]", 8080)
        );
        assert_eq!(
            (url.path(), url.query(), url.fragment()),
            ("/a", Some("b"), Some("c"))
        );
        assert_eq!(url.origin(), "http://[::1]:8080");
        assert!(url.ip().unwrap().is_loopback());
    }
    let url = Url::parse("https://example.com").unwrap();
    assert_eq!(
        (url.port(), url.query(), url.fragment(), url.ip()),
        (443, None, None, None)
    );
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn web_platform_tests() {
    let cases = std::fs::read_to_string(data::data("vectors/url.jsonl")).unwrap();
    let mut need_tables = 0;
    for line in cases.lines() {
        let case = Json::parse(line).unwrap();
        let input = case["input"].text().unwrap();
        let url = match case["base"].text() {
            Some(base) => Url::parse(base).unwrap().join(input),
            None => Url::parse(input),
        };
        if url.as_ref().ok().map(Url::as_str) != case["href"].text() {
            // Only the IDNA tables can tell that valid punycode stands for a forbidden character.
            assert!(input.to_lowercase().contains(".xn--"), "{line}");
            need_tables += 1;
        }
    }
    println!(
        "{need_tables} of {} cases need Unicode's IDNA tables",
        cases.lines().count()
    );
}
