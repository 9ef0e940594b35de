//! Cuts a context down to a number of tokens.

use std::fmt::{self, Display, Write};

use super::format::{Alone, Output};
use super::{Context, Document, Format};

pub(super) const BYTES_PER_TOKEN: usize = 4;

/// The index's own text is past the budget, without any document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BudgetTooSmall {
    /// The smallest budget that would do, in tokens.
    pub minimum: usize,
}

impl Display for BudgetTooSmall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the budget is too small: the output needs at least {} tokens",
            self.minimum
        )
    }
}

impl std::error::Error for BudgetTooSmall {}

impl Context {
    /// Removes whole documents so that all of the output in `format` is within `max_tokens`, at
    /// four bytes a token. Documents are taken in file order, those of Optional last, and one that
    /// does not fit is skipped. Returns the removed ones in file order. After an error nothing has
    /// changed.
    ///
    /// Full text is one document unless [`Expansion::pages`](super::Expansion::pages) is on. If it
    /// is, the file's header is removed too when it would take over a quarter of the budget.
    pub fn fit(
        &mut self,
        format: Format,
        max_tokens: usize,
    ) -> Result<Vec<Document>, BudgetTooSmall> {
        self.cut(format, max_tokens.saturating_mul(BYTES_PER_TOKEN), length)
            .map_err(|bytes| BudgetTooSmall {
                minimum: bytes.div_ceil(BYTES_PER_TOKEN),
            })
    }

    /// [`fit`](Self::fit) with your own tokenizer. It is given each document and, since tokens do
    /// not add up across a cut, a few whole outputs.
    pub fn fit_with(
        &mut self,
        format: Format,
        max_tokens: usize,
        mut count_tokens: impl FnMut(&str) -> usize,
    ) -> Result<Vec<Document>, BudgetTooSmall> {
        self.cut(format, max_tokens, |text| count_tokens(&text.to_string()))
            .map_err(|minimum| BudgetTooSmall { minimum })
    }

    /// The error is the smallest limit that would do, in the unit of `measure`.
    fn cut(
        &mut self,
        format: Format,
        limit: usize,
        mut measure: impl FnMut(&dyn Display) -> usize,
    ) -> Result<Vec<Document>, usize> {
        if measure(&self.display(format)) <= limit {
            return Ok(Vec::new());
        }
        // The header of full text is often a long table of contents.
        let drops_header = self.index.is_full() && measure(&self.details) > limit / 4;
        let documents: Vec<_> = self.documents().collect();
        let output = |kept: &[bool], measure: &mut dyn FnMut(&dyn Display) -> usize| {
            let details = if drops_header { "" } else { &self.details };
            measure(&Output {
                context: self,
                format,
                details,
                kept: Some(kept),
            })
        };
        let minimum = output(&[], &mut measure);
        let room = limit.checked_sub(minimum).ok_or(minimum)?;
        let size = |&document| {
            measure(&Alone {
                context: self,
                format,
                document,
            })
        };
        let sizes: Vec<_> = documents.iter().map(size).collect();
        let mut order: Vec<_> = (0..documents.len()).collect();
        order.sort_by_key(|&index| documents[index].listing.is_optional);
        let kept = settle(room, limit, |mut room| {
            let mut kept = vec![false; documents.len()];
            for &index in &order {
                kept[index] = room > 0 && sizes[index] <= room;
                room -= if kept[index] { sizes[index] } else { 0 };
            }
            (output(&kept, &mut measure), kept)
        });
        if drops_header {
            self.details.clear();
        }
        let (mut kept, mut removed) = (kept.into_iter(), Vec::new());
        for section in &mut self.sections {
            removed.extend(
                section
                    .documents
                    .extract_if(.., |_| kept.next() != Some(true)),
            );
        }
        Ok(removed)
    }
}

/// Lets `choose` fill `room` by its estimates, and gives it less room until the size that it then
/// measures is within `limit`, or there is no room left.
pub(super) fn settle<T>(
    mut room: usize,
    limit: usize,
    mut choose: impl FnMut(usize) -> (usize, T),
) -> T {
    // The least step doubles, so the number of rounds is at most the number of bits in `room`.
    let mut least_step = 1_usize;
    loop {
        let (size, choice) = choose(room);
        if size <= limit || room == 0 {
            return choice;
        }
        room = room.saturating_sub(least_step.max((size - limit).min(room / 2)));
        least_step = least_step.saturating_mul(2);
    }
}

/// The bytes that `text` displays as.
pub(super) fn length(text: &dyn Display) -> usize {
    struct Length(usize);

    impl Write for Length {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }

    let mut length = Length(0);
    // Counting cannot fail.
    let _ = write!(length, "{text}");
    length.0
}
