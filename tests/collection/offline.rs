//! A collection expands as its site did.

use llms_txt::collection::{import, is_export, verify};
use llms_txt::expand::{Context, Format};
use llms_txt::fetch::Folder;

use super::site::{Site, files};
use super::*;

const INDEX: &str = "# Sails\n\n> Cloth & *cut*.\n\nRead this first.\n\n## Guides\n\nIn order.\n\n\
    - [Cutting](cut.md): With `scissors`\n- [Gone](gone.md)\n- [Script](app.py)\n- [Mail](mailto:a@example.com)\n\n\
    ## API\n\n- [Hems](hems)\n- [Cutting again](cut.md#top)\n\n## Optional\n\n- [History](history.md)\n";

/// `v1/sails-llms` is what version 0.1.0 made of this site.
fn sails() -> Site {
    Site::new(&[
        ("/llms.txt", INDEX),
        (
            "/cut.md",
            "<!-- Generated -->\n# Cutting\n\nUse a hot knife.\n",
        ),
        ("/app.py", "print('''\n<!-- Kept -->\n''')\n"),
        ("/hems", "<!doctype html><h1>Hems</h1><p>Fold them twice."),
        ("/history.md", "# History\n\nSails are old.\n"),
    ])
}

pub fn offline(folder: &Path, select: impl Fn(Expansion) -> Expansion) -> Context {
    let collection = import(folder, &Options::new()).unwrap();
    assert_eq!(collection.mismatches, []);
    let no_request = |request: &Request| panic!("{request:?}");
    fetch::run(
        select(Expansion::new(&collection.index, &Options::new())),
        &no_request,
    )
}

pub fn assert_alike(site: &Site, folder: &Path, selections: &[fn(Expansion) -> Expansion]) {
    for select in selections {
        let (saved, source) = (
            offline(folder, select),
            fetch::run(select(site.expansion()), site),
        );
        for format in [Format::Ctx, Format::Xml, Format::Markdown] {
            assert_eq!(
                saved.display(format).to_string(),
                source.display(format).to_string()
            );
        }
        assert_eq!(saved.failures.len(), source.failures.len());
        assert!(saved.is_complete());
    }
}

#[test]
fn the_summary_details_and_sections_come_back() {
    let site = sails();
    for folder in [
        save(&site.export(), "alike"),
        "tests/collection/v1/sails-llms".into(),
    ] {
        assert_alike(
            &site,
            &folder,
            &[
                |all| all,
                |all| all.optional(true),
                |all| all.section("API"),
                |all| all.section("Optional").source_urls(true),
                |all| all.filter(|entry| entry.name() == "Hems"),
            ],
        );
    }
    let kites = offline("tests/collection/v1/kites-llms".as_ref(), |all| all);
    let text = kites.display(Format::Ctx).to_string();
    assert!(
        text.starts_with(
            "<project title=\"Kites\" summary=\"Plans.\"><guides><doc title=\"Knots\""
        )
    );
    assert!(!text.contains("Kites are old") && text.contains("(history.md#early)"));
}

#[test]
fn with_source_urls_links_lead_to_the_site_again() {
    let mut site = Site::new(&[
        (
            "/llms.txt",
            "# T\n## D\n- [A](d/a.md)\n- [B](b.md?v=1)\n- [E](e)\n",
        ),
        ("/d/a.md", "![I](i.png) [B](../b.md?v=1#top) [C](c.md)\n"),
        ("/b.md", "[A](d/a.md)\n"),
        (
            "/e",
            "<!doctype html><h1>E</h1><p id=top>Go <a href=#top>up</a>. <img alt=I src=d/i.png>",
        ),
    ]);
    site.set("/d/i.png", PNG);
    let folder = save(&site.export(), "urls");
    assert_alike(&site, &folder, &[|all| all.source_urls(true)]);

    let index = import(&folder, &Options::new()).unwrap().index;
    let copy = fetch::run(
        Export::new(Expansion::new(&index, &Options::new())),
        &Folder::new(&folder),
    );
    let (mut copy, mut first) = (files(&save(&copy, "urls-copy")), files(&folder));
    for files in [&mut copy, &mut first] {
        files.retain(|path, _| !["manifest.json", "checksums.sha256"].contains(&&**path));
    }
    assert_eq!(copy, first);
}

#[test]
fn entries_that_lead_to_one_document_each_find_it() {
    let mut site = Site::new(&[
        (
            "/llms.txt",
            "# T\n## One\n- [A](a.md)\n## Two\n- [Moved](old)\n## Three\n- [Copy](copy.md)\n",
        ),
        ("/a.md", "# A\n\nThe same text.\n"),
        ("/copy.md", "# A\n\nThe same text.\n"),
    ]);
    site.answer(
        "/old",
        Response::new(301, "").with_headers([("Location", "a.md")]),
    );
    let folder = save(&site.export(), "duplicates");
    assert_alike(
        &site,
        &folder,
        &[
            |all| all,
            |all| all.section("Two"),
            |all| all.section("Three"),
        ],
    );
}

#[test]
fn an_export_of_some_sections_has_only_those() {
    let site = sails();
    let folder = save(
        &fetch::run(Export::new(site.expansion().section("Optional")), &site),
        "some",
    );
    let context = offline(&folder, |all| all.optional(true));
    assert!(
        context
            .sections
            .iter()
            .map(|it| it.name.as_deref())
            .eq([Some("Optional")])
    );
    assert_eq!(
        (context.documents().count(), context.failures.len()),
        (1, 0)
    );
}

#[test]
fn a_nested_index_is_followed_as_far_as_it_was_saved() {
    let site = Site::new(&[
        ("/llms.txt", "# T\n## D\n- [More](more/llms.txt)\n"),
        ("/more/llms.txt", "# More\n## D\n- [A page](a.md)\n"),
        ("/more/a.md", "Nested\n"),
    ]);
    let deep = save(
        &fetch::run(Export::new(site.expansion().depth(1)), &site),
        "deep",
    );
    assert_alike(&site, &deep, &[|all| all.depth(1).source_urls(true)]);
    assert_eq!(
        offline(&deep, |all| all.depth(1))
            .documents()
            .last()
            .unwrap()
            .text,
        "Nested\n"
    );
    let shallow = offline(&save(&site.export(), "shallow"), |all| all.depth(1));
    assert!(
        shallow.failures[0]
            .to_string()
            .contains("not in the collection")
    );
}

#[test]
fn only_in_a_collection_is_a_name_with_two_extensions_source_code() {
    let root = scratch("plain-documents");
    put(
        &root,
        "llms.txt",
        "# T\n## D\n- [App](documents/app.py.md)\n",
    );
    put(&root, "documents/app.py.md", "<!-- Generated -->\nText\n");
    let index = import(&root, &Options::new()).unwrap().index;
    let context = llms_txt::expand::expand(&index, &Folder::new(&root));
    assert_eq!(context.documents().next().unwrap().text, "Text\n");

    // The collection's own `llms.txt` is an index like any other.
    let root = Path::new("tests/collection/v1/sails-llms");
    let own = Index::new(llms_txt::parse(read(root, "llms.txt")).unwrap()).in_folder();
    let context = llms_txt::expand::expand(&own, &Folder::new(root));
    assert!(
        context
            .documents()
            .any(|it| it.text.contains("<!-- Kept -->"))
    );
}

#[test]
fn a_manifest_is_read_as_json_however_it_was_saved() {
    let site = sails();
    let rewrites: [fn(String) -> String; 3] = [
        |text| {
            text.replace("\": ", "\":")
                .replace(", \"", ",\"")
                .replace("\n", "")
                .replace("  ", "")
        },
        |text| {
            format!(
                "\u{FEFF}{}",
                text.replace('\n', "\r\n").replace("\": ", "\"\t: ")
            )
        },
        |text| {
            text.replace('/', "\\/")
                .replace("llms-txt", "llms\\u002dtxt")
        },
    ];
    for rewrite in rewrites {
        let folder = save(&site.export(), "resaved");
        put(
            &folder,
            "manifest.json",
            rewrite(read(&folder, "manifest.json")),
        );
        put(&folder, "documents/hems.md", "Changed");
        let changed = verify(&folder, &Options::new())
            .into_iter()
            .map(|it| it.path);
        assert!(changed.eq(["manifest.json", "documents/hems.md"]));
        let collection = import(&folder, &Options::new()).unwrap();
        assert_eq!(collection.format_version, Some(1));
        assert_eq!(
            collection.index.document().summary(),
            Some("Cloth & *cut*.")
        );
    }
}

#[test]
fn a_broken_manifest_does_not_hide_a_collection_and_no_other_makes_one() {
    let folder = save(&sails().export(), "broken-manifest");
    put(&folder, "manifest.json", "[".repeat(100_000));
    assert_eq!(verify(&folder, &Options::new())[0].path, "manifest.json");

    let app = scratch("web-app");
    put(
        &app,
        "manifest.json",
        r#"{"about": {"format": "llms-txt-collection"}}"#,
    );
    assert!(!is_export(app));
}

#[test]
fn no_file_holds_the_query_of_the_start_url_or_of_a_redirect() {
    let mut site = Site::new(&[
        (
            "/llms.txt",
            "# T\n## D\n- [A](a)\n- [B](b.md?lang=en)\n- [Gone](gone)\n",
        ),
        (
            "/signed",
            "<!doctype html><h1>A</h1><p>Read <a href=''>this</a> or <a href='#x'>that</a>. <img src=i.png alt=I>",
        ),
        ("/b.md", "[Here]() and [there](#x) ![](gone.png)\n"),
    ]);
    site.set("/cdn.png", PNG);
    for (path, to) in [
        ("/a", "signed"),
        ("/gone", "lost"),
        ("/i.png", "cdn.png"),
        ("/gone.png", "lost"),
    ] {
        site.answer(
            path,
            Response::new(302, "").with_headers([("Location", format!("{to}?sig=SECRET"))]),
        );
    }
    let index = site.index_at("https://example.com/llms.txt?token=SECRET");
    let folder = save(
        &fetch::run(Export::new(Expansion::new(&index, &Options::new())), &site),
        "secrets",
    );
    for (path, bytes) in files(&folder) {
        assert!(
            !String::from_utf8_lossy(&bytes).contains("SECRET"),
            "{path}"
        );
    }
    assert!(
        read(&folder, "manifest.json")
            .contains("\"fetched_url\": \"https://example.com/b.md?lang=en\"")
    );
    assert_eq!(site.refresh(folder.parent().unwrap()).1, [""; 0]);
}

/// Version 0.1.0 wrote that query into the manifest.
#[test]
fn a_token_in_an_old_manifest_goes_no_further() {
    let old = Path::new("tests/collection/v1/sails-llms");
    assert!(read(old, "manifest.json").contains("token="));
    let index = import(old, &Options::new()).unwrap().index;
    let copy = fetch::run(
        Export::new(Expansion::new(&index, &Options::new())),
        &Folder::new(old),
    );
    assert!(!read(&save(&copy, "old-token"), "manifest.json").contains("token="));
}
