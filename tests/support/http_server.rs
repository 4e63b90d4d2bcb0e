//! `mcp serve --http`, and a client that shows the statuses which an SDK hides.

use super::{PATIENCE, Sandbox};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

pub(crate) struct HttpServer {
    child: Child,
    pub(crate) address: String,
}

pub(crate) struct HttpReply {
    pub(crate) status: u16,
    pub(crate) session_id: String,
    /// The last JSON-RPC message in the body.
    pub(crate) message: Value,
}

pub(crate) struct HttpSession<'a> {
    server: &'a HttpServer,
    pub(crate) id: String,
}

impl HttpServer {
    pub(crate) fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let arguments = [&["mcp", "serve", "--http", "--port", "0"], flags].concat();
        let mut child = sandbox.command(&arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: line.rsplit("http://").next().unwrap().trim_end_matches("/mcp").to_owned() }
    }

    /// By HTTP/1.0, where the body is not in chunks.
    pub(crate) fn send(&self, method: &str, headers: &[(&str, &str)], body: &str) -> HttpReply {
        let length = body.len().to_string();
        let usual = [
            ("Host", self.address.as_str()),
            ("Accept", "application/json, text/event-stream"),
            ("Content-Type", "application/json"),
            ("Content-Length", &length),
        ];
        let all = usual.iter().filter(|(name, _)| headers.iter().all(|(own, _)| own != name)).chain(headers);
        let lines: String = all.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // A server that refuses may close before all is sent or read.
        let mut text = String::new();
        let _ = stream.write_all(format!("{method} /mcp HTTP/1.0\r\n{lines}\r\n{body}").as_bytes());
        let _ = stream.read_to_string(&mut text);
        let last = |prefix| text.lines().rev().find_map(|line| line.strip_prefix(prefix)).unwrap_or_default();
        HttpReply {
            status: text.split(' ').nth(1).expect("a status line").parse().unwrap(),
            session_id: last("mcp-session-id: ").to_owned(),
            message: serde_json::from_str(last("data: ")).unwrap_or_default(),
        }
    }

    pub(crate) fn initialize(&self, headers: &[(&str, &str)]) -> HttpReply {
        let params = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
        self.send(
            "POST",
            headers,
            &json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params }).to_string(),
        )
    }

    pub(crate) fn session(&self) -> HttpSession<'_> {
        let session = HttpSession { server: self, id: self.initialize(&[]).session_id };
        session.post(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        session
    }
}

impl HttpSession<'_> {
    fn post(&self, message: &Value) -> Value {
        self.server.send("POST", &[("Mcp-Session-Id", &self.id)], &message.to_string()).message
    }

    /// The tool's answer, or its error text.
    pub(crate) fn call(&self, tool: &str, arguments: &Value) -> Value {
        let params = json!({ "name": tool, "arguments": arguments });
        let result =
            self.post(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }))["result"].take();
        result.get("structuredContent").unwrap_or(&result["content"][0]["text"]).clone()
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
