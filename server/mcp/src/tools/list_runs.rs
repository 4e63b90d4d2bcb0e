use super::{Answer, Call, Effect, Tool, path_from_root, without_nulls};
use crate::budget::{self, CONTENT_BYTES};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use voiden_ls_format::Problem;
use voiden_ls_store::{ListedRun, real_path};

const USUAL_COUNT: usize = 10;
const FAILURE_BYTES: usize = 300;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ListRuns {
    /// A file or folder.
    file_path: Option<String>,
    limit: Option<usize>,
}

impl Tool for ListRuns {
    const NAME: &str = "list_runs";
    const DESCRIPTION: &str = "Lists the latest runs of the person's editor and of agents, newest first.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let mut runs = session.recent_runs();
        if let Some(path) = self.file_path.filter(|path| !path.is_empty()) {
            if session.folder(path.as_ref()).is_none() {
                session.view_of_side(path.as_ref(), None).map_err(|error| super::with_remedy(&error))?;
            }
            let real = real_path(&session.root().join(path));
            runs.retain(|listed| listed.run.file.starts_with(&real));
        }
        let describe = |ListedRun { run, originator, is_own }: &ListedRun| {
            let outcome = &run.outcome;
            let failure = outcome.problems(false).into_iter().find(Problem::is_error);
            without_nulls(json!({
                "runId": run.id,
                "who": if *is_own { json!("you") } else { json!(originator) },
                "at": format!("{:.0}", run.finished_at),
                "filePath": run.unsaved_text.is_none().then(|| path_from_root(session, &run.file)),
                "label": run.section.label.clone().unwrap_or_else(|| outcome.mask(false).text(&run.title)),
                "environment": Some(&run.environment).filter(|name| !name.is_empty()),
                "success": outcome.is_success(),
                "outcome": run.summary(),
                "failure": failure.map(|problem| budget::shortened(&problem.message, FAILURE_BYTES)),
            }))
        };
        let listed = budget::leading(runs.iter().take(self.limit.unwrap_or(USUAL_COUNT)).map(describe), CONTENT_BYTES);
        let omitted = Some(runs.len() - listed.len()).filter(|count| *count > 0);
        Ok(without_nulls(json!({ "runs": listed, "omitted": omitted })).into())
    }
}
