//! `llms-txt lint`

use std::ffi::OsStr;
use std::io::IsTerminal;

use llms_txt::lint::{self, Code, Config, Severity};

use crate::args::{Args, Command, Flag};
use crate::failure::{self, Failure, Outcome, say};
use crate::online::links::{self, CHECK_LINKS};
use crate::report::{self, Format, Report};
use crate::{help, online, output};

const FORMAT: Flag = Flag::valued(
    "format",
    "text|json|github",
    "How to print findings (default: text)",
);
const FIX: Flag = Flag::switch(
    "fix",
    "Apply the safe fixes to the files, and report what is left",
);
const STRICT: Flag = Flag::switch("strict", "Exit with 1 on warnings too");
const IGNORE: Flag = Flag::valued(
    "ignore",
    "CODE",
    "Silence a rule; repeat it, or separate codes with commas",
);
const ALL: Flag = Flag::switch(
    "all",
    "In text, show every finding, not only the first ten of each rule",
);

pub const COMMAND: Command = Command {
    name: "lint",
    operands: &["SOURCE..."],
    about: "Say where indexes depart from the spec\n\nExits with 1 if there is an error.",
    flags: &[
        &[
            FORMAT,
            FIX,
            STRICT,
            IGNORE,
            ALL,
            CHECK_LINKS,
            output::OUTPUT,
        ],
        online::FLAGS,
    ],
    appendix: Some(rules),
    run,
};

fn rules() -> String {
    let rows = Code::ALL
        .iter()
        .map(|code| (format!("{:7}  {code}", code.severity()), code.summary()));
    format!("Rules:\n{}", help::table(rows))
}

fn run(args: &Args) -> Outcome {
    let format = args.get(&FORMAT)?.unwrap_or(Format::Text);
    let mut config = Config::new();
    for name in args
        .all::<String>(&IGNORE)?
        .iter()
        .flat_map(|names| names.split(','))
    {
        config = config.ignore(name.trim().parse().map_err(Failure::usage)?);
    }
    let mut reports = Vec::new();
    let outcome = failure::each(&args.operands, |source| {
        let (report, over_limit) = check(args, source, &config)?;
        reports.push(report);
        online::report_over_limit(args, over_limit)
    });
    let style = report::Style {
        shows_all: args.is_on(&ALL),
        has_colour: args.value(&output::OUTPUT).is_none()
            && std::io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb"),
    };
    output::emit(args, |out| report::write(out, &reports, format, style))?;
    if format == Format::Text
        && let Some(totals) = report::totals(&reports)
    {
        say(totals);
    }
    let failing = if args.is_on(&STRICT) {
        Severity::Warning
    } else {
        Severity::Error
    };
    if reports
        .iter()
        .flat_map(|report| &report.found)
        .any(|found| found.severity() >= failing)
    {
        return outcome.and(Err(Failure::Reported));
    }
    outcome
}

/// Also gives the number of links that were past the limit of the link check.
fn check(args: &Args, source: &OsStr, config: &Config) -> Outcome<(Report, usize)> {
    let (mut input, url) = online::read_from(args, source)?;
    if args.is_on(&FIX) {
        let Some(path) = &input.path else {
            return Err(Failure::usage(format!(
                "--fix changes files, and {} is none",
                input.name
            )));
        };
        let fixed = lint::fix(input.doc.clone(), config);
        if fixed != input.doc {
            output::replace(path, |out| out.write_all(fixed.source().as_bytes()))?;
            input.doc = fixed;
        }
    }
    let (mut found, mut over_limit) = (lint::lint(&input.doc), 0);
    if args.is_on(&CHECK_LINKS) {
        let checked = links::check(args, source, &input, url.as_ref())?;
        found.extend(checked.diagnostics);
        found.sort_by_key(|finding| finding.span().start);
        over_limit = checked.over_limit;
    }
    let found = config.apply(found);
    Ok((Report { input, found }, over_limit))
}
