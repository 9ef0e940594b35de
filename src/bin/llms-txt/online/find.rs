//! `llms-txt find`

use llms_txt::discover::{Discovery, Index};
use llms_txt::{Candidate, MatchKind, Url, find_candidates, find_candidates_from};

use super::client::Client;
use super::flags::LOCAL;
use super::source::{Source, require_url};
use crate::args::{Args, Command, Flag};
use crate::failure::{Failure, Outcome, say};
use crate::output;

const INDEX: Flag = Flag::valued("index", "SOURCE", "Search this index, and discover none");

pub const COMMAND: Command = Command {
    name: "find",
    operands: &["URL"],
    about: "Print where a page's Markdown may be, best first\n\n\
            It matches the page against the index that covers it. If the page itself is not listed,\n\
            guesses come first, then the entries above and below it. stderr says which are guesses.",
    flags: &[&[INDEX, output::OUTPUT], super::FLAGS],
    appendix: None,
    run,
};

fn run(args: &Args) -> Outcome {
    let url = require_url(&args.operands[0])?;
    let index = match args.value(&INDEX) {
        Some(_) if args.value(&LOCAL).is_some() => {
            return Err(Failure::usage(
                "--local serves discovery, which --index replaces",
            ));
        }
        Some(source) => Some(Source::open(args, source)?.index),
        None => discover(args, &url)?,
    };
    let doc = index.as_ref().map(Index::document);
    let mut candidates = match doc.zip(index.as_ref().and_then(Index::url)) {
        Some((doc, base)) => find_candidates_from(url.as_str(), doc, base),
        None => find_candidates(url.as_str(), doc),
    };
    if candidates
        .first()
        .is_some_and(|best| best.kind() == MatchKind::Prefix)
    {
        candidates.splice(..0, find_candidates(url.as_str(), None));
    }
    let is_guess = |it: &&Candidate<'_>| it.kind() == MatchKind::Guess;
    match candidates.iter().filter(is_guess).count() {
        _ if index.is_none() => {}
        0 => {}
        1 => say("the index does not list this page, so the first line is a guess"),
        count => say(format_args!(
            "the index does not list this page, so the first {count} lines are guesses"
        )),
    }
    output::emit(args, |out| {
        candidates
            .iter()
            .try_for_each(|candidate| writeln!(out, "{}", candidate.url()))
    })
}

fn discover(args: &Args, url: &Url) -> Outcome<Option<Index>> {
    let client = Client::for_site(args, url)?;
    let found = client.discover(Discovery::new(url, &client.options).full_text(false))?;
    if found.index.is_none() {
        say("no llms.txt found, so these are guesses; `llms-txt discover` says why");
    }
    Ok(found.index)
}
