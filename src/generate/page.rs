//! The little that is kept of each page, so that memory does not grow with their texts.

use std::io;

use super::{Reason, path};

/// Other pages are given by their ids.
#[derive(Default)]
pub(super) struct Page {
    pub(super) path: String,
    pub(super) left_out: Option<Reason>,
    /// The files of the page that could not be read or written.
    pub(super) failures: Vec<(String, io::Error)>,
    /// Its final name. Until the whole site is read, it is the H1, or empty.
    pub(super) name: String,
    /// Nothing in the page names it, so its name is made from its path.
    pub(super) is_named_by_path: bool,
    /// The `<title>`, which may hold the site's name too.
    pub(super) title: Option<String>,
    /// A heading of any level that the content opens with.
    pub(super) opening: Option<String>,
    pub(super) site_name: Option<String>,
    pub(super) description: Option<String>,
    /// The first sentence of each of its first two paragraphs, or a phrase if it has no sentence.
    pub(super) sentences: Vec<String>,
    pub(super) notes: Option<String>,
    /// A hash of its text, by which copies are found.
    pub(super) fingerprint: u64,
    /// It is short, has a link, and opens with words like "no longer".
    pub(super) may_be_stub: bool,
    pub(super) is_rustdoc: bool,
    /// The page that it redirects to, is a copy of, or calls canonical.
    pub(super) original: Option<usize>,
    pub(super) next: Option<usize>,
    /// Its place among its siblings, from its front matter.
    pub(super) position: Option<f64>,
    /// For a folder's own page, the pages beneath it that its text lists.
    pub(super) children: Vec<usize>,
    /// The path of the twin to link to.
    pub(super) twin: Option<String>,
    /// The path of a twin that an earlier run wrote, and that nobody has edited.
    pub(super) own_twin: Option<String>,
    /// The text that is to be saved at `twin`.
    pub(super) new_twin: Option<String>,
    /// That text has been written to a temporary file.
    pub(super) has_staged_twin: bool,
    /// The Markdown, if full text is wanted.
    pub(super) text: String,
}

impl Page {
    /// See [`path::topic`].
    pub(super) fn topic(&self) -> &str {
        path::topic(&self.path)
    }

    /// Whether it is listed, or would be but for the globs.
    pub(super) fn is_content(&self) -> bool {
        matches!(self.left_out, None | Some(Reason::Excluded))
    }
}
