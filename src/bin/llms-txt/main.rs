//! The `llms-txt` command: a thin caller of the library.

#![forbid(unsafe_code)]

mod args;
mod collections;
mod failure;
mod fmt;
mod generate;
mod help;
mod html;
mod input;
mod lint;
mod online;
mod output;
mod parse;
mod report;
mod split;

use std::process::ExitCode;

use args::{Args, Command};
use failure::{Failure, Outcome};

const COMMANDS: &[Command] = &[
    parse::COMMAND,
    lint::COMMAND,
    fmt::COMMAND,
    generate::COMMAND,
    html::COMMAND,
    split::COMMAND,
    online::find::COMMAND,
    online::get::COMMAND,
    online::discover::COMMAND,
    online::ctx::COMMAND,
    collections::EXPORT,
    collections::IMPORT,
];

fn main() -> ExitCode {
    let name = std::env::args_os().nth(1).unwrap_or_default();
    let command = COMMANDS
        .iter()
        .map(|command| command.name)
        .find(|&known| name == known);
    run().map_or_else(|failure| failure.report(command), |()| ExitCode::SUCCESS)
}

fn run() -> Outcome {
    let mut words = std::env::args_os().skip(1);
    let Some(name) = words.next() else {
        return Err(Failure::usage("no command given"));
    };
    let find = |name: &std::ffi::OsStr| {
        let command = COMMANDS.iter().find(|command| name == command.name);
        command.ok_or_else(|| Failure::usage(format!("unknown command `{}`", name.display())))
    };
    match name.to_str() {
        Some("-V" | "--version") => {
            output::print(concat!("llms-txt ", env!("CARGO_PKG_VERSION"), "\n"))
        }
        Some("-h" | "--help" | "help") => match words.next() {
            Some(name) => output::print(help::command(find(&name)?)),
            None => output::print(help::overview(COMMANDS)),
        },
        _ => {
            let command = find(&name)?;
            match Args::parse(command, words)? {
                Some(args) => (command.run)(&args),
                None => output::print(help::command(command)),
            }
        }
    }
}
