//! The command overwrites only what it should, and a file that it replaces keeps its identity.

#![cfg(all(feature = "cli", unix))]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

#[path = "support/run.rs"]
#[allow(dead_code)]
mod run;
#[path = "support/scratch.rs"]
mod scratch;

use run::{finish, llms_txt, run_in};
use scratch::scratch;

const LOOSE: &str = "#Kites\n##Docs\n- [Knots](knots.md) - Three\n";

#[test]
fn the_output_never_replaces_a_source() {
    let root = scratch(
        "own-source",
        &[
            ("site/llms.txt", LOOSE),
            ("site/knots.md", "# Knots\n\nTie one.\n"),
        ],
    );
    fs::hard_link(root.join("site/llms.txt"), root.join("hard")).unwrap();
    symlink("site/llms.txt", root.join("soft")).unwrap();
    for line in [
        "ctx site -o site/llms.txt",
        "ctx site -o site/knots.md",
        "ctx site/llms.txt --local site -o site/../site/knots.md",
        "parse site -o hard",
        "html site -o soft",
        "lint site -o site/llms.txt",
    ] {
        let ran = run_in(&root, line);
        assert!(
            ran.code == 1 && ran.err.contains("would replace"),
            "{line}: {}",
            ran.err
        );
    }
    let stdin = File::open(root.join("hard")).unwrap();
    let piped = finish(
        llms_txt(&root)
            .args(["parse", "-", "-o", "hard"])
            .stdin(stdin),
    );
    assert_eq!(piped.code, 1);
    assert_eq!(fs::read_to_string(root.join("hard")).unwrap(), LOOSE);

    for _ in 0..2 {
        assert_eq!(run_in(&root, "ctx site -o site/context.txt").code, 0);
    }
}

#[test]
fn a_replaced_file_keeps_its_owner_group_and_mode() {
    for line in ["fmt a", "lint a --fix", "parse b -o a"] {
        let root = scratch("owner", &[("a", LOOSE), ("b", LOOSE)]);
        let path = root.join("a");
        // Only root can give a file away. For anyone else the owner stays what it is.
        let _ = chown(&path, Some(1234), Some(5678));
        fs::set_permissions(&path, Permissions::from_mode(0o2674)).unwrap();
        let identity = || {
            path.metadata()
                .map(|it| (it.uid(), it.gid(), it.mode()))
                .unwrap()
        };
        let before = identity();
        assert_eq!(run_in(&root, line).code, 0);
        assert_ne!(fs::read_to_string(&path).unwrap(), LOOSE);
        assert_eq!(identity(), before, "{line}");
    }
}

#[test]
fn hard_links_see_the_new_content() {
    for (old, new) in [("#T", "# T\n"), ("#   T\n\n\n", "# T\n")] {
        let root = scratch("hard-link", &[("a", old)]);
        fs::hard_link(root.join("a"), root.join("b")).unwrap();
        assert_eq!(run_in(&root, "fmt a").code, 0);
        assert_eq!(fs::read_to_string(root.join("b")).unwrap(), new);
        assert_eq!(root.read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_link_to_a_missing_file_stays_a_link() {
    let root = scratch("dangling", &[("a", LOOSE), ("out/keep", "")]);
    symlink("real.json", root.join("out/link")).unwrap();
    symlink("loop", root.join("loop")).unwrap();
    assert_eq!(run_in(&root, "parse a -o out/link").code, 0);
    assert!(root.join("out/link").is_symlink() && root.join("out/real.json").is_file());
    assert_eq!(run_in(&root, "parse a -o loop").code, 1);
}

#[test]
fn two_pages_with_a_link_are_not_rewritten() {
    let text = "Pass the line through the ring, and pull it tight.\n\n".repeat(10);
    let pages = format!("# Knots\n\n{text}* [Sails](sails.md)\n\n# Sails\n\n{text}");
    let root = scratch("two-pages", &[("all.txt", &pages)]);
    for line in ["fmt all.txt", "lint --fix all.txt"] {
        assert_eq!(run_in(&root, line).code, 1);
        assert_eq!(fs::read_to_string(root.join("all.txt")).unwrap(), pages);
    }
}

#[test]
fn the_output_never_replaces_a_listed_page_that_is_not_selected() {
    let index = "# T\n## Docs\n- [A](a.md)\n## Optional\n- [B](b.md)\n- [All](all.txt)\n";
    let files = [
        ("llms.txt", index),
        ("a.md", "Ay"),
        ("b.md", "Bee"),
        ("all.txt", "Old"),
        ("out.md", "Old"),
    ];
    let root = scratch("unselected", &files);
    assert_eq!(run_in(&root, "ctx . -o b.md").code, 1);
    assert_eq!(fs::read_to_string(root.join("b.md")).unwrap(), "Bee");
    for name in ["all.txt", "out.md"] {
        assert_eq!(run_in(&root, &format!("ctx . -o {name}")).code, 0);
        assert!(fs::read_to_string(root.join(name)).unwrap().contains("Ay"));
    }
}
