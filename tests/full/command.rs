use std::path::PathBuf;

use crate::run::run_in;
use crate::scratch::scratch;

fn folder(name: &str) -> PathBuf {
    let full =
        "# Knots\nSource: /knots\n\nTie a \"hitch\".\n\n# Sails\nSource: /sails\n\nSew the hem.\n";
    scratch(
        name,
        &[
            ("llms-full.txt", full),
            ("empty.txt", ""),
            ("error.txt", "<!doctype html><p>Gone"),
        ],
    )
}

#[test]
fn split_prints_json() {
    let folder = folder("full-split");
    for source in ["llms-full.txt", "."] {
        assert_eq!(
            run_in(&folder, &format!("split {source}")).out,
            r#"[
  {"title": "Knots", "url": "/knots", "line": 1, "text": "Tie a \"hitch\"."},
  {"title": "Sails", "url": "/sails", "line": 6, "text": "Sew the hem."}
]
"#
        );
    }
    assert_eq!(run_in(&folder, "split empty.txt").code, 1);
    assert!(run_in(&folder, "split error.txt").err.contains("HTML"));
    let ran = run_in(&folder, "split https://example.com/ --local .");
    assert!(ran.out.contains("Sew the hem"), "{}", ran.err);
}

#[test]
fn an_answer_from_full_text_is_clean_under_any_name() {
    let page = "import A from 'a'\n\n<!-- draft -->\nTie a hitch.";
    let full = format!("# Knots\nSource: /knots\n\n{page}\n\n# Sails\nSource: /sails\n\nSew.\n");
    let folder = scratch("full-query", &[("docs.txt", &full.replace('\n', "\r\n"))]);
    assert_eq!(
        run_in(&folder, "ctx docs.txt --query hitch").out,
        "<project><section><doc title=\"Knots\" url=\"/knots\">Tie a hitch.</doc></section></project>\n"
    );
}

#[test]
fn ctx_works_on_pages_when_asked_to_choose_or_measure() {
    let folder = folder("full-ctx");
    for (flags, documents) in [
        ("--format ctx", 1),
        ("--sizes", 2),
        ("--max-tokens 1000", 2),
        ("--max-tokens 25", 1),
        ("--include /sails --include Knots", 2),
        ("--exclude K*", 1),
        ("--query hem", 1),
    ] {
        let ran = run_in(&folder, &format!("ctx llms-full.txt {flags}"));
        assert_eq!(
            (ran.code, ran.out.matches("<doc ").count()),
            (0, documents),
            "{flags}"
        );
    }
    for (flags, message) in [
        ("--query submarine", "nothing matches"),
        ("--include sail", "no page matches"),
        ("--section Knots", "has no sections"),
    ] {
        let ran = run_in(&folder, &format!("ctx llms-full.txt {flags}"));
        assert!(
            ran.code == 1 && ran.out.is_empty() && ran.err.contains(message),
            "{}",
            ran.err
        );
    }
}
