//! Findings as text, JSON or GitHub annotations.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::str::FromStr;

use llms_txt::editor::{Encoding, LineIndex, Position};
use llms_txt::lint::{Code, Diagnostic, Severity};
use llms_txt::write::JsonString;

use crate::failure::printable;
use crate::input::{Input, Unreadable};

/// The text format shows this many findings for each rule and file.
const MOST_ALIKE: usize = 10;
/// The text format shows this many characters before the start of a finding, and after it.
const BEFORE: usize = 60;
const AFTER: usize = 80;

/// The result for one source.
pub enum Report {
    Linted(Box<Input>, Vec<Diagnostic>),
    Unreadable(Unreadable),
}

impl Report {
    pub fn findings(&self) -> &[Diagnostic] {
        match self {
            Report::Linted(_, found) => found,
            Report::Unreadable(_) => &[],
        }
    }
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

/// One file's lines. Its BOM does not count as a column, since editors do not show it.
struct File<'a> {
    text: &'a str,
    bom: usize,
    lines: LineIndex<'a>,
}

impl<'a> File<'a> {
    /// Indexes the lines up to the one that holds the byte `last`.
    fn new(input: &'a Input, last: usize) -> File<'a> {
        let source = input.doc.source();
        let end = source[last..]
            .find(['\n', '\r'])
            .map_or(source.len(), |length| last + length);
        let source = &source[..end];
        let text = source.strip_prefix('\u{FEFF}').unwrap_or(source);
        File {
            text,
            bom: source.len() - text.len(),
            lines: LineIndex::new(text, Encoding::Chars),
        }
    }

    fn position(&self, offset: usize) -> Position {
        self.lines.position(offset.saturating_sub(self.bom))
    }
}

/// A finding as the formats for programs show it.
struct Row<'a> {
    name: &'a str,
    code: Code,
    severity: Severity,
    place: Range<Position>,
    message: &'a str,
}

pub fn write(
    out: &mut dyn Write,
    reports: &[Report],
    format: Format,
    style: Style,
) -> io::Result<()> {
    let mut json = JsonRows::default();
    let mut row = |out: &mut dyn Write, row| match format {
        Format::Json => json.write(out, row),
        Format::Github => github(out, row),
        // An unreadable file has had its message on stderr.
        Format::Text => Ok(()),
    };
    for report in reports {
        match report {
            Report::Linted(_, all) if all.is_empty() => {}
            Report::Linted(input, all) if format == Format::Text => text(out, input, all, style)?,
            Report::Linted(input, all) => {
                let file = File::new(input, input.doc.source().len());
                for found in all {
                    let start = file.position(found.span().start);
                    // JSON does not show the end.
                    let end = (format == Format::Github).then(|| file.position(found.span().end));
                    let found = Row {
                        name: &input.name,
                        code: found.code(),
                        severity: found.severity(),
                        place: start..end.unwrap_or(start),
                        message: found.message(),
                    };
                    row(out, found)?;
                }
            }
            Report::Unreadable(Unreadable { name, at, message }) => {
                let found = Row {
                    name,
                    code: Code::UnreadableFile,
                    severity: Severity::Error,
                    place: *at..*at,
                    message,
                };
                row(out, found)?;
            }
        }
    }
    match format {
        Format::Json => writeln!(out, "{}]", if json.last.is_none() { "[" } else { "\n" }),
        _ => Ok(()),
    }
}

/// The counts in one line, unless there is nothing to count.
pub fn totals(reports: &[Report], suggests_fix: bool) -> Option<String> {
    let (mut counts, mut fixable) = ([0; 3], 0);
    for found in reports.iter().flat_map(Report::findings) {
        counts[found.severity() as usize] += found.count();
        fixable += usize::from(found.may_be_fixable());
    }
    let [info, warnings, errors] = counts;
    let mut line = format!("errors: {errors}, warnings: {warnings}, info: {info}");
    if suggests_fix && fixable > 0 {
        line += &format!("; --fix may mend {fixable}");
    }
    (counts != [0; 3]).then_some(line)
}

/// Writes the items of the JSON array. Most differ from the one before only in their place, so the
/// text on either side of that is kept.
#[derive(Default)]
struct JsonRows<'a> {
    last: Option<(&'a str, Code, &'a str)>,
    head: String,
    tail: String,
}

impl<'a> JsonRows<'a> {
    fn write(&mut self, out: &mut dyn Write, row: Row<'a>) -> io::Result<()> {
        let (name, code, message) = (row.name, row.code, row.message);
        let (severity, start) = (row.severity, row.place.start);
        out.write_all(if self.last.is_none() { b"[" } else { b"," })?;
        if self.last.replace((name, code, message)) != self.last {
            let [name, message] = [name, message].map(JsonString::from);
            self.head = format!(
                "\n  {{\"file\": {name}, \"code\": \"{code}\", \"severity\": \"{severity}\", \"line\": "
            );
            self.tail = format!(", \"message\": {message}}}");
        }
        out.write_all(self.head.as_bytes())?;
        write!(out, "{}, \"column\": {}", start.line + 1, start.column + 1)?;
        out.write_all(self.tail.as_bytes())
    }
}

/// Writes a workflow command. GitHub takes columns only for a finding within one line.
fn github(out: &mut dyn Write, row: Row<'_>) -> io::Result<()> {
    let data = |text: &str| {
        let text = text.replace('%', "%25");
        printable(&text.replace('\r', "%0D").replace('\n', "%0A"))
    };
    let name = data(row.name).replace(':', "%3A").replace(',', "%2C");
    let Range { start, end } = row.place;
    let level = match row.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let extent = match end.line == start.line {
        true => format!("col={},endColumn={}", start.column + 1, end.column + 1),
        false => format!("endLine={}", end.line + 1),
    };
    let (line, code, message) = (start.line + 1, row.code, data(row.message));
    writeln!(
        out,
        "::{level} file={name},line={line},{extent},title={code}::{message}"
    )
}

fn text(out: &mut dyn Write, input: &Input, all: &[Diagnostic], style: Style) -> io::Result<()> {
    let name = printable(&input.name);
    let mut counts = BTreeMap::<Code, usize>::new();
    let is_shown = |found: &&Diagnostic| {
        let count = counts.entry(found.code()).or_default();
        *count += usize::from(found.count() == 1);
        // The finding that stands for those past the linter's limit is always shown.
        *count <= MOST_ALIKE || style.shows_all || found.count() > 1
    };
    let shown: Vec<_> = all.iter().filter(is_shown).collect();
    let file = &File::new(input, shown.last().map_or(0, |found| found.span().start));
    for found in shown {
        let (colour, reset) = match (style.has_colour, found.severity()) {
            (false, _) => ("", ""),
            (true, Severity::Error) => ("\x1B[1;31m", "\x1B[0m"),
            (true, Severity::Warning) => ("\x1B[1;33m", "\x1B[0m"),
            (true, Severity::Info) => ("\x1B[1;36m", "\x1B[0m"),
        };
        let start = file.position(found.span().start);
        let (line, column) = (start.line + 1, start.column + 1);
        let (severity, code, message) =
            (found.severity(), found.code(), printable(found.message()));
        let [before, within, after] = excerpt(file, line - 1, found);
        writeln!(
            out,
            "{name}:{line}:{column}: {colour}{severity}[{code}]{reset}: {message}"
        )?;
        writeln!(out, "  | {before}{within}{after}")?;
        let (indent, marks) = (
            " ".repeat(width(&before)),
            "^".repeat(width(&within).max(1)),
        );
        writeln!(out, "  | {indent}{colour}{marks}{reset}")?;
    }
    for (code, count) in counts {
        if count > MOST_ALIKE && !style.shows_all {
            let more = count - MOST_ALIKE;
            writeln!(out, "{name}: {more} more of {code}; --all shows them")?;
        }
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

/// An estimate of the columns that `text` takes in a terminal: two for CJK and emoji, none for combining marks.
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
