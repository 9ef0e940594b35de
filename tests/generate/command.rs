//! `llms-txt generate` on folders: what it writes, and what it never writes over.

use std::fs;
use std::path::{Path, PathBuf};

use crate::run::{Ran, run_in};
use crate::{BASE, named, scratch::scratch};

/// A folder whose `site` has three pages, of which one has a twin.
fn folder(name: &str) -> PathBuf {
    let [home, a, b] = ["Home", "A", "B"].map(named);
    let files = [
        ("site/index.html", &*home),
        ("site/g/a.html", &a),
        ("site/g/b.html", &b),
        ("site/g/b.md", "# By hand\n"),
    ];
    scratch(&format!("generate-{name}"), &files)
}

fn generate(root: &Path, flags: &str) -> Ran {
    run_in(
        root,
        format!("generate site --base-url {BASE} {flags}").trim_end(),
    )
}

fn read(root: &Path, path: &str) -> String {
    fs::read_to_string(root.join(path)).unwrap()
}

#[test]
fn a_second_run_gives_the_same_and_takes_no_output_for_a_page() {
    for (index, full) in [("llms.txt", "llms-full.txt"), ("llms.md", "everything.md")] {
        let root = folder(&format!("twice-{index}"));
        let flags = format!("--twins -o site/{index} --full site/{full}");
        let outputs =
            || [index, full, "g/a.html.md", "g/b.md"].map(|it| read(&root.join("site"), it));
        let first = generate(&root, &flags);
        assert_eq!((first.code, &*first.out), (0, ""), "{}", first.err);
        assert!(first.err.contains("twins written: 2,"), "{}", first.err);
        let before = outputs();
        assert_eq!(before[3], "# By hand\n");
        let second = generate(&root, &flags);
        assert_eq!(
            (second.code, &*second.err),
            (0, "llms-txt: pages listed: 3, left out: 0\n")
        );
        assert_eq!(outputs(), before);
        assert_eq!(fs::read_dir(root.join("site")).unwrap().count(), 5);
    }
}

#[test]
fn only_a_twin_that_nobody_edited_is_refreshed_or_deleted() {
    let root = folder("refresh");
    fs::write(root.join("site/c.html"), named("C")).unwrap();
    generate(&root, "--twins");
    let edited = read(&root, "site/index.html.md").replace("All about", "Much about");
    fs::write(root.join("site/index.html.md"), &edited).unwrap();
    // A checkout may change the line ends.
    fs::write(
        root.join("site/g/a.html.md"),
        read(&root, "site/g/a.html.md").replace('\n', "\r\n"),
    )
    .unwrap();
    fs::write(root.join("site/index.html"), named("New home")).unwrap();
    fs::write(root.join("site/g/a.html"), named("New A")).unwrap();
    fs::remove_file(root.join("site/c.html")).unwrap();

    assert!(!generate(&root, "").out.contains("c.html"));
    assert!(root.join("site/c.html.md").exists());
    assert!(
        generate(&root, "--twins")
            .err
            .contains("twins written: 1, deleted: 1")
    );
    assert_eq!(read(&root, "site/index.html.md"), edited);
    assert!(read(&root, "site/g/a.html.md").starts_with("# New A\n"));
    assert!(!root.join("site/c.html.md").exists());
}

#[test]
fn the_twin_of_a_page_that_moved_is_not_taken_for_the_new_one() {
    let root = folder("moved");
    generate(&root, "--twins -o llms.txt");
    fs::remove_file(root.join("site/g/a.html")).unwrap();
    fs::create_dir(root.join("site/g/a")).unwrap();
    fs::write(root.join("site/g/a/index.html"), named("New A")).unwrap();
    let ran = generate(&root, "--twins --update llms.txt");
    assert!(ran.err.contains("1 added, 1 removed"), "{}", ran.err);
    assert!(read(&root, "llms.txt").contains(&format!("[New A]({BASE}g/a/index.html.md)")));
}

#[test]
fn no_output_replaces_a_page_or_another_output() {
    let root = folder("refusals");
    fs::write(root.join("llms-full.txt"), "# T\n## S\n- [Gone](gone.md)\n").unwrap();
    fs::write(root.join("llms.txt"), "# T\n## S\n- [A](g/a.html)\n").unwrap();
    fs::write(
        root.join("README.md"),
        "# T\n\nBy hand.\n## S\n- [A](g/a.html)\n",
    )
    .unwrap();
    for (flags, code) in [
        ("-o site/g/b.md", 1),
        ("-o README.md", 1),
        ("--full README.md", 1),
        ("--update llms.txt -o README.md", 1),
        ("--full site/./index.html", 1),
        ("--update llms-full.txt", 1),
        ("--update missing.txt", 1),
        ("-o nowhere/llms.txt", 1),
        ("-o a.txt --full ./a.txt", 2),
        ("--full site/llms.txt", 2),
    ] {
        assert_eq!(
            generate(&root, &format!("--twins {flags}")).code,
            code,
            "{flags}"
        );
        assert!(!root.join("site/g/a.html.md").exists(), "{flags}");
    }
    assert_eq!(read(&root, "site/g/b.md"), "# By hand\n");
    assert_eq!(run_in(&root, "generate site").code, 2);
    // An earlier output is replaced, and so is any file that is not named like a page.
    for flags in [
        "-o a.md --full b.md",
        "--update llms.txt -o c.md",
        "-o llms.txt --full llms-full.txt",
    ] {
        for _ in 0..2 {
            assert_eq!(generate(&root, flags).code, 0, "{flags}");
        }
    }
}

#[test]
fn an_update_says_what_it_changed_and_keeps_a_page_that_it_cannot_read() {
    let root = folder("update");
    fs::write(root.join("site/bad.html"), b"<h1>Gr\xF6\xDFe</h1>").unwrap();
    let old = "# Mine\n\n## S\n+ [Home](./)\n+ [Bad](bad.html)\n+ [B](g/b.md)\n+ [Gone](gone.md)\n";
    fs::write(root.join("llms.txt"), old).unwrap();
    let new = format!(
        "# Mine\n\n## S\n+ [Home](./)\n+ [Bad](bad.html)\n+ [A]({BASE}g/a.html): All about A.\n+ [B](g/b.md)\n"
    );

    assert_eq!(generate(&root, "--update llms.txt -o -").out, new);
    assert_eq!(generate(&root, "--update llms.txt --include none").code, 1);
    assert_eq!(read(&root, "llms.txt"), old);
    let ran = generate(&root, "--update llms.txt");
    assert_eq!((ran.code, read(&root, "llms.txt")), (1, new));
    for line in [
        "bad.html: it is not UTF-8 at byte 6",
        &format!("added {BASE}g/a.html\n"),
        "removed gone.md\n",
    ] {
        assert!(ran.err.contains(line), "{}", ran.err);
    }
}

#[cfg(unix)]
#[test]
fn symlinks_lead_neither_a_read_nor_a_write_out_of_the_folder() {
    let root = folder("symlinks");
    fs::create_dir(root.join("private")).unwrap();
    fs::write(root.join("private/index.md"), "# Secret\n").unwrap();
    for (target, link) in [
        ("../private", "p"),
        ("../private/index.md", "README.md"),
        ("../../private/index.md", "g/a.html.md"),
        (".", "loop"),
    ] {
        std::os::unix::fs::symlink(target, root.join("site").join(link)).unwrap();
    }
    let ran = generate(&root, "--twins --full full.txt");
    assert!(
        ran.code == 0 && ran.err.contains("not a page of the site: 3"),
        "{}",
        ran.err
    );
    assert!(
        ran.out.contains("g/a.html)") && !(ran.out + &read(&root, "full.txt")).contains("Secret")
    );
    assert_eq!(read(&root, "private/index.md"), "# Secret\n");
}

#[cfg(unix)]
#[test]
fn symlinks_within_the_folder_lose_no_page_and_list_none_twice() {
    let files = [
        ("site/2.0/use.md", "# Use\n"),
        ("site/.build/a.md", "# A\n"),
        ("site/_includes/b.md", "# B\n"),
        ("site/.env", "# Secret\n"),
        ("llms.txt", "# T\n## S\n- [Use](latest/use.md)\n"),
    ];
    let root = scratch("generate-inner-symlinks", &files);
    for (target, link) in [
        ("2.0", "latest"),
        ("2.0/use.md", "again.md"),
        (".build", "guide"),
        (".build", "manual"),
        (".", ".build/loop"),
        ("_includes/b.md", "b.md"),
        (".env", "notes.md"),
    ] {
        std::os::unix::fs::symlink(target, root.join("site").join(link)).unwrap();
    }
    let ran = generate(&root, "");
    let doc = llms_txt::parse(&ran.out).unwrap();
    let urls: Vec<_> = doc.entries().map(|it| &it.url()[BASE.len()..]).collect();
    assert_eq!(
        (ran.code, urls),
        (0, vec!["2.0/use.md", "b.md", "guide/a.md"])
    );
    assert!(ran.err.contains("site: 1 (notes.md)"), "{}", ran.err);
    let ran = generate(&root, "--update llms.txt");
    assert!(ran.err.contains("2 added, 0 removed"), "{}", ran.err);
}

#[test]
fn the_link_check_names_the_pages_that_are_not_listed() {
    let root = folder("unlisted");
    generate(&root, "-o site/llms.txt");
    let check = format!("lint site --strict --check-links --local site --base-url {BASE}");
    assert_eq!(
        run_in(&root, &format!("{check} --deny unlisted-page")).code,
        0
    );
    fs::write(root.join("site/new.html"), named("New")).unwrap();
    fs::write(root.join("site/404.html"), named("Lost")).unwrap();
    let ran = run_in(&root, &check);
    assert_eq!(
        (ran.code, ran.out.matches("No entry lists").count()),
        (0, 1),
        "{}",
        ran.out
    );
    assert!(ran.out.contains("`new.html`"));
    assert_eq!(
        run_in(&root, &format!("{check} --deny unlisted-page")).code,
        1
    );

    fs::write(root.join("site/llms.txt"), "# T\n## S\n- [A](g/a.html)\n").unwrap();
    let relative = run_in(&root, "lint site --check-links --local site");
    assert_eq!(
        relative.out.matches("No entry lists").count(),
        3,
        "{}",
        relative.out
    );
}

#[test]
fn an_exclusion_that_has_no_effect_is_reported() {
    let root = folder("exclude");
    let says_so = |flags| generate(&root, flags).err.contains("left out no page");
    assert!(says_so("--exclude g/") && !says_so("--exclude g/*"));
}

#[test]
fn an_index_without_a_home_page_links_only_to_pages() {
    let root = scratch(
        "generate-homeless",
        &[("site/a.md", "# A\n"), ("site/b.md", "# B\n")],
    );
    for _ in 0..2 {
        assert_eq!(generate(&root, "-o llms.md").code, 0);
    }
    let doc = llms_txt::parse(read(&root, "llms.md")).unwrap();
    assert_eq!(doc.details(), Some(&*format!("The pages of `{BASE}`.")));
}
