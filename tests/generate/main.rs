//! Making an index from a site's pages, and keeping one in step.

#[path = "../support/data.rs"]
mod data;
#[path = "../support/run.rs"]
mod run;
#[path = "../support/scratch.rs"]
mod scratch;

mod command;
mod index;
mod left_out;
mod sites;
mod update;

use llms_txt::Url;
use llms_txt::generate::{Generator, Site};

const BASE: &str = "https://example.com/docs/";

fn generator() -> Generator {
    Generator::new(&Url::parse(BASE).unwrap())
}

fn site<T: AsRef<str>>(pages: &[(&str, T)]) -> Site {
    generator().pages(pages.iter().map(|(path, text)| (path, text)))
}

/// An HTML page whose `head` and `main` hold these.
fn page(head: &str, main: &str) -> String {
    format!("<!doctype html><html><head>{head}</head><body><main>{main}</main></body></html>")
}

/// An HTML page with a name and a sentence of its own.
fn named(name: &str) -> String {
    page("", &format!("<h1>{name}</h1><p>All about {name}.</p>"))
}
