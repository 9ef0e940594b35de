//! URL parsing and joining beside the `url` crate, on the links of the indexes.

use std::hint::black_box;

use llms_txt::Url;
use llms_txt_peers::{inputs, timing};

fn main() {
    let files = inputs::classes().into_iter().flat_map(|(_, files)| files);
    let docs: Vec<_> = files
        .filter_map(|file| llms_txt::parse_lenient(file).ok())
        .collect();
    let links: Vec<_> = docs
        .iter()
        .flat_map(|doc| doc.entries())
        .map(|entry| entry.url())
        .collect();
    let urls: Vec<_> = links
        .iter()
        .filter_map(|link| Url::parse(link).ok())
        .collect();
    let paths: Vec<_> = urls.iter().map(|url| &url.path()[1..]).collect();
    let parents: Vec<_> = paths.iter().map(|path| format!("../{path}")).collect();
    let parents = parents.iter().map(String::as_str).collect();
    let base = "https://example.com/docs/v2/llms.txt";
    let (our_base, their_base) = (Url::parse(base).unwrap(), url::Url::parse(base).unwrap());
    println!("{} links      ours ns  url ns  ratio", links.len());
    for (name, texts, joins) in [
        ("parse", &links, false),
        ("join as listed", &links, true),
        ("join a path", &paths, true),
        ("join ../path", &parents, true),
    ] {
        let ours = |text| {
            if joins {
                our_base.join(text)
            } else {
                Url::parse(text)
            }
        };
        let theirs = |text| {
            if joins {
                their_base.join(text)
            } else {
                url::Url::parse(text)
            }
        };
        let [ours, theirs] = timing::race([
            &mut || texts.iter().for_each(|text| drop(black_box(ours(text)))),
            &mut || texts.iter().for_each(|text| drop(black_box(theirs(text)))),
        ])
        .map(|seconds| seconds * 1e9 / texts.len() as f64);
        println!("{name:16} {ours:7.0} {theirs:7.0} {:5.1}x", theirs / ours);
    }
}
