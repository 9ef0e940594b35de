//! `llms-txt parse`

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
    input.show(|doc| output::emit(args, |out| writeln!(out, "{}", llms_txt::write::json(doc))))
}
