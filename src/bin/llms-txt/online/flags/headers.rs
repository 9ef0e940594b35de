//! `--header 'NAME: VALUE'` and `--header @FILE`. A value may be secret, so no message repeats it.

use std::path::Path;
use std::sync::OnceLock;
use std::{fs, io};

use llms_txt::fetch::Options;

use super::HEADER;
use crate::args::Args;
use crate::failure::{Failure, Outcome};
use crate::input;

/// Each header's line, after what messages call it. A file may be a pipe, so it is read only once.
static LINES: OnceLock<Vec<(String, String)>> = OnceLock::new();

pub fn add(mut options: Options, args: &Args) -> Outcome<Options> {
    if LINES.get().is_none() {
        let _ = LINES.set(lines(args)?);
    }
    for (subject, line) in LINES.get().into_iter().flatten() {
        let (name, value) = line
            .split_once(':')
            .ok_or_else(|| Failure::usage(format_args!("{subject} takes 'NAME: VALUE'")))?;
        let added = options.header(name, value);
        options = added.map_err(|error| Failure::usage(format_args!("{subject}: {error}")))?;
    }
    Ok(options)
}

fn lines(args: &Args) -> Outcome<Vec<(String, String)>> {
    let mut lines = Vec::new();
    for value in args.values(&HEADER) {
        let value = value
            .to_str()
            .ok_or_else(|| Failure::usage("--header must be UTF-8"))?;
        let Some(path) = value.strip_prefix('@') else {
            lines.push(("--header".to_owned(), value.to_owned()));
            continue;
        };
        let text = if path != "-" {
            input::note_read(Path::new(path));
            fs::read_to_string(path)
        } else if args.operands.iter().any(|operand| operand == "-") {
            return Err(Failure::usage(
                "standard input cannot give both SOURCE and --header",
            ));
        } else {
            io::read_to_string(io::stdin())
        };
        let text = text.map_err(|error| Failure::about(format_args!("--header {value}"), error))?;
        let before = lines.len();
        for (line, number) in text
            .trim_start_matches('\u{FEFF}')
            .lines()
            .map(str::trim)
            .zip(1..)
        {
            if !line.is_empty() && !line.starts_with('#') {
                lines.push((format!("--header {value}, line {number}"), line.to_owned()));
            }
        }
        if lines.len() == before {
            return Err(Failure::usage(format_args!(
                "--header {value}: it holds no header"
            )));
        }
    }
    Ok(lines)
}
