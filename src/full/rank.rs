//! Scores passages against a query with BM25, in one pass and with no stored index.

use super::Passage;
use super::words::Terms;

/// How soon further uses of a term stop adding to a score.
const SATURATION: f32 = 1.2;
/// How much a text's length counts against it.
const LENGTH_EFFECT: f32 = 0.75;
/// How much a term counts in a passage's title and headings, where one in its text counts 1.
const NAME_WEIGHT: f32 = 0.6;
/// The share of a page's score that its passages get.
const PAGE_SHARE: f32 = 0.5;

/// A score for each of `passages`: higher for a better answer to `query`, and 0 if neither it nor
/// its title and headings have a word of the query.
///
/// The score is BM25 over the passage with its title and headings, plus half of its page's.
/// Case and English endings are ignored, and very short words count for less. Chinese, Japanese,
/// Korean and Thai are matched by characters and pairs of them.
///
/// ```
/// use llms_txt::full::{passages, rank};
///
/// let passages = passages([("Sails", "Sew the hem."), ("Knots", "Tying a bridle takes a minute.")]);
/// let scores = rank("how are bridles attached?", &passages);
/// assert!(scores[0] == 0.0 && scores[1] > 0.0);
/// ```
pub fn rank(query: &str, passages: &[Passage<'_>]) -> Vec<f32> {
    let terms = Terms::new(query);
    let count = terms.weights.len();
    let (mut by_passage, mut by_page) = (Counts::new(count), Counts::new(count));
    let mut word = String::new();
    let pages = || passages.chunk_by(|one, other| one.page() == other.page());
    for page in pages() {
        for passage in page {
            for name in passage.headings_upward().chain([passage.title()]) {
                terms.find(name, &mut word, |term| by_passage.add(term, NAME_WEIGHT));
            }
            terms.find(passage.text(), &mut word, |term| {
                by_passage.add(term, 1.0);
                by_page.add(term, 1.0);
            });
            by_passage.end_text(passage.text().len());
        }
        terms.find(page[0].title(), &mut word, |term| by_page.add(term, 1.0));
        by_page.end_text(page.iter().map(|it| it.text().len()).sum());
    }
    let mut scores = by_passage.scores(&terms.weights);
    let of_pages = pages().zip(by_page.scores(&terms.weights));
    let of_pages = of_pages.flat_map(|(page, score)| std::iter::repeat_n(score, page.len()));
    for (score, of_page) in scores.iter_mut().zip(of_pages) {
        if *score > 0.0 {
            *score += PAGE_SHARE * of_page;
        }
    }
    scores
}

/// How often each term stands in each of a series of texts.
struct Counts {
    /// A term and its count, for each term of each text.
    entries: Vec<(u32, f32)>,
    /// For each text, its bytes and where its entries end.
    texts: Vec<(usize, usize)>,
    /// For each term, its latest entry, and the number of texts that have it.
    terms: Vec<(Option<usize>, usize)>,
}

impl Counts {
    fn new(terms: usize) -> Counts {
        Counts {
            entries: Vec::new(),
            texts: Vec::new(),
            terms: vec![(None, 0); terms],
        }
    }

    fn add(&mut self, term: usize, weight: f32) {
        let first = self.texts.last().map_or(0, |&(_, end)| end);
        let (latest, texts) = &mut self.terms[term];
        match latest.filter(|&entry| entry >= first) {
            Some(entry) => self.entries[entry].1 += weight,
            None => {
                (*latest, *texts) = (Some(self.entries.len()), *texts + 1);
                self.entries.push((term as u32, weight));
            }
        }
    }

    fn end_text(&mut self, bytes: usize) {
        self.texts.push((bytes, self.entries.len()));
    }

    fn scores(&self, weights: &[f32]) -> Vec<f32> {
        let total = self.texts.len() as f32;
        let mean = self.texts.iter().map(|it| it.0).sum::<usize>() as f32 / total;
        let rarity = |texts: f32| ((total - texts + 0.5) / (texts + 0.5)).ln_1p();
        let weights: Vec<_> = (self.terms.iter().zip(weights))
            .map(|(&(_, texts), weight)| weight * rarity(texts as f32))
            .collect();
        let mut start = 0;
        let score = |&(bytes, end): &(usize, usize)| {
            let damping = SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * bytes as f32 / mean);
            let entries = &self.entries[std::mem::replace(&mut start, end)..end];
            entries.iter().fold(0.0, |sum, &(term, count)| {
                sum + weights[term as usize] * count * (SATURATION + 1.0) / (count + damping)
            })
        };
        self.texts.iter().map(score).collect()
    }
}
