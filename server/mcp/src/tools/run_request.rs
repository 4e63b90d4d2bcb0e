use super::schema::Scalar;
use super::{Answer, Call, Effect, Reply, Tool, view, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use voiden_ls_analysis::{BODY_LIMIT, SectionChoice};
use voiden_ls_model::{Presentation, RunResult};
use voiden_ls_project::Origin;
use voiden_ls_runner::BatchOptions;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct RunRequest {
    file_path: String,
    section_label: Option<String>,
    request_uid: Option<String>,
    /// As list_requests gives it.
    section_index: Option<usize>,
    /// A .env file in the project, laid over the selected environment.
    env_file: Option<String>,
    /// Laid over envFile.
    env_vars: Option<BTreeMap<String, Scalar>>,
    /// Give the request as it would be sent, and send nothing.
    dry_run: Option<bool>,
}

impl Tool for RunRequest {
    const NAME: &str = "run_request";
    const TITLE: Option<&str> = Some("Run a request");
    const DESCRIPTION: &str = "Sends one section of a file, chosen by label, uid or index, or else all of them in order. \
        A failed assertion fails the call. Captured variables carry over to later calls.";
    const EFFECT: Effect = Effect::Sends;

    async fn call(self, call: Call<'_>) -> Answer {
        let session = call.session;
        let view = view(session, &self.file_path)?;
        let mut options = BatchOptions { dry_run: self.dry_run == Some(true), ..BatchOptions::default() };
        if let Some(path) = self.env_file.filter(|path| !path.is_empty()) {
            options.add_env_file(path.as_ref(), session)?;
        }
        for (name, value) in self.env_vars.into_iter().flatten() {
            options.overrides.set(&name, &value.text(), Origin::Argument);
        }

        let choice = SectionChoice {
            section_label: self.section_label,
            request_uid: self.request_uid,
            section_index: self.section_index,
        };
        let mut results = Vec::new();
        match choice.sections(&view) {
            Ok(indexes) => {
                let mut batch = call.runner.batch(options);
                for (done, &index) in indexes.iter().enumerate() {
                    call.report_progress(done, indexes.len(), view.sections[index].title()).await;
                    let run = batch.run(&view, index).await;
                    results.push((
                        run.section.label.clone(),
                        run.report(Presentation { reveal_secrets: false, body_limit: Some(BODY_LIMIT) }),
                    ));
                }
            }
            Err(error) => results.push((None, RunResult::file_failure(error.to_string()))),
        }
        let is_error = results.iter().any(|(_, result)| !result.success);
        let results: Vec<_> =
            results.iter().map(|(label, result)| without_nulls(json!({ "label": label, "result": result }))).collect();
        Ok(Reply {
            value: json!({ "results": results, "activePlugins": view.gate().active_plugins(), "source": view.source }),
            is_error,
        })
    }
}
