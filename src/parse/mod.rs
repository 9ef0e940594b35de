//! The line parser. The rules that it follows are in `manual/grammar.md`.

mod bare;
mod entry;
mod error;
mod link;
mod structure;
mod title;

pub use error::{ParseError, ParseErrorKind};

use crate::LlmsTxt;

/// The most bytes that [`parse`] and [`parse_lenient`] accept: 128 MiB.
///
/// Each reference link counts with the URL that it stands for.
pub const MAX_INPUT_BYTES: usize = 128 << 20;

/// Parses an `llms.txt` by the [grammar](crate::manual::grammar), which reads what authors mean
/// as well as what the spec allows.
///
/// A `String` is taken over; a `&str` is copied once. For bytes, use `LlmsTxt::try_from`.
///
/// # Errors
///
/// The text is empty or only white space, has no title, or is over [`MAX_INPUT_BYTES`].
///
/// ```
/// let doc = llms_txt::parse("# Kites\n\n## Docs\n- [Knots](https://example.com/knots.md)\n")?;
/// assert_eq!(doc.entries().next().unwrap().name(), "Knots");
///
/// let error = llms_txt::parse("No heading here.").unwrap_err();
/// assert_eq!(error.kind(), llms_txt::ParseErrorKind::NoTitle);
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn parse(text: impl AsRef<str> + Into<String>) -> Result<LlmsTxt, ParseError> {
    let doc = parse_lenient(text)?;
    match ParseError::of(&doc) {
        None => Ok(doc),
        Some(error) => Err(error),
    }
}

/// Reads like [`parse`], but accepts empty text and a missing title, as an editor must.
///
/// # Errors
///
/// The text is over [`MAX_INPUT_BYTES`].
///
/// ```
/// let doc = llms_txt::parse_lenient("- [Knots](knots.md)")?;
/// assert_eq!((doc.title(), doc.entries().len()), (None, 1));
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn parse_lenient(text: impl AsRef<str> + Into<String>) -> Result<LlmsTxt, ParseError> {
    ParseError::check_size(text.as_ref().len())?;
    read(text.into())
}

/// Reads like [`parse`].
impl std::str::FromStr for LlmsTxt {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text)
    }
}

/// Reads like [`parse`], and fails with [`ParseErrorKind::NotUtf8`] if the bytes are not UTF-8.
impl TryFrom<&[u8]> for LlmsTxt {
    type Error = ParseError;

    fn try_from(bytes: &[u8]) -> Result<Self, ParseError> {
        ParseError::check_size(bytes.len())?;
        parse(str::from_utf8(bytes).map_err(ParseError::not_utf8)?)
    }
}

fn read(source: String) -> Result<LlmsTxt, ParseError> {
    // `Into` need not agree with `AsRef`, and the 32-bit spans depend on the limit.
    ParseError::check_size(source.len())?;
    let store = structure::read(&source)?;
    Ok(LlmsTxt::new(source, store))
}
