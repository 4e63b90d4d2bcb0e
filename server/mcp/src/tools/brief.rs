//! A result in few bytes: a line for a pass, and what it takes to find a failure.

use super::without_nulls;
use crate::budget;
use serde_json::{Value, json};
use voiden_ls_format::{Code, Problem, Span};
use voiden_ls_model::{ReportEntry, RunResult, json_text};

/// How much of a failure's body a brief result has.
pub(super) const BODY_START: usize = 500;
/// How many failed assertions and warnings it has, and how much of each message and value.
const MAX_FINDINGS: usize = 5;
const MESSAGE_BYTES: usize = 1000;
const VALUE_BYTES: usize = 200;

/// `problems` end with one for each failed assertion, and `head` is the start of the section. It also gives the span of
/// each thing that should get a `place`, with its JSON pointer.
pub(super) fn brief(result: &RunResult, problems: &[Problem], head: Option<Span>) -> (Value, Vec<(String, Span)>) {
    let short = |value: &Option<Value>| {
        let value = value.as_ref()?;
        let text = json_text::plain(value);
        Some(if text.len() > VALUE_BYTES { budget::shortened(&text, VALUE_BYTES).into() } else { value.clone() })
    };
    let mut values = Vec::new();
    for entry in &result.report_entries {
        if let ReportEntry::Assertion { passed: false, expected, actual, .. } = entry {
            values.push([("expected", short(expected)), ("actual", short(actual))]);
        }
    }
    let (others, failed) = problems.split_at(problems.len() - values.len());
    let (mut failures, mut places) = (Vec::new(), Vec::new());
    for (problem, values) in failed.iter().zip(values).take(MAX_FINDINGS) {
        let message = budget::shortened(&problem.message, MESSAGE_BYTES);
        let mut failure = json!({ "message": message });
        places.push((format!("/failures/{}", failures.len()), problem.span));
        for (key, value) in values {
            if let Some(value) = value {
                failure[key] = value;
            }
        }
        failures.push(failure);
    }
    let warnings = others.iter().filter(|problem| !problem.is_error());
    // A capture finds nothing in most failures, and that tells no more than they do.
    let warnings = warnings.filter(|problem| !result.has_failed() || problem.code != Code::CaptureFailed);
    let warnings: Vec<String> =
        warnings.take(MAX_FINDINGS).map(|it| budget::shortened(&it.to_string(), MESSAGE_BYTES)).collect();

    let mut brief = json!({
        "success": result.success,
        "status": result.status,
        "runId": result.run_id,
        "row": result.row,
        "attempts": result.attempts,
        "skipped": result.skipped.then_some(true),
        "skipReason": result.skip_reason,
        "warnings": (!warnings.is_empty()).then_some(warnings),
    });
    if result.has_failed() || result.run_id.is_none() {
        brief["request"] = budget::shortened(format!("{} {}", result.method, result.url).trim(), MESSAGE_BYTES).into();
    }
    if result.has_failed() {
        let first_error = others.iter().find(|problem| problem.is_error()).map(|problem| problem.span);
        let body = result.body.as_deref().map(|body| budget::start_of(body, BODY_START));
        places.extend(first_error.or(head.filter(|_| failures.is_empty())).map(|span| (String::new(), span)));
        brief["error"] = result.error.as_ref().map(|error| budget::shortened(error, 2 * MESSAGE_BYTES)).into();
        brief["omittedFailures"] = Some(failed.len() - failures.len()).filter(|count| *count > 0).into();
        brief["failures"] = (!failures.is_empty()).then_some(failures).into();
        brief["body"] = body.into();
        brief["truncated"] = (result.truncated || body != result.body.as_deref()).then_some(true).into();
    }
    (without_nulls(brief), places)
}
