//! Finds the entries of an index that stand for a page, and guesses where its Markdown is.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::markdown::scan::find;
use crate::url::percent;
use crate::{FileEntry, LlmsTxt, Url};

/// A URL that may hold a page's content as Markdown.
#[derive(Clone, Debug)]
pub struct Candidate<'a> {
    url: Url,
    entry: Option<FileEntry<'a>>,
    kind: MatchKind,
}

impl<'a> Candidate<'a> {
    /// The absolute URL, in normal form and without credentials.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// The entry that lists the URL; `None` for a guess.
    pub fn entry(&self) -> Option<FileEntry<'a>> {
        self.entry
    }

    /// How the URL relates to the page's.
    pub fn kind(&self) -> MatchKind {
        self.kind
    }
}

/// How a [`Candidate`] relates to the page. A better match compares as less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MatchKind {
    /// The same path.
    Exact,
    /// The same path but for its ending: `guide`, `guide/`, `guide.html`, `guide.md`,
    /// `guide.html.md`, `guide/index.md` and `guide/index.html.md` are one page. `.htm`, `.php`,
    /// `.asp`, `.aspx` and `.jsp` count as `.html`, and `.mdx`, `.markdown` and `.llms.md` as `.md`.
    /// Sphinx's `_sources/guide.rst.txt` is that page too.
    Extension,
    /// One path lies under the other. The site's root, the index's directory and those between
    /// them do not count, since every page lies under them.
    Prefix,
    /// No entry matched, and sites commonly keep a page's Markdown here.
    Guess,
}

/// Lists the URLs that may hold the Markdown of the page at `url`, best first. It makes no request.
///
/// All sections of `doc` are searched, Optional too. Host and port must agree, but http and https
/// count as one. Query and fragment play no part in matching; within one [`MatchKind`], entries
/// with the page's own query come first, then file order decides. A URL that is listed twice is
/// given once. If nothing matches, or there is no `doc`, the result is guesses. It is empty only
/// if `url` is not an absolute http(s) URL.
///
/// Relative entries are resolved against the page's origin. If you know where the index came
/// from, use [`find_candidates_from`].
///
/// ```
/// use llms_txt::{MatchKind, find_candidates, parse};
///
/// let doc = parse("# Site\n## Docs\n- [Guide](/guide.md)\n")?;
/// let found = find_candidates("https://example.com/guide/#install", Some(&doc));
/// assert_eq!(found[0].url(), "https://example.com/guide.md");
/// assert_eq!(found[0].kind(), MatchKind::Extension);
///
/// let guessed = find_candidates("https://example.com/faq.html", Some(&doc));
/// assert_eq!(guessed[0].url(), "https://example.com/faq.html.md");
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn find_candidates<'a>(url: &str, doc: Option<&'a LlmsTxt>) -> Vec<Candidate<'a>> {
    Url::parse(url).map_or(Vec::new(), |page| search(&page, doc, &page.with_path("/")))
}

/// [`find_candidates`], with relative entries resolved against `index`, the URL of `doc`.
///
/// They are passed over if that URL is longer than 8 KiB.
///
/// ```
/// use llms_txt::{Url, find_candidates_from, parse};
///
/// let doc = parse("# Site\n## Docs\n- [Guide](guide.md)\n")?;
/// let index = Url::parse("https://example.com/v2/llms.txt")?;
/// let found = find_candidates_from("https://example.com/v2/guide", &doc, &index);
/// assert_eq!(found[0].url(), "https://example.com/v2/guide.md");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn find_candidates_from<'a>(url: &str, doc: &'a LlmsTxt, index: &Url) -> Vec<Candidate<'a>> {
    Url::parse(url).map_or(Vec::new(), |page| search(&page, Some(doc), index))
}

/// Where the Markdown of the page at `url` may be, most likely first. Only the path differs.
pub(crate) fn twins(url: &Url) -> Vec<Url> {
    let path = url.path();
    let with = |stem: &str, endings: &[&str]| {
        let (mark, query) = url.query().map_or(("", ""), |query| ("?", query));
        let twin = |ending| url.with_path(&[stem, ending, mark, query].concat());
        endings.iter().copied().map(twin).collect()
    };
    if path.ends_with(".md") {
        with(path, &[""])
    } else if path == "/" {
        with(path, &["index.md", "index.html.md"])
    } else if let Some(stem) = path.strip_suffix('/') {
        with(stem, &["/index.md", "/index.html.md", ".md"])
    } else if let Some(stem) = without_ending(path, HTML) {
        with(stem, &[&format!("{}.md", &path[stem.len()..]), ".md"])
    } else {
        with(path, &[".md", "/index.md", "/index.html.md"])
    }
}

/// Every relative entry costs a copy of the base URL, so its length needs a limit.
const LONGEST_BASE: usize = 8 << 10;

fn search<'a>(page: &Url, doc: Option<&'a LlmsTxt>, base: &Url) -> Vec<Candidate<'a>> {
    let base = Some(base).filter(|base| base.as_str().len() <= LONGEST_BASE);
    let mut matcher = Matcher::new(page, base);
    let mut found = Vec::new();
    for entry in doc.into_iter().flat_map(LlmsTxt::entries) {
        if let Some((url, kind)) = matcher.matches(entry.url()) {
            let (url, entry) = (url.without_credentials(), Some(entry));
            found.push(Candidate { url, entry, kind });
        }
    }
    if found.is_empty() {
        let page = page.with_path(page.path()).without_credentials();
        let (entry, kind) = (None, MatchKind::Guess);
        return twins(&page)
            .into_iter()
            .map(|url| Candidate { url, entry, kind })
            .collect();
    }
    let mut seen = HashSet::with_capacity(found.len());
    let firsts: Vec<_> = found.iter().map(|found| seen.insert(found.url())).collect();
    let mut firsts = firsts.into_iter();
    found.retain(|_| firsts.next() == Some(true));
    // There are few ranks, and a pass for each compiles to far less code than a stable sort.
    let rank = |it: &Candidate<'_>| 2 * it.kind as u8 + u8::from(it.url.query() != page.query());
    let mut ranked = Vec::with_capacity(found.len());
    while let Some(best) = found.iter().map(rank).min() {
        ranked.extend(found.extract_if(.., |it| rank(it) == best));
    }
    ranked
}

const HTML: &[&str] = &[".html", ".htm", ".php", ".aspx", ".asp", ".jsp"];
const MARKDOWN: &[&str] = &[".llms.md", ".md", ".mdx", ".markdown"];
/// What Sphinx makes of a page's source before it adds `.txt`.
const SOURCES: &[&str] = &[".rst", ".md", ".ipynb"];

#[inline]
fn without_ending<'a>(path: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| path.strip_suffix(ending))
}

/// A path without the parts that do not change which page it names. The root's is empty.
pub(crate) fn stem(path: &str) -> Cow<'_, str> {
    if let Some((site, source)) = path
        .strip_suffix(".txt")
        .and_then(|it| it.split_once("/_sources/"))
    {
        let page = format!(
            "{site}/{}",
            without_ending(source, SOURCES).unwrap_or(source)
        );
        return Cow::Owned(page.strip_suffix("/index").unwrap_or(&page).to_owned());
    }
    let path = without_ending(path, MARKDOWN).unwrap_or(path);
    let path = without_ending(path, HTML).unwrap_or(path);
    Cow::Borrowed(without_ending(path, &["/index", "/"]).unwrap_or(path))
}

/// Whether the stem `inner` is the stem `outer` or lies under it.
pub(crate) fn is_within(inner: &str, outer: &str) -> bool {
    let below = inner.strip_prefix(outer);
    below.is_some_and(|below| below.is_empty() || below.starts_with('/'))
}

/// How two stems relate. The root is not a prefix of anything.
fn compare(one: &str, other: &str) -> Option<MatchKind> {
    let (short, long) = if one.len() < other.len() {
        (one, other)
    } else {
        (other, one)
    };
    match long.len() - short.len() {
        0 => (long == short).then_some(MatchKind::Extension),
        _ => (is_within(long, short) && !short.is_empty()).then_some(MatchKind::Prefix),
    }
}

/// Compares references with one page.
///
/// Parsing a URL costs more than parsing its entry did. So a reference is split into a head, which
/// neighbours share and which is resolved once, and a tail that as a rule needs no resolving.
struct Matcher<'a> {
    page: &'a Url,
    stem: Cow<'a, str>,
    base: Option<&'a Url>,
    /// The stem as a reference without `%` would spell it.
    decoded: String,
    encoded: bool,
    /// The last head, and the directory that it names.
    head: Option<(&'a str, Option<Url>)>,
    path: String,
}

impl<'a> Matcher<'a> {
    fn new(page: &'a Url, base: Option<&'a Url>) -> Self {
        Matcher {
            page,
            stem: stem(page.path()),
            base,
            decoded: String::from_utf8_lossy(&percent::decode(&stem(page.path()))).into_owned(),
            encoded: page.path().contains('%'),
            head: None,
            path: String::new(),
        }
    }

    fn matches(&mut self, reference: &'a str) -> Option<(Url, MatchKind)> {
        if self.rules_out(reference) == Some(true) {
            return None;
        }
        let url = Url::resolve(self.base, reference).ok()?;
        let kind = match url.path() == self.page.path() {
            true => MatchKind::Exact,
            false => compare(&stem(url.path()), &self.stem)?,
        };
        // The home page of the index stands above every page, so it says nothing about this one.
        let is_home = |stem: &str| self.base.is_some_and(|base| is_within(base.path(), stem));
        if kind == MatchKind::Prefix && (is_home(&stem(url.path())) || is_home(&self.stem)) {
            return None;
        }
        (url.authority() == self.page.authority()).then_some((url, kind))
    }

    /// Whether `reference` surely does not match; `None` if only parsing it can tell.
    fn rules_out(&mut self, reference: &'a str) -> Option<bool> {
        let (head, tail) = reference.split_at(head_length(reference)?);
        let tail = plain_path(tail).filter(|tail| !(head.is_empty() && tail.is_empty()))?;

        if self.head.as_ref().is_none_or(|(last, _)| *last != head) {
            let directory = Url::resolve(self.base, if head.is_empty() { "." } else { head });
            let is_directory = |url: &Url| url.query().or(url.fragment()).is_none();
            self.head = Some((head, directory.ok().filter(is_directory)));
        }
        let directory = self.head.as_ref()?.1.as_ref()?;
        if directory.authority() != self.page.authority() {
            return Some(true);
        }
        self.path.clear();
        self.path.extend([directory.path(), tail]);
        let bytes = self.path.as_bytes();
        // Against a page without `%`, a character differs whether it is encoded or not.
        let page: &str = if !self.encoded {
            &self.stem
        } else if find(bytes, 0, |byte| byte == b'%') == bytes.len() {
            &self.decoded
        } else if bytes.iter().all(|&byte| !percent::PATH.contains(byte)) {
            &self.stem
        } else {
            return None;
        };
        Some(compare(&stem(&self.path), page).is_none())
    }
}

/// The length of a reference's origin and the slash after it, or of its leading `/`, `./` or `../`.
fn head_length(reference: &str) -> Option<usize> {
    let bytes = reference.as_bytes();
    if bytes.starts_with(b"https://") || bytes.starts_with(b"http://") {
        let slash = find(bytes, "https://".len(), |byte| byte == b'/');
        return (slash < bytes.len()).then_some(slash + 1);
    }
    let dots = bytes.iter().take_while(|byte| matches!(byte, b'.' | b'/'));
    Some(
        bytes[..dots.count()]
            .iter()
            .rposition(|&byte| byte == b'/')
            .map_or(0, |slash| slash + 1),
    )
}

/// The path that `tail` starts with, if resolving would do no more than percent-encode it.
fn plain_path(tail: &str) -> Option<&str> {
    let bytes = tail.as_bytes();
    let mut at = 0;
    loop {
        at = find(bytes, at, |byte| {
            (byte <= b' ')
                | (byte == b'\\')
                | (byte == b':')
                | (byte == b'?')
                | (byte == b'#')
                | (byte == b'.')
                | (byte == b'%')
        });
        let starts_segment = at == 0 || bytes[at - 1] == b'/';
        match bytes[at..] {
            [] | [b'?' | b'#', ..] => return Some(&tail[..at]),
            [b'.', ..] | [b'%', b'2', b'e' | b'E', ..] if starts_segment => return None,
            [b'.' | b'%', ..] => at += 1,
            _ => return None,
        }
    }
}
