//! `voiden.recordResult`.

use super::Answer;
use crate::connection::Connection;
use serde_json::json;
use tower_lsp_server::ls_types::{MessageType, Uri};
use voiden_ls_workspace::{RecordRequest, Recorded, SectionChoice, View};

pub(super) async fn execute(connection: &Connection, uri: &Uri, view: &View, section: SectionChoice) -> Answer {
    let request = RecordRequest { section, ..RecordRequest::default() };
    let recorded = connection.session.record(view, &request, connection.buffer(uri).as_ref()).await;
    let Recorded { run, source } = recorded.map_err(|error| format!("Not recorded: {error}"))?;
    connection.editor.tell(MessageType::INFO, format!("{}: recorded {}", run.title, run.outcome.summary()));
    Ok(json!({ "written": true, "runId": run.id, "source": source }))
}
