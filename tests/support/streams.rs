//! Loopback servers that keep their connection open.

use super::void::block;
use super::{Api, Received, Reply};
use base64::prelude::*;
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use serde_json::json;
use std::io::{self, BufReader, Write};
use std::net::TcpStream;
use tungstenite::protocol::Role;

pub(crate) type Socket = tungstenite::WebSocket<TcpStream>;

/// Reads one request, and leaves the whole response to `respond`.
pub(crate) fn raw(respond: impl Fn(&Received, TcpStream) -> io::Result<()> + Clone + Send + 'static) -> Api {
    Api::speaking(
        "127.0.0.1:0",
        |_| Reply::status(200),
        move |stream, note| {
            if let Ok(Some(request)) = Received::read(&mut BufReader::new(&stream)) {
                note(&request);
                // The client hangs up when it has enough.
                let _ = respond(&request, stream);
            }
        },
    )
}

/// The stream ends when `write` returns.
pub(crate) fn event_stream(write: fn(&mut TcpStream) -> io::Result<()>) -> Api {
    raw(move |_, mut stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n")?;
        write(&mut stream)
    })
}

pub(crate) fn websocket_server(talk: fn(&mut Socket) -> tungstenite::Result<()>) -> Api {
    raw(move |request, mut stream| {
        let key = format!("{}258EAFA5-E914-47DA-95CA-C5AB0DC85B11", request.header("sec-websocket-key").unwrap());
        let proof = BASE64_STANDARD.encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, key.as_bytes()));
        let headers = format!("Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: {proof}");
        stream.write_all(format!("HTTP/1.1 101 Switching Protocols\r\n{headers}\r\n\r\n").as_bytes())?;
        talk(&mut Socket::from_raw_socket(stream, Role::Server, None)).map_err(io::Error::other)
    })
}

pub(crate) fn echo_frames(socket: &mut Socket) -> tungstenite::Result<()> {
    loop {
        let message = socket.read()?;
        if message.is_text() {
            socket.send(message)?;
        }
    }
}

/// A `socket-request` to the server.
pub(crate) fn socket_to(api: &Api) -> String {
    let url = format!("ws://{}/", api.address);
    let children = json!([{ "type": "smethod", "content": "WS" }, { "type": "surl", "content": url }]);
    block(&format!("type: socket-request\nattrs: {{ uid: r }}\ncontent: {children}"))
}
