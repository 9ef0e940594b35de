//! The reader of manifests, on the edges of JSON's grammar.

#[path = "../../src/collection/json.rs"]
mod reader;

use reader::Json;

#[test]
fn values_are_read() {
    let text =
        r#" {"a": 1, "b": [-0.5E+3, true, null, {}], "a": "\"\\\/\b\f\n\r\t\u00e9\ud83e\ude81"} "#;
    let json = Json::parse(text).unwrap();
    assert_eq!(json["a"].text(), Some("\"\\/\u{8}\u{C}\n\r\té🪁"));
    let items = json["b"].into_iter().map(Json::text);
    assert!(items.eq([Some("-0.5E+3"), Some("true"), None, None]));
    assert_eq!(json["c"]["d"], Json::Null);
}

#[test]
fn what_is_not_json_is_refused() {
    let texts = r#"|[1,]|[,1]|[1 2]|{"a"}|{"a":1,}|{a:1}|01|1.|.5|+1|-|1e|tru|nulll|[|"a|"\x"|"\é"|"\u12"|"\u+123"|"\ud83e"|"\ude81"|"\ud83e\n"|1 1"#;
    for text in texts.split('|').chain(["\"\n\"", "\u{A0}1"]) {
        assert_eq!(Json::parse(text), None, "{text}");
    }
}

#[test]
fn depth_is_limited() {
    let nested = |depth| Json::parse(&("[".repeat(depth) + &"]".repeat(depth)));
    assert!(nested(64).is_some());
    assert!(nested(65).is_none() && nested(1_000_000).is_none());
}
