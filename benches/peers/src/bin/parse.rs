//! Parsing beside pulldown-cmark, a plain line parser and a bare newline scan.

use std::hint::black_box;

use llms_txt_peers::{inputs, timing};

fn main() {
    println!("class        ours MB/s  pulldown-cmark   plain parser   memchr scan");
    for (class, files) in inputs::classes() {
        let each = |work: fn(&str)| files.iter().for_each(|file| work(black_box(file)));
        let [ours, peers @ ..] = timing::race([
            &mut || each(inputs::parse_and_read),
            &mut || {
                each(|file| {
                    pulldown_cmark::Parser::new(file).for_each(|event| drop(black_box(event)))
                })
            },
            &mut || each(|file| drop(black_box(plain(file)))),
            &mut || {
                each(|file| {
                    memchr::memchr_iter(b'\n', file.as_bytes()).for_each(|at| _ = black_box(at))
                })
            },
        ]);
        let megabytes = files.iter().map(String::len).sum::<usize>() as f64 / 1e6;
        let peers = peers.map(|peer| format!("{:7.0} {:5.2}x", megabytes / peer, peer / ours));
        println!("{class:12} {:9.0}  {}", megabytes / ours, peers.join(" "));
    }
}

type Entry = (String, String, Option<String>);

/// What one would write in ten minutes: the title, and `- [name](url): notes` under each H2.
fn plain(text: &str) -> (String, Vec<(String, Vec<Entry>)>) {
    let mut title = String::new();
    let mut sections: Vec<(String, Vec<Entry>)> = Vec::new();
    for line in text.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix("## ") {
            sections.push((name.to_owned(), Vec::new()));
        } else if let Some(name) = line.strip_prefix("# ") {
            title = name.to_owned();
        } else if let Some((name, rest)) = line
            .strip_prefix("- [")
            .and_then(|rest| rest.split_once("]("))
            && let Some((url, rest)) = rest.split_once(')')
            && let Some((_, entries)) = sections.last_mut()
        {
            let notes = rest.strip_prefix(':').map(|notes| notes.trim().to_owned());
            entries.push((name.to_owned(), url.to_owned(), notes));
        }
    }
    (title, sections)
}
