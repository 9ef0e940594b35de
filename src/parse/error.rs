//! Why a text is not an `llms.txt`.

use std::fmt;
use std::str::Utf8Error;

use super::MAX_INPUT_BYTES;
use crate::LlmsTxt;
use crate::document::Foreign;
use crate::markdown::space::is_space;

/// Why [`parse`](crate::parse()) refused a text. Its message is one line that says what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    kind: ParseErrorKind,
    foreign: Option<Foreign>,
    utf8: Option<Utf8Error>,
}

/// The cause of a [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The text is empty or only white space.
    Empty,
    /// The text has no H1.
    NoTitle,
    /// The text is HTML, a script, JSON, a robots.txt or binary data. The message says which.
    NotAnIndex,
    /// The text is over [`MAX_INPUT_BYTES`].
    TooLarge,
    /// The bytes are not UTF-8.
    NotUtf8,
}

impl ParseError {
    /// The cause.
    pub fn kind(&self) -> ParseErrorKind {
        self.kind
    }

    /// The error that [`parse`](crate::parse()) gives for a document from
    /// [`parse_lenient`](crate::parse_lenient), if any.
    pub fn of(doc: &LlmsTxt) -> Option<ParseError> {
        let foreign = doc.foreign();
        let kind = match foreign {
            Some(_) => ParseErrorKind::NotAnIndex,
            None if doc.title().is_some() => return None,
            None if doc.source().chars().all(is_space) => ParseErrorKind::Empty,
            None => ParseErrorKind::NoTitle,
        };
        Some(ParseError {
            kind,
            foreign,
            utf8: None,
        })
    }

    pub(super) fn not_utf8(error: Utf8Error) -> ParseError {
        ParseError {
            kind: ParseErrorKind::NotUtf8,
            foreign: None,
            utf8: Some(error),
        }
    }

    pub(super) fn check_size(bytes: usize) -> Result<(), ParseError> {
        if bytes > MAX_INPUT_BYTES {
            return Err(ParseError {
                kind: ParseErrorKind::TooLarge,
                foreign: None,
                utf8: None,
            });
        }
        Ok(())
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, self.foreign) {
            (ParseErrorKind::TooLarge, _) => {
                write!(
                    f,
                    "too large: over the limit of {} MiB; split the index",
                    MAX_INPUT_BYTES >> 20
                )
            }
            (ParseErrorKind::NotUtf8, _) => f.write_str("not UTF-8: save the file as UTF-8"),
            (ParseErrorKind::Empty, _) => {
                f.write_str("empty: an llms.txt needs at least a title, such as `# Project`")
            }
            (_, None) => f.write_str("no title: start the file with a line such as `# Project`"),
            (_, Some(foreign)) => write!(f, "not an index: this is {}", foreign.description()),
        }
    }
}

impl std::error::Error for ParseError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.utf8.as_ref()?)
    }
}
