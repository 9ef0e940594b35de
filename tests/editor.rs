//! Positions, the outline and the part at an offset.

use llms_txt::editor::{Encoding, LineIndex, Part, Position, Symbol, outline, part_at};

const TEXT: &str = "Notice\n# T\n> S\n\nD\n## A\n- [1](a)\n### H\n- [](b)\n\nProse\n##\n";

#[test]
fn places_that_do_not_exist_are_clamped() {
    let index = LineIndex::new("a🪁\r\nb", Encoding::Utf16);
    let position = |line, column| Position { line, column };
    assert_eq!(
        [3, 6, 99].map(|offset| index.position(offset)),
        [position(0, 1), position(0, 3), position(1, 1)]
    );
    assert_eq!(
        [position(0, 2), position(0, usize::MAX), position(9, 0)].map(|it| index.offset(it)),
        [1, 5, 8]
    );
}

#[test]
fn the_outline_nests_entries_under_their_headings() {
    fn show(symbols: &[Symbol<'_>]) -> String {
        symbols
            .iter()
            .map(|it| format!("{:?} {} ({})", it.kind, it.name, show(&it.children)))
            .collect::<Vec<_>>()
            .join(", ")
    }
    let doc = llms_txt::parse(TEXT).unwrap();
    assert_eq!(
        show(&outline(&doc)),
        "Title T (), Section A (Entry 1 (), Subheading H (Entry b ())), Section ## ()"
    );
}

#[test]
fn each_offset_has_its_innermost_part() {
    let doc = llms_txt::parse(TEXT).unwrap();
    let name = |text| match part_at(&doc, TEXT.find(text).unwrap()) {
        Some(Part::Entry(entry)) => entry.url().to_owned(),
        Some(Part::Section(section)) => section.name().unwrap().to_owned(),
        other => format!("{other:?}"),
    };
    let names = ["Notice", "T", "S", "D", "## A", "\n### H", "(b)", "Prose"].map(name);
    assert_eq!(
        names,
        [
            "None",
            "Some(Title)",
            "Some(Summary)",
            "Some(Details)",
            "A",
            "a",
            "b",
            "A"
        ]
    );
}
