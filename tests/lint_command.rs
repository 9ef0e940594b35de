//! What `lint` and `fmt` refuse, and how `lint` reports and fails.

#![cfg(feature = "cli")]

use std::fs;

#[path = "../src/collection/json.rs"]
mod json;
#[path = "support/run.rs"]
mod run;
#[path = "support/scratch.rs"]
mod scratch;

use json::Json;
use run::run_in;
use scratch::scratch;

const HEAD: &str = "# Kites\n\n> Plans and advice for flying.\n\n## Docs\n\n";

#[test]
fn what_is_no_index_is_refused_under_any_name() {
    let page = |name| {
        format!("# {name}\nSource: https://example.com/{name}\n\nTie the line to the spar.\n\n")
    };
    let (one, two) = (page("Knots"), page("Knots") + &page("Sails"));
    let files = [
        ("llms.txt", &*two),
        ("llms-full.txt", &one),
        ("site.yml", "# Site\nurl: https://example.com/\n"),
    ];
    let root = scratch("no-index", &files);
    for (name, text) in files {
        for command in ["fmt", "fmt --check", "lint --fix"] {
            let ran = run_in(&root, &format!("{command} {name}"));
            assert!(
                ran.code == 1 && ran.err.contains("only an index is rewritten"),
                "{}",
                ran.err
            );
            assert_eq!(fs::read_to_string(root.join(name)).unwrap(), text);
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_is_a_finding() {
    let root = scratch("unreadable", &[("folder/other", "")]);
    fs::write(root.join("latin"), b"# T\n> caf\xE9").unwrap();
    let ran = run_in(&root, "lint latin missing folder --format json");
    let found = Json::parse(&ran.out).unwrap();
    let found: Vec<_> = found
        .into_iter()
        .map(|it| {
            ["file", "code", "severity"].map(|key| it[key].text().unwrap().replace('\\', "/"))
        })
        .collect();
    assert_eq!(
        found,
        ["latin", "missing", "folder/llms.txt"].map(|file| [file, "unreadable-file", "error"])
    );
    assert!(ran.code == 1 && ran.out.contains(r#""line": 2, "column": 6"#));
    assert!(
        run_in(&root, "lint latin --format github")
            .out
            .starts_with("::error file=latin,line=2,")
    );
}

#[test]
fn deny_makes_any_rule_an_error() {
    let root = scratch(
        "deny",
        &[("a", &format!("{HEAD}- [A](https://example.com/a)\n"))],
    );
    for (flags, code) in [
        ("--deny bare-url", 0),
        ("--deny bare-url,missing-notes", 1),
        ("--deny typo", 2),
    ] {
        let ran = run_in(&root, &format!("lint a {flags}"));
        assert_eq!(
            (ran.code, ran.out.contains("error[missing-notes]")),
            (code, code == 1)
        );
    }
}

#[test]
fn the_base_url_says_where_the_index_is_served_from() {
    let root = scratch(
        "served",
        &[("a", &format!("{HEAD}- [A](http://localhost:3000/a): A\n"))],
    );
    assert_eq!(run_in(&root, "lint a --strict").code, 1);
    assert_eq!(
        run_in(&root, "lint a --strict --base-url http://localhost:3000/").code,
        0
    );
}

#[test]
fn too_many_warnings_are_counted_and_fail() {
    let root = scratch(
        "flood",
        &[("a", &format!("# T\n{}", "#\n".repeat(100_500)))],
    );
    let ran = run_in(&root, "lint a");
    assert!(
        ran.code == 1 && ran.out.contains("500 more findings of this rule"),
        "{}",
        ran.out
    );
    assert!(ran.err.contains("warnings: 100501"), "{}", ran.err);
    assert_eq!(run_in(&root, "lint a --ignore extra-title").code, 0);
}
