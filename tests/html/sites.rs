//! Compares each built page of a small manual with its Markdown source.

use std::fs;
use std::path::Path;

use llms_txt::html::to_markdown;

use super::data::data;

const PAGES: [&str; 6] = [
    "index",
    "api",
    "v1.2",
    "guide/install",
    "guide/größe",
    "guide/advanced/tuning",
];

/// What the three themes put around a page's content.
const NAVIGATION: [&str; 10] = [
    "Skip to",
    "Search",
    "Previous",
    "[Next",
    "On this page",
    "Table of contents",
    "Back to top",
    "Made with",
    "Section titled",
    "¶",
];

/// The text of a line of Markdown, without its markup, white space and links' destinations.
fn letters(line: &str) -> String {
    let mut pieces = line.split("](");
    let first = pieces.next();
    let rest = pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, rest)| rest));
    let text = first.into_iter().chain(rest).flat_map(str::chars);
    text.filter(|character| character.is_alphanumeric())
        .collect()
}

/// What the output must hold, in order: each line of code exactly, and the letters of all other
/// text, sentence by sentence and cell by cell.
fn expected(source: &str) -> Vec<(bool, String)> {
    let (mut pieces, mut fence) = (Vec::new(), None);
    for whole in source.lines() {
        let line = whole.trim_start();
        let quoted = || line.split('"').nth(1).unwrap_or_default();
        if let Some(info) = line.strip_prefix("```") {
            // A directive's lines are instructions, unless it is a code block.
            let is_code = !info.starts_with('{') || info.starts_with("{code-block}");
            fence = fence.xor(Some((whole.len() - line.len(), is_code)));
        } else if let Some((indent, is_code)) = fence {
            if is_code && !line.is_empty() && !line.starts_with(':') {
                pieces.push((true, whole[indent..].to_owned()));
            }
        } else {
            let text = match line.split(' ').next().unwrap_or_default() {
                "title:" | "===" | "!!!" | "???" | "<TabItem" | "<LinkCard" => quoted(),
                "description:" | "import" | ":class:" | ":::" => "",
                _ if line.starts_with(":::") => line.split_once(['}', '[']).unwrap_or_default().1,
                _ => line
                    .split_once("]: ")
                    .map_or(line, |(_, footnote)| footnote),
            };
            let text = text.replace("[^tail]", ".").replace("[x]", "");
            let untagged = text.split('<').enumerate().map(|(at, piece)| match at {
                0 => piece,
                _ => piece.split_once('>').map_or(piece, |(_, rest)| rest),
            });
            let text: String = untagged.collect();
            let parts = text.split(". ").flat_map(|sentence| sentence.split(" | "));
            pieces.extend(parts.map(|part| (false, letters(part))));
        }
    }
    pieces
}

fn read(folder: &Path, names: &[String]) -> String {
    let mut found = names
        .iter()
        .filter_map(|name| fs::read_to_string(folder.join(name)).ok());
    found.next().unwrap_or_else(|| panic!("no {names:?}"))
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn a_built_page_has_its_source_in_order_and_no_navigation() {
    let mut checked = 0;
    for site in ["mkdocs", "sphinx", "starlight"] {
        let folder = data("corpus/sites").join(site);
        for page in PAGES {
            let source = read(
                &folder,
                &["md", "mdx"].map(|end| format!("source/{page}.{end}")),
            );
            let slug = page.replace('.', "");
            let built = [
                format!("{page}.html"),
                format!("{page}/index.html"),
                format!("{slug}/index.html"),
            ];
            let markdown = to_markdown(&read(&folder.join("built"), &built), None);
            let lines: Vec<_> = markdown.lines().collect();
            // The line in which the last piece was found, and how many of its letters are used up.
            let (mut line, mut used) = (0, 0);
            for (is_code, piece) in expected(&source)
                .iter()
                .filter(|(_, piece)| !piece.is_empty())
            {
                loop {
                    let text = lines
                        .get(line)
                        .unwrap_or_else(|| panic!("{site}/{page}: no {piece:?} in\n{markdown}"));
                    let text = if *is_code {
                        text.to_string()
                    } else {
                        letters(text)
                    };
                    if let Some(at) = text.get(used..).and_then(|rest| rest.find(piece)) {
                        used += at + piece.len();
                        break;
                    }
                    (line, used) = (line + 1, 0);
                }
                checked += 1;
            }
            let mut unwanted = NAVIGATION.to_vec();
            // The home page may list the others, and the others name the site only in their menus.
            unwanted.extend((page != "index").then_some("Kite Docs"));
            unwanted.extend((page != "index" && page != "v1.2").then_some("Release 1.2"));
            for words in unwanted {
                assert!(
                    !markdown.contains(words),
                    "{site}/{page}: {words:?} in\n{markdown}"
                );
            }
        }
    }
    println!("{checked} lines, cells and sentences");
    assert!(checked > 200);
}
