//! The path of a file in a site: from the top folder, with `/` in front, and not percent-encoded.

use std::cmp::Ordering;
use std::fmt::Write;

use crate::Url;
pub(super) use crate::candidates::is_within;
use crate::url::percent;

/// `path` with `/` in front and between its parts, and without `.` parts.
pub(super) fn rooted(path: &str) -> String {
    let parts = path.split(['/', std::path::MAIN_SEPARATOR]);
    let parts = parts.filter(|part| !matches!(*part, "" | "."));
    parts.flat_map(|part| ["/", part]).collect()
}

/// The folder that holds `path`, without a final `/`. The top folder is empty.
pub(super) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `path`, and then each folder above it but the top one.
pub(super) fn upwards(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |it| Some(parent(it))).take_while(|it| !it.is_empty())
}

pub(super) fn last_part(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub(super) fn depth(path: &str) -> usize {
    path.matches('/').count()
}

fn strip_extension<'a>(path: &'a str, extensions: &[&str]) -> Option<&'a str> {
    let (rest, extension) = path.rsplit_once('.')?;
    let is_known = |known: &&str| extension.eq_ignore_ascii_case(known);
    extensions.iter().any(is_known).then_some(rest)
}

const HTML: &[&str] = &["html", "htm"];
const MARKDOWN: &[&str] = &["md", "mdx", "markdown"];

pub(super) fn is_html(path: &str) -> bool {
    strip_extension(path, HTML).is_some()
}

/// Whether a file of this name is read as a page: `.html`, `.htm`, `.md`, `.mdx` or `.markdown`.
pub fn is_page(path: &str) -> bool {
    is_html(path) || strip_extension(path, MARKDOWN).is_some()
}

/// `path` without the extensions of a page and of its twin, as in `.html.md` and `.llms.md`.
pub(super) fn bare(path: &str) -> &str {
    let twinned = strip_extension(path, MARKDOWN).map(|it| it.strip_suffix(".llms").unwrap_or(it));
    let path = twinned.unwrap_or(path);
    strip_extension(path, HTML).unwrap_or(path)
}

/// `/a.html` for `/a.html.md`, which is how generated twins are named.
pub(super) fn html_of_twin(path: &str) -> Option<&str> {
    path.strip_suffix(".md").filter(|rest| is_html(rest))
}

/// Whether the page stands for its folder.
pub(super) fn is_index(path: &str) -> bool {
    let name = last_part(bare(path));
    matches!(name, "index" | "_index") || name.eq_ignore_ascii_case("readme")
}

/// What a page is about, whichever file holds it: `/guide` for `/guide.md` and `/guide/index.html`.
pub(super) fn topic(path: &str) -> &str {
    if is_index(path) {
        parent(path)
    } else {
        bare(path)
    }
}

/// The URL of the file at `path`. For an `index.html` it is that of the folder.
pub(super) fn url(base: &Url, path: &str) -> Url {
    let end = path.len()
        - path
            .strip_suffix("/index.html")
            .map_or(0, |_| "index.html".len());
    let mut encoded = base.path().to_owned();
    for character in path[1..end].chars() {
        // `Url` would read the first four as syntax and drop controls and final spaces. Some
        // parsers end a link at any `)`.
        if character <= ' ' || "%?#\\()[]".contains(character) {
            let _ = write!(encoded, "%{:02X}", u32::from(character));
        } else {
            encoded.push(character);
        }
    }
    base.with_path(&encoded)
}

/// The path that `url` stands for, if it lies under `base`. http and https count as one.
pub(super) fn of(base: &Url, url: &Url) -> Option<String> {
    let [folder, path] = [base, url].map(|it| percent::decode(it.path()));
    let rest = path.strip_prefix(&folder[..folder.len() - 1])?;
    let is_under = url.authority() == base.authority() && matches!(rest, [] | [b'/', ..]);
    is_under.then(|| String::from_utf8_lossy(rest).into_owned())
}

/// Compares as people sort: folder by folder, in any case, and with `2` before `10`.
pub(super) fn natural(one: &str, other: &str) -> Ordering {
    fn pieces(path: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = (path.as_bytes()).chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| match run[0] {
            b'/' => (0, 0, &[][..]),
            b'0'..=b'9' => {
                let digits = &run[run.iter().take_while(|&&it| it == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            byte => (byte.to_ascii_lowercase(), 0, &[][..]),
        })
    }
    pieces(one).cmp(pieces(other))
}

/// The name of a file or folder as words: `Getting started` for `02-getting_started`.
pub(super) fn as_words(name: &str) -> String {
    let unnumbered = name.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_ordinal = name.len() - unnumbered.len() <= 3 && unnumbered.starts_with(['-', '_']);
    let words = if is_ordinal { unnumbered } else { name }.split(['-', '_', ' ']);
    let words = words
        .filter(|word| !word.is_empty())
        .map(|word| match word {
            "api" | "cli" | "faq" | "sdk" => word.to_uppercase(),
            _ => word.to_owned(),
        });
    let words = words.collect::<Vec<_>>().join(" ");
    let mut rest = words.chars();
    match rest.next() {
        Some(first) => first.to_uppercase().chain(rest).collect(),
        None => name.to_owned(),
    }
}
