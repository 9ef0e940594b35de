//! What the builder writes reads back, here and in pulldown-cmark. `§` parts the input.

#![no_main]

use llms_txt_fuzz::{commonmark_links, laws};
use pulldown_cmark::{Event, Parser};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut given = text.split('§');
    let parts =
        ["Title", "", "", "Docs", "name", "url", ""].map(|usual| given.next().unwrap_or(usual));
    let Some(doc) = laws::built_text_reads_back(parts) else {
        return;
    };
    // CommonMark replaces NUL.
    if !text.contains('\0') {
        let links = commonmark_links(doc.source());
        for entry in doc.entries() {
            let link = (entry.link_span().start, entry.url().to_owned());
            assert!(links.contains(&link), "{:?}", doc.source());
        }
        // A renderer shows the name as it was given, but for its code spans.
        let entry = doc.entries().next().expect("an entry");
        let shown: String = Parser::new(&doc.source()[entry.link_span()])
            .filter_map(|event| match event {
                Event::Text(text) => Some(text.into_string()),
                _ => None,
            })
            .collect();
        assert!(
            shown == entry.name() || entry.name().contains('`'),
            "{:?}",
            doc.source()
        );
    }
});
