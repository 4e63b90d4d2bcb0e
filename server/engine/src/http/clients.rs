//! One pool of connections for each combination of TLS and proxy settings.

use super::{Failure, failure};
use crate::request::Request;
use crate::{Context, OsEnvironment};
use parking_lot::Mutex;
use reqwest::{Certificate, NoProxy, Proxy, redirect, retry};
use std::collections::HashMap;
use std::time::Duration;
use url::Url;

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_POOLS: usize = 32;
/// Variables that name a PEM file of authorities to trust besides the system's.
const AUTHORITY_VARIABLES: [&str; 2] = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"];

#[derive(Default)]
pub(crate) struct Clients {
    pools: Mutex<HashMap<Transport, reqwest::Client>>,
    is_single_connection: bool,
}

pub(super) struct Client {
    pub(super) inner: reqwest::Client,
    /// The variable that names the proxy, if one is set.
    proxy_variable: Option<String>,
}

/// All that two requests must agree on to share a connection.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Transport {
    /// Absent for plain HTTP, which then does not pay for loading the system's certificates.
    tls: Option<Tls>,
    /// The variable's name, and its value.
    proxy: Option<(String, String)>,
    no_proxy: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Tls {
    skip_verification: bool,
    authority_files: Vec<String>,
}

impl Clients {
    pub(crate) fn single_connection() -> Self {
        Self { is_single_connection: true, ..Self::default() }
    }

    pub(super) fn for_request(&self, request: &Request, context: &Context<'_>) -> Result<Client, Failure> {
        let transport = Transport::of(request, context.os_environment);
        let proxy_variable = transport.proxy.as_ref().map(|(name, _)| name.clone());
        if let Some(client) = self.pools.lock().get(&transport) {
            return Ok(Client { inner: client.clone(), proxy_variable });
        }
        let inner = transport.build(self.is_single_connection)?;
        let mut pools = self.pools.lock();
        if pools.len() >= MAX_POOLS {
            pools.clear();
        }
        pools.insert(transport, inner.clone());
        Ok(Client { inner, proxy_variable })
    }
}

impl Client {
    pub(super) fn explain(&self, error: &reqwest::Error, url: &Url) -> Failure {
        failure::explain(error, url, self.proxy_variable.as_deref())
    }
}

/// The first of a variable's two spellings that is set, with its value.
fn variable(environment: &OsEnvironment, name: &str) -> Option<(String, String)> {
    let value_of =
        |name: String| environment.get(&name).filter(|value| !value.is_empty()).cloned().map(|value| (name, value));
    value_of(name.to_ascii_lowercase()).or_else(|| value_of(name.to_ascii_uppercase()))
}

impl Transport {
    fn of(request: &Request, environment: &OsEnvironment) -> Self {
        let scheme = request.url.scheme();
        let proxy = variable(environment, &format!("{scheme}_proxy")).or_else(|| variable(environment, "all_proxy"));
        let needs_tls = scheme == "https" || proxy.as_ref().is_some_and(|(_, address)| address.starts_with("https:"));
        let tls = needs_tls.then(|| Tls {
            skip_verification: request.options.skip_tls_verification,
            authority_files: AUTHORITY_VARIABLES
                .iter()
                .filter_map(|name| Some(variable(environment, name)?.1))
                .collect(),
        });
        Self { tls, proxy, no_proxy: variable(environment, "no_proxy").map(|(_, hosts)| hosts) }
    }

    fn build(&self, is_single_connection: bool) -> Result<reqwest::Client, Failure> {
        // It is an error only if this has been done before.
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in a fraction of the time")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // The hub's own environment is not the client's, so reqwest must not look there for a proxy.
        let mut builder = if is_single_connection { super::single_connection::builder() } else { Default::default() }
            .no_proxy()
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .http1_title_case_headers()
            .connect_timeout(CONNECT_TIMEOUT);
        if let Some((name, address)) = &self.proxy {
            let proxy = Proxy::all(address).map_err(|_| {
                Failure::new(format!("`{name}` is not a proxy's URL"), "write it as `http://host:port`")
            })?;
            builder = builder.proxy(proxy.no_proxy(self.no_proxy.as_deref().and_then(NoProxy::from_string)));
        }
        builder = match &self.tls {
            None => builder.tls_certs_only([]),
            Some(tls) if tls.skip_verification => builder.tls_danger_accept_invalid_certs(true),
            Some(tls) => tls
                .authority_files
                .iter()
                .try_fold(builder, |builder, path| Ok::<_, Failure>(builder.tls_certs_merge(authorities(path)?)))?,
        };
        builder.build().map_err(|error| {
            Failure::new(
                format!("TLS cannot be set up: {}", failure::root_cause(&error)),
                "check the system's certificates",
            )
        })
    }
}

fn authorities(path: &str) -> Result<Vec<Certificate>, Failure> {
    let unreadable = |error: &dyn std::error::Error| {
        Failure::new(
            format!("the certificates in `{path}` cannot be read: {error}"),
            format!("check `{}`", AUTHORITY_VARIABLES.join("` and `")),
        )
    };
    Certificate::from_pem_bundle(&std::fs::read(path).map_err(|it| unreadable(&it))?).map_err(|it| unreadable(&it))
}
