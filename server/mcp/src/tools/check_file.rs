use super::texts::{Form, hand_out_version};
use super::{Answer, Call, Effect, Tool, view, without_nulls};
use crate::budget::{self, CONTENT_BYTES};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_format::Problem;
use voiden_ls_ide::{self as ide, Replacement};

const MAX_DIAGNOSTICS: usize = 50;
const MAX_MESSAGE_BYTES: usize = 2000;
/// A longer fix is left out, since one that is cut would do harm.
const MAX_FIX_BYTES: usize = 20_000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct CheckFile {
    file_path: String,
    form: Option<Form>,
}

impl Tool for CheckFile {
    const NAME: &str = "check_file";
    const DESCRIPTION: &str = "Lists a file's problems. The edits of a fix are for edit_document. Sends nothing.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, call: Call<'_>) -> Answer {
        let view = view(call.session, &self.file_path)?;
        let typed = call.session.known_text(view.path(), &ide::version(view.document())).and_then(|known| known.typed);
        Ok(standing(call, &view, self.form.unwrap_or_default(), typed.as_deref()).await.into())
    }
}

/// The file's version and diagnostics, which every tool that writes replies with too. `typed` is its short form as the
/// agent has typed it.
pub(super) async fn standing(call: Call<'_>, view: &View, form: Form, typed: Option<&str>) -> Value {
    let snapshot = Snapshot::of(view);
    let mut problems = ide::with_run_findings(ide::check(&snapshot), &snapshot);
    for tool in snapshot.tools() {
        problems.extend(voiden_ls_publish::rehearse(tool, call.runner).await);
    }
    problems.sort_by_key(|problem| problem.severity);
    let text = form.text_of(call.session, &snapshot, typed);
    let edit = |Replacement { old_text, new_text, line, .. }| json!({ "oldText": old_text, "newText": new_text, "line": line });
    let describe = |problem: &Problem| {
        let (line, column) = text.line_and_column(problem.span);
        let fix = problem.fix.as_ref().and_then(|fix| {
            let edits: Value = text.replacements(&fix.edits).into_iter().map(edit).collect();
            (edits != json!([]) && budget::size(&edits) <= MAX_FIX_BYTES)
                .then(|| json!({ "title": fix.title, "edits": edits }))
        });
        without_nulls(json!({
            "line": line,
            "column": column,
            "severity": problem.severity.name(),
            "code": problem.code.name(),
            "message": budget::shortened(&text.shown(&problem.to_string()), MAX_MESSAGE_BYTES),
            "fix": fix,
        }))
    };
    let diagnostics = budget::leading(problems.iter().take(MAX_DIAGNOSTICS).map(describe), CONTENT_BYTES);
    without_nulls(json!({
        "version": hand_out_version(call.session, view, typed),
        "source": view.source,
        "diagnostics": diagnostics,
        "omitted": Some(problems.len() - diagnostics.len()).filter(|count| *count > 0),
    }))
}
