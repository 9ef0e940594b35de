//! Where curl connects: to a proxy, or to addresses that the policy has passed.

use std::collections::HashMap;
use std::net::{IpAddr, ToSocketAddrs};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Instant;
use std::{env, thread};

use llms_txt::Url;
use llms_txt::fetch::{Error, Request};

/// The name that the addresses are pinned to. Were they pinned to the real name, and curl spelled
/// that differently, it would look the host up again; this one resolves nowhere.
pub const PINNED: &str = "pinned.invalid";

#[derive(Default)]
pub struct Router {
    known: Mutex<HashMap<String, Vec<IpAddr>>>,
}

impl Router {
    /// The options that send curl the right way.
    pub fn options(
        &self,
        request: &Request,
        start: Instant,
    ) -> Result<Vec<(&'static str, String)>, Error> {
        let url = request.url();
        // The machine has checked an address that the URL spells out.
        if url.ip().is_some() {
            return Ok(Vec::new());
        }
        // Either way curl is told, so that it cannot connect directly to an unchecked address.
        if let Some(proxy) = proxy(url, |name| env::var(name).ok()) {
            return Ok(vec![("proxy", proxy), ("noproxy", PINNED.to_owned())]);
        }
        let addresses = self.resolve(request, start)?;
        request.check_addresses(addresses.iter().copied())?;
        let written = addresses.iter().map(|address| match address {
            IpAddr::V4(address) => address.to_string(),
            IpAddr::V6(address) => format!("[{address}]"),
        });
        let (port, addresses) = (url.port(), written.collect::<Vec<_>>().join(","));
        Ok(vec![
            ("noproxy", "*".to_owned()),
            ("connect-to", format!("::{PINNED}:{port}")),
            ("resolve", format!("{PINNED}:{port}:{addresses}")),
        ])
    }

    fn resolve(&self, request: &Request, start: Instant) -> Result<Vec<IpAddr>, Error> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let host = request.url().host();
        if let Some(addresses) = known().get(host) {
            return Ok(addresses.clone());
        }
        // The system's lookup has no timeout, so it runs on a thread that can be left behind.
        let name = if is_localhost(host) {
            "localhost"
        } else {
            host
        }
        .to_owned();
        let (send, done) = mpsc::channel();
        thread::Builder::new().spawn(move || send.send((name, 0).to_socket_addrs()))?;
        let found = super::wait(request, start, &done)?;
        let found = found
            .map_err(|error| Error::transport(format_args!("cannot resolve {host}: {error}")))?;
        let addresses: Vec<_> = found.map(|address| address.ip()).collect();
        known().insert(host.to_owned(), addresses.clone());
        Ok(addresses)
    }
}

/// Whether `host` is `localhost` or a name under it.
pub fn is_localhost(host: &str) -> bool {
    host.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

/// The proxy for `url`, by the variables that curl's manual names.
fn proxy(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let first = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| variable(name).filter(|it| !it.is_empty()))
    };
    let host = url.host().trim_end_matches('.');
    let exempts = |pattern: &str| {
        let name = pattern.trim_matches('.').to_ascii_lowercase();
        let rest = host.strip_suffix(&name).filter(|_| !name.is_empty());
        pattern == "*" || rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if first(&["no_proxy", "NO_PROXY"]).is_some_and(|list| list.split([',', ' ']).any(exempts)) {
        return None;
    }
    let proxy = match url.scheme() {
        "https" => first(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]),
        _ => first(&["http_proxy", "all_proxy", "ALL_PROXY"]),
    };
    proxy.map(|proxy| proxy.replace(['\r', '\n'], ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_proxy_depends_on_scheme_and_exemptions() {
        let variable = |name: &str| match name {
            "HTTPS_PROXY" => Some("http://proxy.example".to_owned()),
            "no_proxy" => Some("a.example, .B.example,".to_owned()),
            _ => None,
        };
        for (url, is_proxied) in [
            ("https://c.example", true),
            ("https://notb.example", true),
            ("http://c.example", false),
            ("https://a.example.", false),
            ("https://www.b.example", false),
        ] {
            let proxy = proxy(&Url::parse(url).unwrap(), variable);
            assert_eq!(proxy.is_some(), is_proxied, "{url}");
        }
    }
}
