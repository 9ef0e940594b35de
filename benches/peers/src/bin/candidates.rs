//! `find_candidates` on an index of 10,000 entries, beside parsing that index and beside resolving
//! each of its URLs, which is what the short path for plain references saves.

use std::hint::black_box;

use llms_txt::{Url, find_candidates, parse};
use llms_txt_peers::timing::race;

const SITE: &str = "https://docs.example.com";

fn main() {
    let page = "/reference/topic-50/page-5000";
    let notes = ": What this page explains, in a sentence of the usual length.";
    for (case, origin, directory, notes, page) in [
        ("absolute URLs", SITE, "reference", notes, page),
        ("absolute URLs, no notes", SITE, "reference", "", page),
        ("relative URLs", "", "reference", notes, page),
        (
            "paths that are not ASCII",
            SITE,
            "参考",
            notes,
            "/参考/topic-50/page-5000",
        ),
        ("no entry matches", SITE, "reference", notes, "/blog/news"),
        (
            "every entry matches",
            SITE,
            "reference",
            notes,
            "/reference",
        ),
    ] {
        let entry = |n| {
            format!(
                "- [Page {n}]({origin}/{directory}/topic-{}/page-{n}.md){notes}\n",
                n / 100
            )
        };
        let text = format!(
            "# Site\n\n## Docs\n\n{}",
            (0..10_000).map(entry).collect::<String>()
        );
        let (doc, page) = (parse(text.as_str()).unwrap(), format!("{SITE}{page}"));
        let base = Url::parse(SITE).unwrap();
        let resolve = |entry: llms_txt::FileEntry<'_>| drop(black_box(base.join(entry.url())));
        let [resolving, finding, parsing] = race([
            &mut || doc.entries().for_each(resolve),
            &mut || drop(black_box(find_candidates(&page, Some(&doc)))),
            &mut || drop(black_box(parse(text.as_str()))),
        ]);
        println!(
            "{case}: {:.0} µs, {:.2} of the time to parse; with parsing, {:.2} of the time to parse and resolve",
            finding * 1e6,
            finding / parsing,
            (finding + parsing) / (resolving + parsing)
        );
    }
}
