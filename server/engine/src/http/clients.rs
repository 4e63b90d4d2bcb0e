//! One pool of connections for each combination of TLS, proxy and protocol settings.

use super::localhost::BothFamilies;
use super::proxy::Proxy;
use super::tls::Tls;
use super::{Failure, failure};
use crate::plan::HttpVersion;
use crate::request::Request;
use crate::{Context, OsEnvironment};
use parking_lot::Mutex;
use reqwest::{redirect, retry};
use std::collections::HashMap;
use std::time::Duration;
use url::Url;

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_POOLS: usize = 32;
/// Real responses pass hyper's own limits of 100 headers and 16 KiB.
pub(super) const MAX_RESPONSE_HEADERS: usize = 1000;
const MAX_HTTP2_HEADER_BYTES: u32 = 256 << 10;
/// HTTP/2 would drop or override these.
const HTTP1_HEADERS: [&str; 6] = ["host", "connection", "keep-alive", "proxy-connection", "te", "upgrade"];
/// Those that are added for the user, and that every server takes in either case.
const USUAL_HEADERS: [&str; 8] = [
    "Accept",
    "Accept-Encoding",
    "Authorization",
    "Connection",
    "Content-Length",
    "Content-Type",
    "Cookie",
    "User-Agent",
];

#[derive(Default)]
pub(crate) struct Clients {
    pools: Mutex<HashMap<Transport, reqwest::Client>>,
    is_single_connection: bool,
}

pub(super) struct Client {
    pub(super) inner: reqwest::Client,
    proxy: Option<Proxy>,
}

/// All that two requests must agree on to share a connection.
#[derive(PartialEq, Eq, Hash)]
struct Transport {
    /// Absent for plain HTTP, which then does not pay for loading the system's certificates.
    tls: Option<Tls>,
    proxy: Option<Proxy>,
    version: HttpVersion,
    /// reqwest writes a connection's header names either all in lower case or all in Title-Case.
    lower_case_names: bool,
}

impl Clients {
    pub(crate) fn single_connection() -> Self {
        Self { is_single_connection: true, ..Self::default() }
    }

    pub(super) fn for_request(&self, request: &Request, context: &Context<'_>) -> Result<Client, Failure> {
        let mut transport = Transport::of(request, context)?;
        if self.is_single_connection {
            transport.version = HttpVersion::Http1;
        }
        let proxy = transport.proxy.clone();
        if let Some(client) = self.pools.lock().get(&transport) {
            return Ok(Client { inner: client.clone(), proxy });
        }
        let inner = transport.build(self.is_single_connection)?;
        let mut pools = self.pools.lock();
        if pools.len() >= MAX_POOLS {
            pools.clear();
        }
        pools.insert(transport, inner.clone());
        Ok(Client { inner, proxy })
    }
}

impl Client {
    pub(super) fn explain(&self, error: &reqwest::Error, url: &Url) -> Failure {
        failure::explain(error, url, self.proxy.as_ref())
    }
}

pub(super) fn client_for_download(url: &url::Url, environment: &OsEnvironment) -> Result<reqwest::Client, Failure> {
    let proxy = Proxy::for_url(url, environment)?;
    let tls = needs_tls(url, proxy.as_ref()).then(|| Tls::new(false, Default::default(), environment)).transpose()?;
    Transport { tls, proxy, version: HttpVersion::Negotiated, lower_case_names: false }.build(false)
}

fn needs_tls(url: &url::Url, proxy: Option<&Proxy>) -> bool {
    url.scheme() == "https" || proxy.is_some_and(|it| it.url.scheme() == "https")
}

/// The first of a variable's two spellings that is set, with its value.
pub(super) fn variable<'a>(environment: &'a OsEnvironment, name: &str) -> Option<(&'a String, &'a String)> {
    let find = |name: String| environment.get_key_value(&name).filter(|(_, value)| !value.is_empty());
    find(name.to_ascii_lowercase()).or_else(|| find(name.to_ascii_uppercase()))
}

impl Transport {
    fn of(request: &Request, context: &Context<'_>) -> Result<Self, Failure> {
        let proxy = Proxy::for_url(&request.url, context.os_environment)?;
        Ok(Self {
            tls: needs_tls(&request.url, proxy.as_ref()).then(|| Tls::of(request, context)).transpose()?,
            proxy,
            version: version_for(request)?,
            lower_case_names: has_lower_case_names(request),
        })
    }

    fn build(&self, is_single_connection: bool) -> Result<reqwest::Client, Failure> {
        // The hub's own environment is not the client's, so reqwest must not look there for a proxy.
        let mut builder = if is_single_connection { super::single_connection::builder() } else { Default::default() }
            .no_proxy()
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_max_headers(MAX_RESPONSE_HEADERS)
            .http2_max_header_list_size(MAX_HTTP2_HEADER_BYTES)
            .dns_resolver(BothFamilies)
            .tls_backend_preconfigured(Tls::configure(self.tls.as_ref(), self.version)?)
            .connect_timeout(CONNECT_TIMEOUT);
        if !self.lower_case_names {
            builder = builder.http1_title_case_headers();
        }
        if self.version == HttpVersion::Http2 {
            builder = builder.http2_prior_knowledge();
        }
        let proxy = self.proxy.as_ref().map(|proxy| reqwest::Proxy::all(proxy.url.clone())).transpose();
        proxy.and_then(|proxy| proxy.into_iter().fold(builder, reqwest::ClientBuilder::proxy).build()).map_err(
            |error| {
                let message = format!("no connection can be set up: {}", failure::root_cause(&error));
                Failure::new(message, "check the proxy and TLS settings")
            },
        )
    }
}

fn version_for(request: &Request) -> Result<HttpVersion, Failure> {
    let is_needed = |name: &str, value: &str| {
        HTTP1_HEADERS.iter().any(|it| it.eq_ignore_ascii_case(name))
            && !(name.eq_ignore_ascii_case("te") && value == "trailers")
    };
    match (request.options.http_version, request.headers.iter().find(|(name, value)| is_needed(name, value))) {
        (version, None) => Ok(version),
        (HttpVersion::Http2, Some((name, _))) => Err(Failure::new(
            format!("the header `{name}` cannot be sent over HTTP/2"),
            "remove its row, or the option `http_version`",
        )),
        (_, Some(_)) => Ok(HttpVersion::Http1),
    }
}

fn has_lower_case_names(request: &Request) -> bool {
    let mut own =
        request.headers.iter().map(|(name, _)| name.as_str()).filter(|it| !USUAL_HEADERS.contains(it)).peekable();
    own.peek().is_some() && own.all(|name| !name.contains(char::is_uppercase))
}
