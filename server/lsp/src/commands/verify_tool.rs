//! `voiden.verifyTool`.

use super::{Answer, Call, activities};
use serde_json::json;
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_analysis::tools::ToolState;
use voiden_ls_runner::Cancellation;

pub(super) async fn execute(call: &Call<'_>) -> Answer {
    let Call { connection, view, arguments } = call;
    let session = &connection.session;
    let tools = voiden_ls_ide::chosen_tools(view, &arguments.choice, call.line().map(|line| line.start));
    let tool = match &tools[..] {
        [tool] => tool,
        [] => return Err("that section has no `tool` block".into()),
        _ => return Err("several `tool` blocks fit; give each a section and a label of its own".into()),
    };
    let name = tool.definition.shown_name();
    if let Some(problem) = tool.errors().next() {
        return Err(format!("`{name}` is excluded: {problem}").into());
    }
    let (title, work) = (format!("Verifying {name}"), voiden_ls_publish::verify(tool, &connection.runner, None));
    let (cancellation, (_, no_lines)) = (Cancellation::default(), tokio::sync::watch::channel(String::new()));
    let underway =
        activities::begin(connection, &arguments.uri, arguments.choice.clone(), title, no_lines, cancellation.clone())
            .await;
    let verification = cancellation.unless_requested(work).await;
    drop(underway);
    let Some(verification) = verification else {
        return Ok(json!({ "cancelled": true }));
    };
    voiden_ls_publish::remember(tool, session, &verification)?;
    connection.editor.refresh_views();

    let (state, note) = (verification.state(tool), verification.note(tool));
    let failure = verification.rows(tool).find(|(_, outcome)| !outcome.passed()).map(|(_, outcome)| &outcome.summary);
    let details: String = note.iter().chain(failure).map(|detail| format!(" · {detail}")).collect();
    let kind = if state == ToolState::Failing { MessageType::WARNING } else { MessageType::INFO };
    call.tell(kind, format!("{name}: {}{details}", state.name()));
    Ok(json!({ "tool": name, "state": state, "note": note }))
}
