//! The tools agree with pulldown-cmark on what is code, and leave it alone.

use std::ops::Range;

use llms_txt::expand::Expansion;
use llms_txt::fetch::{self, Options, Request, Response};
use llms_txt::index::Index;
use llms_txt::lint::{self, Code, Config};
use llms_txt::{Url, parse_lenient, write};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// Indentation, bullets and quote markers. A line starts with up to three of them.
const PREFIXES: [&str; 16] = [
    "", "", "", "", "", " ", "  ", "  ", "    ", "    ", "\t", "> ", ">", "- ", "* ", "1. ",
];

/// What the parser, a rule, the formatter, the cleaner or the link rewriter would act on.
const LINES: [&str; 26] = [
    "",
    "",
    "",
    "",
    "",
    "text",
    "text",
    "```",
    "```",
    "~~~",
    "```sh",
    "````",
    "---",
    "## Docs",
    "###  Deep ##",
    "mirror: https://example.com/m",
    "[x](javascript:alert) - y",
    "[x](relative.md) - y",
    "a [x](https://example.com/open",
    "a `[x](javascript:alert) ![i](data:image/png,x) <a href=\"r.md\">`",
    "![i](data:image/png,x) <img src=\"i.png\"> z",
    "[label]: relative.md",
    "<!-- comment -->",
    "<pre>",
    "</pre>",
    "| a | [x](relative.md) |",
];

/// Markdown below a title and a section's heading. Each four bytes of `choices` give a line.
pub fn markdown(choices: &[u8]) -> String {
    let mut text = String::from("# Title\n\n## Section\n\n");
    for &[line, outer, middle, inner] in choices.as_chunks().0 {
        // Half of the lines have only one prefix.
        let count = [1, 1, 2, 3][usize::from(outer) / PREFIXES.len() % 4];
        for prefix in &[outer, middle, inner][..count] {
            text.push_str(PREFIXES[usize::from(*prefix) % PREFIXES.len()]);
        }
        text.extend([LINES[usize::from(line) % LINES.len()], "\n"]);
    }
    text
}

/// The span and the text of each code block, code span and `<pre>` block.
fn code(text: &str) -> Vec<(Range<usize>, String)> {
    let (mut all, mut is_inside) = (Vec::new(), false);
    for (event, span) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(tag @ (Tag::CodeBlock(_) | Tag::HtmlBlock)) => {
                is_inside = tag != Tag::HtmlBlock || text[span.clone()].trim().starts_with("<pre>");
                all.extend(is_inside.then(|| (span, String::new())));
            }
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock) => is_inside = false,
            Event::Text(part) | Event::Html(part) if is_inside => {
                all.last_mut().unwrap().1.push_str(&part);
            }
            Event::Code(part) => all.push((span, part.into_string())),
            _ => {}
        }
    }
    all
}

/// Whether `text` uses a leniency that the grammar page names. It is judged by pulldown-cmark's
/// reading alone, so a fault of this crate cannot excuse itself.
fn is_lenient(text: &str, is_index: bool) -> bool {
    let is_item = |line: &str| {
        let line = line.trim_start();
        ["-", "*", "1."].contains(&line.split(' ').next().unwrap_or_default())
    };
    let is_fence = |line: &str| line.contains("```") || line.contains("~~~");
    // Against the spec, pulldown-cmark lets a `>` after a tab continue a quote.
    if text.contains("\t>") {
        return true;
    }
    // A definition ends its paragraph.
    let mut below_definitions = text.split("[label]: relative.md\n").skip(1);
    if below_definitions.any(|rest| rest.trim_start_matches('>').starts_with([' ', '\t'])) {
        return true;
    }
    // So the line below a quoted definition does not go on with the quote.
    let is_quoted_definition = |line: &str| line.contains('>') && line.contains("[label]:");
    let mut pairs = text.lines().zip(text.lines().skip(1));
    if pairs.any(|(line, below)| is_quoted_definition(line) && below.starts_with(|c| c != '>')) {
        return true;
    }
    // Two columns nest an item even under a wider bullet.
    let mut from_wide_bullet = text.lines().skip_while(|line| !line.starts_with("1. "));
    let is_two_in = |line: &str| line.len() - line.trim_start_matches(' ').len() == 2;
    if is_index && from_wide_bullet.any(|line| is_two_in(line) && is_item(line)) {
        return true;
    }
    let mut depth = 0;
    Parser::new(text).into_offset_iter().any(|(event, span)| {
        let source = text[span.clone()].trim_end();
        let has_fence_below = is_fence(&text[span.end..]);
        match event {
            Event::Start(Tag::BlockQuote(_)) => depth += 1,
            Event::End(TagEnd::BlockQuote(_)) => depth -= 1,
            // An indented item is an item, and an indented fence is a fence.
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                return (is_index && depth == 0 && source.lines().any(is_item))
                    || (depth == 0 && is_fence(source) && has_fence_below);
            }
            Event::Start(Tag::Item) if is_index && depth == 0 => {
                let mut inside = Parser::new(text)
                    .into_offset_iter()
                    .filter(|it| it.1.start >= span.start);
                let padded =
                    inside.find(|it| it.0 == Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)));
                // After a tab, pulldown-cmark starts the item's span at the line end above it.
                let before = |code: Range<usize>| text[span.start..code.start].trim_start();
                return padded.is_some_and(|(_, code)| !before(code).contains('\n'));
            }
            // A fence that is not closed is text, or is closed outside its list item.
            Event::Start(Tag::CodeBlock(_)) => {
                let lines = Parser::new(text).into_offset_iter().filter(|(event, at)| {
                    matches!(event, Event::Text(_)) && span.contains(&at.start)
                });
                let opener_end = span.start + source.find('\n').unwrap_or(source.len());
                let code_end = lines.last().map_or(opener_end, |(_, at)| at.end);
                let is_closed = is_fence(&text[code_end..span.end]);
                return depth == 0 && !is_closed && (is_index || has_fence_below);
            }
            // HTML is text, but for a closed `<pre>` and a comment.
            Event::Start(Tag::HtmlBlock) if source.trim_start().starts_with("<pre>") => {
                return is_index && !source.ends_with("</pre>");
            }
            Event::Start(Tag::HtmlBlock) => {
                let before = text[..span.start].rsplit('\n').next().unwrap_or_default();
                return !source.trim_start().starts_with("<!--") || !before.trim().is_empty();
            }
            // These end a paragraph even where CommonMark goes on with it.
            Event::SoftBreak | Event::HardBreak => {
                let line = text[span.end..].lines().next().unwrap_or_default();
                let line = line.trim_start_matches(['>', ' ', '\t']);
                let is_row = text[..span.start].ends_with('|') || line.starts_with('|');
                let is_definition = is_index && line.starts_with("[label]:");
                return is_fence(line)
                    || line.starts_with("<!--")
                    || is_item(line)
                    || is_row
                    || is_definition;
            }
            _ => {}
        }
        false
    })
}

/// Each line of code in `before` is a line of code in `after`, in the same order.
fn assert_keeps_code(before: &str, after: &str) {
    let (old, new) = (code(before), code(after));
    let mut kept = new.iter().flat_map(|(_, code)| code.lines());
    for line in old.iter().flat_map(|(_, code)| code.lines()) {
        let is_kept = line.trim().is_empty() || kept.any(|it| it.trim() == line.trim());
        assert!(is_kept, "{before:?} became {after:?}");
    }
}

/// In an index, code holds no entry, link or finding, and neither `format` nor `fix` changes it.
/// Tells whether `text` had code and no leniency, so that something was checked.
pub fn index_keeps_code(text: &str) -> bool {
    let spans = code(text);
    if spans.is_empty() || is_lenient(text, true) {
        return false;
    }
    let doc = parse_lenient(text).unwrap();
    let is_code = |at: usize| spans.iter().any(|(span, _)| span.contains(&at));
    for link in doc.links() {
        assert!(!is_code(link.url_span().start), "{link:?} in {text:?}");
    }
    for finding in lint::lint(&doc) {
        // That rule is about where a block stands, whatever it holds.
        let is_allowed = finding.code() == Code::ProseInSection;
        assert!(
            is_allowed || !is_code(finding.span().start),
            "{finding:?} in {text:?}"
        );
    }
    let fixed = lint::fix(doc.clone(), &Config::new());
    for changed in [&write::format(&doc), fixed.source()] {
        // A new bullet can put a line where the two readers differ on purpose.
        if !is_lenient(changed, true) {
            assert_keeps_code(text, changed);
        }
    }
    true
}

/// Cleaning a page and making its links absolute change none of its code. Tells likewise whether
/// something was checked.
pub fn page_keeps_code(text: &str) -> bool {
    if code(text).is_empty() || is_lenient(text, false) {
        return false;
    }
    let url = Url::parse("https://example.com/llms.txt").unwrap();
    let index = Index::new(parse_lenient("# T\n## S\n- [A](a.md)").unwrap()).at(&url);
    let expansion = Expansion::new(&index, &Options::new()).source_urls(true);
    let context = fetch::run_serial(expansion, &|_: &Request| Ok(Response::new(200, text)));
    let changed = &context.documents().next().expect(text).text;
    assert_keeps_code(text, changed);
    true
}

#[test]
fn code_is_left_alone() {
    let mut state = 1u64;
    let mut next = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 40) as u8
    };
    let (mut indexes, mut pages) = (0, 0);
    for case in 0..10_000 {
        let choices: Vec<u8> = (0..4 * (1 + case % 8)).map(|_| next()).collect();
        let text = markdown(&choices);
        indexes += usize::from(index_keeps_code(&text));
        pages += usize::from(page_keeps_code(&text));
    }
    println!("checked {indexes} indexes and {pages} pages");
    assert!(indexes > 1500 && pages > 4500, "too few cases were checked");
}
