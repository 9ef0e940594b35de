//! Runs the library's machines on curl and local files.

use std::cell::RefCell;
use std::path::Path;

use llms_txt::Url;
use llms_txt::discover::{Discovered, Discovery, Index, Method, Sought};
use llms_txt::fetch::{self, Folder, Machine, Options};

use super::curl::{BATCH_SIZE, Curl};
use super::{flags, messages, progress};
use crate::args::Args;
use crate::failure::{Failure, Outcome, say};
use crate::input::note_read;

pub struct Client {
    pub options: Options,
    /// It answers before curl is asked.
    pub folder: Option<Folder>,
    /// Whether the folder alone answers.
    pub is_offline: bool,
    curl: RefCell<Curl>,
    workers: usize,
}

impl Client {
    /// `start` is the URL that the user gave, if any.
    pub fn new(args: &Args, start: Option<&Url>) -> Outcome<Client> {
        Ok(Client {
            options: flags::options(args, start)?.concurrency(BATCH_SIZE),
            folder: None,
            is_offline: false,
            curl: RefCell::default(),
            workers: flags::workers(args)?,
        })
    }

    /// For a command that only looks for the index of `start`: `--local` stands in for the site,
    /// at `--base-url`, or else beside the index that `start` names or at its root.
    pub fn for_site(args: &Args, start: &Url) -> Outcome<Client> {
        let mut client = Client::new(args, Some(start))?;
        let (root, base) = match (args.value(&flags::LOCAL), flags::base_url(args)?) {
            (None, None) => return Ok(client),
            (None, Some(_)) => {
                return Err(Failure::usage(
                    "this command takes --base-url only with --local, to say where that is published",
                ));
            }
            (Some(root), Some(base)) => (root, base),
            (Some(root), None) if start.path().ends_with(".txt") => (root, start.clone()),
            (Some(root), None) => (root, start.join("/").map_err(Failure::usage)?),
        };
        match flags::preview(args)? {
            Some(preview) => client.options = client.options.preview(&base, &preview),
            None => client.folder = Some(local_folder(Path::new(root))?.at(&base)),
        }
        Ok(client)
    }

    pub fn run<M: Machine>(&self, machine: M) -> Outcome<M::Output> {
        let output = match &self.folder {
            Some(folder) if self.is_offline => Ok(fetch::run_serial(machine, folder)),
            folder => self
                .curl
                .borrow_mut()
                .run(machine, folder.as_ref(), self.workers),
        };
        progress::clear();
        output
    }

    /// Runs `discovery`, and says if a better place did not answer.
    pub fn discover(&self, discovery: Discovery) -> Outcome<Discovered> {
        self.run(discovery).inspect(messages::report_passed_over)
    }

    /// The index at `url` if that ends in `.txt`, else the one that covers that page. If there is
    /// none and `or_full_text` is set, it seeks `llms-full.txt`.
    pub fn look_up(&self, url: &Url, or_full_text: bool) -> Outcome<Discovered> {
        self.discover(match url.path().ends_with(".txt") {
            true => Discovery::exact(url, &self.options),
            false if or_full_text => Discovery::new(url, &self.options).full_text_without_index(),
            false => Discovery::new(url, &self.options).full_text(false),
        })
    }
}

/// The folder that `--local` names.
pub fn local_folder(root: &Path) -> Outcome<Folder> {
    match root.is_dir() {
        true => Ok(Folder::new(root).on_read(note_read)),
        false => Err(Failure::about(
            root.display(),
            "--local needs a folder, or a URL that starts with https:// or http://",
        )),
    }
}

/// The index, or a failure after every attempt has been printed.
pub fn require_index(found: Discovered) -> Outcome<Index> {
    found.into_index().map_err(|error| {
        if let [only] = &error.attempts[..]
            && only.sought == Sought::Index(Method::Direct)
        {
            return Failure::Failed(only.to_string());
        }
        say("no llms.txt found; tried:");
        error
            .attempts
            .iter()
            .for_each(|attempt| say(format_args!("  {attempt}")));
        Failure::Reported
    })
}
