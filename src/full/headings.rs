//! Finds the pages of a file that has only H1s to go by. Some H1s start no page: the file's title,
//! a section's name, and a title that is written twice.

use super::choose::Start;
use super::layout::RULED_H1;
use super::{lines, verdict};

/// A page's title, its description and the title again fit in this many bytes.
const MAX_REPEAT_DISTANCE: usize = 400;

/// The starts of the pages. `places` are the H1s that fit `layout`, and `h1s` are all of them.
pub(super) fn starts(
    text: &str,
    layout: usize,
    mut places: Vec<usize>,
    h1s: &[usize],
) -> Vec<Start> {
    if layout == RULED_H1 {
        // No rule stands before the file's title, and there may be none before the first page.
        let unruled = h1s.partition_point(|&at| at < places[0]);
        let has_title = unruled > 1 && is_header(text, h1s);
        places.splice(
            ..0,
            h1s[..unruled.min(1 + usize::from(has_title))]
                .iter()
                .copied(),
        );
        // Nor is there one between the name of the first section and its first page.
        let has_section = h1s.len() > 2 && is_section(text, h1s, 1);
        places.extend(has_section.then(|| h1s[2]));
        places.sort_unstable();
        places.dedup();
    }
    let has_header = is_header(text, &places);
    let names_sections = (0..places.len().min(2)).any(|index| is_section(text, &places, index));
    let mut starts: Vec<Start> = Vec::new();
    let mut section = None;
    for (index, &at) in places.iter().enumerate().skip(has_header.into()) {
        let repeats = |last: &Start| {
            let above = part(text, &places, index - 1);
            last.marker == places[index - 1]
                && above.title == part(text, &places, index).title
                && above.body.len() < MAX_REPEAT_DISTANCE
                && (above.body.is_empty() || text.len() > places.len() * MAX_REPEAT_DISTANCE)
        };
        if names_sections && is_section(text, &places, index) {
            // The first section's name stays in the header.
            section = section.or(starts.last().map(|_| at));
        } else if !starts.last().is_some_and(repeats) {
            let from = section.take().unwrap_or(at);
            starts.push(Start { from, marker: at });
        }
    }
    starts
}

/// An H1 and what follows it, up to the next of `places`.
struct Part<'a> {
    title: &'a str,
    body: &'a str,
}

fn part<'a>(text: &'a str, places: &[usize], index: usize) -> Part<'a> {
    let end = places.get(index + 1).copied().unwrap_or(text.len());
    let (_, title, next) = lines::heading(text, places[index]).unwrap_or((1, "", end));
    let body = &text[next..end];
    let body = lines::trim(lines::before_rule(body).unwrap_or(body));
    Part { title, body }
}

/// Whether an H1 with another text follows this one at once.
fn is_section(text: &str, places: &[usize], index: usize) -> bool {
    let this = part(text, places, index);
    this.body.is_empty()
        && index + 1 < places.len()
        && part(text, places, index + 1).title != this.title
}

/// Whether the first of `places` is the title of the file, and not of a page.
fn is_header(text: &str, places: &[usize]) -> bool {
    if places.len() < 2 || text[..places[0]].contains("<SYSTEM>") {
        return false;
    }
    let (first, second) = (part(text, places, 0), part(text, places, 1));
    let is_doubled = |index| part(text, places, index).title == part(text, places, index + 1).title;
    if places.len() > 3 && is_doubled(0) && is_doubled(2) {
        return false;
    }
    let title = first.title.to_lowercase();
    let names_file = [
        "llms",
        "full doc",
        "complete doc",
        "full text",
        "full content",
    ];
    let is_brief = !first.body.contains("\n#") && !first.body.contains("```");
    let has_summary = first.body.starts_with('>') && !second.body.starts_with('>');
    let is_small = first.body.len() * 16 * places.len() < text.len();
    names_file.iter().any(|words| title.contains(words))
        || first.body.lines().count() > 5 && verdict::is_mostly_links(first.body)
        || is_brief && (has_summary || is_small || is_section(text, places, 1))
}
