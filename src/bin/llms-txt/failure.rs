//! How a command ends, and what it says on the way.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    /// Exit 2.
    Usage(String),
    /// Exit 1, with a message.
    Failed(String),
    /// Exit 1: the findings or the reasons have been printed.
    Reported,
}

impl Failure {
    pub fn usage(message: impl Display) -> Failure {
        Failure::Usage(message.to_string())
    }

    pub fn failed(message: impl Display) -> Failure {
        Failure::Failed(message.to_string())
    }

    /// `subject` is the file or URL that `error` is about.
    pub fn about(subject: impl Display, error: impl Display) -> Failure {
        Failure::Failed(format!("{subject}: {error}"))
    }

    /// Prints the message, and gives the exit code. `command` is the one that was run, if any.
    pub fn report(self, command: Option<&str>) -> ExitCode {
        match self {
            Failure::Usage(message) => {
                let command = command.map(|name| format!("{name} ")).unwrap_or_default();
                say(format_args!("{message}; see `llms-txt {command}--help`"));
                return ExitCode::from(2);
            }
            Failure::Failed(message) => say(message),
            Failure::Reported => {}
        }
        ExitCode::FAILURE
    }
}

/// Runs `work` on each item. One that fails is reported, and the rest go on.
pub fn each(items: &[OsString], mut work: impl FnMut(&OsStr) -> Outcome) -> Outcome {
    let mut outcome = Ok(());
    for item in items {
        match work(item) {
            Err(Failure::Failed(message)) => {
                say(message);
                outcome = Err(Failure::Reported);
            }
            Err(Failure::Reported) => outcome = Err(Failure::Reported),
            other => other?,
        }
    }
    outcome
}

/// Prints one line on stderr. A closed stderr is no reason to stop.
pub fn say(message: impl Display) {
    let line = format!("llms-txt: {}\n", printable(&message.to_string()));
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// `text` with U+FFFD for each character that would steer a terminal or reorder its line.
pub fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "\u{FFFD}")
}
