//! Which URLs and addresses may be asked for.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use super::location::denied;
use super::{Error, Setting};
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
    pub(super) addresses: AddressPolicy,
    pub(super) scope: Scope,
}

impl Policy {
    /// `own` are the URLs whose origins count as the same: the start's and the index's.
    pub(super) fn check(&self, url: &Url, own: &[Url]) -> Result<(), Error> {
        let is_own = own.iter().any(|own| own.same_origin(url));
        let (reason, setting) = match &self.scope {
            _ if self.addresses.names(url) => return Ok(()),
            _ if !has_public_host(url) => ("is not a public address", Setting::AllowOrigin),
            Scope::SameOrigin if !is_own => ("is another origin", Setting::SameOrigin),
            Scope::Where(permits) if !permits(url) => {
                ("is ruled out by `restrict`", Setting::AllowOrigin)
            }
            _ => return Ok(()),
        };
        Err(denied(format_args!("{} {reason}", url.host())).with_setting(setting))
    }
}

/// The addresses that a name may resolve to: [public](is_public) ones, and any for an origin that
/// is [allowed by name](super::Options::allow_origin).
///
/// It is for a client that resolves names in a resolver of its own, which never sees the
/// [`Request`](super::Request). The resolver can clone and keep it. The default allows no origin
/// by name.
///
/// ```
/// use llms_txt::{Url, fetch::Options};
///
/// let options = Options::new().allow_origin(&Url::parse("https://wiki.example.com")?);
/// let policy = options.address_policy();
/// let found = ["10.0.0.7".parse()?];
/// assert!(policy.check("wiki.example.com", Some(443), found).is_ok());
/// assert!(policy.check("wiki.example.com", Some(8443), found).is_err());
/// assert!(policy.check("docs.example.com", Some(443), found).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AddressPolicy {
    allowed_origins: Arc<[Url]>,
}

impl AddressPolicy {
    /// Fails if `host` must not be reached at one of the `addresses` that it resolved to.
    ///
    /// An origin is allowed for one port only, so without a `port` every address must be public.
    /// If your resolver is not told the port, send the requests for which
    /// [`Request::allows_private`](super::Request::allows_private) holds through a second client.
    pub fn check(
        &self,
        host: &str,
        port: Option<u16>,
        addresses: impl IntoIterator<Item = IpAddr>,
    ) -> Result<(), Error> {
        let is_it = |url: &Url| url.host().eq_ignore_ascii_case(host) && Some(url.port()) == port;
        match addresses.into_iter().find(|&address| !is_public(address)) {
            Some(address) if !self.allowed_origins.iter().any(is_it) => {
                let reason = format!("{host} resolves to {address}, which is not a public address");
                Err(denied(reason).with_setting(Setting::AllowOrigin))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn allow(&mut self, url: &Url) {
        let added = url.clone().without_secrets();
        self.allowed_origins = self
            .allowed_origins
            .iter()
            .cloned()
            .chain([added])
            .collect();
    }

    pub(super) fn names(&self, url: &Url) -> bool {
        self.allowed_origins.iter().any(|it| it.same_origin(url))
    }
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
/// Loopback, private, link-local, shared, multicast, documentation and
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
