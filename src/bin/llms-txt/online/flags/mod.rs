//! The flags of every command that fetches, as the library's options.

mod headers;

use std::time::Duration;

use llms_txt::Url;
use llms_txt::fetch::Options;

use super::curl::is_localhost;
use super::source::as_url;
use super::{messages, progress};
use crate::args::{Args, Flag};
use crate::failure::{Failure, Outcome};

pub const BASE_URL: Flag =
    Flag::valued("base-url", "URL", "Where the index is or will be published");
pub const LOCAL: Flag = Flag::valued(
    "local",
    "DIR|URL",
    "Take the site's pages from its built folder, or from a preview",
);
const ALLOW_ORIGIN: Flag = Flag::valued(
    "allow-origin",
    "ORIGIN",
    "Allow ORIGIN, even if it is private (repeatable)",
);
const SAME_ORIGIN: Flag = Flag::switch("same-origin", "Request nothing from other origins");
pub const HEADER: Flag = Flag::valued(
    "header",
    "@FILE|'NAME: VALUE'",
    "Send headers to the start or base origin; use @FILE for secrets (repeatable)",
);
const TIMEOUT: Flag = Flag::valued(
    "timeout",
    "SECONDS",
    "The longest time for one request, or one wait for a retry (default 20)",
);
const MAX_RESPONSE_BYTES: Flag = Flag::valued(
    "max-response-bytes",
    "N",
    "The most bytes in one response (default 8 MiB)",
);
const MAX_TOTAL_BYTES: Flag = Flag::valued(
    "max-total-bytes",
    "N",
    "The most bytes in all responses together (default 256 MiB)",
);
pub const MAX_ENTRIES: Flag = Flag::valued(
    "max-entries",
    "N",
    "The most entries to load (default 1000)",
);
const N_WORKERS: Flag = Flag::valued(
    "n-workers",
    "N",
    "The most requests at once (default 8; 0 counts as 1)",
);

pub const FLAGS: &[Flag] = &[
    BASE_URL,
    LOCAL,
    ALLOW_ORIGIN,
    SAME_ORIGIN,
    HEADER,
    TIMEOUT,
    MAX_RESPONSE_BYTES,
    MAX_TOTAL_BYTES,
    MAX_ENTRIES,
    N_WORKERS,
];

/// Those that also apply where nothing is fetched.
pub const SIZE_FLAGS: &[Flag] = &[MAX_RESPONSE_BYTES, MAX_TOTAL_BYTES, MAX_ENTRIES];

/// How many requests may be in flight. Most versions of curl allow no more than 300.
pub fn workers(args: &Args) -> Outcome<usize> {
    Ok(args.get(&N_WORKERS)?.unwrap_or(8).clamp(1, 300))
}

/// `start` is the URL that the user gave, if any.
pub fn options(args: &Args, start: Option<&Url>) -> Outcome<Options> {
    let mut options = Options::new().setting_names(messages::flag_for);
    let (base, preview) = (base_url(args)?, preview(args)?);
    // A private address that the user typed is allowed. A name that only resolves to one is not.
    let typed = start
        .into_iter()
        .chain(&base)
        .chain(&preview)
        .filter(|url| url.ip().is_some() || is_localhost(url.host()));
    for origin in typed.chain(&urls(args, &ALLOW_ORIGIN)?) {
        options = options.allow_origin(origin);
    }
    if args.is_on(&SAME_ORIGIN) {
        options = options.same_origin();
    }
    options = headers::add(options, args)?;
    if let Some(seconds) = args.get(&TIMEOUT)? {
        let timeout = Duration::try_from_secs_f64(seconds)
            .ok()
            .filter(|it| !it.is_zero());
        options = options
            .timeout(timeout.ok_or_else(|| Failure::usage("--timeout takes SECONDS above 0"))?);
    }
    for (flag, set) in [
        (
            MAX_RESPONSE_BYTES,
            Options::max_response_bytes as fn(_, _) -> _,
        ),
        (MAX_TOTAL_BYTES, Options::max_total_bytes),
        (MAX_ENTRIES, Options::max_entries),
    ] {
        if let Some(limit) = args.get(&flag)? {
            options = set(options, limit);
        }
    }
    Ok(progress::show(options))
}

/// The index's URL according to `--base-url`, which names the index or its directory.
pub fn base_url(args: &Args) -> Outcome<Option<Url>> {
    urls(args, &BASE_URL)?.pop().map(index_url).transpose()
}

/// The index's URL on the preview site, if `--local` names one.
pub fn preview(args: &Args) -> Outcome<Option<Url>> {
    let url = args.value(&LOCAL).map(as_url).transpose()?;
    url.flatten().map(index_url).transpose()
}

fn index_url(url: Url) -> Outcome<Url> {
    if url.path().ends_with(".txt") {
        return Ok(url);
    }
    let directory = url
        .path()
        .rsplit('/')
        .next()
        .filter(|name| !name.is_empty());
    let index = directory.map_or(url.join("llms.txt"), |name| {
        url.join(&format!("./{name}/llms.txt"))
    });
    index.map_err(Failure::usage)
}

fn urls(args: &Args, flag: &Flag) -> Outcome<Vec<Url>> {
    let parse = |url: &String| {
        Url::parse(url).map_err(|error| {
            let fault = match url.contains("://") {
                true => error.to_string(),
                false => "add http:// or https:// in front".to_owned(),
            };
            Failure::usage(format!("--{} takes an http(s) URL: {fault}", flag.name))
        })
    };
    args.all::<String>(flag)?.iter().map(parse).collect()
}
