//! WebSocket: each body block is a frame, and each frame that comes back is an event.

use super::events::{Events, MAX_EVENT, oversized};
use super::{Link, Shaping};
use crate::failure::{Failure, address};
use crate::http::Upgraded;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::{SinkExt, Stream, StreamExt};
use http::Method;
use serde_json::{Map, json};
use std::time::{Duration, Instant};
use tokio::time::{timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use voiden_ls_format::Problem;
use voiden_ls_model::options::HttpVersion;
use voiden_ls_model::place::place_for;
use voiden_ls_model::plan::Body;
use voiden_ls_model::plan::protocol::WebSocket;
use voiden_ls_model::request::payload::Payload;
use voiden_ls_model::response::ServerError;
use voiden_ls_model::{Request, Response};

/// The time for the server's half of the closing handshake.
const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

pub(super) type Socket = WebSocketStream<Upgraded>;

pub(super) fn shape(socket: &WebSocket, request: &mut Request, shaping: &mut Shaping<'_, '_>) {
    let mut frames = Vec::from_iter(request.payload.summary.take());
    for frame in &socket.later_frames {
        if let Body::Text { text, content_type } = frame {
            // The builder has reported the references that have no value.
            frames.push(shaping.interpolator.fill(text, place_for(content_type), &mut Vec::new()));
        }
    }
    ask_for_upgrade(request, frames);
}

pub(super) fn ask_for_upgrade(request: &mut Request, frames: Vec<String>) {
    request.method = Method::GET;
    request.payload = Payload::later(frames);
    request.options.http_version = HttpVersion::Http1;
    for name in ["content-type", "content-length"] {
        request.remove_header(name);
    }
    request.set_header("Connection", "Upgrade");
    request.set_header("Upgrade", "websocket");
    request.set_header("Sec-WebSocket-Version", "13");
}

/// Makes the handshake. There is no socket if the server refuses, and the response then says how.
pub(super) async fn connect(link: &mut Link<'_>) -> Result<(Response, Option<Socket>), Problem> {
    let key = generate_key();
    link.request.set_header("Sec-WebSocket-Key", &key);
    let (server, started) = (address(&link.request.url), Instant::now());
    let no_socket = |reason: String| Failure::new(format!("{server} {reason}"), "check that the URL is a WebSocket's");
    let (head, live) = match link.open().await? {
        (head, Some(live)) if head.status == 101 => (head, live),
        (head, live) => {
            if head.status < 400 {
                link.fail(no_socket(format!("answered {} and opened no WebSocket", head.status)));
            }
            let Some(live) = live.filter(|_| !head.is_event_stream()) else { return Ok((head, None)) };
            let refusal = link.wire.finish(link.request, head, live, started).await;
            return Ok((refusal.map_err(|it| it.at(link.place))?, None));
        }
    };
    if head.header("sec-websocket-accept") != Some(derive_accept_key(key.as_bytes())) {
        return Err(no_socket("answered with a wrong `Sec-WebSocket-Accept`".to_owned()).at(link.place));
    }
    let connection = live.upgrade().await.map_err(|it| it.at(link.place))?;
    let config = WebSocketConfig::default().max_message_size(Some(MAX_EVENT)).max_frame_size(Some(MAX_EVENT));
    Ok((head, Some(Socket::from_raw_socket(connection, Role::Client, Some(config)).await)))
}

pub(super) fn broken(error: &Error) -> Failure {
    match error {
        Error::Capacity(_) => oversized(),
        _ => Failure::new(format!("the WebSocket broke off: {error}"), "check the server's log"),
    }
}

/// The library answers pings itself.
pub(super) async fn receive(
    socket: &mut (impl Stream<Item = Result<Message, Error>> + Unpin),
) -> Result<Option<Message>, Failure> {
    socket.next().await.transpose().map_err(|error| broken(&error))
}

/// What to say of a close frame that is no orderly end.
pub(super) fn abnormal(frame: Option<&CloseFrame>) -> Option<String> {
    let CloseFrame { code, reason } = frame.filter(|it| !matches!(it.code, CloseCode::Normal | CloseCode::Away))?;
    Some(format!("the server closed the WebSocket with code {code} {reason}").trim_end().to_owned())
}

/// The result stands whether or not the server answers.
pub(super) async fn close(mut socket: Socket, last_words: Option<Message>) {
    let farewell = Message::Close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() }));
    let handshake = async {
        for message in last_words.into_iter().chain([farewell]) {
            // It fails if the server has closed first, and reading on then sends our answer.
            let _ = socket.send(message).await;
        }
        while let Some(Ok(message)) = socket.next().await
            && !message.is_close()
        {}
    };
    let _ = timeout(TIME_TO_CLOSE, handshake).await;
}

pub(super) async fn perform(mut link: Link<'_>) -> Result<Response, Problem> {
    let (mut head, socket) = connect(&mut link).await?;
    let Some(socket) = socket else { return Ok(head) };
    let Request { payload, options, url, .. } = &*link.request;
    let mut members = Map::from_iter([("connected".to_owned(), true.into())]);
    if payload.messages.is_empty() && options.max_events.is_none() && options.duration.is_none() {
        close(socket, None).await;
        let url = url.as_str().replacen("http", "ws", 1);
        let protocol = url.split(':').next();
        let report = json!({ "connected": true, "protocol": protocol, "url": url, "durationMs": head.milliseconds() });
        head.set_text(report.to_string());
        return Ok(head);
    }

    let mut events = Events::start(&link, &head);
    let (mut outgoing, mut incoming) = socket.split();
    // Side by side, or two peers with much to say would wait for each other.
    let sending = timeout_at(events.deadline, async {
        for frame in &payload.messages {
            outgoing.send(Message::text(frame)).await?;
        }
        Ok::<_, Error>(())
    });
    let receiving = async {
        while let Some(message) = events.wait_for(receive(&mut incoming)).await {
            match message {
                Message::Text(text) => events.add_data(&text, &[], &link),
                Message::Binary(bytes) => {
                    events.add(&json!({ "data": STANDARD.encode(bytes), "binary": true }).to_string(), &link);
                }
                Message::Close(frame) => {
                    events.end_by_server();
                    return frame;
                }
                _ => {}
            }
        }
        None
    };
    let (sent, close_frame) = tokio::join!(sending, receiving);
    if !matches!(sent, Ok(Ok(()))) && abnormal(close_frame.as_ref()).is_none() {
        events.fail(Failure::new("the stream ended before every frame was sent", "check the server's log"));
    }
    if let Some(CloseFrame { code, reason }) = &close_frame {
        members.insert("close".to_owned(), json!({ "code": u16::from(*code), "reason": reason.as_str() }));
    }
    head.server_error = abnormal(close_frame.as_ref()).map(|message| ServerError { message, fields: &["close"] });
    let response = events.finish(head, members, &mut link);
    close(incoming.reunite(outgoing).expect("they are halves of one socket"), None).await;
    Ok(response)
}
