//! The `graphql-transport-ws` protocol. Each result is an event.

use super::error_in;
use crate::failure::Failure;
use crate::protocols::Link;
use crate::protocols::events::Events;
use crate::protocols::websocket::{self, Socket};
use futures_util::SinkExt;
use serde_json::{Map, Value, json};
use tokio_tungstenite::tungstenite::Message;
use voiden_ls_format::Problem;
use voiden_ls_model::response::ServerError;
use voiden_ls_model::{Request, Response};

const SUBPROTOCOL: &str = "graphql-transport-ws";
const ID: &str = "1";
/// The starts of the names of headers that belong to the handshake alone.
const HANDSHAKE_HEADERS: [&str; 4] = ["connection", "upgrade", "sec-websocket-", "accept-encoding"];

pub(super) fn shape(request: &mut Request, operation: String) {
    websocket::ask_for_upgrade(request, vec![operation]);
    request.set_header("Sec-WebSocket-Protocol", SUBPROTOCOL);
    // The first message holds the credentials, which a redirect could take to another host.
    request.options.stop_at_redirect = true;
}

pub(super) async fn perform(mut link: Link<'_>) -> Result<Response, Problem> {
    let (mut head, socket) = websocket::connect(&mut link).await?;
    let Some(mut socket) = socket else { return Ok(head) };
    let mut events = Events::start(&link, &head);
    let mut members = Map::new();
    let mut is_subscribed = false;
    // Browsers cannot set headers on a handshake, so most servers look for them here.
    let mut to_send = Some(json!({ "type": "connection_init", "payload": own_headers(link.request) }).to_string());

    while let Some(frame) = events.wait_for(send_and_receive(&mut socket, to_send.take())).await {
        let mut message: Value = match frame {
            Message::Text(text) => serde_json::from_str(&text).ok().filter(Value::is_object).unwrap_or(json!({})),
            Message::Close(frame) => {
                let message = websocket::abnormal(frame.as_ref())
                    .unwrap_or_else(|| "the server closed the WebSocket before the subscription's end".to_owned());
                let close = frame.map(|it| json!({ "code": u16::from(it.code), "reason": it.reason.as_str() }));
                members.insert("close".to_owned(), close.unwrap_or_default());
                head.server_error = Some(ServerError { message, fields: &["close"] });
                events.end_by_server();
                break;
            }
            _ => continue,
        };
        let payload = message["payload"].take();
        match message["type"].as_str().unwrap_or_default() {
            "connection_ack" if !is_subscribed => {
                let operation = &link.request.payload.messages[0];
                to_send = Some(format!("{{\"id\":\"{ID}\",\"type\":\"subscribe\",\"payload\":{operation}}}"));
                is_subscribed = true;
            }
            "ping" => to_send = Some(json!({ "type": "pong" }).to_string()),
            "pong" => {}
            "next" if payload.is_object() => {
                head.server_error = head.server_error.or_else(|| error_in(&payload["errors"]));
                events.add(&payload.to_string(), &link);
            }
            "error" if error_in(&payload).is_some() => {
                head.server_error = error_in(&payload);
                members.insert("errors".to_owned(), payload);
                events.end_by_server();
            }
            "complete" => events.end_by_server(),
            _ => events.fail(wrong_protocol("sent a message that is not of")),
        }
    }
    if !is_subscribed && !events.is_ended_by_server() {
        events.fail(wrong_protocol("did not acknowledge the connection by"));
    }
    let unsubscribe = Message::text(json!({ "id": ID, "type": "complete" }).to_string());
    let last_words = (is_subscribed && !events.is_ended_by_server()).then_some(unsubscribe);
    let response = events.finish(head, members, &mut link);
    websocket::close(socket, last_words).await;
    Ok(response)
}

async fn send_and_receive(socket: &mut Socket, text: Option<String>) -> Result<Option<Message>, Failure> {
    if let Some(text) = text {
        socket.send(Message::text(text)).await.map_err(|error| websocket::broken(&error))?;
    }
    websocket::receive(socket).await
}

fn own_headers(request: &Request) -> Value {
    let is_own = |name: &str| !HANDSHAKE_HEADERS.iter().any(|start| name.to_ascii_lowercase().starts_with(start));
    request.headers.iter().filter(|(name, _)| is_own(name)).cloned().collect()
}

fn wrong_protocol(what: &str) -> Failure {
    let help = "the older `subscriptions-transport-ws` is not supported";
    Failure::new(format!("the server {what} the protocol `{SUBPROTOCOL}`"), help)
}
