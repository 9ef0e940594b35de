//! Says where a file departs from the spec, and how to mend it.
//!
//! [`lint`] is a pass of its own, so parsing does not pay for it. [`Code`] lists the rules, each
//! with a bad and a good example. A file that follows the spec and links somewhere gets no error,
//! and no warning but for a real defect.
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

mod code;
mod diagnostic;
mod entries;
mod file;
pub(crate) mod fix;
mod headings;
mod links;
mod seen;

pub use code::{Code, Severity, UnknownName};
pub use diagnostic::{Config, Diagnostic};
pub use fix::{Edit, Fix, fix};

use crate::LlmsTxt;

/// The findings of all rules that need no request, in file order, at their default severities.
///
/// [`Config::apply`] silences or regrades them.
pub fn lint(doc: &LlmsTxt) -> Vec<Diagnostic> {
    let mut found = Vec::with_capacity(16 + doc.entries().len());
    if file::is_markdown(doc, &mut found) {
        file::check(doc, &mut found);
        headings::check(doc, &mut found);
        entries::check(doc, &mut found);
        links::check_prose(doc, &mut found);
        found.sort_by_key(|diagnostic| diagnostic.span().start);
    }
    found
}
