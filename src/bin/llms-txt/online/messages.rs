//! What the library reports, in the command's words.

use llms_txt::discover::{Discovered, Sought};
use llms_txt::expand::{self, Warning};
use llms_txt::fetch::{ErrorKind, Setting};

use super::flags::MAX_ENTRIES;
use crate::args::Args;
use crate::failure::{Failure, Outcome, say};

/// The flag that sets `setting`, for the library's messages to name.
pub fn flag_for(setting: Setting) -> &'static str {
    match setting {
        Setting::Timeout => "--timeout",
        Setting::MaxResponseBytes => "--max-response-bytes",
        Setting::MaxTotalBytes => "--max-total-bytes",
        Setting::MaxImages => "--max-images",
        Setting::AllowOrigin => "--allow-origin",
        Setting::SameOrigin => "--same-origin",
        Setting::BaseUrl => "--base-url or --local",
        other => other.name(),
    }
}

/// Lists the warnings, and the entries that gave no document.
pub fn report_entries(warnings: &[Warning], failures: &[expand::Failure]) {
    for warning in warnings {
        match warning {
            Warning::DepthReached(listing) => say(format_args!(
                "{}: a nested index, not followed; raise --depth for its entries",
                listing.link
            )),
            // Discovery has reported it.
            Warning::IndexPassedOver(_) => {}
            other => say(other),
        }
    }
    failures.iter().for_each(say);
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
        attempt.error.as_ref().is_some_and(|error| {
            use ErrorKind::{Denied, Refused, SignIn, TooLarge};
            error.is_temporary() || matches!(error.kind(), Refused | Denied | SignIn | TooLarge)
        })
    });
    if let Some(attempt) = unknown.filter(|_| found.index.is_some()) {
        say(format_args!("passed over a more specific place: {attempt}"));
    }
}
