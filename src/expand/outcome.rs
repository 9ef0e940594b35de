//! Whether an expansion has all that its site could give.

use std::collections::HashMap;

use super::{Context, Failure, Warning};
use crate::Url;

impl Context {
    /// Whether the result can be taken as whole. The command exits with 1 if not.
    ///
    /// It is not whole if a second try or a higher limit could bring more from the index's own
    /// origin: see [`outages`](Self::outages) and [`over_limit`](Self::over_limit). Nor is it if
    /// every entry failed, if a selected section does not exist, or if an outage kept discovery
    /// from a more specific index. A page that is gone, or that fails on another origin, is among
    /// the [`failures`](Self::failures) but leaves the result whole.
    ///
    /// ```
    /// use llms_txt::fetch::{Request, Response};
    /// use llms_txt::{Url, expand::expand, index::Index};
    ///
    /// let doc = llms_txt::parse("# Kites\n## Docs\n- [Knots](knots.md)\n- [Sails](sails.md)\n")?;
    /// let index = Index::new(doc).at(&Url::parse("https://example.com/llms.txt")?);
    /// let with = |status| expand(&index, &|request: &Request| Ok(match request.url().path() {
    ///     "/knots.md" => Response::new(200, "Tie a lark's head."),
    ///     _ => Response::new(status, ""),
    /// }));
    /// assert!(with(404).is_complete());
    /// assert!(!with(502).is_complete());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_complete(&self) -> bool {
        let is_gap = |warning: &Warning| {
            matches!(
                warning,
                Warning::NoSuchSection(_) | Warning::IndexPassedOver(_)
            )
        };
        self.over_limit == 0
            && !self.has_only_failures
            && !self.warnings.iter().any(is_gap)
            && self.outages().next().is_none()
    }

    /// The failures on the index's own origin that a second try or a higher limit could mend.
    ///
    /// An index without a URL has the origin that most of its entries name.
    pub fn outages(&self) -> impl Iterator<Item = &Failure> {
        let mut mendable = self
            .failures
            .iter()
            .filter(|it| it.error.is_mendable())
            .peekable();
        let own = mendable
            .peek()
            .map(|_| self.own_origins())
            .unwrap_or_default();
        mendable.filter(move |failure| {
            let url = failure.listing.url.as_ref();
            url.is_none_or(|url| own.iter().any(|own| own.authority() == url.authority()))
        })
    }

    pub(crate) fn own_origins(&self) -> Vec<Url> {
        let index = &self.index;
        if let Some(url) = index.url() {
            return [url].into_iter().chain(index.start()).cloned().collect();
        }
        // Files count as an origin too, which is `None`.
        let mut counts = HashMap::new();
        let places = index.document().entries();
        for place in places.filter_map(|entry| index.resolve(entry.url()).ok()) {
            let origin = place.web().map(|url| url.with_path("/"));
            *counts.entry(origin).or_insert(0_usize) += 1;
        }
        let most = counts.values().copied().max();
        counts.retain(|_, count| Some(*count) == most);
        counts.into_keys().flatten().collect()
    }
}
