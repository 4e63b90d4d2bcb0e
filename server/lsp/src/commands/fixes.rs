//! `voiden.moveCredential` and `voiden.enablePlugin`: quick fixes that reach beyond the file.

use super::{Answer, Call};
use serde_json::json;
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_ide as ide;

const NO_LINE: &str = "this command needs the `line` of the problem";

pub(super) async fn move_credential(call: &Call<'_>) -> Answer {
    let Call { connection, view, arguments } = call;
    let (buffer, line) = (connection.buffer(&arguments.uri), call.line().ok_or(NO_LINE)?);
    let moved = ide::move_credential(&connection.session, view, buffer.as_ref(), line).await;
    call.tell(MessageType::INFO, moved.map_err(|error| format!("Not moved: {error}"))?);
    Ok(json!({ "moved": true }))
}

pub(super) fn enable_plugin(call: &Call<'_>) -> Answer {
    let Call { connection, view, .. } = call;
    let id = ide::disabled_plugin_on(&connection.session, view, call.line().ok_or(NO_LINE)?);
    let id = id.ok_or("nothing on that line needs a disabled plugin")?;
    connection.session.plugin_manager()?.set_enabled(&id, true)?;
    connection.refresh_all();
    call.tell(MessageType::INFO, format!("{id} is enabled."));
    Ok(json!({ "enabled": id }))
}
