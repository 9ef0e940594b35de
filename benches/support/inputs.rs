//! The indexes to time, in three size classes.

use std::fmt::Write;

/// The name of each class, and the size that its files stay under.
const CLASSES: [(&str, usize); 3] = [
    ("under 4 KiB", 4 << 10),
    ("4 to 64 KiB", 64 << 10),
    ("larger", usize::MAX),
];

/// The `.txt` files of the folder in `LLMS_TXT_INDEXES`, or generated ones if it is not set.
pub fn classes() -> Vec<(&'static str, Vec<String>)> {
    let mut files: Vec<String> = match std::env::var_os("LLMS_TXT_INDEXES") {
        Some(folder) => {
            let listing = std::fs::read_dir(folder).expect("LLMS_TXT_INDEXES names a folder");
            let mut paths: Vec<_> = listing
                .map(|entry| entry.expect("a readable folder").path())
                .collect();
            paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
            paths.sort();
            paths
                .iter()
                .map(|path| std::fs::read_to_string(path).expect("a UTF-8 file"))
                .collect()
        }
        None => (0..240)
            .map(|seed| generate(seed, [12, 12, 12, 100, 100, 2000][seed as usize % 6]))
            .collect(),
    };
    let classes = CLASSES.map(|(name, limit)| {
        (
            name,
            files
                .extract_if(.., |file| file.len() < limit)
                .collect::<Vec<_>>(),
        )
    });
    classes
        .into_iter()
        .filter(|(_, files)| !files.is_empty())
        .collect()
}

/// An index with so many entries, of varied lengths, with some prose, escapes and wrapped notes.
pub fn generate(seed: u64, entries: usize) -> String {
    const WORDS: [&str; 12] = [
        "kite",
        "line",
        "bridle",
        "wind",
        "sail",
        "of",
        "the",
        "launching",
        "spar",
        "tail",
        "reel",
        "a",
    ];
    let mut state = seed;
    let mut below = move |limit: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let mut words = |most: usize, glue: &str| {
        let count = 1 + below(most);
        (0..count)
            .map(|_| WORDS[below(WORDS.len())])
            .collect::<Vec<_>>()
            .join(glue)
    };
    let mut text = format!(
        "# {}\n\n> {}\n\n{}.\n",
        words(3, " "),
        words(30, " "),
        words(60, " ")
    );
    for number in 0..entries {
        if number % 25 == 0 {
            let _ = write!(text, "\n## {} {number}\n\n", words(3, " "));
        }
        let _ = write!(
            text,
            "- [{}](https://example.com/{}/{number}.md)",
            words(8, " "),
            words(6, "-")
        );
        let _ = match words(20, " ").len() % 20 {
            0 => writeln!(text, ": {} &amp; {}", words(10, " "), words(10, " ")),
            1 => writeln!(text, ": {}\n  {}", words(14, " "), words(14, " ")),
            2..6 => writeln!(text),
            _ => writeln!(text, ": {}", words(28, " ")),
        };
    }
    text
}

/// Parses `text` and reads each entry's name, URL and notes.
pub fn parse_and_read(text: &str) {
    let doc = llms_txt::parse_lenient(text).expect("a file under the limit");
    for entry in doc.entries() {
        std::hint::black_box((entry.name(), entry.url(), entry.notes()));
    }
}
