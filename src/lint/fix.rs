//! Text edits, and applying them.

use std::borrow::Cow;
use std::ops::Range;

use super::{Config, lint};
use crate::{LlmsTxt, parse_lenient};

/// One fix can make room for another, or overlap it. Real files settle in two rounds.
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
    title: &'static str,
    is_safe: bool,
    edits: Vec<Edit>,
}

impl Fix {
    pub(crate) fn safe(
        title: &'static str,
        span: Range<usize>,
        text: impl Into<Cow<'static, str>>,
    ) -> Fix {
        Fix {
            title,
            is_safe: true,
            edits: vec![Edit {
                span,
                text: text.into(),
            }],
        }
    }

    /// A fix that needs the author's judgement.
    pub(crate) fn guess(
        title: &'static str,
        span: Range<usize>,
        text: impl Into<Cow<'static, str>>,
    ) -> Fix {
        Fix::safe(title, span, text).safe_if(false)
    }

    pub(crate) fn safe_if(self, is_safe: bool) -> Fix {
        Fix { is_safe, ..self }
    }

    /// Adds an edit after the others.
    pub(crate) fn and(mut self, span: Range<usize>, text: &'static str) -> Fix {
        self.edits.push(Edit {
            span,
            text: text.into(),
        });
        self
    }

    /// What to call it in a menu.
    pub fn title(&self) -> &str {
        self.title
    }

    /// A safe fix changes only how the file is written: its title, summary, sections and entries
    /// read as before, and no word is lost. Any other fix is a guess at what the author meant.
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
/// ```
/// let doc = llms_txt::parse("#Kites\n## Docs\n- Knots: https://example.com/knots.md\n")?;
/// let fixed = llms_txt::lint::fix(doc, &Default::default());
/// assert_eq!(fixed.source(), "# Kites\n## Docs\n- [Knots](https://example.com/knots.md)\n");
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn fix(mut doc: LlmsTxt, config: &Config) -> LlmsTxt {
    for _ in 0..MOST_ROUNDS {
        let found = config.apply(lint(&doc));
        let mut edits: Vec<&Edit> = Vec::new();
        for fix in found
            .iter()
            .filter_map(|diagnostic| diagnostic.fix())
            .filter(|fix| fix.is_safe)
        {
            if edits
                .last()
                .is_none_or(|last| last.span.end < fix.edits[0].span.start)
            {
                edits.extend(&fix.edits);
            }
        }
        if edits.is_empty() {
            break;
        }
        // A round is left undone if it would pass the size limit, or change the reading after all.
        match parse_lenient(apply(doc.source(), edits)) {
            Ok(fixed) if fixed.reads_like(&doc) => doc = fixed,
            _ => break,
        }
    }
    doc
}
