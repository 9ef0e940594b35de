//! Takes the credentials of links out of the text around them.

use super::location::redact;
use crate::LlmsTxt;

/// The name or notes of an entry, which may repeat its `link`, without that link's credentials.
pub(crate) fn remove_from_label(text: &str, link: &str) -> String {
    match redact(link) {
        bare if bare == link => text.to_owned(),
        bare => remove_from_text(&text.replace(link, &bare)),
    }
}

/// The source of `index` without the credentials in its links, and in any other http(s) URL.
pub(crate) fn remove_from_index(index: &LlmsTxt) -> String {
    let source = index.source();
    let (mut out, mut copied) = (String::new(), 0);
    for span in index.links().map(|link| link.url_span()) {
        if let Some(before) = source.get(copied..span.start) {
            copied = span.end;
            out.extend([before, &redact(&source[span])]);
        }
    }
    remove_from_text(&(out + &source[copied..]))
}

fn remove_from_text(text: &str) -> String {
    let ends_authority = |c: char| match c.is_ascii() {
        true => c <= ' ' || "/\\?#<>[]\"`".contains(c),
        false => !c.is_alphanumeric(),
    };
    let (mut out, mut follows_scheme) = (String::with_capacity(text.len()), false);
    for piece in text.split_inclusive("://") {
        let authority = piece.split(ends_authority).next().unwrap_or_default();
        let at = authority.rfind('@').filter(|_| follows_scheme);
        out.push_str(&piece[at.map_or(0, |at| at + 1)..]);
        follows_scheme = ["http://", "https://"].iter().any(|scheme| {
            let end = piece.get(piece.len().saturating_sub(scheme.len())..);
            end.is_some_and(|end| end.eq_ignore_ascii_case(scheme))
        });
    }
    out
}
