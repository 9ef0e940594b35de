//! The tree of title, sections, subheadings and entries.

use std::iter::{self, Peekable};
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
            Some(it) => symbols.push(heading(
                doc,
                SymbolKind::Section,
                &it,
                section.span(),
                children,
            )),
            None => symbols.extend(children),
        }
    }
    if let Some(it) = doc.title_heading() {
        let at = symbols.partition_point(|symbol| symbol.span.start < it.span.start);
        let title = heading(doc, SymbolKind::Title, &it, it.span.clone(), Vec::new());
        symbols.insert(at, title);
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
    let mut groups = iter::from_fn(|| subheadings.next_if(|it| it.span.start < span.end))
        .filter(|it| it.span.start >= span.start)
        .peekable();
    let mut entries = (section
        .entries()
        .filter(|it| it.form() != EntryForm::Heading))
    .peekable();
    let mut entries_before = |end: usize| -> Vec<_> {
        let before = iter::from_fn(|| entries.next_if(|it| it.span().start < end));
        before.map(|it| entry(doc, it)).collect()
    };
    let mut symbols = entries_before(groups.peek().map_or(span.end, |it| it.span.start));
    while let Some(it) = groups.next() {
        let end = groups.peek().map_or(span.end, |next| next.span.start);
        let span = it.span.start..trim_end(doc.source(), it.span.start..end);
        symbols.push(heading(
            doc,
            SymbolKind::Subheading,
            &it,
            span,
            entries_before(end),
        ));
    }
    symbols
}

fn entry<'a>(doc: &'a LlmsTxt, entry: FileEntry<'a>) -> Symbol<'a> {
    let names = [entry.name(), entry.url(), &doc.source()[entry.span()]];
    Symbol {
        kind: SymbolKind::Entry,
        name: names
            .into_iter()
            .find(|it| !it.trim().is_empty())
            .unwrap_or_default(),
        url: Some(entry.url()),
        span: entry.span(),
        name_span: entry.name_span(),
        children: Vec::new(),
    }
}

/// The node for `heading` and what stands under it, which together cover `span`.
fn heading<'a>(
    doc: &'a LlmsTxt,
    kind: SymbolKind,
    heading: &Heading<'a>,
    span: Range<usize>,
    children: Vec<Symbol<'a>>,
) -> Symbol<'a> {
    let name_span = heading.name_span.start.min(span.end)..heading.name_span.end.min(span.end);
    let name = match heading.name.trim() {
        "" => &doc.source()[span.start..name_span.end],
        _ => heading.name,
    };
    Symbol {
        kind,
        name,
        url: None,
        span,
        name_span,
        children,
    }
}
