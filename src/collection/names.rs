//! File names that are safe on Windows, macOS and Linux.

use std::collections::HashSet;

/// Short enough for a path within Windows' 260 characters.
const LONGEST: usize = 60;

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
