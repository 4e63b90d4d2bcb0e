//! `voiden.recordResult`.

use super::{Answer, Call};
use serde_json::json;
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_runner::{RecordRequest, Recorded};

pub(super) async fn execute(call: &Call<'_>) -> Answer {
    let Call { connection, view, arguments } = call;
    let request = RecordRequest { section: call.choice()?, ..RecordRequest::default() };
    let recorded =
        voiden_ls_runner::record(&connection.session, view, &request, connection.buffer(&arguments.uri).as_ref()).await;
    let Recorded { run, source } = recorded.map_err(|error| format!("Not recorded: {error}"))?;
    call.tell(MessageType::INFO, format!("{}: recorded {}", run.title, run.outcome.summary()));
    Ok(json!({ "written": true, "runId": run.id, "source": source }))
}
