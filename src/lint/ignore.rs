//! The `<!-- llms-txt-ignore CODE -->` comments of a file.

use std::ops::Range;

use super::{Code, Diagnostic};
use crate::LlmsTxt;
use crate::markdown::line::Kind;
use crate::markdown::scan::line_end;

const MARKER: &str = "llms-txt-ignore";

/// In file order: the span from some comments to the end of the line below them, and the rules
/// that they name.
pub(crate) struct Ignored(Vec<(Range<usize>, Vec<Code>)>);

impl Ignored {
    pub(crate) fn read(doc: &LlmsTxt) -> Ignored {
        let (source, mut silenced) = (doc.source(), Vec::new());
        if !source.contains(MARKER) {
            return Ignored(silenced);
        }
        let mut open: Option<(usize, Vec<Code>)> = None;
        for block in doc.blocks().filter(|block| block.kind != Kind::Blank) {
            if block.kind != Kind::Comment {
                let end = line_end(source.as_bytes(), block.content);
                silenced.extend(open.take().map(|(start, codes)| (start..end + 1, codes)));
                continue;
            }
            let inside = source[block.content..block.end].trim_matches(['<', '!', '-', '>']);
            let mut words = inside
                .split([' ', '\t', '\n', '\r', ',', ':'])
                .filter(|word| !word.is_empty());
            if words.next() == Some(MARKER) {
                let (_, codes) = open.get_or_insert((block.start, Vec::new()));
                for code in words.filter_map(|word| word.parse().ok()) {
                    if !codes.contains(&code) {
                        codes.push(code);
                    }
                }
            }
        }
        Ignored(silenced)
    }

    /// Whether a comment silences `finding`.
    #[inline]
    pub(crate) fn covers(&self, finding: &Diagnostic) -> bool {
        let at = finding.span().start;
        let next = self
            .0
            .get(self.0.partition_point(|(span, _)| span.end <= at));
        next.is_some_and(|(span, codes)| span.start <= at && codes.contains(&finding.code()))
    }
}
