//! `llms-txt fmt`

use std::ffi::OsStr;

use crate::args::{Args, Command, Flag};
use crate::failure::{self, Failure, Outcome};
use crate::input::Input;
use crate::output;

const CHECK: Flag = Flag::switch(
    "check",
    "Change nothing; name each file that would change, and exit with 1",
);

pub const COMMAND: Command = Command {
    name: "fmt",
    operands: &["FILE..."],
    about: "Put headings, bullets, separators and blank lines into the spec's form\n\n\
            Files are changed in place. `-` formats standard input to standard output.\n\
            A file that is not an index, such as an llms-full.txt, is refused.",
    flags: &[&[CHECK]],
    appendix: None,
    run,
};

fn run(args: &Args) -> Outcome {
    failure::each(&args.operands, |file| format(file, args.is_on(&CHECK)))
}

fn format(file: &OsStr, only_check: bool) -> Outcome {
    let input = Input::read(file)?;
    input.require_name_of_index()?;
    let formatted = llms_txt::write::try_format(&input.doc)
        .map_err(|error| Failure::about(&input.name, error))?;
    let is_changed = formatted != input.doc.source();
    match &input.path {
        _ if only_check && is_changed => {
            Err(Failure::about(&input.name, "the file is not formatted"))
        }
        _ if only_check => Ok(()),
        Some(path) if is_changed => {
            output::replace(path, |out| out.write_all(formatted.as_bytes()))
        }
        Some(_) => Ok(()),
        None => output::print(formatted),
    }
}
