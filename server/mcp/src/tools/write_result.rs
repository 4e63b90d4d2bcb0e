use super::{Answer, Call, Effect, Tool, view, without_nulls};
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use voiden_ls_analysis::SectionChoice;
use voiden_ls_runner::{RecordRequest, Recorded};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct WriteResult {
    file_path: String,
    /// From run_request. Without it, the section's latest run.
    run_id: Option<String>,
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
        let view = view(session, &self.file_path)?;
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
        let Recorded { run, source } = voiden_ls_runner::record(session, &view, &request, None).await?;
        let reply = json!({ "written": true, "filePath": self.file_path, "requestUid": run.section.request_uid, "runId": run.id, "source": source });
        Ok(without_nulls(reply).into())
    }
}
