use llms_txt::fetch::{self, Machine, Options};
use llms_txt::{Url, expand::Context};
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;
use ureq::{config::Config, http::Uri};

use crate::client::Client;

#[path = "../../support/suite.rs"]
mod suite;

fn context(url: Url, options: Options) -> Context {
    crate::context(&url, &options).unwrap()
}

fn run<M: Machine>(machine: M) -> M::Output {
    fetch::run(machine, &Client::new())
}

/// Runs with a resolver that answers every name with the loopback address.
fn run_misled<M: Machine>(machine: M) -> M::Output {
    fetch::run(machine, &Client::with_resolver(Loopback))
}

#[derive(Debug)]
struct Loopback;

impl Resolver for Loopback {
    fn resolve(
        &self,
        uri: &Uri,
        _: &Config,
        _: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut addresses = self.empty();
        addresses.push(([127, 0, 0, 1], uri.port_u16().unwrap()).into());
        Ok(addresses)
    }
}
