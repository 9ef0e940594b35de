//! The folder where curl leaves each response until it is read.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use super::program;
use crate::failure::{Failure, Outcome};

/// Waits for its input to close, which happens however this process ends. Then it ends the rest of
/// its own process group, which is every curl, and removes the folder. A curl may add a last file
/// meanwhile, so it tries again.
const JANITOR: &str = r#"trap '' TERM; read _; kill -s TERM -- -$$
for _ in 1 2 3 4 5; do command -p rm -rf -- "$1" && break; done"#;

/// A new folder that only this user can read. It is removed when this is dropped.
pub(super) struct Scratch {
    path: PathBuf,
    /// Cleans up if this process is interrupted or killed, which std cannot catch.
    janitor: Option<Child>,
}

impl Scratch {
    pub(super) fn new() -> Outcome<Scratch> {
        let (parent, random) = (env::temp_dir(), RandomState::new().hash_one(0));
        let path = parent.join(format!("llms-txt-{random:016x}"));
        let janitor = program::shell(JANITOR).and_then(|mut command| {
            // In a group of its own, it is not hit by Ctrl-C.
            join_group(&mut command, 0);
            let command = command.arg(&path).stdin(Stdio::piped());
            command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .ok()
        });
        let scratch = Scratch { path, janitor };
        let builder = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(&scratch.path).map_err(|error| {
            let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
            Failure::Failed(format!(
                "fetching needs a temporary folder, but none can be made in {}: {error}; set \
                 {variable} to a folder that you can write to",
                parent.display()
            ))
        })?;
        Ok(scratch)
    }

    /// Lets the process of `command` end with this one.
    pub(super) fn adopt(&self, command: &mut Command) {
        if let Some(janitor) = &self.janitor {
            join_group(command, janitor.id());
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}

/// Puts `command` into the process group that `leader` leads, or for 0 into a new one.
#[cfg(unix)]
fn join_group(command: &mut Command, leader: u32) {
    std::os::unix::process::CommandExt::process_group(command, leader.cast_signed());
}

#[cfg(not(unix))]
fn join_group(_: &mut Command, _: u32) {}

impl Drop for Scratch {
    fn drop(&mut self) {
        let is_gone = fs::remove_dir_all(&self.path).is_ok();
        if let Some(janitor) = &mut self.janitor {
            if is_gone {
                let _ = janitor.kill();
            }
            let _ = janitor.wait();
        }
    }
}

/// Where curl writes one response.
pub(super) struct Files {
    pub(super) head: PathBuf,
    pub(super) body: PathBuf,
}

impl Files {
    pub(super) fn new(folder: &Path, batch: usize, index: usize) -> Files {
        Files {
            head: folder.join(format!("{batch}-{index}.head")),
            body: folder.join(format!("{batch}-{index}.body")),
        }
    }

    /// How much of the body is there. curl makes the file when the first byte arrives.
    pub(super) fn body_length(&self) -> usize {
        let length = fs::metadata(&self.body).map_or(0, |file| file.len());
        usize::try_from(length).unwrap_or(usize::MAX)
    }

    pub(super) fn remove(&self) {
        let _ = (fs::remove_file(&self.head), fs::remove_file(&self.body));
    }
}
