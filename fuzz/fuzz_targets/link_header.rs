//! No `Link` header leads discovery astray, and a quoted value is never read as a link.

#![no_main]

use llms_txt_fuzz::web_laws;

libfuzzer_sys::fuzz_target!(|header: &str| web_laws::link_header_is_contained(header));
