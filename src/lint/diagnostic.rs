//! A finding, and the settings that silence or regrade findings.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::trial::CheckedFixes;
use super::{Code, Fix, Severity};

/// One finding of the linter or the link check.
///
/// It displays as `severity[code]: message`.
#[derive(Clone)]
pub struct Diagnostic {
    code: Code,
    severity: Severity,
    span: Range<usize>,
    pub(super) message: Cow<'static, str>,
    pub(super) count: u32,
    pub(super) is_fixable: bool,
    /// The fixes of the whole file, if the rule proposes one for this finding.
    pub(super) fixes: Option<Arc<CheckedFixes>>,
}

impl Diagnostic {
    pub(crate) fn new(
        code: Code,
        span: Range<usize>,
        message: impl Into<Cow<'static, str>>,
    ) -> Diagnostic {
        Diagnostic {
            code,
            severity: code.severity(),
            span,
            message: message.into(),
            count: 1,
            is_fixable: false,
            fixes: None,
        }
    }

    /// The rule.
    pub fn code(&self) -> Code {
        self.code
    }

    /// The rule's severity, unless a [`Config`] changed it.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The bytes of the source that it is about. It is empty if something is missing there.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// One line that says what is wrong and what to do.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How many findings this stands for. It is 1, except for the last finding of a rule that went
    /// past [`MAX_FINDINGS_PER_RULE`](super::MAX_FINDINGS_PER_RULE).
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The edits that mend it, if the linter can tell.
    ///
    /// A fix is given only after it was applied to a copy of the file, where it removed its finding,
    /// added no error and lost no entry. The first call tries all the fixes of the file, which
    /// takes as long as linting it a few dozen times. The limits of [`fix`](super::fix()) apply.
    pub fn fix(&self) -> Option<&Fix> {
        self.fixes.as_ref()?.get(self)
    }

    /// Whether the rule proposes a [safe](Fix::is_safe) fix. Asking costs nothing, since the fix is
    /// not tried; [`fix`](Self::fix) may still give none.
    pub fn may_be_fixable(&self) -> bool {
        self.is_fixable
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity, self.code, self.message)
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Diagnostic")
            .field("code", &self.code)
            .field("severity", &self.severity)
            .field("span", &self.span)
            .field("message", &self.message)
            .field("fix", &self.fix())
            .finish()
    }
}

impl PartialEq for Diagnostic {
    fn eq(&self, other: &Self) -> bool {
        (self.code, self.severity, &self.span, &self.message)
            == (other.code, other.severity, &other.span, &other.message)
            && self.fix() == other.fix()
    }
}

impl Eq for Diagnostic {}

/// Silences or regrades rules. The default changes none.
///
/// ```
/// use llms_txt::lint::{Code, Config, Severity, lint};
///
/// let config = Config::new().ignore(Code::Lighthouse).severity(Code::MissingSummary, Severity::Error);
/// let findings = config.apply(lint(&llms_txt::parse("# Kites")?));
/// assert_eq!((findings.len(), findings[0].severity()), (1, Severity::Error));
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Config {
    changes: BTreeMap<Code, Option<Severity>>,
}

impl Config {
    /// Every rule at its default severity.
    pub fn new() -> Config {
        Config::default()
    }

    /// Drops the findings of `code`.
    pub fn ignore(mut self, code: Code) -> Config {
        self.changes.insert(code, None);
        self
    }

    /// Gives the findings of `code` this severity.
    pub fn severity(mut self, code: Code, severity: Severity) -> Config {
        self.changes.insert(code, Some(severity));
        self
    }

    pub(super) fn ignores(&self, code: Code) -> bool {
        self.changes.get(&code) == Some(&None)
    }

    /// The `diagnostics` that are not ignored, regraded.
    pub fn apply(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.retain(|diagnostic| !self.ignores(diagnostic.code));
        for diagnostic in &mut diagnostics {
            if let Some(&Some(severity)) = self.changes.get(&diagnostic.code) {
                diagnostic.severity = severity;
            }
        }
        diagnostics
    }
}
