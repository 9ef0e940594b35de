//! Turns the steps of a plan into edits, and settles the line ends and blank lines between them.

use std::ops::Range;

use super::Edit;
use crate::LlmsTxt;
use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::{line_end, next_line};
use crate::markdown::space::is_space;

/// One change to the source. In its text, LF stands for the file's line end.
pub(super) struct Step {
    pub(super) span: Range<usize>,
    pub(super) text: String,
    pub(super) shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Text within a line.
    Inline,
    /// Whole lines, of which the text lacks the last line end. Without text, lines are removed.
    Lines {
        /// `None` leaves it to the step above.
        blank_above: Option<bool>,
        blank_below: bool,
    },
}

impl Step {
    pub(super) fn inline(span: Range<usize>, text: String) -> Step {
        let shape = Shape::Inline;
        Step { span, text, shape }
    }

    /// Lines with a blank line above and below them.
    pub(super) fn block(span: Range<usize>, text: String) -> Step {
        Step::lines(span, text, Some(true), true)
    }

    pub(super) fn removal(span: Range<usize>) -> Step {
        Step::lines(span, String::new(), None, false)
    }

    pub(super) fn lines(
        span: Range<usize>,
        text: String,
        blank_above: Option<bool>,
        blank_below: bool,
    ) -> Step {
        let shape = Shape::Lines {
            blank_above,
            blank_below,
        };
        Step { span, text, shape }
    }
}

/// The start of the line below the one that holds `at`, or the end of the text.
pub(super) fn line_below(text: &str, at: usize) -> usize {
    next_line(text.as_bytes(), line_end(text.as_bytes(), at))
}

/// Whether only white space stands between `at` and the line before the one that it is on.
pub(super) fn has_blank_above(text: &str, at: usize) -> bool {
    let own = text[..at].trim_end_matches(is_blank);
    let above = own.strip_suffix("\r\n").or(own.strip_suffix(['\n', '\r']));
    above.is_some_and(|above| above.trim_end_matches(is_blank).ends_with(['\n', '\r']))
}

fn is_blank(character: char) -> bool {
    is_space(character) && !matches!(character, '\n' | '\r')
}

/// The edits for `steps`, which are in file order, and the text that they give.
pub(super) fn splice(doc: &LlmsTxt, steps: &[Step], is_careful: bool) -> (Vec<Edit>, String) {
    let source = doc.source();
    let mut out = String::with_capacity(source.len());
    let (mut edits, mut copied) = (Vec::new(), 0);
    let mut eol = ending(&source[..line_below(source, 0)]).unwrap_or("\n");
    // Steps that touch each other become one edit.
    for run in steps.chunk_by(|step, next| step.span.end >= next.span.start) {
        let start = run[0].span.start.max(copied);
        out.push_str(&source[copied..start]);
        eol = ending(&source[..start]).unwrap_or(eol);
        let written = out.len();
        let mut end = start;
        let mut wants_blank = false;
        for step in run {
            end = end.max(step.span.end);
            if let Shape::Lines {
                blank_above,
                blank_below,
            } = step.shape
                && !step.text.is_empty()
            {
                if out.len() > doc.body_span().start {
                    end_line(&mut out, eol, blank_above.unwrap_or(wants_blank));
                }
                out.extend([&step.text.replace('\n', eol), eol]);
                wants_blank = blank_below;
            } else {
                out.push_str(&step.text.replace('\n', eol));
            }
        }
        if run[run.len() - 1].shape != Shape::Inline {
            let below = Line::read(doc.body(), end.min(doc.body().len()));
            if end >= doc.body().len() {
                // A file without a final line end stays so.
                if ending(source).is_none() && end == source.len() && out[written..].ends_with(eol)
                {
                    out.truncate(out.len() - eol.len());
                }
            } else if below.kind != Kind::Blank {
                if wants_blank || could_join(doc, below, is_careful) {
                    end_line(&mut out, eol, true);
                }
            } else if out.len() == written && has_blank_above(&out, written) {
                // Of the blank lines above and below what is removed, one is enough.
                let next = steps.partition_point(|step| step.span.start <= end);
                let after = line_below(source, end);
                if steps.get(next).is_none_or(|step| step.span.start >= after) {
                    end = after;
                }
            }
        }
        if out[written..] != source[start..end] {
            let text = out[written..].to_owned().into();
            let span = start..end;
            edits.push(Edit { span, text });
        }
        copied = end;
    }
    (edits, out + &source[copied..])
}

/// The line end that `text` ends in.
fn ending(text: &str) -> Option<&'static str> {
    ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|ending| text.ends_with(ending))
}

/// Makes `out` end in a line end, and if `with_blank` in a blank line.
fn end_line(out: &mut String, eol: &'static str, with_blank: bool) {
    if ending(out).is_none() {
        out.push_str(eol);
    }
    if with_blank && !has_blank_above(out, out.len()) {
        // After a CR, an LF would end no line of its own.
        out.push_str(ending(out).unwrap_or(eol));
    }
}

/// Whether `line` could become part of the paragraph, item or heading that comes to stand above it.
fn could_join(doc: &LlmsTxt, line: Line, is_careful: bool) -> bool {
    let starts_entry = || {
        let entry = doc.entry_at(line.mark);
        line.mark == line.start && entry.is_some_and(|it| it.span().start == line.mark)
    };
    match line.kind {
        _ if is_careful => true,
        Kind::Item | Kind::Comment => false,
        Kind::Heading { .. } => line.is_text(),
        _ => !starts_entry(),
    }
}
