//! The result of a link check.

use crate::fetch::Error;
use crate::lint::Diagnostic;

/// What a link check found. The counts are of different URLs, unless they say otherwise.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    /// The findings in file order, each with the span of a link's URL.
    pub diagnostics: Vec<Diagnostic>,
    /// How many were asked for, whatever the answer.
    pub checked: usize,
    /// How many have the finding `broken-link`.
    pub broken: usize,
    /// How many have the finding `unverified-link`.
    pub unverified: usize,
    /// How many were past [`max_entries`](crate::fetch::Options::max_entries), and so not checked.
    pub over_limit: usize,
    /// How many links [`own_links_only`](super::LinkCheck::own_links_only) left out.
    pub foreign: usize,
    /// How many could not be reached because of [`local_fault`](Self::local_fault). They have no finding.
    pub unreached: usize,
    /// The first failure whose likely cause is this computer. Its
    /// [`obstacle`](Error::obstacle) says which.
    pub local_fault: Option<Error>,
}

impl Checked {
    /// Whether the findings can be relied on. They cannot if links were past the limit, if this
    /// computer could not reach them, or if there are links and none was checked.
    pub fn is_complete(&self) -> bool {
        let has_links = self.unverified + self.foreign > 0;
        self.over_limit == 0 && self.local_fault.is_none() && (self.checked > 0 || !has_links)
    }
}
