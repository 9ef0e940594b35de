//! Replacing and refreshing an earlier export.

use llms_txt::collection::{WriteError, verify};

use super::site::{Site, files};
use super::*;

const KNOTS: &str = "<!doctype html><h1>Knots</h1><p>A lark's head holds the bridle to the line.";
const KNOTS_TWIN: &str = "# Knots\n\nA *lark's head* holds the bridle to the line.\n";

fn kites() -> Site {
    let index = "# Kites\n## Docs\n- [A](d/a.md)\n- [B](d/b.md)\n- [Knots](knots.html)\n\
                 ## Optional\n- [Old](old)\n- [Sails](sails.html)\n";
    let mut site = Site::new(&[
        ("/llms.txt", index),
        (
            "/d/a.md",
            "# A\n\n![I](i.png) See [B](b.md#top) and [X](x.md).\n",
        ),
        (
            "/d/b.md",
            "# B\n\n![J](../j.png) See [A](a.md) and [Knots](../knots.html).\n",
        ),
        ("/knots.html", KNOTS),
        ("/knots.html.md", KNOTS_TWIN),
        ("/new.md", "# New\n\nMoved here.\n"),
        (
            "/sails.html",
            "<!doctype html><h1>Sails</h1><p>Cut them from ripstop.",
        ),
    ]);
    site.answer(
        "/old",
        Response::new(301, "").with_headers([("Location", "new.md")]),
    );
    site.set("/d/i.png", PNG);
    site.set("/j.png", PNG);
    site
}

fn exported(site: &Site, test: &str) -> (PathBuf, PathBuf) {
    let folder = save(&site.export(), test);
    (folder.parent().unwrap().to_owned(), folder)
}

#[test]
fn a_refresh_of_an_unchanged_site_takes_no_body_and_touches_no_file() {
    let site = kites();
    let (parent, folder) = exported(&site, "refresh-same");
    let time = || {
        folder
            .join("documents/a.md")
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = (files(&folder), time());
    let (counts, sent) = site.refresh(&parent);
    assert_eq!(counts, "0 added, 0 changed, 0 removed, 5 unchanged");
    assert_eq!(sent, [""; 0]);
    assert_eq!((files(&folder), time()), before);
    assert_eq!(names(parent), ["kites-llms"]);
}

#[test]
fn a_refresh_gives_what_a_fresh_export_gives() {
    type Step = (fn(&mut Site), &'static str, &'static [&'static str]);
    let steps: [Step; 6] = [
        (
            |site| site.set("/new.md", "# New\n\nRewritten.\n"),
            "0 added, 1 changed, 0 removed, 4 unchanged",
            &["/new.md"],
        ),
        (
            |site| site.set("/j.png", [PNG, b"2"].concat()),
            "0 added, 0 changed, 0 removed, 5 unchanged",
            &["/j.png"],
        ),
        (
            |site| site.answer("/knots.html.md", Response::new(404, "")),
            "0 added, 1 changed, 0 removed, 4 unchanged",
            &["/knots.html"],
        ),
        (
            |site| {
                site.answer(
                    "/old",
                    Response::new(301, "").with_headers([("Location", "c.md")]),
                )
            },
            "0 added, 0 changed, 1 removed, 4 unchanged",
            &[],
        ),
        (
            |site| site.set("/c.md", "# C\n\nNew.\n"),
            "1 added, 0 changed, 0 removed, 4 unchanged",
            &["/c.md"],
        ),
        // A is not sent again, but its link to B must follow B's new name. Knots goes to the web.
        (
            |site| {
                site.set(
                    "/llms.txt",
                    "# Kites\n## Docs\n- [A](d/a.md)\n- [Bee](d/b.md)\n",
                )
            },
            "0 added, 2 changed, 3 removed, 0 unchanged",
            &[],
        ),
    ];
    let mut site = kites();
    let (parent, folder) = exported(&site, "refresh-steps");
    for (change, counts, sent) in steps {
        change(&mut site);
        let found = site.refresh(&parent);
        assert_eq!(
            (&*found.0, found.1),
            (counts, sent.iter().map(|it| it.to_string()).collect())
        );
        assert_eq!(
            files(&folder),
            files(&exported(&site, "refresh-fresh").1),
            "{counts}"
        );
    }
}

#[test]
fn a_twin_that_changes_alone_is_seen() {
    let mut site = kites();
    let (parent, folder) = exported(&site, "refresh-twin");
    site.set("/knots.html.md", KNOTS_TWIN.replace('*', "**"));
    assert_eq!(
        site.refresh(&parent).0,
        "0 added, 1 changed, 0 removed, 4 unchanged"
    );
    assert!(read(&folder, "documents/knots.md").contains("**lark's head**"));
}

#[test]
fn last_modified_serves_where_there_is_no_etag() {
    const DATE: &str = "Sun, 06 Nov 1994 08:49:37 GMT";
    let server = |request: &Request| {
        Ok(
            match request
                .headers()
                .any(|it| it == ("If-Modified-Since", DATE))
            {
                true => Response::new(304, ""),
                false => Response::new(200, "Text").with_headers([("Last-Modified", DATE)]),
            },
        )
    };
    let (parent, index) = (
        scratch("refresh-date"),
        on_the_web("# T\n## D\n- [A](a.md)\n"),
    );
    let export = || {
        Export::new(Expansion::new(&index, &Options::new()))
            .refresh(&parent)
            .unwrap()
    };
    assert_eq!(
        fetch::run(export(), &server)
            .replace(&parent)
            .unwrap()
            .added,
        1
    );
    let only_304 = |request: &Request| server(request).inspect(|it| assert_eq!(it.status(), 304));
    assert_eq!(
        fetch::run(export(), &only_304)
            .replace(&parent)
            .unwrap()
            .unchanged,
        1
    );
}

#[test]
fn a_page_that_fails_keeps_its_old_copy_and_its_images() {
    for status in [502, 403] {
        let mut site = kites();
        let (parent, folder) = exported(&site, "carry");
        let mut before = files(&folder);
        for path in ["/d/b.md", "/j.png", "/d/i.png"] {
            site.answer(path, Response::new(status, "Bad"));
        }
        let changes = site.export().replace(&parent).unwrap();
        assert_eq!(
            changes.to_string(),
            "0 added, 0 changed, 0 removed, 4 unchanged, 1 kept as an old copy"
        );
        assert_eq!(changes.old[0].error.status(), Some(status));
        assert!(read(&folder, "manifest.json").contains("\"old_because\""));
        assert_eq!(verify(&folder, &Options::new()), []);
        let mut after = files(&folder);
        for own in ["manifest.json", "checksums.sha256"] {
            assert_ne!(before.remove(own), after.remove(own));
        }
        assert_eq!(before, after);

        assert_eq!(
            kites().refresh(&parent).0,
            "0 added, 0 changed, 0 removed, 5 unchanged"
        );
        assert!(!read(&folder, "manifest.json").contains("old_because"));
    }
}

#[test]
fn the_export_of_another_index_is_not_replaced() {
    let export = |index: Index| load(Expansion::new(&index, &Options::new()), &[("/a.md", "A")]);
    let index = |title| {
        Index::new(
            llms_txt::parse(format!("# {title}\n## D\n- [A](https://example.com/a.md)")).unwrap(),
        )
    };
    let at = |url| index("Docs").at(&Url::parse(url).unwrap());
    for (first, second, name, source) in [
        (
            at("https://example.com/v1/llms.txt"),
            at("https://example.com/v2/llms.txt"),
            "docs-llms",
            "/v1/llms.txt",
        ),
        (
            at("https://example.com/llms.txt"),
            index("Docs"),
            "docs-llms",
            "example.com",
        ),
        (
            index("文档 2"),
            index("Руководство"),
            "example-com-llms",
            "文档",
        ),
    ] {
        let folder = save(&export(first), "other-index");
        let before = files(&folder);
        let error = export(second)
            .write(folder.parent().unwrap(), OnCollision::Replace)
            .unwrap_err();
        assert!(
            matches!(error, WriteError::OtherIndex(..)) && error.to_string().contains(source),
            "{error}"
        );
        assert!(folder.ends_with(name) && files(&folder) == before);
    }
}

#[test]
fn an_edited_export_is_not_replaced_but_a_deleted_file_comes_back() {
    let site = kites();
    for file in ["documents/a.md", "assets/j.png", "llms.txt"] {
        let (parent, folder) = exported(&site, "edited");
        put(&folder, file, "Mine");
        let early = Export::new(site.expansion()).refresh(&parent).unwrap_err();
        for error in [early, site.export().replace(&parent).unwrap_err()] {
            assert!(
                matches!(&error, WriteError::Edited(path) if path.ends_with(file)),
                "{error}"
            );
        }
        assert_eq!(read(&folder, file), "Mine");
        fs::remove_file(folder.join(file)).unwrap();
        site.refresh(&parent);
        assert_eq!(verify(&folder, &Options::new()), []);
    }
}

#[test]
fn the_limit_on_entries_costs_no_saved_document() {
    let site = kites();
    let (parent, _) = exported(&site, "replace-limit");
    let index = site.index_at("https://example.com/llms.txt");
    let export = Export::new(Expansion::new(&index, &Options::new().max_entries(2)));
    assert!(matches!(
        fetch::run(export, &site).replace(parent),
        Err(WriteError::OverLimit(_))
    ));
}

#[cfg(target_os = "linux")]
#[test]
fn a_partial_folder_is_cleared_unless_its_writer_is_alive() {
    let mut child = std::process::Command::new("true").spawn().unwrap();
    child.wait().unwrap();
    let (dead, alive) = (child.id(), std::process::id());
    let parent = scratch("partial");
    let mut kept = vec![
        format!(".other-llms.partial-{dead}-0"),
        format!(".t-llms.partial-{alive}-999999"),
        ".t-llms.partial-notes".to_owned(),
    ];
    for name in kept.iter().chain([&format!(".t-llms.partial-{dead}-0")]) {
        put(&parent, &format!("{name}/documents/a.md"), "Half");
    }
    let folder = simple("Text").write(&parent, OnCollision::Fresh).unwrap();
    kept.push("t-llms".to_owned());
    assert_eq!(names(parent), kept);
    assert_eq!(names(folder).len(), 6);
}

#[test]
fn a_nested_index_that_fails_keeps_the_documents_that_it_listed() {
    let mut site = Site::new(&[
        (
            "/llms.txt",
            "# T\n## D\n- [A](a.md)\n- [More](more/llms.txt)\n",
        ),
        ("/a.md", "# A\n\nAt the top.\n"),
        ("/more/llms.txt", "# More\n## D\n- [B](b.md)\n"),
        ("/more/b.md", "# B\n\nNested.\n"),
    ]);
    let export = |site: &Site| fetch::run(Export::new(site.expansion().depth(1)), site);
    let folder = save(&export(&site), "carry-nested");
    site.answer("/more/llms.txt", Response::new(502, ""));
    let changes = export(&site).replace(folder.parent().unwrap()).unwrap();
    assert_eq!(
        (changes.removed, changes.changed, changes.old.len()),
        (0, 0, 1)
    );
    assert_eq!(names(folder.join("documents")), ["a.md", "b.md", "more.md"]);
}
