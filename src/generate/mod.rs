#![doc = include_str!("manual.md")]

mod classify;
mod files;
mod folder;
mod front_matter;
mod markup;
mod names;
mod omit;
mod order;
mod outline;
mod page;
mod path;
mod plain;
mod read;
mod seal;
mod site;
mod staging;
mod update;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::Url;
use crate::full::glob::Globs;
use files::{Files, Listing};
pub use omit::Reason;
pub use path::is_page;
pub use site::Site;
pub use update::Update;

type Progress = dyn Fn(usize, usize, &str) + Send + Sync;

/// Reads the pages of a site, from [memory](Self::pages) or from a [folder](Self::folder).
#[derive(Clone)]
#[must_use]
pub struct Generator {
    /// Its path ends in `/`.
    base: Url,
    title: Option<String>,
    summary: Option<String>,
    globs: Globs,
    outputs: Vec<String>,
    makes_twins: bool,
    keeps_text: bool,
    progress: Option<Arc<Progress>>,
}

impl Generator {
    /// For a site whose top folder is published at `base`, with or without a final `/`. Credentials,
    /// a query and a fragment are dropped, and so is a final `index.html` or `llms.txt`.
    pub fn new(base: &Url) -> Generator {
        let folder = match base.path().rsplit_once('/') {
            Some((folder, "" | "index.html" | "llms.txt")) => folder,
            _ => base.path(),
        };
        Generator {
            base: base.with_path(&format!("{folder}/")).without_credentials(),
            title: None,
            summary: None,
            globs: Globs::default(),
            outputs: Vec::new(),
            makes_twins: false,
            keeps_text: false,
            progress: None,
        }
    }

    /// Sets the title, in place of the home page's.
    pub fn title(mut self, title: impl Into<String>) -> Generator {
        self.title = Some(title.into());
        self
    }

    /// Sets the summary, in place of the home page's.
    pub fn summary(mut self, summary: impl Into<String>) -> Generator {
        self.summary = Some(summary.into());
        self
    }

    /// Lists only the pages that match this glob or another that is included. A glob is compared
    /// with a page's whole path, URL and name, and `*` stands for any run of characters.
    pub fn include(mut self, glob: impl Into<String>) -> Generator {
        self.globs.include.push(glob.into());
        self
    }

    /// Leaves out the pages that match this glob, even if they are [included](Self::include).
    pub fn exclude(mut self, glob: impl Into<String>) -> Generator {
        self.globs.exclude.push(glob.into());
        self
    }

    /// Says that the index or the full text is saved at `path`, so that it is not read as a page.
    pub fn output(mut self, path: &str) -> Generator {
        self.outputs.push(path::rooted(path));
        self
    }

    /// Whether to make a Markdown twin for each listed HTML page that has none, and link to that.
    pub fn twins(mut self, makes_twins: bool) -> Generator {
        self.makes_twins = makes_twins;
        self
    }

    /// Whether to keep each page's Markdown in memory, for [`Site::full_text`].
    pub fn full_text(mut self, keeps_text: bool) -> Generator {
        self.keeps_text = keeps_text;
        self
    }

    /// Calls `report` after each page with the number that are read, their total and the page's path.
    pub fn on_progress(
        mut self,
        report: impl Fn(usize, usize, &str) + Send + Sync + 'static,
    ) -> Generator {
        self.progress = Some(Arc::new(report));
        self
    }

    /// Reads pages that are in memory, each as its path from the top folder and its text. Their
    /// order makes no difference, and files that are neither HTML nor Markdown are passed over.
    pub fn pages<P: AsRef<str>, T: AsRef<str>>(
        &self,
        pages: impl IntoIterator<Item = (P, T)>,
    ) -> Site {
        let texts: BTreeMap<_, _> = (pages.into_iter())
            .map(|(name, text)| (path::rooted(name.as_ref()), text))
            .collect();
        let listing = Listing {
            files: texts.keys().cloned().collect(),
            ..Listing::default()
        };
        let files = Files::new(self, listing);
        let read = |path: &str| Ok(Cow::Borrowed(texts[path].as_ref()));
        let readings = (0..files.pages.len()).map(|id| read::page(self, &files, id, &read));
        let (pages, navigation) = self.gather(&files, readings);
        Site::new(self, files, pages, navigation)
    }

    /// Takes in the reading of each page, in the order of `files`.
    fn gather(
        &self,
        files: &Files,
        readings: impl Iterator<Item = read::Reading>,
    ) -> (Vec<page::Page>, order::Sequence) {
        let total = files.pages.len();
        let mut navigation = order::Sequence::new(total);
        let mut pages = Vec::with_capacity(total);
        for read::Reading { page, menus } in readings {
            menus.iter().for_each(|menu| navigation.merge(menu));
            if let Some(report) = &self.progress {
                report(pages.len() + 1, total, &page.path[1..]);
            }
            pages.push(page);
        }
        (pages, navigation)
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator")
            .field("base", &self.base)
            .field("globs", &self.globs)
            .finish_non_exhaustive()
    }
}
