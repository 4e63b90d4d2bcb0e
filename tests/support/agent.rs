//! An MCP client.

use super::peer::{Framing, Peer};
use serde_json::{Value, json};
use std::process::Command;

pub(crate) struct Agent {
    pub(crate) peer: Peer,
    /// What the server sent unasked.
    pub(crate) notifications: Vec<Value>,
}

#[derive(Debug)]
pub(crate) struct ToolReply {
    pub(crate) is_error: bool,
    pub(crate) text: String,
}

impl Agent {
    pub(crate) fn start(command: Command) -> Self {
        let mut agent = Self::uninitialized(command);
        agent.initialize("2025-06-18");
        agent
    }

    pub(crate) fn uninitialized(command: Command) -> Self {
        Self { peer: Peer::start(command, Framing::Lines), notifications: Vec::new() }
    }

    pub(crate) fn initialize(&mut self, revision: &str) -> Value {
        let client = json!({ "name": "test", "version": "1" });
        let reply = self
            .request("initialize", &json!({ "protocolVersion": revision, "capabilities": {}, "clientInfo": client }));
        self.peer.notify("notifications/initialized", &Value::Null);
        reply["result"].clone()
    }

    /// The whole reply, with its `result` or `error`.
    pub(crate) fn request(&mut self, method: &str, params: &Value) -> Value {
        let id = self.peer.ask(method, params);
        self.reply_to(id)
    }

    pub(crate) fn reply_to(&mut self, id: u64) -> Value {
        loop {
            match self.peer.next() {
                reply if reply["id"] == id => return reply,
                other => self.notifications.push(other),
            }
        }
    }

    pub(crate) fn begin(&mut self, tool: &str, arguments: &Value) -> u64 {
        self.peer.ask("tools/call", &json!({ "name": tool, "arguments": arguments }))
    }

    #[track_caller]
    pub(crate) fn finish(&mut self, id: u64) -> ToolReply {
        let reply = self.reply_to(id);
        let text = reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {reply}"));
        ToolReply { is_error: reply["result"]["isError"] == true, text: text.to_owned() }
    }

    #[track_caller]
    pub(crate) fn call(&mut self, tool: &str, arguments: &Value) -> ToolReply {
        let id = self.begin(tool, arguments);
        self.finish(id)
    }

    /// Calls a tool that has to succeed.
    #[track_caller]
    pub(crate) fn ok(&mut self, tool: &str, arguments: &Value) -> Value {
        self.call(tool, arguments).ok()
    }

    /// Calls a tool that has to fail, and gives what it says.
    #[track_caller]
    pub(crate) fn refused(&mut self, tool: &str, arguments: &Value) -> String {
        let reply = self.call(tool, arguments);
        assert!(reply.is_error, "{tool} did not fail: {}", reply.text);
        reply.text
    }

    /// Runs a section that has to pass, and gives its result.
    #[track_caller]
    pub(crate) fn run(&mut self, file: &str, label: &str) -> Value {
        self.ok("run_request", &section_of(file, label))["results"][0]["result"].clone()
    }
}

/// The arguments that name a section.
pub(crate) fn section_of(file: &str, label: &str) -> Value {
    json!({ "filePath": file, "sectionLabel": label })
}

impl ToolReply {
    #[track_caller]
    pub(crate) fn ok(&self) -> Value {
        assert!(!self.is_error, "the tool failed: {}", self.text);
        self.json()
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error} in {}", self.text))
    }
}
