//! `read_document` and `edit_document`.

use super::check_file::standing;
use super::{Answer, Call, Effect, Tool, view, view_or_empty, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::{self as ide, AgentText, EditError, Replacement};

const PAGE_BYTES: usize = 60_000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReadDocument {
    file_path: String,
    /// The nextLine of an earlier reply.
    from_line: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct EditDocument {
    file_path: String,
    /// From the last reply about this file. Not needed for a new file.
    version: Option<String>,
    /// Applied in order, all or none.
    edits: Option<Vec<Edit>>,
    /// The whole new text, instead of edits.
    text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Edit {
    old_text: String,
    new_text: String,
    /// Where oldText starts, if it occurs several times.
    line: Option<usize>,
}

impl Tool for ReadDocument {
    const NAME: &str = "read_document";
    const DESCRIPTION: &str = "Gives a file's current text, unsaved edits included, and its version.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let view = view(session, &self.file_path)?;
        let whole = AgentText::of(&Snapshot::of(&view)).whole();
        let mut lines =
            (1..).zip(whole.split_inclusive('\n')).skip(self.from_line.unwrap_or(1).saturating_sub(1)).peekable();
        let mut text = String::new();
        while let Some((_, line)) = lines.next_if(|_| text.len() < PAGE_BYTES) {
            text += line;
        }
        let next_line = lines.next().map(|(number, _): (usize, _)| number);
        let reply = json!({ "version": ide::version(view.document()), "source": view.source, "text": text, "nextLine": next_line });
        Ok(without_nulls(reply).into())
    }
}

impl Tool for EditDocument {
    const NAME: &str = "edit_document";
    const DESCRIPTION: &str = "Edits or creates a file, unless it has changed since that version. Replies with the new version and diagnostics.";
    const EFFECT: Effect = Effect::Rewrites;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let before = view_or_empty(session, &self.file_path)?;
        let is_new = before.document().text().is_empty();
        match self.version.filter(|version| !version.is_empty()) {
            None if is_new => {}
            None => return Err("this file exists, so pass its version; read_document gives it".into()),
            Some(version) if version == ide::version(before.document()) => {}
            Some(_) => return Err(EditError::Stale.into()),
        }
        let snapshot = Snapshot::of(&before);
        let text = AgentText::of(&snapshot);
        let rewrite = match (self.edits, self.text) {
            (Some(edits), None) => {
                let convert = |Edit { old_text, new_text, line }| Replacement { old_text, new_text, line };
                text.with_replacements(&edits.into_iter().map(convert).collect::<Vec<_>>())?
            }
            (None, Some(_)) if before.document().text().len() > PAGE_BYTES => {
                return Err("this file is longer than one page of read_document, so change it by edits".into());
            }
            (None, Some(whole)) => text.with_text(&whole)?,
            _ => return Err("pass either edits or text".into()),
        };
        if rewrite.changes_nothing() {
            return Ok(standing(&before).into());
        }
        session.write(before.path(), None, &rewrite).await?;
        // Of the text that the agent knows, so that its next edit is refused if the person has typed meanwhile.
        let source = view(session, &self.file_path)?.source;
        Ok(standing(&session.view_of(before.path(), rewrite.result(), source)).into())
    }
}
