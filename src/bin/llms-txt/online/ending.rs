//! How a command ends that has loaded the entries of an index.

use llms_txt::expand::Context;

use crate::args::{Args, Flag};
use crate::failure::{Failure, Outcome, say};

pub const BEST_EFFORT: Flag = Flag::switch(
    "best-effort",
    "Exit with 0 even if an outage or a limit has cost documents",
);

/// Prints the counts if anything is missing, and fails unless the result may be taken as whole.
/// `loaded` is the number of documents before any budget left some out.
pub fn conclude(args: &Args, context: &Context, loaded: usize) -> Outcome {
    let is_whole = context.is_complete();
    let failed = context.failures.len();
    if failed == 0 && is_whole {
        return Ok(());
    }
    let mut line = format!("{} loaded, {failed} failed", count(loaded, "document"));
    let outages = context.outages().count();
    if outages > 0 {
        line += &format!(" ({outages} that a second try or a higher limit may bring)");
    }
    if context.over_limit > 0 {
        line += &format!(
            ", {} past the limit that --max-entries sets",
            context.over_limit
        );
    }
    let has_any = loaded > 0 || failed == 0;
    if is_whole || has_any && args.is_on(&BEST_EFFORT) {
        say(line);
        return Ok(());
    }
    let advice = if has_any {
        "; the result is incomplete, which --best-effort accepts"
    } else {
        ""
    };
    Err(Failure::Failed(line + advice))
}

/// `1 link`, `2 links`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
