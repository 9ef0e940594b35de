//! Scores the extracted content against Mozilla Readability's test pages, word by word.

use std::collections::HashMap;
use std::fs;

use llms_txt::html::to_markdown;

use super::data;

/// `text` without each stretch from `open` to `close`.
fn without(text: &str, open: &str, close: char) -> String {
    let mut pieces = text.split(open);
    let first = pieces.next();
    let rest = pieces.map(|piece| piece.split_once(close).map_or(piece, |(_, rest)| rest));
    first.into_iter().chain(rest).collect::<Vec<_>>().join(" ")
}

fn words(text: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    let words = text.split(|character: char| !character.is_alphanumeric());
    for word in words.filter(|word| !word.is_empty()) {
        *counts.entry(word.to_lowercase()).or_default() += 1;
    }
    counts
}

fn recall_and_precision(html: &str, expected: &str) -> (f64, f64) {
    let expected = ["&amp;", "&lt;", "&gt;", "&quot;", "&nbsp;"]
        .iter()
        .fold(without(expected, "<", '>'), |text, name| {
            text.replace(name, " ")
        });
    let expected = words(&expected);
    let markdown = to_markdown(html, None)
        .replace("\\)", " ")
        .replace("<br>", " ");
    let found = words(&without(&markdown, "](", ')'));
    let shared = expected
        .iter()
        .map(|(word, &count)| count.min(*found.get(word).unwrap_or(&0)));
    let shared = shared.sum::<usize>() as f64;
    let share = |of: &HashMap<_, usize>| shared / of.values().sum::<usize>().max(1) as f64;
    (share(&expected), share(&found))
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn the_main_content_is_kept_and_little_else() {
    let (mut recall, mut precision, mut pages) = (0.0, 0.0, 0.0);
    for entry in fs::read_dir(data::data("corpus/html")).unwrap() {
        let path = entry.unwrap().path();
        let Ok(expected) = fs::read_to_string(path.with_extension("expected.html")) else {
            continue;
        };
        let html = fs::read_to_string(&path).unwrap();
        if html.len() > 20_000 {
            let score = recall_and_precision(&html, &expected);
            println!("{score:.3?} {}", path.file_name().unwrap().display());
            (recall, precision, pages) = (recall + score.0, precision + score.1, pages + 1.0);
        }
    }
    let (recall, precision) = (recall / pages, precision / pages);
    println!("{pages} pages: recall {recall:.3}, precision {precision:.3}");
    assert!(recall > 0.985 && precision > 0.92);
}
