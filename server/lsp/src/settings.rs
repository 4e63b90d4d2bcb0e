//! Settings, from `initializationOptions` and `workspace/didChangeConfiguration`.

use crate::connection::Connection;
use serde::Deserialize;
use serde_json::Value;
use std::sync::atomic::Ordering;
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_project::GateMode;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EditorSettings {
    version_gate: Option<GateMode>,
    reveal_secrets: Option<bool>,
    short_by_default: Option<bool>,
}

/// Editors send them bare, or under the name of the language or the server.
pub(crate) fn apply(connection: &Connection, sent: Option<Value>) {
    let Some(sent) = sent.filter(Value::is_object) else { return };
    let own = ["voiden", "voiden-ls"]
        .into_iter()
        .find_map(|name| sent.get(name).filter(|it| it.is_object()))
        .unwrap_or(&sent);
    match EditorSettings::deserialize(own) {
        Ok(EditorSettings { version_gate, reveal_secrets, short_by_default }) => {
            if let Some(is_default) = short_by_default {
                connection.short_forms.is_default.store(is_default, Ordering::Relaxed);
            }
            let mut settings = connection.session.settings();
            settings.version_gate = version_gate.unwrap_or(settings.version_gate);
            settings.reveal_secrets = reveal_secrets.unwrap_or(settings.reveal_secrets);
            connection.session.set_settings(settings);
            connection.refresh_all();
        }
        Err(error) => {
            connection.editor.tell(MessageType::ERROR, format!("The settings of voiden-ls were not applied: {error}"));
        }
    }
}
