//! The table of rules, from which their names, severities, help and documentation come.

use std::fmt;
use std::str::FromStr;

/// How much a finding matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Allowed, but could be better.
    Info,
    /// This crate reads it, but other tools may not.
    Warning,
    /// A reader loses something, or is put at risk.
    Error,
}

macro_rules! rules {
    ($($variant:ident $name:literal $severity:ident $summary:literal, $bad:literal => $good:literal;)*) => {
        /// A rule of the linter. Its [name](Self::name) never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(
                #[doc = concat!("`", $name, "` (", stringify!($severity), "): ", $summary, ".")]
                #[doc = concat!("\nBad:\n~~~~text\n", $bad, "\n~~~~\nGood:\n~~~~text\n", $good, "\n~~~~")]
                $variant,
            )*
        }

        impl Code {
            /// Every rule, errors first.
            pub const ALL: &[Code] = &[$(Code::$variant),*];
        }

        /// In the order of [`Code`].
        const RULES: &[(&str, Severity, &str)] = &[$(($name, Severity::$severity, $summary)),*];

        #[cfg(test)]
        pub(crate) const EXAMPLES: &[(Code, &str, &str)] = &[$((Code::$variant, $bad, $good)),*];
    };
}

rules! {
    MissingTitle "missing-title" Error "The file has no H1",
        "## Docs" => "# Kites\n\n## Docs";
    NotMarkdown "not-markdown" Error "The file is HTML, JSON, a robots.txt or binary",
        "<!DOCTYPE html>\n<title>Not found</title>" => "# Kites";
    MalformedLink "malformed-link" Error "A link is mistyped, so Markdown does not read it, or it has no URL",
        "- [Knots](/knots.md" => "- [Knots](/knots.md)";
    InvalidUrl "invalid-url" Error "No client can request this URL",
        "- [Knots](https://[site]/knots.md)" => "- [Knots](https://example.com/knots.md)";
    UnsafeScheme "unsafe-scheme" Error "The URL is `javascript:`, `vbscript:`, `data:` or `file:`",
        "- [Knots](file:///srv/knots.md)" => "- [Knots](https://example.com/knots.md)";
    BrokenLink "broken-link" Error "The link check found no page at the URL",
        "- [Gone](https://example.com/gone.md)" => "- [Knots](https://example.com/knots.md)";
    UnreadableFile "unreadable-file" Error "The command cannot read the file, or it is not UTF-8",
        "# Caf\\xE9" => "# Café";
    TextBeforeTitle "text-before-title" Warning "Something other than a comment or front matter precedes the title",
        "Generated on Monday.\n\n# Kites" => "# Kites\n\nGenerated on Monday.";
    ExtraTitle "extra-title" Warning "There is more than one H1",
        "# Kites\n\n# Docs" => "# Kites\n\n## Docs";
    HeadingSyntax "heading-syntax" Warning "A heading lacks its space, is underlined, or is indented as code",
        "#Kites" => "# Kites";
    DuplicateSection "duplicate-section" Warning "Two sections have one name, and some parsers keep only the last",
        "## Docs\n\n## Docs" => "## Docs\n\n## Guides";
    OptionalSpelling "optional-spelling" Warning "A heading resembles `## Optional`, which tools match only exactly",
        "## optional\n\n- [History](/history.md)" => "## Optional\n\n- [History](/history.md)";
    BareUrl "bare-url" Warning "An entry is a URL that is not written as a link",
        "- Knots: https://example.com/knots.md" => "- [Knots](https://example.com/knots.md)";
    ReferenceLink "reference-link" Warning "An entry's URL stands in a definition elsewhere, where other tools do not look",
        "- [Knots][k]\n\n[k]: /knots.md" => "- [Knots](/knots.md)";
    LinkNotFirst "link-not-first" Warning "Text stands before an item's link",
        "- New: [Knots](/knots.md)" => "- [Knots](/knots.md): New";
    MissingBullet "missing-bullet" Warning "An entry is not written as a Markdown list item",
        "[Knots](/knots.md)" => "- [Knots](/knots.md)";
    MissingName "missing-name" Warning "An entry's link has no text",
        "- [](/knots.md)" => "- [Knots](/knots.md)";
    NotesSeparator "notes-separator" Warning "The notes do not follow a colon",
        "- [Knots](/knots.md) - For bridles" => "- [Knots](/knots.md): For bridles";
    DuplicateUrl "duplicate-url" Warning "Two entries have the same URL",
        "- [Knots](/knots.md)\n- [Bridles](/knots.md)" => "- [Knots](/knots.md)\n- [Bridles](/bridles.md)";
    UrlSlashes "url-slashes" Warning "A URL has backslashes, or its scheme is not followed by two slashes",
        "- [Knots](https:/example.com/knots.md)" => "- [Knots](https://example.com/knots.md)";
    LocalUrl "local-url" Warning "An entry links to localhost or a private address, and the index is not served from there",
        "- [Knots](http://localhost:3000/knots.md)" => "- [Knots](https://example.com/knots.md)";
    LinksOutsideSection "links-outside-section" Warning "All the entries stand above the first H2",
        "# Kites\n\n- [Knots](/knots.md)" => "# Kites\n\n## Docs\n\n- [Knots](/knots.md)";
    UnclosedBlock "unclosed-block" Warning "A code fence, a comment or front matter is never closed",
        "```sh\nmake kite" => "```sh\nmake kite\n```";
    FencedFile "fenced-file" Warning "The whole file is inside a code fence",
        "```markdown\n# Kites\n```" => "# Kites";
    ControlCharacter "control-character" Warning "The file holds a control character, such as a NUL or a terminal colour code",
        "# Kites\n\n␛[32m- [Knots](/knots.md)" => "# Kites\n\n- [Knots](/knots.md)";
    Lighthouse "lighthouse" Warning "Chrome's Lighthouse audit fails: it needs a `# ` heading, a link and 50 characters",
        "# Kites" => "# Kites\n\n## Docs\n\n- [Knots](https://example.com/knots.md)";
    MissingSummary "missing-summary" Info "No blockquote follows the title",
        "# Kites" => "# Kites\n\n> Plans and advice.";
    MissingNotes "missing-notes" Info "An entry has no notes",
        "- [Knots](/knots.md)" => "- [Knots](/knots.md): For bridles";
    PlaceholderNotes "placeholder-notes" Info "An entry's notes are a program's word for a missing value",
        "- [Knots](/knots.md): undefined" => "- [Knots](/knots.md): For bridles";
    TruncatedName "truncated-name" Info "An entry's name ends in a space and seems to be cut short",
        "- [Tie a ](/knots.md)" => "- [Tie a `bowline`](/knots.md)";
    DoubleSlash "double-slash" Info "The path of an entry's URL has two slashes in a row",
        "- [Knots](https://example.com//knots.md)" => "- [Knots](https://example.com/knots.md)";
    RelativeUrl "relative-url" Info "An entry's URL is relative, so it breaks when the file is copied elsewhere",
        "- [Knots](/knots.md)" => "- [Knots](https://example.com/knots.md)";
    InsecureUrl "insecure-url" Info "An entry's URL uses http, not https",
        "- [Knots](http://example.com/knots.md)" => "- [Knots](https://example.com/knots.md)";
    Subheading "subheading" Info "A heading is an H3 to H6, which the spec does not provide for",
        "## Docs\n\n### Knots" => "## Docs: knots";
    ProseInSection "prose-in-section" Info "A section holds text besides its list of links",
        "## Docs\n\nStart here." => "Start here.\n\n## Docs";
    EmptySection "empty-section" Info "A section is empty",
        "## Docs" => "## Docs\n\n- [Knots](/knots.md)";
    LargeFile "large-file" Info "The file is over 100 KiB, about 25,000 tokens",
        "- [Knot 1](/knots/1.md)\n… and 5,000 more" => "- [Knots](/knots/llms.txt)";
    UnverifiedLink "unverified-link" Info "The link check could not tell if the page exists, as after 403, 429 or a timeout",
        "- [Members](https://example.com/members.md)" => "- [Knots](https://example.com/knots.md)";
    RedirectedLink "redirected-link" Info "The link check was redirected to another URL",
        "- [Knots](https://example.com/old.md)" => "- [Knots](https://example.com/knots.md)";
    HtmlLink "html-link" Info "The link check got HTML, not Markdown",
        "- [Knots](https://example.com/knots.html)" => "- [Knots](https://example.com/knots.md)";
    UnlistedPage "unlisted-page" Info "The link check found a page in the `--local` folder that no entry lists",
        "## Docs" => "## Docs\n\n- [Knots](https://example.com/knots.md)";
}

impl Code {
    /// The kebab-case name, which [`FromStr`] reads and [`Display`](fmt::Display) writes.
    pub fn name(self) -> &'static str {
        RULES[self as usize].0
    }

    /// The default severity.
    pub fn severity(self) -> Severity {
        RULES[self as usize].1
    }

    /// What the rule finds, in one line.
    pub fn summary(self) -> &'static str {
        RULES[self as usize].2
    }
}

/// The error of parsing a name that no [`Code`] or [`Severity`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName(&'static str, String);

impl FromStr for Code {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Code, UnknownName> {
        let code = Code::ALL.iter().find(|code| code.name() == name);
        code.copied()
            .ok_or_else(|| UnknownName("lint rule", name.to_owned()))
    }
}

/// Reads `info`, `warning` or `error`, as [`Display`](fmt::Display) writes them.
impl FromStr for Severity {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Severity, UnknownName> {
        let mut all = [Severity::Info, Severity::Warning, Severity::Error].into_iter();
        all.find(|it| it.to_string() == name)
            .ok_or_else(|| UnknownName("severity", name.to_owned()))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Severity::Info => "info",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {} named {:?}", self.0, self.1)
    }
}

impl std::error::Error for UnknownName {}

#[cfg(test)]
mod tests {
    use super::*;

    /// The link check and the command report these, and have their own tests.
    const REPORTED_ELSEWHERE: [Code; 6] = [
        Code::UnreadableFile,
        Code::UnlistedPage,
        Code::BrokenLink,
        Code::UnverifiedLink,
        Code::RedirectedLink,
        Code::HtmlLink,
    ];

    fn reports(code: Code, example: &str) -> bool {
        let text = example.replace('␛', "\x1B").replace(
            "… and 5,000 more",
            &"- [Knot n](/knots/n.md)\n".repeat(5000),
        );
        crate::lint::lint(&crate::parse_lenient(text).unwrap())
            .iter()
            .any(|found| found.code() == code)
    }

    #[test]
    fn each_rule_tells_its_bad_example_from_its_good_one() {
        for &(code, bad, good) in EXAMPLES {
            assert_eq!(
                reports(code, bad),
                !REPORTED_ELSEWHERE.contains(&code),
                "{code}: {bad}"
            );
            assert!(!reports(code, good), "{code}: {good}");
            assert_eq!(code.name().parse(), Ok(code));
            assert_eq!(code.severity().to_string().parse(), Ok(code.severity()));
        }
    }
}
