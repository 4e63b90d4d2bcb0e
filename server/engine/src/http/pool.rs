//! A library's pool of connections. It is reqwest's, or hyper's for a request that reqwest cannot send.

use super::connector::{self, Connector};
use super::header_case;
use super::localhost::BothFamilies;
use super::outgoing::Outgoing;
use super::proxy::Proxy;
use super::single_connection::SingleConnection;
use crate::uploads;
use http::HeaderValue;
use http::header::{ACCEPT, PROXY_AUTHORIZATION, UPGRADE};
use hyper_util::client::legacy;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use reqwest::{Body, redirect, retry};
use rustls::ClientConfig;
use std::sync::Arc;
use std::time::Duration;
use tower::BoxError;
use tower::util::MapFutureLayer;
use voiden_ls_model::options::HttpVersion;

/// The time for all of connecting, with any tunnel and TLS.
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
pub(super) const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(15);
pub(super) const KEEPALIVE_RETRIES: u32 = 3;
/// Real responses pass hyper's own limits of 100 headers and 16 KiB.
pub(super) const MAX_RESPONSE_HEADERS: usize = 1000;
const MAX_HTTP2_HEADER_BYTES: u32 = 256 << 10;

/// What the pools of one client share, whichever library they are of.
pub(super) struct Settings {
    /// The TLS configuration. It names no version of HTTP.
    pub(super) tls: Arc<ClientConfig>,
    pub(super) proxy: Option<Proxy>,
    pub(super) single_connection: Option<SingleConnection>,
}

/// What else two requests must agree on to share a connection.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PoolKind {
    version: HttpVersion,
    needs_hyper: bool,
    /// The proxy reads the request and passes it on. Otherwise it is asked for a tunnel.
    is_forwarded: bool,
}

/// The open connections for one kind of request.
pub(super) enum Pool {
    Reqwest(reqwest::Client),
    Hyper { client: Box<legacy::Client<Connector, Body>>, proxy_credentials: Option<HeaderValue> },
}

impl PoolKind {
    pub(super) fn of(outgoing: &Outgoing<'_>, version: HttpVersion, proxy: Option<&Proxy>) -> Self {
        let (is_plain, is_http2) = (outgoing.url.scheme() == "http", version == HttpVersion::Http2);
        // A proxy forwards neither HTTP/2 nor an upgrade, and reqwest asks for a tunnel only for `https`.
        let needs_tunnel = proxy.is_some() && is_plain && (is_http2 || outgoing.headers.contains_key(UPGRADE));
        let needs_spelling = !is_http2 && !outgoing.names.iter().all(|name| header_case::is_title_case(name));
        let is_forwarded = proxy.is_some_and(Proxy::speaks_http) && is_plain && !needs_tunnel;
        // Over TLS, a proxy would otherwise be offered HTTP/2, in which names lose their case.
        let version = if is_forwarded { HttpVersion::Http1 } else { version };
        Self { version, needs_hyper: needs_tunnel || needs_spelling || outgoing.omits_accept, is_forwarded }
    }
}

impl Pool {
    pub(super) fn new(settings: &Settings, kind: PoolKind) -> Result<Self, BoxError> {
        let mut tls = ClientConfig::clone(&settings.tls);
        tls.alpn_protocols = match kind.version {
            HttpVersion::Negotiated => vec!["h2".into(), "http/1.1".into()],
            HttpVersion::Http1 => vec!["http/1.1".into()],
            HttpVersion::Http2 => vec!["h2".into()],
        };
        if kind.needs_hyper { Self::of_hyper(settings, kind, tls) } else { Self::of_reqwest(settings, kind, tls) }
    }

    fn of_reqwest(settings: &Settings, kind: PoolKind, tls: ClientConfig) -> Result<Self, BoxError> {
        // The hub's own environment is not the client's, so reqwest must not look there for a proxy.
        let mut builder = reqwest::Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::none())
            // Its policy cannot send a file again, so `Client` does the resending for both libraries.
            .retry(retry::never())
            .http1_title_case_headers()
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_max_headers(MAX_RESPONSE_HEADERS)
            .http2_max_header_list_size(MAX_HTTP2_HEADER_BYTES)
            .dns_resolver(BothFamilies)
            .tls_backend_preconfigured(tls)
            .tls_info(true)
            .tcp_keepalive(KEEPALIVE_INTERVAL)
            .tcp_keepalive_interval(KEEPALIVE_INTERVAL)
            .tcp_keepalive_retries(KEEPALIVE_RETRIES)
            .connect_timeout(CONNECT_TIMEOUT);
        if kind.version == HttpVersion::Http2 {
            builder = builder.http2_prior_knowledge();
        }
        if let Some(proxy) = &settings.proxy {
            builder = builder.proxy(reqwest::Proxy::all(proxy.url.clone())?);
        }
        if let Some(single) = settings.single_connection.clone() {
            builder = builder.connector_layer(MapFutureLayer::new(move |connecting| single.admit(connecting)));
        }
        Ok(Self::Reqwest(builder.build()?))
    }

    fn of_hyper(settings: &Settings, kind: PoolKind, tls: ClientConfig) -> Result<Self, BoxError> {
        let proxy = settings.proxy.as_ref().map(Proxy::for_hyper).transpose()?;
        let proxy_credentials = proxy.as_ref().filter(|_| kind.is_forwarded).and_then(|it| it.basic_auth().cloned());
        let client = legacy::Client::builder(TokioExecutor::new())
            .timer(TokioTimer::new())
            .pool_timer(TokioTimer::new())
            // For the names that are added on the way, and so were never typed.
            .http1_title_case_headers(true)
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_max_headers(MAX_RESPONSE_HEADERS)
            .http2_max_header_list_size(MAX_HTTP2_HEADER_BYTES)
            .http2_only(kind.version == HttpVersion::Http2)
            .build(connector::new(settings, tls, proxy, kind.is_forwarded));
        Ok(Self::Hyper { client: Box::new(client), proxy_credentials })
    }

    pub(super) async fn send(&self, outgoing: &Outgoing<'_>) -> Result<http::Response<Body>, BoxError> {
        match self {
            Self::Reqwest(client) => {
                let mut request = reqwest::Request::new(outgoing.method.clone(), outgoing.url.clone());
                *request.headers_mut() = outgoing.headers.clone();
                *request.body_mut() = uploads::to_body(outgoing.payload);
                Ok(client.execute(request).await?.into())
            }
            Self::Hyper { client, proxy_credentials } => {
                let extensions = Box::pin(header_case::spellings(&outgoing.names)).await?;
                let mut request = http::Request::new(uploads::to_body(outgoing.payload).unwrap_or_default());
                *request.method_mut() = outgoing.method.clone();
                *request.uri_mut() = outgoing.uri.clone();
                *request.headers_mut() = outgoing.headers.clone();
                *request.extensions_mut() = extensions;
                // reqwest adds these two by itself.
                if !outgoing.omits_accept {
                    request.headers_mut().entry(ACCEPT).or_insert(HeaderValue::from_static("*/*"));
                }
                if let Some(credentials) = proxy_credentials {
                    request.headers_mut().entry(PROXY_AUTHORIZATION).or_insert(credentials.clone());
                }
                Ok(client.request(request).await?.map(Body::wrap))
            }
        }
    }
}
