//! The report of `voiden-runner run --json`, with each section's label added.

use crate::{Stop, Summary};
use serde::Serialize;
use serde_json::json;
use std::io::{self, Write};
use voiden_ls_model::RunResult;
use voiden_ls_store::{SectionResult, Spool};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonEntry {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scenario: Option<String>,
    #[serde(flatten)]
    result: RunResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    retries: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body_file: Option<String>,
}

pub(crate) fn write(summary: &Summary, spool: &mut Spool, out: &mut dyn Write) -> io::Result<()> {
    let mut totals = json!({ "total": summary.total(), "passed": summary.passed, "failed": summary.failed });
    if let Some(environment) = summary.environment() {
        totals["environment"] = environment.into();
    }
    if let Some(plugins) = &summary.active_plugins {
        totals["totalDurationMs"] = json!(summary.duration.as_millis());
        totals["activePlugins"] = json!(plugins);
    }
    if summary.skipped > 0 {
        totals["skipped"] = summary.skipped.into();
    }
    if let Some(stop) = summary.stop {
        totals["stoppedBy"] = if stop == Stop::Bail { "bail" } else { "interrupt" }.into();
    }
    write!(out, "{{\n  \"schemaVersion\": \"1\",\n  \"summary\": {},\n  \"requests\": [", indented(&totals, "\n  ")?)?;
    for (position, entry) in spool.entries()?.enumerate() {
        let SectionResult { file, label, scenario, result, retries, body_file, .. } = entry?;
        let retries = if retries > 0 { Some(retries) } else { None };
        let item = JsonEntry { file, label, scenario, result, retries, body_file };
        write!(out, "{}\n    {}", if position > 0 { "," } else { "" }, indented(&item, "\n    ")?)?;
    }
    writeln!(out, "\n  ]\n}}")
}

/// Pretty JSON with `line_start` for each line break. Those inside a string are escaped, and so stay.
fn indented(value: &impl Serialize, line_start: &str) -> io::Result<String> {
    Ok(serde_json::to_string_pretty(value)?.replace('\n', line_start))
}
