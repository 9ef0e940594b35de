//! The index as JSON.

use std::fmt::{self, Write};

use crate::LlmsTxt;
use crate::escape::JsonString;

/// Displays the document as the JSON that `llms-txt parse` prints and the conformance suite
/// expects: all sections in file order, one entry a line, and `null` for what is absent.
///
/// ```
/// let doc = llms_txt::parse("# Kites\n## Docs\n- [Knots](knots.md)\n")?;
/// assert_eq!(llms_txt::write::json(&doc).to_string(), r#"{
///   "title": "Kites",
///   "summary": null,
///   "details": null,
///   "sections": [
///     {"name": "Docs", "optional": false, "entries": [
///       {"name": "Knots", "url": "knots.md", "notes": null}
///     ]}
///   ]
/// }"#);
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn json(doc: &LlmsTxt) -> impl fmt::Display {
    Json(doc)
}

struct Json<'a>(&'a LlmsTxt);

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doc = self.0;
        let [title, summary, details] =
            [doc.title(), doc.summary(), doc.details()].map(JsonString::from);
        write!(
            f,
            "{{\n  \"title\": {title},\n  \"summary\": {summary},\n  \"details\": {details},\n  \"sections\": "
        )?;
        array(f, "\n    ", doc.all_sections(), |f, section| {
            let (name, optional) = (JsonString::from(section.name()), section.is_optional());
            write!(
                f,
                "{{\"name\": {name}, \"optional\": {optional}, \"entries\": "
            )?;
            array(f, "\n      ", section.entries(), |f, entry| {
                let [name, url, notes] =
                    [Some(entry.name()), Some(entry.url()), entry.notes()].map(JsonString::from);
                write!(
                    f,
                    "{{\"name\": {name}, \"url\": {url}, \"notes\": {notes}}}"
                )
            })?;
            f.write_char('}')
        })?;
        f.write_str("\n}")
    }
}

/// Writes each item after `new_line`, and the closing bracket two columns further out.
fn array<T>(
    f: &mut fmt::Formatter<'_>,
    new_line: &str,
    items: impl Iterator<Item = T>,
    write: impl Fn(&mut fmt::Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    let mut before = '[';
    for item in items {
        f.write_char(before)?;
        f.write_str(new_line)?;
        write(f, item)?;
        before = ',';
    }
    f.write_str(if before == '[' {
        "["
    } else {
        &new_line[..new_line.len() - 2]
    })?;
    f.write_char(']')
}
