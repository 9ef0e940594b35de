//! On generated sites, every document is its own entry's page and every other entry is a failure.

use llms_txt::discover::Discovery;
use llms_txt::expand::Expansion;
use llms_txt::fetch::{Error, ErrorKind, Machine, Options, Request, Response, Step};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::site::{html, redirect, text, url};
use crate::{article, markdown, wants_markdown};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Page {
    Markdown,
    Html,
    HtmlWithTwin,
    HtmlWithStub,
    ShellWithTwin,
    Moved,
    // The rest give no document.
    Shell,
    Missing,
    MissingMarkdown,
    Walled,
    Empty,
    Down,
    Slow,
    DownElsewhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum CatchAll {
    None,
    Text,
    OddText,
    ErrorHtml,
    HomeHtml,
    HomeMarkdown,
    MarkdownOnRequest,
    RedirectHome,
    RedirectToIntroduction,
}

#[derive(Debug)]
struct Generated {
    pages: Vec<Page>,
    catch_all: CatchAll,
    /// Whether the entries are named as their pages are titled.
    names_match: bool,
}

fn own_words(number: usize) -> String {
    let words = (0..20).map(|at| format!("mark{number}x{}", at % 7 + at / 3));
    format!(
        "The kite flies well if {}.",
        words.collect::<Vec<_>>().join(" and ")
    )
}

impl Generated {
    fn link(&self, number: usize) -> String {
        match self.pages[number] {
            Page::Markdown | Page::MissingMarkdown | Page::Empty => format!("/docs/p{number}.md"),
            Page::DownElsewhere => format!("https://example.org/docs/p{number}"),
            _ => format!("/docs/p{number}"),
        }
    }

    fn answer(&self, request: &Request) -> Result<Response, Error> {
        let path = request.url().path();
        let home_text = "Kites fly on the wind. Read about sails, spars and lines here.";
        let home_html = html(&article(
            "Kite Docs",
            &format!("{home_text} <a href=#more>More</a>"),
        ));
        let home_markdown = markdown(&format!("# Kite Docs\n\n{home_text}\n"));
        if path == "/llms.txt" {
            let name = if self.names_match { "Topic" } else { "Entry" };
            let entry = |number| format!("- [{name} {number}]({})\n", self.link(number));
            return Ok(text(&format!(
                "# Kite Docs\n## Docs\n{}",
                (0..self.pages.len()).map(entry).collect::<String>()
            )));
        }
        let is_own = request.url().host() == "example.com";
        if self.catch_all == CatchAll::MarkdownOnRequest
            && is_own
            && wants_markdown(request)
            && !path.ends_with(".md")
        {
            return Ok(home_markdown);
        }
        let (stem, is_markdown) = path
            .strip_suffix(".md")
            .map_or((path, false), |stem| (stem, true));
        let number = stem
            .strip_prefix("/docs/p")
            .or(stem.strip_prefix("/new/q"))
            .and_then(|it| it.parse::<usize>().ok());
        if let Some(number) = number {
            let (title, words) = (format!("Topic {number}"), own_words(number));
            match (self.pages[number], is_markdown) {
                (Page::Markdown | Page::HtmlWithTwin | Page::ShellWithTwin, true) => {
                    return Ok(markdown(&format!("# {title}\n\n{words}\n")));
                }
                (Page::HtmlWithStub, true) => {
                    return Ok(markdown(&format!("# {title}\n\nSee the web page.\n")));
                }
                (Page::Moved, false) if path.starts_with("/docs") => {
                    return Ok(redirect(&format!("/new/q{number}")));
                }
                (Page::Html | Page::HtmlWithTwin | Page::HtmlWithStub | Page::Moved, false) => {
                    return Ok(html(&article(&title, &words)));
                }
                (Page::Shell | Page::ShellWithTwin, false) => {
                    return Ok(html("<div id=app>Loading…</div><script></script>"));
                }
                (Page::Walled, _) => return Ok(redirect(&format!("/login?next={path}"))),
                (Page::Empty, true) => return Ok(text("")),
                (Page::Down | Page::DownElsewhere, _) => return Ok(Response::new(502, "")),
                (Page::Slow, _) => return Err(ErrorKind::TimedOut.into()),
                _ => {}
            }
        }
        Ok(match (path, self.catch_all) {
            ("/login", _) => html("<h1>Members</h1><form><input type=password></form>"),
            ("/", _) | (_, CatchAll::HomeHtml) => home_html,
            ("/introduction", _) => html(&article("Introduction", home_text)),
            (_, CatchAll::Text) => text("Nothing here"),
            (_, CatchAll::OddText) => text("# The kite got away\n\nWe have no idea where it went."),
            (_, CatchAll::ErrorHtml) => html(&article("Seite nicht gefunden", "Zur Startseite.")),
            (_, CatchAll::HomeMarkdown) => home_markdown,
            (_, CatchAll::MarkdownOnRequest) if wants_markdown(request) => home_markdown,
            (_, CatchAll::RedirectHome) => redirect("/"),
            (_, CatchAll::RedirectToIntroduction) => redirect("/introduction"),
            _ => Response::new(404, ""),
        })
    }

    /// Runs `machine`, and ends its requests in the `order` given.
    fn run<M: Machine>(&self, mut machine: M, order: &[usize]) -> M::Output {
        let (mut in_flight, mut order) = (Vec::new(), order.iter().cycle());
        loop {
            match machine.step() {
                Step::Fetch(request) => in_flight.push(request),
                Step::Wait => {
                    let request = in_flight.remove(order.next().unwrap() % in_flight.len());
                    machine.receive(request.id(), self.answer(&request));
                }
                Step::Done => return machine.finish(),
            }
        }
    }
}

fn sites() -> impl Strategy<Value = Generated> {
    use Page::*;
    let pages = [
        Markdown,
        Html,
        HtmlWithTwin,
        HtmlWithStub,
        ShellWithTwin,
        Moved,
        Shell,
        Missing,
        MissingMarkdown,
        Walled,
        Empty,
        Down,
        Slow,
        DownElsewhere,
    ];
    let catch_alls = [
        CatchAll::None,
        CatchAll::Text,
        CatchAll::OddText,
        CatchAll::ErrorHtml,
        CatchAll::HomeHtml,
        CatchAll::HomeMarkdown,
        CatchAll::MarkdownOnRequest,
        CatchAll::RedirectHome,
        CatchAll::RedirectToIntroduction,
    ];
    (
        vec(select(pages.to_vec()), 1..8),
        select(catch_alls.to_vec()),
        any::<bool>(),
    )
        .prop_map(|(pages, catch_all, names_match)| Generated {
            pages,
            catch_all,
            names_match,
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_entry_gets_another_page(site in sites(), order in vec(0..3_usize, 5)) {
        let options = Options::new();
        let index = site.run(Discovery::new(&url("/docs/p0"), &options), &order).into_index().unwrap();
        prop_assert_eq!(index.url(), Some(&url("/llms.txt")));
        let context = site.run(Expansion::new(&index, &options), &order);
        let is_good = |page: Page| page as u8 <= Page::Moved as u8;
        for (number, &page) in site.pages.iter().enumerate() {
            let link = site.link(number);
            let document = context.documents().find(|it| it.listing.link == link);
            let failure = context.failures.iter().find(|it| it.listing.link == link);
            prop_assert_eq!((document.is_some(), failure.is_some()), (is_good(page), !is_good(page)), "{} {:?} {:?}", link, document, failure);
            prop_assert!(document.is_none_or(|it| it.text.contains(&own_words(number))), "{:?}", document);
            prop_assert!(page != Page::Walled || failure.unwrap().error.kind() == ErrorKind::SignIn);
        }
        let has_outage = site.pages.iter().any(|page| matches!(page, Page::Down | Page::Slow));
        prop_assert_eq!(context.is_complete(), !has_outage && site.pages.iter().copied().any(is_good));
    }
}
