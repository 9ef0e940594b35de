//! Lists the entries of an index: `cargo run --example parse -- examples/site/llms.txt`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: parse FILE")?;
    let doc = llms_txt::parse(std::fs::read_to_string(path)?)?;
    for entry in doc.entries() {
        println!("{:?}: {}", entry.name(), entry.url().escape_debug());
    }
    Ok(())
}
