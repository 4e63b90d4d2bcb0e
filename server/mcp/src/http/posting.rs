//! Hands the body of a `POST` to `rmcp`, and a batch message by message.

use super::{HttpServer, MAX_BODY_BYTES, SESSION_HEADER, refusal};
use crate::messages::{self, Sent};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::request::Parts;
use http::{Request, StatusCode};
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::Incoming;
use rmcp::model::ErrorCode;
use serde_json::{Value, json};
use voiden_ls_access::{HttpReply, json_reply};

/// How many messages of a batch are worked on at a time.
const BATCH_WIDTH: usize = 32;

impl HttpServer {
    pub(super) async fn post(&self, request: Request<Incoming>) -> HttpReply {
        let (head, body) = request.into_parts();
        let body = match Limited::new(body, MAX_BODY_BYTES).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => {
                return refusal(StatusCode::PAYLOAD_TOO_LARGE, "the body is larger than 4 MiB");
            }
            Err(_) => return refusal(StatusCode::BAD_REQUEST, "the body broke off"),
        };
        match Sent::read(body) {
            Sent::One(message) => self.service.handle(Request::from_parts(head, Full::new(message))).await,
            Sent::Batch(batch) if head.headers.contains_key(SESSION_HEADER) => self.answer_batch(&head, &batch).await,
            Sent::Batch(_) => {
                refusal(StatusCode::BAD_REQUEST, "a batch needs a session; send `initialize` alone first")
            }
        }
    }

    async fn answer_batch(&self, head: &Parts, batch: &[Value]) -> HttpReply {
        let work = Vec::from_iter(batch.iter().map(|message| self.answer_member(head, message)));
        let mut answers: Vec<(StatusCode, Bytes)> = stream::iter(work).buffered(BATCH_WIDTH).collect().await;
        // Then the error is most likely in the headers or the session.
        if answers.iter().all(|(status, _)| !status.is_success()) {
            let (status, body) = answers.swap_remove(0);
            return refusal(status, body);
        }
        let mut replies = Vec::new();
        for (message, (status, body)) in batch.iter().zip(answers) {
            let body = String::from_utf8_lossy(&body);
            if status.is_success() {
                let lines = body.lines().map(|line| line.strip_prefix("data:").unwrap_or(line));
                if let Some(reply) = lines.filter_map(|data| serde_json::from_str(data).ok()).find(messages::is_reply) {
                    replies.push(reply);
                }
            } else {
                let error = json!({ "code": ErrorCode::INVALID_REQUEST, "message": body });
                replies.push(json!({ "jsonrpc": "2.0", "id": messages::request_id(message), "error": error }));
            }
        }
        if replies.is_empty() { refusal(StatusCode::ACCEPTED, "") } else { json_reply(StatusCode::OK, &replies.into()) }
    }

    async fn answer_member(&self, head: &Parts, message: &Value) -> (StatusCode, Bytes) {
        let reply = self.service.handle(Request::from_parts(head.clone(), Full::new(messages::line(message)))).await;
        let status = reply.status();
        let Ok(body) = reply.into_body().collect().await;
        (status, body.to_bytes())
    }
}
