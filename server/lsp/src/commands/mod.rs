//! `workspace/executeCommand`. Each command takes one object, which names the file as `uri`.

mod activities;
mod record_result;
mod run;
mod select_environment;
mod show_response;

pub(crate) use activities::Activities;
pub(crate) use show_response::Pages;

use crate::connection::Connection;
use crate::text_sync::file_path;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use tower_lsp_server::jsonrpc;
use tower_lsp_server::ls_types::{Command, ExecuteCommandParams, MessageType, Position, Uri};
use voiden_ls_ide::{Action, Lens};
use voiden_ls_workspace::{SectionChoice, View};

const COMMANDS: [(&str, Action); 6] = [
    ("voiden.runSection", Action::RunSection),
    ("voiden.recordResult", Action::RecordResult),
    ("voiden.runFile", Action::RunFile),
    ("voiden.showResponse", Action::ShowResponse),
    ("voiden.selectEnvironment", Action::SelectEnvironment),
    ("voiden.cancel", Action::Cancel),
];

/// A failure is shown to the person, since not every editor shows an error reply.
type Answer = Result<Value, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    uri: Uri,
    #[serde(flatten)]
    choice: SectionChoice,
    /// Means the section that holds this line, counted from zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    environment: Option<String>,
}

pub(crate) fn names() -> Vec<String> {
    COMMANDS.iter().map(|(name, _)| (*name).to_owned()).collect()
}

pub(crate) fn for_lens(uri: &Uri, lens: Lens) -> Command {
    let name = COMMANDS.iter().find(|(_, action)| *action == lens.action).map_or("", |(name, _)| name);
    let arguments = Arguments { uri: uri.clone(), choice: lens.choice, line: None, profile: None, environment: None };
    Command::new(lens.title, name.to_owned(), Some(vec![json!(arguments)]))
}

pub(crate) async fn execute(
    connection: Arc<Connection>,
    params: ExecuteCommandParams,
) -> jsonrpc::Result<Option<Value>> {
    let name = &params.command;
    let invalid = jsonrpc::Error::invalid_params;
    let &(_, action) = COMMANDS
        .iter()
        .find(|(known, _)| known == name)
        .ok_or_else(|| invalid(format!("there is no command `{name}`")))?;
    let arguments = Arguments::deserialize(params.arguments.first().unwrap_or(&Value::Null))
        .map_err(|error| invalid(format!("`{name}` takes one object with the file's `uri`: {error}")))?;

    let waits = connection.editor.waits_for_commands;
    // The person keeps typing while a request is in flight, so take what they saw when they asked.
    let view = open(&connection, &arguments.uri);
    let work = async move {
        let answer = connection
            .gone
            .run_until_cancelled(async { dispatch(&connection, action, &view?, arguments).await })
            .await?;
        Some(answer.unwrap_or_else(|error| {
            connection.editor.tell(MessageType::ERROR, &error);
            json!({ "error": error.to_string() })
        }))
    };
    if waits {
        return Ok(work.await);
    }
    tokio::spawn(work);
    Ok(None)
}

fn open(connection: &Connection, uri: &Uri) -> Result<View, Box<dyn std::error::Error + Send + Sync>> {
    match connection.view(uri) {
        Some(view) => Ok(view),
        None => {
            let path = file_path(uri).ok_or("that document is not open")?;
            Ok(connection.session.view(&path)?)
        }
    }
}

async fn dispatch(connection: &Connection, action: Action, view: &View, mut arguments: Arguments) -> Answer {
    if let Some(line) = arguments
        .line
        .filter(|_| arguments.choice.is_empty() && !matches!(action, Action::RunFile | Action::SelectEnvironment))
    {
        let offset = connection.converter(view).offset(Position::new(line, 0));
        let here: Vec<usize> = view.sections_at(offset).map(|(index, _)| index).collect();
        let position = view.runnable().position(|(index, _)| here.contains(&index));
        arguments.choice.section_index = Some(position.ok_or("the section under the cursor has no request")?);
    }
    let Arguments { uri, choice, profile, environment, .. } = arguments;
    match action {
        Action::RunSection => run::sections(connection, &uri, view, &[choice.one(view)?]).await,
        Action::RunFile => run::sections(connection, &uri, view, &SectionChoice::default().sections(view)?).await,
        Action::RecordResult => record_result::execute(connection, &uri, view, choice).await,
        Action::ShowResponse => show_response::execute(connection, view, choice.one(view)?).await,
        Action::SelectEnvironment => select_environment::execute(connection, view, profile, environment).await,
        Action::Cancel => {
            let wanted =
                (!choice.is_empty()).then(|| choice.one(view)).transpose()?.map(|index| run::choice_of(view, index));
            let is_wanted =
                |it: &activities::Activity| it.uri == uri && wanted.as_ref().is_none_or(|choice| it.section == *choice);
            Ok(json!({ "cancelled": connection.activities.cancel(is_wanted) }))
        }
    }
}
