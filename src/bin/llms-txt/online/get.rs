//! `llms-txt get`

use llms_txt::get::Get;

use super::client::Client;
use super::source::require_url;
use crate::args::{Args, Command};
use crate::failure::{Failure, Outcome, say};
use crate::output;

pub const COMMAND: Command = Command {
    name: "get",
    operands: &["URL"],
    about: "Print the Markdown of one page\n\n\
            It takes the page's entry in the index, Markdown that the page offers, its HTML converted,\n\
            or its part of llms-full.txt, and says which on stderr. If none has it, it exits with 1.",
    flags: &[&[output::OUTPUT], super::FLAGS],
    appendix: None,
    run,
};

fn run(args: &Args) -> Outcome {
    let url = require_url(&args.operands[0])?;
    let client = Client::for_site(args, &url)?;
    let page = client.run(Get::new(&url, &client.options))?;
    let page = page.map_err(Failure::failed)?;
    say(format_args!("from {} ({})", page.url, page.source));
    let line_end = if page.text.ends_with('\n') { "" } else { "\n" };
    output::emit(args, |out| write!(out, "{}{line_end}", page.text))
}
