//! A finding, and the caller's say in it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{Code, Fix, Severity};

/// One finding of the linter or the link check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    code: Code,
    severity: Severity,
    span: Range<usize>,
    message: Cow<'static, str>,
    fix: Option<Box<Fix>>,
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
            fix: None,
        }
    }

    pub(crate) fn with_fix(self, fix: impl Into<Option<Fix>>) -> Diagnostic {
        Diagnostic {
            fix: fix.into().map(Box::new),
            ..self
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

    /// The bytes of the source that it is about. It is empty if they are missing.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// One line that says what is wrong and what to do.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The edits that mend it, if the linter can tell.
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_deref()
    }
}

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

    /// The `diagnostics` that are not ignored, regraded.
    pub fn apply(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.retain_mut(|diagnostic| {
            let severity = self
                .changes
                .get(&diagnostic.code)
                .copied()
                .unwrap_or(Some(diagnostic.severity));
            severity
                .inspect(|&severity| diagnostic.severity = severity)
                .is_some()
        });
        diagnostics
    }
}
