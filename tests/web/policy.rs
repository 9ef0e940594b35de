//! Which URLs are asked for, and who is told the secrets.

use llms_txt::Url;
use llms_txt::discover::{Discovery, Index};
use llms_txt::expand::{Expansion, Format};
use llms_txt::fetch::{Download, Error, ErrorKind, Options, Request, is_public};

use crate::site::{Site, html, index, index_of, redirect, text, url};

const NOT_PUBLIC: [&str; 33] = [
    "127.0.0.1",
    "127.0.0.1.",
    "127.0.0.1..",
    "127.1",
    "2130706433",
    "0177.0.0.1",
    "017700000001",
    "0x7f.0.0.1",
    "0x7F000001",
    "%31%32%37.0.0.1",
    "１２７。０。０。１",
    "0",
    "10.1.2.3",
    "169.254.1.1",
    "[::]",
    "[::1]",
    "[0:0:0:0:0:0:0:1]",
    "[::ffff:127.0.0.1]",
    "[::ffff:a00:1]",
    "[::127.0.0.1]",
    "[fd00::1]",
    "example.com@127.0.0.1",
    "example.com:443@127.0.0.1:8443",
    "127.0.0.1\\@example.com",
    "localhost",
    "LocalHost.",
    "app.localhost",
    "a.b.localhost.:8080",
    "intranet",
    "printer.local",
    "db.internal",
    "localhost.localdomain",
    "router.home.arpa",
];

fn download(site: &Site, link: &str, options: &Options) -> Result<String, Error> {
    site.run(Download::new(&url(link), options))
        .map(|file| file.text)
}

fn header<'a>(request: &'a Request, wanted: &str) -> Vec<&'a str> {
    let named = request
        .headers()
        .filter(|(name, _)| name.eq_ignore_ascii_case(wanted));
    named.map(|(_, value)| value).collect()
}

#[test]
fn no_spelling_of_a_private_address_is_asked_for_on_any_hop() {
    for host in NOT_PUBLIC {
        let target = format!("https://{host}/a.md");
        let site = Site::new([
            ("/redirect", redirect(&target)),
            (
                "/refresh",
                html(&format!(
                    "<meta http-equiv=refresh content='0;url={target}'>"
                )),
            ),
            ("/browser", text("secret").with_final_url(url(&target))),
            (&target, text("secret")),
        ]);
        for link in [&target, "/redirect", "/refresh", "/browser"] {
            let error = download(&site, link, &Options::new()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Denied, "{host} by {link}");
            assert!(
                error.to_string().contains("`allow_origin` https://"),
                "{error}"
            );
        }
        assert_eq!(
            site.asked(),
            ["/redirect", "/refresh", "/browser"],
            "{host}"
        );
        let allowed = Options::new().allow_origin(&url(&target));
        assert_eq!(download(&site, "/redirect", &allowed).unwrap(), "secret");
    }
}

#[test]
fn each_range_ends_where_the_registry_says() {
    let private = "0.255.255.255 10.0.0.0 100.64.0.0 100.127.255.255 127.255.255.255 169.254.0.0 \
        172.16.0.0 172.31.255.255 192.0.0.1 192.0.2.1 192.88.99.1 192.168.0.0 198.18.0.0 \
        198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.0 255.255.255.255 fe80::1 ff02::1 1fff:: \
        4000:: 2001::1 2001:1ff:: 2001:db8::1 3fff:fff:: 2002:a00:1:: 2002:c000:201:: 64:ff9b::a00:1 \
        64:ff9b:1::1";
    let public = "1.0.0.0 11.0.0.0 100.63.255.255 100.128.0.0 128.0.0.0 169.253.0.0 172.15.255.255 \
        172.32.0.0 192.0.1.1 192.169.0.0 198.17.0.0 198.20.0.0 223.255.255.255 2000:: 2001:200:: \
        2001:db9:: 3fff:1000:: 2002:b00:1:: 2002:c000:101:: 64:ff9b::b00:1 ::ffff:11.0.0.1";
    for (addresses, expected) in [(private, false), (public, true)] {
        for address in addresses.split(' ') {
            assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
        }
    }
}

#[test]
fn a_fetcher_can_check_what_a_name_resolves_to() {
    let site = Site::default();
    for options in [Options::new(), Options::new().allow_origin(&url("/"))] {
        download(&site, "/", &options).unwrap_err();
    }
    let [plain, allowed] = &site.requests()[..] else {
        panic!()
    };
    let [public, private] = ["11.0.0.1", "10.0.0.1"].map(|address| address.parse().unwrap());
    assert_eq!(
        (plain.allows_private(), allowed.allows_private()),
        (false, true)
    );
    assert_eq!(plain.check_addresses([public]), Ok(()));
    assert_eq!(allowed.check_addresses([public, private]), Ok(()));
    let error = plain.check_addresses([public, private]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Denied);
    assert_eq!(Error::from(std::io::Error::other(error.clone())), error);
}

#[test]
fn an_allowed_origin_is_one_scheme_and_port() {
    let options = Options::new().allow_origin(&url("http://localhost:8000/any/path"));
    for (link, kind) in [
        ("http://localhost:8000/a", ErrorKind::Absent),
        ("http://localhost:8001/a", ErrorKind::Denied),
        ("https://localhost:8000/a", ErrorKind::Denied),
        ("https://11.0.0.1/a", ErrorKind::Absent),
        ("https://example.com./a", ErrorKind::Absent),
    ] {
        assert_eq!(
            download(&Site::default(), link, &options)
                .unwrap_err()
                .kind(),
            kind,
            "{link}"
        );
    }
}

#[test]
fn a_redirect_to_another_origin_is_denied_before_it_is_asked_for() {
    let cdn = "https://cdn.example.com/a.md";
    let site = Site::new([("/hop", redirect(cdn)), (cdn, text("A"))]);
    let expand = |options: Options| site.run(Expansion::new(&index_of(&["/hop"]), &options));
    assert_eq!(
        expand(Options::new().same_origin()).failures[0].to_string(),
        "https://example.com/hop -> https://cdn.example.com/a.md: denied by policy (cdn.example.com is \
         another origin and `same_origin` is set; `allow_origin` https://cdn.example.com would permit it)"
    );
    let restricted = expand(Options::new().restrict(|url| url.host() == "example.com"));
    assert_eq!(restricted.failures[0].error.kind(), ErrorKind::Denied);
    assert_eq!(site.asked(), ["/hop", "/hop"]);
    assert_eq!(expand(Options::new()).failures, []);
    assert_eq!(
        expand(Options::new().same_origin().allow_origin(&url(cdn))).failures,
        []
    );
    let any = Options::new().restrict(|_| true);
    assert_eq!(
        download(&site, "https://10.0.0.1/", &any)
            .unwrap_err()
            .kind(),
        ErrorKind::Denied
    );
}

#[test]
fn secrets_go_only_to_the_start_origin() {
    let site = Site::new([
        ("/llms.txt", redirect("https://other.example/llms.txt")),
        (
            "https://other.example/llms.txt",
            text("# T\n## D\n- [A](a.md)\n- [B](https://example.com/b.md)"),
        ),
    ]);
    let options = Options::new()
        .header("X-Key", "k")
        .unwrap()
        .header("accept", "*/*")
        .unwrap();
    let found = site.run(Discovery::exact(
        &url("https://me:secret@example.com/llms.txt"),
        &options,
    ));
    let context = site.run(Expansion::new(found.index.as_ref().unwrap(), &options));
    assert_eq!(site.requests().len(), 4);
    for request in site.requests() {
        let secrets = [header(&request, "x-key"), header(&request, "authorization")].concat();
        if request.url().host() == "example.com" {
            assert_eq!(secrets, ["k", "Basic bWU6c2VjcmV0"]);
            assert_eq!(header(&request, "accept"), ["*/*"]);
        } else {
            assert!(secrets.is_empty());
            assert!(header(&request, "accept")[0].starts_with("text/"));
        }
        assert!(header(&request, "user-agent")[0].starts_with("llms-txt/"));
    }
    let shown = format!("{found:?} {context:?} {options:?} {:?}", site.requests());
    assert!(!shown.contains("secret") && !shown.contains("bWU6") && !shown.contains("X-Key"));
}

#[test]
fn an_index_from_nowhere_sends_its_headers_nowhere() {
    let site = Site::default();
    let index = Index::new(llms_txt::parse("# T\n- [A](https://example.com/a.md)").unwrap());
    site.run(Expansion::new(
        &index,
        &Options::new().header("X-Key", "k").unwrap(),
    ));
    assert!(header(&site.requests()[0], "x-key").is_empty());
}

#[test]
fn a_listing_loses_its_credentials_and_nothing_else() {
    let long = |bytes: usize| format!("https://example.com/{}", "x".repeat(bytes - 20));
    let links = [
        "https://u:p@example.com/a",
        "/@me/a.md",
        "mailto:me@example.com",
        &long(8192),
        &long(8193),
    ];
    let entries = links.map(|link| format!("- [A]({link})\n")).concat();
    let site = Site::new([("/other.md", text(""))]);
    let context = site.run(Expansion::new(
        &index(&format!("# T\n## D\n{entries}")),
        &Options::new(),
    ));
    let listed: Vec<_> = context
        .failures
        .iter()
        .map(|it| &*it.listing.link)
        .collect();
    assert_eq!(listed[..3], ["https://example.com/a", links[1], links[2]]);
    let kinds = [3, 4].map(|at| context.failures[at].error.kind());
    assert_eq!(kinds, [ErrorKind::Absent, ErrorKind::InvalidUrl]);
}

#[test]
fn credentials_in_links_are_neither_sent_nor_shown() {
    let site = Site::new([
        ("/a.md", text("A")),
        ("/d", redirect("//u:secret@other.example/")),
    ]);
    let links = "- https://u:secret@example.com/a.md\n- [B](https://u:secret@a^b/)\n\
                 - [C](ftp://u:secret@example.com/)\n- [D](/d)\n- [E](http:u:secret@other.example)";
    let context = site.run(
        Expansion::new(&index(&format!("# T\n## D\n{links}")), &Options::new()).source_urls(true),
    );
    assert_eq!(context.failures.len(), 4);
    let shown = format!("{} {:?}", context.display(Format::Ctx), context.failures);
    assert!(!shown.contains("secret"), "{shown}");
    for request in site.requests() {
        assert_eq!(
            request.url(),
            &Url::without_credentials(request.url().clone())
        );
        assert!(header(&request, "authorization").is_empty());
    }
}

#[test]
fn a_header_cannot_hold_another() {
    for (name, value) in [
        ("A", "b\r\nC: d"),
        ("A\n", "b"),
        ("A: b", "c"),
        ("", "b"),
        ("A", "\0"),
    ] {
        assert!(
            Options::new().header(name, value).is_err(),
            "{name:?} {value:?}"
        );
    }
}
