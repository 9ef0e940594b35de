//! The tree of title, sections, subheadings and entries.

use std::ops::Range;

use crate::markdown::space::trim_end;
use crate::{EntryForm, FileEntry, LlmsTxt, Section};

/// A node of the [`outline`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol<'a> {
    /// What it is.
    pub kind: SymbolKind,
    /// What to show. It is never blank: an entry without a name shows its URL, a heading its `#`s.
    pub name: &'a str,
    /// An entry's URL.
    pub url: Option<&'a str>,
    /// All of it, children included.
    pub span: Range<usize>,
    /// The part to select, within `span`.
    pub name_span: Range<usize>,
    /// The nodes under it, in file order.
    pub children: Vec<Symbol<'a>>,
}

/// What a [`Symbol`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// The title, which has no children.
    Title,
    /// A section with a name.
    Section,
    /// An H3 to H6 in a section.
    Subheading,
    /// An entry.
    Entry,
}

/// The title and the sections in file order, with entries under their section or subheading.
///
/// ```
/// let doc = llms_txt::parse("# Kites\n## Docs\n### Knots\n- [Bowline](bowline.md)\n")?;
/// let outline = llms_txt::editor::outline(&doc);
/// assert_eq!(outline[1].children[0].children[0].name, "Bowline");
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn outline(doc: &LlmsTxt) -> Vec<Symbol<'_>> {
    let mut symbols = Vec::new();
    for section in doc.all_sections() {
        let children = children(doc, section);
        match section.name_span() {
            Some(name) => symbols.push(Symbol {
                children,
                ..symbol(
                    doc,
                    SymbolKind::Section,
                    section.name(),
                    section.span(),
                    name,
                )
            }),
            None => symbols.extend(children),
        }
    }
    if let Some(title) = doc.store.title {
        let at = symbols.partition_point(|symbol| symbol.span.start < title.span.start as usize);
        symbols.insert(
            at,
            symbol(
                doc,
                SymbolKind::Title,
                doc.title(),
                title.span.range(),
                doc.span(title.name),
            ),
        );
    }
    symbols
}

fn children<'a>(doc: &'a LlmsTxt, section: Section<'a>) -> Vec<Symbol<'a>> {
    let (all, span) = (&doc.store.subheadings, section.span());
    let before = |at: usize| all.partition_point(|heading| (heading.span.start as usize) < at);
    let headings = &all[before(span.start)..before(span.end)];
    let ends = headings
        .iter()
        .map(|heading| heading.span.start as usize)
        .chain([span.end]);
    let mut entries = section.entries().peekable();
    let mut symbols = Vec::new();
    for (heading, end) in std::iter::once(None)
        .chain(headings.iter().map(Some))
        .zip(ends)
    {
        let below = std::iter::from_fn(|| entries.next_if(|entry| entry.span().start < end));
        let children = below
            .filter(|entry| entry.form() != EntryForm::Heading)
            .map(|it| entry(doc, it));
        let Some(heading) = heading else {
            symbols.extend(children);
            continue;
        };
        let start = heading.span.start as usize;
        let (span, name) = (
            start..trim_end(doc.source(), start..end),
            Some(doc.text(heading.name)),
        );
        symbols.push(Symbol {
            children: children.collect(),
            ..symbol(
                doc,
                SymbolKind::Subheading,
                name,
                span,
                doc.span(heading.name),
            )
        });
    }
    symbols
}

fn entry<'a>(doc: &'a LlmsTxt, entry: FileEntry<'a>) -> Symbol<'a> {
    let name = if entry.name().is_empty() {
        entry.url()
    } else {
        entry.name()
    };
    Symbol {
        url: Some(entry.url()),
        ..symbol(
            doc,
            SymbolKind::Entry,
            Some(name),
            entry.span(),
            entry.name_span(),
        )
    }
}

fn symbol<'a>(
    doc: &'a LlmsTxt,
    kind: SymbolKind,
    name: Option<&'a str>,
    span: Range<usize>,
    name_span: Range<usize>,
) -> Symbol<'a> {
    let name_span = name_span.start.min(span.end)..name_span.end.min(span.end);
    let name = name
        .filter(|name| !name.trim().is_empty())
        .unwrap_or(&doc.source()[span.start..name_span.end]);
    Symbol {
        kind,
        name,
        url: None,
        span,
        name_span,
        children: Vec::new(),
    }
}
