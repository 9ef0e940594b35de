//! Percent-encoding, with the URL Standard's sets.

use std::borrow::Cow;

/// The bytes that one part of a URL encodes.
pub(crate) struct Set([bool; 256]);

/// The C0 control percent-encode set, which includes everything past ASCII.
const CONTROLS: Set = {
    let mut set = [true; 256];
    let mut byte = 0x20;
    while byte < 0x7F {
        set[byte] = false;
        byte += 1;
    }
    Set(set)
};

pub(super) static FRAGMENT: Set = CONTROLS.and(b" \"<>`");
pub(super) static QUERY: Set = CONTROLS.and(b" \"#<>'");
pub(crate) static PATH: Set = CONTROLS.and(b" \"#<>?^`{}");
pub(super) static USERINFO: Set = PATH.and(b"/:;=@[\\]|");
/// What the host of an http(s) URL cannot hold: the "forbidden domain code points".
pub(super) static NOT_IN_HOST: Set = CONTROLS.and(b" #%/:<>?@[\\]^|");

impl Set {
    const fn and(&self, more: &[u8]) -> Set {
        let mut set = self.0;
        let mut at = 0;
        while at < more.len() {
            set[more[at] as usize] = true;
            at += 1;
        }
        Set(set)
    }

    pub(crate) fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

/// Appends `text` with the bytes of `set` as `%XX`.
pub(super) fn encode(out: &mut String, text: &str, set: &Set) {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";
    let plain = text.bytes().position(|byte| set.contains(byte));
    let (plain, rest) = text.split_at(plain.unwrap_or(text.len()));
    out.push_str(plain);
    for byte in rest.bytes() {
        if set.contains(byte) {
            let digits = [byte >> 4, byte & 15].map(|digit| HEX[usize::from(digit)]);
            out.push('%');
            out.extend(digits.map(char::from));
        } else {
            out.push(char::from(byte));
        }
    }
}

/// The bytes that `text` stands for. A `%` without two hex digits stays.
pub(crate) fn decode(text: &str) -> Cow<'_, [u8]> {
    if !text.contains('%') {
        return Cow::Borrowed(text.as_bytes());
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut out = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let [first, tail @ ..] = rest {
        if let [b'%', high, low, after @ ..] = rest
            && let (Some(high), Some(low)) = (digit(high), digit(low))
        {
            out.push((high * 16 + low) as u8);
            rest = after;
        } else {
            out.push(*first);
            rest = tail;
        }
    }
    Cow::Owned(out)
}
