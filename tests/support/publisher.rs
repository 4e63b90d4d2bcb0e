//! `tool` blocks, and `publish --http` with a client that shows statuses and headers.

use super::{PATIENCE, Sandbox, eventually, void};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

/// `attrs` is the inside of a YAML flow map, and so is each row.
pub(crate) fn tool(attrs: &str, params: &[&str], verifies: &[&str]) -> String {
    let child = |kind: &str, rows: &[&str]| {
        let rows: Vec<String> = rows.iter().map(|row| format!("{{ {row} }}")).collect();
        format!("\n  - type: {kind}\n    attrs:\n      rows: [{}]", rows.join(", "))
    };
    let content = child("toolparams", params) + &child("toolverifies", verifies);
    void::block(&format!("type: tool\nattrs: {{ {attrs} }}\ncontent:{content}"))
}

pub(crate) struct Publisher {
    pub(crate) child: Child,
    pub(crate) address: String,
    log: Arc<Mutex<String>>,
}

pub(crate) struct Page {
    pub(crate) status: u16,
    pub(crate) text: String,
}

impl Publisher {
    pub(crate) fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        Self::of(&mut Self::command(sandbox, flags))
    }

    pub(crate) fn command(sandbox: &Sandbox, flags: &[&str]) -> Command {
        let mut command = sandbox.command(&[&["publish", "--http"], flags].concat());
        command.env("VOIDEN_PUBLISH_PORT", "0");
        command
    }

    pub(crate) fn of(command: &mut Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (lines, log) = (BufReader::new(child.stderr.take().unwrap()).lines(), Arc::<Mutex<String>>::default());
        let written = Arc::clone(&log);
        std::thread::spawn(move || lines.map_while(Result::ok).for_each(|line| *written.lock() += &(line + "\n")));
        let mut publisher = Self { child, address: String::new(), log };
        publisher.address = publisher.logged(" at http://").trim_end_matches("/mcp").to_owned();
        publisher
    }

    pub(crate) fn log(&self) -> String {
        self.log.lock().clone()
    }

    /// Waits for a line with this text, and gives the rest of it.
    #[track_caller]
    pub(crate) fn logged(&self, text: &str) -> String {
        eventually(text, || self.log().lines().find_map(|line| Some(line.split_once(text)?.1.to_owned())))
    }

    /// By HTTP/1.0, where the body is not in chunks. `line` is the method and the target.
    pub(crate) fn send(&self, line: &str, headers: &[(&str, &str)], body: &str) -> Page {
        let mut lines: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        lines.extend((!lines.contains("Host: ")).then(|| format!("Host: {}\r\n", self.address)));
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let request = format!("{line} HTTP/1.0\r\n{lines}Content-Length: {}\r\n\r\n{body}", body.len());
        // A server that refuses may close before all is sent or read.
        let mut text = String::new();
        let _ = (stream.write_all(request.as_bytes()), stream.read_to_string(&mut text));
        Page { status: text.split(' ').nth(1).expect("a status line").parse().unwrap(), text }
    }

    pub(crate) fn ask(&self, headers: &[(&str, &str)], method: &str, params: &Value) -> Page {
        let usual = [("Accept", "application/json, text/event-stream"), ("Content-Type", "application/json")];
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        self.send("POST /mcp", &[&usual, headers].concat(), &message.to_string())
    }

    pub(crate) fn initialize(&self, headers: &[(&str, &str)]) -> Page {
        let client = json!({ "name": "test", "version": "1" });
        self.ask(
            headers,
            "initialize",
            &json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        )
    }

    /// The status of a handshake with this token.
    pub(crate) fn admits(&self, token: &str) -> u16 {
        self.initialize(&[("Authorization", &format!("Bearer {token}"))]).status
    }

    pub(crate) fn session(&self) -> String {
        self.initialize(&[]).header("mcp-session-id")
    }

    pub(crate) fn call(&self, session: &str, name: &str, arguments: &Value) -> Value {
        let params = json!({ "name": name, "arguments": arguments });
        self.ask(&[("Mcp-Session-Id", session)], "tools/call", &params).json()["result"].take()
    }

    #[track_caller]
    pub(crate) fn health_when(&self, status: &str) -> Page {
        eventually(status, || Some(self.send("GET /health", &[], "")).filter(|it| it.json()["status"] == status))
    }
}

impl Drop for Publisher {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Page {
    pub(crate) fn header(&self, name: &str) -> String {
        self.text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default().to_owned()
    }

    /// The body, or the last event in it.
    pub(crate) fn json(&self) -> Value {
        let mut lines = self.text.lines().rev();
        lines.find_map(|line| serde_json::from_str(line.trim_start_matches("data: ")).ok()).unwrap_or_default()
    }
}
