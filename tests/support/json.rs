//! A JSON reader for test data and the command's output. It panics on anything that is not JSON.

use std::ops::Index;
use std::str::Chars;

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
    pub fn parse(text: &str) -> Json {
        let mut rest = text.chars();
        let value = value(&mut rest);
        assert_eq!(rest.as_str().trim(), "");
        value
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Json::Text(text) | Json::Word(text) => Some(text),
            _ => None,
        }
    }
}

impl<'a> IntoIterator for &'a Json {
    type Item = &'a Json;
    type IntoIter = std::slice::Iter<'a, Json>;

    fn into_iter(self) -> Self::IntoIter {
        let Json::Array(items) = self else {
            panic!("no array: {self:?}")
        };
        items.iter()
    }
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let Json::Object(fields) = self else {
            panic!("no object: {self:?}")
        };
        &fields.iter().find(|(name, _)| name == key).expect(key).1
    }
}

fn eat(rest: &mut Chars<'_>, token: char) -> bool {
    let after = rest.as_str().trim_start().strip_prefix(token);
    after.map(|after| *rest = after.chars()).is_some()
}

fn value(rest: &mut Chars<'_>) -> Json {
    if eat(rest, '"') {
        Json::Text(string(rest))
    } else if eat(rest, '[') {
        Json::Array(list(rest, ']', value))
    } else if eat(rest, '{') {
        Json::Object(list(rest, '}', |rest| {
            assert!(eat(rest, '"'));
            let key = string(rest);
            assert!(eat(rest, ':'));
            (key, value(rest))
        }))
    } else {
        let text = rest.as_str().trim_start();
        let (word, after) = text.split_at(text.find([',', ']', '}', '\n']).unwrap_or(text.len()));
        assert!(
            ["null", "true", "false"].contains(&word) || word.parse::<f64>().is_ok(),
            "{word}"
        );
        *rest = after.chars();
        if word == "null" {
            Json::Null
        } else {
            Json::Word(word.to_owned())
        }
    }
}

fn list<T>(rest: &mut Chars<'_>, close: char, item: impl Fn(&mut Chars<'_>) -> T) -> Vec<T> {
    let mut items = Vec::new();
    while !eat(rest, close) {
        assert!(items.is_empty() || eat(rest, ','));
        items.push(item(rest));
    }
    items
}

fn string(rest: &mut Chars<'_>) -> String {
    let mut units = Vec::new();
    loop {
        match rest.next().unwrap() {
            '"' => return String::from_utf16(&units).unwrap(),
            '\\' => units.push(match rest.next().unwrap() {
                'u' => u16::from_str_radix(&rest.take(4).collect::<String>(), 16).unwrap(),
                escape => {
                    "\"\\/\u{8}\u{C}\n\r\t".as_bytes()["\"\\/bfnrt".find(escape).unwrap()].into()
                }
            }),
            control @ ..' ' => panic!("{control:?} in a string"),
            character => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
        }
    }
}
