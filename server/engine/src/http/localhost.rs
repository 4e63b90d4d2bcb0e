//! `localhost` and its subdomains mean both loopback addresses (RFC 6761), whatever the hosts file lists.

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::{fmt, io, vec};

/// A failed DNS lookup. Its own type lets it be found among the causes of a library's error.
#[derive(Debug)]
pub(super) struct LookupError(io::Error);

impl fmt::Display for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for LookupError {}

/// The resolver that reqwest is given.
pub(super) struct BothFamilies;

impl Resolve for BothFamilies {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move { Ok(Box::new(look_up(name.as_str()).await?) as Addrs) })
    }
}

/// The addresses have the port 0, and the URL's takes its place.
pub(super) async fn look_up(name: &str) -> Result<vec::IntoIter<SocketAddr>, LookupError> {
    let is_loopback = name.trim_end_matches('.').rsplit('.').next() == Some("localhost");
    let addresses: Vec<SocketAddr> = if is_loopback {
        [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()].map(|ip| SocketAddr::new(ip, 0)).into()
    } else {
        tokio::net::lookup_host((name, 0)).await.map_err(LookupError)?.collect()
    };
    Ok(addresses.into_iter())
}
