//! Says where a file departs from the spec, and how to mend it.
//!
//! [`lint`] is a pass of its own, so parsing does not pay for it. [`Code`] lists the rules, each
//! with a bad and a good example. A file that follows the spec and has a link gets no error, and
//! gets a warning only for a real defect. Code and comments are not checked.
//!
//! ```
//! use llms_txt::editor::{Encoding, LineIndex};
//! use llms_txt::lint::{Code, lint};
//!
//! let doc = llms_txt::parse_lenient("# Kites\n> Plans and advice.\n## Docs\n- [Knots](https://example.com/k.md) - three\n")?;
//! let finding = &lint(&doc)[0];
//! let at = LineIndex::new(doc.source(), Encoding::Utf16).position(finding.span().start);
//! assert_eq!((finding.code(), at.line, at.column), (Code::NotesSeparator, 3, 35));
//! assert!(finding.fix().unwrap().apply(doc.source()).ends_with("k.md): three\n"));
//! # Ok::<(), llms_txt::ParseError>(())
//! ```
//!
//! # Silencing a rule
//!
//! [`Config`] silences a rule for a whole file. A comment silences the next line that is neither
//! blank nor a comment. It may name several rules, separated by commas or spaces.
//!
//! ```text
//! <!-- llms-txt-ignore insecure-url -->
//! - [Old plans](http://example.com/plans.md): This host has no https
//! ```

mod code;
mod diagnostic;
mod entries;
mod file;
mod findings;
pub(crate) mod fix;
mod headings;
pub(crate) mod ignore;
mod links;
mod trial;
mod urls;

pub use code::{Code, Severity, UnknownName};
pub use diagnostic::{Config, Diagnostic};
pub use findings::MAX_FINDINGS_PER_RULE;
pub use fix::{Edit, Fix, fix};

use crate::{LlmsTxt, Url};
use findings::{Findings, Purpose};

/// The findings of all rules that need no request, in file order, at their default severities.
///
/// [`Config::apply`] silences or regrades them. Findings past [`MAX_FINDINGS_PER_RULE`] are counted
/// and not kept.
pub fn lint(doc: &LlmsTxt) -> Vec<Diagnostic> {
    run(doc, None, Purpose::Report).into_diagnostics()
}

/// Like [`lint`], for an index that is served from `url`. Links to that same server get no
/// [`Code::LocalUrl`], so a preview on `localhost` can be checked.
pub fn lint_at(doc: &LlmsTxt, url: &Url) -> Vec<Diagnostic> {
    run(doc, Some(url), Purpose::Report).into_diagnostics()
}

fn run<'a>(doc: &'a LlmsTxt, location: Option<&Url>, purpose: Purpose) -> Findings<'a> {
    let mut found = Findings::new(doc, purpose);
    if file::is_markdown(doc, &mut found) {
        file::check(doc, &mut found);
        headings::check(doc, &mut found);
        entries::check(doc, location, &mut found);
        links::check_prose(doc, &mut found);
    }
    found
}

/// Whether `text` is one of `words`, in any case.
#[inline]
fn is_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}
