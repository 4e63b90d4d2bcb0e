//! What the engine needs from whoever runs the code of third-party plugins.

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use voiden_ls_format::{Problem, Span};

/// The points of a run at which plugins are called, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Hook {
    Build,
    BeforeScript,
    BeforeSend,
    BeforeChecks,
    Finish,
}

/// The loaded plugins, for the length of one section.
pub trait PluginHost: Send + Sync {
    fn has_hooks(&self, step: Hook) -> bool;

    /// The section, as plugins see it.
    fn blocks(&self) -> &Value;

    /// Where to show what this plugin reports.
    fn place(&self, plugin: &str) -> Span;

    /// What was reported before a failure stays in `effects`. After a failure there are no more hooks.
    fn call<'a>(&'a mut self, message: &'a Value, effects: &'a mut Effects) -> BoxFuture<'a, Result<(), Problem>>;
}

/// The plugins of a section, while they are being loaded.
pub type Loading<'a> = BoxFuture<'a, Result<Box<dyn PluginHost>, Problem>>;

/// All that the plugins did in one call.
#[derive(Default)]
pub struct Effects {
    pub entries: Vec<ReportedEntry>,
    pub changes: Changes,
}

/// What a plugin reports: an assertion if it has `passed`, and otherwise a line of the log.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ReportedEntry {
    pub passed: Option<bool>,
    pub(crate) plugin: String,
    pub(crate) message: String,
    pub(crate) level: String,
    pub(crate) actual: Option<Value>,
    pub(crate) expected: Option<Value>,
    pub(crate) operator: String,
}

/// What the plugins changed in the request, the response and the variables.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Changes {
    pub(crate) request: Option<RequestState>,
    pub(crate) stopped: Option<Stop>,
    /// The captured variables that were set. Null unsets one.
    pub(crate) variables: Vec<(String, Value)>,
    pub(crate) status: Option<u16>,
    pub(crate) status_text: Option<String>,
    pub(crate) body: Option<String>,
}

/// A plugin that has stopped the section, and how it did.
#[derive(Deserialize)]
pub(crate) struct Stop {
    pub(crate) plugin: String,
    pub(crate) what: String,
}

impl ReportedEntry {
    pub fn log(message: &str) -> Self {
        Self { message: message.to_owned(), level: "log".to_owned(), ..Self::default() }
    }
}

/// A request in the shape that Voiden's hooks know.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestState {
    pub(crate) method: String,
    pub(crate) url: String,
    pub(crate) headers: Vec<Row>,
    pub(crate) query_params: Vec<Row>,
    pub(crate) path_params: Vec<Row>,
    pub(crate) body_params: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) content_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) binary: Option<String>,
}

/// A header, parameter or form field, as a plugin sees it.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) key: String,
    pub(crate) value: String,
    /// Disabled rows are neither shown nor sent back.
    #[serde(default = "yes")]
    pub(crate) enabled: bool,
    /// The kind of a form field, which is `file` if the value is a path.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub(crate) kind: Option<String>,
}

fn yes() -> bool {
    true
}
