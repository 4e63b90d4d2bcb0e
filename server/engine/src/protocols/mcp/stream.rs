//! Waits for the reply to a request in an event stream, which the server may close and go on with later.

use super::client::{Client, METHOD_NOT_FOUND};
use super::sessions::COURTESY_TIMEOUT;
use crate::failure::address;
use crate::protocols::events::deadline_after;
use crate::protocols::sse::EventReader;
use http::Method;
use serde_json::{Value, json};
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use voiden_ls_format::Problem;
use voiden_ls_model::json_text;

/// The time for a call, however much progress the server reports.
const DEFAULT_DURATION: Duration = Duration::from_secs(600);
/// The pause before a stream is resumed, unless the server names another.
const DEFAULT_PAUSE: Duration = Duration::from_secs(1);
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);

/// How the stream of a response has ended.
pub(super) enum Ending {
    Reply(Value),
    /// The stream has ended before the reply, and cannot be resumed.
    Lost(Problem),
}

/// A stream that may span several connections.
struct Stream {
    reader: EventReader,
    last_event_id: Option<String>,
    pause: Duration,
}

impl Client<'_, '_> {
    pub(super) async fn await_reply(
        &mut self,
        id: u64,
        reader: EventReader,
        started: Instant,
    ) -> Result<Ending, Problem> {
        let (patience, duration) = (self.patience(), self.plain.options.duration.unwrap_or(DEFAULT_DURATION));
        let (mut deadline, last_deadline) = (deadline_after(patience) - started.elapsed(), deadline_after(duration));
        let mut stream = Stream { reader, last_event_id: None, pause: DEFAULT_PAUSE };
        while Instant::now() < deadline.min(last_deadline)
            && let Ok(data) = timeout_at(deadline.min(last_deadline), self.next_data(&mut stream)).await
        {
            let data = match data {
                Ok(data) => json_text::without_lone_surrogates(&data),
                Err(problem) if stream.reader.has_ended => return Ok(Ending::Lost(problem)),
                Err(problem) => return Err(problem),
            };
            for message in messages(serde_json::from_str(&data).unwrap_or_default()) {
                if is_reply_to(id, &message) {
                    return Ok(Ending::Reply(message));
                }
                match (message["method"].as_str(), message.get("id")) {
                    (Some("notifications/progress"), _) => {
                        deadline = deadline_after(patience);
                        let text = json_text::plain(message["params"].get("message").unwrap_or(&message["params"]));
                        self.link.wire.show_progress("progress", &|| self.link.wire.secrets.mask().text(&text));
                    }
                    (Some("ping"), Some(id)) => self.tell(&json!({ "jsonrpc": "2.0", "id": id, "result": {} })).await?,
                    (Some(_), Some(id)) => {
                        let error = json!({ "code": METHOD_NOT_FOUND, "message": "this client has no capabilities" });
                        self.tell(&json!({ "jsonrpc": "2.0", "id": id, "error": error })).await?;
                    }
                    _ => {}
                }
            }
        }
        // In the stateless revision, closing the stream is what cancels the call.
        if !self.is_stateless() {
            let cancellation =
                json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } });
            // The call has failed whether or not the server hears of it.
            let _ = timeout(COURTESY_TIMEOUT, self.tell(&cancellation)).await;
        }
        let (lack, option) = if deadline < last_deadline {
            (format!("neither a result nor progress within {patience:?}"), "timeout")
        } else {
            (format!("no result within {duration:?}"), "duration")
        };
        let help = format!("allow more time with a `{option}` row in an `options-table`");
        Err(self.failed(format!("timed out: {} gave {lack}", address(&self.plain.url)), help))
    }

    /// The data of the next event, from a new connection if need be.
    async fn next_data(&mut self, stream: &mut Stream) -> Result<String, Problem> {
        loop {
            let problem = match stream.reader.next().await {
                Ok(Some(event)) => return Ok(event.data),
                Ok(None) => self.failed("the server ended the stream before it answered", "check the server's log"),
                Err(failure) if stream.reader.has_ended => failure.at(self.link.place),
                Err(failure) => return Err(failure.at(self.link.place)),
            };
            stream.pause = stream.reader.retry.unwrap_or(stream.pause);
            stream.last_event_id = stream.reader.last_event_id.take().or(stream.last_event_id.take());
            match &stream.last_event_id {
                Some(id) if !self.is_stateless() => {
                    sleep(stream.pause.max(SHORTEST_PAUSE)).await;
                    stream.reader = self.resume(id).await?;
                }
                _ => return Err(problem),
            }
        }
    }

    async fn resume(&mut self, last_event_id: &str) -> Result<EventReader, Problem> {
        let mut request = self.without_message(Method::GET);
        request.set_header("Accept", "text/event-stream");
        request.set_header("Last-Event-ID", last_event_id);
        match self.link.open_other(&mut request).await? {
            (head, Some(live)) if head.is_event_stream() => {
                EventReader::new(&head, live).map_err(|it| it.at(self.link.place))
            }
            (head, _) => {
                let message = format!(
                    "the server ended the stream before it answered, and did not resume it (status {})",
                    head.status
                );
                Err(self.failed(message, "check the server's log; the call may have taken effect"))
            }
        }
    }
}

/// Revision 2025-03-26 lets a server send several messages as a list.
pub(super) fn messages(sent: Value) -> Vec<Value> {
    match sent {
        Value::Array(batch) => batch,
        single => vec![single],
    }
}

/// An error has no id if the server could not read the request.
pub(super) fn is_reply_to(id: u64, message: &Value) -> bool {
    message["method"].is_null() && (message["id"] == id || (message["id"].is_null() && !message["error"].is_null()))
}
