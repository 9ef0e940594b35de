//! How much of a manual's text survives conversion, as read by two other parsers.
//!
//! Each argument is a folder of pages. `scraper` finds the text of every `<pre>` and `<p>` in a
//! page's main content, and pulldown-cmark reads the Markdown. Only letters and digits count.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use llms_txt::expand::html_to_markdown;
use pulldown_cmark::{Event, Options, Parser};
use scraper::{Html, Selector};

/// The main content is the first of these that a page has. The second is Django's.
const MAIN: [&str; 3] = ["main, [role=main]", "#yui-main", "body"];
/// A block that is not in the output whole is looked for in runs of this many letters.
const RUN: usize = 20;

fn pages(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            pages(&path, found);
        } else if path.extension().is_some_and(|end| end == "html") {
            found.push(path);
        }
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| letter.is_alphanumeric())
}

fn converted(html: &str) -> String {
    let markdown = html_to_markdown(html, None);
    let mut text = String::new();
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        if let Event::Text(piece) | Event::Code(piece) = event {
            text.extend(letters(&piece));
        }
    }
    text
}

/// How many letters of `block` are missing from `output`. The search starts at `from`, where the
/// last block was found.
fn missing(block: &[char], output: &str, from: &mut usize) -> usize {
    if let Some(at) = output[*from..].find(&String::from_iter(block)) {
        *from += at;
        return 0;
    }
    let is_lost = |run: &&[char]| !output.contains(&String::from_iter(*run));
    block.chunks(RUN).filter(is_lost).map(<[char]>::len).sum()
}

fn main() {
    let main = MAIN.map(|selector| Selector::parse(selector).unwrap());
    // A page without a main element still marks its footer.
    let blocks = Selector::parse("p:not(body > footer *), pre").unwrap();
    let mut is_enough = true;
    for folder in env::args().skip(1) {
        let (mut paths, mut losses, mut total) = (Vec::new(), Vec::new(), 0);
        pages(Path::new(&folder), &mut paths);
        for path in &paths {
            let html = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
            let (page, output, mut from) = (Html::parse_document(&html), converted(&html), 0);
            let content = main.iter().find_map(|main| page.select(main).next());
            for block in content.iter().flat_map(|content| content.select(&blocks)) {
                let text: String = block.text().collect();
                let block: Vec<_> = letters(&text).collect();
                total += block.len();
                let lost = missing(&block, &output, &mut from);
                losses.extend((lost > 0).then_some((lost, path, text)));
            }
        }
        let lost: usize = losses.iter().map(|(lost, ..)| lost).sum();
        let kept = 100.0 - 100.0 * lost as f64 / total as f64;
        println!(
            "{folder}: {} pages, {kept:.3}% of {total} letters kept",
            paths.len()
        );
        losses.sort_by(|a, b| b.cmp(a));
        for (lost, path, text) in losses.iter().step_by(losses.len() / 12 + 1) {
            let words: Vec<_> = text.split_whitespace().take(12).collect();
            println!(
                "  {lost} in {}: {}",
                path.file_name().unwrap().display(),
                words.join(" ")
            );
        }
        is_enough &= kept >= 99.9;
    }
    process::exit(i32::from(!is_enough));
}
