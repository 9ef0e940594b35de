//! `llms-txt lint --check-links`

use std::ffi::OsStr;

use llms_txt::Url;
use llms_txt::check::{Checked, LinkCheck};
use llms_txt::discover::Index;

use super::client::Client;
use super::flags::LOCAL;
use super::source::{Source, as_url};
use crate::args::{Args, Flag};
use crate::failure::{Outcome, say};
use crate::input::Input;

pub const CHECK_LINKS: Flag = Flag::switch(
    "check-links",
    "Request each link; with --local DIR, only look in DIR for the site's own",
);

/// Checks the links of `input`, which was read from `source` and, if that is a URL, found at `url`.
pub fn check(args: &Args, source: &OsStr, input: &Input, url: Option<&Url>) -> Outcome<Checked> {
    let start = as_url(source)?;
    let mut index = Index::new(input.doc.clone());
    if let Some((start, url)) = start.as_ref().zip(url) {
        index = index.at(url).reached_from(start);
    }
    let Source { index, client } =
        Source::place(args, source, index, Client::new(args, start.as_ref())?)?;
    let is_offline = args.value(&LOCAL).is_some();
    let checked = client.run(LinkCheck::new(&index, &client.options).own_links_only(is_offline))?;
    if checked.foreign > 0 {
        let (name, count) = (&input.name, checked.foreign);
        say(format_args!(
            "{name}: links not checked, being outside --local and --base-url: {count}"
        ));
    }
    Ok(checked)
}
