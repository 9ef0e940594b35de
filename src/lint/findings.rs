//! Collects what the rules find, within a limit for each rule.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::ignore::Ignored;
use super::trial::{CheckedFixes, Proposal};
use super::{Code, Diagnostic, Fix};
use crate::LlmsTxt;

/// The most findings of one rule that [`lint`](super::lint) keeps for a file: 100,000.
///
/// One more finding stands for all the rest, and its [`count`](Diagnostic::count) is their number.
pub const MAX_FINDINGS_PER_RULE: usize = 100_000;

/// A file with more findings than this gets no fixes, since trying them takes several copies of it.
pub(super) const MOST_PLACES: usize = 4_000_000;

/// Why the rules are run, which decides what becomes of their fixes.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// For a caller, who gets each fix when it is first asked for.
    Report,
    /// To collect the fixes that the rules propose.
    Propose,
    /// To see what is left after fixes were applied.
    Recheck,
}

pub(super) struct Findings<'a> {
    doc: &'a LlmsTxt,
    purpose: Purpose,
    ignored: Ignored,
    kept: Vec<Diagnostic>,
    counts: [usize; Code::ALL.len()],
    /// For each rule that went past the limit, the first finding that did.
    past_limit: Vec<Diagnostic>,
    fixes: Option<Arc<CheckedFixes>>,
    pub(super) proposals: Vec<Proposal>,
    /// Unless the purpose is to report: the start and the rule of every finding, in no order.
    pub(super) places: Vec<(u32, Code)>,
}

/// A finding that was just added, by its position. It holds nothing if the finding was not kept.
pub(super) struct Added<'f, 'a>(Option<(&'f mut Findings<'a>, usize)>);

impl<'a> Findings<'a> {
    pub(super) fn new(doc: &'a LlmsTxt, purpose: Purpose) -> Self {
        Findings {
            doc,
            purpose,
            ignored: Ignored::read(doc),
            kept: Vec::with_capacity(16 + doc.entries().len().min(MAX_FINDINGS_PER_RULE) / 2),
            counts: [0; Code::ALL.len()],
            past_limit: Vec::new(),
            fixes: None,
            proposals: Vec::new(),
            places: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        code: Code,
        span: Range<usize>,
        message: impl Into<Cow<'static, str>>,
    ) -> Added<'_, 'a> {
        self.push(Diagnostic::new(code, span, message))
    }

    fn push(&mut self, finding: Diagnostic) -> Added<'_, 'a> {
        if self.ignored.covers(&finding) {
            return Added(None);
        }
        let (start, code) = (finding.span().start, finding.code());
        if !matches!(self.purpose, Purpose::Report) && self.places.len() <= MOST_PLACES {
            self.places.push((start as u32, code));
        }
        let count = &mut self.counts[code as usize];
        *count += 1;
        if *count <= MAX_FINDINGS_PER_RULE {
            // The few findings of one line are put in order here, which makes the final sort a merge.
            let latest = self.kept.iter().rev().take(3);
            let at = self.kept.len() - latest.take_while(|it| it.span().start > start).count();
            self.kept.insert(at, finding);
            return Added(Some((self, at)));
        }
        if *count == MAX_FINDINGS_PER_RULE + 1 {
            self.past_limit.push(finding);
        }
        Added(None)
    }

    /// The findings in file order.
    pub(super) fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        for mut rest in self.past_limit {
            let count = self.counts[rest.code() as usize] - MAX_FINDINGS_PER_RULE;
            rest.count = count as u32;
            rest.message = format!(
                "{count} more findings of this rule are not listed, since the limit is {MAX_FINDINGS_PER_RULE}"
            )
            .into();
            self.kept.push(rest);
        }
        self.kept.sort_by_key(|finding| finding.span().start);
        self.kept
    }
}

impl Added<'_, '_> {
    /// Proposes a fix for the finding. `make` runs only when the fixes are needed. It need not
    /// foresee what its edits do to the text around them, since every fix is tried before use.
    pub(super) fn fix(self, is_safe: bool, make: impl FnOnce() -> Fix) {
        let Some((found, at)) = self.0 else { return };
        let finding = &mut found.kept[at];
        match found.purpose {
            Purpose::Report => {
                let fixes =
                    (found.fixes).get_or_insert_with(|| Arc::new(CheckedFixes::new(found.doc)));
                finding.fixes = Some(Arc::clone(fixes));
                finding.is_fixable = is_safe;
            }
            Purpose::Propose => found.proposals.push(Proposal {
                code: finding.code(),
                span: finding.span(),
                fix: Fix { is_safe, ..make() },
            }),
            Purpose::Recheck => {}
        }
    }
}
