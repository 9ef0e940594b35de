//! Which URLs and addresses may be asked for.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use super::Error;
use super::location::denied;
use crate::Url;

/// The public origins that are permitted.
#[derive(Clone, Default)]
pub(super) enum Scope {
    #[default]
    Any,
    SameOrigin,
    Where(Arc<dyn Fn(&Url) -> bool + Send + Sync>),
}

#[derive(Clone, Default)]
pub(super) struct Policy {
    /// Origins that are allowed by name, whatever their address and the scope.
    pub(super) named: Vec<Url>,
    pub(super) scope: Scope,
}

impl Policy {
    pub(super) fn names(&self, url: &Url) -> bool {
        self.named.iter().any(|origin| origin.same_origin(url))
    }

    /// `own` are the URLs whose origins count as the same: the start's and the index's.
    pub(super) fn check(&self, url: &Url, own: &[Url]) -> Result<(), Error> {
        let is_own = own.iter().any(|own| own.same_origin(url));
        let reason = match &self.scope {
            _ if self.names(url) => return Ok(()),
            _ if !has_public_host(url) => "is not a public address",
            Scope::SameOrigin if !is_own => "is another origin and `same_origin` is set",
            Scope::Where(permits) if !permits(url) => "is ruled out by `restrict`",
            _ => return Ok(()),
        };
        Err(refusal(url, reason))
    }
}

pub(super) fn refusal(url: &Url, reason: &str) -> Error {
    let (host, origin) = (url.host(), url.origin());
    denied(format_args!(
        "{host} {reason}; `allow_origin` {origin} would permit it"
    ))
}

/// Names that only a local resolver knows are refused unresolved, so that they are also refused
/// with a fetcher that cannot see addresses.
fn has_public_host(url: &Url) -> bool {
    if let Some(address) = url.ip() {
        return is_public(address);
    }
    let name = url.host().strip_suffix('.').unwrap_or(url.host());
    let local = ["", "localhost", "localdomain", "local", "internal", "arpa"];
    name.rsplit_once('.')
        .is_some_and(|(_, top)| !local.contains(&top))
}

/// Whether `address` is a unicast address on the public internet.
///
/// This is the address policy. Loopback, private, link-local, shared, multicast, documentation and
/// reserved ranges are not public, nor are IPv6 addresses that wrap such an IPv4 address.
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

/// The ranges of IANA's special-purpose registry that are not globally reachable, and multicast.
fn is_public_v4(address: Ipv4Addr) -> bool {
    !matches!(
        address.octets(),
        [0 | 10 | 127 | 224..=255, ..]
            | [100, 64..=127, ..]
            | [169, 254, ..]
            | [172, 16..=31, ..]
            | [192, 0, 0 | 2, _]
            | [192, 88, 99, _]
            | [192, 168, ..]
            | [198, 18 | 19, ..]
            | [198, 51, 100, _]
            | [203, 0, 113, _]
    )
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // IPv4-mapped, NAT64 and 6to4 addresses lead to an IPv4 host.
        [0, 0, 0, 0, 0, 0xFFFF, high, low]
        | [0x64, 0xFF9B, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => is_public_v4((u32::from(high) << 16 | u32::from(low)).into()),
        // Protocol assignments such as Teredo, and documentation.
        [0x2001, 0..0x200 | 0xDB8, ..] | [0x3FFF, 0..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}
