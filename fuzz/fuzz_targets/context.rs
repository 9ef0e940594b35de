//! No index or page forges a document, breaks the XML or passes the budget. A form feed parts the
//! index from the page.

#![no_main]

use llms_txt_fuzz::web_laws;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (index, page) = text.split_once('\u{C}').unwrap_or(("# T", text));
    web_laws::output_cannot_be_forged(index, page, text.len() % 257);
});
