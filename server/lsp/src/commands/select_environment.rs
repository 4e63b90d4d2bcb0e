//! `voiden.selectEnvironment`.

use super::{Answer, Arguments, Call};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_project::{Profile, Selection, SelectionError};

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
