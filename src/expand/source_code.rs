//! Tells source code from Markdown.

use crate::fetch::{Page, location};

/// Files that are code from top to bottom, so that nothing in them is a comment or link of ours.
const EXTENSIONS: &[&str] = &[
    "c", "cpp", "cs", "css", "go", "h", "ipynb", "java", "js", "json", "jsx", "kt", "py", "rb",
    "rs", "sh", "sql", "svelte", "svg", "swift", "toml", "ts", "tsx", "vue", "xml", "yaml", "yml",
];

/// The extension of `page`, if it is source code.
///
/// A collection keeps `app.py` as `documents/app.py.md`. Anywhere else such a name is that of a
/// Markdown page, like `node.js.md`.
pub(super) fn extension(page: &Page) -> Option<&'static str> {
    let mut name = page.location.file_name();
    if page.location.is_file() && location::directory(page.location.as_url()) == "/documents/" {
        name = name.strip_suffix(".md").unwrap_or(name);
    }
    let (_, extension) = name.rsplit_once('.').filter(|_| !page.claims_markdown())?;
    EXTENSIONS.iter().copied().find(|&known| known == extension)
}
