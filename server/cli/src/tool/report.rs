//! What was found out about tools, as text and as JSON.

use crate::output::{self, BAD, FAINT, GOOD, inert, styled};
use serde_json::{Value, json};
use voiden_ls_analysis::tools::{ToolState, VerificationRow};
use voiden_ls_publish::{Decision, Entry, RowOutcome};

pub(crate) fn row_line(row: &VerificationRow, outcome: &RowOutcome) -> String {
    format!("{} {} ({}) {}", if outcome.passed() { "✓" } else { "✗" }, row.label(), row.role, outcome.summary)
}

pub(crate) fn decision_lines(entry: &Entry) -> String {
    let (tool, state) = (&entry.tool, entry.state());
    let name = tool.definition.shown_name();
    let note = entry.note().map(|note| format!(": {note}")).unwrap_or_default();
    match entry.decision {
        Decision::Excluded => {
            let issues = tool.errors().map(|it| format!("\n      [{}] {}: {it}", it.code.name(), tool.place(it.span)));
            format!("  [EXCLUDED] {name}{}", issues.collect::<String>())
        }
        Decision::Disabled => format!("  [WITHDRAWN] {name} — disabled"),
        Decision::Pending => format!("  [VERIFYING] {name}"),
        Decision::Withdrawn => format!("  [WITHDRAWN] {name} — failing{note}"),
        Decision::Served if state == ToolState::Verified => format!("  [SERVED] {name} — verified"),
        Decision::Served => format!("  [SERVED ({0})] {name} — {0}{note}", state.name()),
    }
}

pub(super) fn text_report(entries: &[Entry]) {
    let (excluded, valid): (Vec<&Entry>, Vec<&Entry>) =
        entries.iter().partition(|it| it.decision == Decision::Excluded);
    for entry in &excluded {
        output::line(inert(decision_lines(entry).trim_start()));
    }
    for entry in &valid {
        let style = match entry.state() {
            ToolState::Verified => GOOD,
            ToolState::Unverified => FAINT,
            ToolState::Failing => BAD,
        };
        let note = entry.note().map(|note| format!(": {note}")).unwrap_or_default();
        output::line(format!(
            "{} — {}{}",
            entry.tool.definition.name,
            styled(style, entry.state().name()),
            inert(note)
        ));
        for (row, outcome) in entry.verification.rows(&entry.tool) {
            output::line(format!("  {}", inert(row_line(row, outcome))));
        }
    }
    let counts = [ToolState::Verified, ToolState::Unverified, ToolState::Failing]
        .map(|state| format!("{} {}", valid.iter().filter(|entry| entry.state() == state).count(), state.name()));
    output::line(format!("{}, {} excluded", counts.join(", "), excluded.len()));
}

pub(super) fn json_report(entries: &[Entry]) -> Value {
    let result = |(row, outcome): (&VerificationRow, &RowOutcome)| {
        let mut result = json!({ "entry": row, "passed": outcome.passed(), "runResult": outcome.result });
        if !outcome.passed() {
            result["reason"] = if row.role == "auth-check" { "auth-failure" } else { "contract-failure" }.into();
        }
        result
    };
    let report = |entry: &Entry| {
        let results: Value = entry.verification.rows(&entry.tool).map(result).collect();
        let mut report = json!({ "tool": entry.tool.definition, "state": entry.state(), "results": results });
        if let Some(note) = entry.note() {
            report["note"] = note.into();
        }
        report
    };
    let issues = entries.iter().flat_map(|Entry { tool, .. }| {
        tool.errors().map(|it| json!({ "tool": tool.definition, "check": it.code.name(), "message": it.to_string() }))
    });
    let tools: Value = entries.iter().filter(|entry| entry.tool.is_valid()).map(report).collect();
    json!({ "tools": tools, "issues": issues.collect::<Value>() })
}
