//! The laws of the parser and the pure tools, on generated text and on published files.

#[path = "../support/data.rs"]
mod data;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

mod laws;

const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "    ",
    "\t",
    "\u{A0}",
    "\u{FEFF}",
    "# T\n",
    "## S\n",
    "\n### H\n",
    "#",
    "##",
    "Optional",
    "\n- ",
    "\n* ",
    "\n1. ",
    "•",
    "-",
    "> ",
    "[a](b)",
    "[a](http://b.example)",
    "\n- [a](b): c\n",
    "https://a.example/b",
    "[",
    "]",
    "(",
    ")",
    "](",
    "![",
    "<",
    ">",
    "<!--",
    "-->",
    "`",
    "```",
    "~~~",
    "---",
    "===",
    "|",
    "*",
    "**",
    "_",
    "\\",
    "&amp;",
    "&#10;",
    "&",
    ":",
    ": ",
    "：",
    "—",
    "\"",
    ".",
    "word",
    "é",
    "🪁",
    "key:",
    "javascript:",
    "<script>",
    "<pre>",
    "[r]",
    "\n[r]: /r\n",
    "\n---\n",
    "URL: ",
    "[a](https:/b.example\\c)",
];

/// Text made of the pieces that mean something to the parser.
fn markdown(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

fn text() -> impl Strategy<Value = String> {
    prop_oneof![8 => markdown(40), 8 => markdown(24).prop_map(|rest| format!("# T\n## S\n{rest}")), 1 => any::<String>()]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spans_are_sound(text in text()) {
        laws::spans_are_sound(&text);
    }

    #[test]
    fn saving_changes_nothing(text in text()) {
        laws::saving_changes_nothing(&text);
    }

    /// The parser reads ahead in windows, whose edges must not matter.
    #[test]
    fn position_in_the_file_changes_nothing(text in markdown(24), padding in 1900..2200usize) {
        let read = |padding: usize| {
            let doc = llms_txt::parse(format!("# T\n{}\n## S\n{text}", "x".repeat(padding))).unwrap();
            format!("{:?}", doc.all_sections().collect::<Vec<_>>())
        };
        prop_assert_eq!(read(padding), read(1));
    }

    #[test]
    fn preview_is_inert(text in text()) {
        laws::preview_is_inert(&text);
    }

    #[test]
    fn format_keeps_meaning(text in text()) {
        laws::format_keeps_meaning(&text);
    }

    #[test]
    fn fixes_mend(text in text()) {
        laws::fixes_mend(&text, 8);
    }

    #[test]
    fn built_text_reads_back(parts in prop::array::uniform7(markdown(8))) {
        laws::built_text_reads_back(parts.each_ref().map(String::as_str));
    }
}

#[test]
fn positions_round_trip() {
    for text in [
        "",
        "\n",
        "a\r\nb\rc\n\n",
        &"é🪁a".repeat(100),
        &"\u{FEFF}三🪁\r\n".repeat(60),
    ] {
        laws::positions_round_trip(text);
    }
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn published_files_keep_the_laws() {
    let corpus = data::data("corpus");
    let files = ["index", "full"]
        .into_iter()
        .flat_map(|folder| corpus.join(folder).read_dir().unwrap());
    let texts: Vec<_> = files
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    assert!(!texts.is_empty());
    texts.iter().for_each(|text| assert_laws(text));
}

/// The fuzzers found each of these to break a law.
#[test]
fn awkward_texts_keep_the_laws() {
    for text in [
        "# T\n> \n> a",
        "#T\n<!--\n> a",
        "[{\n\n]\n=",
        "a\n===\n\n# T\n#b\n---\n",
        "a\n\nT\n=\n#b\n---\n",
        "# T\n[a](b): c\n===\u{FEFF}",
        "# T\n-     > [a](b)",
        "# T\n[a](b)\n#\u{B}",
        "# T\n•~~~ [\na](b)",
        "~~~~\nT\n=\n\t~~~~",
        "#a[\nb](/c) d",
        "a\\](/b\n=",
        "- [a] b](c d)",
        "- [a](b\n [c](/d](/e)",
        "T\n=\n- [a\n#](/b",
        "<!--\n- [a](b c--)",
        "```\n#a\nUser-agent: *\n```",
        "- http://a](/b [c](/d",
        "[a](/b)#\n=",
        "<!---->[a](b)",
        "[a](/b)\\\nc](\n=",
        "## [a](b c)",
        "* [a](<b [c](/d",
        "http://https://a",
        "a [b [c](/d e](/f)",
        "- [a](b) --  ",
        "a [b [c](d) e](/f",
        "- `[a] b```](c)",
        "[a](b](c) -\"d\") e",
        "- a\nb: http://c\nd\n=",
        "- [a](b c \"d\"\u{A0})",
    ] {
        assert_laws(text);
    }
}

fn assert_laws(text: &str) {
    laws::spans_are_sound(text);
    laws::preview_is_inert(text);
    laws::format_keeps_meaning(text);
    laws::fixes_mend(text, 2);
}
