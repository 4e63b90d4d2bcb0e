//! A tool is the struct of its arguments, and one line in [`TOOLS`]. Field comments become the schema's descriptions.

mod add_request;
mod brief;
mod check_file;
mod describe_api;
mod edit_document;
mod environments;
mod list_requests;
mod list_runs;
mod list_void_files;
mod plugins;
mod read_document;
mod read_result;
mod results;
mod run_request;
mod running;
pub(crate) mod schema;
mod send_request;
mod set_variables;
mod texts;
mod write_result;

use crate::budget::{self, CONTENT_BYTES, REPLY_BYTES};
use futures_util::future::BoxFuture;
use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ProgressNotificationParam, ToolAnnotations};
use rmcp::service::RequestContext;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::Path;
use voiden_ls_analysis::View;
use voiden_ls_project::{FileError, Project};
use voiden_ls_runner::Runner;
use voiden_ls_store::{OpenError, Session};

/// Voiden's six come first, in its order.
pub(crate) static TOOLS: &[ToolEntry] = &[
    entry::<list_void_files::ListVoidFiles>(),
    entry::<list_requests::ListRequests>(),
    entry::<run_request::RunRequest>(),
    entry::<write_result::WriteResult>(),
    entry::<environments::ListEnvironments>(),
    entry::<environments::SelectEnvironment>(),
    entry::<check_file::CheckFile>(),
    entry::<read_document::ReadDocument>(),
    entry::<edit_document::EditDocument>(),
    entry::<add_request::AddRequest>(),
    entry::<read_result::ReadResult>(),
    entry::<send_request::SendRequest>(),
    entry::<list_runs::ListRuns>(),
    entry::<set_variables::SetVariables>(),
    entry::<describe_api::DescribeApi>(),
    entry::<plugins::ListPlugins>(),
    entry::<plugins::InstallPlugin>(),
    entry::<plugins::UpdatePlugin>(),
];

trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    /// Voiden's, for its own tools.
    const TITLE: Option<&str> = None;
    const DESCRIPTION: &str;
    const EFFECT: Effect;

    fn call(self, call: Call<'_>) -> impl Future<Output = Answer> + Send;
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Reads,
    /// Changes only this agent's own session.
    Selects,
    /// Adds to a file, or replaces what the same tool wrote before.
    Adds,
    Rewrites,
    /// Downloads code, and runs it once.
    Installs,
    /// Whatever the API does with the request.
    Sends,
}

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) session: &'a Session,
    pub(crate) runner: &'a Runner,
    pub(crate) context: &'a RequestContext<RoleServer>,
}

/// An error reaches the agent as plain text, and says what to do next.
pub(crate) type Answer = Result<Reply, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) struct Reply {
    pub(crate) value: Value,
    pub(crate) is_error: bool,
    /// Where the next page starts, if the value is a page of a list.
    pub(crate) next_offset: Option<usize>,
}

pub(crate) struct ToolEntry {
    pub(crate) name: &'static str,
    effect: Effect,
    pub(crate) describe: fn() -> rmcp::model::Tool,
    pub(crate) call: fn(Call<'_>, JsonObject) -> BoxFuture<'_, Answer>,
}

impl<'a> Call<'a> {
    pub(crate) fn new(runner: &'a Runner, context: &'a RequestContext<RoleServer>) -> Self {
        Self { session: &runner.session, runner, context }
    }

    async fn report_progress(self, done: f64, total: usize, message: String) {
        if let Some(token) = self.context.meta.get_progress_token() {
            let progress = ProgressNotificationParam::new(token, done).with_total(total as f64).with_message(message);
            // A client that has gone will not miss it.
            let _ = self.context.peer.notify_progress(progress).await;
        }
    }
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self::new(value, false)
    }
}

impl Reply {
    pub(crate) fn new(value: Value, is_error: bool) -> Self {
        Self { value, is_error, next_offset: None }
    }

    /// As many of the items from `offset` on as one reply takes.
    fn page(items: impl ExactSizeIterator<Item = Value>, offset: Option<usize>) -> Self {
        let (total, offset) = (items.len(), offset.unwrap_or(0));
        let page = budget::leading(items.skip(offset), CONTENT_BYTES);
        Self { next_offset: Some(offset + page.len()).filter(|next| *next < total), ..Value::from(page).into() }
    }

    /// Structured content has to be an object, and some of Voiden's replies are lists.
    pub(crate) fn into_result(self) -> CallToolResult {
        let mut content = vec![ContentBlock::text(self.value.to_string())];
        content
            .extend(self.next_offset.map(|next| ContentBlock::text(format!("There are more: pass offset: {next}."))));
        let mut result = if self.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) };
        result.structured_content = Some(match self.value {
            object @ Value::Object(_) => object,
            items => without_nulls(json!({ "items": items, "nextOffset": self.next_offset })),
        });
        result
    }
}

impl ToolEntry {
    pub(crate) fn writes(&self) -> bool {
        matches!(self.effect, Effect::Adds | Effect::Rewrites | Effect::Installs)
    }

    /// Whether it acts on a cancellation itself, and must not just be dropped.
    pub(crate) fn cleans_up(&self) -> bool {
        self.effect == Effect::Sends
    }

    pub(crate) fn leaves_state(&self) -> bool {
        matches!(self.effect, Effect::Selects | Effect::Sends)
    }
}

const fn entry<T: Tool>() -> ToolEntry {
    ToolEntry {
        name: T::NAME,
        effect: T::EFFECT,
        describe: describe::<T>,
        call: |it, arguments| Box::pin(call::<T>(it, arguments)),
    }
}

fn describe<T: Tool>() -> rmcp::model::Tool {
    let sends = matches!(T::EFFECT, Effect::Sends | Effect::Installs);
    let mut annotations = ToolAnnotations::new().read_only(T::EFFECT == Effect::Reads).open_world(sends);
    // These two mean nothing for a tool that only reads.
    if T::EFFECT != Effect::Reads {
        annotations = annotations.destructive(sends || T::EFFECT == Effect::Rewrites).idempotent(!sends);
    }
    let mut tool = rmcp::model::Tool::new(T::NAME, T::DESCRIPTION, schema::of::<T>()).with_annotations(annotations);
    tool.title = T::TITLE.map(str::to_owned);
    tool
}

async fn call<T: Tool>(call: Call<'_>, arguments: JsonObject) -> Answer {
    let mut reply = schema::arguments::<T>(T::NAME, arguments)?.call(call).await?;
    budget::shrink(&mut reply.value, (CONTENT_BYTES + REPLY_BYTES) / 2);
    // Not every host shows its agent a server's instructions.
    if let (Some(members), Some(notice)) = (reply.value.as_object_mut(), unshared_notice(call.session)) {
        members.insert("unshared".to_owned(), notice.into());
    }
    Ok(reply)
}

pub(crate) fn unshared_notice(session: &Session) -> Option<String> {
    let reason = match session.settings().unshared {
        Some(reason) => reason,
        None if session.store.state.has_unshared_editor(session.root()) => {
            "an editor on this project serves outside the hub".to_owned()
        }
        None => return None,
    };
    Some(format!("You see only saved files, and no editor's unsaved text, since {reason}. Tell the person so."))
}

/// Voiden leaves out a key that has no value.
pub(crate) fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}

/// The file that a tool names, or how to find the right name.
fn view(session: &Session, file_path: &str) -> Result<View, String> {
    session.view(file_path.as_ref()).map_err(|error| with_remedy(&error))
}

/// For a tool that creates its file.
fn view_or_empty(session: &Session, file_path: &str) -> Result<View, String> {
    session.view_or_empty(file_path.as_ref()).map_err(|error| match error {
        OpenError::NotVoid(_) => error.to_string(),
        _ => with_remedy(&error),
    })
}

fn with_remedy(error: &OpenError) -> String {
    match error {
        OpenError::File(_, FileError::Missing) | OpenError::NotVoid(_) => {
            format!("{error}; call list_void_files for the paths")
        }
        OpenError::File(_, FileError::Conflict(_)) => format!("{error}. read_document with a `side` shows each text"),
        _ => error.to_string(),
    }
}

/// The project of the file or folder that a tool names, or else the only one.
fn project(session: &Session, file_path: Option<&str>) -> Result<Project, String> {
    match file_path.filter(|path| !path.is_empty()) {
        Some(path) => match session.folder(path.as_ref()) {
            Some(folder) => Ok(session.project_in(&folder)),
            None => Ok(view_or_empty(session, path)?.sources.project),
        },
        None => session
            .main_project()
            .map_err(|roots| format!("the root holds several projects ({roots}); pass a filePath from one")),
    }
}

/// A file's path as tools take it.
fn path_from_root(session: &Session, file: &Path) -> String {
    file.strip_prefix(session.root()).unwrap_or(file).to_string_lossy().into_owned()
}
