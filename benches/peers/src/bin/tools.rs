//! The pure tools beside pulldown-cmark. Each time includes parsing.

use std::hint::black_box;

use llms_txt::{LlmsTxt, editor, lint, parse_lenient, write};
use llms_txt_peers::{inputs, timing};
use pulldown_cmark::Parser;

fn events(text: &str) {
    Parser::new(text).for_each(|event| drop(black_box(event)));
}

fn html(text: &str) {
    let mut page = String::with_capacity(text.len() * 3 / 2);
    pulldown_cmark::html::push_html(&mut page, Parser::new(text));
    black_box(page);
}

fn rebuild(doc: &LlmsTxt) {
    let builder = doc
        .all_sections()
        .fold(write::Builder::new("Title"), |builder, section| {
            let entries = section.entries().map(|it| {
                write::Entry::new(it.name(), it.url()).notes(it.notes().unwrap_or_default())
            });
            builder.section(section.name().unwrap_or_default(), entries)
        });
    black_box(builder.build().expect("entries with URLs"));
}

type Row = (&'static str, fn(&LlmsTxt), &'static str, fn(&str));

const ROWS: [Row; 7] = [
    (
        "lint",
        |doc| drop(black_box(lint::lint(doc))),
        "events",
        events,
    ),
    (
        "format",
        |doc| drop(black_box(write::format(doc))),
        "events",
        events,
    ),
    (
        "preview",
        |doc| drop(black_box(write::preview(doc))),
        "HTML",
        html,
    ),
    (
        "links",
        |doc| _ = black_box(doc.links().count()),
        "events",
        events,
    ),
    (
        "outline",
        |doc| {
            drop(black_box((
                editor::outline(doc),
                editor::LineIndex::new(doc.source(), editor::Encoding::Utf16),
            )))
        },
        "events",
        events,
    ),
    (
        "json",
        |doc| drop(black_box(write::json(doc).to_string())),
        "HTML",
        html,
    ),
    ("builder", rebuild, "HTML", html),
];

fn main() {
    let only = std::env::args().nth(1);
    let classes = inputs::classes();
    for (name, ours, peer_name, peer) in ROWS
        .into_iter()
        .filter(|row| only.as_deref().is_none_or(|only| only == row.0))
    {
        print!("{name:8} against {peer_name:6}");
        for (class, files) in &classes {
            let [ours, peer] = timing::race([
                &mut || {
                    files.iter().for_each(|file| {
                        ours(&parse_lenient(&**file).expect("a file under the limit"))
                    })
                },
                &mut || files.iter().for_each(|file| peer(file)),
            ]);
            let megabytes = files.iter().map(String::len).sum::<usize>() as f64 / 1e6;
            print!(
                " | {class}: {:5.0} MB/s {:5.2}x",
                megabytes / ours,
                peer / ours
            );
        }
        println!();
    }
}
