//! HTML to Markdown beside `htmd`, on each folder of pages that is named as an argument.

use std::hint::black_box;
use std::{env, fs};

use llms_txt::{Url, expand::html_to_markdown};
use llms_txt_peers::timing::race;

/// Pages are taken in the order of their names until there is this much.
const SAMPLE: usize = 3_000_000;

fn main() {
    let base = Url::parse("https://example.com/docs/page.html").unwrap();
    let peer = htmd::HtmlToMarkdown::builder()
        .skip_tags(vec!["script", "style"])
        .build();
    for folder in env::args().skip(1) {
        let entries = fs::read_dir(&folder).unwrap();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension == "html")
        });
        paths.sort();
        let mut bytes = 0;
        let pages = paths.iter().map(|path| fs::read_to_string(path).unwrap());
        let pages: Vec<_> = pages
            .take_while(|page| {
                bytes += page.len();
                bytes <= SAMPLE
            })
            .collect();
        let [ours, theirs] = race([
            &mut || {
                pages
                    .iter()
                    .for_each(|page| drop(black_box(html_to_markdown(page, Some(&base)))))
            },
            &mut || {
                pages
                    .iter()
                    .for_each(|page| drop(black_box(peer.convert(page))))
            },
        ]);
        let megabytes = pages.iter().map(String::len).sum::<usize>() as f64 / 1e6;
        println!(
            "{folder}: {} pages, {:.0} MB/s, htmd {:.0} MB/s, {:.1}x",
            pages.len(),
            megabytes / ours,
            megabytes / theirs,
            theirs / ours,
        );
    }
}
