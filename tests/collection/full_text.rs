//! An `llms-full.txt` is exported as its pages.

use llms_txt::collection::import;

use super::offline::{assert_alike, offline};
use super::site::{Site, files};
use super::*;

/// `v1/spars-llms` is what version 0.1.0 made of this file.
const FULL: &str = "# Spars\n\n> All of it.\n\n# Carbon\nSource: https://example.com/carbon\n\nStiff and light.\n\n\
    # Bamboo\nSource: https://example.com/bamboo\n\nCheap, and it bends.\n\n\
    # Dowel\nSource: https://example.com/dowel\n\nEasy to find.\n";

const SELECTIONS: [fn(Expansion) -> Expansion; 4] = [
    |all| all,
    |all| all.pages(true).source_urls(true),
    |all| all.include("*/bamboo").include("All"),
    |all| all.exclude("Carbon"),
];

fn as_the_source() -> Site {
    Site::new(&[("/llms-full.txt", FULL)]).starting_at("/llms-full.txt")
}

fn as_an_entry() -> Site {
    let index = "# Spars\n## Docs\n- [All](llms-full.txt)\n- [Glue](glue.md)\n";
    Site::new(&[
        ("/llms.txt", index),
        ("/llms-full.txt", FULL),
        ("/glue.md", "Use epoxy.\n"),
    ])
}

#[test]
fn each_page_is_a_file_and_the_folder_expands_as_the_text_does() {
    for (site, pages) in [
        (as_the_source(), &["bamboo.md", "carbon.md", "dowel.md"][..]),
        (
            as_an_entry(),
            &["bamboo.md", "carbon.md", "dowel.md", "glue.md"],
        ),
    ] {
        let folder = save(&site.export(), "pages");
        assert_eq!(names(folder.join("documents")), pages);
        assert_eq!(
            read(&folder, "documents/dowel.md"),
            "# Dowel\n\nEasy to find.\n"
        );
        assert_eq!(
            import(&folder, &Options::new()).unwrap().items.len(),
            pages.len() + 1
        );
        assert_alike(&site, &folder, &SELECTIONS);
    }
    assert_alike(
        &as_the_source(),
        "tests/collection/v1/spars-llms".as_ref(),
        &SELECTIONS,
    );
}

#[test]
fn pages_that_were_not_selected_do_not_come_back() {
    for site in [as_the_source(), as_an_entry()] {
        let export = Export::new(site.expansion().exclude("Carbon").exclude("*/glue.md"));
        let folder = save(&fetch::run(export, &site), "some-pages");
        assert_eq!(names(folder.join("documents")), ["bamboo.md", "dowel.md"]);
        let context = offline(&folder, |all| all);
        let text: String = context.documents().map(|it| &*it.text).collect();
        assert!(text.contains("bends") && text.contains("Easy") && !text.contains("Stiff"));
        assert_eq!(context.failures, []);
    }
}

#[test]
fn a_refresh_counts_pages_and_keeps_them_through_an_outage() {
    let mut site = as_an_entry();
    let folder = save(&site.export(), "pages-refresh");
    let parent = folder.parent().unwrap();
    assert_eq!(
        site.refresh(parent),
        ("0 added, 0 changed, 0 removed, 4 unchanged".into(), vec![])
    );
    site.set("/llms-full.txt", FULL.replace("Cheap", "Grown"));
    assert_eq!(
        site.refresh(parent).0,
        "0 added, 1 changed, 0 removed, 3 unchanged"
    );

    let before = files(&folder);
    site.answer("/llms-full.txt", Response::new(502, ""));
    assert!(
        site.refresh(parent)
            .0
            .ends_with("0 removed, 1 unchanged, 1 kept as an old copy")
    );
    for (path, bytes) in files(&folder) {
        assert!(before[&path] == bytes || ["manifest.json", "checksums.sha256"].contains(&&*path));
    }
    assert_eq!(files(&folder).len(), before.len());
}
