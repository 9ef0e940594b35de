//! Findings as text, JSON or GitHub annotations.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::str::FromStr;

use llms_txt::editor::{Encoding, LineIndex, Position};
use llms_txt::lint::{Code, Diagnostic, Severity};
use llms_txt::write::JsonString;

use crate::failure::printable;
use crate::input::Input;

/// Of one rule in one file, text shows so many findings.
const MOST_ALIKE: usize = 10;
/// The characters of a line that text shows before a finding, and from it on.
const BEFORE: usize = 60;
const AFTER: usize = 80;

pub struct Report {
    pub input: Input,
    pub found: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
    Github,
}

impl FromStr for Format {
    type Err = ();

    fn from_str(name: &str) -> Result<Format, ()> {
        match name {
            "text" => Ok(Format::Text),
            "json" => Ok(Format::Json),
            "github" => Ok(Format::Github),
            _ => Err(()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    pub shows_all: bool,
    pub has_colour: bool,
}

/// One file's name and lines. Its BOM is no column, since editors do not show it.
struct File<'a> {
    name: &'a str,
    text: &'a str,
    bom: usize,
    lines: LineIndex<'a>,
}

impl<'a> File<'a> {
    fn new(input: &'a Input) -> File<'a> {
        let source = input.doc.source();
        let text = source.strip_prefix('\u{FEFF}').unwrap_or(source);
        File {
            name: &input.name,
            text,
            bom: source.len() - text.len(),
            lines: LineIndex::new(text, Encoding::Chars),
        }
    }

    /// The line and column, counted from 1.
    fn place(&self, offset: usize) -> (usize, usize) {
        let Position { line, column } = self.lines.position(offset.saturating_sub(self.bom));
        (line + 1, column + 1)
    }
}

pub fn write(
    out: &mut dyn Write,
    reports: &[Report],
    format: Format,
    style: Style,
) -> io::Result<()> {
    let mut before = "[";
    for report in reports.iter().filter(|report| !report.found.is_empty()) {
        let file = File::new(&report.input);
        match format {
            Format::Text => text(out, &file, &report.found, style)?,
            Format::Github => report
                .found
                .iter()
                .try_for_each(|found| github(out, &file, found))?,
            Format::Json => report.found.iter().try_for_each(|found| {
                json(out, std::mem::replace(&mut before, ","), &file, found)
            })?,
        }
    }
    match format {
        Format::Json => writeln!(out, "{}]", if before == "[" { "[" } else { "\n" }),
        _ => Ok(()),
    }
}

/// The counts in one line, unless there is nothing to count.
pub fn totals(reports: &[Report]) -> Option<String> {
    let all = || reports.iter().flat_map(|report| &report.found);
    all().next()?;
    let count = |severity| all().filter(|found| found.severity() == severity).count();
    let (errors, warnings, notes) = (
        count(Severity::Error),
        count(Severity::Warning),
        count(Severity::Info),
    );
    let fixable = all()
        .filter(|found| found.fix().is_some_and(|fix| fix.is_safe()))
        .count();
    let hint = if fixable > 0 {
        format!("; --fix mends {fixable}")
    } else {
        String::new()
    };
    Some(format!(
        "errors: {errors}, warnings: {warnings}, info: {notes}{hint}"
    ))
}

fn json(out: &mut dyn Write, before: &str, file: &File<'_>, found: &Diagnostic) -> io::Result<()> {
    let (line, column) = file.place(found.span().start);
    let message = found.message();
    let [name, message] = [file.name, &message].map(JsonString::from);
    let (code, severity) = (found.code(), found.severity());
    write!(
        out,
        "{before}\n  {{\"file\": {name}, \"code\": \"{code}\", \"severity\": \"{severity}\", \
         \"line\": {line}, \"column\": {column}, \"message\": {message}}}"
    )
}

/// A workflow command. Columns count only if it starts and ends on one line.
fn github(out: &mut dyn Write, file: &File<'_>, found: &Diagnostic) -> io::Result<()> {
    let data = |text: &str| {
        printable(
            &text
                .replace('%', "%25")
                .replace('\r', "%0D")
                .replace('\n', "%0A"),
        )
    };
    let name = data(file.name).replace(':', "%3A").replace(',', "%2C");
    let level = match found.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let ((line, column), (end_line, end_column)) =
        (file.place(found.span().start), file.place(found.span().end));
    let extent = if end_line == line {
        format!("col={column},endColumn={end_column}")
    } else {
        format!("endLine={end_line}")
    };
    writeln!(
        out,
        "::{level} file={name},line={line},{extent},title={}::{}",
        found.code(),
        data(found.message())
    )
}

fn text(out: &mut dyn Write, file: &File<'_>, all: &[Diagnostic], style: Style) -> io::Result<()> {
    let name = printable(file.name);
    let mut counts = BTreeMap::<Code, usize>::new();
    for found in all {
        let count = counts.entry(found.code()).or_default();
        *count += 1;
        if *count > MOST_ALIKE && !style.shows_all {
            continue;
        }
        let (colour, reset) = match (style.has_colour, found.severity()) {
            (false, _) => ("", ""),
            (true, Severity::Error) => ("\x1B[1;31m", "\x1B[0m"),
            (true, Severity::Warning) => ("\x1B[1;33m", "\x1B[0m"),
            (true, Severity::Info) => ("\x1B[1;36m", "\x1B[0m"),
        };
        let (line, column) = file.place(found.span().start);
        let (severity, code, message) =
            (found.severity(), found.code(), printable(found.message()));
        let [before, within, after] = excerpt(file, line - 1, found);
        writeln!(
            out,
            "{name}:{line}:{column}: {colour}{severity}[{code}]{reset}: {message}"
        )?;
        writeln!(out, "  | {before}{within}{after}")?;
        writeln!(
            out,
            "  | {}{colour}{}{reset}",
            " ".repeat(width(&before)),
            "^".repeat(width(&within).max(1))
        )?;
    }
    for (code, count) in counts
        .into_iter()
        .filter(|&(_, count)| count > MOST_ALIKE && !style.shows_all)
    {
        writeln!(
            out,
            "{name}: {} more of {code}; --all shows them",
            count - MOST_ALIKE
        )?;
    }
    Ok(())
}

/// The finding's line in three parts, cut to a readable length.
fn excerpt(file: &File<'_>, line: usize, found: &Diagnostic) -> [String; 3] {
    let line = file.lines.line_span(line);
    let [start, end] = [found.span().start, found.span().end]
        .map(|at| at.saturating_sub(file.bom).clamp(line.start, line.end));
    let from = file.text[line.start..start]
        .char_indices()
        .nth_back(BEFORE)
        .map_or(line.start, |(at, _)| line.start + at);
    let to = file.text[start..line.end]
        .char_indices()
        .nth(AFTER)
        .map_or(line.end, |(at, _)| start + at);
    let show = |from: usize, to: usize| printable(&file.text[from..to].replace('\t', " "));
    let cut = |is_cut| if is_cut { "…" } else { "" };
    [
        cut(from > line.start).to_owned() + &show(from, start),
        show(start, end.min(to)),
        show(end.min(to), to) + cut(to < line.end),
    ]
}

/// About the columns that a terminal gives `text`: two for CJK and emoji, none for combining marks.
fn width(text: &str) -> usize {
    let columns = text.chars().map(|character| match u32::from(character) {
        0x300..=0x36F | 0x200B..=0x200F | 0xFE00..=0xFE0F | 0xFEFF => 0,
        0x1100..=0x115F
        | 0x2E80..=0xA4CF
        | 0xAC00..=0xD7A3
        | 0xF900..=0xFAFF
        | 0xFF00..=0xFF60
        | 0x1F300..=0x3FFFF => 2,
        _ => 1,
    });
    columns.sum()
}
