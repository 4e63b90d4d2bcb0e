//! JSON-RPC over MCP's Streamable HTTP transport.

use crate::http::{Failure, address};
use crate::payload::Payload;
use crate::protocols::Link;
use crate::protocols::events::deadline_after;
use crate::protocols::sse::Reader;
use crate::request::Request;
use crate::{Response, json_text};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use tokio::time::{Instant, timeout, timeout_at};
use voiden_ls_format::Problem;

const REVISION: &str = "2025-11-25";
/// It has no `initialize`. It is spoken to servers that refuse that.
const STATELESS_REVISION: &str = "2026-07-28";
const METHOD_NOT_FOUND: i64 = -32601;
const UNSUPPORTED_REVISION: i64 = -32022;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// However much progress the server reports.
const DEFAULT_DURATION: Duration = Duration::from_secs(600);
const TIME_TO_CANCEL: Duration = Duration::from_secs(1);

/// Runs share sessions, so ids have to differ between them.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

#[derive(Clone, Default)]
pub(super) struct Session {
    pub(super) id: Option<String>,
    revision: Option<String>,
}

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
    pub(super) async fn initialize(&mut self) -> Result<(), Error> {
        self.session = Session::default();
        let params = json!({ "protocolVersion": REVISION, "capabilities": {}, "clientInfo": client_info() });
        match self.request("initialize", params).await {
            Ok((head, result)) => {
                let revision = result["protocolVersion"].as_str().map(str::to_owned);
                self.session = Session { id: head.header("mcp-session-id"), revision };
                Ok(self.tell(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).await?)
            }
            Err(Error::Refused(_, error))
                if error["code"] == METHOD_NOT_FOUND || error["code"] == UNSUPPORTED_REVISION =>
            {
                self.session.revision = Some(STATELESS_REVISION.to_owned());
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    /// The head of the response, and the result.
    pub(super) async fn request(&mut self, method: &str, mut params: Value) -> Result<(Response, Value), Error> {
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        params["_meta"] = json!({ "progressToken": id });
        let mut routing = Vec::new();
        if self.session.revision.as_deref() == Some(STATELESS_REVISION) {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = STATELESS_REVISION.into();
            params["_meta"]["io.modelcontextprotocol/clientInfo"] = client_info();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
            routing.push(("Mcp-Method".to_owned(), method.to_owned()));
            let name = params["name"].as_str().or(params["uri"].as_str());
            routing.extend(name.map(|name| ("Mcp-Name".to_owned(), header_safe(name))));
        }
        let mut request = self.carrying(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        request.headers.append(&mut routing);
        let (started, opened) = (Instant::now(), self.link.open_other(&mut request).await);
        self.link.request.clone_from(&request);

        let (head, live) = opened?;
        let mut reply = match live.filter(|_| head.is_event_stream()) {
            Some(live) => {
                let reader = Reader::new(&head, live).map_err(|it| it.at(self.link.place))?;
                self.await_reply(id, reader, started).await?
            }
            None => Some(head.value().clone()).filter(Value::is_object).unwrap_or_default(),
        };
        if head.status >= 300 || !reply["error"].is_null() {
            return Err(Error::Refused(Box::new(head), reply["error"].take()));
        }
        if !reply["result"].is_object() || reply["id"] != id {
            let message = format!("{} did not answer `{method}` in JSON-RPC", address(&request.url));
            return Err(self.failed(message, "check that the URL is the server's Streamable HTTP endpoint").into());
        }
        Ok((head, reply["result"].take()))
    }

    async fn await_reply(&mut self, id: u64, mut reader: Reader, started: Instant) -> Result<Value, Problem> {
        let (patience, duration) = (self.patience(), self.plain.options.duration.unwrap_or(DEFAULT_DURATION));
        let (mut deadline, last_deadline) = (deadline_after(patience) - started.elapsed(), deadline_after(duration));
        while Instant::now() < deadline.min(last_deadline)
            && let Ok(event) = timeout_at(deadline.min(last_deadline), reader.next()).await
        {
            let Some(event) = event.map_err(|it| it.at(self.link.place))? else {
                return Err(self.failed("the server ended the stream before it answered", "check the server's log"));
            };
            let message: Value = serde_json::from_str(&event.data).unwrap_or_default();
            match (message["method"].as_str(), message.get("id")) {
                (None, Some(answered)) if *answered == id => return Ok(message),
                (Some("notifications/progress"), _) => {
                    deadline = deadline_after(patience);
                    let params = &message["params"];
                    self.link
                        .wire
                        .show_progress("progress", &json_text::plain(params.get("message").unwrap_or(params)));
                }
                (Some("ping"), Some(id)) => self.tell(&json!({ "jsonrpc": "2.0", "id": id, "result": {} })).await?,
                (Some(_), Some(id)) => {
                    let error = json!({ "code": METHOD_NOT_FOUND, "message": "this client has no capabilities" });
                    self.tell(&json!({ "jsonrpc": "2.0", "id": id, "error": error })).await?;
                }
                _ => {}
            }
        }
        let cancellation =
            json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } });
        // The call has failed whether or not the server hears of it.
        let _ = timeout(TIME_TO_CANCEL, self.tell(&cancellation)).await;
        let (lack, option) = match deadline < last_deadline {
            true => (format!("neither a result nor progress within {patience:?}"), "timeout"),
            false => (format!("no result within {duration:?}"), "duration"),
        };
        let help = format!("allow more time with a `{option}` row in an `options-table`");
        Err(self.failed(format!("timed out: {} gave {lack}", address(&self.plain.url)), help))
    }

    /// Sends a message that gets no answer.
    async fn tell(&mut self, message: &Value) -> Result<(), Problem> {
        let mut request = self.carrying(message);
        self.link.open_other(&mut request).await.map(drop)
    }

    fn carrying(&self, message: &Value) -> Request {
        let mut request = Request { payload: Payload::text(message.to_string()), ..self.plain.clone() };
        request.options.timeout = Some(self.patience());
        request.set_header("Content-Length", request.payload.length().to_string());
        self.session.id.iter().for_each(|id| request.set_header("Mcp-Session-Id", id));
        self.session.revision.iter().for_each(|revision| request.set_header("Mcp-Protocol-Version", revision));
        request
    }

    fn patience(&self) -> Duration {
        self.plain.options.timeout.or(self.link.wire.context.timeout).unwrap_or(DEFAULT_TIMEOUT)
    }

    pub(super) fn failed(&self, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Failure::new(message, help).at(self.link.place)
    }
}

fn header_safe(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic()) && !text.starts_with("=?");
    if is_plain { text.to_owned() } else { format!("=?base64?{}?=", STANDARD.encode(text)) }
}
