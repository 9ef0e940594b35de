//! Collisions, and a folder that appears whole or not at all.

use llms_txt::collection::{WriteError, import};

use super::*;

#[test]
fn a_taken_name_is_passed_over_refused_or_replaced() {
    let old = save(&simple("old ![](a.png)"), "collision");
    let (parent, new) = (old.parent().unwrap(), simple("new"));
    assert!(
        matches!(new.write(parent, OnCollision::Fail), Err(WriteError::Exists(path)) if path == old)
    );
    assert!(
        new.write(parent, OnCollision::Fresh)
            .unwrap()
            .ends_with("t-llms-2")
    );
    assert!(read(&old, "documents/a.md").starts_with("old"));
    assert_eq!(new.write(parent, OnCollision::Replace).unwrap(), old);
    assert_eq!(read(&old, "documents/a.md"), "new");
    assert!(names(old.join("assets")).is_empty());
    assert_eq!(names(parent), ["t-llms", "t-llms-2"]);
}

#[test]
fn only_a_collections_own_files_are_replaced() {
    let changes: [fn(&Path); 5] = [
        |old| put(old, "notes.txt", "mine"),
        |old| put(old, "documents/mine.md", "mine"),
        |old| put(old, ".git/HEAD", "mine"),
        |old| put(old, "manifest.json", "{}"),
        |old| fs::remove_file(old.join("checksums.sha256")).unwrap(),
    ];
    for change in changes {
        let old = save(&simple("old"), "foreign");
        change(&old);
        let result = simple("new").write(old.parent().unwrap(), OnCollision::Replace);
        assert!(matches!(result, Err(WriteError::Foreign(_))), "{result:?}");
        assert_eq!(read(&old, "documents/a.md"), "old");
        assert_eq!(names(old.parent().unwrap()), ["t-llms"]);
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let (elsewhere, parent) = (save(&simple("old"), "link-target"), scratch("link"));
    std::os::unix::fs::symlink(&elsewhere, parent.join("t-llms")).unwrap();
    assert!(matches!(
        simple("new").write(&parent, OnCollision::Replace),
        Err(WriteError::Foreign(_))
    ));
    assert!(
        simple("new")
            .write(&parent, OnCollision::Fresh)
            .unwrap()
            .ends_with("t-llms-2")
    );
    assert_eq!(read(&elsewhere, "documents/a.md"), "old");
}

#[test]
fn exports_at_once_get_a_whole_folder_each() {
    let (parent, start) = (scratch("at-once"), std::sync::Barrier::new(8));
    std::thread::scope(|scope| {
        for number in 0..8 {
            let (parent, start, text) = (&parent, &start, number.to_string());
            scope.spawn(move || {
                let snapshot = simple(&text);
                start.wait();
                let folder = snapshot.write(parent, OnCollision::Fresh).unwrap();
                assert_eq!(read(&folder, "documents/a.md"), text);
                assert_eq!(import(folder, &Options::new()).unwrap().verified, Some(4));
            });
        }
    });
    assert_eq!(names(parent).len(), 8);
}
