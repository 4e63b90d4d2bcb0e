use super::{Answer, Call, Effect, Tool, view, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_format::Problem;
use voiden_ls_ide::{self as ide, AgentText, Replacement};

const MAX_DIAGNOSTICS: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct CheckFile {
    file_path: String,
}

impl Tool for CheckFile {
    const NAME: &str = "check_file";
    const DESCRIPTION: &str = "Lists a file's problems. The edits of a fix are for edit_document. Sends nothing.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        Ok(standing(&view(session, &self.file_path)?).into())
    }
}

/// The file's version and diagnostics, which every tool that writes replies with too.
pub(super) fn standing(view: &View) -> Value {
    let snapshot = Snapshot::of(view);
    let (document, text) = (view.document(), AgentText::of(&snapshot));
    let mut problems = ide::with_run_findings(ide::check(&snapshot), &snapshot);
    problems.sort_by_key(|problem| problem.severity);
    let edit =
        |Replacement { old_text, new_text, line }| json!({ "oldText": old_text, "newText": new_text, "line": line });
    let describe = |problem: &Problem| {
        let (line, column) = document.line_and_column(problem.span.start);
        let fix = problem.fix.as_ref().map(|fix| {
            json!({ "title": fix.title, "edits": text.replacements(&fix.edits).into_iter().map(edit).collect::<Value>() })
        });
        without_nulls(json!({
            "line": line,
            "column": column,
            "severity": problem.severity.name(),
            "code": problem.code.name(),
            "message": text.shown(&problem.to_string()),
            "fix": fix,
        }))
    };
    without_nulls(json!({
        "version": ide::version(document),
        "source": view.source,
        "diagnostics": problems.iter().take(MAX_DIAGNOSTICS).map(describe).collect::<Value>(),
        "omitted": problems.len().checked_sub(MAX_DIAGNOSTICS).filter(|count| *count > 0),
    }))
}
