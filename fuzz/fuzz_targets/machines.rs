//! Under any responses in any order, the machines end, keep their limits, ask for nothing that is
//! denied, and give the same result.

#![no_main]

use llms_txt_fuzz::web_laws;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((order, seed)) = bytes.split_first_chunk::<8>() {
        web_laws::machines_keep_their_rules(seed, order, order[0] >= 0xC0);
    }
});
