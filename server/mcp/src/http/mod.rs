//! Streamable HTTP. Each session has its own environment and captured variables.

mod handles;

pub(crate) use handles::Handles;

use crate::server::Server;
use bytes::Bytes;
use http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use http::{Method, Request, Response, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::model::ProtocolVersion;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde::{Deserialize, Serialize};
use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use subtle::ConstantTimeEq;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use voiden_ls_workspace::{Client, Role, Session, Workspace};

const SESSION_HEADER: &str = "mcp-session-id";
const MAX_BODY_BYTES: usize = 4 << 20;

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

pub struct HttpServer {
    service: StreamableHttpService<Server, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    options: HttpOptions,
    stopped: CancellationToken,
}

type Reply = Response<BoxBody<Bytes, Infallible>>;

impl HttpServer {
    pub fn new(workspace: Arc<Workspace>, client: Client, options: HttpOptions) -> Self {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(options.session_timeout);
        let (sessions, stopped) = (Arc::new(sessions), CancellationToken::new());
        let handles = Some(Arc::new(Handles::new(&options)));
        let new_server = move || {
            let session = Session::new(Arc::clone(&workspace), Role::Agent, client.clone()).isolated();
            Ok(Server { session: Arc::new(session), handles: handles.clone() })
        };
        let config =
            guarded(&options).with_max_request_body_bytes(MAX_BODY_BYTES).with_cancellation_token(stopped.clone());
        Self {
            service: StreamableHttpService::new(new_server, Arc::clone(&sessions), config),
            sessions,
            options,
            stopped,
        }
    }

    /// Ends every session and connection.
    pub fn stop(&self) {
        self.stopped.cancel();
    }

    pub async fn serve_connection(&self, stream: impl AsyncRead + AsyncWrite + Unpin) {
        let service = hyper::service::service_fn(|request| async { Ok::<_, Infallible>(self.answer(request).await) });
        let mut http = hyper::server::conn::http1::Builder::new();
        // The timer ends a connection that never finishes its headers. A client that breaks off concerns nobody else.
        let connection = http.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service);
        self.stopped.run_until_cancelled(connection).await;
    }

    async fn answer(&self, request: Request<Incoming>) -> Reply {
        let header = |name: &str| request.headers().get(name).and_then(|value| value.to_str().ok());
        let bearer = header(AUTHORIZATION.as_str())
            .and_then(|it| it.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let is_known =
            |token: &String| bearer.is_some_and(|(_, given)| given.as_bytes().ct_eq(token.as_bytes()).into());
        if !self.options.token.as_ref().is_none_or(is_known) {
            let mut reply = refusal(StatusCode::UNAUTHORIZED, "send the server's token as `Authorization: Bearer`");
            reply.headers_mut().insert(WWW_AUTHENTICATE, http::HeaderValue::from_static("Bearer"));
            return reply;
        }
        let has_sessions = header("mcp-protocol-version").is_none_or(|it| it < ProtocolVersion::NO_INITIALIZE.as_str());
        let opens_session = request.method() == Method::POST && header(SESSION_HEADER).is_none() && has_sessions;
        if opens_session && self.sessions.sessions.read().await.len() >= self.options.max_sessions {
            return refusal(
                StatusCode::SERVICE_UNAVAILABLE,
                "the limit of `--max-sessions` is reached; end one with DELETE",
            );
        }
        self.service.handle(request).await
    }
}

/// Against pages in a browser, which can reach a local port and can rename it by DNS.
fn guarded(HttpOptions { address, public_hosts, .. }: &HttpOptions) -> StreamableHttpServerConfig {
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

fn refusal(status: StatusCode, message: &'static str) -> Reply {
    let mut reply = Response::new(Full::from(message).boxed());
    *reply.status_mut() = status;
    reply
}
