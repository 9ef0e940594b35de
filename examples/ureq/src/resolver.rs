//! Checks the very addresses that `ureq` goes on to connect to.

use std::io;

use llms_txt::fetch::{AddressPolicy, Error, Obstacle};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;
use ureq::{config::Config, http::Uri};

/// The system's resolver, under a policy if there is one.
#[derive(Debug)]
pub(crate) struct Checked(pub(crate) Option<AddressPolicy>);

impl Resolver for Checked {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let host = uri.host().unwrap_or_default();
        let addresses = DefaultResolver::default()
            .resolve(uri, config, timeout)
            .map_err(|error| {
                if matches!(error, ureq::Error::Timeout(_)) {
                    return error;
                }
                let error = Error::transport(format_args!("cannot resolve {host}: {error}"));
                io::Error::other(error.with_obstacle(Obstacle::NameLookup)).into()
            })?;
        if let Some(policy) = &self.0 {
            let found = addresses.iter().map(|address| address.ip());
            policy.check(host, None, found).map_err(io::Error::other)?;
        }
        Ok(addresses)
    }
}
