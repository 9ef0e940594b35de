//! Splitting loses nothing, written pages are read back, and an answer fits its budget. Form feeds
//! part the pages.

#![no_main]

#[path = "../../tests/full/laws.rs"]
mod laws;

libfuzzer_sys::fuzz_target!(|text: &str| {
    laws::splitting_loses_nothing(text);
    let pages: Vec<_> = text.splitn(6, '\u{C}').collect();
    laws::markdown_is_read_back_as_the_same_pages(&pages);
    laws::an_answer_fits_its_budget(&pages, pages[0], text.len() % 257);
});
