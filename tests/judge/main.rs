//! What a response is taken for: by expansion, discovery, link checks, `get` and the command.

#![allow(
    dead_code,
    reason = "each test program uses a part of the support modules"
)]

#[path = "../support/data.rs"]
mod data;
#[path = "../support/run.rs"]
mod run;
#[path = "../support/scratch.rs"]
mod scratch;
#[path = "../support/server.rs"]
mod server;
#[path = "../support/site.rs"]
mod site;

mod checks;
mod corpus;
mod endings;
mod generated;
mod get;
mod indexes;
mod notices;
mod pages;

use llms_txt::expand::{Context, expand};
use llms_txt::fetch::{ErrorKind, Fetch, Request, Response};

const KNOTS: &str =
    "A lark's head holds the line to the bridle. Pass a loop through the ring, and pull it tight.";
const HOME: &str =
    "# Kite Docs\n\nKites fly on the wind. Read about sails, spars and lines here.\n";

/// A page with a menu, a title and a paragraph.
fn article(title: &str, text: &str) -> String {
    format!("<nav><a href=/>Home</a></nav><main><h1>{title}</h1><p>{text}</main>")
}

fn markdown(body: &str) -> Response {
    site::text(body).with_headers([("Content-Type", "text/markdown")])
}

fn wants_markdown(request: &Request) -> bool {
    request
        .headers()
        .any(|(name, value)| name == "Accept" && value.contains("text/markdown"))
}

/// Expands an index titled `Kite Docs` that has the `entries`, such as `[Knots](/a)`.
fn expanded(entries: &[&str], fetcher: &(impl Fetch + Sync)) -> Context {
    expand(
        &site::index(&format!("# Kite Docs\n## Docs\n- {}", entries.join("\n- "))),
        fetcher,
    )
}

/// The text of the one `entry`, or why there is none.
fn outcome(entry: &str, fetcher: &(impl Fetch + Sync)) -> Result<String, ErrorKind> {
    let context = expanded(&[entry], fetcher);
    let text = context.documents().next().map(|it| it.text.clone());
    text.ok_or_else(|| context.failures[0].error.kind())
}
