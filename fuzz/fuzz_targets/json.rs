//! The manifest's JSON reader takes what `serde_json` takes, and reads the same values.

#![no_main]

#[path = "../../src/collection/json.rs"]
#[allow(dead_code)]
mod json;

use json::Json;
use serde_json::Value;

/// Whether a number is too large for the peer, or the nesting too deep for us.
fn may_pass_a_limit(text: &str, peer: &serde_json::Result<Value>) -> bool {
    let is_range = |error: &serde_json::Error| error.to_string().contains("out of range");
    text.matches(['[', '{']).count() > 64 || peer.as_ref().is_err_and(is_range)
}

fn agree(ours: &Json, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Json::Null, Value::Null) => true,
        (Json::Text(ours), Value::String(theirs)) => ours == theirs,
        (Json::Word(ours), Value::Bool(_) | Value::Number(_)) => {
            ours.parse::<Value>().is_ok_and(|it| it == *theirs)
        }
        (Json::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| agree(a, b))
        }
        (Json::Object(members), Value::Object(theirs)) => {
            members.iter().all(|(name, _)| theirs.contains_key(name))
                && theirs.iter().all(|(name, value)| agree(&ours[name], value))
        }
        _ => false,
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let peer = serde_json::from_str(text.strip_prefix('\u{FEFF}').unwrap_or(text));
    match (Json::parse(text), &peer) {
        (Some(ours), Ok(theirs)) => assert!(agree(&ours, theirs)),
        (None, Err(_)) => {}
        _ => assert!(may_pass_a_limit(text, &peer)),
    }
});
