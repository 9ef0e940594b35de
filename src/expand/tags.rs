//! The element names of the `ctx` and `xml` formats.

use super::Format;

/// The tag of a section, and whether it is the section's name in lower case.
pub(super) fn section_tag(name: &str, format: Format) -> (String, bool) {
    let starts = |c: char| match format {
        Format::Xml => starts_name_anywhere(c),
        _ => starts_name(c),
    };
    let continues = |c: char| starts(c) || c.is_ascii_digit() || matches!(c, '-' | '.' | '·');
    let name = name.to_lowercase();
    let words: Vec<_> = name
        .split(|c| !continues(c))
        .filter(|word| !word.is_empty())
        .collect();
    let tag = words.join("-");
    let tag = match tag.as_str() {
        "" => "section".to_owned(),
        _ if !tag.starts_with(starts) || tag == "doc" || tag == "project" => {
            format!("section-{tag}")
        }
        _ => tag,
    };
    let is_name = tag == name;
    (tag, is_name)
}

/// `NameStartChar` of XML 1.0, fifth edition, less the colon, which would name a namespace.
fn starts_name(c: char) -> bool {
    matches!(c, 'a'..='z' | '_' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}' | '\u{F8}'..='\u{2FF}'
        | '\u{370}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}' | '\u{200C}'..='\u{200D}'
        | '\u{2070}'..='\u{218F}' | '\u{2C00}'..='\u{2FEF}' | '\u{3001}'..='\u{D7FF}'
        | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFFD}' | '\u{10000}'..='\u{EFFFF}')
}

/// Letters that parsers of the fourth edition, such as Expat, accept too.
fn starts_name_anywhere(c: char) -> bool {
    matches!(c, 'a'..='z' | '_' | 'ß'..='ö' | 'ø'..='ÿ' | 'ά'..='ώ' | 'а'..='я' | 'ё'
        | 'ぁ'..='ゔ' | 'ァ'..='ヺ' | '一'..='龥' | '가'..='힣')
}

/// The name in the start or end tag that `text` would be after a `<`.
pub(super) fn name_after_bracket(text: &str) -> &str {
    let text = text.strip_prefix('/').unwrap_or(text);
    let ends = |byte: u8| byte <= b' ' || matches!(byte, b'>' | b'/' | b'<');
    &text[..text.bytes().position(ends).unwrap_or(text.len())]
}
