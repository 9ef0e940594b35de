//! What an import lists, rejects and verifies.

use llms_txt::collection::{Collection, Item, import};
use llms_txt::fetch::ErrorKind;

use super::*;

fn open(path: impl AsRef<Path>) -> Collection {
    import(path, &Options::new()).unwrap()
}

fn places(collection: &Collection) -> Vec<&str> {
    let places = collection.items.iter().map(|item| match item {
        Item::Local { path, .. } => path.as_str(),
        Item::Reference { url, .. } => url.as_str(),
        other => panic!("{other:?}"),
    });
    places.collect()
}

fn mismatches(folder: &Path) -> Vec<String> {
    open(folder)
        .mismatches
        .iter()
        .map(ToString::to_string)
        .collect()
}

/// The fixture is what the first release wrote. It must never be changed or regenerated.
#[test]
fn version_1_opens() {
    let collection = open("tests/collection/v1/kites-llms");
    let expected = [
        "llms.txt",
        "documents/knots.md",
        "documents/history.md",
        "https://example.com/gone.md",
    ];
    assert_eq!(places(&collection), expected);
    assert_eq!(
        (collection.verified, collection.mismatches),
        (Some(6), Vec::new())
    );
    assert!(collection.rejected.is_empty() && collection.warnings.is_empty());
}

#[test]
fn the_index_comes_first_and_then_each_identity_once() {
    let root = scratch("order");
    let links = [
        "b%20c.md#x",
        "https://u:p@example.com/w#1",
        "lost.md",
        "a.md",
        "./b%20c.md",
        "https://example.com/w#2",
        "llms.txt",
    ];
    let entries = links.map(|link| format!("- [N]({link})\n")).concat();
    put(
        &root,
        "llms.txt",
        format!("# T\n## Optional\n{entries}- [Broken](a.md\n"),
    );
    put(&root, "a.md", "A");
    put(&root, "b c.md", "B");
    let folder = open(&root);
    assert_eq!(
        places(&folder),
        ["llms.txt", "b c.md", "https://example.com/w#1", "a.md"]
    );
    assert!(matches!(&folder.items[1], Item::Local { text, .. } if text == "B"));
    assert_eq!(
        (
            folder.rejected.len(),
            folder.warnings.len(),
            folder.verified
        ),
        (1, 1, None)
    );
    // A file alone permits no local documents.
    assert_eq!(
        places(&open(root.join("llms.txt"))),
        ["llms.txt", "https://example.com/w#1"]
    );
}

#[test]
fn an_index_that_cannot_be_read_is_an_error() {
    let root = scratch("unreadable");
    let kind = || import(&root, &Options::new()).unwrap_err().kind();
    assert_eq!(kind(), ErrorKind::Absent);
    put(&root, "llms.txt", b"# \xFF");
    assert_eq!(kind(), ErrorKind::NotUtf8);
    put(&root, "llms.txt", "Prose.");
    assert_eq!(kind(), ErrorKind::NotAnIndex);
    fs::File::create(root.join("llms.txt"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    assert_eq!(kind(), ErrorKind::TooLarge);
    fs::remove_dir_all(root).unwrap();
}

#[test]
fn each_changed_or_missing_file_is_named() {
    let files = [
        "source-index.txt",
        "manifest.json",
        "documents/a.md",
        "assets/a.png",
        "checksums.sha256",
    ];
    for file in files {
        let folder = save(&simple("![](a.png)"), "damage");
        assert_eq!(mismatches(&folder), [""; 0]);
        put(&folder, file, "changed");
        let changed = mismatches(&folder);
        fs::remove_file(folder.join(file)).unwrap();
        for found in [changed, mismatches(&folder)] {
            assert!(found.len() == 1 && found[0].starts_with(file), "{found:?}");
        }
    }
}

#[test]
fn checksums_must_cover_the_documents() {
    let folder = save(&simple("Text"), "uncovered");
    let first = read(&folder, "checksums.sha256")
        .lines()
        .next()
        .unwrap()
        .to_owned();
    put(
        &folder,
        "checksums.sha256",
        first.replace("  ", " *./") + "\r\n",
    );
    assert_eq!(
        mismatches(&folder),
        ["documents/a.md: not listed in checksums.sha256"]
    );
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_is_read() {
    use std::os::unix::fs::symlink;

    let outside = scratch("outside");
    let root = outside.join("root");
    put(&outside, "secret.md", "abc");
    put(&root, "inside.md", "abc");
    symlink("../secret.md", root.join("link.md")).unwrap();
    symlink("..", root.join("up")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(root.join("fifo.md"))
            .status()
            .unwrap()
            .success()
    );
    let absolute = outside.join("secret.md").display().to_string();
    let tricks = [
        "../secret.md",
        "%2e%2e/secret.md",
        "..%2fsecret.md",
        "..\\secret.md",
        "C:\\secret.md",
        &absolute,
        "link.md",
        "up/secret.md",
        "fifo.md",
    ];
    let lines = |line: &dyn Fn(&str) -> String| tricks.map(line).concat() + &line("inside.md");
    put(
        &root,
        "llms.txt",
        format!(
            "# T\n## Docs\n{}",
            lines(&|path| format!("- [N]({path})\n"))
        ),
    );
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    put(
        &root,
        "checksums.sha256",
        lines(&|path| format!("{abc}  {path}\n")),
    );
    let collection = open(&root);
    assert_eq!(places(&collection), ["llms.txt", "inside.md"]);
    assert_eq!(collection.rejected.len(), tricks.len());
    assert_eq!(collection.verified, Some(1));
    assert!(
        collection
            .mismatches
            .iter()
            .map(|it| &it.path)
            .eq(tricks.iter().chain(&["llms.txt"]))
    );

    for own in ["checksums.sha256", "llms.txt"] {
        fs::rename(root.join(own), outside.join(own)).unwrap();
        symlink(outside.join(own), root.join(own)).unwrap();
        let refusal = import(&root, &Options::new())
            .map_or_else(|it| it.to_string(), |it| it.mismatches[0].to_string());
        assert!(
            refusal.contains(own) && refusal.contains("leaves the folder"),
            "{refusal}"
        );
    }
}
