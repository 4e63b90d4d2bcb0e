//! `voiden.runSection`, `voiden.runFile` and `voiden.cancel`.

use super::activities::{self, Activity};
use super::{Answer, Call, show};
use serde_json::{Value, json};
use std::sync::Arc;
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_analysis::Run;
use voiden_ls_runner::BatchOptions;

pub(super) async fn sections(call: &Call<'_>, indexes: &[usize]) -> Answer {
    let Call { connection, view, arguments } = call;
    let progress = tokio::sync::watch::Sender::default();
    let mut batch = connection.runner.batch(BatchOptions { progress: Some(progress.clone()), ..Default::default() });
    let (mut runs, mut choices) = (Vec::new(), view.choices());
    for &index in indexes {
        let (title, choice) = (view.sections[index].title(), choices.remove(&index).unwrap_or_default());
        let work = batch.run(view, index);
        let Some(run) = activities::track(
            connection,
            &arguments.uri,
            choice,
            format!("Running {title}"),
            progress.subscribe(),
            work,
        )
        .await
        else {
            call.tell(MessageType::INFO, format!("{title}: cancelled"));
            return Ok(json!({ "cancelled": true }));
        };
        runs.push(run);
    }

    let passed = runs.iter().all(|run| run.outcome.is_success());
    call.tell(if passed { MessageType::INFO } else { MessageType::WARNING }, summary(&runs));
    let results: Value = runs.iter().map(|run| brief(call, run)).collect();
    Ok(json!({ "success": passed, "results": results, "responseUri": show::runs(call, runs).await? }))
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

fn brief(Call { connection, view, .. }: &Call<'_>, run: &Run) -> Value {
    let problems = run.outcome.problems(connection.session.reveals_secrets());
    json!({
        "runId": run.id,
        "label": run.section.label,
        "success": run.outcome.is_success(),
        "summary": run.outcome.summary(),
        "durationMs": run.outcome.duration.as_millis(),
        "problems": problems.iter().map(|problem| connection.converter(view.document()).diagnostic(problem)).collect::<Vec<_>>(),
    })
}

fn summary(runs: &[Arc<Run>]) -> String {
    if let [run] = runs {
        let first_error = run.outcome.problems(false).into_iter().find(|problem| problem.is_error());
        return format!(
            "{}: {}{}",
            run.title,
            run.outcome.summary(),
            first_error.map(|it| format!(" · {it}")).unwrap_or_default()
        );
    }
    let failed: Vec<&str> = runs.iter().filter(|run| !run.outcome.is_success()).map(|run| run.title.as_str()).collect();
    let names = if failed.is_empty() { String::new() } else { format!("; failed: {}", failed.join(", ")) };
    format!("{} of {} sections passed{names}", runs.len() - failed.len(), runs.len())
}
