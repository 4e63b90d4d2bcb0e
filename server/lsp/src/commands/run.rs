//! `voiden.runSection`, `voiden.runWithNeeded`, `voiden.runFile` and `voiden.cancel`.

use super::activities::{self, Activity, Underway};
use super::{Answer, Call, show};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;
use tokio::sync::{mpsc, watch};
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_analysis::{Run, SectionChoice, View};
use voiden_ls_ide as ide;
use voiden_ls_runner::{BatchOptions, Cancellation, Observer, StreamWatch, Suite};

pub(super) async fn sections(call: &Call<'_>, indexes: Vec<usize>) -> Answer {
    run(call, &Suite::of_sections(&call.view, indexes)).await
}

pub(super) async fn with_needed(call: &Call<'_>) -> Answer {
    let mut suite = Suite::of_sections(&call.view, vec![call.section()?]);
    suite.add_missing(&call.connection.session, &BatchOptions::default())?;
    run(call, &suite).await
}

async fn run(call: &Call<'_>, suite: &Suite) -> Answer {
    let (progress, cancellation) = (watch::Sender::default(), Cancellation::default());
    let (sender, mut events) = mpsc::unbounded_channel();
    let options = BatchOptions {
        progress: Some(progress.clone()),
        cancellation: cancellation.clone(),
        stream_watch: Some(StreamWatch::new(sender)),
        ..BatchOptions::default()
    };
    let tracker = Tracker { call, choices: call.view.choices(), progress, cancellation, current: Mutex::default() };
    let pass_on_events = async {
        while let Some(event) = events.recv().await {
            if call.has_viewer() {
                call.show_in_viewer(json!({ "kind": "event", "text": event })).await;
            }
        }
    };
    let (runs, ()) = tokio::join!(call.connection.runner.run(suite, options, &tracker), pass_on_events);
    let is_one_section = |one: &Arc<Run>, next: &Arc<Run>| next.row.is_some() && one.section == next.section;
    let results: Value = runs.chunk_by(is_one_section).map(|rows| brief(call, rows, &tracker.choices)).collect();
    if let Some((title, _)) = tracker.current.into_inner().filter(|_| tracker.cancellation.is_requested()) {
        call.tell(MessageType::INFO, format!("{title}: cancelled"));
        return Ok(
            json!({ "cancelled": true, "results": results, "responseUri": show::runs(call, &runs, true).await? }),
        );
    }
    let passed = !runs.iter().any(|run| run.outcome.has_failed());
    // A viewer shows the failure itself, where a warning would cover it.
    call.tell(if passed || call.has_viewer() { MessageType::INFO } else { MessageType::WARNING }, summary(&runs));
    Ok(json!({ "success": passed, "results": results, "responseUri": show::runs(call, &runs, false).await? }))
}

/// Shows the section in hand as an activity, by which the run can be cancelled.
struct Tracker<'a> {
    call: &'a Call<'a>,
    choices: HashMap<usize, SectionChoice>,
    progress: watch::Sender<String>,
    cancellation: Cancellation,
    /// The title of the last section that began before any cancellation, and the activity in hand.
    current: Mutex<Option<(String, Underway<'a>)>>,
}

impl Observer for Tracker<'_> {
    fn capture_not_stored(&self, message: &str) {
        self.call.tell(MessageType::WARNING, message);
    }

    fn starting<'a>(&'a self, view: &'a View, index: usize) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            let Call { connection, arguments, .. } = self.call;
            let earlier_title =
                self.current.lock().take().map(|(title, _)| title).filter(|_| self.cancellation.is_requested());
            let title = view.sections[index].title();
            // A section of another file shows at the one that needs it.
            let own_choice = self.choices.get(&index).filter(|_| view.path() == self.call.view.path());
            let choice = own_choice.unwrap_or(&arguments.choice).clone();
            let (lines, cancellation) = (self.progress.subscribe(), self.cancellation.clone());
            let underway =
                activities::begin(connection, &arguments.uri, choice, format!("Running {title}"), lines, cancellation)
                    .await;
            *self.current.lock() = Some((earlier_title.unwrap_or_else(|| title.clone()), underway));
            show::running(self.call, &title).await;
        })
    }
}

/// Without a section, every run of the file.
pub(super) fn cancel(call: &Call<'_>) -> Answer {
    let wanted = (!call.choice()?.is_empty())
        .then(|| call.section())
        .transpose()?
        .and_then(|index| call.view.choices().remove(&index));
    let is_wanted =
        |it: &Activity| it.uri == call.arguments.uri && wanted.as_ref().is_none_or(|choice| it.section == *choice);
    Ok(json!({ "cancelled": call.connection.activities.cancel(is_wanted) }))
}

/// The result of one section, which has a run for each of its rows of data.
fn brief(
    Call { connection, view, .. }: &Call<'_>,
    rows: &[Arc<Run>],
    choices: &HashMap<usize, SectionChoice>,
) -> Value {
    let is_failure =
        |run: &&Arc<Run>| run.outcome.has_failed() || run.outcome.skip.as_ref().is_some_and(|it| !it.is_chosen);
    let deciding = rows.iter().find(is_failure).unwrap_or(&rows[rows.len() - 1]);
    let mut diagnostics = Vec::new();
    // The places of problems count in the run's own file.
    for run in rows.iter().filter(|run| run.file == view.path()) {
        for mut problem in run.outcome.problems(connection.session.reveals_secrets()) {
            if let Some(row) = &run.row {
                problem.message = format!("[{row}] {}", problem.message);
            }
            diagnostics.push(connection.converter(view.document()).diagnostic(&problem));
        }
    }
    json!({
        "runId": deciding.id,
        "choice": Some(deciding.index).filter(|_| deciding.file == view.path()).and_then(|index| choices.get(&index)),
        "label": deciding.section.label,
        "success": !is_failure(&deciding),
        "skipped": deciding.outcome.skip.is_some(),
        "summary": deciding.summary(),
        "durationMs": rows.iter().map(|run| run.elapsed.as_millis()).sum::<u128>(),
        "problems": diagnostics,
    })
}

fn summary(runs: &[Arc<Run>]) -> String {
    if let [run] = runs {
        let first_error = run.outcome.problems(false).into_iter().find(|problem| problem.is_error());
        return format!(
            "{}: {}{}",
            run.title,
            run.summary(),
            first_error.map(|it| format!(" · {it}")).unwrap_or_default()
        );
    }
    let name =
        |run: &Arc<Run>| run.row.as_ref().map_or_else(|| run.title.clone(), |row| format!("{} [{row}]", run.title));
    let failed: Vec<String> = runs.iter().filter(|run| run.outcome.has_failed()).map(name).collect();
    if failed.is_empty() { ide::tally(runs) } else { format!("{}; failed: {}", ide::tally(runs), failed.join(", ")) }
}
