//! No link reads a file outside the folder, or one of a type that it does not serve.

#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use llms_txt_fuzz::web_laws;

/// It stands beside the target's executable.
static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    let parent = env::current_exe().unwrap().with_file_name("folder-fixture");
    fs::create_dir_all(parent.join("in/d")).unwrap();
    for (path, text) in [
        ("a.md", "outside"),
        ("in/e", "hidden"),
        ("in/a.md", "inside"),
        ("in/d/a.md", "inside"),
    ] {
        fs::write(parent.join(path), text).unwrap();
    }
    #[cfg(unix)]
    for (link, target) in [("in/u", ".."), ("in/o.md", "../a.md"), ("in/e.md", "e")] {
        if !parent.join(link).is_symlink() {
            std::os::unix::fs::symlink(target, parent.join(link)).unwrap();
        }
    }
    parent.join("in")
});

libfuzzer_sys::fuzz_target!(|link: &str| web_laws::folder_is_not_left(&ROOT, link));
