//! What this program does when it runs as a contender: `ureq URL` or `reqwest URL`.

use std::{env, fs, io};

use llms_txt::Url;
use llms_txt::expand::{Context, Format};
use llms_txt::fetch::Options;
use llms_txt_ureq::ureq::Agent;
use llms_txt_ureq::ureq::tls::{PemItem, TlsConfig, parse_pem};

pub fn print_context(client: &str, url: &str) {
    let url = Url::parse(url).unwrap();
    let options = Options::new().allow_origin(&url).concurrency(8);
    let context = match client {
        "ureq" => with_ureq(&url, options),
        _ => with_reqwest(&url, options),
    };
    context
        .write(Format::Ctx, &mut io::BufWriter::new(io::stdout()))
        .unwrap();
}

fn with_ureq(url: &Url, options: Options) -> Context {
    let bundle = fs::read(env::var("SSL_CERT_FILE").unwrap()).unwrap();
    let roots = parse_pem(&bundle).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    let tls = TlsConfig::builder().root_certs(roots.into()).build();
    let client = llms_txt_ureq::Client::from_config(Agent::config_builder().tls_config(tls));
    let client = client.with_options(options);
    client.expand(&client.discover(url).unwrap())
}

/// It reads `SSL_CERT_FILE` by itself.
fn with_reqwest(url: &Url, options: Options) -> Context {
    let client = llms_txt_reqwest::Client::new()
        .unwrap()
        .with_options(options);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    runtime
        .unwrap()
        .block_on(async { client.expand(&client.discover(url).await.unwrap()).await })
}
