//! Where pulldown-cmark reads a link in an item, the parser reads the same.

#![no_main]

use llms_txt::lint::{Code, lint};
use llms_txt_fuzz::commonmark_links;

/// The differences that the grammar states: reference names beyond HTML 4's, rarer kinds of raw
/// HTML, email autolinks, definitions in an item, and the limits on nesting.
fn is_known_difference(line: &str) -> bool {
    let is_rare_name = |rest: &str| {
        rest.split_once(';')
            .is_some_and(|(name, _)| !name.starts_with('#') && name != "amp")
    };
    line.contains(|c: char| c.is_control() && c != '\t')
        || line.split('&').skip(1).any(is_rare_name)
        // pulldown-cmark takes a title that touches the `>` of a URL, against the spec.
        || [">(", ">\"", ">'"].iter().any(|it| line.contains(it))
        // It also takes an escaped `[` for the start of a label.
        || line.contains("]\\[")
        || line.contains("]:")
        || line.contains("<?")
        || line.split("<!").skip(1).any(|rest| !rest.starts_with("--"))
        || (line.contains('<') && line.contains('@'))
        || (line.matches('<').count() > 1 && line.contains('='))
        || line.matches(['[', '(']).count() > 30
}

const DEFINITIONS: &str = "\n[a]: one.md\n[A b]: <two.md> 'Title'\n";

libfuzzer_sys::fuzz_target!(|line: &str| {
    if is_known_difference(line) {
        return;
    }
    // The first item takes the parser's short path, if it can; the second never does. The third
    // may hold reference links.
    for (start, end) in [("- [", ""), ("- x [", ""), ("- [", DEFINITIONS)] {
        let text = format!("# T\n\n{start}{line}\n{end}");
        let doc = llms_txt::parse(&*text).unwrap();
        let expected = commonmark_links(&text)
            .into_iter()
            .find(|(_, url)| !url.is_empty());
        let entry = doc
            .entries()
            .next()
            .filter(|entry| text[entry.link_span()].starts_with('['));
        let read = entry.map(|entry| (entry.link_span().start, entry.url().to_owned()));
        if read != expected {
            // Only a tolerated link may come first, and the linter names it.
            let span = entry
                .unwrap_or_else(|| panic!("no entry in {text:?}"))
                .link_span();
            let is_named = lint(&doc)
                .iter()
                .any(|it| it.code() == Code::MalformedLink && it.span() == span);
            assert!(
                is_named && expected.is_none_or(|(start, _)| start >= span.end),
                "{text:?}: {read:?}"
            );
        }
    }
});
