//! `llms-txt html`

use crate::args::{Args, Command};
use crate::failure::Outcome;
use crate::{online, output};

pub const COMMAND: Command = Command {
    name: "html",
    operands: &["SOURCE"],
    about: "Print an index as a web page that runs and loads nothing\n\nWithout a title, it prints the page and exits with 1.",
    flags: &[&[output::OUTPUT], online::FLAGS],
    appendix: None,
    run,
};

fn run(args: &Args) -> Outcome {
    let input = online::read(args, &args.operands[0])?;
    input.show(|doc| {
        output::emit(args, |out| {
            out.write_all(llms_txt::write::preview(doc).as_bytes())
        })
    })
}
