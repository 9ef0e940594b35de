//! Lints with an editor's positions: `cargo run --example lint -- examples/site/llms.txt`

use llms_txt::editor::{Encoding, LineIndex};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: lint FILE")?;
    let doc = llms_txt::parse_lenient(std::fs::read_to_string(path)?)?;
    let lines = LineIndex::new(doc.source(), Encoding::Utf16);
    for found in llms_txt::lint::lint(&doc) {
        println!(
            "{:?}: {}",
            lines.position(found.span().start),
            found.message()
        );
    }
    Ok(())
}
