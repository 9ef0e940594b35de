//! A web in memory.

use std::collections::HashMap;
use std::sync::Mutex;

use llms_txt::Url;
use llms_txt::discover::Index;
use llms_txt::fetch::{Error, Fetch, Machine, Request, Response, Step};

pub const ORIGIN: &str = "https://example.com";

/// `link`, relative to [`ORIGIN`].
pub fn url(link: &str) -> Url {
    Url::parse(ORIGIN).unwrap().join(link).unwrap()
}

/// An index at `/llms.txt` with one section that lists `links`, each under its own name.
pub fn index_of(links: &[&str]) -> Index {
    let entries: String = links
        .iter()
        .map(|link| format!("- [{link}]({link})\n"))
        .collect();
    index(&format!("# T\n## Docs\n{entries}"))
}

pub fn index(text: &str) -> Index {
    Index::new(llms_txt::parse(text).unwrap()).at(&url("/llms.txt"))
}

pub fn text(body: &str) -> Response {
    Response::new(200, body)
}

pub fn html(content: &str) -> Response {
    text(&format!("<!doctype html>{content}")).with_headers([("Content-Type", "text/html")])
}

pub fn redirect(target: &str) -> Response {
    Response::new(302, "Found").with_headers([("Location", target)])
}

/// Answers what it was told to, and 404 with an HTML body otherwise.
#[derive(Default)]
pub struct Site {
    routes: HashMap<Url, Vec<Result<Response, Error>>>,
    log: Mutex<Vec<Request>>,
}

impl Site {
    pub fn new<const N: usize>(routes: [(&str, Response); N]) -> Site {
        routes
            .into_iter()
            .fold(Site::default(), |site, (link, response)| {
                site.then(link, Ok(response))
            })
    }

    /// Adds an answer for `link`. Its answers are given in turn, and the last one repeats.
    pub fn then(mut self, link: &str, result: Result<Response, Error>) -> Site {
        self.routes
            .entry(url(link).without_credentials())
            .or_default()
            .push(result);
        self
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }

    /// The URLs that were asked for, without [`ORIGIN`].
    pub fn asked(&self) -> Vec<String> {
        self.requests()
            .iter()
            .map(|request| request.url().as_str().replace(ORIGIN, ""))
            .collect()
    }

    /// Runs `machine` without waiting for retries. `pick` says which request in flight ends next.
    pub fn drive<M: Machine>(&self, mut machine: M, mut pick: impl FnMut() -> usize) -> M::Output {
        let mut in_flight = Vec::new();
        loop {
            match machine.step() {
                Step::Fetch(request) => in_flight.push((request.id(), self.fetch(&request))),
                Step::Wait => {
                    let (id, result) = in_flight.remove(pick() % in_flight.len());
                    machine.receive(id, result);
                }
                Step::Done => return machine.finish(),
            }
        }
    }

    pub fn run<M: Machine>(&self, machine: M) -> M::Output {
        self.drive(machine, || 0)
    }
}

impl Fetch for Site {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        let mut log = self.log.lock().unwrap();
        let turn = log
            .iter()
            .filter(|earlier| earlier.url() == request.url())
            .count();
        log.push(request.clone());
        match self.routes.get(request.url()) {
            Some(answers) => answers[turn.min(answers.len() - 1)].clone(),
            None => Ok(Response::new(
                404,
                "<!doctype html><p>There is no such page.",
            )),
        }
    }
}
