//! Editing an index: the exact text of common edits, and the law that holds for any.

#[path = "support/data.rs"]
mod data;

use llms_txt::edit::{Changes, EditError, Place};
use llms_txt::write::Entry;
use llms_txt::{EntryForm, FileEntry, LlmsTxt, parse_lenient};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

fn new() -> Entry {
    Entry::new("N", "n").notes("new")
}

/// The text after `change`, which gets the entries too.
fn edited(text: &str, change: impl for<'a> Fn(&mut Changes<'a>, &[FileEntry<'a>])) -> String {
    let doc = parse_lenient(text).unwrap();
    let mut changes = Changes::new(&doc);
    change(&mut changes, &doc.entries().collect::<Vec<_>>());
    changes.apply().unwrap().source().to_owned()
}

#[test]
fn a_new_entry_looks_like_its_neighbours() {
    for (before, after) in [
        (
            "* [A](a)\r\n* [B](b)\r\n",
            "* [A](a)\r\n* [N](n): new\r\n* [B](b)\r\n",
        ),
        ("  +   [A](a)", "  +   [A](a)\n  +   [N](n): new"),
        ("9) [A](a)\n", "9) [A](a)\n10) [N](n): new\n"),
        (
            "- [A](a)\n\n- [B](b)\n",
            "- [A](a)\n\n- [N](n): new\n\n- [B](b)\n",
        ),
        (
            "- [A](a): x\n  y\n  - z\n\nEnd\n",
            "- [A](a): x\n  y\n  - z\n- [N](n): new\n\nEnd\n",
        ),
        (
            "https://a.example\nEnd\n",
            "https://a.example\n- [N](n): new\n\nEnd\n",
        ),
    ] {
        let text = edited(&format!("# T\n## S\n{before}"), |changes, entries| {
            changes.add(Place::after(entries[0]), new())
        });
        assert_eq!(text, format!("# T\n## S\n{after}"));
    }
}

#[test]
fn a_removed_entry_leaves_no_gap() {
    for (before, after) in [
        ("- [A](a): x\n  y\n- [B](b)\n", "- [B](b)\n"),
        ("- [A](a)\n\n- [B](b)\n", "- [B](b)\n"),
        ("- [A][a]\n\n[a]: /a\n", "[a]: /a\n"),
        ("<!-- c --> - [A](a)\nEnd", "<!-- c -->"),
        ("### [A](a)\nAbout it.\n", "### A\nAbout it.\n"),
        ("Text\n- [A](a)\n---\n", "Text\n\n---\n"),
    ] {
        let text = edited(&format!("# T\n## S\n\n{before}"), |changes, entries| {
            changes.remove(entries[0])
        });
        assert_eq!(text, format!("# T\n## S\n\n{after}"));
    }
}

#[test]
fn a_change_keeps_the_parts_that_are_the_same() {
    let text = "# T\n## S\n- New: **[*A* &amp; B](a)** — some *notes*\n";
    for (entry, line) in [
        (
            Entry::new("*A* & B", "b c").notes("some *notes*"),
            "**[*A* &amp; B](<b c>)** — some *notes*",
        ),
        (
            Entry::new("*A* & B", "a").notes("x*"),
            "**[*A* &amp; B](a)** — x\\*",
        ),
        (Entry::new("C]", "a"), "**[C\\]](a)**"),
    ] {
        let changed = edited(text, |changes, entries| {
            changes.change(entries[0], entry.clone())
        });
        assert_eq!(changed, format!("# T\n## S\n- New: {line}\n"));
    }
}

#[test]
fn a_change_of_url_leaves_a_shared_definition_alone() {
    let text = edited(
        "# T\n## S\n- [A][x]\n- [B][x]\n\n[x]: /x\n",
        |changes, entries| changes.change(entries[0], Entry::new("A", "/a")),
    );
    assert_eq!(text, "# T\n## S\n- [A](/a)\n- [B][x]\n\n[x]: /x\n");
}

#[test]
fn a_new_section_follows_the_file() {
    for (before, after) in [
        ("# T", "# T\n\n## X\n\n- [N](n): new"),
        (
            "# T\n## Optional\n* [A](a)\n",
            "# T\n\n## X\n\n* [N](n): new\n\n## Optional\n* [A](a)\n",
        ),
        (
            "# T\n\nS\n---\n- [A](a)\n",
            "# T\n\nS\n---\n- [A](a)\n\nX\n---\n\n- [N](n): new\n",
        ),
        (
            "# T\n- [A](a)\n",
            "# T\n\n## Docs\n\n- [A](a)\n\n## X\n\n- [N](n): new\n",
        ),
        (
            "```\n# T\n```\n",
            "```\n# T\n\n## X\n\n- [N](n): new\n```\n",
        ),
    ] {
        let text = edited(before, |changes, _| {
            let section = changes.add_section("X");
            changes.add(section, new());
        });
        assert_eq!(text, after);
    }
}

#[test]
fn title_and_summary_are_set_added_and_removed() {
    for (before, summary, after) in [
        (
            "#  T  #\r\n> a\r\nb\r\n",
            "x\ny",
            "#  C \\#  #\r\n> x\r\n> y\r\n",
        ),
        ("\u{FEFF}## S\n", "x", "\u{FEFF}# C \\#\n\n> x\n\n## S\n"),
        ("T\n===\n\n> a\n\nText\n", "", "C \\#\n===\n\nText\n"),
        ("# T\n> a\n\n> Details\n", "", "# C \\#\n>\n\n> Details\n"),
    ] {
        let text = edited(before, |changes, _| {
            changes.set_title("C #");
            changes.set_summary(summary);
        });
        assert_eq!(text, after);
    }
}

#[test]
fn what_cannot_be_written_is_refused() {
    let doc = parse_lenient("# T\n- [Detail](d)\n## S\n- [A](a)\n").unwrap();
    let (other, entry) = (doc.clone(), doc.entries().next().unwrap());
    let mut all = [(); 4].map(|()| Changes::new(&doc));
    all[0].set_title(" ");
    all[1].change(entry, Entry::new("A", ""));
    all[2].remove(other.entries().next().unwrap());
    all[3].remove(entry);
    let errors = all.map(|changes| changes.edits().unwrap_err());
    use EditError::*;
    assert_eq!(
        errors,
        [EmptyTitle, EmptyUrl("A".into()), OtherDocument, Misread]
    );
}

/// What to do, to which entry, where, and with what text.
type Step = (u8, usize, usize, String);

type Reading = (String, String, String);

/// A document as plain values, which the steps change without the library's help.
#[derive(Debug, PartialEq)]
struct Model {
    title: Option<String>,
    summary: Option<String>,
    sections: Vec<(Option<String>, Vec<Reading>)>,
}

fn reading(entry: FileEntry<'_>) -> Reading {
    (
        entry.name().into(),
        entry.url().into(),
        entry.notes().unwrap_or_default().into(),
    )
}

fn model(doc: &LlmsTxt) -> Model {
    let sections = doc.all_sections();
    Model {
        title: doc.title().map(str::to_owned),
        summary: doc.summary().map(str::to_owned),
        sections: sections
            .map(|it| {
                (
                    it.name().map(str::to_owned),
                    it.entries().map(reading).collect(),
                )
            })
            .collect(),
    }
}

/// Makes the steps on `doc` and on its model, and compares the two.
fn edits_read_as_the_model(doc: &LlmsTxt, steps: &[Step]) -> Result<(), EditError> {
    let (entries, sections): (Vec<_>, Vec<_>) =
        (doc.entries().collect(), doc.all_sections().collect());
    let (mut changes, mut expected) = (Changes::new(doc), model(doc));
    // For each entry: what is put above it, itself, and what is put below it.
    let mut slots: Vec<[Vec<Reading>; 3]> = entries
        .iter()
        .map(|&it| [vec![], vec![reading(it)], vec![]])
        .collect();
    let (mut ends, mut added) = (vec![vec![]; sections.len()], Vec::new());
    let (mut touched, mut header) = (Vec::new(), false);
    // A section's name changes with a link in its heading.
    let is_plain = |at: usize| {
        entries[at].span().start != entries[at].section().span().start
            || entries[at].form() != EntryForm::Heading
    };
    let indent = |at: usize| {
        doc.source()[..entries[at].span().start]
            .rsplit(['\n', '\r'])
            .next()
            .unwrap()
            .len()
    };
    for (kind, which, at, text) in steps {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (name, url) = (format!("{text}n"), format!("{text}u"));
        let (entry, mut value) = (
            Entry::new(&name, &url).notes(&text),
            (name.clone(), url, text.clone()),
        );
        let old = which
            .checked_rem(entries.len())
            .filter(|&it| is_plain(it) && !touched.contains(&it));
        match (kind, old) {
            (0, _) => {
                changes.set_title(&name);
                (expected.title, header) = (Some(name), true);
                continue;
            }
            (1, _) if expected.title.is_some() => {
                changes.set_summary(&text);
                (expected.summary, header) = (Some(text).filter(|it| !it.is_empty()), true);
                continue;
            }
            (2 | 3, Some(old)) => {
                touched.push(old);
                slots[old][1] = if *kind == 2 { vec![] } else { vec![value] };
                if *kind == 2 {
                    changes.remove(entries[old])
                } else {
                    changes.change(entries[old], entry)
                }
                continue;
            }
            (4, Some(old)) => {
                touched.push(old);
                value = slots[old][1].remove(0);
            }
            _ => {}
        }
        let near = (at / 4)
            .checked_rem(entries.len())
            .filter(|&it| is_plain(it));
        let has_none_nested = |it: usize| {
            it + 1 == entries.len() || indent(it + 1) == 0 || indent(it + 1) == indent(it)
        };
        let (place, slot) = match (at % 4, near) {
            (0, Some(near)) => (Place::before(entries[near]), &mut slots[near][0]),
            (1, Some(near)) if has_none_nested(near) => {
                (Place::after(entries[near]), &mut slots[near][2])
            }
            (2, _) if !sections.is_empty() => {
                let section = at / 4 % sections.len();
                (Place::end_of(sections[section]), &mut ends[section])
            }
            _ => {
                added.push((Some(name.clone()), vec![]));
                (changes.add_section(&name), &mut added.last_mut().unwrap().1)
            }
        };
        slot.push(value);
        match (kind, old) {
            (4, Some(old)) => changes.move_to(entries[old], place),
            _ => changes.add(place, entry),
        }
    }
    let mut slots = slots.into_iter();
    for ((_, listed), end) in expected.sections.iter_mut().zip(ends) {
        *listed = slots
            .by_ref()
            .take(listed.len())
            .flatten()
            .flatten()
            .chain(end)
            .collect();
    }
    let at = sections.len() - usize::from(sections.last().is_some_and(|it| it.is_optional()));
    expected.sections.splice(at..at, added);
    expected
        .sections
        .retain(|(name, listed)| name.is_some() || !listed.is_empty());
    if expected
        .sections
        .iter()
        .skip(1)
        .any(|(_, listed)| !listed.is_empty())
    {
        expected.sections[0].0.get_or_insert("Docs".into());
    }

    let (edits, result) = (changes.edits()?, changes.apply()?);
    assert_eq!(model(&result), expected, "{}", result.source());
    let (source, mut text, mut copied) = (doc.source(), String::new(), 0);
    let first_section = doc
        .details_span()
        .map(|it| it.start)
        .or(entries.first().map(|it| it.span().start));
    for edit in &edits {
        text.extend([&source[copied..edit.span.start], &edit.text]);
        copied = edit.span.end;
        // Besides white space, an edit takes away only what a step named.
        for (at, character) in source[edit.span.clone()].char_indices() {
            let at = edit.span.start + at;
            let is_named = touched.iter().any(|&it| entries[it].span().contains(&at))
                || header
                    && (first_section.is_none_or(|it| at < it)
                        || doc.title_span().is_some_and(|it| {
                            at + 8 >= it.start && at < doc.summary_span().unwrap_or(it).end + 8
                        }));
            assert!(
                is_named
                    || character.is_whitespace()
                    || character == '\u{FEFF}'
                    || character == '\u{200B}',
                "{edit:?}"
            );
        }
    }
    assert_eq!(text + &source[copied..], result.source());
    Ok(())
}

fn joined(pieces: &'static [&str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..most).prop_map(|it| it.concat())
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    const TEXT: &[&str] = &[
        "a", " ", "[", "]", "(", ")", "`", "*", "\\", "&amp;", "<", "#", "-", ":", "é", "1.",
    ];
    prop::collection::vec((0..7u8, 0..9999usize, 0..9999usize, joined(TEXT, 5)), 1..7)
}

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })
}

/// Lines of real files, each of which reads the same whatever is edited around it.
const LINES: &[&str] = &[
    "\n",
    "\n",
    "\r\n",
    "\n## S\n",
    "\n## Optional\n",
    "### H\n",
    "\nText.\n\n",
    "- [a](b)\n",
    "- [a](b): c\r\n",
    "* [a](b) - c\n  d\n",
    "  - [a](b)\n",
    "1. [a](b)\n",
    "- L: **[a](b)** c\n",
    "- [a][r]\n",
    "\n[a](b) c\n\n",
    "- L: https://a.example - c\n",
    "\nhttps://a.example\n",
    "\n### [a](b)\n",
    "\n```\n- [x](y)\n```\n",
    "<!-- c -->\n",
    "\n---\n",
    "- plain\n",
    "\n> q\n\n",
];

#[test]
fn ordinary_files_take_any_edits() {
    const HEADS: &[&str] = &[
        "# T\n",
        "\u{FEFF}# T\r\n\r\n> S\r\nlazy\r\n\r\nDetails\r\n",
        "---\nk: v\n---\nT\n===\n> S\n",
    ];
    let last = prop::sample::select(&["", "\n- [z](z)"][..]);
    let cases = (
        prop::sample::select(HEADS),
        joined(LINES, 12),
        last,
        steps(),
    );
    let law = |(head, lines, last, steps): (&str, String, &str, Vec<Step>)| {
        let doc = parse_lenient(format!("{head}\n## A\n{lines}\n[r]: /r\n{last}")).unwrap();
        prop_assert_eq!(
            edits_read_as_the_model(&doc, &steps),
            Ok(()),
            "{}",
            doc.source()
        );
        Ok(())
    };
    runner(2000).run(&cases, law).unwrap();
}

#[test]
fn any_text_is_edited_rightly_or_not_at_all() {
    const PIECES: &[&str] = &[
        "\n",
        "\n",
        "\n\n",
        "\r",
        " ",
        "    ",
        "\t",
        "\u{FEFF}",
        "# T\n",
        "## S\n",
        "#",
        "\n- ",
        "\n1. ",
        "•",
        "> ",
        "[a](b)",
        "\n- [a](b): c\n",
        "https://a.example/b",
        "[",
        "]",
        "(",
        ")",
        "<!--",
        "-->",
        "`",
        "```",
        "---",
        "===",
        "|",
        "*",
        "\\",
        ": ",
        "é",
    ];
    let made = std::cell::Cell::new(0);
    let law = |(text, steps): (String, Vec<Step>)| {
        let result = edits_read_as_the_model(&parse_lenient(text).unwrap(), &steps);
        prop_assert!(matches!(result, Ok(()) | Err(EditError::Misread)));
        made.set(made.get() + usize::from(result.is_ok()));
        Ok(())
    };
    runner(3000)
        .run(&(joined(PIECES, 24), steps()), law)
        .unwrap();
    assert!(made.get() > 2700, "only {} were made", made.get());
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn published_files_take_any_edits() {
    let mut count = 0;
    for file in std::fs::read_dir(data::data("corpus/index")).unwrap() {
        let path = file.unwrap().path();
        let text = String::from_utf8(std::fs::read(&path).unwrap());
        let Some(doc) = text.ok().and_then(|text| llms_txt::parse(text).ok()) else {
            continue;
        };
        let law = |steps: Vec<Step>| {
            prop_assert_eq!(edits_read_as_the_model(&doc, &steps), Ok(()));
            Ok(())
        };
        let result = runner(8).run(&steps(), law);
        assert!(result.is_ok(), "{}: {result:?}", path.display());
        count += 1;
    }
    assert!(count > 100);
}
