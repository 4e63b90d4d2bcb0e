//! One call of a published tool, and the result that its caller may see.

use serde_json::{Map, Value};
use voiden_ls_analysis::tools::Tool;
use voiden_ls_model::{Presentation, RunResult};
use voiden_ls_runner::{BatchOptions, Runner};

/// What the call captures stays in `caller`, for its later calls.
pub(crate) async fn call(
    tool: &Tool,
    caller: &Runner,
    given: Map<String, Value>,
    body_limit: usize,
) -> Result<RunResult, String> {
    let arguments = tool.definition.bind(given)?;
    let target = tool.request.as_ref().ok_or("this tool has no request")?;
    let options =
        BatchOptions { arguments, overrides: tool.hidden_variables(target), unlisted: true, ..BatchOptions::default() };
    let mut batch = caller.batch(options);
    let run = batch.run(&target.view, target.index).await;
    let outcome = run.outcome.clone().with_credentials_hidden(target.view.environment());
    let mut result = outcome.report(Presentation { reveal_secrets: false, body_limit: Some(body_limit) });
    // The caller has asked for this very request, so one that is skipped is no success.
    result.success = result.has_passed();
    // Masking knows only declared secrets, and what was sent may hold others.
    result.request_headers.clear();
    result.request_body = None;
    result.url.truncate(result.url.find('?').unwrap_or(result.url.len()));
    Ok(result)
}
