//! Sites as real generators build them, and their sources.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::data::data;
use crate::run::run_in;
use crate::scratch::scratch;

const BASE: &str = "--base-url https://docs.example.invalid/docs/";
const MANUAL: &[&str] = &[
    "API reference",
    "Größe und 凧",
    "Install & set up",
    "Kite Docs",
    "Release 1.2",
    "Tuning [advanced]",
];
const CRATE: &[&str] = &["Crate kite", "Enum Wind", "Function land", "Struct Kite"];

fn copy(from: &Path, to: &Path, keeps_markdown: bool) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(name), keeps_markdown);
        } else if !name.starts_with("llms") && (keeps_markdown || !name.contains(".md")) {
            fs::write(to.join(name), fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

/// Generates an index for each form of each site, and gives `check` its folder and its pages' names.
fn each_site(test: &str, check: impl Fn(&Path, &[&str])) {
    for site in ["mkdocs", "sphinx", "starlight", "rustdoc"] {
        let forms = [
            ("built", true, ""),
            ("built", false, ""),
            ("built", false, " --twins"),
            ("source", true, ""),
        ];
        for (number, (form, keeps_markdown, flags)) in forms.into_iter().enumerate() {
            if (site, form) != ("rustdoc", "source") {
                let root = scratch(&format!("generate-{test}-{site}-{number}"), &[]);
                copy(
                    &data(&format!("corpus/sites/{site}/{form}")),
                    &root,
                    keeps_markdown,
                );
                let ran = run_in(
                    &root,
                    &format!("generate . {BASE} -o llms.txt --full llms-full.txt{flags}"),
                );
                assert_eq!(ran.code, 0, "{}", ran.err);
                check(&root, if site == "rustdoc" { CRATE } else { MANUAL });
            }
        }
    }
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn each_page_is_listed_once_and_loads() {
    each_site("loads", |root, expected| {
        let doc = llms_txt::parse(fs::read_to_string(root.join("llms.txt")).unwrap()).unwrap();
        let mut names: Vec<_> = doc.entries().map(|entry| entry.name()).collect();
        let full = fs::read_to_string(root.join("llms-full.txt")).unwrap();
        let titles: Vec<_> = llms_txt::full::split(&full)
            .pages()
            .map(|it| it.title().unwrap().to_owned())
            .collect();
        assert_eq!(titles, names, "{root:?}");
        names.sort_unstable();
        assert_eq!(names, expected, "{root:?}");
        let lint = run_in(
            root,
            &format!("lint . --strict --check-links --local . {BASE} --deny unlisted-page"),
        );
        assert_eq!(lint.code, 0, "{root:?}\n{}{}", lint.out, lint.err);
        let ctx = run_in(root, &format!("ctx . --local . {BASE}"));
        assert_eq!(
            (ctx.code, ctx.out.matches("</doc>").count()),
            (0, names.len()),
            "{root:?}\n{}",
            ctx.err
        );
    });
}

#[test]
#[ignore = "needs LLMS_TXT_DATA and LLMS_TXT_REFERENCE"]
fn the_reference_reads_each_index() {
    const SCRIPT: &str = "import html, llms_txt\n\
        doc = llms_txt.parse_llms_file(open('llms.txt', encoding='utf-8').read())\n\
        print(*sorted(html.unescape(e.title) for s in doc.sections.values() for e in s), sep='\\n')";
    let program = std::env::var_os("LLMS_TXT_REFERENCE").expect("the path of llms_txt2ctx");
    let python = Path::new(&program).with_file_name("python");
    each_site("reference", |root, expected| {
        let mut command = Command::new(&python);
        let ran = crate::run::finish(command.args(["-X", "utf8", "-c", SCRIPT]).current_dir(root));
        assert_eq!(ran.out.lines().collect::<Vec<_>>(), expected, "{}", ran.err);
    });
}
