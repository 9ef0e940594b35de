//! What holds for any input. The property tests and the fuzz targets both assert these.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use llms_txt::check::LinkCheck;
use llms_txt::discover::{Discovery, Index};
use llms_txt::expand::{Expansion, Format};
use llms_txt::fetch::{self, Error, ErrorKind, Folder, Machine, Options, Request, Response, Step};
use llms_txt::get::Get;
use llms_txt::{Url, parse_lenient};

fn start() -> Url {
    Url::parse("https://example.com/a/b").unwrap()
}

const LINKS: [&str; 16] = [
    "/llms.txt",
    "llms.txt",
    "x/llms.txt",
    "../llms-full.txt",
    "/a/b",
    "p.html",
    "p.md",
    "p.html.md#x",
    "q/",
    "https://other.example/llms.txt",
    "http://example.com/p.md",
    "//0x7f.1/llms.txt",
    "//u:p@localhost/p.md",
    "file:///p.md",
    "ftp://example.com/",
    "//[",
];

/// One of the answers that a web could give for `url`, the same each time.
fn answer(seed: &[u8], url: &Url) -> Result<Response, Error> {
    let dice = BuildHasherDefault::<DefaultHasher>::default().hash_one(url) as usize;
    let roll =
        |n: usize| usize::from(*seed.get((dice % 251 + n) % seed.len().max(1)).unwrap_or(&0));
    let [a, b, c] = [1, 2, 3].map(|n| LINKS[roll(n) % LINKS.len()]);
    let page = |head: String| Response::new(200, format!("<html>{head}<p>Text"));
    Ok(match roll(0) % 14 {
        0 => Response::new(404, ""),
        1 => Response::new(503, ""),
        2 => return Err(ErrorKind::TimedOut.into()),
        3 => Response::new(308, "").with_headers([("location", a)]),
        4 => page(format!(
            "<base href={a}><meta http-equiv=refresh content=0;{b}>"
        )),
        5 => page(format!(
            "<base href={a}><link rel='describedby alternate' type=text/markdown href={b}>"
        )),
        6 => page(String::new()).with_headers([("link", format!("<{a}>; rel=llms-txt"))]),
        7 => Response::new(200, "# Final").with_final_url(url.join(a).unwrap_or(start())),
        8 => Response::new(200, seed),
        9 => Response::new(200, format!("- [A]({a})")),
        _ => Response::new(
            200,
            format!("# T\n## S\n- [A]({a})\n- [B]({b})\n## Optional\n- [C]({c})"),
        ),
    })
}

fn may_be_public(url: &Url) -> bool {
    let host = url.host().trim_end_matches('.');
    let is_local = host.rsplit('.').next() == Some("localhost") || host.is_empty();
    !is_local && url.ip().is_none_or(fetch::is_public)
}

/// Runs `machine`, ending its requests in the `order` given, and checks each of them.
fn supervise<M: Machine>(
    mut machine: M,
    seed: &[u8],
    order: &[u8],
    same_origin: bool,
    most: usize,
) -> M::Output {
    let (mut in_flight, mut ids) = (Vec::new(), HashSet::new());
    let mut order = order.iter().cycle();
    loop {
        match machine.step() {
            Step::Fetch(request) => {
                let is_start = request.url().origin() == start().origin();
                assert!(
                    is_start || !same_origin && may_be_public(request.url()),
                    "{request:?}"
                );
                assert_eq!(request.headers().any(|(name, _)| name == "X-Key"), is_start);
                assert!(ids.insert(request.id()) && ids.len() <= most);
                in_flight.push(request);
                assert!(in_flight.len() <= 3);
            }
            Step::Wait => {
                let request =
                    in_flight.remove(usize::from(*order.next().unwrap_or(&0)) % in_flight.len());
                machine.receive(request.id(), answer(seed, request.url()));
                machine.receive(request.id(), Ok(Response::new(200, "# A second answer")));
            }
            Step::Done => return machine.finish(),
        }
    }
}

/// Whatever the web answers, each machine ends within its limits, asks for nothing that is denied,
/// and gives a result that does not depend on the order of the responses.
pub fn machines_keep_their_rules(seed: &[u8], order: &[u8], same_origin: bool) {
    const ENTRIES: usize = 12;
    // The first request, five redirects and two retries.
    const PER_LOAD: usize = 8;
    let options = Options::new()
        .max_entries(ENTRIES)
        .header("X-Key", "k")
        .unwrap();
    let options = if same_origin {
        options.same_origin()
    } else {
        options
    };
    let list: String = LINKS
        .iter()
        .map(|link| format!("- [L]({link})\n"))
        .collect();
    let index = Index::new(parse_lenient(list).unwrap()).at(&start());
    let [first, second] = [&[], order].map(|order| {
        let discovery = Discovery::new(&start(), &options);
        let found = supervise(
            discovery,
            seed,
            order,
            same_origin,
            (1 + 2 + 12 + 3) * PER_LOAD,
        );
        let expansion = Expansion::new(&index, &options).depth(9).optional(true);
        let expansion = expansion.filter(|entry| {
            entry.name() != "L" || entry.url().len() < 11 || entry.url().contains("0x")
        });
        let context = supervise(expansion, seed, order, same_origin, ENTRIES * 6 * PER_LOAD);
        assert!(context.documents().count() + context.failures.len() <= ENTRIES);
        let checked = supervise(
            LinkCheck::new(&index, &options),
            seed,
            order,
            same_origin,
            ENTRIES * PER_LOAD,
        );
        let page = supervise(
            Get::new(&start(), &options),
            seed,
            order,
            same_origin,
            80 * PER_LOAD,
        );
        let result = format!("{found:#?}{context:#?}{checked:#?}{page:#?}");
        for word in ["Cancelled", "A second answer"] {
            assert!(
                !result.contains(word) || String::from_utf8_lossy(seed).contains(word),
                "{result}"
            );
        }
        result
    });
    assert_eq!(first, second);
}

/// No `Link` header leads discovery past its limit or the policy, or hides a link before it.
pub fn link_header_is_contained(header: &str) {
    let ask = |header: String| {
        let fetcher = |request: &Request| {
            assert!(
                request.url().ip().is_none_or(fetch::is_public),
                "{request:?}"
            );
            Ok(match request.url() == &start() {
                true => Response::new(200, "").with_headers([("link", &header)]),
                false => Response::new(404, ""),
            })
        };
        fetch::run_serial(
            Discovery::new(&start(), &Options::new()).full_text(false),
            &fetcher,
        )
        .attempts
    };
    let attempts = ask(header.to_owned());
    assert!(
        attempts.len() <= 1 + 12
            && attempts
                .iter()
                .any(|it| it.url.as_str() == "https://example.com/llms.txt")
    );
    let quoted = header.replace('\\', "\\\\").replace('"', "\\\"");
    let attempts = ask(format!(
        "</x/llms.txt>; title=\"{quoted}\"; rel=describedby, {header}"
    ));
    assert_eq!(attempts[1].url.path(), "/x/llms.txt");
}

/// `root` holds only files that say `inside`; whatever else can be reached says something else.
pub fn folder_is_not_left(root: &Path, link: &str) {
    let document = parse_lenient(format!("# T\n## S\n- [A](<{link}>)")).unwrap();
    let index = Index::new(document);
    for index in [index.clone().in_folder(), index.at(&start())] {
        let context = fetch::run_serial(
            Expansion::new(&index, &Options::new()),
            &Folder::new(root).at(&start()),
        );
        assert!(
            context
                .documents()
                .all(|document| document.text == "inside"),
            "{link:?}"
        );
    }
}

/// Whatever the index and the pages, the output has one element for each document and section, is
/// well-formed as XML, and keeps its budget.
pub fn output_cannot_be_forged(source: &str, page: &str, max_tokens: usize) {
    let source =
        format!("{source}\n\n## Docs\n- [A](a.md)\n- [B](b.md)\n## Optional\n- [C](c.md)\n");
    let index = Index::new(parse_lenient(source).unwrap()).at(&start());
    let expansion = Expansion::new(&index, &Options::new())
        .optional(true)
        .source_urls(max_tokens.is_multiple_of(2));
    let context = fetch::run_serial(expansion, &|_: &Request| Ok(Response::new(200, page)));
    let documents = context.documents().count();
    let ctx = context.display(Format::Ctx).to_string();
    let count = |tag: &str| {
        let after = ctx
            .match_indices(tag)
            .map(|(at, _)| ctx.as_bytes()[at + tag.len()]);
        after.filter(|byte| b" \t\n/>".contains(byte)).count()
    };
    assert_eq!(
        [
            count("<doc"),
            count("</doc"),
            count("<project"),
            count("</project")
        ],
        [documents, documents, 1, 1]
    );
    let bodies = xml_bodies(&context.display(Format::Xml).to_string());
    let expected = context.documents().map(|it| {
        it.text
            .strip_suffix('\n')
            .unwrap_or(&it.text)
            .replace(is_forbidden, "")
    });
    assert_eq!(bodies, expected.collect::<Vec<_>>());
    for format in [Format::Ctx, Format::Xml, Format::Markdown] {
        let mut cut = context.clone();
        match cut.fit(format, max_tokens) {
            Ok(omitted) => {
                assert!(cut.display(format).to_string().len() <= max_tokens * 4);
                assert_eq!(cut.documents().count() + omitted.len(), documents);
            }
            Err(error) => {
                assert!(error.minimum > max_tokens && cut.fit(format, error.minimum).is_ok())
            }
        }
    }
}

fn is_forbidden(c: char) -> bool {
    c < ' ' && !"\t\n\r".contains(c) || c == '\u{FFFE}' || c == '\u{FFFF}'
}

/// Checks that tags nest and that every `&` starts a reference, and gives the text of each `doc`.
fn xml_bodies(xml: &str) -> Vec<String> {
    let references = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#9;", "\t"),
        ("&#10;", "\n"),
        ("&#13;", "\r"),
        ("&amp;", "&"),
    ];
    assert!(!xml.contains(is_forbidden) && !xml.contains("]]>"));
    assert!(
        xml.match_indices('&')
            .all(|(at, _)| references.iter().any(|it| xml[at..].starts_with(it.0)))
    );
    let (mut open, mut bodies) = (Vec::new(), Vec::new());
    for piece in xml.split('<').skip(1) {
        let (tag, text) = piece.split_once('>').unwrap();
        match tag.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name)),
            None => open.extend(tag.split(' ').next()),
        }
        if tag.starts_with("doc ") {
            assert_eq!(open.len(), 3);
            bodies.push(
                references
                    .iter()
                    .fold(text.to_owned(), |text, (from, to)| text.replace(from, to)),
            );
        }
    }
    assert!(open.is_empty());
    bodies
}
