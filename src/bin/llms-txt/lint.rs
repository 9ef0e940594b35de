//! `llms-txt lint`

use std::ffi::OsStr;
use std::io::IsTerminal;

use llms_txt::Url;
use llms_txt::lint::{self, Code, Config, MAX_FINDINGS_PER_RULE, Severity};
use llms_txt::write::NotAnIndex;

use crate::args::{Args, Command, Flag};
use crate::failure::{self, Failure, Outcome, say};
use crate::input::{Input, Unreadable};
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
const DENY: Flag = Flag::valued(
    "deny",
    "CODE",
    "Make a rule an error; repeat it, or separate codes with commas",
);
const ALL: Flag = Flag::switch(
    "all",
    "In text, show every finding, not only the first ten of each rule",
);

pub const COMMAND: Command = Command {
    name: "lint",
    operands: &["SOURCE..."],
    about: "Say where indexes depart from the spec\n\nExits with 1 if there is an error, or if there are too many warnings to list.\n\
            `<!-- llms-txt-ignore CODE -->` in a file silences a rule for the line below it.",
    flags: &[
        &[
            FORMAT,
            FIX,
            STRICT,
            IGNORE,
            DENY,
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
    format!(
        "Rules (each lists at most {MAX_FINDINGS_PER_RULE} findings for a file, and counts the rest):\n{}",
        help::table(rows)
    )
}

fn run(args: &Args) -> Outcome {
    let format = args.get(&FORMAT)?.unwrap_or(Format::Text);
    let config = codes(args, &IGNORE)?.fold(Config::new(), Config::ignore);
    let config = codes(args, &DENY)?.fold(config, |config, code| {
        config.severity(code, Severity::Error)
    });
    let (mut reports, mut counts) = (Vec::new(), Vec::new());
    let outcome = failure::each(&args.operands, |source| {
        let (mut input, url) = read(args, source)?.map_err(|error| {
            let failure = Failure::about(&error.name, &error.message);
            reports.push(Report::Unreadable(error));
            failure
        })?;
        let mut outcome = Ok(());
        if args.is_on(&FIX) {
            outcome = fix(&mut input, &config);
        }
        let mut found = match online::base_url(args)?.as_ref().or(url.as_ref()) {
            Some(url) => lint::lint_at(&input.doc, url),
            None => lint::lint(&input.doc),
        };
        if args.is_on(&CHECK_LINKS) && outcome.is_ok() {
            outcome = links::check(args, source, &input, url.as_ref()).and_then(|checked| {
                counts.push(links::counts(&input.name, &checked));
                let outcome = links::conclude(args, &input.name, &checked);
                found.extend(checked.diagnostics);
                found.sort_by_key(|finding| finding.span().start);
                outcome
            });
        }
        reports.push(Report::Linted(Box::new(input), config.apply(found)));
        outcome
    });
    if matches!(outcome, Err(Failure::Usage(_))) {
        return outcome;
    }
    let style = report::Style {
        shows_all: args.is_on(&ALL),
        has_colour: args.value(&output::OUTPUT).is_none()
            && std::io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb"),
    };
    output::emit(args, |out| report::write(out, &reports, format, style))?;
    if format == Format::Text
        && let Some(totals) = report::totals(&reports, !args.is_on(&FIX))
    {
        say(totals);
    }
    counts.iter().for_each(say);
    let failing = match args.is_on(&STRICT) {
        true => Severity::Warning,
        false => Severity::Error,
    };
    let mut all = reports.iter().flat_map(Report::findings);
    // Warnings that were only counted leave the report incomplete.
    if all.any(|it| it.severity() >= failing || (it.count() > 1 && it.severity() > Severity::Info))
    {
        return outcome.and(Err(Failure::Reported));
    }
    outcome
}

/// The rules that are named by each use of `flag`.
fn codes(args: &Args, flag: &Flag) -> Outcome<impl Iterator<Item = Code>> {
    let lists = args.all::<String>(flag)?;
    let names = lists.iter().flat_map(|list| list.split(','));
    let codes: Result<Vec<_>, _> = names.map(|name| name.trim().parse()).collect();
    Ok(codes.map_err(Failure::usage)?.into_iter())
}

/// Gives the text that `source` names and the URL that it came from, or why there is no text.
fn read(args: &Args, source: &OsStr) -> Outcome<Result<(Input, Option<Url>), Unreadable>> {
    let Some(url) = online::as_url(source)? else {
        return Ok(Input::try_read(source).map(|input| (input, None)));
    };
    let message = match online::read_from(args, source) {
        Ok(read) => return Ok(Ok(read)),
        Err(Failure::Failed(message)) => message,
        Err(Failure::Reported) => "no index could be fetched".to_owned(),
        Err(usage) => return Err(usage),
    };
    // The credentials and the query may be secret.
    let name = url.origin() + url.path();
    let message = message
        .strip_prefix(&format!("{name}: "))
        .unwrap_or(&message)
        .to_owned();
    Ok(Err(Unreadable {
        name,
        at: Default::default(),
        message,
    }))
}

fn fix(input: &mut Input, config: &Config) -> Outcome {
    let Some(path) = &input.path else {
        let is_stdin = input.name == "<stdin>";
        let what = if is_stdin { "standard input" } else { "a URL" };
        let message = format!("--fix needs a file; it cannot change {what}");
        return Err(Failure::usage(message));
    };
    input.require_name_of_index()?;
    if let Some(error) = NotAnIndex::of(&input.doc) {
        return Err(Failure::about(&input.name, error));
    }
    let fixed = lint::fix(input.doc.clone(), config);
    if fixed != input.doc {
        output::replace(path, |out| out.write_all(fixed.source().as_bytes()))?;
        input.doc = fixed;
    }
    Ok(())
}
