//! Runs the library's machines on curl and local files.

use llms_txt::Url;
use llms_txt::discover::{Discovered, Discovery, Index};
use llms_txt::fetch::{self, Fetch, Folder, Machine, Options, Request};

use super::curl::Curl;
use super::{explain, flags, progress};
use crate::args::Args;
use crate::failure::{Failure, Outcome, say};

pub struct Client {
    pub options: Options,
    /// It answers before curl is asked.
    pub folder: Option<Folder>,
    curl: Curl,
}

impl Client {
    /// `start` is the URL that the user gave, if any.
    pub fn new(args: &Args, start: Option<&Url>) -> Outcome<Client> {
        Ok(Client {
            options: flags::options(args, start)?,
            folder: None,
            curl: Curl::default(),
        })
    }

    pub fn run<M: Machine>(&self, machine: M) -> Outcome<M::Output> {
        let curl = |request: &Request| self.curl.fetch(request);
        let output = match self.folder.clone() {
            Some(folder) => fetch::run(machine, &folder.or(curl)),
            None => fetch::run(machine, &curl),
        };
        progress::clear();
        if self.curl.is_missing() {
            return Err(Failure::Failed(
                "fetching needs `curl`, which is not on the PATH; install it".into(),
            ));
        }
        Ok(output)
    }

    /// The index at `url` if that ends in `.txt`, else the one that covers that page.
    pub fn look_up(&self, url: &Url) -> Outcome<Discovered> {
        self.run(match url.path().ends_with(".txt") {
            true => Discovery::exact(url, &self.options),
            false => Discovery::new(url, &self.options).full_text(false),
        })
    }
}

/// The index, or a failure after every attempt has been printed.
pub fn require_index(found: Discovered) -> Outcome<Index> {
    found.into_index().map_err(|error| {
        say("no llms.txt found; tried:");
        error
            .attempts
            .iter()
            .for_each(|attempt| say(explain(format_args!("  {attempt}"))));
        Failure::Reported
    })
}
