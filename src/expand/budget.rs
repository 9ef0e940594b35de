//! Cuts a context down to a number of tokens.

use std::fmt::{self, Write};

use super::format::{Output, keep};
use super::{Context, Document, Format};

const BYTES_PER_TOKEN: usize = 4;

/// The index's own text is past the budget, without any document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BudgetTooSmall {
    /// The smallest budget that would do, in tokens.
    pub minimum: usize,
}

impl fmt::Display for BudgetTooSmall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the budget is too small: the index's own text needs at least {} tokens",
            self.minimum
        )
    }
}

impl std::error::Error for BudgetTooSmall {}

impl Context {
    /// Removes whole documents until all of the output in `format` is within `max_tokens`, at four
    /// bytes a token: first those of Optional, then the others, each from the end. Returns the
    /// removed ones in file order. After an error nothing has changed.
    pub fn fit(
        &mut self,
        format: Format,
        max_tokens: usize,
    ) -> Result<Vec<Document>, BudgetTooSmall> {
        self.cut(format, max_tokens, |output| {
            let mut length = Length(0);
            // Counting cannot fail.
            let _ = write!(length, "{output}");
            length.0.div_ceil(BYTES_PER_TOKEN)
        })
    }

    /// [`fit`](Self::fit) with your own tokenizer. Since tokens do not add up across a cut, it is
    /// given whole outputs, about as many as the number of documents has binary digits.
    pub fn fit_with(
        &mut self,
        format: Format,
        max_tokens: usize,
        mut count_tokens: impl FnMut(&str) -> usize,
    ) -> Result<Vec<Document>, BudgetTooSmall> {
        self.cut(format, max_tokens, |output| {
            count_tokens(&output.to_string())
        })
    }

    fn cut(
        &mut self,
        format: Format,
        max_tokens: usize,
        mut count: impl FnMut(Output<'_>) -> usize,
    ) -> Result<Vec<Document>, BudgetTooSmall> {
        let total = self.documents().count();
        let required = self
            .documents()
            .filter(|it| !it.listing.is_optional)
            .count();
        let split = |kept: usize| [kept.min(required), kept.saturating_sub(required)];
        let mut tokens = |kept| {
            count(Output {
                context: self,
                format,
                kept: split(kept),
            })
        };
        let minimum = tokens(0);
        if minimum > max_tokens {
            return Err(BudgetTooSmall { minimum });
        }
        // `fits` is only ever a number that was measured, so the budget holds for any tokenizer.
        let (mut fits, mut too_many, mut next) = (0, total + 1, total);
        while next > fits {
            *(if tokens(next) <= max_tokens {
                &mut fits
            } else {
                &mut too_many
            }) = next;
            next = fits.midpoint(too_many);
        }
        let mut left = split(fits);
        let mut removed = Vec::new();
        for section in &mut self.sections {
            removed.extend(section.documents.extract_if(.., |it| !keep(&mut left, it)));
        }
        Ok(removed)
    }
}

struct Length(usize);

impl Write for Length {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}
