//! The checks that both clients share.

use llms_txt::fetch::{Error, Machine, Options, Request, Response};
use llms_txt::{Url, expand::Context};
use llms_txt_reqwest::Client;
use tokio::runtime::Runtime;

#[path = "../../support/suite.rs"]
mod suite;

/// It runs as a task, so the futures have to be `Send`.
fn context(url: Url, options: Options) -> Context {
    let (client, runtime) = (
        Client::new().unwrap().with_options(options),
        Runtime::new().unwrap(),
    );
    let task =
        runtime.spawn(async move { client.expand(&client.discover(&url).await.unwrap()).await });
    runtime.block_on(task).unwrap()
}

fn run<M: Machine>(machine: M) -> M::Output {
    Runtime::new()
        .unwrap()
        .block_on(Client::new().unwrap().run(machine))
}

fn fetch(request: Request) -> Result<Response, Error> {
    Runtime::new()
        .unwrap()
        .block_on(Client::new().unwrap().fetch(request))
}
