use super::{Answer, Call, Effect, Tool, path_from_root, view, without_nulls};
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use voiden_ls_analysis::{SectionChoice, Source};
use voiden_ls_runner::{RecordError, RecordRequest, Recorded};
use voiden_ls_store::{Session, real_path};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct WriteResult {
    /// Not needed beside runId or runIds.
    file_path: Option<String>,
    /// From run_request. Without it, the section's latest run.
    run_id: Option<String>,
    /// Several runs at once, instead.
    run_ids: Option<Vec<String>>,
    request_uid: Option<String>,
    section_label: Option<String>,
    section_index: Option<usize>,
    /// Not needed: only its runId is used, and its status checked.
    result: Option<JsonObject>,
}

impl Tool for WriteResult {
    const NAME: &str = "write_result";
    const TITLE: Option<&str> = Some("Write a result back into the .void file");
    const DESCRIPTION: &str = "Records a real run as the section's response block, replacing an earlier one. \
        Safe while the person has unsaved edits.";
    const EFFECT: Effect = Effect::Adds;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let given = self.result.unwrap_or_default();
        // An agent may pass the whole item of `results` as well as its `result`.
        let result = given.get("result").and_then(|inner| inner.as_object()).unwrap_or(&given);
        let request = RecordRequest {
            run_id: self.run_id.or_else(|| Some(result.get("runId")?.as_str()?.to_owned())),
            section: SectionChoice {
                section_label: self.section_label,
                request_uid: self.request_uid,
                section_index: self.section_index,
            },
            claimed_status: result.get("status").filter(|status| !status.is_null()).cloned(),
        };
        let file_path = self.file_path.filter(|path| !path.is_empty());
        if let Some(ids) = self.run_ids.filter(|ids| !ids.is_empty()) {
            if request.run_id.is_some() || !request.section.is_empty() {
                return Err("pass runIds without runId, result or a section".into());
            }
            return record_several(session, &ids, file_path.as_deref()).await;
        }
        let of_run = || match request.run_id.as_ref().map(|id| (id, session.run_by_id(id))) {
            Some((_, Some(run))) if run.unsaved_text.is_some() => Err(RecordError::Unsaved.to_string()),
            Some((_, Some(run))) => Ok(path_from_root(session, &run.file)),
            Some((id, None)) => Err(RecordError::UnknownRun(id.clone()).to_string()),
            None => Err("pass a runId, runIds, or a filePath and its section".to_owned()),
        };
        let file_path = file_path.map_or_else(of_run, Ok)?;
        let view = view(session, &file_path)?;
        let Recorded { run, source } = voiden_ls_runner::record(session, &view, &request, None).await?;
        let reply = json!({ "written": true, "filePath": file_path, "requestUid": run.section.request_uid, "runId": run.id, "source": source });
        Ok(without_nulls(reply).into())
    }
}

/// With a `file_path`, which may be a folder, each run has to be from there.
async fn record_several(session: &Session, ids: &[String], file_path: Option<&str>) -> Answer {
    let named = real_path(&session.root().join(file_path.unwrap_or_default()));
    if let Some(id) = ids.iter().find(|id| session.run_by_id(id).is_some_and(|run| !run.file.starts_with(&named))) {
        return Err(format!("the run `{id}` is of another file; leave it or filePath out").into());
    }
    let recorded =
        voiden_ls_runner::record_all(session, ids).await.map_err(|(id, error)| format!("run `{id}`: {error}"))?;
    let source = recorded.iter().map(|it| it.source).find(|source| *source != Source::Disk).unwrap_or(Source::Disk);
    Ok(json!({ "written": true, "count": recorded.len(), "source": source }).into())
}
