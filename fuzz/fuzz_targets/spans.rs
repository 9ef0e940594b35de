//! The parser's spans, the editor's helpers and the preview.

#![no_main]

use llms_txt_fuzz::laws;

libfuzzer_sys::fuzz_target!(|text: &str| {
    laws::spans_are_sound(text);
    laws::saving_changes_nothing(text);
    laws::preview_is_inert(text);
    if text.len() < 300 {
        laws::positions_round_trip(text);
    }
});
