//! Prints the context for a site: `cargo run -- URL [PRIVATE_ORIGIN...]`.

mod client;
#[cfg(test)]
mod tests;

use std::error::Error;

use client::Client;
use llms_txt::Url;
use llms_txt::discover::Discovery;
use llms_txt::expand::{Context, Expansion, Format};
use llms_txt::fetch::{Options, run};

fn context(url: &Url, options: &Options) -> Result<Context, Box<dyn Error>> {
    let client = Client::new();
    let index = run(Discovery::new(url, options).full_text(false), &client).into_index()?;
    Ok(run(Expansion::new(&index, options), &client))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut urls = std::env::args().skip(1).map(|word| Url::parse(&word));
    let url = urls.next().ok_or("usage: URL [PRIVATE_ORIGIN...]")??;
    let options = urls.try_fold(Options::new(), |options, origin| {
        origin.map(|origin| options.allow_origin(&origin))
    })?;
    let context = context(&url, &options)?;
    context
        .failures
        .iter()
        .for_each(|failure| eprintln!("{failure}"));
    Ok(context.write(Format::Ctx, &mut std::io::stdout().lock())?)
}
