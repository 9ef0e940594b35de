//! `parse`, `lint`, `fmt` and `html`, and what all commands share.

use std::fs::{self, File};
use std::process::Stdio;

#[path = "../src/collection/json.rs"]
mod json;
#[path = "support/run.rs"]
mod run;
#[path = "support/scratch.rs"]
mod scratch;

use json::Json;
use run::{finish, llms_txt, run_in};
use scratch::scratch;

const GOOD: &str =
    "# Kites\n\n> Plans.\n\n## Docs\n\n- [Knots](https://example.com/knots.md): Three\n";
const LOOSE: &str = "\u{FEFF}#Kites\r\n> Plans.\r\n## Docs\r\n* [🪁 \x1Bc](https://example.com/knots.md) - Three\r\n";

#[test]
fn parse_reads_a_file_a_folder_or_standard_input() {
    let root = scratch(
        "parse",
        &[("llms.txt", &GOOD.replace("Three", "\"\\\u{1}\u{9B}\t."))],
    );
    let piped = finish(
        llms_txt(&root)
            .args(["parse", "-"])
            .stdin(File::open(root.join("llms.txt")).unwrap()),
    );
    for ran in [
        run_in(&root, "parse llms.txt"),
        run_in(&root, "parse ."),
        piped,
    ] {
        assert_eq!((ran.code, &*ran.err), (0, ""));
        assert_eq!(
            Json::parse(&ran.out).unwrap()["title"].text(),
            Some("Kites")
        );
        assert!(ran.out.contains(r#""notes": "\"\\\u0001\u009b\t.""#));
    }
    assert_eq!(run_in(&root, "parse . -o out.json").out, "");
    assert_eq!(
        fs::read_to_string(root.join("out.json")).unwrap(),
        run_in(&root, "parse .").out
    );
}

#[test]
fn bad_input_gets_one_line_that_names_the_cause() {
    let root = scratch("bad-input", &[("empty", ""), ("untitled", "- [A](a)")]);
    fs::write(root.join("latin"), b"# T\n> caf\xE9").unwrap();
    File::create(root.join("huge"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    for (file, cause) in [
        ("empty", "empty: empty: "),
        ("untitled", "untitled: no title: "),
        ("latin", "latin: not UTF-8 at byte 9 (line 2)"),
        ("huge", "huge: too large: over the limit of 128 MiB"),
        ("no\x1Bne", "no\u{FFFD}ne: "),
    ] {
        let ran = run_in(&root, &format!("parse {file}"));
        assert_eq!((ran.code, ran.err.lines().count()), (1, 1));
        assert!(
            ran.err.starts_with(&format!("llms-txt: {cause}")),
            "{}",
            ran.err
        );
        assert_eq!(ran.out.contains("\"url\": \"a\""), file == "untitled");
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let root = scratch("usage", &[("a", GOOD)]);
    for line in [
        "bake",
        "parse",
        "parse a a",
        "parse a --colour",
        "parse a -o",
        "lint a --format xml",
        "lint a --ignore typo",
        "lint a --strict=maybe",
        "lint - --fix",
    ] {
        let ran = run_in(&root, line);
        assert_eq!(
            (ran.code, &*ran.out, ran.err.lines().count()),
            (2, "", 1),
            "{line}"
        );
    }
    assert_eq!(
        run_in(&root, "--version").out,
        concat!("llms-txt ", env!("CARGO_PKG_VERSION"), "\n")
    );
    assert!(run_in(&root, "--help").out.contains("fmt FILE..."));
    assert!(
        run_in(&root, "lint --help")
            .out
            .contains("warning  bare-url")
    );
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let root = scratch(
        "pipe",
        &[("a", &format!("{GOOD}{}", "- [A](a)\n".repeat(50_000)))],
    );
    let mut child = llms_txt(&root)
        .args(["parse", "a"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn lint_prints_each_format() {
    let root = scratch("lint-formats", &[("a,b.txt", LOOSE)]);
    let shown = ["text", "json", "github"].map(|format| {
        let ran = run_in(&root, &format!("lint a,b.txt --format {format}"));
        ran.out + &ran.err
    });
    assert_eq!(Json::parse(&shown[1]).unwrap().into_iter().count(), 4);
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn lint_fails_on_errors_and_if_strict_on_warnings() {
    let root = scratch(
        "lint-exit",
        &[("good", GOOD), ("loose", LOOSE), ("untitled", "text")],
    );
    for (line, code) in [
        ("good --strict", 0),
        ("loose", 0),
        ("loose --strict", 1),
        (
            "loose --strict --ignore heading-syntax,lighthouse,control-character --ignore notes-separator",
            0,
        ),
        ("good untitled", 1),
        ("missing good", 1),
    ] {
        assert_eq!(run_in(&root, &format!("lint {line}")).code, code, "{line}");
    }
    assert_eq!(run_in(&root, "lint good --format json").out, "[]\n");
}

#[test]
fn thousands_of_like_findings_fit_a_screen() {
    let entries: String = (0..3000)
        .map(|n| format!("- [{}](https://example.com/{n})\n", "x".repeat(500)))
        .collect();
    let root = scratch("lint-many", &[("a", &format!("{GOOD}{entries}"))]);
    let out = run_in(&root, "lint a").out;
    assert!(
        out.lines().count() < 40 && out.lines().all(|line| line.len() < 160),
        "{out}"
    );
    assert!(out.ends_with("a: 2990 more of missing-notes; --all shows them\n"));
    assert_eq!(
        run_in(&root, "lint a --all")
            .out
            .matches("[missing-notes]")
            .count(),
        3000
    );
}

#[test]
fn fix_and_fmt_change_files_in_place() {
    let root = scratch(
        "in-place",
        &[("a", LOOSE), ("b", LOOSE), ("page", "<html>")],
    );
    let read = |name| fs::read_to_string(root.join(name)).unwrap();
    assert_eq!(
        run_in(&root, "lint a --fix --strict --ignore control-character").code,
        0
    );
    assert_eq!(read("a"), LOOSE.replace("#K", "# K").replace(" - ", ": "));

    assert_eq!(
        (run_in(&root, "fmt b --check").code, read("b")),
        (1, LOOSE.to_owned())
    );
    let piped = finish(
        llms_txt(&root)
            .args(["fmt", "-"])
            .stdin(File::open(root.join("b")).unwrap()),
    );
    let ran = run_in(&root, "fmt page b");
    assert!(ran.code == 1 && ran.err.contains("page: this is an HTML page"));
    assert_eq!(
        (run_in(&root, "fmt b --check").code, read("b")),
        (0, piped.out)
    );
    assert_eq!(root.read_dir().unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_mode_and_its_symlink() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let root = scratch("replace", &[("real", "#T")]);
    fs::set_permissions(root.join("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", root.join("link")).unwrap();
    assert_eq!(run_in(&root, "fmt link").code, 0);
    assert!(root.join("link").is_symlink());
    assert_eq!(fs::read_to_string(root.join("real")).unwrap(), "# T\n");
    assert_eq!(
        root.join("real").metadata().unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[cfg(unix)]
#[test]
fn a_folders_index_may_not_be_a_link_out_of_it() {
    let root = scratch("index-link", &[("secret.txt", GOOD), ("site/a.md", "")]);
    std::os::unix::fs::symlink("../secret.txt", root.join("site/llms.txt")).unwrap();
    for line in ["parse site", "ctx site", "export site out"] {
        let ran = run_in(&root, line);
        assert_eq!((ran.code, &*ran.out), (1, ""));
        assert!(
            ran.err.contains("a symbolic link leaves the folder"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn no_slip_overwrites_a_source() {
    let root = scratch("slips", &[("no/llms.txt", "#A"), ("sv", "#B")]);
    assert_eq!(run_in(&root, "fmt --check no sv").err.lines().count(), 2);
    assert_eq!(run_in(&root, "html sv -o ./sv").code, 1);
    assert_eq!(fs::read_to_string(root.join("sv")).unwrap(), "#B");
}

#[test]
fn html_prints_the_preview() {
    let ran = run_in(&scratch("html", &[("a", GOOD)]), "html a");
    assert_eq!(
        (ran.code, ran.out),
        (0, llms_txt::write::preview(&llms_txt::parse(GOOD).unwrap()))
    );
}
