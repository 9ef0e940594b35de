//! A SOURCE operand: a file, a folder, `-` or a URL.

use std::ffi::OsStr;
use std::path::Path;

use llms_txt::discover::{Attempt, Discovered, Discovery, Index};
use llms_txt::fetch::{Download, Downloaded, Error, ErrorKind, Folder};
use llms_txt::{ParseError, Url, collection};

use super::client::{Client, local_folder, require_index};
use super::flags;
use crate::args::Args;
use crate::failure::{Failure, Outcome, say};
use crate::input::{Input, note_read};

/// An index in its place, and the means to follow its links.
pub struct Source {
    pub index: Index,
    pub client: Client,
}

/// Reads the text that `source` names, even if it is not an index, for a command that follows no link.
pub fn read(args: &Args, source: &OsStr) -> Outcome<Input> {
    if let Some(start) = as_url(source)? {
        return Ok(download(&Client::for_site(args, &start)?, start)?.0);
    }
    if args
        .value(&flags::LOCAL)
        .or(args.value(&flags::BASE_URL))
        .is_some()
    {
        return Err(Failure::usage(
            "this command takes --local and --base-url only if SOURCE is a URL",
        ));
    }
    Input::read(source)
}

/// Reads the text that `source` names, and gives the URL that it came from, after any redirects.
pub fn read_from(args: &Args, source: &OsStr) -> Outcome<(Input, Option<Url>)> {
    match as_url(source)? {
        Some(start) => download(&Client::new(args, Some(&start))?, start),
        None => Ok((Input::read(source)?, None)),
    }
}

/// The URL and text of the file at `start` or, if that is a page, of its site's full text.
pub fn read_full_text(args: &Args, start: Url) -> Outcome<(String, String)> {
    let client = Client::for_site(args, &start)?;
    if start.path().ends_with(".txt") {
        let (input, _) = download(&client, start)?;
        return Ok((input.name, input.doc.into()));
    }
    let found = client.discover(Discovery::new(&start, &client.options).full_text(true))?;
    let full = found.full_text.map(|it| (it.url.to_string(), it.text));
    let missing = || {
        Failure::about(
            start.without_secrets(),
            "no llms-full.txt found; `llms-txt discover` shows what was tried",
        )
    };
    full.ok_or_else(missing)
}

fn download(client: &Client, start: Url) -> Outcome<(Input, Option<Url>)> {
    let found = client.look_up(&start, false)?;
    // A named file that is no index is still read, so that the command can say what is wrong with it.
    let is_other_text = |attempt: &Attempt| {
        let kind = attempt.error.as_ref().map(Error::kind);
        matches!(
            kind,
            Some(ErrorKind::Html | ErrorKind::NotAnIndex | ErrorKind::Empty)
        )
    };
    let (url, doc) = if start.path().ends_with(".txt") && found.attempts.iter().any(is_other_text) {
        let text = client.run(Download::new(&start, &client.options))?;
        let Downloaded { url, text, .. } = text.map_err(Failure::failed)?;
        let doc = llms_txt::parse_lenient(text).map_err(|error| Failure::about(&url, error))?;
        if ParseError::of(&doc).is_none() {
            return Err(Failure::Failed(found.attempts[0].to_string()));
        }
        (url, doc)
    } else {
        let index = require_index(found)?;
        (
            index.url().cloned().unwrap_or(start.without_secrets()),
            index.document().clone(),
        )
    };
    Ok((
        Input {
            name: url.to_string(),
            path: None,
            doc,
        },
        Some(url),
    ))
}

impl Source {
    /// Like [`Source::open`], but a collection gives its original index with the saved documents.
    /// Lists the files of it that are changed or missing, and tells whether any are.
    /// `for_pages` says that full text will only be used as its pages.
    pub fn open_saved(args: &Args, source: &OsStr, for_pages: bool) -> Outcome<(Source, bool)> {
        if !is_folder(source) || !collection::is_export(source) {
            return Ok((Source::read(args, source, for_pages)?, false));
        }
        if args
            .value(&flags::LOCAL)
            .or(args.value(&flags::BASE_URL))
            .is_some()
        {
            say(
                "--local and --base-url have no effect, since a collection has its own pages and URL",
            );
        }
        let mut client = Client::new(args, None)?;
        let found = collection::import(source, &client.options);
        let found = found.map_err(Failure::failed)?;
        found.files.iter().for_each(|file| note_read(file));
        found.mismatches.iter().for_each(say);
        (client.folder, client.is_offline) = (Some(local_folder(Path::new(source))?), true);
        let index = found.index;
        Ok((Source { index, client }, !found.mismatches.is_empty()))
    }

    /// Reads the index that `source` names. Without a title it must at least have entries.
    pub fn open(args: &Args, source: &OsStr) -> Outcome<Source> {
        Source::read(args, source, false)
    }

    fn read(args: &Args, source: &OsStr, for_pages: bool) -> Outcome<Source> {
        let start = as_url(source)?;
        let client = Client::new(args, start.as_ref())?;
        let index = match &start {
            Some(url) => index_or_full_text(client.look_up(url, true)?)?,
            None => {
                let input = Input::read_as(
                    source,
                    match for_pages {
                        true => Index::for_pages,
                        false => |text| llms_txt::parse_lenient(text).map(Index::new),
                    },
                )?;
                let mut index = input.doc;
                if Path::new(source).ends_with("llms-full.txt") {
                    index = index.full();
                }
                index
                    .validate()
                    .map_err(|error| Failure::about(&input.name, error))?
            }
        };
        Source::place(args, source, index, client)
    }

    /// Applies `--base-url` and `--local` to the `index` that came from `source`.
    pub fn place(
        args: &Args,
        source: &OsStr,
        mut index: Index,
        mut client: Client,
    ) -> Outcome<Source> {
        if let Some(base) = flags::base_url(args)? {
            index = index.at(&base).reached_from(&base);
        }
        if index.url().is_none() && args.value(&flags::HEADER).is_some() {
            say("--header is not sent, since the index has no origin; give --base-url");
        }
        if let Some(preview) = flags::preview(args)? {
            let needs_base = || {
                Failure::usage("--local URL needs --base-url, to say which site it stands in for")
            };
            client.options = client
                .options
                .preview(index.url().ok_or_else(needs_base)?, &preview);
            return Ok(Source { index, client });
        }
        let root = args
            .value(&flags::LOCAL)
            .or(Some(source).filter(|source| is_folder(source)));
        let source = Source { index, client };
        match root {
            Some(root) => Ok(source.with_folder(local_folder(Path::new(root))?)),
            None => Ok(source),
        }
    }

    /// Lets `folder` answer for the index's own directory.
    pub fn with_folder(mut self, mut folder: Folder) -> Source {
        match self.index.url() {
            Some(url) => folder = folder.at(url),
            None => self.index = self.index.in_folder(),
        }
        self.client.folder = Some(folder.on_read(note_read));
        self
    }
}

/// The index that was `found`, or else the site's full text.
fn index_or_full_text(found: Discovered) -> Outcome<Index> {
    let Some(full) = found.full_text.as_ref().filter(|_| found.index.is_none()) else {
        return require_index(found);
    };
    say(format_args!(
        "no llms.txt found, so this is the site's full text, {}",
        full.url
    ));
    (found.into_index_or_full_text()).map_err(Failure::failed)
}

pub fn is_folder(source: &OsStr) -> bool {
    source != "-" && Path::new(source).is_dir()
}

/// The URL that `source` is, if it starts like one.
pub fn as_url(source: &OsStr) -> Outcome<Option<Url>> {
    let is_scheme =
        |name: &str| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    let text = source.to_str().filter(|text| {
        text.split_once("://")
            .is_some_and(|(name, _)| is_scheme(name))
    });
    // A message about a missing file would repeat the query, which may be secret.
    if text.is_none() && source.as_encoded_bytes().contains(&b'?') && !Path::new(source).exists() {
        return Err(Failure::usage(
            "there is no such file, and a URL must start with https:// or http://",
        ));
    }
    text.map(Url::parse).transpose().map_err(Failure::usage)
}

/// An operand that must be a URL.
pub fn require_url(operand: &OsStr) -> Outcome<Url> {
    as_url(operand)?.ok_or_else(|| Failure::usage("URL must start with https:// or http://"))
}
