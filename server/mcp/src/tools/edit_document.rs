use super::check_file::standing;
use super::texts::{Form, hand_out_version, section_start};
use super::{Answer, Call, Effect, Tool, view, view_or_empty};
use crate::budget::{self, CONTENT_BYTES};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::sync::Arc;
use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_format::merge::{Declined, Merging};
use voiden_ls_ide::{self as ide, EditError, Excerpt, Replacement};
use voiden_ls_store::{ChangeError, Session};

/// How much of the lines that are in the way a refusal quotes.
const QUOTED_BYTES: usize = 4000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct EditDocument {
    file_path: String,
    /// From the last reply about this file. Not needed for a new file.
    version: Option<String>,
    form: Option<Form>,
    /// Keeps edits or text to this section.
    section_label: Option<String>,
    section_index: Option<usize>,
    /// Applied in order, all or none.
    edits: Option<Vec<Edit>>,
    /// The whole new text, instead of edits. Empty, it deletes the section.
    text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Edit {
    old_text: String,
    new_text: String,
    /// Where oldText starts in the file as it was read, if it occurs several times.
    line: Option<usize>,
    replace_all: Option<bool>,
}

impl Tool for EditDocument {
    const NAME: &str = "edit_document";
    const DESCRIPTION: &str = "Edits or creates a file. What others have changed since that version is kept, unless it is in \
        the same lines. Replies with the new version and diagnostics.";
    const EFFECT: Effect = Effect::Rewrites;

    async fn call(self, call: Call<'_>) -> Answer {
        let (session, form) = (call.session, self.form.unwrap_or_default());
        let present = view_or_empty(session, &self.file_path)?;
        let new_texts = self.edits.iter().flatten().map(|edit| &edit.new_text).chain(&self.text);
        let has_stand_in = new_texts.map(|text| ide::stand_ins_in(text)).sum::<usize>() > 0;
        let (read, typed) = as_read(session, &present, self.version.as_deref(), has_stand_in)?;
        let section = section_start(&read, self.section_label, self.section_index)?;
        let text = form.text_of(session, &Snapshot::of(&read), typed.as_deref());
        let rewrite = match (self.edits, self.text) {
            (Some(edits), None) => {
                let convert = |Edit { old_text, new_text, line, replace_all }| Replacement {
                    old_text,
                    new_text,
                    line,
                    replaces_all: replace_all == Some(true),
                };
                text.with_replacements(&Vec::from_iter(edits.into_iter().map(convert)), section)?
            }
            (None, Some(new_text)) => {
                let old_text = text.excerpt(section).text;
                if budget::start_of(&old_text, CONTENT_BYTES).len() < old_text.len() && !new_text.is_empty() {
                    return Err("that text is longer than one page of read_document, so change it by edits".into());
                }
                text.with_text(&new_text, section)?
            }
            _ => return Err("pass either edits or text".into()),
        };
        if rewrite.source != *read.document() {
            let bases = [read.document().text()];
            match session.write(present.path(), None, &Merging::new(&bases, rewrite.source.text())).await {
                Ok(_) => {}
                Err(ChangeError::Declined(declined)) => return Err(refusal(session, &present, &declined, form).into()),
                Err(ChangeError::Write(error)) => return Err(error.into()),
            }
        }
        // The reply is about the text that the agent knows, so that its next edit too is merged with those of others.
        let now = view(session, &self.file_path).unwrap_or(present);
        let known = session.view_of(now.path(), &rewrite.source, now.source);
        let mut reply = standing(call, &known, form, rewrite.typed.as_deref()).await;
        if ide::version(now.document()) != ide::version(known.document()) {
            reply["changedByOthers"] = true.into();
            // The two edits together may have a fault that neither has. A fix would be for a text that the agent lacks.
            reply["diagnostics"] = standing(call, &now, form, None).await["diagnostics"].take();
            for diagnostic in reply["diagnostics"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
            {
                diagnostic.shift_remove("fix");
            }
        }
        Ok(reply.into())
    }
}

/// The version that the edit is made on, with its short form if the agent has typed that.
fn as_read(
    session: &Session,
    present: &View,
    version: Option<&str>,
    has_stand_in: bool,
) -> Result<(View, Option<Arc<str>>), String> {
    let (path, document) = (present.path(), present.document());
    let Some(version) = version.filter(|version| !version.is_empty()) else {
        if !document.text().is_empty() {
            return Err("this file exists, so pass its version; read_document gives it".to_owned());
        }
        return Ok((session.view_of(path, document, present.source), None));
    };
    let known = session.known_text(path, version);
    let read = match &known {
        // A hub that has restarted since may number the secrets otherwise.
        None if has_stand_in => return Err(EditError::Stale.to_string()),
        _ if version == ide::version(document) => Arc::clone(document),
        Some(known) if !document.text().is_empty() => Arc::new(document.replaced(known.source.to_string())),
        _ => return Err(EditError::Stale.to_string()),
    };
    Ok((session.view_of(path, &read, present.source), known.and_then(|known| known.typed)))
}

fn refusal(session: &Session, file: &View, Declined { document, conflict }: &Declined, form: Form) -> String {
    let view = session.view_of(file.path(), document, file.source);
    let Excerpt { first_line, text } = form.text_of(session, &Snapshot::of(&view), None).lines_at(conflict.ours);
    let what = if conflict.ours.range().is_empty() { "deleted" } else { "changed" };
    format!(
        "that version is stale, and somebody has {what} those lines, so nothing was written. Edit version {} instead, \
        which from line {first_line} reads:\n{}",
        hand_out_version(session, &view, None),
        budget::shortened(&text, QUOTED_BYTES),
    )
}
