//! Works out the steps for a set of changes, and how the file must read after them.

use std::collections::HashMap;

use super::list::{Lists, Style};
use super::splice::{Step, line_below};
use super::{Anchor, Arrival, Changes, entry, header};
use crate::write::Entry;
use crate::write::form::indentation_start;
use crate::{EntryForm, FileEntry, LlmsTxt, Section};

/// The heading for entries that had none.
const FIRST_SECTION: &str = "Docs";

/// The order of the things that go to one offset of the source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Rank {
    Header,
    /// What follows a nested entry comes before what follows the entry around it.
    After(std::cmp::Reverse<usize>),
    End,
    /// A section by its number: the heading, then the entries.
    Section(usize, bool),
    Before,
    /// The text that stands there now.
    Own,
}

/// An offset in the source, and the order among all that goes there.
type Key = (usize, Rank);

/// An entry's name, URL and notes.
type Reading<'a> = (&'a str, &'a str, &'a str);

/// Where new items go, and how they look.
#[derive(Clone, Copy)]
struct Spot<'a> {
    key: Key,
    /// An index into `Plan::sections`.
    section: usize,
    style: Style<'a>,
    starts_list: bool,
}

/// A section as it must read after the changes.
struct Expected<'a> {
    start: Key,
    name: Option<&'a str>,
    /// Its heading is an entry that changes, so its name is not compared.
    is_renamed: bool,
    entries: Vec<(Key, Reading<'a>)>,
}

pub(super) struct Plan<'a> {
    changes: &'a Changes<'a>,
    /// Whether to write whole links and headings, with blank lines around them. It is the second
    /// try, after the smallest edits gave a file that reads wrongly.
    is_careful: bool,
    /// The document's sections, then the new ones. They are sorted once the plan is complete.
    sections: Vec<Expected<'a>>,
    unsorted: Vec<(Key, Step)>,
    pub(super) steps: Vec<Step>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(changes: &'a Changes<'a>, is_careful: bool) -> Plan<'a> {
        let mut plan = Plan {
            changes,
            is_careful,
            sections: Vec::new(),
            unsorted: Vec::new(),
            steps: Vec::new(),
        };
        plan.set_header();
        for section in changes.doc.all_sections() {
            plan.keep(section);
        }
        let is_underlined = changes.doc.all_sections().any(|section| {
            let header = section.header();
            header.is_some_and(|it| it.level == 2 && it.is_underlined())
        });
        plan.add_sections(is_underlined);
        plan.add_entries();
        plan.name_first_section(is_underlined);

        plan.sections.sort_by_key(|section| section.start);
        for section in &mut plan.sections {
            section.entries.sort_by_key(|(key, _)| *key);
        }
        plan.unsorted.sort_by_key(|(key, _)| *key);
        plan.steps = plan.unsorted.drain(..).map(|(_, step)| step).collect();
        plan
    }

    /// Whether `result` has the title, summary, sections and entries that the changes ask for.
    pub(super) fn is_met_by(&self, result: &LlmsTxt) -> bool {
        let Changes {
            doc,
            title,
            summary,
            ..
        } = self.changes;
        let summary = summary.iter().flatten().next().unwrap_or(doc).summary();
        let is_same = |(expected, section): (&Expected<'_>, Section<'_>)| {
            let entries = expected.entries.iter().map(|(_, reading)| *reading);
            (expected.is_renamed || expected.name == section.name())
                && entries.eq(section.entries().map(reading))
        };
        result.title() == title.as_deref().or(doc.title())
            && result.summary() == summary
            && result.all_sections().len() == self.sections.len()
            && self.sections.iter().zip(result.all_sections()).all(is_same)
    }

    fn push(&mut self, rank: Rank, step: Step) {
        self.unsorted.push(((step.span.start, rank), step));
    }

    fn set_header(&mut self) {
        let Changes {
            doc,
            title,
            summary,
            ..
        } = self.changes;
        if let Some(title) = title.as_deref().filter(|&new| Some(new) != doc.title()) {
            self.push(Rank::Header, header::title(doc, title, self.is_careful));
        }
        if let Some(summary) = summary
            .iter()
            .flatten()
            .find(|new| new.summary() != doc.summary())
        {
            self.push(Rank::Header, header::summary(doc, summary, self.is_careful));
        }
    }

    /// Plans for the entries that `section` has now.
    fn keep(&mut self, section: Section<'a>) {
        let Changes { doc, fates, .. } = self.changes;
        let mut expected = Expected {
            start: (section.start(), Rank::Own),
            name: section.name(),
            is_renamed: false,
            entries: Vec::new(),
        };
        for old in section.entries() {
            let key = (old.span().start, Rank::Own);
            let Some(fate) = fates.get(&key.0) else {
                expected.entries.push((key, reading(old)));
                continue;
            };
            expected.is_renamed |= key == expected.start && section.name().is_some();
            if fate.leaves {
                self.push(Rank::Own, entry::removal(doc, old));
            } else if let Some(new) = &fate.replacement {
                expected.entries.push((key, new_reading(new)));
                let steps = entry::change(doc.source(), old, new, self.is_careful);
                // Written as a link, the entry would take the text below it for its notes.
                if old.form() == EntryForm::BareLine && !steps.is_empty() {
                    let below = line_below(doc.body(), old.span().end);
                    self.unsorted
                        .push(((below, Rank::Header), Step::removal(below..below)));
                }
                self.unsorted
                    .extend(steps.into_iter().map(|step| (key, step)));
            }
        }
        self.sections.push(expected);
    }

    fn add_sections(&mut self, is_underlined: bool) {
        let doc = self.changes.doc;
        let optional = doc.all_sections().next_back().filter(|it| it.is_optional());
        let at = optional.map_or(doc.body().len(), |it| {
            indentation_start(doc, it.span().start)
        });
        for (number, name) in self.changes.new_sections.iter().enumerate() {
            let rank = Rank::Section(number, false);
            self.push(
                rank,
                Step::block(at..at, header::section(name, is_underlined)),
            );
            self.sections.push(Expected {
                start: (at, rank),
                name: Some(name),
                is_renamed: false,
                entries: Vec::new(),
            });
        }
    }

    fn add_entries(&mut self) {
        let Changes {
            doc,
            arrivals,
            fates,
            ..
        } = self.changes;
        let lists = Lists::new(doc);
        let ends: Vec<_> = (doc.all_sections().enumerate())
            .map(|(number, section)| end_of(doc, &lists, number, section))
            .collect();
        // How many items each spot has been given.
        let mut counts = HashMap::new();
        for (number, (place, arrival)) in arrivals.iter().enumerate() {
            let fate = |old: &FileEntry<'_>| &fates[&old.span().start];
            if matches!(arrival, Arrival::Moved(old) if fate(old).arrival != Some(number)) {
                continue;
            }
            let spot = self.spot(place.0, &lists, &ends);
            let (at, rank) = spot.key;
            let count: &mut u32 = counts.entry(spot.key).or_default();
            let is_below = !spot.starts_list && rank != Rank::Before;
            let mut text = spot.style.bullet(*count + u32::from(is_below));
            let reading = match arrival {
                Arrival::New(new) => {
                    new.write(&mut text, false);
                    new_reading(new)
                }
                Arrival::Moved(old) => {
                    let new = fate(old).replacement.as_ref();
                    let steps =
                        new.map(|it| entry::change(doc.source(), *old, it, self.is_careful));
                    text += &entry::moved(doc.source(), *old, &steps.unwrap_or_default(), &text);
                    new.map_or(reading(*old), new_reading)
                }
            };
            let is_loose = spot.style.is_loose;
            let blank_above = match *count {
                0 => ((is_loose && is_below) || spot.starts_list).then_some(true),
                _ => Some(is_loose),
            };
            let blank_below = (is_loose && !is_below) || spot.starts_list;
            *count += 1;
            self.push(rank, Step::lines(at..at, text, blank_above, blank_below));
            self.sections[spot.section]
                .entries
                .push((spot.key, reading));
        }
    }

    fn spot(&self, anchor: Anchor<'a>, lists: &Lists<'a>, ends: &[Spot<'a>]) -> Spot<'a> {
        let old = &self.sections[..ends.len()];
        let section_at = |offset| old.partition_point(|it| it.start.0 <= offset).max(1) - 1;
        match anchor {
            Anchor::Before(entry) | Anchor::After(entry) => {
                let start = entry.span().start;
                let position = lists.position(start);
                let key = match anchor {
                    Anchor::Before(_) => (indentation_start(self.changes.doc, start), Rank::Before),
                    _ => (lists.ends[position], Rank::After(std::cmp::Reverse(start))),
                };
                Spot {
                    key,
                    section: section_at(start),
                    style: lists.styles[position],
                    starts_list: false,
                }
            }
            Anchor::End(section) => ends[section_at(section.start())],
            Anchor::NewSection(number) => {
                let section = ends.len() + number;
                Spot {
                    key: (self.sections[section].start.0, Rank::Section(number, true)),
                    section,
                    style: lists.usual,
                    starts_list: true,
                }
            }
        }
    }

    /// A section without a heading exists only while it has entries and no other section has.
    fn name_first_section(&mut self, is_underlined: bool) {
        let Some((first, others)) = self.sections.split_first_mut() else {
            return;
        };
        if first.name.is_none() && first.entries.is_empty() {
            self.sections.remove(0);
        } else if first.name.is_none() && others.iter().any(|it| !it.entries.is_empty()) {
            first.name = Some(FIRST_SECTION);
            let at = indentation_start(self.changes.doc, first.start.0);
            let heading = header::section(FIRST_SECTION, is_underlined);
            self.push(Rank::Section(0, false), Step::block(at..at, heading));
        }
    }
}

/// The spot below the last entry of `section`, at the level of its outermost entries.
fn end_of<'a>(doc: &LlmsTxt, lists: &Lists<'a>, number: usize, section: Section<'_>) -> Spot<'a> {
    let first = lists.position(section.start());
    let positions = first..first + section.entries().len();
    let outermost = positions
        .clone()
        .rev()
        .min_by_key(|&at| lists.entries[at].depth());
    let end = positions.map(|at| lists.ends[at]).max();
    let end = end.unwrap_or_else(|| line_below(doc.body(), section.span().end));
    Spot {
        key: (end, Rank::End),
        section: number,
        style: outermost.map_or(lists.usual, |at| lists.styles[at]),
        starts_list: outermost.is_none(),
    }
}

fn reading(entry: FileEntry<'_>) -> Reading<'_> {
    (entry.name(), entry.url(), entry.notes().unwrap_or_default())
}

fn new_reading(entry: &Entry) -> Reading<'_> {
    (&entry.name, &entry.url, &entry.notes)
}
