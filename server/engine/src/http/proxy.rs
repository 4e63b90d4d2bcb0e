//! The proxy for a URL, by the variables that curl reads.

use super::clients::variable;
use super::{Failure, address};
use crate::allowed_hosts::host_matches;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use std::fmt;
use tower::BoxError;
use url::Url;
use voiden_ls_model::OsEnvironment;

const SCHEMES: [&str; 6] = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"];

/// The proxy that the environment names for a request.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Proxy {
    variable: String,
    pub(super) url: Url,
}

impl Proxy {
    pub(super) fn for_url(target: &Url, environment: &OsEnvironment) -> Result<Option<Self>, Failure> {
        let named =
            variable(environment, &format!("{}_proxy", target.scheme())).or_else(|| variable(environment, "all_proxy"));
        let is_exempt = || variable(environment, "no_proxy").is_some_and(|(_, hosts)| is_listed(target, hosts));
        let Some((name, address)) = named.filter(|_| !is_exempt()) else { return Ok(None) };
        let scheme = if address.contains("://") { "" } else { "http://" };
        // reqwest would pass over a scheme that it does not know, and connect directly.
        let url =
            Url::parse(&format!("{scheme}{address}")).ok().filter(|it| SCHEMES.contains(&it.scheme()) && it.has_host());
        let mut url = url.ok_or_else(|| {
            let help = "write it as `http://host:port`, `https://host:port` or `socks5://host:port`";
            Failure::new(format!("`{name}` is not a proxy's URL"), help)
        })?;
        if url.port_or_known_default().is_none() {
            // It fails only for a URL without a host.
            let _ = url.set_port(Some(1080));
        }
        Ok(Some(Self { variable: name.clone(), url }))
    }

    /// Whether it is an HTTP proxy. Otherwise it speaks SOCKS.
    pub(super) fn speaks_http(&self) -> bool {
        self.url.scheme().starts_with("http")
    }

    /// Its address and credentials, read as reqwest reads them.
    pub(super) fn for_hyper(&self) -> Result<Intercept, BoxError> {
        let matcher = Matcher::builder().all(self.url.to_string()).build();
        let intercept = matcher.intercept(&http::Uri::from_static("http://any"));
        intercept.ok_or_else(|| format!("`{}` is not a proxy's URL", self.variable).into())
    }
}

/// Shows the proxy without the password that its URL may hold.
impl fmt::Display for Proxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the proxy {} (from `{}`)", address(&self.url), self.variable)
    }
}

fn is_listed(target: &Url, hosts: &str) -> bool {
    // The matcher knows domains and networks, but not ports, `*.domain`, or that `*` covers addresses too.
    let matcher = Matcher::builder().all("http://any").no(hosts).build();
    let origin = target.origin().ascii_serialization().parse::<http::Uri>();
    origin.is_ok_and(|origin| matcher.intercept(&origin).is_none())
        || hosts.split(',').any(|pattern| pattern.trim() == "*" || host_matches(pattern, target))
}
