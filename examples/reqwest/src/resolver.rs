//! Checks the very addresses that `reqwest` goes on to connect to. An address that a URL spells
//! out never comes here, and the machine has checked it.

use llms_txt::fetch::{AddressPolicy, Error, Obstacle};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

/// The system's resolver, under a policy if there is one.
pub(crate) struct Checked(pub(crate) Option<AddressPolicy>);

impl Resolve for Checked {
    fn resolve(&self, name: Name) -> Resolving {
        let policy = self.0.clone();
        Box::pin(async move {
            let host = name.as_str();
            let found = tokio::net::lookup_host((host, 0)).await.map_err(|error| {
                Error::transport(format_args!("cannot resolve {host}: {error}"))
                    .with_obstacle(Obstacle::NameLookup)
            })?;
            let addresses: Vec<_> = found.collect();
            if let Some(policy) = policy {
                policy.check(host, None, addresses.iter().map(|address| address.ip()))?;
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}
