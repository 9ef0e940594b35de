//! The formatter is idempotent and keeps the meaning.

#![no_main]

use llms_txt_fuzz::laws;

libfuzzer_sys::fuzz_target!(|text: &str| {
    laws::format_keeps_meaning(text);
});
