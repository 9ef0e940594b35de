//! The laws, on generated input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::laws;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n\n", "\r", "\r\n", " ", "    ", "kite ", "é", "凧", "\u{FEFF}", "\u{A0}", "#", "\n# A\n",
    "\n## B\n", "\n# C (/c)\n", "Source: /a\n", "URL: /b\n", "title: T\n", "---\n", "***\n", "=====\n",
    "```", "```js\n", "````\n", "~~~\n", "> ", "- ", "<page>", "</page>", "<doc title=\"", "\">", "</doc>",
    "<!-- lines: 1 -->\n", "<!-- lines: 0 -->\n", "<!-- a.md -->\n", "<!--", "=== a.md ===\n", "<SYSTEM>",
    "file: a.md\nmeta: {", "}", "import A from 'a'\n", "export const a = {", "`",
];

fn text(most: usize) -> impl Strategy<Value = String> {
    vec(prop::sample::select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn splitting_loses_nothing(text in text(60)) {
        laws::splitting_loses_nothing(&text);
    }

    #[test]
    fn markdown_is_read_back_as_the_same_pages(pages in vec(text(10), 6)) {
        laws::markdown_is_read_back_as_the_same_pages(&pages.iter().map(String::as_str).collect::<Vec<_>>());
    }

    #[test]
    fn an_answer_fits_its_budget(one in text(300), other in text(40), max_tokens in 0..300_usize) {
        laws::an_answer_fits_its_budget(&[&one, &other], "kites 凧", max_tokens);
    }
}
