//! Runs commands.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The release build of `llms-txt`, brought up to date.
pub fn built() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut build = Command::new(env!("CARGO"));
    build
        .args(["build", "--quiet", "--release", "--target-dir", "target"])
        .current_dir(&root);
    assert!(build.status().expect("cargo runs").success());
    root.join("target/release/llms-txt")
}

/// The output of `program`, which must succeed.
pub fn run(program: &Path, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(program)
        .args(arguments)
        .env("no_proxy", "*")
        .output();
    let output = output.expect("the program runs");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}
