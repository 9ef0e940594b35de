//! Recognises the error page of a server that answers every path with status 200.

use super::{Error, ErrorKind, Location};
use crate::html::token::{Token, Tokens};
use crate::parse_lenient;

/// An error page has a few sentences and links. An article about that error has more.
const LONGEST: usize = 4096;

/// Fails as absent if `markdown`, from the web, is short and its title says only that. If it has
/// no title, that of the `html` that it was converted from counts.
pub(crate) fn check(place: &Location, markdown: &str, html: Option<&str>) -> Result<(), Error> {
    let is_absent = markdown.len() <= LONGEST
        && !place.is_file()
        && parse_lenient(markdown).is_ok_and(|page| {
            page.title()
                .or_else(|| title(html?))
                .is_some_and(says_not_found)
        });
    if is_absent {
        return Err(Error::new(ErrorKind::Absent, "the page says that it was not found").at(place));
    }
    Ok(())
}

fn title(html: &str) -> Option<&str> {
    let mut tokens = Tokens::new(html);
    tokens.find(|token| matches!(token, Token::Start(tag) if tag.is("title")))?;
    match tokens.next()? {
        Token::Text(title) => Some(title),
        _ => None,
    }
}

fn says_not_found(title: &str) -> bool {
    let letters = title
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "");
    let rest = letters.strip_prefix("404").unwrap_or(&letters);
    letters == "404" || matches!(rest, "notfound" | "pagenotfound")
}
