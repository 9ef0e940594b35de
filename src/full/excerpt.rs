//! Writes some of a page's passages as one text.

use std::collections::BTreeSet;

use super::{Passage, lines};

/// What stands for text that is left out.
pub(crate) const GAP: &str = "[...]";

/// The text of the passages at `chosen`, which are rising positions within one page.
pub(crate) fn excerpt(passages: &[Passage<'_>], chosen: &[usize]) -> String {
    let mut parts = Vec::new();
    for run in chosen.chunk_by(|&one, &next| one + 1 == next) {
        let (first, last) = (run[0], run[run.len() - 1]);
        let mut text = String::new();
        if is_first(passages, first) {
            text.push_str(passages[first].text());
        } else {
            parts.push(GAP.to_owned());
            parts.extend(path(&passages[first]));
            let body = passages[first].body();
            match passages[first].cut_code() {
                [Some(code), _] => text.extend([&code.opening(), "\n", body]),
                _ => text.push_str(body),
            }
        }
        text.extend(run[1..].iter().map(|&index| passages[index].text()));
        let mut text = lines::trim(&text).to_owned();
        if let [_, Some(code)] = passages[last].cut_code() {
            text.extend(["\n", &code.closing()]);
        }
        parts.extend(Some(text).filter(|text| !text.is_empty()));
    }
    if chosen
        .last()
        .is_some_and(|last| !is_first(passages, last + 1))
    {
        parts.push(GAP.to_owned());
    }
    parts.join("\n\n")
}

/// About how many bytes the passage at `index` adds to the excerpt of those already `chosen`.
pub(crate) fn added_bytes(
    passages: &[Passage<'_>],
    index: usize,
    chosen: &BTreeSet<usize>,
) -> usize {
    let opening = |passage: &Passage<'_>| {
        let path = passage
            .headings_upward()
            .filter(|&it| it != passage.title());
        let fences = passage.cut_code().into_iter().flatten();
        GAP.len()
            + 8
            + path
                .map(|it| it.len() + 3)
                .chain(fences.map(|it| it.size()))
                .sum::<usize>()
    };
    let passage = &passages[index];
    let goes_on = is_first(passages, index) || chosen.contains(&(index - 1));
    let leads_on = !is_first(passages, index + 1) && chosen.contains(&(index + 1));
    // A passage that leads on to a chosen one takes over the gap and heading before that.
    match goes_on || leads_on {
        true => passage.text().len(),
        false => opening(passage) + passage.body().len(),
    }
}

/// Whether `index` is where a page starts, or is past the last page.
fn is_first(passages: &[Passage<'_>], index: usize) -> bool {
    index == 0
        || passages
            .get(index)
            .is_none_or(|it| it.page() != passages[index - 1].page())
}

/// One heading that names all those above `passage`, except for the page's title.
fn path(passage: &Passage<'_>) -> Option<String> {
    let mut headings = passage.headings();
    headings.retain(|&heading| heading != passage.title());
    let marks = "#".repeat(passage.level()?.max(2).into());
    (!headings.is_empty()).then(|| format!("{marks} {}", headings.join(" > ")))
}
