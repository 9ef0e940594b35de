//! The state machine of expansion, and its settings.

use std::fmt;

use super::Context;
use super::loader::Loader;
use super::plan::{Plan, Selection};
use crate::fetch::{Error, Location, Machine, Options, Response, Session, Step};
use crate::index::Index;
use crate::{FileEntry, Url};

/// The [`Machine`] behind [`expand`](super::expand), for other settings or an async client.
///
/// ```
/// use llms_txt::discover::Index;
/// use llms_txt::expand::Expansion;
/// use llms_txt::fetch::{self, Options, Request, Response};
///
/// # let client = |_: &Request| Ok(Response::new(200, "Text"));
/// let index = Index::new(llms_txt::parse(
///     "# T\n## Guides\n- [A](https://example.com/a.md)\n## API\n- [B](https://example.com/b.md)\n",
/// )?);
/// let expansion = Expansion::new(&index, &Options::new().concurrency(8)).section("API");
/// let context = fetch::run(expansion, &client);
/// assert!(context.documents().map(|document| &document.listing.name).eq(["B"]));
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
#[must_use]
pub struct Expansion {
    pub(crate) index: Index,
    selection: Selection,
    loader: Loader,
    /// It is made at the first step, when the settings are complete.
    plan: Option<Plan>,
}

impl Expansion {
    /// Prepares to load every entry of `index` but those under `## Optional`.
    pub fn new(index: &Index, options: &Options) -> Expansion {
        Expansion {
            index: index.clone(),
            selection: Selection::default(),
            loader: Loader::new(index.session(options), Some(index)),
            plan: None,
        }
    }

    /// Whether to load `## Optional` too.
    pub fn optional(mut self, include: bool) -> Expansion {
        self.selection.optional = Some(include);
        self
    }

    /// Selects the sections with exactly this name. Once any is selected, the others are left out.
    /// A name that no section has gives [`Warning::NoSuchSection`](super::Warning::NoSuchSection).
    pub fn section(mut self, name: impl Into<String>) -> Expansion {
        self.selection.sections.push(name.into());
        self
    }

    /// Loads only the entries that are `wanted`, also in nested indexes.
    pub fn filter(
        mut self,
        wanted: impl Fn(FileEntry<'_>) -> bool + Send + Sync + 'static,
    ) -> Expansion {
        self.selection.filter = Some(Box::new(wanted));
        self
    }

    /// Loads only the entries whose whole URL or name matches `glob` or another such pattern, in
    /// which `*` is any run of characters. A nested index within [`depth`](Self::depth) is still
    /// followed. This turns on [`pages`](Self::pages), and if the index is full text, it chooses
    /// among its pages.
    pub fn include(mut self, glob: impl Into<String>) -> Expansion {
        self.selection.paging.globs.include.push(glob.into());
        self.pages(true)
    }

    /// Leaves out the entries and pages that match `glob`, even if they are
    /// [included](Self::include). This turns on [`pages`](Self::pages).
    pub fn exclude(mut self, glob: impl Into<String>) -> Expansion {
        self.selection.paging.globs.exclude.push(glob.into());
        self.pages(true)
    }

    /// Whether full text, as the index or as an entry, gives a document for each of its
    /// [pages](crate::full). By default it is one document, which a budget can only keep or drop.
    pub fn pages(mut self, split: bool) -> Expansion {
        self.loader.splits_pages = split || self.loader.saved_pages().is_some();
        self
    }

    /// Turns on [`pages`](Self::pages) for a context that is only to be [queried](Context::query).
    /// If the index is full text, its pages are then not copied: a document's text may be empty,
    /// and the query reads it from the index.
    pub fn for_query(mut self) -> Expansion {
        self.selection.paging.is_for_query = true;
        self.pages(true)
    }

    /// Follows entries that are themselves indexes through this many levels. At the default of 0, such
    /// an entry is a document like any other.
    pub fn depth(mut self, levels: usize) -> Expansion {
        self.selection.depth = levels;
        self
    }

    /// Whether to write each document's URL into the output, and make its links absolute.
    pub fn source_urls(mut self, include: bool) -> Expansion {
        self.loader.absolute_links = include;
        self
    }

    /// Puts `convert`, from a page's HTML and URL to Markdown, in the place of
    /// [`html_to_markdown`](super::html_to_markdown). An empty result fails the entry.
    pub fn converter(
        mut self,
        convert: impl Fn(&str, &Url) -> String + Send + Sync + 'static,
    ) -> Expansion {
        self.loader.convert_with(Box::new(convert));
        self
    }

    /// Includes Optional, unless the caller has said otherwise or selected sections. Splits full
    /// text, and keeps every text, even a copy of another.
    #[cfg(feature = "collection")]
    pub(crate) fn for_export(mut self) -> Expansion {
        self.loader.is_for_export = true;
        let is_all = self.selection.sections.is_empty();
        self.selection.optional.get_or_insert(is_all);
        self.pages(true)
    }

    /// Takes from the `earlier` export each document that its server says is still current.
    #[cfg(feature = "collection")]
    pub(crate) fn refresh(&mut self, earlier: Option<std::sync::Arc<crate::index::Saved>>) {
        self.loader.earlier = earlier;
    }

    /// Denies all that lies outside the index's own directory.
    pub(crate) fn confined(mut self) -> Expansion {
        let base = self.index.base().cloned();
        self.loader.session().confined_to = Some(base.unwrap_or_else(Location::folder));
        self
    }

    /// Finishes, and hands on the session, so that further loads share its limits.
    pub(crate) fn into_parts(mut self) -> (Context, Session<usize>) {
        self.advance();
        let context = self.plan.unwrap_or_default().into_context(
            self.index,
            &self.selection.paging,
            &mut self.loader,
        );
        (context, self.loader.into_session())
    }

    fn advance(&mut self) {
        let Expansion {
            index,
            selection,
            loader,
            plan,
        } = self;
        let plan = plan.get_or_insert_with(|| Plan::new(index, selection, loader));
        loader.advance();
        while plan.descend(index, selection, loader) {
            loader.advance();
        }
    }
}

impl Machine for Expansion {
    type Output = Context;

    fn step(&mut self) -> Step {
        self.advance();
        self.loader.session().step()
    }

    fn receive(&mut self, id: u64, result: Result<Response, Error>) {
        self.loader.session().receive(id, result);
    }

    fn finish(self) -> Context {
        self.into_parts().0
    }
}

impl fmt::Debug for Expansion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expansion")
            .field("index", &self.index)
            .finish_non_exhaustive()
    }
}
