//! Cuts a context down to the parts that best answer a question.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::ops::Range;

use super::budget::{BYTES_PER_TOKEN, length, settle};
use super::format::Alone;
use super::loader::cleaned;
use super::{BudgetTooSmall, Context, ContextSection, Document, Format, pages};
use crate::full::excerpt::{self, excerpt};
use crate::full::{Passage, passages, rank};

/// Why a query gave nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueryError {
    /// No passage has a score above 0.
    NoMatch,
    /// The budget holds none of the passages that match.
    Budget(BudgetTooSmall),
}

impl fmt::Display for QueryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            QueryError::NoMatch => f.write_str("nothing matches the query"),
            QueryError::Budget(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for QueryError {}

impl Context {
    /// A context of the passages that best answer `query`, whose output in `format` is within
    /// `max_tokens`, at four bytes a token. See [`rank`] for how they are scored.
    ///
    /// Each document keeps its place, title and URL. Its text is its chosen passages in order:
    /// `[...]` stands for what is left out, a heading such as `### Options > Timeout` says where
    /// the text goes on, and code that is cut is closed and opened again. The index's own details
    /// and prose compete like documents. Turn on [`Expansion::pages`](super::Expansion::pages), so
    /// that the parts of full text are named for their pages.
    pub fn query(
        &self,
        query: &str,
        format: Format,
        max_tokens: usize,
    ) -> Result<Context, QueryError> {
        self.query_with(format, max_tokens, |passages| rank(query, passages))
    }

    /// [`query`](Self::query) with your own scores, such as the similarity of embeddings. `score`
    /// is called once, and gives one score for each passage. Higher is better, and a passage
    /// without a score above 0 is left out.
    pub fn query_with(
        &self,
        format: Format,
        max_tokens: usize,
        score: impl FnOnce(&[Passage<'_>]) -> Vec<f32>,
    ) -> Result<Context, QueryError> {
        let own_texts = self.own_texts();
        let mut sources: Vec<_> = own_texts.iter().map(|(at, it)| (*at, it)).collect();
        for (at, section) in self.sections.iter().enumerate() {
            sources.extend(section.documents.iter().map(|it| (Some(at), it)));
        }
        sources.sort_by_key(|&(section, _)| section);
        let passages = passages(sources.iter().map(|(_, it)| {
            let unread = unread(it).map(|span| &self.index.document().source()[span]);
            (&*it.listing.name, unread.unwrap_or(&it.text))
        }));
        let scores = score(&passages);
        let mut order: Vec<_> = (0..passages.len().min(scores.len()))
            .filter(|&index| scores[index] > 0.0)
            .collect();
        order.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
        let &best = order.first().ok_or(QueryError::NoMatch)?;

        let chooser = Chooser {
            context: self,
            empty: self.emptied(),
            format,
            sources,
            passages,
        };
        let limit = max_tokens.saturating_mul(BYTES_PER_TOKEN);
        let room = limit.saturating_sub(chooser.assemble(&BTreeSet::new()).0);
        let (size, answer) = settle(room, limit, |room| {
            let mut chosen = chooser.choose(&order, room);
            // The estimates are cautious, so the best passage may fit though none seemed to.
            chosen.extend(chosen.is_empty().then_some(best));
            let (size, answer) = chooser.assemble(&chosen);
            (size, (size, answer))
        });
        let minimum = size.div_ceil(BYTES_PER_TOKEN);
        (size <= limit)
            .then_some(answer)
            .ok_or(QueryError::Budget(BudgetTooSmall { minimum }))
    }

    /// This context without any text, and with URLs in its output.
    fn emptied(&self) -> Context {
        Context {
            index: self.index.clone(),
            sections: Vec::new(),
            failures: self.failures.clone(),
            warnings: self.warnings.clone(),
            details: String::new(),
            source_urls: true,
            heading: Some((
                self.title().map(str::to_owned),
                self.summary().map(str::to_owned),
            )),
            full_texts: Vec::new(),
            duplicates: Vec::new(),
            ..*self
        }
    }

    /// The details and each section's prose as documents, with the position of their section.
    fn own_texts(&self) -> Vec<(Option<usize>, Document)> {
        let sections = self.sections.iter().enumerate();
        let prose = sections.map(|(at, it)| (Some(at), it.name.as_deref(), &it.prose));
        ([(None, self.title(), &self.details)]
            .into_iter()
            .chain(prose))
        .filter(|(.., text)| !text.is_empty())
        .map(|(at, name, text)| (at, pages::of_index(&self.index, name, text.clone())))
        .collect()
    }
}

fn unread(document: &Document) -> Option<Range<usize>> {
    document.page.as_ref()?.unread.clone()
}

/// `document` with only some of its `text`. Its notes describe the whole, so they are left out.
fn part_of(document: &Document, text: String) -> Document {
    let mut part = document.with_text(text);
    if part
        .page
        .as_mut()
        .and_then(|page| page.unread.take())
        .is_some()
    {
        part.text = cleaned(part.text);
    }
    // A fence counts only on a line of its own, which it would share with the document's tags.
    if part.text.trim_start().starts_with(['`', '~']) {
        part.text.insert(0, '\n');
    }
    if part.text.trim_end().ends_with(['`', '~']) {
        part.text = [part.text.trim_end(), "\n\n"].concat();
    }
    part.listing.notes = None;
    part
}

struct Chooser<'a> {
    context: &'a Context,
    /// What an answer starts from.
    empty: Context,
    format: Format,
    /// The documents in order, each with the position of its section.
    sources: Vec<(Option<usize>, &'a Document)>,
    passages: Vec<Passage<'a>>,
}

impl Chooser<'_> {
    /// Goes through the passages in `order`, and takes each that fits and is not a copy.
    fn choose(&self, order: &[usize], mut room: usize) -> BTreeSet<usize> {
        let (mut chosen, mut texts) = (BTreeSet::new(), HashSet::new());
        // For each document, the bytes that its first passage adds, once they are measured.
        let mut frames = vec![None; self.sources.len()];
        for &index in order {
            let passage = &self.passages[index];
            if passage.body().len() > room {
                continue;
            }
            let frame = frames[passage.page()].get_or_insert_with(|| self.frame(passage.page()));
            let size = *frame + excerpt::added_bytes(&self.passages, index, &chosen);
            let text = Some(passage.body().trim()).filter(|body| !body.is_empty());
            if size <= room && texts.insert(text.unwrap_or(passage.text())) {
                (room, *frame) = (room - size, 0);
                chosen.insert(index);
            }
        }
        chosen
    }

    /// The bytes around the passages of a document.
    fn frame(&self, source: usize) -> usize {
        let document = &part_of(self.sources[source].1, excerpt::GAP.to_owned());
        let (context, format) = (&self.empty, self.format);
        length(&Alone {
            context,
            format,
            document,
        })
    }

    /// The context of the `chosen` passages, and its bytes.
    fn assemble(&self, chosen: &BTreeSet<usize>) -> (usize, Context) {
        let mut answer = self.empty.clone();
        let chosen: Vec<_> = chosen.iter().copied().collect();
        let mut last_section = None;
        for of_page in chosen.chunk_by(|&a, &b| self.passages[a].page() == self.passages[b].page())
        {
            let (section, document) = self.sources[self.passages[of_page[0]].page()];
            if last_section.replace(section) != Some(section) {
                answer.sections.push(ContextSection {
                    name: section.and_then(|at| self.context.sections[at].name.clone()),
                    prose: String::new(),
                    documents: Vec::new(),
                });
            }
            if let Some(section) = answer.sections.last_mut() {
                section
                    .documents
                    .push(part_of(document, excerpt(&self.passages, of_page)));
            }
        }
        let size = length(&answer.display(self.format));
        (size, answer)
    }
}
