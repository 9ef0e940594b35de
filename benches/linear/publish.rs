//! Editing an index, and generating one.

use std::hint::black_box;

use llms_txt::edit::{Changes, Place};
use llms_txt::generate::Generator;
use llms_txt::write::Entry;
use llms_txt::{Url, parse};

use crate::{case, repeat, series};

pub fn run() {
    for (shape, unit) in [
        ("plain entries", "- [a](b): c\n"),
        ("loose entries", "- [a](b)\n\n"),
        ("a section each", "## S\n- [a](b)\n"),
        (
            "nested entries",
            "- [a](b)\n  - [a](b)\n    - [a](b)\n      text\n",
        ),
    ] {
        case(
            "edit",
            shape,
            |size| format!("# T\n## S\n{}", repeat(unit, size)),
            edit_all,
        );
    }
    let many = |page: fn(usize) -> String| move |size| series(size, |number| page(number) + "\0");
    for (shape, page) in [
        (
            "small pages",
            (|n: usize| {
                format!(
                    "g{}/{n}.html <title>{n} | Site</title><h1>{n}</h1><p>Page {n}.",
                    n % 9
                )
            }) as fn(usize) -> String,
        ),
        ("a folder each", |n| {
            format!("{n}/a/b.md # Same\n\nPage {n}.")
        }),
        ("one chain", |n| {
            format!(
                "{n}.html <link rel=next href={}.html><h1>{n}</h1>",
                n.wrapping_sub(1)
            )
        }),
        ("copies", |n| {
            format!("{n}.html <h1>Same</h1><p>The same text.")
        }),
        ("menus", |n| {
            format!(
                "{n}.html <nav><a href=#></a><a href={}></a><a href=0></a></nav><h1>{n}</h1>",
                n / 2
            )
        }),
    ] {
        case("generate", shape, many(page), generate);
    }
    for (shape, start, unit) in [
        ("a long menu", "index.html <nav>", "<a href=a>a</a>"),
        ("many menus", "index.html ", "<ul><li><a href=a>a</a></ul>"),
        ("a long title", "a.html <h1>A</h1><title>", "a - "),
        ("long front matter", "a.md ---\ntitle: \"\"\"\n", "a\\u\n"),
        ("open links", "index.md ", "- [a]("),
        ("definitions", "a.md ", "[a]: b\n\n[a] [b]\n\n"),
    ] {
        case(
            "generate",
            shape,
            |size| format!("{start}{}\n---\n\0a/b.md B", repeat(unit, size)),
            generate,
        );
    }
}

/// Moves every second entry to the top, and changes the rest and adds one after each.
fn edit_all(text: &str) {
    let doc = parse(text).unwrap();
    let (mut changes, top) = (
        Changes::new(&doc),
        Place::before(doc.entries().next().unwrap()),
    );
    for (number, entry) in doc.entries().enumerate() {
        if number % 2 == 0 {
            changes.change(entry, Entry::new("x", "y"));
            changes.add(Place::after(entry), Entry::new("x", "z"));
        } else {
            changes.move_to(entry, top);
        }
    }
    black_box(changes.edits().unwrap());
}

/// `pages` holds each page as its path, a space and its text, with a NUL between pages.
fn generate(pages: &str) {
    let generator = Generator::new(&Url::parse("https://example.com/").unwrap());
    let pages = pages.split('\0').filter_map(|page| page.split_once(' '));
    let site = generator.twins(true).full_text(true).pages(pages);
    let old = parse("# T\n## S\n- [A](g1/1.html)\n- [B](gone.html)\n").unwrap();
    black_box((
        site.index().unwrap(),
        site.full_text(),
        site.update(&old).unwrap(),
    ));
}
