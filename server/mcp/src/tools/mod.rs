//! A tool is the struct of its arguments, and one line in [`TOOLS`]. Field comments become the schema's descriptions.

mod environments;
mod list_requests;
mod list_void_files;
mod run_request;
mod write_result;

use futures_util::future::BoxFuture;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use voiden_ls_workspace::Session;

/// In Voiden's order.
pub(crate) static TOOLS: &[Entry] = &[
    entry::<list_void_files::ListVoidFiles>(),
    entry::<list_requests::ListRequests>(),
    entry::<run_request::RunRequest>(),
    entry::<write_result::WriteResult>(),
    entry::<environments::ListEnvironments>(),
    entry::<environments::SelectEnvironment>(),
];

trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const TITLE: &str;
    const DESCRIPTION: &str;
    const EFFECT: Effect;

    fn call(self, session: &Session) -> impl Future<Output = Answer> + Send;
}

enum Effect {
    Reads,
    /// Changes only this agent's own session.
    Selects,
    /// Adds to a file, or replaces what the same tool wrote before.
    Writes,
    /// Whatever the API does with the request.
    Sends,
}

/// An error reaches the agent as plain text, and says what to do next.
type Answer = Result<Reply, Box<dyn std::error::Error + Send + Sync>>;

struct Reply {
    value: Value,
    is_error: bool,
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self { value, is_error: false }
    }
}

pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) describe: fn() -> rmcp::model::Tool,
    pub(crate) call: fn(&Session, JsonObject) -> BoxFuture<'_, CallToolResult>,
}

const fn entry<T: Tool>() -> Entry {
    Entry { name: T::NAME, describe: describe::<T>, call: |session, arguments| Box::pin(call::<T>(session, arguments)) }
}

fn describe<T: Tool>() -> rmcp::model::Tool {
    let sends = matches!(T::EFFECT, Effect::Sends);
    let annotations = ToolAnnotations::new()
        .read_only(matches!(T::EFFECT, Effect::Reads))
        .destructive(sends)
        .idempotent(!sends)
        .open_world(sends);
    let mut tool = rmcp::model::Tool::new(T::NAME, T::DESCRIPTION, JsonObject::new()).with_input_schema::<T>();
    // Some hosts reject a schema without `properties`.
    std::sync::Arc::make_mut(&mut tool.input_schema).entry("properties").or_insert_with(|| JsonObject::new().into());
    tool.with_title(T::TITLE).with_annotations(annotations)
}

async fn call<T: Tool>(session: &Session, arguments: JsonObject) -> CallToolResult {
    let answer = match serde_json::from_value::<T>(arguments.into()) {
        Ok(tool) => tool.call(session).await,
        Err(error) => Err(format!("wrong arguments for `{}`: {error}", T::NAME).into()),
    };
    let (text, is_error) =
        answer.map_or_else(|error| (error.to_string(), true), |reply| (format!("{:#}", reply.value), reply.is_error));
    let content = vec![ContentBlock::text(text)];
    if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }
}

/// Voiden leaves out a key that has no value.
fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|members| members.retain(|_, value| !value.is_null()));
    object
}

/// The file that a tool names, or how to find the right name.
fn view(session: &Session, file_path: &str) -> Result<voiden_ls_workspace::View, String> {
    use voiden_ls_project::FileError::Missing;
    use voiden_ls_workspace::OpenError::{File, NotVoid};
    session.view(file_path.as_ref()).map_err(|error| match error {
        File(_, Missing) | NotVoid(_) => format!("{error}; call list_void_files for the paths"),
        _ => error.to_string(),
    })
}
