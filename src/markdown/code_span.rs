//! Where a code span ends.

use std::ops::Range;

use super::scan::{find, skip};

/// So many searches may fail before the runs are listed, so that a lone backtick allocates nothing.
const FREE_MISSES: u8 = 3;

/// Finds the code spans of one text, asked in rising order.
#[derive(Default)]
pub(crate) struct CodeSpans {
    misses: u8,
    /// By length, the start of the last run, or 0. Without it, runs of growing length would each
    /// search to the end.
    last: Option<Vec<usize>>,
}

impl CodeSpans {
    /// For the backticks at `at`: the end of their code span, or else the end of the backticks.
    pub(crate) fn end(&mut self, bytes: &[u8], at: usize) -> Result<usize, usize> {
        let after = skip(bytes, at, |byte| byte == b'`');
        let length = after - at;
        if let Some(last) = &self.last
            && last.get(length).is_none_or(|&last| last < after)
        {
            return Err(after);
        }
        if let Some(closer) = runs(bytes, after).find(|run| run.len() == length) {
            return Ok(closer.end);
        }
        self.misses += 1;
        if self.misses > FREE_MISSES {
            let last = self.last.insert(Vec::new());
            for run in runs(bytes, after) {
                last.resize(last.len().max(run.len() + 1), 0);
                last[run.len()] = run.start;
            }
        }
        Err(after)
    }

    /// Like [`end`](Self::end), for a reader that steps over either.
    pub(crate) fn skip(&mut self, bytes: &[u8], at: usize) -> usize {
        let (Ok(end) | Err(end)) = self.end(bytes, at);
        end
    }
}

fn runs(bytes: &[u8], mut at: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = find(bytes, at, |byte| byte == b'`');
        at = skip(bytes, start, |byte| byte == b'`');
        (at > start).then_some(start..at)
    })
}
