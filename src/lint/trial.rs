//! The one rule for all fixes: apply the edits, read the result, and keep a fix only if its finding
//! is gone, it adds no error, and the meaning is kept.
//!
//! Reading the file once for each fix would be quadratic, so many fixes are tried at once. The file
//! is cut into parts where each fix starts, and a fix fails if its part changes for the worse.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::OnceLock;

use super::findings::{MOST_PLACES, Purpose};
use super::{Code, Diagnostic, Fix, Severity, entries, fix, run, urls};
use crate::write::NotAnIndex;
use crate::{LlmsTxt, parse_lenient};

/// Fixes that are offered one by one are tried in this many batches. Neighbours go to different
/// batches, so that none passes only with the help of the next.
const BATCHES: usize = 16;

/// A batch is tried again without the fixes that failed, and given up after this many tries.
const MOST_TRIES: usize = 4;

/// A fix that has not been tried yet, with the rule and the span of its finding.
pub(super) struct Proposal {
    pub(super) code: Code,
    pub(super) span: Range<usize>,
    pub(super) fix: Fix,
}

impl Proposal {
    /// The span of the finding and all the edits.
    fn extent(&self) -> Range<usize> {
        let spans = self.fix.edits.iter().map(|edit| &edit.span);
        spans.fold(self.span.clone(), |all, span| {
            all.start.min(span.start)..all.end.max(span.end)
        })
    }
}

/// The fixes for the findings of one text. They are made and tried when the first is asked for, so
/// a caller that only reports findings does not pay for them.
pub(super) struct CheckedFixes {
    source: String,
    by_finding: OnceLock<BTreeMap<(usize, Code), Fix>>,
}

impl CheckedFixes {
    pub(super) fn new(doc: &LlmsTxt) -> CheckedFixes {
        CheckedFixes {
            source: doc.source().to_owned(),
            by_finding: OnceLock::new(),
        }
    }

    pub(super) fn get(&self, finding: &Diagnostic) -> Option<&Fix> {
        let all = self.by_finding.get_or_init(|| {
            let mut passed = BTreeMap::new();
            if let Ok(doc) = parse_lenient(&self.source)
                && let Some((trial, proposals)) = Trial::new(&doc)
            {
                for mut batch in batches(proposals, BATCHES, true) {
                    trial.apply(&mut batch);
                    for Proposal { code, span, fix } in batch {
                        passed.insert((span.start, code), fix);
                    }
                }
            }
            passed
        });
        all.get(&(finding.span().start, finding.code()))
    }
}

/// Sorts `proposals` into `count` batches, so that no two in a batch touch. They go to the batches
/// in turn if `are_spread`, else to the first with room. One that fits in none is left out.
pub(super) fn batches(
    mut proposals: Vec<Proposal>,
    count: usize,
    are_spread: bool,
) -> Vec<Vec<Proposal>> {
    proposals.sort_by_cached_key(|proposal| proposal.extent().start);
    // Each batch comes with the first position at which it has room.
    let mut batches: Vec<_> = (0..count).map(|_| (0, Vec::new())).collect();
    for proposal in proposals {
        let extent = proposal.extent();
        let with_room = batches.iter_mut().filter(|(free, _)| *free <= extent.start);
        if let Some((free, batch)) = with_room.min_by_key(|(free, _)| are_spread.then_some(*free)) {
            *free = extent.end + 1;
            batch.push(proposal);
        }
    }
    batches.into_iter().map(|(_, batch)| batch).collect()
}

/// A document as it is before any fix.
pub(super) struct Trial<'a> {
    doc: &'a LlmsTxt,
    /// The start and the rule of each finding.
    findings: Vec<(u32, Code)>,
}

impl<'a> Trial<'a> {
    /// Also gives the fixes that the rules propose, unless the text is no index or is over a limit.
    pub(super) fn new(doc: &'a LlmsTxt) -> Option<(Trial<'a>, Vec<Proposal>)> {
        // Reference links can share one long URL, which would be copied and compared for each.
        let url_bytes: usize = doc.entries().map(|entry| entry.url().len()).sum();
        let most_url_bytes = doc.source().len().saturating_mul(4).max(1 << 20);
        if url_bytes > most_url_bytes || NotAnIndex::of(doc).is_some() {
            return None;
        }
        let found = run(doc, None, Purpose::Propose);
        let findings = found.places;
        (findings.len() <= MOST_PLACES).then_some((Trial { doc, findings }, found.proposals))
    }

    /// Removes the fixes that fail from `batch`, and gives the document with the others applied.
    pub(super) fn apply(&self, batch: &mut Vec<Proposal>) -> Option<LlmsTxt> {
        for _ in 0..MOST_TRIES {
            batch.first()?;
            let edits = batch.iter().flat_map(|proposal| &proposal.fix.edits);
            let Ok(fixed) = parse_lenient(fix::apply(self.doc.source(), edits)) else {
                break;
            };
            let passes = self.judge(batch, &fixed);
            if passes.iter().all(|&passes| passes) {
                return Some(fixed);
            }
            let mut passes = passes.into_iter();
            batch.retain(|_| passes.next() == Some(true));
        }
        batch.clear();
        None
    }

    /// For each fix of `batch`, whether it did its job in `fixed`.
    fn judge(&self, batch: &[Proposal], fixed: &LlmsTxt) -> Vec<bool> {
        let (mut old_starts, mut new_starts) = (Vec::new(), Vec::new());
        let (mut added, mut removed, mut previous_end) = (0, 0, 0);
        for proposal in batch {
            let extent = proposal.extent();
            // An entry belongs to the fix that changes it.
            let entry = self.doc.entry_at(extent.start);
            let start = entry.map_or(extent.start, |entry| entry.span().start);
            let start = start.max(previous_end);
            old_starts.push(start);
            new_starts.push(start + added - removed);
            for edit in &proposal.fix.edits {
                (added, removed) = (added + edit.text.len(), removed + edit.span.len());
            }
            previous_end = extent.end;
        }
        let left = run(fixed, None, Purpose::Recheck).places;
        let old = Part::all(self.doc, &self.findings, batch, &old_starts);
        let new = Part::all(fixed, &left, batch, &new_starts);
        let mut passes = vec![true; batch.len()];
        for (number, (old, new)) in old.iter().zip(&new).enumerate() {
            let owner = number.saturating_sub(1);
            let Proposal { code, fix, .. } = &batch[owner];
            let mended = usize::from(number > 0);
            let keeps_meaning = match fix.is_safe {
                true => new.meaning.finish() == old.meaning.finish(),
                false => new.things >= old.things,
            };
            passes[owner] &= keeps_meaning
                && new.alike + mended <= old.alike
                && new.errors + mended * usize::from(is_error(*code)) <= old.errors;
        }
        passes
    }
}

fn is_error(code: Code) -> bool {
    code.severity() == Severity::Error
}

/// What a part of a file says.
#[derive(Clone, Default)]
struct Part {
    /// A hash of the title, summary, sections, entries and code that start in it. A safe fix keeps it.
    meaning: DefaultHasher,
    /// How many of those it has. Even an unsafe fix must not lose one.
    things: usize,
    errors: usize,
    /// The number of findings of the rule whose fix starts this part.
    alike: usize,
}

impl Part {
    /// The parts of `doc` when it is cut at the `starts` of the fixes in `batch`. The part above the
    /// first fix counts against that fix too.
    fn all(
        doc: &LlmsTxt,
        findings: &[(u32, Code)],
        batch: &[Proposal],
        starts: &[usize],
    ) -> Vec<Part> {
        let mut parts = vec![Part::default(); starts.len() + 1];
        let number = |at: usize| starts.partition_point(|&start| start <= at);
        let mut add = |at: usize, texts: [Option<&str>; 3]| {
            let part = &mut parts[number(at)];
            texts.hash(&mut part.meaning);
            part.things += 1;
        };
        if let Some(title) = doc.title_span() {
            add(title.start, [doc.title(), doc.summary(), None]);
        }
        for section in doc.all_sections() {
            let optional = section.is_optional().then_some("");
            add(section.span().start, [section.name(), optional, None]);
        }
        for (entry, heading) in entries::with_naming_headings(doc) {
            let name = heading.map_or(entry.name(), |(name, _)| name);
            let url = urls::with_plain_slashes(entry.url());
            add(entry.span().start, [Some(name), Some(&url), entry.notes()]);
        }
        for code in doc.blocks().filter(|block| block.is_code()) {
            let (nested, text) = (code.kept > 0, &doc.source()[code.content..code.end]);
            add(code.content, [None, nested.then_some(""), Some(text)]);
        }
        for &(at, code) in findings {
            let number = number(at as usize);
            parts[number].errors += usize::from(is_error(code));
            parts[number].alike += usize::from(code == batch[number.saturating_sub(1)].code);
        }
        parts
    }
}
