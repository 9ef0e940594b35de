//! What an export holds.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use llms_txt::collection::{WriteError, import};
use llms_txt::fetch::{ErrorKind, Fetch, Folder, Machine};

use super::*;

const INDEX: &str = "# Kites\n\n> Plans.\n\n## Guides\n\n- [Knots](guide/knots.md): For bridles\n\
    - [Gone](gone.md): Was here\n- [Mail](mailto:a@example.com)\n\n## Optional\n\n- [History](history)\n";
const PAGES: [(&str, &str); 2] = [
    (
        "/guide/knots.md",
        "# Knots\n\n![A hitch](img/hitch.png)\n\nSee the [history](../history#early).\n",
    ),
    (
        "/history",
        "<!doctype html><h1>History</h1><p>Kites are old.",
    ),
];

#[test]
fn an_export_is_the_version_1_fixture() {
    let folder = save(&snapshot(INDEX, &PAGES), "fixture");
    let fixture = Path::new("tests/collection/v1/kites-llms");
    assert_eq!(names(&folder), names(fixture));
    for file in [
        "llms.txt",
        "manifest.json",
        "documents/knots.md",
        "checksums.sha256",
    ] {
        assert_eq!(read(&folder, file), read(fixture, file));
    }
    assert_eq!(read(&folder, "source-index.txt"), INDEX);
}

#[test]
fn sections_can_be_selected_and_optional_left_out() {
    let titles = |select: fn(Expansion) -> Expansion| {
        let snapshot = load(
            select(Expansion::new(&on_the_web(INDEX), &Options::new())),
            &PAGES,
        );
        snapshot
            .context()
            .documents()
            .map(|it| it.listing.name.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(titles(|all| all), ["Knots", "History"]);
    assert_eq!(titles(|all| all.optional(false)), ["Knots"]);
    assert_eq!(titles(|all| all.section("Guides")), ["Knots"]);
}

#[test]
fn images_outside_code_are_copied_once_and_links_lead_somewhere() {
    let page = "![a](x.png \"t\") <IMG src='/x.png#f'> ![b][r] ![c](y/X.png) [d](e.png) [f](#g) [h](a.md)\n\n\
                `![i](i.png)`\n\n```\n![j](j.png)\n```\n\n[r]: https://example.com/r.png\n";
    let folder = save(&simple(page), "images");
    assert_eq!(names(folder.join("assets")), ["r.png", "x.png", "x_2.png"]);
    assert_eq!(
        read(&folder, "documents/a.md"),
        "![a](../assets/x.png \"t\") <IMG src='../assets/x.png#f'> ![b][r] ![c](../assets/x_2.png) \
         [d](https://example.com/e.png) [f](#g) [h](a.md)\n\n\
         `![i](i.png)`\n\n```\n![j](j.png)\n```\n\n[r]: ../assets/r.png\n"
    );
}

#[test]
fn source_code_is_saved_as_it_is() {
    let code = "handlers[0](event)\nprint('![a](a.png)')\n";
    let folder = save(
        &snapshot("# T\n## Docs\n- [A](a.py)\n", &[("/a.py", code)]),
        "code",
    );
    assert_eq!(read(&folder, "documents/a.py.md"), code);
    assert!(names(folder.join("assets")).is_empty());
}

#[test]
fn images_are_held_to_the_policy_and_the_limits() {
    let page = "![](http://10.0.0.1/a.png) ![](gone.gif) ![](shell.jpg) ![](a.png) ![](b.png)";
    let expansion = Expansion::new(
        &on_the_web("# T\n## Docs\n- [A](a.md)\n"),
        &Options::new().max_images(4),
    );
    let snapshot = load(
        expansion,
        &[
            ("/a.md", page),
            ("/shell.jpg", "<!doctype html><svg></svg>"),
        ],
    );
    let kinds: Vec<_> = snapshot
        .missing_images()
        .iter()
        .map(|error| error.kind())
        .collect();
    assert_eq!(
        kinds,
        [
            ErrorKind::TooLarge,
            ErrorKind::Denied,
            ErrorKind::Absent,
            ErrorKind::Binary
        ]
    );
    let folder = save(&snapshot, "limits");
    assert_eq!(names(folder.join("assets")), ["a.png"]);
    assert!(
        read(&folder, "documents/a.md")
            .ends_with("![](../assets/a.png) ![](https://example.com/b.png)")
    );
}

#[test]
fn any_titles_give_distinct_portable_names() {
    let long = "x".repeat(300);
    let titles = [
        "../x", "CON", "com1", "a", "A", "a_5", &long, &long, "🎉", "🪁", "c:\\d. ",
    ];
    let paths: Vec<_> = (0..titles.len())
        .map(|at| format!("/{}", "-".repeat(at + 1)))
        .collect();
    let entries = titles
        .iter()
        .zip(&paths)
        .map(|(title, path)| format!("- [{title}]({path})\n"));
    let pages: Vec<_> = paths.iter().map(|path| (path.as_str(), "Text")).collect();
    let folder = save(
        &snapshot(
            &format!("# ../🎉\n## Docs\n{}", entries.collect::<String>()),
            &pages,
        ),
        "names",
    );
    assert!(folder.ends_with("names/example-com-llms"));
    let (cut, second) = (&long[..60], format!("{}_8", &long[..60]));
    let stems = [
        "a-5",
        "a",
        "a_5",
        "c-d",
        "com1_3",
        "con_2",
        "document",
        "document_10",
        "x",
        cut,
        &second,
    ];
    assert_eq!(
        names(folder.join("documents")),
        stems.map(|stem| format!("{stem}.md"))
    );
    let index = llms_txt::parse(read(&folder, "llms.txt")).unwrap();
    assert!(
        index
            .entries()
            .map(|entry| entry.name())
            .eq(titles.map(str::trim))
    );
}

#[test]
fn an_export_from_a_folder_makes_no_request_and_reads_nothing_outside() {
    let root = scratch("from-folder");
    put(&root, "secret.png", PNG);
    put(
        &root,
        "site/llms.txt",
        "# T\n## Docs\n- [A](d/a.md)\n- [Web](https://example.com/w.md)\n- [Lost](lost.md)\n",
    );
    put(
        &root,
        "site/d/a.md",
        "![](../i.png) ![](../../secret.png) ![](https://example.com/w.png) ![](../key.txt)",
    );
    put(&root, "site/i.png", PNG);
    put(&root, "site/unused.png", PNG);
    put(&root, "site/key.txt", PNG);
    let export = |source: &Path, test| {
        let index = import(source, &Options::new()).unwrap().index;
        let no_web = |request: &Request| panic!("{request:?}");
        let fetcher = Folder::new(source).or(&no_web);
        let fetcher = |request: &Request| fetcher.fetch(request);
        save(
            &fetch::run_serial(
                Export::new(Expansion::new(&index, &Options::new())),
                &fetcher,
            ),
            test,
        )
    };
    let first = export(&root.join("site"), "from-folder-1");
    assert_eq!(names(first.join("assets")), ["i.png"]);
    let index = read(&first, "llms.txt");
    assert!(
        index.ends_with(
            "- [A](documents/a.md)\n\n## Optional\n\n- [Web](https://example.com/w.md)\n"
        )
    );
    let second = export(&first, "from-folder-2");
    assert_eq!(read(&second, "llms.txt"), index);
    assert_eq!(
        read(&second, "documents/a.md"),
        read(&first, "documents/a.md")
    );
    assert_eq!(names(second.join("assets")), ["i.png"]);
}

#[test]
fn if_every_source_fails_no_folder_is_made() {
    let parent = scratch("all-fail");
    assert!(matches!(
        snapshot(INDEX, &[]).write(&parent, OnCollision::Fresh),
        Err(WriteError::Empty)
    ));
    assert!(names(parent).is_empty());
}

#[test]
fn a_cancelled_export_makes_no_folder() {
    let (parent, cancel) = (scratch("cancel"), Arc::new(AtomicBool::new(false)));
    let export = || {
        Export::new(Expansion::new(
            &on_the_web(INDEX),
            &Options::new().cancel_flag(cancel.clone()),
        ))
    };
    let unfinished = export().finish();
    let interrupted = fetch::run_serial(export(), &|_: &Request| {
        cancel.store(true, Ordering::Relaxed);
        Ok(Response::new(200, "Text"))
    });
    assert_eq!(interrupted.context().documents().count(), 1);
    for snapshot in [unfinished, interrupted] {
        assert!(matches!(
            snapshot.write(&parent, OnCollision::Fresh),
            Err(WriteError::Cancelled)
        ));
    }
    assert!(names(parent).is_empty());
}

#[test]
fn source_code_comes_back_from_the_folder_as_it_was() {
    let code = "<project>\n<!-- Kept -->\n![](i.png)\n</project>\n";
    let index = "# T\n## D\n- [Pom](pom.xml)\n- [Node](node.js.md)\n";
    let pages = [("/pom.xml", code), ("/node.js.md", "<!-- Gone -->\nText\n")];
    let mut folder = save(&snapshot(index, &pages), "code-first");
    for again in ["code-again", "code-last"] {
        assert_eq!(names(folder.join("documents")), ["node.md", "pom.xml.md"]);
        let index = llms_txt::collection::import(&folder, &Options::new())
            .unwrap()
            .index;
        let export = Export::new(Expansion::new(&index, &Options::new()));
        let copy = fetch::run(export, &Folder::new(&folder));
        assert!(
            copy.context()
                .documents()
                .map(|it| &it.text)
                .eq([code, "Text\n"])
        );
        folder = save(&copy, again);
    }
}

#[test]
fn no_file_holds_the_credentials_of_a_link() {
    let index = "# T\nSee HTTPS://me:secret@example.com, or ask a@b.c.\n## D\n- [A](//me:secret@example.com/a.md)\n\
                 - [At https://me:secret@example.com/b.md](https://me:secret@example.com/b.md)\n";
    let folder = save(&snapshot(index, &[("/a.md", "A")]), "link-credentials");
    assert_eq!(
        read(&folder, "source-index.txt"),
        index.replace("me:secret@", "")
    );
    assert!(!(read(&folder, "llms.txt") + &read(&folder, "manifest.json")).contains("secret"));
}

#[test]
fn the_html_pages_of_a_folder_are_listed_and_linked_under_any_spelling() {
    let root = scratch("html-folder");
    put(&root, "llms.txt", "# T\n## D\n- [A](g/a)\n- [B](g/b)\n");
    put(
        &root,
        "g/a/index.html",
        "<!doctype html><h1>A</h1><p>Go on to <a href=../b.html#z>B</a>.",
    );
    put(
        &root,
        "g/b.html",
        "<!doctype html><h1>B</h1><p>Go back to <a href=a/index.html>A</a>.",
    );
    let found = import(&root, &Options::new()).unwrap();
    let files = ["llms.txt", "g/a/index.html", "g/b.html"];
    assert_eq!(found.files, files.map(|file| root.join(file)));
    let export = Export::new(Expansion::new(&found.index, &Options::new()));
    let folder = save(&fetch::run(export, &Folder::new(&root)), "html-export");
    assert!(read(&folder, "documents/a.md").contains("[B](b.md#z)"));
    assert!(read(&folder, "documents/b.md").contains("[A](a.md)"));
}
