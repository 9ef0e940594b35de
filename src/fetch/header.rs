//! The syntax of the HTTP headers that machines read and write.

use std::time::{Duration, UNIX_EPOCH};

use super::{InvalidHeader, Response};
use crate::html::Link;
use crate::url::percent;

/// The most links that are read from one `Link` header. Real pages send far fewer.
const MAX_LINKS: usize = 1000;

/// RFC 9110, section 5: the name is a token, and the value has no control character but tabs.
pub(super) fn checked(name: &str, value: &str) -> Result<(String, String), InvalidHeader> {
    let in_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    let control = |c: char| c.is_control() && c != '\t';
    if name.is_empty() || !name.bytes().all(in_token) || value.contains(control) {
        return Err(InvalidHeader);
    }
    Ok((name.to_owned(), value.trim().to_owned()))
}

/// The `Authorization` value for a URL's `user:password` (RFC 7617).
pub(super) fn basic_authorization(credentials: &str) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut bytes = percent::decode(credentials).into_owned();
    if !credentials.contains(':') {
        bytes.push(b':');
    }
    let mut value = String::from("Basic ");
    for chunk in bytes.chunks(3) {
        let byte = |at| usize::from(chunk.get(at).copied().unwrap_or(0));
        let group = byte(0) << 16 | byte(1) << 8 | byte(2);
        let digits = [18, 12, 6, 0].map(|shift| char::from(DIGITS[group >> shift & 63]));
        value.extend(&digits[..=chunk.len()]);
        value.push_str(&"=="[chunk.len() - 1..]);
    }
    value
}

/// Whether a `Content-Type` or a link's `type` is one of `types`, whatever its parameters.
pub(super) fn has_media_type(value: &str, types: &[&str]) -> bool {
    let essence = value.split(';').next().unwrap_or_default().trim();
    types.iter().any(|name| name.eq_ignore_ascii_case(essence))
}

/// The wait that `Retry-After` asks for, in seconds or as a date. A date counts from the response's
/// own `Date`, since the clocks may differ, and from this computer's only if there is none.
pub(super) fn retry_after(response: &Response) -> Option<Duration> {
    let value = response.values("retry-after").next()?;
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let now = match response.values("date").find_map(unix_time) {
        Some(now) => now,
        // There std has no clock, and panics.
        None if cfg!(target_family = "wasm") => return None,
        None => UNIX_EPOCH.elapsed().ok()?,
    };
    Some(unix_time(value)?.saturating_sub(now))
}

/// The time since 1970, for the three forms of a date in RFC 9110, section 5.6.7:
/// `Sun, 06 Nov 1994 08:49:37 GMT`, `Sunday, 06-Nov-94 08:49:37 GMT` and `Sun Nov  6 08:49:37 1994`.
fn unix_time(date: &str) -> Option<Duration> {
    // Counted from March, a year ends in its leap day.
    const MONTHS: [&str; 12] = [
        "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Jan", "Feb",
    ];
    const DAYS_TO_1970: u64 = 719_469;
    let fields = date
        .split([' ', ':', '-'])
        .filter(|field| !field.is_empty());
    let fields: Vec<_> = fields.take(9).collect();
    let ([_, day, month, year, hour, minute, second, "GMT"]
    | [_, month, day, hour, minute, second, year]) = fields[..]
    else {
        return None;
    };
    let number = |digits: &str| digits.parse::<u16>().ok().map(u64::from);
    let month = MONTHS.iter().position(|&name| name == month)? as u64;
    let century = if year.len() == 2 { 2000 } else { 0 };
    let year = (century + number(year)?).checked_sub(month / 10)?;
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5;
    let hours = (days + number(day)?).saturating_sub(DAYS_TO_1970) * 24 + number(hour)?;
    let seconds = (hours * 60 + number(minute)?) * 60 + number(second)?;
    Some(Duration::from_secs(seconds))
}

/// RFC 8288: `<target>; name=value; name="value", <target>…`. Of a repeated parameter the first
/// counts. A link with an `anchor` is about another resource, and is left out.
pub(super) fn links(mut rest: &str) -> Vec<Link> {
    let mut links = Vec::new();
    while let Some((href, tail)) = rest
        .split_once('<')
        .and_then(|(_, tail)| tail.split_once('>'))
    {
        rest = tail;
        let (mut rel, mut media_type, mut language, mut anchor) = (None, None, None, None);
        while let Some(tail) = rest.trim_start().strip_prefix(';') {
            let (name, tail) = tail.split_at(tail.find(['=', ';', ',']).unwrap_or(tail.len()));
            let value;
            (value, rest) = tail
                .strip_prefix('=')
                .map_or((String::new(), tail), parameter_value);
            let slot = match name.trim().to_ascii_lowercase().as_str() {
                "rel" => &mut rel,
                "type" => &mut media_type,
                "hreflang" => &mut language,
                "anchor" => &mut anchor,
                _ => continue,
            };
            slot.get_or_insert(value);
        }
        if links.len() == MAX_LINKS {
            break;
        }
        if let Some(rel) = rel.filter(|_| anchor.is_none_or(|anchor| anchor.is_empty())) {
            links.push(Link {
                rel,
                media_type,
                language,
                href: href.trim().to_owned(),
            });
        }
    }
    links
}

/// A token or a quoted string, and what follows it.
fn parameter_value(text: &str) -> (String, &str) {
    let Some(quoted) = text.trim_start().strip_prefix('"') else {
        let (token, rest) = text.split_at(text.find([';', ',']).unwrap_or(text.len()));
        return (token.trim().to_owned(), rest);
    };
    let mut value = String::new();
    let mut chars = quoted.chars();
    while let Some(c) = chars.next().filter(|&c| c != '"') {
        value.extend(if c == '\\' { chars.next() } else { Some(c) });
    }
    (value, chars.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn link_headers_are_split_outside_targets_and_quotes() {
        let header = r#"</a,b;c>; title="x, <y>; \"z\""; REL = "next  describedby"; rel=late,
            </none>; crossorigin, </other>; rel=describedby; anchor="/elsewhere",
            < /d >;crossorigin;rel=alternate ;type=text/markdown, </open"#;
        let link = |rel: &str, media_type: Option<&str>, href: &str| Link {
            rel: rel.into(),
            media_type: media_type.map(Into::into),
            language: None,
            href: href.into(),
        };
        let expected = [
            link("next  describedby", None, "/a,b;c"),
            link("alternate", Some("text/markdown"), "/d"),
        ];
        assert_eq!(links(header), expected);
    }
}
