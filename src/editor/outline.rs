//! The tree of title, sections, subheadings and entries.

use std::iter::Peekable;
use std::ops::Range;

use crate::document::Heading;
use crate::markdown::space::trim_end;
use crate::{EntryForm, FileEntry, LlmsTxt, Section};

/// A node of the [`outline`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol<'a> {
    /// The kind of node.
    pub kind: SymbolKind,
    /// What to show. It is never blank: an entry without a name shows its URL, a heading its `#`s.
    pub name: &'a str,
    /// An entry's URL.
    pub url: Option<&'a str>,
    /// The bytes of the whole node, children included.
    pub span: Range<usize>,
    /// The part to select, within `span`.
    pub name_span: Range<usize>,
    /// The nodes under it, in file order.
    pub children: Vec<Symbol<'a>>,
}

/// The kind of a [`Symbol`].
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
    let mut subheadings = doc.subheadings().peekable();
    for section in doc.all_sections() {
        let children = children(doc, section, &mut subheadings);
        match section.header() {
            Some(it) => symbols.push(Symbol {
                children,
                ..symbol(
                    doc,
                    SymbolKind::Section,
                    it.name,
                    section.span(),
                    it.name_span,
                )
            }),
            None => symbols.extend(children),
        }
    }
    if let Some(it) = doc.title_heading() {
        let at = symbols.partition_point(|symbol| symbol.span.start < it.span.start);
        symbols.insert(
            at,
            symbol(doc, SymbolKind::Title, it.name, it.span, it.name_span),
        );
    }
    symbols
}

/// The nodes under `section`. It takes from `subheadings` all those that start before its end.
fn children<'a>(
    doc: &'a LlmsTxt,
    section: Section<'a>,
    subheadings: &mut Peekable<impl Iterator<Item = Heading<'a>>>,
) -> Vec<Symbol<'a>> {
    let span = section.span();
    while subheadings
        .next_if(|it| it.span.start < span.start)
        .is_some()
    {}
    let mut entries = section
        .entries()
        .filter(|it| it.form() != EntryForm::Heading)
        .peekable();
    let (mut symbols, mut heading) = (Vec::new(), None::<Heading<'a>>);
    loop {
        let next = subheadings.next_if(|it| it.span.start < span.end);
        let end = next.as_ref().map_or(span.end, |next| next.span.start);
        let below = std::iter::from_fn(|| entries.next_if(|entry| entry.span().start < end));
        let children = below.map(|it| entry(doc, it)).collect();
        match heading {
            Some(it) => {
                let span = it.span.start..trim_end(doc.source(), it.span.start..end);
                symbols.push(Symbol {
                    children,
                    ..symbol(doc, SymbolKind::Subheading, it.name, span, it.name_span)
                });
            }
            None => symbols = children,
        }
        heading = next;
        if heading.is_none() {
            return symbols;
        }
    }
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
            name,
            entry.span(),
            entry.name_span(),
        )
    }
}

fn symbol<'a>(
    doc: &'a LlmsTxt,
    kind: SymbolKind,
    name: &'a str,
    span: Range<usize>,
    name_span: Range<usize>,
) -> Symbol<'a> {
    let name_span = name_span.start.min(span.end)..name_span.end.min(span.end);
    let name = Some(name)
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
