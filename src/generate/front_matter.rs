//! The few fields that site generators share in the YAML or TOML at the top of a Markdown page.

use super::markup::forbids_index;
use crate::full::field;

#[derive(Default)]
pub(super) struct FrontMatter {
    pub(super) title: Option<String>,
    pub(super) description: Option<String>,
    /// The page's place among its siblings.
    pub(super) position: Option<f64>,
    pub(super) is_draft: bool,
    pub(super) is_noindex: bool,
    pub(super) is_redirect: bool,
}

/// Splits `text`, whose lines end in LF, into its front matter and the rest.
pub(super) fn split(text: &str) -> (FrontMatter, &str) {
    let mut matter = FrontMatter::default();
    let Some((fields, separator, body)) = delimit(text) else {
        return (matter, text);
    };
    let mut lines = fields.lines().peekable();
    let (mut in_table, has_hero) = (false, fields.contains("hero:"));
    while let Some(line) = lines.next() {
        in_table |= line.starts_with('[');
        let Some((key, value)) = line.split_once(separator) else {
            continue;
        };
        let is_top = !in_table && !key.starts_with([' ', '\t', '-']);
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
        match key.as_str() {
            "title" | "description" if is_top => {
                let mut value = value.to_owned();
                let is_open = |it: &str| it.starts_with("\"\"\"") && !it[3..].ends_with("\"\"\"");
                let goes_on = |line: &&str| line.is_empty() || line.starts_with([' ', '\t']);
                while let Some(line) = lines.next_if(|line| goes_on(line) || is_open(&value)) {
                    value.extend(["\n", line.trim()]);
                }
                let text = Some(scalar(value.trim())).filter(|text| !text.trim().is_empty());
                match key == "title" {
                    true => matter.title = text,
                    false => matter.description = text,
                }
            }
            // VitePress's home page has only a `name` and a `tagline`, under `hero`.
            "name" if !is_top && has_hero => {
                matter.title.get_or_insert_with(|| scalar(value));
            }
            "tagline" => _ = matter.description.get_or_insert_with(|| scalar(value)),
            // A nested one, such as the weight in a menu, gives way to the page's own.
            "weight" | "sidebar_position" | "nav_order" | "order"
                if is_top || matter.position.is_none() =>
            {
                matter.position = scalar(value).parse().ok().filter(|it: &f64| it.is_finite());
            }
            "draft" if is_top => matter.is_draft |= scalar(value) == "true",
            "published" if is_top => matter.is_draft |= scalar(value) == "false",
            "noindex" | "unlisted" if is_top => matter.is_noindex |= scalar(value) == "true",
            "robots" => matter.is_noindex |= forbids_index(&scalar(value)),
            "redirect_to" if is_top => matter.is_redirect = true,
            _ => {}
        }
    }
    (matter, body)
}

/// The lines between two `---` or `+++` lines, the sign between a key and its value there, and the
/// text below.
fn delimit(text: &str) -> Option<(&str, char, &str)> {
    let (fence, rest) = text.trim_start_matches('\n').split_once('\n')?;
    let separator = match fence.trim_end() {
        "---" => ':',
        "+++" => '=',
        _ => return None,
    };
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim_end() == fence.trim_end() {
            // A page may also open with a rule, and have another further down.
            let fields = &rest[..length];
            let first = fields
                .lines()
                .find(|it| !it.trim().is_empty() && !it.starts_with('#'));
            let is_key = |line: &str| {
                let key = line.split_once(separator).map(|(key, _)| key.trim());
                key.is_some_and(|key| !key.contains(' ')) || line.starts_with('[')
            };
            let body = &rest[length + line.len()..];
            return first
                .is_none_or(is_key)
                .then_some((fields, separator, body));
        }
        length += line.len();
    }
    None
}

/// The text of a value, which may also have TOML's three quotes or end in a comment.
fn scalar(value: &str) -> String {
    let value = match value.chars().next() {
        Some('"') if value.starts_with("\"\"\"") => value.get(2..value.len() - 2).unwrap_or(""),
        Some(quote @ ('"' | '\'')) => &value[..=value.rfind(quote).unwrap_or(0)],
        Some('>' | '|') => value,
        _ => value.split(" #").next().unwrap_or_default(),
    };
    match value {
        "null" | "~" => String::new(),
        _ => field::scalar(value).into_owned(),
    }
}
