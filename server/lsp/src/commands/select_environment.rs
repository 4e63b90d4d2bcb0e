//! `voiden.selectEnvironment` and `voiden.newEnvironment`.

use super::{Answer, Arguments, Call};
use crate::locator::Locator;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_project::{Profile, Selection, SelectionError};
use voiden_ls_store::{NewVariables, VariableError};

/// Without names, it asks.
pub(super) async fn execute(call: &Call<'_>) -> Answer {
    let Call { connection, view, arguments: Arguments { profile, environment, .. } } = call;
    let profiles = view.context.profiles();
    let selection = if profile.is_some() || environment.is_some() {
        profiles.select(profile.as_deref(), environment.as_deref())?
    } else {
        let mut choices = profiles.selectable();
        if choices.is_empty() {
            profiles.profiles.iter().try_for_each(Profile::check)?;
            return Err(SelectionError::Ambiguous(choices).into());
        }
        let names: Vec<String> = choices.iter().map(Selection::to_string).collect();
        let Some(index) = connection.editor.ask(MessageType::INFO, "Select an environment".to_owned(), &names).await
        else {
            return Ok(Value::Null);
        };
        choices.swap_remove(index)
    };
    let remembered = connection.session.select(view.project(), selection.clone());
    connection.refresh_all();
    remembered.map_err(|error| format!("The environment is selected, but only until the editor is closed: {error}"))?;
    call.tell(MessageType::INFO, format!("Environment: {selection}"));
    Ok(json!(selection))
}

/// Creates and selects an environment whose `BASE_URL` is `text`, and gives the file that holds it.
pub(super) fn create(call: &Call<'_>) -> Answer {
    let Call { connection, view, arguments } = call;
    let (name, url) = arguments
        .environment
        .as_deref()
        .zip(arguments.text.as_deref())
        .ok_or("this command needs an `environment` and a `text`")?;
    if view.context.profiles().select(None, Some(name)).is_ok() {
        return Err(format!("There is an environment `{name}` already.").into());
    }
    let values = [("BASE_URL".to_owned(), url.trim().trim_end_matches('/').to_owned())].into();
    let new = NewVariables { profile: None, environment: Some(name), values: &values, secrets: &[] };
    let written = connection.session.set_variables(view.project(), &new).map_err(|error| match error {
        VariableError::Secret(_) => {
            "That address holds a credential, and the public file is shared. Give it without, and add an `auth` block."
                .to_owned()
        }
        error => error.to_string(),
    })?;
    connection.session.select(view.project(), written.selection.clone())?;
    connection.refresh_all();
    call.tell(MessageType::INFO, format!("Environment: {}", written.selection));
    let file = view.project().root.join(written.public_file);
    Ok(json!({ "uri": Locator::new(connection, Some(&arguments.uri)).uri(&file) }))
}
