//! The report of `voiden-runner run --json`, with each section's label added.

use super::{Report, Totals};
use crate::output;
use serde::Serialize;
use serde_json::json;
use std::path::Path;
use voiden_ls_engine::{Presentation, RunResult};
use voiden_ls_workspace::{Run, View, real_path};

pub(super) struct JsonReport {
    presentation: Presentation,
    active_plugins: Vec<&'static str>,
    requests: Vec<Item>,
}

#[derive(Serialize)]
struct Item {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(flatten)]
    result: RunResult,
    #[serde(rename = "bodyFile", skip_serializing_if = "Option::is_none")]
    body_file: Option<String>,
}

impl JsonReport {
    pub(super) fn new(reveal_secrets: bool) -> Self {
        Self {
            presentation: Presentation { reveal_secrets, body_limit: None },
            active_plugins: Vec::new(),
            requests: Vec::new(),
        }
    }
}

impl Report for JsonReport {
    fn section(&mut self, _: &Path, view: &View, run: &Run, body_file: Option<&Path>) {
        self.active_plugins = view.gate.active_plugins();
        self.requests.push(Item {
            file: run.file.display().to_string(),
            label: run.label.clone(),
            result: run.report(self.presentation),
            body_file: body_file.map(|path| path.display().to_string()),
        });
    }

    fn unreadable(&mut self, file: &Path, error: String) {
        self.requests.push(Item {
            file: real_path(file).display().to_string(),
            label: None,
            result: RunResult::file_failure(error),
            body_file: None,
        });
    }

    fn finish(&mut self, Totals { passed, failed, duration }: &Totals) -> anyhow::Result<()> {
        let summary = json!({
            "total": passed + failed,
            "passed": passed,
            "failed": failed,
            "totalDurationMs": duration.as_millis(),
            "activePlugins": self.active_plugins,
        });
        output::json(&json!({ "schemaVersion": "1", "summary": summary, "requests": self.requests }))
    }
}
