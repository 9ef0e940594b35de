//! Writes an index from its parts.

use std::fmt;

use crate::escape::{self, Place};
use crate::markdown::block::{Block, Blocks};
use crate::markdown::line::Kind;
use crate::markdown::scan::{starts_with_ignore_case, with_line_feeds};
use crate::markdown::space::is_space;
use crate::{LlmsTxt, MAX_INPUT_BYTES, ParseError, parse};

/// Writes an `llms.txt` in the spec's form. What it writes parses back to what went in.
///
/// Give text as it should read, without escapes. The builder adds those that are needed, so that a
/// Markdown renderer shows `__init__` or `Option<T>` as it is. Only code spans stay markup; see
/// [`inline_markdown`](Self::inline_markdown) for emphasis and links.
///
/// All text is trimmed, and line ends become LF. In the title, names, notes and each line of the
/// summary, a run of white space becomes one space.
///
/// ```
/// use llms_txt::write::{Builder, Entry};
///
/// let doc = Builder::new("Kites")
///     .summary("Plans and advice.")
///     .section("Docs", [Entry::new("Knots]", "/knots.md").notes("For bridles")])
///     .optional([Entry::new("History", "/history.md")])
///     .build()?;
/// assert_eq!(doc.source(), "\
/// ## Kites\n
/// > Plans and advice.\n
/// ### Docs\n
/// - [Knots\\]](/knots.md): For bridles\n
/// ### Optional\n
/// - [History](/history.md)\n");
/// # Ok::<(), llms_txt::write::BuildError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    title: String,
    summary: String,
    details: String,
    sections: Vec<(String, Vec<Entry>)>,
    is_markdown: bool,
}

/// An entry for a [`Builder`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Entry {
    pub(crate) name: String,
    pub(crate) url: String,
    pub(crate) notes: String,
    /// Whether brackets in the name are written as character references.
    pub(crate) avoids_brackets: bool,
}

/// Why a [`Builder`]'s parts cannot be written so that they read back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// The title is empty.
    EmptyTitle,
    /// The result is too large to parse.
    TooLarge(ParseError),
    /// The entry with this name has an empty URL.
    EmptyUrl(String),
    /// The details list links although no section does, or open a comment that a later `-->` closes.
    Details,
}

impl Entry {
    /// An entry without notes.
    pub fn new(name: impl AsRef<str>, url: impl AsRef<str>) -> Entry {
        let url = url.as_ref().trim_matches(is_space).to_owned();
        Entry {
            name: one_line(name.as_ref()),
            url,
            notes: String::new(),
            avoids_brackets: false,
        }
    }

    /// Sets the notes. Empty notes are left out.
    pub fn notes(self, notes: impl AsRef<str>) -> Entry {
        Entry {
            notes: one_line(notes.as_ref()),
            ..self
        }
    }

    /// Appends `[name](url): notes`, without a bullet or a line end.
    pub(crate) fn write(&self, out: &mut String, has_markdown_notes: bool) {
        match self.avoids_brackets {
            true => escape::link_without_brackets(out, &self.name, &self.url),
            false => escape::link(out, &self.name, &self.url),
        }
        if !self.notes.is_empty() {
            out.push_str(": ");
            match has_markdown_notes {
                true => escape::inline_markdown(out, &self.notes),
                false => escape::text(out, &self.notes, Place::default()),
            }
        }
    }
}

impl Builder {
    /// An index with only a title.
    pub fn new(title: impl AsRef<str>) -> Builder {
        Builder {
            title: one_line(title.as_ref()),
            summary: String::new(),
            details: String::new(),
            sections: Vec::new(),
            is_markdown: false,
        }
    }

    /// Sets the summary, which may have several lines. An empty one is left out.
    pub fn summary(self, summary: impl AsRef<str>) -> Builder {
        let lines: Vec<_> = trimmed_lines(summary.as_ref())
            .split('\n')
            .map(one_line)
            .collect();
        Builder {
            summary: lines.join("\n"),
            ..self
        }
    }

    /// Sets the details, which are Markdown and written as given. If they hold a heading that
    /// would open a section, or a block that could run on into the sections, all their lines are
    /// indented by four spaces.
    pub fn details(self, markdown: impl AsRef<str>) -> Builder {
        let details = trimmed_lines(markdown.as_ref());
        Builder { details, ..self }
    }

    /// Whether the summary and the notes are Markdown, whose emphasis, links and HTML stay markup.
    /// That suits text which was parsed from another index. By default they are plain text.
    pub fn inline_markdown(self, is_markdown: bool) -> Builder {
        Builder {
            is_markdown,
            ..self
        }
    }

    /// Adds a section. One named `Optional` is the optional section.
    pub fn section(
        mut self,
        name: impl AsRef<str>,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Builder {
        self.sections
            .push((one_line(name.as_ref()), entries.into_iter().collect()));
        self
    }

    /// Adds `## Optional`, whose entries may be skipped for a shorter context.
    pub fn optional(self, entries: impl IntoIterator<Item = Entry>) -> Builder {
        self.section("Optional", entries)
    }

    /// The finished index. Its [`source`](LlmsTxt::source) is the text to publish.
    ///
    /// # Errors
    ///
    /// See [`BuildError`].
    pub fn build(&self) -> Result<LlmsTxt, BuildError> {
        let mut entries = self.sections.iter().flat_map(|(_, entries)| entries);
        if let Some(entry) = entries.find(|entry| entry.url.is_empty()) {
            return Err(BuildError::EmptyUrl(entry.name.clone()));
        }
        if self.title.is_empty() {
            return Err(BuildError::EmptyTitle);
        }
        let details = match could_be_structure(&self.details, self.sections.is_empty()) {
            true => &format!("    {}", self.details.replace('\n', "\n    ")),
            false => &self.details,
        };
        let doc = parse(self.write(details)).map_err(BuildError::TooLarge)?;
        // Details are the one part that has no escapes.
        let is_intact = doc.details().unwrap_or_default() == details.trim_start();
        is_intact.then_some(doc).ok_or(BuildError::Details)
    }

    fn write(&self, details: &str) -> String {
        let mut out = String::from("# ");
        escape::heading(&mut out, &self.title);
        out.push('\n');
        // An empty quote keeps a quote at the start of the details from being the summary.
        let first = Blocks::index(details, 0, 0)
            .find(|it| it.is_quoted || !matches!(it.kind, Kind::Blank | Kind::Comment));
        if !self.summary.is_empty() || first.is_some_and(|block| block.is_quoted) {
            out.push('\n');
            for line in self.summary.split('\n') {
                out.push_str(if line.is_empty() { ">" } else { "> " });
                let place = Place {
                    in_paragraph: true,
                    in_link: false,
                };
                match self.is_markdown {
                    true => escape::inline_markdown(&mut out, line),
                    false => escape::text(&mut out, line, place),
                }
                out.push('\n');
            }
        }
        if !details.is_empty() {
            out.extend(["\n", details, "\n"]);
        }
        for (name, entries) in &self.sections {
            out.push_str(if name.is_empty() { "\n##" } else { "\n## " });
            escape::heading(&mut out, name);
            out.push_str(if entries.is_empty() { "\n" } else { "\n\n" });
            for entry in entries {
                out.push_str("- ");
                entry.write(&mut out, self.is_markdown);
                out.push('\n');
            }
        }
        out
    }
}

/// `text` trimmed, with one space for each run of white space.
pub(crate) fn one_line(text: &str) -> String {
    let text = text.trim_matches(is_space);
    // A loop without a branch becomes vector instructions.
    let bytes = text.as_bytes();
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    if !pairs.fold(false, |any, (&a, &b)| any | (b < b' ') | (a | b == b' ')) {
        return text.to_owned();
    }
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn trimmed_lines(text: &str) -> String {
    with_line_feeds(text.trim_matches(is_space).to_owned())
}

/// Whether `details` could open a section, or hide the sections from this parser or from CommonMark.
fn could_be_structure(details: &str, underlines_count: bool) -> bool {
    // In CommonMark these run to their closer, across blank lines.
    const RAW_HTML: [&str; 6] = ["<pre", "<script", "<style", "<textarea", "<?", "<!"];
    let lines = |block: Block| details[block.content..block.end].lines();
    let opens = |block: Block, tag: &str| {
        lines(block).any(|line| starts_with_ignore_case(line.trim_start().as_bytes(), tag))
    };
    let is_structure = |block: Block| match block.kind {
        Kind::Heading { level, .. } => level <= 2,
        Kind::Underline => underlines_count,
        Kind::Unclosed => true,
        // CommonMark may take the second line of a definition for a fence.
        Kind::Definition => details[block.content..block.end].contains('\n'),
        // CommonMark ends a list item, and its code, at a line that is indented less.
        Kind::Fence => lines(block).skip(1).any(|line| {
            let mut indentation = line.bytes().take(block.content - block.start);
            indentation.any(|byte| byte != b' ' && byte != b'>')
        }),
        Kind::Text | Kind::Item | Kind::Code => RAW_HTML.iter().any(|tag| opens(block, tag)),
        _ => false,
    };
    // HTML above a fence can make CommonMark pair the fences differently.
    Blocks::index(details, 0, 0)
        .chain(Blocks::page(details))
        .any(is_structure)
        || (Blocks::page(details).any(|it| it.kind == Kind::Fence)
            && Blocks::page(details).any(|it| it.kind == Kind::Text && opens(it, "<")))
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BuildError::EmptyTitle => f.write_str("the title is empty"),
            BuildError::TooLarge(_) => write!(f, "the index would be over the limit of {} MiB; split it", MAX_INPUT_BYTES >> 20),
            BuildError::EmptyUrl(name) => write!(f, "the entry {name:?} has an empty URL"),
            BuildError::Details => f.write_str("the details would be misread: move their list of links into a section, and close their comments"),
        }
    }
}

impl std::error::Error for BuildError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            BuildError::TooLarge(error) => Some(error),
            _ => None,
        }
    }
}
