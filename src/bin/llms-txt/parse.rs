//! `llms-txt parse`

use llms_txt::{ParseError, ParseErrorKind};

use crate::args::{Args, Command};
use crate::failure::Outcome;
use crate::{online, output};

pub const COMMAND: Command = Command {
    name: "parse",
    operands: &["SOURCE"],
    about: "Print an index as JSON\n\nWithout a title, it prints what it read and exits with 1.",
    flags: &[&[output::OUTPUT], online::FLAGS],
    appendix: None,
    run,
};

fn run(args: &Args) -> Outcome {
    let input = online::read(args, &args.operands[0])?;
    if ParseError::of(&input.doc).is_none_or(|error| error.kind() != ParseErrorKind::Empty) {
        output::emit(args, |out| {
            writeln!(out, "{}", llms_txt::write::json(&input.doc))
        })?;
    }
    input.require_title()
}
