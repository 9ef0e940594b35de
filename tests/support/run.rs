//! Runs the command.

use std::path::Path;
use std::process::Command;

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn llms_txt(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_llms-txt"));
    command.current_dir(folder).env("no_proxy", "*");
    command
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran {
        code: output.status.code().unwrap(),
        out,
        err,
    }
}

/// `line` is split at spaces.
pub fn run_in(folder: &Path, line: &str) -> Ran {
    finish(llms_txt(folder).args(line.split(' ')))
}
