//! The host parser: names, and every spelling of an IP address.

use std::borrow::Cow;
use std::net::{Ipv4Addr, Ipv6Addr};

use super::{percent, punycode};

/// The normal form of the host `text`.
pub(super) fn parse(text: &str) -> Option<Cow<'_, str>> {
    if let Some(inner) = text.strip_prefix('[') {
        let address = inner.strip_suffix(']')?.parse().ok()?;
        return Some(Cow::Owned(ipv6(address)));
    }
    let normal = |byte: u8| !percent::NOT_IN_HOST.contains(byte) & !byte.is_ascii_uppercase();
    let name = if text.bytes().all(normal) && !text.ends_with('-') {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(to_ascii(str::from_utf8(&percent::decode(text)).ok()?)?)
    };
    let labels = name.strip_suffix('.').unwrap_or(&name);
    if ends_in_number(labels) {
        return Some(Cow::Owned(ipv4(labels)?.to_string()));
    }
    (!name.is_empty()).then_some(name)
}

/// "Domain to ASCII", with those of Unicode's mappings that are a rule rather than a table.
fn to_ascii(name: &str) -> Option<String> {
    let mut mapped = String::with_capacity(name.len());
    for c in name.chars() {
        let c = match c {
            '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' => continue,
            '\u{3002}' | '\u{FF61}' => '.',
            '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(c) - 0xFEE0)?,
            '\u{FDD0}'..='\u{FDEF}' | '\u{FFF0}'..='\u{FFFF}' => return None,
            _ if c.is_control() || c.is_whitespace() => return None,
            _ => c,
        };
        if c.is_ascii() && percent::NOT_IN_HOST.contains(c as u8) {
            return None;
        }
        mapped.extend(c.to_lowercase());
    }
    let mut out = String::with_capacity(mapped.len());
    for label in mapped.split('.') {
        match label {
            "xn--" => return None,
            _ if label.is_ascii() => out.push_str(label),
            _ => punycode::encode(&mut out, label)?,
        }
        out.push('.');
    }
    out.pop();
    Some(out)
}

/// A host whose last label is a number must be an IPv4 address.
fn ends_in_number(labels: &str) -> bool {
    let start = labels.bytes().rposition(|byte| byte == b'.');
    match &labels.as_bytes()[start.map_or(0, |dot| dot + 1)..] {
        [] => false,
        [b'0', b'x', digits @ ..] => digits.iter().all(u8::is_ascii_hexdigit),
        digits => digits.iter().all(u8::is_ascii_digit),
    }
}

/// Up to four numbers, of which the last fills the bytes that remain.
fn ipv4(labels: &str) -> Option<Ipv4Addr> {
    let mut parts = labels.split('.');
    let last = number(parts.next_back()?)?;
    let mut octets = [0; 4];
    let mut count = 0;
    for part in parts {
        *octets[..3].get_mut(count)? = u8::try_from(number(part)?).ok()?;
        count += 1;
    }
    let fits = last <= u32::MAX >> (8 * count);
    fits.then(|| Ipv4Addr::from(u32::from_be_bytes(octets) + last))
}

/// Decimal, octal after `0`, or hexadecimal after `0x`.
fn number(part: &str) -> Option<u32> {
    let (digits, radix) = match part.as_bytes() {
        [] => return None,
        [b'0', b'x', ..] => (&part[2..], 16),
        [b'0', ..] => (part, 8),
        _ => (part, 10),
    };
    digits.chars().try_fold(0u32, |value, digit| {
        value
            .checked_mul(radix)?
            .checked_add(digit.to_digit(radix)?)
    })
}

/// The standard writes an address as std does, except that it never uses dots.
fn ipv6(address: Ipv6Addr) -> String {
    match address.segments() {
        [0, 0, 0, 0, 0, 0xFFFF, high, low] => format!("[::ffff:{high:x}:{low:x}]"),
        _ => format!("[{address}]"),
    }
}
