//! The layouts of published files, as data. [`marker`](super::marker) matches them.

use Step::*;

/// One way to mark where a page starts.
pub(super) struct Layout {
    pub(super) steps: &'static [Step],
    pub(super) evidence: Evidence,
}

/// How much a match says about a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    /// The marker is written for no other purpose.
    Strong,
    /// An index or a single page may hold the same lines.
    Fair,
    /// The marker is an H1, which is also part of the page's text.
    Heading,
}

/// One part of a marker.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Reads nothing. The line above is blank or a rule, or there is none.
    AfterBreak,
    /// Reads nothing. The nearest line above that is not blank is a rule.
    AfterRule,
    /// A heading of this level.
    Heading(u8, Holds),
    /// A line with this start and end.
    Between(&'static str, &'static str, Holds),
    /// A line of three or more `-`, `=`, `*` or `_`.
    Rule,
    /// A blank line.
    Blank,
    /// Any number of blank lines.
    Blanks,
    /// A line of prose that describes the page.
    Summary,
    /// A quoted line that describes the page.
    Quote,
    /// A run of `Key: value` lines.
    Fields(Needs),
    /// YAML between two rules that are at least this long.
    FrontMatter(usize, Needs),
    /// `meta: {`, and a JSON object with a field on each line.
    Meta,
    /// The start tag of one of the [`ELEMENTS`]. Its attributes are fields.
    Element,
    /// These steps, or nothing.
    Maybe(&'static [Step]),
}

/// What the free text of a line must be.
#[derive(Clone, Copy)]
pub(super) enum Holds {
    Anything,
    Title,
    /// `Title (URL)` or `[Title](URL)`.
    TitleAndUrl,
    /// A URL or a file's path, alone or as a field.
    Place,
}

/// What a group of fields must give.
#[derive(Clone, Copy)]
pub(super) enum Needs {
    Nothing,
    Title,
    /// A URL or a file's path.
    Place,
    /// A place under the key `Source`.
    Source,
    TitleOrPlace,
}

/// What a field says about its page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Title,
    Description,
    Url,
    /// A URL or a path.
    Source,
    /// A URL or a path, under any other key.
    File,
    /// Something that only sorts or dates the page.
    Detail,
}

/// The keys of fields, in lower case and with only their letters.
pub(super) fn key(name: &[u8]) -> Option<Key> {
    Some(match name {
        b"title" | b"pagetitle" => Key::Title,
        b"description" | b"desc" | b"summary" => Key::Description,
        b"url" | b"sourceurl" | b"urlsource" | b"pageurl" | b"articleurl" | b"canonical"
        | b"canonicalurl" | b"permalink" => Key::Url,
        b"source" => Key::Source,
        b"file" | b"path" | b"filepath" | b"sourcefile" | b"page" | b"doc" | b"document"
        | b"link" | b"html" | b"src" | b"href" | b"route" => Key::File,
        b"section" | b"category" | b"lastupdated" | b"lastmodified" => Key::Detail,
        _ => return None,
    })
}

/// The elements that wrap a page.
pub(super) const ELEMENTS: [&str; 4] = ["doc", "page", "document", "file"];

/// The first two letters of a marker that starts with a field. Other markers start with `#`, `<`,
/// `--`, `==` or `***`. The scan stops only at such lines.
pub(super) const FIELD_OPENINGS: [[u8; 2]; 4] = [*b"so", *b"ur", *b"ti", *b"fi"];

/// The sentence by which docusaurus-plugin-llms announces the layout [`RULED_H2`].
pub(super) const RULED_H2_NOTICE: &str = "in a single document following the llmstxt.org standard";

const H1: Step = Heading(1, Holds::Title);
const H2: Step = Heading(2, Holds::Title);
const OWN_FRONT_MATTER: Step = Maybe(&[Blanks, FrontMatter(3, Needs::Nothing)]);
const MORE_FIELDS: Step = Maybe(&[Blanks, Fields(Needs::TitleOrPlace)]);

const fn layout(evidence: Evidence, steps: &'static [Step]) -> Layout {
    Layout { steps, evidence }
}

/// The positions in [`LAYOUTS`] of those that other code names.
/// A new layout goes after `WRAPPED` and before `FRONT_MATTER`, so that these stay right.
pub(super) const WRITTEN: usize = 0;
pub(super) const WRAPPED: usize = 1;
pub(super) const FRONT_MATTER: usize = LAYOUTS.len() - 8;
pub(super) const DESCRIBED_H1: usize = LAYOUTS.len() - 5;
pub(super) const RULED_H1: usize = LAYOUTS.len() - 4;
pub(super) const ANY_H1: usize = LAYOUTS.len() - 3;
pub(super) const RULED_H2: usize = LAYOUTS.len() - 2;
/// It is only counted, and never a file's layout.
pub(super) const ANY_H2: usize = LAYOUTS.len() - 1;

/// Of two layouts that fit a file about equally well, the earlier one is taken.
#[rustfmt::skip]
pub(super) const LAYOUTS: [Layout; 29] = {
    use Evidence::{Fair, Strong};
    [
        // Mintlify, and this crate's writer.
        layout(Strong, &[H1, Fields(Needs::Source), Maybe(&[Quote])]),
        // Cloudflare's `<page>`, and the `<doc>` of llms_txt2ctx.
        layout(Strong, &[Element, OWN_FRONT_MATTER]),
        // Firecrawl.
        layout(Strong, &[Between("<|firecrawl-page-", "|>", Holds::Anything), Maybe(&[H2])]),
        // Scripts that join source files.
        layout(Strong, &[Between("===", "===", Holds::Place), OWN_FRONT_MATTER]),
        layout(Strong, &[Between("---", "---", Holds::Place), OWN_FRONT_MATTER]),
        layout(Strong, &[Between("<!--", "-->", Holds::Place), OWN_FRONT_MATTER]),
        // Next.js and Vercel.
        layout(Strong, &[FrontMatter(8, Needs::TitleOrPlace), OWN_FRONT_MATTER]),
        // Fumadocs, in three generations.
        layout(Strong, &[AfterBreak, Fields(Needs::Place), Meta]),
        layout(Strong, &[H1, Fields(Needs::Place)]),
        layout(Fair, &[Heading(1, Holds::TitleAndUrl)]),
        // Cloudflare's earlier layout, Deno and Prisma.
        layout(Fair, &[H1, Blanks, Fields(Needs::Place)]),
        layout(Fair, &[H1, Blanks, Maybe(&[Summary, Blanks]), Fields(Needs::Place)]),
        // The same with H2s, and perhaps with the source file's front matter.
        layout(Fair, &[H2, Blanks, Fields(Needs::Place), OWN_FRONT_MATTER]),
        layout(Fair, &[Heading(2, Holds::TitleAndUrl), OWN_FRONT_MATTER]),
        // A title and a bare URL, as the npm package llmstxt writes them.
        layout(Fair, &[H1, Blanks, Between("", "", Holds::Place)]),
        layout(Fair, &[H2, Blanks, Between("", "", Holds::Place), AfterRule]),
        // A path or a title between two rules.
        layout(Fair, &[Rule, H1, Maybe(&[Fields(Needs::Place)]), Rule]),
        layout(Strong, &[Rule, Between("", "", Holds::Place), Rule, OWN_FRONT_MATTER]),
        // sphinx-llm and Repomix.
        layout(Fair, &[Heading(1, Holds::Place), OWN_FRONT_MATTER]),
        layout(Fair, &[Heading(2, Holds::Place), OWN_FRONT_MATTER]),
        // VitePress and Rspress, then source files that are joined as they are, and Fern.
        layout(Strong, &[FrontMatter(3, Needs::Place)]),
        layout(Strong, &[FrontMatter(3, Needs::TitleOrPlace)]),
        // Jina Reader, then Drizzle.
        layout(Fair, &[AfterBreak, Fields(Needs::Title), Blanks, Fields(Needs::Place)]),
        layout(Fair, &[AfterBreak, Fields(Needs::Place), MORE_FIELDS, OWN_FRONT_MATTER]),
        // Starlight.
        layout(Evidence::Heading, &[H1, Blank, Quote]),
        // GitBook, Nuxt, and the plugins of MkDocs and Sphinx.
        layout(Evidence::Heading, &[H1, AfterRule]),
        layout(Evidence::Heading, &[H1]),
        // docusaurus-plugin-llms.
        layout(Fair, &[H2, AfterRule]),
        layout(Fair, &[H2]),
    ]
};
