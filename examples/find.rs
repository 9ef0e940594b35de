//! Finds the Markdown for a page: `cargo run --example find -- https://example.com/knots.html`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let page = std::env::args().nth(1).ok_or("usage: find URL")?;
    let doc = llms_txt::parse(include_str!("site/llms.txt"))?;
    for candidate in llms_txt::find_candidates(&page, Some(&doc)) {
        println!("{} ({:?})", candidate.url(), candidate.kind());
    }
    Ok(())
}
