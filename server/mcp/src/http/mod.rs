//! Streamable HTTP. Each session has its own environment and captured variables.

mod handles;
pub(crate) mod journal;
mod posting;
mod publishing;

pub(crate) use handles::Handles;

use crate::published::{self, Listing, Published};
use crate::server::Server;
use bytes::Bytes;
use futures_util::future::BoxFuture;
use http::{Method, Request, Response, StatusCode};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper_util::rt::{TokioIo, TokioTimer};
use journal::Journal;
use parking_lot::Mutex;
use rmcp::model::ProtocolVersion;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use voiden_ls_access::{Access, HttpReply};
use voiden_ls_publish::Publisher;
use voiden_ls_runner::{Runner, Workspace};
use voiden_ls_store::Client;

const SESSION_HEADER: &str = "mcp-session-id";
const MAX_BODY_BYTES: usize = 4 << 20;

/// The settings of a server over HTTP.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct HttpOptions {
    /// Where it listens.
    pub address: SocketAddr,
    /// Further names that clients reach it by.
    pub public_hosts: Vec<String>,
    pub token: Option<String>,
    pub session_timeout: Duration,
    pub max_sessions: usize,
}

/// An MCP server that is handed its HTTP connections.
pub struct HttpServer {
    service: StreamableHttpService<Server, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    options: HttpOptions,
    access: Access,
    /// The credential that opened each session, by its id.
    owners: Mutex<HashMap<String, String>>,
    journal: Arc<Journal>,
    /// The publisher, if the server offers published tools alone. Only such a server has `/health`.
    publisher: Option<Arc<Publisher>>,
    stopped: CancellationToken,
}

trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

impl HttpServer {
    pub fn new(workspace: Arc<Workspace>, client: Client, options: HttpOptions, journal: Journal) -> Self {
        let journal = Arc::new(journal);
        let handles = Some(Arc::new(Handles::new(&options, Arc::clone(&journal))));
        let publisher = published::publisher_for(&workspace, &client);
        Self::with(options, journal, move || {
            let runner = Runner::isolated(Arc::clone(&workspace), client.clone());
            let published = publisher.clone().map(|it| Published::new(it, Listing::WithFixedTools));
            Server { runner: Arc::new(runner), handles: handles.clone(), published }
        })
    }

    fn with(
        options: HttpOptions,
        journal: Arc<Journal>,
        new_server: impl Fn() -> Server + Send + Sync + 'static,
    ) -> Self {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(options.session_timeout);
        // Each finished reply is kept this long for a client that resumes. The usual minute is too much under load.
        sessions.session_config.completed_cache_ttl = Duration::from_secs(1);
        let (sessions, stopped) = (Arc::new(sessions), CancellationToken::new());
        let mut config = guarded_config(&options)
            .with_max_request_body_bytes(MAX_BODY_BYTES)
            .with_cancellation_token(stopped.clone());
        config.session_store = Some(journal.clone());
        Self {
            service: StreamableHttpService::new(move || Ok(new_server()), Arc::clone(&sessions), config),
            sessions,
            access: Access::by_key(options.token.clone()),
            owners: Mutex::default(),
            journal,
            publisher: None,
            options,
            stopped,
        }
    }

    /// Ends every session and connection.
    pub fn stop(&self) {
        self.stopped.cancel();
    }

    pub fn serve_connection(&self, stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static) -> BoxFuture<'_, ()> {
        self.serve_boxed(Box::new(stream))
    }

    /// All is boxed, so that the server is compiled once, in this crate.
    fn serve_boxed(&self, stream: Box<dyn Duplex>) -> BoxFuture<'_, ()> {
        Box::pin(self.serve_http(stream))
    }

    async fn serve_http(&self, stream: Box<dyn Duplex>) {
        let service = hyper::service::service_fn(|request| async { Ok::<_, Infallible>(self.answer(request).await) });
        let mut http = hyper::server::conn::http1::Builder::new();
        // The timer ends a connection that never finishes its headers. A client that breaks off concerns nobody else.
        let connection = http.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service);
        self.stopped.run_until_cancelled(connection).await;
    }

    async fn answer(&self, request: Request<Incoming>) -> HttpReply {
        if let Some(publisher) = &self.publisher
            && request.uri().path() == "/health"
        {
            return publishing::health(publisher);
        }
        if Access::has_page_at(request.uri().path()) {
            return self.access.page(request).await;
        }
        let credential = match self.access.admit(request.headers()).await {
            Ok(credential) => credential,
            Err(refusal) => return *refusal,
        };
        let header = |name: &str| request.headers().get(name).and_then(|value| value.to_str().ok());
        self.journal.expire_inherited(self.options.session_timeout).await;
        let inherited = header(SESSION_HEADER).filter(|id| self.journal.is_inherited(id)).map(str::to_owned);
        if let Some(id) = &inherited {
            // A server that inherits sessions has only one credential.
            self.owners.lock().entry(id.clone()).or_insert_with(|| credential.clone());
        }
        if header(SESSION_HEADER).is_some_and(|id| self.owners.lock().get(id) != Some(&credential)) {
            return refusal(StatusCode::NOT_FOUND, "this credential has no such session");
        }
        let has_sessions = header("mcp-protocol-version").is_none_or(|it| it < ProtocolVersion::NO_INITIALIZE.as_str());
        let opens_session = request.method() == Method::POST && header(SESSION_HEADER).is_none() && has_sessions;
        if opens_session && self.sessions.sessions.read().await.len() >= self.options.max_sessions {
            return refusal(
                StatusCode::SERVICE_UNAVAILABLE,
                "the limit of `--max-sessions` is reached; end one with DELETE",
            );
        }
        let reply = if request.method() == Method::POST {
            self.post(request).await
        } else {
            self.service.handle(request).await
        };
        if let Some(id) = inherited
            && self.sessions.sessions.read().await.contains_key(id.as_str())
        {
            self.journal.note_resumed(&id);
        }
        if let Some(id) = reply.headers().get(SESSION_HEADER).and_then(|id| id.to_str().ok()) {
            self.forget_ended_sessions().await;
            self.owners.lock().entry(id.to_owned()).or_insert(credential);
        }
        reply
    }

    async fn forget_ended_sessions(&self) {
        let sessions = self.sessions.sessions.read().await;
        let has_ended =
            |id: &String, _: &mut String| !sessions.contains_key(id.as_str()) && !self.journal.is_inherited(id);
        let ended: Vec<_> = self.owners.lock().extract_if(has_ended).collect();
        drop(sessions);
        for (id, _) in ended {
            self.journal.end(&id).await;
        }
    }
}

/// The hosts and origins to accept. They guard against pages in a browser, which can reach a local port and can rename
/// it by DNS.
fn guarded_config(HttpOptions { address, public_hosts, .. }: &HttpOptions) -> StreamableHttpServerConfig {
    let own = address.to_string().rsplit_once(':').map(|(host, _)| host.to_owned());
    let local = ["localhost", "127.0.0.1", "[::1]"].map(str::to_owned).into_iter().chain(own);
    let origins = local.clone().map(|host| format!("http://{host}:{}", address.port()));
    let public_origins = public_hosts.iter().flat_map(|host| [format!("https://{host}:*"), format!("http://{host}:*")]);
    let config = StreamableHttpServerConfig::default().with_allowed_origins(origins.chain(public_origins));
    // On every interface it has names that it cannot know, and a token instead.
    if address.ip().is_unspecified() && public_hosts.is_empty() {
        return config.disable_allowed_hosts();
    }
    config.with_allowed_hosts(local.chain(public_hosts.iter().cloned()))
}

fn refusal(status: StatusCode, message: impl Into<Bytes>) -> HttpReply {
    let mut reply = Response::new(Full::new(message.into()).boxed());
    *reply.status_mut() = status;
    reply
}
