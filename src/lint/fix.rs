//! Text edits, and applying them.

use std::borrow::Cow;
use std::ops::Range;

use super::Config;
use super::trial::{self, Trial};
use crate::LlmsTxt;

/// A fix may overlap another, or make another possible. Published files need two rounds.
const MOST_ROUNDS: usize = 8;

/// Puts `text` in the place of `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The bytes of the source to replace. It is empty for an insertion.
    pub span: Range<usize>,
    /// What replaces them.
    pub text: Cow<'static, str>,
}

/// The edits that remove one finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub(super) title: &'static str,
    pub(super) is_safe: bool,
    pub(super) edits: Vec<Edit>,
}

impl Fix {
    pub(super) fn new(
        title: &'static str,
        span: Range<usize>,
        text: impl Into<Cow<'static, str>>,
    ) -> Fix {
        Fix {
            title,
            is_safe: false,
            edits: Vec::new(),
        }
        .and(span, text)
    }

    /// Adds an edit after the others.
    pub(super) fn and(mut self, span: Range<usize>, text: impl Into<Cow<'static, str>>) -> Fix {
        self.edits.push(Edit {
            span,
            text: text.into(),
        });
        self
    }

    /// A short name for the fix, to show in a menu.
    pub fn title(&self) -> &str {
        self.title
    }

    /// Whether the fix only changes how the file is written, so that [`fix`] applies it.
    ///
    /// After a safe fix the title, summary, sections and entries read as before, with two
    /// exceptions: a URL gets the slashes that a browser reads in it, and an entry labelled only
    /// `URL` takes the name of its heading. Any other fix is a guess at what the author meant.
    pub fn is_safe(&self) -> bool {
        self.is_safe
    }

    /// The edits, in file order and apart from each other. All spans are of the unchanged source.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The linted `source` with this fix applied. An edit that does not fit `source` is skipped.
    pub fn apply(&self, source: &str) -> String {
        apply(source, &self.edits)
    }
}

/// `source` with `edits` applied, which are in file order. One that does not fit is skipped.
pub(crate) fn apply<'a>(source: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut out = String::with_capacity(source.len());
    let mut copied = 0;
    for edit in edits {
        if let Some(kept) = source.get(copied..edit.span.start)
            && source.is_char_boundary(edit.span.end)
        {
            out.extend([kept, &edit.text]);
            copied = edit.span.end;
        }
    }
    out + &source[copied..]
}

/// The document after the [safe](Fix::is_safe) fixes of all rules that `config` does not ignore.
///
/// A text that is [no index](crate::write::NotAnIndex), such as an `llms-full.txt`, is returned as
/// it is. So is a file with more than 4,000,000 findings, or one whose reference links repeat
/// so much that its entries' URLs add up to more than both 1 MiB and four times its size. One call
/// works in up to eight rounds, and each mends at most 100,000 findings of a rule.
///
/// ```
/// let doc = llms_txt::parse("#Kites\n## Docs\n- Knots: https://example.com/knots.md\n")?;
/// let fixed = llms_txt::lint::fix(doc, &Default::default());
/// assert_eq!(fixed.source(), "# Kites\n## Docs\n- [Knots](https://example.com/knots.md)\n");
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn fix(mut doc: LlmsTxt, config: &Config) -> LlmsTxt {
    for _ in 0..MOST_ROUNDS {
        let Some((trial, mut proposals)) = Trial::new(&doc) else {
            break;
        };
        proposals.retain(|proposal| proposal.fix.is_safe && !config.ignores(proposal.code));
        // Fixes that overlap others wait in a second batch, which is tried if the whole first fails.
        let mut batches = trial::batches(proposals, 2, false).into_iter();
        let Some(fixed) = batches.find_map(|mut batch| trial.apply(&mut batch)) else {
            break;
        };
        doc = fixed;
    }
    doc
}
