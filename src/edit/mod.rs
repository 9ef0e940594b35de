//! Changes an index and leaves every other byte of it alone.
//!
//! An [`LlmsTxt`] never changes. Collect what should be different in [`Changes`], and ask for the
//! text [edits](Changes::edits), or for the [new document](Changes::apply).
//!
//! ```
//! use llms_txt::edit::{Changes, Place};
//! use llms_txt::write::Entry;
//!
//! let doc = llms_txt::parse("# Kites\n\n## Docs\n* [Knots](/knots.md)  <!-- draft -->\n* [Old](/old.md)\n")?;
//! let [knots, old] = doc.entries().collect::<Vec<_>>()[..] else { panic!() };
//!
//! let mut changes = Changes::new(&doc);
//! changes.add(Place::before(knots), Entry::new("Sails", "/sails.md").notes("Cutting cloth"));
//! let optional = changes.add_section("Optional");
//! changes.move_to(old, optional);
//!
//! assert_eq!(changes.apply()?.source(), "\
//! ## Kites\n
//! ### Docs
//! * [Sails](/sails.md): Cutting cloth
//! * [Knots](/knots.md)  <!-- draft -->\n
//! ### Optional\n
//! * [Old](/old.md)\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Give text as it should read, as for the [`Builder`]. New lines take the
//! bullet, indentation, spacing and line end of their neighbours. The result is parsed before it is
//! handed over, so it always reads as the changes say. Time is linear in the file and the changes.

mod entry;
mod header;
mod list;
mod plan;
mod splice;

use std::collections::BTreeMap;
use std::fmt;

pub use crate::lint::Edit;
use crate::write::builder::one_line;
use crate::write::{BuildError, Builder, Entry};
use crate::{FileEntry, LlmsTxt, ParseError, Section, parse_lenient};
use plan::Plan;

/// What should be different in one document.
///
/// Entries and places refer to the document as it is, so one change never disturbs another. Of two
/// changes to the same thing, the later counts.
#[derive(Clone, Debug)]
#[must_use]
pub struct Changes<'a> {
    doc: &'a LlmsTxt,
    title: Option<String>,
    /// A document that has the new summary, as the builder writes it.
    summary: Option<Result<LlmsTxt, BuildError>>,
    new_sections: Vec<String>,
    arrivals: Vec<(Place<'a>, Arrival<'a>)>,
    /// By where the entry starts in the source.
    fates: BTreeMap<usize, Fate>,
    has_foreign_part: bool,
}

/// Where an entry is put. Entries that are put in one place keep the order of the calls.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a>(Anchor<'a>);

#[derive(Clone, Copy, Debug)]
enum Anchor<'a> {
    Before(FileEntry<'a>),
    After(FileEntry<'a>),
    End(Section<'a>),
    /// An index into `Changes::new_sections`.
    NewSection(usize),
}

/// An entry that is put somewhere.
#[derive(Clone, Debug)]
enum Arrival<'a> {
    New(Entry),
    Moved(FileEntry<'a>),
}

/// What becomes of an entry of the document.
#[derive(Clone, Debug, Default)]
struct Fate {
    /// It is removed or moved.
    leaves: bool,
    /// Its latest move, as an index into `Changes::arrivals`.
    arrival: Option<usize>,
    replacement: Option<Entry>,
}

/// Why [`Changes`] cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditError {
    /// The new title is empty.
    EmptyTitle,
    /// The entry with this name has an empty URL.
    EmptyUrl(String),
    /// An entry or a place belongs to another document.
    OtherDocument,
    /// The result is too large to parse.
    TooLarge(ParseError),
    /// Text that was to stay would read differently. For example, links in the details become
    /// entries once no section has any.
    Misread,
}

impl<'a> Place<'a> {
    /// Directly above `entry`.
    pub fn before(entry: FileEntry<'a>) -> Place<'a> {
        Place(Anchor::Before(entry))
    }

    /// Below `entry` and all that is nested in it.
    pub fn after(entry: FileEntry<'a>) -> Place<'a> {
        Place(Anchor::After(entry))
    }

    /// Below the last entry of `section`.
    pub fn end_of(section: Section<'a>) -> Place<'a> {
        Place(Anchor::End(section))
    }
}

impl<'a> Changes<'a> {
    /// No changes yet.
    pub fn new(doc: &'a LlmsTxt) -> Changes<'a> {
        Changes {
            doc,
            title: None,
            summary: None,
            new_sections: Vec::new(),
            arrivals: Vec::new(),
            fates: BTreeMap::new(),
            has_foreign_part: false,
        }
    }

    /// Sets the title, or gives the file one.
    pub fn set_title(&mut self, title: impl AsRef<str>) {
        self.title = Some(one_line(title.as_ref()));
    }

    /// Sets the summary, which may have several lines. An empty one removes it.
    pub fn set_summary(&mut self, summary: impl AsRef<str>) {
        self.summary = Some(Builder::new("Summary").summary(summary).build());
    }

    /// Adds a section at the end, or above a final `## Optional`, and gives the place for its entries.
    ///
    /// Entries under no heading count only while no section has any. So when a section gets its
    /// first, they get the heading `Docs`.
    pub fn add_section(&mut self, name: impl AsRef<str>) -> Place<'a> {
        self.new_sections.push(one_line(name.as_ref()));
        Place(Anchor::NewSection(self.new_sections.len() - 1))
    }

    /// Adds an entry.
    pub fn add(&mut self, place: Place<'a>, entry: Entry) {
        self.arrive(place, Arrival::New(entry));
    }

    /// Removes an entry's lines. What is nested in it stays. An entry that is written as a heading
    /// only loses its link, since the heading also stands for the text below it.
    pub fn remove(&mut self, entry: FileEntry<'a>) {
        let fate = self.fate(entry);
        (fate.leaves, fate.arrival) = (true, None);
    }

    /// [Removes](Self::remove) an entry, and puts its text at `place` as it is written.
    pub fn move_to(&mut self, entry: FileEntry<'a>, place: Place<'a>) {
        let arrival = self.arrivals.len();
        self.arrive(place, Arrival::Moved(entry));
        let fate = self.fate(entry);
        (fate.leaves, fate.arrival) = (true, Some(arrival));
    }

    /// Gives an entry the name, URL and notes of `new`. A part that is the same keeps its bytes.
    pub fn change(&mut self, entry: FileEntry<'a>, new: Entry) {
        self.fate(entry).replacement = Some(new);
    }

    /// The edits, in file order and apart from each other. All spans are of the unchanged source.
    ///
    /// # Errors
    ///
    /// See [`EditError`].
    pub fn edits(&self) -> Result<Vec<Edit>, EditError> {
        Ok(self.make()?.0)
    }

    /// The document with the [edits](Self::edits) made.
    ///
    /// # Errors
    ///
    /// See [`EditError`].
    pub fn apply(&self) -> Result<LlmsTxt, EditError> {
        Ok(self.make()?.1)
    }

    fn make(&self) -> Result<(Vec<Edit>, LlmsTxt), EditError> {
        self.check()?;
        // Small edits suit nearly every file. Where they would run into the text around them, whole
        // links and headings are written, with blank lines to keep them apart.
        for is_careful in [false, true] {
            let plan = Plan::new(self, is_careful);
            let (edits, text) = splice::splice(self.doc, &plan.steps, is_careful);
            let result = parse_lenient(text).map_err(EditError::TooLarge)?;
            if plan.is_met_by(&result) {
                return Ok((edits, result));
            }
        }
        Err(EditError::Misread)
    }

    fn check(&self) -> Result<(), EditError> {
        let added = self.arrivals.iter().filter_map(|(_, it)| match it {
            Arrival::New(entry) => Some(entry),
            Arrival::Moved(_) => None,
        });
        let mut written = added.chain(self.fates.values().flat_map(|fate| &fate.replacement));
        if self.has_foreign_part {
            Err(EditError::OtherDocument)
        } else if self.title.as_deref() == Some("") {
            Err(EditError::EmptyTitle)
        } else if let Some(Err(BuildError::TooLarge(error))) = &self.summary {
            Err(EditError::TooLarge(error.clone()))
        } else if let Some(entry) = written.find(|entry| entry.url.is_empty()) {
            Err(EditError::EmptyUrl(entry.name.clone()))
        } else {
            Ok(())
        }
    }

    fn arrive(&mut self, place: Place<'a>, arrival: Arrival<'a>) {
        self.has_foreign_part |= match place.0 {
            Anchor::Before(entry) | Anchor::After(entry) => !entry.section().is_of(self.doc),
            Anchor::End(section) => !section.is_of(self.doc),
            Anchor::NewSection(number) => number >= self.new_sections.len(),
        };
        self.arrivals.push((place, arrival));
    }

    fn fate(&mut self, entry: FileEntry<'a>) -> &mut Fate {
        self.has_foreign_part |= !entry.section().is_of(self.doc);
        self.fates.entry(entry.span().start).or_default()
    }
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            EditError::EmptyTitle => f.write_str("the title is empty"),
            EditError::EmptyUrl(name) => write!(f, "the entry {name:?} has an empty URL"),
            EditError::OtherDocument => {
                f.write_str("an entry or a place belongs to another document")
            }
            EditError::TooLarge(_) => f.write_str("the changed index would be too large to parse"),
            EditError::Misread => f.write_str(
                "the changes would alter how the rest of the file reads; make them by hand",
            ),
        }
    }
}

impl std::error::Error for EditError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            EditError::TooLarge(error) => Some(error),
            _ => None,
        }
    }
}
