//! The parser against the conformance suite.

use std::fs;
use std::path::{Path, PathBuf};

use llms_txt::lint::{Severity, lint};
use llms_txt::{LlmsTxt, parse_lenient, write};

fn cases(folder: &str) -> Vec<(PathBuf, LlmsTxt)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/conformance")
        .join(folder);
    let paths = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    let inputs = paths.filter(|path| path.extension().is_some_and(|it| it == "txt"));
    let read = |path: &Path| parse_lenient(fs::read_to_string(path).unwrap()).unwrap();
    let cases: Vec<_> = inputs.map(|path| (path.clone(), read(&path))).collect();
    assert!(!cases.is_empty());
    cases
}

#[test]
fn each_case_reads_as_expected() {
    let mut failures = String::new();
    for (path, doc) in ["spec", "lenient"].into_iter().flat_map(cases) {
        let read = format!("{}\n", write::json(&doc));
        if read != fs::read_to_string(path.with_extension("json")).unwrap() {
            failures += &format!("{}: {read}", path.display());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn no_file_that_follows_the_spec_has_an_error() {
    for (path, doc) in cases("spec") {
        let error = lint(&doc)
            .into_iter()
            .find(|it| it.severity() == Severity::Error);
        assert_eq!(error, None, "{}", path.display());
    }
}
