//! What a relay knows of an agent's MCP session: the calls in flight, and the messages that set the session up.

use serde_json::{Value, json};

const SELECT: &str = "select_environment";
const INTERNAL_ERROR: i32 = -32603;
const IN_FLIGHT: &str = "the hub ended during this call, which was not repeated and may or may not have taken effect; \
    check that before you call again";
const RESTARTED: &str = "The hub was restarted. Earlier runs and cookies are gone, and an editor's unsaved text counts \
    only once that editor has reconnected.";

#[derive(Default)]
pub(super) struct Conversation {
    in_flight: Vec<PendingCall>,
    lines_sent: u64,
    initialize: Option<Value>,
    /// The calls of `select_environment` that have succeeded, oldest first.
    selections: Vec<Value>,
    /// Why the new hub could not select an environment again. Nothing may run in another one unasked.
    lost_selection: Option<String>,
    owes_restart_notice: bool,
}

struct PendingCall {
    request: Value,
    /// The number of its line, if that was a batch.
    batch: Option<u64>,
}

impl Conversation {
    pub(super) fn note_sent(&mut self, sent: &Value) {
        self.lines_sent += 1;
        let batch = if sent.is_array() { Some(self.lines_sent) } else { None };
        for message in members(sent) {
            if is_request(message) {
                self.in_flight.push(PendingCall { request: message.clone(), batch });
            } else if message["method"] == "notifications/cancelled" {
                self.take_call(&message["params"]["requestId"]);
            }
        }
    }

    pub(super) fn note_unsent(&mut self, sent: &Value) {
        for message in members(sent) {
            if is_request(message) {
                self.take_call(&message["id"]);
            }
        }
    }

    /// Gives the line to pass on to the agent.
    pub(super) fn note_received(&mut self, line: Vec<u8>) -> Vec<u8> {
        let mut received: Value = serde_json::from_slice(&line).unwrap_or_default();
        for message in members(&received) {
            if message.get("method").is_none()
                && let Some(request) = self.take_call(&message["id"])
                && has_succeeded(message)
            {
                self.remember(request);
            }
        }
        if self.owes_restart_notice
            && let Some(Value::Array(content)) = received.pointer_mut("/result/content")
        {
            self.owes_restart_notice = false;
            content.push(json!({ "type": "text", "text": RESTARTED }));
            return line_of(&received);
        }
        line
    }

    /// Gives the replies, with those of a batch in one line.
    pub(super) fn fail_calls_in_flight(&mut self) -> Vec<u8> {
        let calls = std::mem::take(&mut self.in_flight);
        let mut lines = Vec::new();
        for group in calls.chunk_by(|a, b| a.batch.is_some() && a.batch == b.batch) {
            let errors: Value = group.iter().map(|call| error(&call.request, IN_FLIGHT)).collect();
            lines.extend(line_of(if group[0].batch.is_some() { &errors } else { &errors[0] }));
        }
        lines
    }

    /// Sets the session up in a new hub. It gives nothing if `exchange` does, which means that this hub has died too.
    pub(super) fn resume(&mut self, mut exchange: impl FnMut(&Value) -> Option<Value>) -> Option<()> {
        if let Some(initialize) = &self.initialize {
            exchange(initialize)?;
            exchange(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
        }
        self.lost_selection = None;
        for selection in &self.selections {
            let reply = exchange(selection)?;
            if !has_succeeded(&reply) {
                let reason = reply["result"]["content"][0]["text"].as_str().or(reply["error"]["message"].as_str());
                self.lost_selection = Some(reason.unwrap_or_default().to_owned());
            }
        }
        self.owes_restart_notice = true;
        Some(())
    }

    /// The reply to a line that must not reach the hub, since it could run in the wrong environment.
    pub(super) fn refusal(&self, sent: &Value) -> Option<Vec<u8>> {
        let reason = self.lost_selection.as_ref()?;
        let is_safe = |message| tool_of(message).is_none_or(|tool| tool == SELECT || tool == "list_environments");
        if members(sent).iter().all(is_safe) {
            return None;
        }
        let message = format!(
            "the hub was restarted, and your environment could not be selected again ({reason}); call {SELECT}"
        );
        let errors: Value = members(sent).iter().filter(|it| is_request(it)).map(|it| error(it, &message)).collect();
        let first = errors.get(0)?;
        Some(line_of(if sent.is_array() { &errors } else { first }))
    }

    fn take_call(&mut self, id: &Value) -> Option<Value> {
        let index = self.in_flight.iter().position(|call| call.request["id"] == *id)?;
        Some(self.in_flight.remove(index).request)
    }

    fn remember(&mut self, request: Value) {
        if request["method"] == "initialize" {
            self.initialize = Some(request);
        } else if tool_of(&request) == Some(SELECT) {
            // The file names the project, and each project has one selection.
            let file = |request: &Value| request["params"]["arguments"]["filePath"].clone();
            self.selections.retain(|earlier| file(earlier) != file(&request));
            self.selections.push(request);
            self.lost_selection = None;
        }
    }
}

pub(super) fn line_of(message: &Value) -> Vec<u8> {
    format!("{message}\n").into_bytes()
}

/// The messages of a batch, or the one message.
fn members(line: &Value) -> &[Value] {
    match line {
        Value::Array(batch) => batch,
        message => std::slice::from_ref(message),
    }
}

fn is_request(message: &Value) -> bool {
    message["method"].is_string() && !message["id"].is_null()
}

fn tool_of(message: &Value) -> Option<&str> {
    if message["method"] == "tools/call" { message["params"]["name"].as_str() } else { None }
}

fn has_succeeded(reply: &Value) -> bool {
    reply["result"].is_object() && reply["result"]["isError"] != true
}

fn error(request: &Value, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": request["id"], "error": { "code": INTERNAL_ERROR, "message": message } })
}
