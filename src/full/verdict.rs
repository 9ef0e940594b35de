//! Tells full text from an index.

use super::layout::{ANY_H2, Evidence, LAYOUTS, Step, WRAPPED};
use super::sieve::may_match_later;
use super::{FullText, lines, split};
use crate::markdown::line::{Kind, Line};

/// The least text that makes a page of what could be an index's note about a page.
const PAGE_BYTES: usize = 600;
/// So many pages that are alike are no accident.
const MANY: usize = 8;
const START_BYTES: usize = 256 << 10;
/// A page is judged by this much of its start.
const SAMPLE_BYTES: usize = 4096;

/// Whether `text` holds several whole pages, and so is full text and not an index.
///
/// Only the content counts. An index with a second H1, or with a few lines about each page, is
/// still an index. A file that is one page is not full text by this test, since nothing tells it
/// from an index that is mostly prose.
///
/// ```
/// use llms_txt::full::is_full_text;
///
/// assert!(is_full_text("# Knots\nSource: /knots\n\nTie one.\n\n# Sails\nSource: /sails\n\nSew one.\n"));
/// assert!(!is_full_text("# Kites\n\n- [Knots](/knots.md)\n\n# More\n\n- [Sails](/sails.md)\n"));
/// ```
pub fn is_full_text(text: &str) -> bool {
    // The start of a large file usually settles it.
    let start = lines::prefix(text, START_BYTES);
    let holds = |text| may_match_later(text, !(1 << ANY_H2)) && split(text).holds_whole_pages();
    holds(start) || start.len() < text.len() && holds(text)
}

/// Splits `text` if it holds whole pages that are marked by more than headings.
#[cfg(feature = "fetch")]
pub(crate) fn split_if_marked(text: &str) -> Option<FullText<'_>> {
    use super::layout::DESCRIBED_H1;
    let full = may_match_later(text, (1 << DESCRIBED_H1) - 1).then(|| split(text))?;
    (full.layout? < DESCRIBED_H1 && full.holds_whole_pages()).then_some(full)
}

impl FullText<'_> {
    pub(crate) fn holds_whole_pages(&self) -> bool {
        let count = self.starts.len();
        let Some(layout) = self.layout.filter(|_| count > 1) else {
            return false;
        };
        let size_if_links = |text: &str| usize::from(is_mostly_links(text)) * text.len();
        let mut link_bytes = size_if_links(self.header());
        let (mut with_prose, mut long, mut structured) = (0, 0, 0);
        for page in self.pages() {
            let shares = Shares::of(page.text());
            if shares.other > shares.links {
                with_prose += 1;
                long += usize::from(shares.other >= PAGE_BYTES);
                structured += usize::from(shares.has_structure);
            } else if shares.links > 0 {
                link_bytes += page.text().len();
            }
        }
        let is_generated = layout <= WRAPPED;
        let layout = &LAYOUTS[layout];
        let has_field = matches!(layout.steps, [Step::Heading(1, _), .., Step::Fields(_)]);
        let are_pages = match layout.evidence {
            // Many short texts without any structure are notes about pages.
            _ if count >= MANY && long + structured == 0 && !is_generated => false,
            Evidence::Strong => true,
            Evidence::Fair if has_field && with_prose == count => true,
            Evidence::Fair => long * 3 >= count || structured * 2 >= count,
            Evidence::Heading if self.header().contains("<SYSTEM>") => true,
            Evidence::Heading if long >= MANY && long * 4 >= count * 3 => true,
            Evidence::Heading => {
                count >= 3 && structured * 2 >= count && (with_prose == count || long * 2 >= count)
            }
        };
        are_pages && with_prose * 2 >= count && link_bytes * 2 < self.text.len()
    }
}

pub(super) fn is_mostly_links(text: &str) -> bool {
    let shares = Shares::of(text);
    shares.links > shares.other
}

/// The bytes at the start of a text in lines that list a link, and in other lines that are not headings.
#[derive(Default)]
struct Shares {
    links: usize,
    other: usize,
    /// Whether the text has code, or a heading below its H1.
    has_structure: bool,
}

impl Shares {
    fn of(text: &str) -> Shares {
        let mut shares = Shares::default();
        let (text, mut at) = (lines::prefix(text, SAMPLE_BYTES), 0);
        while at < text.len() {
            let line;
            (line, at) = lines::line(text, at);
            let read = Line::read(line, 0);
            let content = &line[read.content..];
            let has_link = || content.contains("](") || content.contains("://");
            match read.kind {
                Kind::Heading { level: 2.., .. } | Kind::Fence => shares.has_structure = true,
                Kind::Heading { .. } | Kind::Blank | Kind::Rule => {}
                Kind::Item if has_link() => shares.links += line.len(),
                _ if content.starts_with("http") => shares.links += line.len(),
                _ => shares.other += line.len(),
            }
        }
        shares
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: &str = "# A\n|## B\n|# C (/c)\n|## D (/d)\n|## a.md\n|Source: /a\n|Title: T\n|\
        /a.md\n|\n|\r|---\n|___\n|***\n|--- a.md ---\n|<!-- a.md -->\n|<doc title=\"T\">|</doc>|\
        <page>\n|<project title=\"P\">|> Said.\n|Prose.\n|```\n|- [A](/a)\n|\u{FEFF}|<!-- lines: 1 -->\n|\
        in a single document following the llmstxt.org standard\n";

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_quick_test_misses_no_second_page(
            pieces in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('|'))), 0..9)
        ) {
            let text = pieces.concat();
            let full = split(&text);
            if let Some(layout) = full.layout.filter(|_| full.starts.len() > 1) {
                prop_assert!(may_match_later(&text, 1 << layout));
            }
        }
    }
}
