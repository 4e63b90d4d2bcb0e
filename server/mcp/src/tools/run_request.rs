use super::schema::Scalar;
use super::{Answer, Call, Effect, Reply, Tool, view, without_nulls};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::sync::Arc;
use tokio::sync::watch;
use voiden_ls_analysis::{BODY_LIMIT, Run, SectionChoice, View};
use voiden_ls_model::{Presentation, RunResult};
use voiden_ls_project::Origin;
use voiden_ls_runner::{BatchOptions, Observer, Suite};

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
    /// First run the sections that capture what it lacks.
    with_needed: Option<bool>,
}

impl Tool for RunRequest {
    const NAME: &str = "run_request";
    const TITLE: Option<&str> = Some("Run a request");
    const DESCRIPTION: &str = "Sends one section of a file, chosen by label, uid or index, or else all of them in order. \
        A failed assertion fails the call. Captured variables carry over to later calls.";
    const EFFECT: Effect = Effect::Sends;

    async fn call(self, call: Call<'_>) -> Answer {
        let session = call.session;
        let view = Arc::new(view(session, &self.file_path)?);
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
                let mut suite = Suite::of_sections(&view, indexes);
                if self.with_needed == Some(true) {
                    suite.add_missing(session, &options)?;
                }
                let presentation = Presentation { reveal_secrets: false, body_limit: Some(BODY_LIMIT) };
                for run in run_suite(call, &suite, options).await {
                    results.push((run.section.label.clone(), run.report(presentation)));
                }
            }
            Err(error) => results.push((None, RunResult::file_failure(error.to_string()))),
        }
        let is_error = results.iter().any(|(_, result)| result.has_failed());
        let results: Vec<_> =
            results.iter().map(|(label, result)| without_nulls(json!({ "label": label, "result": result }))).collect();
        Ok(Reply {
            value: json!({ "results": results, "activePlugins": view.gate().active_plugins(), "source": view.source }),
            is_error,
        })
    }
}

/// Runs the suite with progress. When the call is cancelled, its clean-up still runs.
async fn run_suite(call: Call<'_>, suite: &Suite, options: BatchOptions) -> Vec<Arc<Run>> {
    let (sender, mut lines) = watch::channel(String::new());
    let cancellation = options.cancellation.clone();
    let progress = Progress { call, total: suite.chosen_section_count(), position: Mutex::default() };
    let work = call.runner.run(suite, BatchOptions { progress: Some(sender), ..options }, &progress);
    let attend = async {
        while let Some(Ok(())) = call.context.ct.run_until_cancelled(lines.changed()).await {
            let line = lines.borrow_and_update().clone();
            progress.report_within_section(line).await;
        }
        call.context.ct.cancelled().await;
        cancellation.request();
        std::future::pending().await
    };
    tokio::select! {
        runs = work => runs,
        never = attend => never,
    }
}

struct Progress<'a> {
    call: Call<'a>,
    total: usize,
    /// How many sections have begun, and how many lines the latest has had.
    position: Mutex<(u32, u32)>,
}

impl Progress<'_> {
    /// MCP wants each figure to be greater than the last, so the lines of a section creep towards the next one.
    async fn report_within_section(&self, line: String) {
        let done = {
            let (begun, lines) = &mut *self.position.lock();
            *lines += 1;
            f64::from(*begun) - 1.0 / f64::from(*lines + 1)
        };
        self.call.report_progress(done, self.total, line).await;
    }
}

impl Observer for Progress<'_> {
    fn starting<'a>(&'a self, view: &'a View, index: usize) -> BoxFuture<'a, ()> {
        let mut position = self.position.lock();
        let done = f64::from(position.0);
        *position = (position.0 + 1, 0);
        Box::pin(self.call.report_progress(done, self.total, view.sections[index].title()))
    }
}
