//! Chooses pages by patterns in which `*` stands for any run of characters.

/// The patterns of `--include` and `--exclude`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Globs {
    pub(crate) include: Vec<String>,
    pub(crate) exclude: Vec<String>,
}

impl Globs {
    /// Whether a page with these `names`, such as its URL and title, is chosen: no name matches a
    /// pattern to exclude, and one matches a pattern to include, if there are any.
    pub(crate) fn allow(&self, names: &[&str]) -> bool {
        (self.include.is_empty() || any(&self.include, names)) && !self.excludes(names)
    }

    pub(crate) fn excludes(&self, names: &[&str]) -> bool {
        any(&self.exclude, names)
    }
}

fn any(globs: &[String], names: &[&str]) -> bool {
    globs
        .iter()
        .any(|glob| names.iter().any(|name| matches(glob, name)))
}

/// Whether all of `text` matches `glob`. Each literal part is taken at the first place where it
/// fits, which never has to be undone, so the time is linear.
pub(crate) fn matches(glob: &str, text: &str) -> bool {
    let Some((first, rest)) = glob.split_once('*') else {
        return glob == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = text
        .strip_prefix(first)
        .and_then(|it| it.strip_suffix(last));
    let after = |text: &'_ str, part: &str| text.find(part).map(|at| at + part.len());
    inside.is_some_and(|inside| {
        let mut parts = middle.split('*');
        let end = parts.try_fold(0, |at, part| Some(at + after(&inside[at..], part)?));
        end.is_some()
    })
}
