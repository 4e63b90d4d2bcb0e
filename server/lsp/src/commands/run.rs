//! `voiden.runSection` and `voiden.runFile`.

use super::{Answer, activities, show_response};
use crate::connection::Connection;
use serde_json::json;
use std::sync::Arc;
use tower_lsp_server::ls_types::{MessageType, Uri};
use voiden_ls_workspace::{BatchOptions, Run, SectionChoice, View};

pub(super) fn choice_of(view: &View, index: usize) -> SectionChoice {
    let position = view.runnable().take_while(|(other, _)| *other < index).count();
    voiden_ls_ide::choices(view).swap_remove(position)
}

pub(super) async fn sections(connection: &Connection, uri: &Uri, view: &View, indexes: &[usize]) -> Answer {
    let mut batch = connection.session.batch(BatchOptions::default());
    let mut runs = Vec::new();
    for &index in indexes {
        let title = view.sections[index].title();
        let tracked = activities::track(
            connection,
            uri,
            choice_of(view, index),
            format!("Running {title}"),
            batch.run(view, index),
        );
        let Some(run) = tracked.await else {
            connection.editor.tell(MessageType::INFO, format!("{title}: cancelled"));
            return Ok(json!({ "cancelled": true }));
        };
        runs.push(run);
    }

    let passed = runs.iter().all(|run| run.outcome.is_success());
    connection.editor.tell(if passed { MessageType::INFO } else { MessageType::WARNING }, summary(&runs));
    let page = show_response::show(connection, &runs).await?;
    let brief = |run: &Arc<Run>| json!({ "runId": run.id, "label": run.label, "success": run.outcome.is_success(), "summary": run.outcome.summary() });
    Ok(json!({ "success": passed, "results": runs.iter().map(brief).collect::<Vec<_>>(), "responseUri": page }))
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
