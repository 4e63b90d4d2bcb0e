//! How hyper connects: hyper-util's connectors for TCP, tunnels and SOCKS, put together as reqwest does.

use super::localhost::look_up;
use super::peer_certificate::Certified;
use super::pool::{CONNECT_TIMEOUT, KEEPALIVE_INTERVAL, KEEPALIVE_RETRIES, Settings};
use super::proxy_stream::{Peer, Stream};
use futures_util::FutureExt;
use http::Uri;
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::dns::Name;
use hyper_util::client::legacy::connect::proxy::{SocksV4, SocksV5, Tunnel};
use hyper_util::client::proxy::matcher::Intercept;
use hyper_util::rt::TokioIo;
use rustls::ClientConfig;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use tokio::net::TcpStream;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceExt, service_fn};

pub(super) type Connector = BoxCloneSyncService<Uri, Certified, BoxError>;

/// The way to a server, up to where its own TLS starts.
struct Path {
    proxy: Option<Intercept>,
    /// The configuration for a proxy that speaks TLS, in which it is offered no HTTP/2.
    proxy_tls: Arc<ClientConfig>,
    is_forwarded: bool,
}

pub(super) fn new(settings: &Settings, tls: ClientConfig, proxy: Option<Intercept>, is_forwarded: bool) -> Connector {
    let path = Arc::new(Path { proxy, proxy_tls: Arc::clone(&settings.tls), is_forwarded });
    let with_tls = HttpsConnector::from((service_fn(move |target| Arc::clone(&path).open(target).boxed()), tls));
    let single_connection = settings.single_connection.clone();
    Connector::new(service_fn(move |target: Uri| {
        let connecting = tokio::time::timeout(CONNECT_TIMEOUT, with_tls.clone().oneshot(target));
        let connecting = connecting
            .map(|it| it.unwrap_or_else(|_| Err(io::Error::from(io::ErrorKind::TimedOut).into())).map(Certified));
        match &single_connection {
            Some(single) => single.admit(connecting),
            None => connecting.boxed(),
        }
    }))
}

impl Path {
    async fn open(self: Arc<Self>, target: Uri) -> Result<Stream, BoxError> {
        let Some(proxy) = &self.proxy else { return Ok(Stream::new(tcp(target).await?, Peer::Server)) };
        let peer = if self.is_forwarded { Peer::ForwardingProxy } else { Peer::ProxyAskedForTunnel };
        let stream = if proxy.uri().scheme_str() == Some("https") {
            let with_tls = HttpsConnector::from((service_fn(tcp), Arc::clone(&self.proxy_tls)));
            Stream::new(with_tls.oneshot(proxy.uri().clone()).await?, peer)
        } else {
            Stream::new(tcp(proxy.uri().clone()).await?, peer)
        };
        if self.is_forwarded {
            return Ok(stream);
        }
        let mut stream = tunnel(stream, proxy, target).await?;
        stream.peer = Peer::Server;
        Ok(stream)
    }
}

async fn tcp(address: Uri) -> Result<TokioIo<TcpStream>, BoxError> {
    let resolver = service_fn(|name: Name| async move { look_up(name.as_str()).await }.boxed());
    let mut connector = HttpConnector::new_with_resolver(resolver);
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
    connector.set_keepalive(Some(KEEPALIVE_INTERVAL));
    connector.set_keepalive_interval(Some(KEEPALIVE_INTERVAL));
    connector.set_keepalive_retries(Some(KEEPALIVE_RETRIES));
    Ok(connector.oneshot(address).await?)
}

async fn tunnel(stream: Stream, proxy: &Intercept, mut target: Uri) -> Result<Stream, BoxError> {
    let (address, scheme) = (proxy.uri().clone(), proxy.uri().scheme_str().unwrap_or_default());
    if matches!(scheme, "socks4" | "socks5") {
        target = with_ip_address(&target).await?;
    }
    // The stream is already open, since the SOCKS connectors would hide why it cannot be.
    let mut stream = Some(stream);
    let opened = service_fn(move |_: Uri| std::future::ready(stream.take().ok_or(io::Error::other("it is in use"))));
    if scheme.starts_with("socks4") {
        Ok(SocksV4::new(address, opened).oneshot(target).await?)
    } else if scheme.starts_with("socks5") {
        let mut socks = SocksV5::new(address, opened);
        if let Some((user, password)) = proxy.raw_auth() {
            socks = socks.with_auth(user.to_owned(), password.to_owned());
        }
        Ok(socks.oneshot(target).await?)
    } else {
        let mut tunnel = Tunnel::new(address, opened);
        if let Some(credentials) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        Ok(tunnel.oneshot(target).await?)
    }
}

/// Puts an IP address in place of the host name, for a proxy that leaves looking up names to its client.
async fn with_ip_address(target: &Uri) -> Result<Uri, BoxError> {
    let host = target.host().unwrap_or_default().trim_matches(['[', ']']);
    let found = look_up(host).await?.next().ok_or("the host has no address")?;
    let port = target.port_u16().unwrap_or(if target.scheme_str() == Some("https") { 443 } else { 80 });
    Ok(format!("http://{}", SocketAddr::new(found.ip(), port)).parse()?)
}
