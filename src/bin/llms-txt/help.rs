//! `--help`, written from the table of commands.

use crate::args::Command;

const ENDING: &str = "
SOURCE is a file, a folder that holds an llms.txt, `-` for standard input, or a URL. A URL that
ends in .txt is fetched; from any other, the site's llms.txt is discovered.

Exit status: 0 done, 1 failed or findings, 2 wrong usage.
`llms-txt COMMAND --help` lists a command's flags. `llms-txt --version` prints the version.
";

pub fn overview(commands: &[Command]) -> String {
    let rows = commands.iter().map(|command| {
        (
            usage(command),
            command.about.lines().next().unwrap_or_default(),
        )
    });
    format!(
        "Parse, lint, find and expand llms.txt files.\n\nUsage: llms-txt COMMAND [FLAGS]\n\n{}{ENDING}",
        table(rows)
    )
}

pub fn command(command: &Command) -> String {
    let rows = command.all_flags().map(|flag| {
        let short = flag
            .short
            .map(|short| format!("{short}, "))
            .unwrap_or_default();
        (
            format!("{short}--{} {}", flag.name, flag.value.unwrap_or_default()),
            flag.help,
        )
    });
    let appendix = command
        .appendix
        .map(|write| format!("\n{}", write()))
        .unwrap_or_default();
    format!(
        "{}\n\nUsage: llms-txt {} [FLAGS]\n\n{}{appendix}",
        command.about,
        usage(command),
        table(rows)
    )
}

fn usage(command: &Command) -> String {
    format!("{} {}", command.name, command.operands.join(" "))
}

/// Two aligned columns.
pub fn table<'a>(rows: impl Iterator<Item = (String, &'a str)>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(left, _)| left.len()).max().unwrap_or(0);
    rows.iter()
        .map(|(left, right)| format!("  {left:width$}  {right}\n"))
        .collect()
}
