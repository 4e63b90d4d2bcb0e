//! The loopback server to which the provider sends the browser back.

use super::reply::form_members;
use crate::auth::failed;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use http::{Response, StatusCode, Uri};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde_json::{Map, Value};
use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, OnceLock};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use url::{Host, Url};
use voiden_ls_format::Problem;
use voiden_ls_model::auth::Settings;
use voiden_ls_model::auth::oauth2::callback_address;

const RELAY_PAGE: &str = include_str!("relay.html");
const LAST_PAGE: &str = "voiden-ls has the provider's answer. You can close this page.";

/// The parameters that the browser brings back.
type Reply = Map<String, Value>;

pub(super) struct Callback {
    /// The `redirect_uri`.
    pub(super) uri: String,
    path: String,
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
}

impl Callback {
    pub(super) async fn listen(settings: &Settings) -> Result<Self, Problem> {
        Self::bind(callback_address(settings)?, settings.text("callback_url")).await.map_err(|error| {
            let place = settings.get("callback_url").unwrap_or(&settings.name);
            failed(place, format!("the login cannot be awaited at `callback_url`: {error}"))
                .with_help("stop the program that has its port, or choose another port")
        })
    }

    async fn bind(mut url: Url, written: &str) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let is_v6 = matches!(url.host(), Some(Host::Ipv6(_)));
        let loopback: IpAddr = if is_v6 { Ipv6Addr::LOCALHOST.into() } else { Ipv4Addr::LOCALHOST.into() };
        let listener = TcpListener::bind((loopback, url.port().unwrap_or(0))).await?;
        // Providers compare it with the registered one letter by letter.
        let uri = if url.port().is_some() {
            written.to_owned()
        } else {
            url.set_port(Some(listener.local_addr()?.port())).map_err(|()| "it cannot have a port")?;
            url.to_string()
        };
        let tls = (url.scheme() == "https").then(|| self_signed(url.host_str().unwrap_or_default())).transpose()?;
        Ok(Self { uri, path: url.path().trim_end_matches('/').to_owned(), listener, tls })
    }

    /// Serves connections side by side, since browsers open some that they never use.
    pub(super) async fn reply(&self) -> Reply {
        let mut visits = FuturesUnordered::new();
        loop {
            tokio::select! {
                accepted = self.listener.accept() => visits.extend(accepted.map(|(stream, _)| self.visit(stream))),
                Some(visited) = visits.next() => if let Some(reply) = visited { return reply },
            }
        }
    }

    async fn visit(&self, stream: TcpStream) -> Option<Reply> {
        match &self.tls {
            Some(tls) => self.serve(tls.accept(stream).await.ok()?).await,
            None => self.serve(stream).await,
        }
    }

    async fn serve(&self, stream: impl AsyncRead + AsyncWrite + Unpin) -> Option<Reply> {
        let reply = OnceLock::new();
        let service = service_fn(|request| std::future::ready(self.page(request.uri(), &reply)));
        // The reply counts even if the browser leaves before it has the page.
        let _ = http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), service).await;
        reply.into_inner()
    }

    fn page(&self, target: &Uri, reply: &OnceLock<Reply>) -> http::Result<Response<String>> {
        let parameters = form_members(target.query().unwrap_or_default());
        let is_reply = ["code", "access_token", "error"].iter().any(|name| parameters.contains_key(*name));
        let (status, page) = match target.path().trim_end_matches('/').strip_prefix(&self.path) {
            Some("" | "/receive") if is_reply => {
                reply.get_or_init(|| parameters);
                (StatusCode::OK, LAST_PAGE)
            }
            Some("") => (StatusCode::OK, RELAY_PAGE),
            _ => (StatusCode::NOT_FOUND, ""),
        };
        let head = Response::builder().status(status).header("Content-Type", "text/html; charset=utf-8");
        head.header("Cache-Control", "no-store").body(page.to_owned())
    }
}

/// Some providers redirect only to `https`. The browser asks the person whether to accept the certificate.
fn self_signed(host: &str) -> Result<TlsAcceptor, Box<dyn Error + Send + Sync>> {
    let made = rcgen::generate_simple_self_signed([host.to_owned()])?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    #[expect(deprecated, reason = "ring is the one crypto provider")]
    let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
    let config = builder.with_single_cert(vec![made.cert.into()], key.into())?;
    Ok(Arc::new(config).into())
}
