//! Tells source code from Markdown.

use crate::fetch::Page;

/// Files that are all code, so that nothing in them is cleaned or relinked.
const EXTENSIONS: &[&str] = &[
    "c", "cpp", "cs", "css", "go", "h", "ipynb", "java", "js", "json", "jsx", "kt", "py", "rb",
    "rs", "sh", "sql", "svelte", "svg", "swift", "toml", "ts", "tsx", "vue", "xml", "yaml", "yml",
];

/// The extension of `page`, if it is source code.
pub(super) fn extension(page: &Page) -> Option<&'static str> {
    let name = page.location.file_name();
    // A folder gives this type only to the documents of a collection.
    if page.location.is_file() && page.content_type() == "text/plain" {
        return saved_extension(name);
    }
    of_name(name).filter(|_| !page.claims_markdown())
}

/// The same for a document of a collection, which keeps `app.py` as `documents/app.py.md`.
pub(super) fn saved_extension(path: &str) -> Option<&'static str> {
    of_name(path.strip_suffix(".md")?)
}

fn of_name(name: &str) -> Option<&'static str> {
    let (_, extension) = name.rsplit_once('.')?;
    EXTENSIONS.iter().copied().find(|&known| known == extension)
}
