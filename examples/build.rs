//! Writes an index: `cargo run --example build`

use llms_txt::write::{BuildError, Builder, Entry};

fn main() -> Result<(), BuildError> {
    let knots = Entry::new("Knots", "https://example.com/knots.md").notes("For bridles");
    let builder = Builder::new("Kestrel Kites").summary("Plans and flying advice.");
    print!("{}", builder.section("Guides", [knots]).build()?.source());
    Ok(())
}
