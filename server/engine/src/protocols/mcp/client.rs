//! JSON-RPC over MCP's Streamable HTTP transport.

use super::routing::{self, Headers};
use super::sessions::Session;
use super::stream::{Ending, is_reply_to, messages};
use crate::failure::{Failure, address};
use crate::protocols::Link;
use crate::protocols::sse::EventReader;
use http::Method;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use tokio::time::Instant;
use url::Url;
use voiden_ls_format::{Problem, Severity};
use voiden_ls_model::request::payload::Payload;
use voiden_ls_model::{Request, Response};

/// The revisions that start with `initialize`, the newest first.
const HANDSHAKE_REVISIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/// The revision without `initialize`, which is spoken to servers that refuse that.
const STATELESS_REVISION: &str = "2026-07-28";
pub(super) const METHOD_NOT_FOUND: i64 = -32601;
pub(super) const INVALID_PARAMS: i64 = -32602;
pub(super) const HEADER_MISMATCH: i64 = -32020;
const MISSING_CAPABILITY: i64 = -32021;
const UNSUPPORTED_REVISION: i64 = -32022;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// Runs share sessions, so ids have to differ between them.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// The head of the response, and the result.
pub(super) type Answer = Result<(Response, Value), Error>;

/// Why an MCP request has no result.
pub(super) enum Error {
    /// An HTTP error, or a JSON-RPC error, which is then the value.
    Refused(Box<Response>, Value),
    Failed(Problem),
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

/// An MCP client for the length of one section.
pub(super) struct Client<'a, 'link> {
    pub(super) link: &'a mut Link<'link>,
    /// What every message is a copy of.
    pub(super) plain: Request,
    pub(super) session: Session,
}

fn client_info() -> Value {
    json!({ "name": "voiden-ls", "version": env!("CARGO_PKG_VERSION") })
}

impl Client<'_, '_> {
    /// Settles the revision, and starts a session if that has them.
    pub(super) async fn connect(&mut self) -> Result<(), Error> {
        let (head, error) = match self.initialize(HANDSHAKE_REVISIONS[0]).await {
            Err(Error::Refused(head, error)) => (head, error),
            other => return other,
        };
        let stateless = Session { id: None, revision: Some(STATELESS_REVISION.to_owned()) };
        if let Some(supported) = error["data"]["supported"].as_array() {
            let supports = |revision: &str| supported.iter().any(|it| it == revision);
            if supports(STATELESS_REVISION) {
                self.session = stateless;
                return Ok(());
            }
            return match HANDSHAKE_REVISIONS[1..].iter().find(|revision| supports(revision)) {
                Some(older) => self.initialize(older).await,
                None => Err(Error::Refused(head, error)),
            };
        }
        self.session = stateless;
        match error["code"].as_i64() {
            Some(METHOD_NOT_FOUND | HEADER_MISMATCH | MISSING_CAPABILITY | UNSUPPORTED_REVISION) => Ok(()),
            // A stateless server may choose any other error, and a gateway before it need give none.
            _ if matches!(head.status, 200 | 400) && self.discovers_stateless_server().await => Ok(()),
            _ => Err(Error::Refused(head, error)),
        }
    }

    async fn initialize(&mut self, revision: &str) -> Result<(), Error> {
        self.session = Session::default();
        let params = json!({ "protocolVersion": revision, "capabilities": {}, "clientInfo": client_info() });
        let (_, result) = self.request("initialize", &params, &[]).await?;
        self.session.revision = result["protocolVersion"].as_str().map(str::to_owned);
        let mut notice = self.carrying(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        let (head, _) = self.link.open_other(&mut notice).await?;
        // The deletion is made from this request. It needs the cookies of the handshake, and follows no redirect.
        if let Some(url) = Url::parse(&head.url).ok().filter(|url| url.origin() == notice.url.origin()) {
            notice.url = url;
        }
        *self.link.request = notice;
        Ok(())
    }

    async fn discovers_stateless_server(&mut self) -> bool {
        let refused = self.link.request.clone();
        let answer = self.request("server/discover", &json!({}), &[]).await;
        *self.link.request = refused;
        answer.is_ok()
    }

    pub(super) fn is_stateless(&self) -> bool {
        self.session.revision.as_deref() == Some(STATELESS_REVISION)
    }

    pub(super) async fn request(&mut self, method: &str, params: &Value, headers: &[(String, String)]) -> Answer {
        // The stateless revision cannot resume a stream. It has the request made again instead, under a new id.
        let mut may_repeat = self.is_stateless();
        loop {
            let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
            let mut request = self.asking(id, method, params.clone(), headers.to_vec());
            let (started, opened) = (Instant::now(), self.link.open_other(&mut request).await);
            *self.link.request = request;
            let (head, live) = opened?;
            if method == "initialize" {
                // The stream of this very reply may have to be resumed in the session.
                self.session.id = head.header("mcp-session-id");
            }
            let Some(live) = live.filter(|_| head.is_event_stream()) else {
                let reply = match head.value() {
                    batch @ Value::Array(_) => messages(batch).into_iter().find(|it| is_reply_to(id, it)),
                    single => Some(single),
                };
                return self.read_reply(id, method, head, reply.unwrap_or_default());
            };
            let reader = EventReader::new(&head, live).map_err(|it| it.at(self.link.place))?;
            match self.await_reply(id, reader, started).await? {
                Ending::Reply(reply) => return self.read_reply(id, method, head, reply),
                Ending::Lost(problem) if may_repeat => {
                    may_repeat = false;
                    let message = format!("`{method}` was sent again, because {}", problem.message);
                    self.link.wire.warnings.push(Problem { message, ..problem }.with_severity(Severity::Warning));
                }
                Ending::Lost(problem) => return Err(problem.into()),
            }
        }
    }

    fn read_reply(&self, id: u64, method: &str, head: Response, mut reply: Value) -> Answer {
        if head.status >= 300 || !reply["error"].is_null() {
            return Err(Error::Refused(Box::new(head), reply["error"].clone()));
        }
        if !reply["result"].is_object() || reply["id"] != id {
            let message = format!("{} did not answer `{method}` in JSON-RPC", address(&self.plain.url));
            return Err(self.failed(message, "check that the URL is the server's Streamable HTTP endpoint").into());
        }
        Ok((head, reply["result"].take()))
    }

    /// Sends a message that gets no answer.
    pub(super) async fn tell(&mut self, message: &Value) -> Result<(), Problem> {
        let mut request = self.carrying(message);
        self.link.open_other(&mut request).await.map(drop)
    }

    fn asking(&self, id: u64, method: &str, mut params: Value, mut headers: Headers) -> Request {
        params["_meta"] = json!({ "progressToken": id });
        if self.is_stateless() {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = STATELESS_REVISION.into();
            params["_meta"]["io.modelcontextprotocol/clientInfo"] = client_info();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
            headers.extend(routing::standard_headers(method, &params));
        }
        let mut request = self.carrying(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        for (name, value) in headers {
            request.set_header(&name, value);
        }
        request
    }

    fn carrying(&self, message: &Value) -> Request {
        let mut request =
            self.in_session(Request { payload: Payload::text(message.to_string()), ..self.plain.clone() });
        request.set_header("Content-Length", request.payload.length().to_string());
        request
    }

    /// A request that resumes a stream or ends the session.
    pub(super) fn without_message(&self, method: Method) -> Request {
        self.in_session(without_body(self.plain.clone(), method))
    }

    /// The `DELETE` that ends the session. It has the credentials and cookies of the last request, so it can be sent
    /// when the run is long over.
    pub(super) fn deletion(&self) -> Request {
        self.in_session(without_body(self.link.request.clone(), Method::DELETE))
    }

    fn in_session(&self, mut request: Request) -> Request {
        request.options.timeout = Some(self.patience());
        if let Some(id) = &self.session.id {
            request.set_header("Mcp-Session-Id", id);
        }
        if let Some(revision) = &self.session.revision {
            request.set_header("Mcp-Protocol-Version", revision);
        }
        request
    }

    pub(super) fn patience(&self) -> Duration {
        self.plain.options.timeout.or(self.link.wire.context.timeout).unwrap_or(DEFAULT_TIMEOUT)
    }

    pub(super) fn failed(&self, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Failure::new(message, help).at(self.link.place)
    }
}

fn without_body(request: Request, method: Method) -> Request {
    let mut request = Request { method, payload: Payload::default(), ..request };
    request.remove_header("Content-Type");
    request.remove_header("Content-Length");
    request
}
