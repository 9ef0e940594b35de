//! File names that are safe on Windows, macOS and Linux.

use std::collections::HashSet;

use crate::Url;
use crate::index::Index;

/// Short enough for a path within Windows' 260 characters.
const LONGEST: usize = 60;

/// The title of a collection of `index`.
pub(super) fn title(index: &Index) -> &str {
    let title = index.document().title().filter(|it| !it.trim().is_empty());
    title.or(index.url().map(Url::host)).unwrap_or("Untitled")
}

/// The name of its folder. A title without Latin letters would leave too little to tell sites
/// apart, so then the name comes from the host of the index, or else of its first web link.
pub(super) fn folder(index: &Index) -> String {
    let title = title(index);
    if title.contains(|c: char| c.is_ascii_alphabetic()) {
        return slug(title, "site") + "-llms";
    }
    let site = index
        .url()
        .cloned()
        .or_else(|| index.origins().into_iter().next());
    slug(site.as_ref().map_or(title, Url::host), "site") + "-llms"
}

/// `title` in lower-case ASCII letters, digits and hyphens; `fallback` if it has none of those.
///
/// Keeping to these spares us each file system's rules for case and Unicode normalisation.
pub(super) fn slug(title: &str, fallback: &str) -> String {
    let words = title.split(|character: char| !character.is_ascii_alphanumeric());
    let mut slug = String::new();
    for word in words.filter(|word| !word.is_empty()) {
        slug.extend([word, "-"]);
        if slug.len() > LONGEST {
            slug.truncate(LONGEST);
            break;
        }
    }
    match slug.trim_end_matches('-') {
        "" => fallback.to_owned(),
        slug => slug.to_ascii_lowercase(),
    }
}

/// Windows takes these for devices, with any extension.
fn is_device(stem: &str) -> bool {
    let name = stem.trim_end_matches(|last: char| last.is_ascii_digit());
    matches!(
        (name, stem.len()),
        ("con" | "prn" | "aux" | "nul", 3) | ("com" | "lpt", 4)
    )
}

/// Hands out the names in one directory.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    /// A name like `title` that was not given before.
    pub(super) fn fresh(&mut self, title: &str, fallback: &str, extension: &str) -> String {
        let mut stem = slug(title, fallback);
        // No slug has an underscore, and no two names get the same count.
        if is_device(&stem) || self.0.contains(&stem) {
            stem = format!("{stem}_{}", self.0.len() + 1);
        }
        let name = format!("{stem}.{extension}");
        self.0.insert(stem);
        name
    }
}
