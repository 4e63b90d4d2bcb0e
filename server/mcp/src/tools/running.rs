//! What the tools that send have in common: their variables, their progress, and their reply.

use super::results::{Detail, Results};
use super::schema::Scalar;
use super::{Call, Reply, without_nulls};
use crate::budget;
use futures_util::future::BoxFuture;
use indexmap::IndexSet;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tokio::sync::watch;
use voiden_ls_analysis::{Run, View};
use voiden_ls_project::Origin;
use voiden_ls_runner::{BatchOptions, Observer, Suite};
use voiden_ls_store::Step;

const WARNING_BYTES: usize = 400;

/// One run, as a tool has been asked for it.
pub(super) struct Job<'a> {
    pub(super) suite: Suite,
    pub(super) options: BatchOptions,
    /// The file, unless it is a folder that runs.
    pub(super) view: Option<&'a View>,
    /// Without it, only a single section is given in full.
    pub(super) detail: Option<Detail>,
    /// How much of each body a brief reply has.
    pub(super) body_limit: Option<usize>,
}

pub(super) fn add_variables(options: &mut BatchOptions, variables: Option<BTreeMap<String, Scalar>>) {
    for (name, value) in variables.into_iter().flatten() {
        options.overrides.set(&name, &value.text(), Origin::Argument);
    }
}

impl Job<'_> {
    pub(super) async fn run(self, call: Call<'_>) -> Reply {
        let Self { suite, options, view, detail, body_limit } = self;
        let is_recording = options.record;
        let total = suite.section_count(call.session);
        let is_single = total <= 1 && view.is_some();
        let detail = detail.unwrap_or(if is_single || options.dry_run { Detail::Full } else { Detail::Brief });
        let mut results = Results::new(call.session, detail);
        (results.names_files, results.body_limit) = (view.is_none() || suite.file_count() > 1, body_limit);
        let progress = Progress {
            call,
            total,
            position: Mutex::default(),
            is_streamed: detail == Detail::Brief,
            results: Mutex::new(results),
            has_failed_file: AtomicBool::new(false),
            environments: Mutex::default(),
            warnings: Mutex::new(suite.warnings.iter().chain(&options.overrides.warnings).cloned().collect()),
        };
        let runs = run_suite(&suite, BatchOptions { is_streamed: progress.is_streamed, ..options }, &progress).await;
        let mut results = progress.results.into_inner();
        for run in runs {
            results.add_run(&run, view);
        }
        let mut environments = progress.environments.into_inner();
        environments.shift_remove("");
        let warnings = budget::leading(progress.warnings.into_inner().into_iter().map(Value::from), WARNING_BYTES);
        let recorded = results.summary()["passed"].take();
        let mut reply = reply(results, view, detail);
        if is_recording && !progress.has_failed_file.into_inner() {
            reply.value["recorded"] = recorded;
        }
        reply.value["environment"] = (!environments.is_empty()).then(|| Vec::from_iter(environments).join(", ")).into();
        reply.value["warnings"] = (!warnings.is_empty()).then_some(warnings).into();
        Reply { value: without_nulls(reply.value), ..reply }
    }
}

pub(super) fn reply(results: Results<'_>, view: Option<&View>, detail: Detail) -> Reply {
    let (is_error, summary) = (results.has_failure(), results.summary());
    let (results, omitted) = results.within_budget();
    let value = json!({
        "summary": (results.len() + omitted != 1 || detail == Detail::Brief).then_some(summary),
        "results": results,
        "omitted": Some(omitted).filter(|count| *count > 0),
        "activePlugins": view.filter(|_| detail == Detail::Full).map(|view| view.gate().active_plugins()),
        "source": view.filter(|view| !view.sources.is_unsaved()).map(|view| view.source),
    });
    Reply::new(without_nulls(value), is_error)
}

/// Runs the suite with progress. When the call is cancelled, its clean-up still runs.
async fn run_suite(suite: &Suite, options: BatchOptions, progress: &Progress<'_>) -> Vec<Arc<Run>> {
    let call = progress.call;
    let (sender, mut lines) = watch::channel(String::new());
    let cancellation = options.cancellation.clone();
    let work = call.runner.run(suite, BatchOptions { progress: Some(sender), ..options }, progress);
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

/// Follows a run, and collects what it finds.
struct Progress<'a> {
    call: Call<'a>,
    total: usize,
    /// How many sections have begun, and how many lines the latest has had.
    position: Mutex<(u32, u32)>,
    /// Whether each request's result is taken as it comes. Otherwise a stitch has one for all of its requests.
    is_streamed: bool,
    results: Mutex<Results<'a>>,
    has_failed_file: AtomicBool,
    environments: Mutex<IndexSet<String>>,
    warnings: Mutex<IndexSet<String>>,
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

    fn ran(&self, Step { view, run, .. }: Step<'_>) {
        self.environments.lock().insert(run.environment.clone());
        if self.is_streamed {
            self.results.lock().add_run(run, Some(view));
        }
    }

    fn file_failed(&self, file: &Path, error: String) {
        self.has_failed_file.store(true, Ordering::Relaxed);
        self.results.lock().add_failed_file(file, &error);
    }

    fn warn(&self, message: &str) {
        self.warnings.lock().insert(message.to_owned());
    }
}
