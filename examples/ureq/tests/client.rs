//! The checks that both clients share.

use llms_txt::fetch::{Error, Fetch, Machine, Options, Request, Response};
use llms_txt::{Url, expand::Context};
use llms_txt_ureq::Client;

#[path = "../../support/suite.rs"]
mod suite;

fn context(url: Url, options: Options) -> Context {
    let client = Client::new().with_options(options);
    client.expand(&client.discover(&url).unwrap())
}

fn run<M: Machine>(machine: M) -> M::Output {
    Client::new().run(machine)
}

fn fetch(request: Request) -> Result<Response, Error> {
    Client::new().fetch(&request)
}
