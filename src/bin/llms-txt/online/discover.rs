//! `llms-txt discover`

use std::io::{self, Write};

use llms_txt::Url;
use llms_txt::discover::{Discovered, Discovery, Index, Method};
use llms_txt::write::JsonString;

use super::client::{Client, require_index};
use super::source::require_url;
use crate::args::{Args, Command, Flag};
use crate::failure::{Failure, Outcome};
use crate::output;

const JSON: Flag = Flag::switch(
    "json",
    "Print the index, llms-full.txt and every attempt as JSON",
);

pub const COMMAND: Command = Command {
    name: "discover",
    operands: &["URL"],
    about: "Print the URL of the index that covers a page\n\n\
            If there is none, it lists every attempt and why it failed, and exits with 1.",
    flags: &[&[JSON, output::OUTPUT], super::FLAGS],
    appendix: None,
    run,
};

fn run(args: &Args) -> Outcome {
    let url = require_url(&args.operands[0])?;
    let client = Client::for_site(args, &url)?;
    let found =
        client.discover(Discovery::new(&url, &client.options).full_text(args.is_on(&JSON)))?;
    if args.is_on(&JSON) {
        output::emit(args, |out| json(out, &found))?;
        return found.index.map(drop).ok_or(Failure::Reported);
    }
    let index = require_index(found)?;
    output::emit(args, |out| {
        index
            .url()
            .iter()
            .try_for_each(|url| writeln!(out, "{url}"))
    })
}

fn json(out: &mut dyn Write, found: &Discovered) -> io::Result<()> {
    let index = found.index.as_ref();
    writeln!(out, "{{")?;
    for (key, value) in [
        ("url", index.and_then(Index::url).map(Url::as_str)),
        ("method", index.and_then(Index::method).map(Method::name)),
        ("title", index.and_then(|index| index.document().title())),
        (
            "full_url",
            found.full_text.as_ref().map(|full| full.url.as_str()),
        ),
    ] {
        writeln!(out, "  \"{key}\": {},", JsonString::from(value))?;
    }
    write!(out, "  \"attempts\": [")?;
    for (number, attempt) in found.attempts.iter().enumerate() {
        let sought = attempt.sought.name();
        let error = attempt.error.as_ref().map(ToString::to_string);
        let [url, sought, error] =
            [Some(attempt.url.as_str()), Some(sought), error.as_deref()].map(JsonString::from);
        let comma = if number == 0 { "" } else { "," };
        write!(
            out,
            "{comma}\n    {{\"url\": {url}, \"sought\": {sought}, \"error\": {error}}}"
        )?;
    }
    writeln!(out, "\n  ]\n}}")
}
