//! A SOURCE operand: a file, a folder, `-` or a URL.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use llms_txt::Url;
use llms_txt::discover::Index;
use llms_txt::fetch::{Download, Folder};

use super::client::{Client, require_index};
use super::{explain, flags};
use crate::args::Args;
use crate::failure::{Failure, Outcome};
use crate::input::Input;

/// An index in its place, and the means to follow its links.
pub struct Source {
    pub index: Index,
    pub client: Client,
}

/// Reads the text that `source` names, even if it is no index.
pub fn read(args: &Args, source: &OsStr) -> Outcome<Input> {
    Ok(read_from(args, source)?.0)
}

/// Also gives the URL that the text came from, after any redirects.
pub fn read_from(args: &Args, source: &OsStr) -> Outcome<(Input, Option<Url>)> {
    let Some(start) = as_url(source)? else {
        return Ok((Input::read(source)?, None));
    };
    let client = Client::new(args, Some(&start))?;
    let (url, doc) = if start.path().ends_with(".txt") {
        let text = client.run(Download::new(&start, &client.options))?;
        let (url, text) = text.map_err(|error| Failure::Failed(explain(error)))?;
        let doc = llms_txt::parse_lenient(text).map_err(|error| Failure::about(&url, error))?;
        (url, doc)
    } else {
        let index = require_index(client.look_up(&start)?)?;
        (
            index.url().cloned().unwrap_or(start.without_credentials()),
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
    /// Reads the index that `source` names. Without a title it must at least have entries.
    pub fn open(args: &Args, source: &OsStr) -> Outcome<Source> {
        let start = as_url(source)?;
        let client = Client::new(args, start.as_ref())?;
        let index = match &start {
            Some(url) => require_index(client.look_up(url)?)?,
            None => {
                let input = Input::read(source)?;
                let is_full = Path::new(source).ends_with("llms-full.txt");
                if !is_full && input.doc.entries().len() == 0 {
                    input.require_title()?;
                }
                if is_full {
                    Index::new(input.doc).full()
                } else {
                    Index::new(input.doc)
                }
            }
        };
        Source::place(args, source, index, client)
    }

    /// Applies `--base-url` and `--local` to the `index` that came from `source`.
    pub fn place(args: &Args, source: &OsStr, mut index: Index, client: Client) -> Outcome<Source> {
        if let Some(base) = flags::base_url(args)? {
            index = index.at(&base);
        }
        let root = args
            .value(&flags::LOCAL)
            .or(Some(source).filter(|it| *it != "-" && Path::new(it).is_dir()));
        let source = Source { index, client };
        match root.map(PathBuf::from) {
            Some(root) if !root.is_dir() => {
                Err(Failure::about(root.display(), "--local needs a folder"))
            }
            Some(root) => Ok(source.with_folder(Folder::new(root))),
            None => Ok(source),
        }
    }

    /// Lets `folder` answer for the index's own directory.
    pub fn with_folder(mut self, mut folder: Folder) -> Source {
        match self.index.url() {
            Some(url) => folder = folder.at(url),
            None => self.index = self.index.in_folder(),
        }
        self.client.folder = Some(folder);
        self
    }
}

/// The URL that `source` is, if it starts like one.
pub fn as_url(source: &OsStr) -> Outcome<Option<Url>> {
    let is_scheme =
        |name: &str| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    let text = source.to_str().filter(|text| {
        text.split_once("://")
            .is_some_and(|(name, _)| is_scheme(name))
    });
    text.map(Url::parse).transpose().map_err(Failure::usage)
}

/// An operand that must be a URL.
pub fn require_url(operand: &OsStr) -> Outcome<Url> {
    as_url(operand)?.ok_or_else(|| Failure::usage("URL must start with https:// or http://"))
}
