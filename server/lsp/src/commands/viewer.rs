//! What a plugin with a viewer of responses is told, and the commands by which it reads and uses them.

use super::{Answer, Call, Failure, pages};
use crate::locator::Locator;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use tower_lsp_server::ls_types::MessageType;
use tower_lsp_server::ls_types::notification::Notification;
use voiden_ls_analysis::Run;
use voiden_ls_ide::{self as ide, Addition, RunDetails, RunLine, Showing, ShownBody};
use voiden_ls_store::ListedRun;

/// How many runs of a section can be gone back to.
const MAX_HISTORY: usize = 20;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ResponseArguments {
    run_id: String,
    /// A path into the response.
    path: Option<String>,
    /// Holds for this one answer.
    reveal_secrets: bool,
    indent: bool,
    /// The file to save to. Without one, it is a new file that goes when the editor does.
    target: Option<PathBuf>,
}

/// Has a viewer show that a section is running, an event of its stream, or the runs that have ended.
enum Show {}

impl Notification for Show {
    type Params = Value;
    const METHOD: &str = "voiden/show";
}

impl Call<'_> {
    pub(super) fn has_viewer(&self) -> bool {
        self.connection.editor.has_viewer && !self.arguments.quiet
    }

    pub(super) async fn show_in_viewer(&self, what: Value) {
        self.connection.editor.peer.send_notification::<Show>(what).await;
    }

    fn run(&self) -> Result<Arc<Run>, Failure> {
        let run = self.connection.session.run_by_id(&self.arguments.response.run_id);
        Ok(run.ok_or("That response is no longer kept. Run its section again.")?)
    }
}

/// Each run comes with the document that it is of, which is the command's own unless that needed another file.
pub(super) fn finished(call: &Call<'_>, runs: &[Arc<Run>], is_cancelled: bool) -> Value {
    let Call { connection, view, arguments } = call;
    let line = |run: &Arc<Run>| {
        let mut line = json!(RunLine::of(run, connection.session.reveals_secrets()));
        let other = || Locator::new(connection, Some(&arguments.uri)).uri(&run.file);
        line["uri"] = json!(if run.file == view.path() { arguments.uri.clone() } else { other() });
        line
    };
    let lines: Value = ide::failures_first(runs).into_iter().map(line).collect();
    json!({ "kind": "finished", "tally": ide::tally(runs), "cancelled": is_cancelled, "runs": lines })
}

pub(super) fn read(call: &Call<'_>) -> Answer {
    let (session, asked, run) = (&call.connection.session, &call.arguments.response, call.run()?);
    let reveal_secrets = asked.reveal_secrets || session.reveals_secrets();
    let showing = Showing { reveal_secrets, indents_json: asked.indent };
    let body = match asked.path.as_deref().filter(|path| !path.trim().is_empty()) {
        Some(path) => ShownBody::at(&run.outcome, path.trim(), showing)?,
        None => ShownBody::of(&run.outcome, showing),
    };
    let earlier = |ListedRun { run, originator, .. }: ListedRun| {
        let mut line = json!(RunLine::of(&run, false));
        (line["at"], line["who"]) = (format!("{:.0}", run.finished_at).into(), json!(originator));
        line["environment"] = run.environment.as_str().into();
        line
    };
    let mut answer = json!(RunDetails::of(&run, reveal_secrets));
    answer["history"] = session.runs_like(&run).into_iter().take(MAX_HISTORY).map(earlier).collect();
    (answer["revealsSecrets"], answer["body"]) = (reveal_secrets.into(), json!(body));
    Ok(answer)
}

/// Writes the body as it came. A mask would spoil the file.
pub(super) fn save(call: &Call<'_>) -> Answer {
    let run = call.run()?;
    let response = run.outcome.response.as_ref().ok_or("That run got no response.")?;
    let path = match &call.arguments.response.target {
        Some(target) => target.clone(),
        None => pages::new_folder(call)?.join(format!("body.{}", response.file_extension())),
    };
    pages::save_body(response, &path).map_err(|error| format!("`{}` cannot be written: {error}", path.display()))?;
    Ok(json!({ "path": path }))
}

pub(super) async fn add_row(call: &Call<'_>, addition: Addition) -> Answer {
    let (view, run) = (&call.view, call.run()?);
    let index =
        view.section_of(&run).filter(|_| run.file == view.path()).ok_or("The section of that response is gone.")?;
    let path = call.arguments.response.path.as_deref().ok_or("this command needs the `path` of a value")?;
    let fix = ide::addition_for(view, &view.sections[index], &run.outcome, path, addition)?;
    call.edit(fix.edits).await?;
    call.tell(MessageType::INFO, &fix.title);
    Ok(json!({ "added": true }))
}
