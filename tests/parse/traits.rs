//! The standard traits of the document and its views.

use std::collections::HashSet;
use std::error::Error;

use llms_txt::{LlmsTxt, ParseErrorKind, parse};

const TEXT: &str = "\u{FEFF}# Kites\r\n## Docs\r\n- [Knots](knots.md): Three\r\n";

#[test]
fn a_document_converts_to_and_from_its_source() {
    let doc: LlmsTxt = TEXT.parse().unwrap();
    assert_eq!(LlmsTxt::try_from(TEXT.as_bytes()).unwrap(), doc);
    assert_eq!(doc.to_string(), TEXT);
    assert_eq!(
        HashSet::from([doc.clone(), doc.clone(), parse("# T").unwrap()]).len(),
        2
    );
    assert_eq!(String::from(doc), TEXT);
    assert_eq!(
        "Text".parse::<LlmsTxt>().unwrap_err().kind(),
        ParseErrorKind::NoTitle
    );
}

#[test]
fn bytes_that_are_not_utf8_are_refused_with_their_position() {
    let error = LlmsTxt::try_from(&b"# Caf\xE9\n"[..]).unwrap_err();
    assert_eq!(error.kind(), ParseErrorKind::NotUtf8);
    let source = error
        .source()
        .unwrap()
        .downcast_ref::<std::str::Utf8Error>();
    assert_eq!(source.unwrap().valid_up_to(), 5);
}

#[test]
fn sections_and_entries_compare_by_content() {
    let docs = [
        TEXT,
        "Other\n=\nDocs\n--\n* [Knots][k] - Three\n\n[k]: <knots.md>",
        "# Kites\n## Docs\nProse.\n- [Knots](knots.md): Three",
        "# Kites\n## More\n- [Knots](knots.md): Three",
        "# Kites\n## Docs\n- [Knots](knots.md): Four",
    ]
    .map(|text| parse(text).unwrap());
    let sections: Vec<_> = docs.iter().flat_map(LlmsTxt::sections).collect();
    assert_eq!(sections[0], sections[1]);
    assert_eq!(sections.into_iter().collect::<HashSet<_>>().len(), 4);
    assert_eq!(
        docs.iter()
            .flat_map(LlmsTxt::entries)
            .collect::<HashSet<_>>()
            .len(),
        2
    );
}
