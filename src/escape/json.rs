//! Text as a JSON string.

use std::fmt::{self, Write};

use crate::markdown::scan::find;

/// Displays text as a JSON string, quotes included, or `None` as `null`.
///
/// ```
/// use llms_txt::write::JsonString;
///
/// assert_eq!(JsonString::from("a \"b\"\n").to_string(), r#""a \"b\"\n""#);
/// assert_eq!(JsonString::from(None).to_string(), "null");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct JsonString<'a>(Option<&'a str>);

impl<'a> From<&'a str> for JsonString<'a> {
    fn from(text: &'a str) -> Self {
        JsonString(Some(text))
    }
}

impl<'a> From<Option<&'a str>> for JsonString<'a> {
    fn from(text: Option<&'a str>) -> Self {
        JsonString(text)
    }
}

impl fmt::Display for JsonString<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(text) = self.0 else {
            return f.write_str("null");
        };
        f.write_char('"')?;
        let mut copied = 0;
        loop {
            // DEL and the C1 controls (after 0xC2) are escaped too, since terminals obey them.
            let at = find(text.as_bytes(), copied, |b| {
                (b < b' ') | (b == b'"') | (b == b'\\') | (b == 0x7F) | (b == 0xC2)
            });
            f.write_str(&text[copied..at])?;
            let Some(character) = text[at..].chars().next() else {
                return f.write_char('"');
            };
            match character {
                '"' => f.write_str("\\\""),
                '\\' => f.write_str("\\\\"),
                '\n' => f.write_str("\\n"),
                '\r' => f.write_str("\\r"),
                '\t' => f.write_str("\\t"),
                _ if character.is_control() => write!(f, "\\u{:04x}", u32::from(character)),
                _ => f.write_char(character),
            }?;
            copied = at + character.len_utf8();
        }
    }
}
