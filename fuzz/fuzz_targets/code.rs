//! Whatever pulldown-cmark takes for code is never linted, formatted, cleaned or relinked.

#![no_main]

use llms_txt_fuzz::code;

libfuzzer_sys::fuzz_target!(|choices: &[u8]| {
    let text = code::markdown(&choices[..choices.len().min(64)]);
    code::index_keeps_code(&text);
    code::page_keeps_code(&text);
});
