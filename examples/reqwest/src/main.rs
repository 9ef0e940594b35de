//! Prints the context for a site: `cargo run -- URL [PRIVATE_ORIGIN...]`.

mod client;
#[cfg(test)]
mod tests;

use client::Client;
use llms_txt::Url;
use llms_txt::discover::Discovery;
use llms_txt::expand::{Context, Expansion, Format};
use llms_txt::fetch::{Options, run_async_with_sleep};
use tokio::time::sleep;

type Error = Box<dyn std::error::Error + Send + Sync>;

async fn context(url: Url, options: Options) -> Result<Context, Error> {
    let client = Client::new()?;
    let fetch = |request| client.fetch(request);
    let discovery = Discovery::new(&url, &options).full_text(false);
    let index = run_async_with_sleep(discovery, fetch, sleep)
        .await
        .into_index()?;
    Ok(run_async_with_sleep(Expansion::new(&index, &options), fetch, sleep).await)
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let mut urls = std::env::args().skip(1).map(|word| Url::parse(&word));
    let url = urls.next().ok_or("usage: URL [PRIVATE_ORIGIN...]")??;
    let options = urls.try_fold(Options::new(), |options, origin| {
        origin.map(|origin| options.allow_origin(&origin))
    })?;
    let context = tokio::spawn(context(url, options)).await??;
    context
        .failures
        .iter()
        .for_each(|failure| eprintln!("{failure}"));
    Ok(context.write(Format::Ctx, &mut std::io::stdout().lock())?)
}
