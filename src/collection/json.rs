//! Reads JSON, as RFC 8259 defines it.
//!
//! This file uses nothing else of the crate, so that the tests and the fuzzer can include it.

use std::ops::Index;

/// Arrays and objects are read by recursion. A manifest has five levels.
const MAX_DEPTH: usize = 64;

/// A value takes 32 bytes of memory, and as few as two of text.
const MAX_VALUES: usize = 8 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    /// A number, `true` or `false`, as written.
    Word(String),
    Text(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// The value that `text` holds, unless it is not JSON or is past a limit. A BOM is skipped.
    pub fn parse(text: &str) -> Option<Json> {
        let mut reader = Reader {
            rest: text.strip_prefix('\u{FEFF}').unwrap_or(text),
            room: MAX_VALUES,
        };
        let value = reader.value(MAX_DEPTH)?;
        reader.skip_space();
        reader.rest.is_empty().then_some(value)
    }

    /// The content of a string, or the spelling of a number, `true` or `false`.
    pub fn text(&self) -> Option<&str> {
        match self {
            Json::Text(text) | Json::Word(text) => Some(text),
            _ => None,
        }
    }
}

/// The items of an array. Any other value has none.
impl<'a> IntoIterator for &'a Json {
    type Item = &'a Json;
    type IntoIter = std::slice::Iter<'a, Json>;

    fn into_iter(self) -> Self::IntoIter {
        match self {
            Json::Array(items) => items.iter(),
            _ => [].iter(),
        }
    }
}

/// The member of an object with this name, or else `Null`. If the name repeats, the last counts.
impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let member = match self {
            Json::Object(members) => members.iter().rfind(|(name, _)| name == key),
            _ => None,
        };
        member.map_or(&Json::Null, |(_, value)| value)
    }
}

struct Reader<'a> {
    rest: &'a str,
    /// How many more values may be read.
    room: usize,
}

impl Reader<'_> {
    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\n', '\r']);
    }

    /// Moves past `token`, if that comes next.
    fn eat(&mut self, token: &str) -> bool {
        let after = self.rest.strip_prefix(token);
        after.map(|after| self.rest = after).is_some()
    }

    /// Moves past white space and `token`, or fails.
    fn expect(&mut self, token: &str) -> Option<()> {
        self.skip_space();
        self.eat(token).then_some(())
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        self.room = self.room.checked_sub(1)?;
        self.skip_space();
        let start = self.rest;
        Some(if self.eat("\"") {
            Json::Text(self.string()?)
        } else if self.eat("[") {
            let depth = depth.checked_sub(1)?;
            Json::Array(self.list("]", |reader| reader.value(depth))?)
        } else if self.eat("{") {
            let depth = depth.checked_sub(1)?;
            Json::Object(self.list("}", |reader| {
                reader.expect("\"")?;
                let name = reader.string()?;
                reader.expect(":")?;
                Some((name, reader.value(depth)?))
            })?)
        } else if self.eat("null") {
            Json::Null
        } else {
            if !self.eat("true") && !self.eat("false") {
                self.number()?;
            }
            Json::Word(start[..start.len() - self.rest.len()].to_owned())
        })
    }

    /// Items with commas between them, up to and with `close`.
    fn list<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.expect(close).is_none() {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        items.shrink_to_fit();
        Some(items)
    }

    /// `[ "-" ] ( "0" / digits ) [ "." digits ] [ "e" [ "-" / "+" ] digits ]`
    fn number(&mut self) -> Option<()> {
        self.eat("-");
        if !self.eat("0") {
            self.digits()?;
        }
        if self.eat(".") {
            self.digits()?;
        }
        if self.eat("e") || self.eat("E") {
            let _ = self.eat("-") || self.eat("+");
            self.digits()?;
        }
        Some(())
    }

    fn digits(&mut self) -> Option<()> {
        let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        (after.len() < self.rest.len()).then(|| self.rest = after)
    }

    /// What follows an opening quote, up to and with the closing one.
    fn string(&mut self) -> Option<String> {
        let mut text = String::new();
        loop {
            let is_special = |byte| matches!(byte, b'"' | b'\\' | ..b' ');
            let (plain, rest) = self.rest.split_at(self.rest.bytes().position(is_special)?);
            text.push_str(plain);
            self.rest = rest;
            if self.eat("\"") {
                return Some(text);
            }
            let first = self.escape()?;
            let is_pair = (0xD800..0xDC00).contains(&first);
            let second = if is_pair { Some(self.escape()?) } else { None };
            let mut decoded = char::decode_utf16([first].into_iter().chain(second));
            text.push(decoded.next()?.ok()?);
        }
    }

    /// The UTF-16 unit that a backslash and what follows it stand for.
    fn escape(&mut self) -> Option<u16> {
        let (letter, rest) = self.rest.strip_prefix('\\')?.split_at_checked(1)?;
        if letter == "u" {
            let (digits, rest) = rest
                .split_at_checked(4)
                .filter(|_| !rest.starts_with('+'))?;
            self.rest = rest;
            return u16::from_str_radix(digits, 16).ok();
        }
        self.rest = rest;
        Some(b"\"\\/\x08\x0C\n\r\t"["\"\\/bfnrt".find(letter)?].into())
    }
}
