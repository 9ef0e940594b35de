//! Fixes remove their findings, and safe ones keep the meaning.

#![no_main]

use llms_txt_fuzz::laws;

libfuzzer_sys::fuzz_target!(|text: &str| {
    laws::fixes_mend(text, 4);
});
