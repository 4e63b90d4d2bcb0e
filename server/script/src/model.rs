//! What goes into a script and what comes out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use voiden_ls_model::script::Log;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A header, query parameter or path parameter.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize)]
pub struct Pair {
    pub key: String,
    pub value: String,
    pub enabled: bool,
}

/// A request, as a script reads and edits it.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Vec<Pair>,
    pub query: Vec<Pair>,
    pub path: Vec<Pair>,
    pub body: Option<String>,
}

/// A response, as a post script reads and edits it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Response {
    pub status: u16,
    pub status_text: String,
    /// The headers, with their names in lower case and repeats kept.
    pub headers: Vec<(String, String)>,
    /// The cookies, as `name -> {value, Attribute}`.
    pub cookies: Value,
    pub body: String,
    /// Whether the script sees `body` parsed. Text that is not valid JSON stays text.
    pub body_is_json: bool,
    pub time_ms: f64,
    pub size: u64,
}

/// All that a script can read.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Input {
    pub request: Request,
    /// The response, which a pre script does not have.
    pub response: Option<Response>,
    pub environment: BTreeMap<String, String>,
    pub variables: Map<String, Value>,
    /// What a child process reports each read of: `response.status`, `response.statusText`, the names of headers and
    /// of the body's members, and `NAME.length` for a list.
    pub watched: BTreeSet<String>,
}

/// Where a script runs, and what it may do there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Host {
    /// The project root: where a child process starts, and where `require` and `import` look.
    pub working_directory: PathBuf,
    /// The whole environment of a child process. Its `PATH` finds the interpreter.
    pub os_environment: Arc<BTreeMap<String, String>>,
    /// Whether a script may run in a child process, with the user's rights.
    pub trusted: bool,
    pub time_limit: Duration,
}

/// A check that a script has made.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Assertion {
    pub passed: bool,
    /// The script's own message, or else the condition.
    pub message: String,
    /// The checked value, or `None` for `undefined`.
    pub actual: Option<Value>,
    /// The expected value, or `None` for `undefined` and for an operator that takes one value.
    pub expected: Option<Value>,
    pub operator: String,
    /// Why the values could not be compared.
    pub reason: Option<String>,
    /// The line in the script's source, counted from 1.
    pub line: Option<usize>,
    /// The watched names that were read since the assertion before it, in order. An empty one stands for a log entry.
    pub reads: Vec<String>,
}

/// What a script did. A field of `request` or `response` that it left alone is exactly as it went in.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Effects {
    pub request: Request,
    pub response: Option<Response>,
    /// The variables that it has written, in order.
    pub variables: Vec<(String, Value)>,
    pub assertions: Vec<Assertion>,
    pub logs: Vec<Log>,
    /// Whether a pre script has cancelled the request.
    pub cancelled: bool,
    /// An error discards the edits to `request` and `response`, and keeps the rest.
    pub error: Option<ScriptError>,
}

/// What has ended a script early.
#[derive(Debug, Clone, PartialEq, Eq, Default, Deserialize)]
pub struct ScriptError {
    pub message: String,
    /// The line in the script's source, counted from 1.
    pub line: Option<usize>,
}

impl ScriptError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), line: None }
    }
}

/// The script needs a child process and the host is not trusted. It had no effect.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NeedsTrust {
    /// One of `Node`, `Python` and `bash`.
    pub interpreter: &'static str,
    /// Why JavaScript cannot run embedded, such as "uses `require`".
    pub reason: Option<String>,
}
