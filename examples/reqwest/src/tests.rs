use std::net::SocketAddr;

use llms_txt::fetch::{Machine, Options, run_async};
use llms_txt::{Url, expand::Context};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::runtime::Runtime;

use crate::client::Client;

#[path = "../../support/suite.rs"]
mod suite;

fn context(url: Url, options: Options) -> Context {
    let runtime = Runtime::new().unwrap();
    let task = runtime.spawn(crate::context(url, options));
    runtime.block_on(task).unwrap().unwrap()
}

fn run<M: Machine>(machine: M) -> M::Output {
    run_on(Client::new().unwrap(), machine)
}

/// Runs with a resolver that answers every name with the loopback address.
fn run_misled<M: Machine>(machine: M) -> M::Output {
    run_on(Client::with_resolver(Loopback).unwrap(), machine)
}

fn run_on<M: Machine>(client: Client, machine: M) -> M::Output {
    Runtime::new()
        .unwrap()
        .block_on(run_async(machine, |request| client.fetch(request)))
}

struct Loopback;

impl Resolve for Loopback {
    fn resolve(&self, _: Name) -> Resolving {
        let address = SocketAddr::from(([127, 0, 0, 1], 0));
        Box::pin(async move { Ok(Box::new([address].into_iter()) as Addrs) })
    }
}
