//! Where curl connects: to a proxy, or to addresses that the policy has passed.

use std::collections::HashMap;
use std::net::{IpAddr, ToSocketAddrs};
use std::sync::mpsc::Sender;
use std::time::Instant;
use std::{env, thread};

use llms_txt::Url;
use llms_txt::fetch::{Error, Obstacle, Request};

use super::{Event, timed_out};

/// Each host's addresses are pinned to a name that ends in this. Were they pinned to the real name,
/// and curl spelled that differently, it would look the host up again; these names resolve nowhere.
const PINNED: &str = "pinned.invalid";
/// The most names that are looked up at once.
const MAX_LOOKUPS: usize = 32;

/// A host, and the addresses that it resolved to.
pub(super) type Lookup = (String, Result<Vec<IpAddr>, Error>);

#[derive(Default)]
pub(super) struct Route {
    /// The options that send curl this way.
    pub(super) options: Vec<(&'static str, String)>,
    pub(super) is_proxied: bool,
    /// The name that the addresses are pinned to, and the host that it stands for.
    pin: Option<(String, String)>,
}

impl Route {
    /// curl's `message`, with the real host for the pinned name.
    pub(super) fn unpin(&self, message: &str) -> String {
        let pin = self.pin.as_ref();
        pin.map_or(message.to_owned(), |(name, host)| {
            message.replace(name, host)
        })
    }
}

#[derive(Default)]
pub(super) struct Router {
    /// For each host, a number for its pinned name, and its addresses.
    known: HashMap<String, (usize, Result<Vec<IpAddr>, Error>)>,
    /// When each lookup that is under way began.
    unfinished: HashMap<String, Instant>,
}

impl Router {
    /// The way to send `request`, or `None` while its host is being looked up.
    pub(super) fn route(
        &mut self,
        request: &Request,
        events: &Sender<Event>,
    ) -> Result<Option<Route>, Error> {
        let (url, mut route) = (request.url(), Route::default());
        if self.unfinished.len() >= MAX_LOOKUPS && !self.has_seen(url.host()) && url.ip().is_none()
        {
            return Ok(None);
        }
        let proxy = proxy(url, |name| env::var(name).ok());
        route.is_proxied = proxy.is_some();
        // The machine has checked an address that the URL spells out, so curl may choose the way.
        if url.ip().is_some() {
            return Ok(Some(route));
        }
        // Either way curl is told, so that it cannot connect directly to an unchecked address.
        if let Some(proxy) = proxy {
            route.options = vec![("proxy", proxy), ("noproxy", PINNED.to_owned())];
            return Ok(Some(route));
        }
        let Some((number, addresses)) = self.known.get(url.host()) else {
            return self.look_up(request, events).map(|()| None);
        };
        let addresses = addresses.as_ref().map_err(Error::clone)?;
        request.check_addresses(addresses.iter().copied())?;
        let written = addresses.iter().map(|address| match address {
            IpAddr::V4(address) => address.to_string(),
            IpAddr::V6(address) => format!("[{address}]"),
        });
        let (port, addresses) = (url.port(), written.collect::<Vec<_>>().join(","));
        // A batch shares what it has resolved, so each host needs a name of its own.
        let name = format!("h{number}.{PINNED}");
        route.options = vec![
            ("noproxy", "*".to_owned()),
            ("connect-to", format!("::{name}:{port}")),
            ("resolve", format!("{name}:{port}:{addresses}")),
        ];
        route.pin = Some((name, url.host().to_owned()));
        Ok(Some(route))
    }

    /// The first answer for a host stands.
    pub(super) fn learn(&mut self, (host, addresses): Lookup) {
        self.unfinished.remove(&host);
        let number = self.known.len();
        self.known.entry(host).or_insert((number, addresses));
    }

    /// Lookups report to the run that began them, so a new run has to begin them again.
    pub(super) fn forget_unfinished(&mut self) {
        self.unfinished.clear();
    }

    fn has_seen(&self, host: &str) -> bool {
        self.known.contains_key(host) || self.unfinished.contains_key(host)
    }

    /// The system's lookup has no timeout, so it runs on a thread that can be left behind.
    fn look_up(&mut self, request: &Request, events: &Sender<Event>) -> Result<(), Error> {
        let host = request.url().host();
        if let Some(start) = self.unfinished.get(host) {
            if start.elapsed() > request.timeout() {
                let error = timed_out(request).with_obstacle(Obstacle::NameLookup);
                self.learn((host.to_owned(), Err(error)));
            }
            return Ok(());
        }
        let (name, events) = (host.to_owned(), events.clone());
        thread::Builder::new().spawn(move || {
            let addresses = resolve(&name);
            drop(events.send(Event::Resolved((name, addresses))));
        })?;
        self.unfinished.insert(host.to_owned(), Instant::now());
        Ok(())
    }
}

fn resolve(host: &str) -> Result<Vec<IpAddr>, Error> {
    let name = if is_localhost(host) {
        "localhost"
    } else {
        host
    };
    let found = (name, 0).to_socket_addrs().map_err(|error| {
        Error::transport(format_args!("cannot resolve {host}: {error}"))
            .with_obstacle(Obstacle::NameLookup)
    })?;
    Ok(found.map(|address| address.ip()).collect())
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
        // Only curl reads ranges such as `10.0.0.0/8`, and it routes addresses itself.
        let may_be_in_range = pattern.contains('/') && url.ip().is_some();
        pattern == "*"
            || may_be_in_range
            || rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if first(&["no_proxy", "NO_PROXY"]).is_some_and(|list| list.split([',', ' ']).any(exempts)) {
        return None;
    }
    match url.scheme() {
        "https" => first(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]),
        _ => first(&["http_proxy", "all_proxy", "ALL_PROXY"]),
    }
    .map(|proxy| proxy.trim().to_owned())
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
