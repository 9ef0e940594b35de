//! No published file is refused.

use std::fs;
use std::path::{Path, PathBuf};

use llms_txt::discover::Discovery;
use llms_txt::expand::Representation;
use llms_txt::fetch::Options;
use llms_txt::index::Index;

use crate::data::data;
use crate::site::{Site, text, url};
use crate::{expanded, outcome};

/// The files in and beneath `folder` whose names end in `ending`, with their texts.
fn files(folder: &Path, ending: &str) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path, ending));
        } else if path.to_str().unwrap().ends_with(ending) {
            found.extend(fs::read_to_string(&path).map(|text| (path, text)));
        }
    }
    found.sort();
    found
}

fn served(name: &str, body: &str) -> Option<Index> {
    let options = Options::new().max_response_bytes(usize::MAX);
    Site::new([(name, text(body))])
        .run(Discovery::exact(&url(name), &options))
        .index
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn every_titled_index_is_one_and_all_full_text_is_that_under_any_name() {
    let mut titled = 0;
    for (path, body) in files(&data("corpus/index"), ".txt") {
        if llms_txt::parse_lenient(body.as_str())
            .unwrap()
            .title()
            .is_some()
        {
            assert!(llms_txt::parse(body.as_str()).is_ok(), "{path:?}");
            let index = served("/llms.txt", &body).unwrap_or_else(|| panic!("{path:?}"));
            if index.is_full() {
                println!(
                    "full text: {path:?}, {} pages",
                    llms_txt::full::split(&body).pages().len()
                );
            }
            titled += 1;
        }
    }
    println!("{titled} files with a title");
    assert!(titled > 0);
    for (path, body) in files(&data("corpus/full"), ".txt") {
        let has_pages = llms_txt::full::split(&body).pages().len() > 1;
        for name in ["/llms.txt", "/all.txt"].iter().filter(|_| has_pages) {
            assert!(
                served(name, &body).is_some_and(|it| it.is_full()),
                "{path:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn every_page_is_content() {
    let mut refused = Vec::new();
    for folder in ["corpus/pages", "corpus/sites", "corpus/html"] {
        for (path, body) in [".md", ".mdx", ".md.txt", ".html"]
            .iter()
            .flat_map(|it| files(&data(folder), it))
        {
            let link = format!("/page.{}", path.extension().unwrap().display());
            let response = text(&body).with_headers(
                link.ends_with("html")
                    .then_some(("Content-Type", "text/html")),
            );
            let is_content =
                outcome(&format!("[A]({link})"), &Site::new([(&link, response)])).is_ok();
            // These are error pages, and rustdoc's redirects.
            let is_none = path.ends_with("404.html") || body.contains("http-equiv=\"refresh\"");
            if is_content == is_none {
                refused.push(path);
            }
        }
    }
    assert_eq!(refused, [] as [PathBuf; 0]);
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn each_twin_is_accepted_for_its_own_page_and_no_other() {
    let (mut pairs, mut wrong) = (0, Vec::new());
    for (site, twins, ending) in [
        ("mkdocs", "built", ".md"),
        ("sphinx", "built/_sources", ".md.txt"),
        ("starlight", "source", ".md"),
    ] {
        let root = data("corpus/sites").join(site);
        let name = |path: &Path, folder| {
            let path = path
                .strip_prefix(root.join(folder))
                .unwrap()
                .to_str()
                .unwrap();
            let endings = [".txt", ".md", ".html", "/index"];
            endings
                .iter()
                .fold(path, |path, it| path.trim_end_matches(it))
                .replace('.', "")
        };
        for (page_path, page) in files(&root.join("built"), ".html") {
            for (twin_path, twin) in files(&root.join(twins), ending) {
                let site = Site::new([("/a", text(&page)), ("/a.md", text(&twin))]);
                // A page with nothing to extract takes any twin.
                if outcome("[A](/a)", &Site::new([("/a", text(&page))])).is_err() {
                    continue;
                }
                let context = expanded(&["[A](/a)"], &site);
                let is_taken = context
                    .documents()
                    .any(|it| it.representation == Representation::Twin);
                // This source is only a directive, and has none of the page's text.
                let is_own = name(&page_path, "built") == name(&twin_path, twins)
                    && !twin.contains("automodule");
                if is_taken != is_own {
                    wrong.push((page_path.clone(), twin_path));
                }
                pairs += 1;
            }
        }
    }
    println!("{pairs} pairs");
    assert!(pairs > 0 && wrong.is_empty(), "{wrong:#?}");
}
