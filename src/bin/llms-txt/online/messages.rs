//! What the library reports, in the command's words.

use std::fmt::Display;

use llms_txt::discover::{Discovered, Sought};
use llms_txt::expand::{self, Warning};
use llms_txt::fetch::{Error, ErrorKind};

use super::flags::{FLAGS, MAX_ENTRIES};
use crate::args::Args;
use crate::failure::{Failure, Outcome, say};

/// A message of the library, with the flag for each setting that it names.
pub fn explain(message: impl Display) -> String {
    let names = FLAGS
        .iter()
        .map(|flag| flag.name)
        .chain(["depth", "max-images"]);
    let message = message
        .to_string()
        .replace("no base URL", "no base URL; give --base-url or --local");
    names.fold(message, |message, name| {
        message.replace(
            &format!("`{}`", name.replace('-', "_")),
            &format!("--{name}"),
        )
    })
}

/// Lists the warnings, and the entries that gave no document.
pub fn report_entries(warnings: &[Warning], failures: &[expand::Failure]) {
    warnings.iter().map(explain).for_each(say);
    failures.iter().map(explain).for_each(say);
}

/// Says that `count` entries were not loaded. That is a failure unless the user set the limit.
pub fn report_over_limit(args: &Args, count: usize) -> Outcome {
    if count == 0 {
        return Ok(());
    }
    say(format_args!(
        "left out {count} of the entries, past the limit; --max-entries raises it"
    ));
    args.value(&MAX_ENTRIES).map(drop).ok_or(Failure::Reported)
}

/// Names the first place that may hold a more specific index than the one that was found.
pub fn report_passed_over(found: &Discovered) {
    let mut before = (found.attempts.iter())
        .filter(|attempt| matches!(attempt.sought, Sought::Index(_)))
        .take_while(|attempt| attempt.error.is_some());
    let unknown = before.find(|attempt| {
        matches!(
            attempt.error.as_ref().map(Error::kind),
            Some(ErrorKind::Refused | ErrorKind::Denied | ErrorKind::TimedOut)
        )
    });
    if let Some(attempt) = unknown.filter(|_| found.index.is_some()) {
        say(explain(format_args!(
            "passed over a more specific place: {attempt}"
        )));
    }
}
