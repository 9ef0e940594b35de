//! The syntax of the HTTP headers that machines read and write.

use std::time::Duration;

use crate::html::Link;
use crate::url::percent;

/// Of one `Link` header, far more than a page sends.
const MAX_LINKS: usize = 1000;

/// RFC 9110, section 5: the name is a token, and the value has no control character but tabs.
pub(super) fn is_valid(name: &str, value: &str) -> bool {
    let in_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    let control = |c: char| c.is_control() && c != '\t';
    !name.is_empty() && name.bytes().all(in_token) && !value.contains(control)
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

/// `Retry-After` is seconds or a date. Machines keep no clock, so a date counts from the
/// response's own `Date`.
pub(super) fn retry_after(value: &str, date: Option<&str>) -> Option<Duration> {
    let seconds = value.parse().ok();
    let seconds = seconds.or_else(|| Some(timestamp(value)?.saturating_sub(timestamp(date?)?)));
    seconds.map(Duration::from_secs)
}

/// Seconds from a fixed day to a date such as `Sun, 06 Nov 1994 08:49:37 GMT`.
fn timestamp(date: &str) -> Option<u64> {
    // Counted from March, a year ends in its leap day.
    const MONTHS: [&str; 12] = [
        "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Jan", "Feb",
    ];
    let fields: Vec<_> = date.splitn(8, [' ', ':']).collect();
    let [_, day, month, year, hour, minute, second, "GMT"] = fields[..] else {
        return None;
    };
    let number = |digits: &str| digits.parse::<u16>().ok().map(u64::from);
    let month = MONTHS.iter().position(|&name| name == month)? as u64;
    let year = number(year)?.checked_sub(month / 10)?;
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5;
    let hours = (days + number(day)?) * 24 + number(hour)?;
    Some((hours * 60 + number(minute)?) * 60 + number(second)?)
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
        let (mut rel, mut media_type, mut anchor) = (None, None, None);
        while let Some(tail) = rest.trim_start().strip_prefix(';') {
            let (name, tail) = tail.split_at(tail.find(['=', ';', ',']).unwrap_or(tail.len()));
            let value;
            (value, rest) = tail
                .strip_prefix('=')
                .map_or((String::new(), tail), parameter_value);
            let slot = match name.trim().to_ascii_lowercase().as_str() {
                "rel" => &mut rel,
                "type" => &mut media_type,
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
            href: href.into(),
        };
        let expected = [
            link("next  describedby", None, "/a,b;c"),
            link("alternate", Some("text/markdown"), "/d"),
        ];
        assert_eq!(links(header), expected);
    }

    #[test]
    fn retry_dates_count_from_the_servers_clock() {
        let wait = |until, now| retry_after(until, now).map(|wait| wait.as_secs());
        let now = Some("Wed, 28 Feb 2024 23:59:58 GMT");
        assert_eq!(wait("7", None), Some(7));
        assert_eq!(wait("Fri, 01 Mar 2024 00:00:01 GMT", now), Some(86_403));
        assert_eq!(
            wait("Fri, 28 Feb 2025 23:59:58 GMT", now),
            Some(366 * 86_400)
        );
        assert_eq!(wait("Mon, 01 Jan 2024 00:00:00 GMT", now), Some(0));
        assert_eq!(wait("Fri, 01 Mar 2024 00:00:01 GMT", None), None);
        assert_eq!(wait("soon", now), None);
    }

    #[test]
    fn credentials_become_basic_authorization() {
        // The example of RFC 7617, then the other two lengths of padding.
        let example = basic_authorization("Aladdin:open%20sesame");
        assert_eq!(example, "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");
        assert_eq!(basic_authorization("a"), "Basic YTo=");
        assert_eq!(basic_authorization("a:b"), "Basic YTpi");
    }
}
