//! JSON-RPC with a child process, in either framing.

use super::PATIENCE;
use serde_json::{Value, json};
use std::cell::Cell;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framing {
    Headers,
    Lines,
}

pub(crate) struct Peer {
    child: Child,
    input: Option<ChildStdin>,
    framing: Framing,
    incoming: Receiver<(Value, Instant)>,
    /// When the last byte of the latest message that was taken had come, before it was parsed.
    pub(crate) arrived_at: Cell<Instant>,
    last_id: u64,
}

impl Peer {
    pub(crate) fn start(mut command: Command, framing: Framing) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output, framing)).try_for_each(|it| sender.send(it))
        });
        Self { input: child.stdin.take(), child, framing, incoming, arrived_at: Cell::new(Instant::now()), last_id: 0 }
    }

    pub(crate) fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        message.as_object_mut().unwrap().retain(|key, value| key != "params" || !value.is_null());
        self.send_body(message.to_string().as_bytes());
    }

    /// Frames any bytes as one message.
    pub(crate) fn send_body(&mut self, body: &[u8]) {
        self.send_unframed(&match self.framing {
            Framing::Headers => [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat(),
            Framing::Lines => [body, b"\n"].concat(),
        });
    }

    pub(crate) fn send_unframed(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: &Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Returns the request's id.
    pub(crate) fn ask(&mut self, method: &str, params: &Value) -> u64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    #[track_caller]
    pub(crate) fn next(&self) -> Value {
        let (message, arrived_at) = self.incoming.recv_timeout(PATIENCE).expect("the server fell silent");
        self.arrived_at.set(arrived_at);
        message
    }

    pub(crate) fn poll(&self) -> Option<Value> {
        self.incoming.try_recv().ok().map(|(message, _)| message)
    }

    pub(crate) fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits for the process to end by itself, and gives its exit code and standard error.
    pub(crate) fn finish(&mut self) -> (i32, String) {
        let status = super::eventually("the process to exit", || self.child.try_wait().unwrap());
        (status.code().unwrap_or(-1), std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap())
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// Anything on standard output that is not a message ends the stream, and so fails the test.
fn read(output: &mut BufReader<impl Read>, framing: Framing) -> Option<(Value, Instant)> {
    let first_line = output.lines().next()?.ok()?;
    if framing == Framing::Lines {
        let arrived_at = Instant::now();
        return Some((serde_json::from_str(&first_line).ok()?, arrived_at));
    }
    let mut body = vec![0; first_line.strip_prefix("Content-Length: ")?.parse().ok()?];
    output.lines().map_while(Result::ok).find(String::is_empty)?;
    output.read_exact(&mut body).ok()?;
    let arrived_at = Instant::now();
    Some((serde_json::from_slice(&body).ok()?, arrived_at))
}
