//! Quick fixes that reach beyond the file.

use super::{Answer, Call, Failure};
use serde_json::json;
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide as ide;

const NO_LINE: &str = "this command needs the `line` of the problem";

pub(super) async fn move_credential(call: &Call<'_>) -> Answer {
    let Call { connection, view, arguments } = call;
    let (buffer, line) = (connection.buffer(&arguments.uri), call.line().ok_or(NO_LINE)?);
    let moved = async {
        let change = ide::move_credential(view, line)?;
        let (session, name) = (&connection.session, &change.name);
        let message = if change.is_defined {
            format!("`{name}` holds this credential already.")
        } else {
            let file = session.define_privately(view.project(), view.environment(), name, &change.secret)?;
            format!("The credential is now `{name}` in `{file}`, which Git ignores.")
        };
        session.write(view.path(), buffer.as_ref(), &change).await?;
        Ok::<_, Failure>(message)
    };
    call.tell(MessageType::INFO, moved.await.map_err(|error| format!("Not moved: {error}"))?);
    Ok(json!({ "moved": true }))
}

pub(super) fn ignore_private_files(call: &Call<'_>) -> Answer {
    let Call { connection, view, .. } = call;
    let files: Vec<String> = view.context.exposed_files().into_iter().map(|(file, _)| file).collect();
    // A file that Git tracks must not keep the others from their lines.
    let results: Vec<_> = files.iter().map(|file| connection.session.keep_out_of_git(view.project(), file)).collect();
    connection.refresh_all();
    results.into_iter().collect::<Result<(), _>>()?;
    call.tell(MessageType::INFO, "Git now ignores the private files.");
    Ok(json!({ "ignored": files }))
}

pub(super) fn enable_plugin(call: &Call<'_>) -> Answer {
    let Call { connection, view, .. } = call;
    let id = ide::disabled_plugin_on(&Snapshot::of(view), call.line().ok_or(NO_LINE)?);
    let id = id.ok_or("nothing on that line needs a disabled plugin")?;
    voiden_ls_runner::plugin_manager(&connection.session)?.set_enabled(&id, true)?;
    connection.refresh_all();
    call.tell(MessageType::INFO, format!("{id} is enabled."));
    Ok(json!({ "enabled": id }))
}
