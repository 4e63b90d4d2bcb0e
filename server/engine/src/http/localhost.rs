//! `localhost` and its subdomains mean both loopback addresses (RFC 6761), whatever the hosts file lists.

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

pub(super) struct BothFamilies;

impl Resolve for BothFamilies {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let name = name.as_str();
            let is_loopback = name.trim_end_matches('.').rsplit('.').next() == Some("localhost");
            // The URL's port takes the place of 0.
            let addresses: Vec<SocketAddr> = if is_loopback {
                [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()].map(|ip| SocketAddr::new(ip, 0)).into()
            } else {
                tokio::net::lookup_host((name, 0)).await?.collect()
            };
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}
