//! `llms-txt lint --check-links`

use std::ffi::OsStr;

use llms_txt::Url;
use llms_txt::check::{Checked, LinkCheck};
use llms_txt::fetch::Obstacle;
use llms_txt::generate::Generator;
use llms_txt::index::Index;
use llms_txt::lint::Diagnostic;

use super::client::Client;
use super::ending::count;
use super::flags::{BASE_URL, LOCAL};
use super::report_over_limit;
use super::source::{Source, as_url, is_folder};
use crate::args::{Args, Flag};
use crate::failure::{Failure, Outcome};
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
    let mut checked =
        client.run(LinkCheck::new(&index, &client.options).own_links_only(is_offline))?;
    // If no link leads into the folder, the base URL is wrong or missing, and `conclude` says so.
    if checked.checked > 0 || checked.foreign == 0 {
        checked.diagnostics.extend(unlisted(args, source, &index)?);
    }
    Ok(checked)
}

/// The pages of the site's folder, if there is one, that `index` does not list.
fn unlisted(args: &Args, source: &OsStr, index: &Index) -> Outcome<Vec<Diagnostic>> {
    let folder = args.value(&LOCAL).unwrap_or(source);
    if !is_folder(folder) {
        return Ok(Vec::new());
    }
    // An index that has no URL leads into the folder by relative links, which any base resolves.
    let base = index
        .url()
        .map_or(Url::parse("http://localhost/"), |url| url.join("."));
    let site = Generator::new(&base.map_err(Failure::usage)?).folder(folder);
    let site = site.map_err(|error| Failure::about(folder.display(), error))?;
    Ok(site.unlisted(index.document()))
}

/// Fails if the check of the index `name` could not do its work, and says why.
pub fn conclude(args: &Args, name: &str, checked: &Checked) -> Outcome {
    let within_limit = report_over_limit(args, checked.over_limit);
    if let Some(error) = &checked.local_fault {
        let cause = match error.obstacle() {
            Some(Obstacle::Proxy) => {
                "this machine cannot use its proxy; check https_proxy, http_proxy and all_proxy"
            }
            Some(Obstacle::UnknownAuthority) => {
                "this machine trusts none of the certificates; check its CA certificates, or set CURL_CA_BUNDLE"
            }
            _ => {
                "no host name resolves on this machine; check its network and DNS, and the name itself"
            }
        };
        return Err(Failure::about(
            name,
            format_args!("{cause}. The first failure was {error}"),
        ));
    }
    if checked.checked == 0 && checked.over_limit == 0 && !checked.is_complete() {
        let advice = match args.value(&BASE_URL) {
            None => "give --base-url, the URL where the index is published",
            Some(_) if checked.foreign > 0 => "none of them lies under --base-url",
            Some(_) => "the findings say why",
        };
        return Err(Failure::about(
            name,
            format_args!("no link was checked; {advice}"),
        ));
    }
    within_limit
}

/// The line that the check of the index `name` ends with.
pub fn counts(name: &str, checked: &Checked) -> String {
    let mut line = format!(
        "{name}: {} checked, {} broken, {} unverified",
        count(checked.checked, "link"),
        checked.broken,
        checked.unverified
    );
    for (count, what) in [
        (checked.unreached, "not reached"),
        (checked.foreign, "outside --local and --base-url"),
        (checked.over_limit, "past --max-entries"),
    ] {
        if count > 0 {
            line += &format!(", {count} {what}");
        }
    }
    line
}
