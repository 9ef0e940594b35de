//! The laws, on generated input.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::laws;
use crate::scratch::scratch;

const MARKUP: &[&str] = &[
    "\n",
    "\n\n",
    "\r",
    " ",
    "    ",
    "a",
    "é",
    "\u{1}",
    "\u{FFFF}",
    "# ",
    "\n## ",
    "\n- ",
    "> ",
    "\n- [",
    "](x)",
    "[a]: ",
    "![",
    "<",
    "</",
    ">",
    "/",
    "doc",
    "docs",
    "project",
    "<doc>",
    "</doc>",
    "&",
    "&lt;",
    "&#10;",
    "]]>",
    "\"",
    "'",
    "`",
    "```",
    "<!--",
    "-->",
    "<pre>",
    "<img src=",
    "](data:image/png,A)",
    "data:image/",
];
const HEADER: &[&str] = &[
    "<",
    ">",
    ",",
    ";",
    "=",
    "\"",
    "\\",
    " ",
    "é",
    "rel",
    "</a/llms.txt>",
    "<//10.0.0.1/llms.txt>",
    "; rel=describedby",
];
const PATH: &[&str] = &[
    "/", "\\", ".", "..", "../", "%2e", "%2f", "%5c", "%25", "\t", "in/", "d/", "a", "a.md", "?",
    ":", "https:",
];

fn made_of(pieces: &'static [&str], most: usize) -> impl Strategy<Value = String> {
    vec(proptest::sample::select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn machines(seed in vec(any::<u8>(), 1..64), order in vec(any::<u8>(), 8), same_origin: bool) {
        laws::machines_keep_their_rules(&seed, &order, same_origin);
    }

    #[test]
    fn output(source in made_of(MARKUP, 30), page in made_of(MARKUP, 40), max_tokens in 0..200usize) {
        laws::output_cannot_be_forged(&source, &page, max_tokens);
    }

    #[test]
    fn link_header(header in made_of(HEADER, 20)) {
        laws::link_header_is_contained(&header);
    }

    #[test]
    fn folder(path in made_of(PATH, 5)) {
        static ROOT: LazyLock<std::path::PathBuf> = LazyLock::new(|| {
            scratch("folder-law", &[("a.md", "outside"), ("in/a.md", "inside"), ("in/d/a.md", "inside")])
        });
        laws::folder_is_not_left(&ROOT.join("in"), &format!("{path}a.md"));
    }
}
