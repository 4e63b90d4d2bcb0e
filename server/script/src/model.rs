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

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Vec<Pair>,
    pub query: Vec<Pair>,
    pub path: Vec<Pair>,
    pub body: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Response {
    pub status: u16,
    pub status_text: String,
    /// Lower-case names, repeats kept.
    pub headers: Vec<(String, String)>,
    /// `name -> {value, Attribute}`.
    pub cookies: Value,
    pub body: String,
    /// Whether the script sees `body` parsed. Text that is not valid JSON stays text.
    pub body_is_json: bool,
    pub time_ms: f64,
    pub size: u64,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Input {
    pub request: Request,
    /// `None` for a pre script.
    pub response: Option<Response>,
    pub environment: BTreeMap<String, String>,
    pub variables: Map<String, Value>,
    /// What a child process reports each read of: `response.status`, `response.statusText`, the names of headers and
    /// of the body's members, and `NAME.length` for a list.
    pub watched: BTreeSet<String>,
}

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

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Assertion {
    pub passed: bool,
    /// The script's own message, or else the condition.
    pub message: String,
    /// `None` for `undefined`.
    pub actual: Option<Value>,
    /// `None` for `undefined`, and for an operator that takes one value.
    pub expected: Option<Value>,
    pub operator: String,
    /// Why the values could not be compared.
    pub reason: Option<String>,
    /// 1-based, in the script's source.
    pub line: Option<usize>,
    /// The watched names that were read since the assertion before it, in order. An empty one stands for a log entry.
    pub reads: Vec<String>,
}

/// What a script did. A field of `request` or `response` that it left alone is exactly as it went in.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Effects {
    pub request: Request,
    pub response: Option<Response>,
    /// Writes, in order.
    pub variables: Vec<(String, Value)>,
    pub assertions: Vec<Assertion>,
    pub logs: Vec<Log>,
    /// Only a pre script can cancel.
    pub cancelled: bool,
    /// An error discards the edits to `request` and `response`, and keeps the rest.
    pub error: Option<ScriptError>,
}

#[derive(Debug, Clone, PartialEq, Eq, Default, Deserialize)]
pub struct ScriptError {
    pub message: String,
    /// 1-based, in the script's source.
    pub line: Option<usize>,
}

impl ScriptError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), line: None }
    }
}

/// The script needs a child process and the host is not trusted. It had no effect.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NeedsTrust {
    /// `Node`, `Python` or `bash`.
    pub interpreter: &'static str,
    /// Why JavaScript cannot run embedded, such as "uses `require`".
    pub reason: Option<String>,
}
