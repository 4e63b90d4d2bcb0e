use super::texts::{Form, hand_out_version, section_start};
use super::{Answer, Call, Effect, Tool, view, without_nulls};
use crate::budget::{self, CONTENT_BYTES};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::Excerpt;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReadDocument {
    file_path: String,
    form: Option<Form>,
    section_label: Option<String>,
    section_index: Option<usize>,
    /// The nextLine of an earlier reply.
    from_line: Option<usize>,
    from_column: Option<usize>,
    /// Only in a conflict.
    side: Option<Side>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Side {
    Disk,
    Buffer,
    OtherBuffer,
}

impl Tool for ReadDocument {
    const NAME: &str = "read_document";
    const DESCRIPTION: &str = "Gives the current text of a file or one section, unsaved edits included, and its version. Prefer the short form.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let view = match self.side {
            None => view(session, &self.file_path)?,
            Some(Side::Disk) => session.view_of_side(self.file_path.as_ref(), None)?,
            Some(Side::Buffer) => session.view_of_side(self.file_path.as_ref(), Some(0))?,
            Some(Side::OtherBuffer) => session.view_of_side(self.file_path.as_ref(), Some(1))?,
        };
        let section = section_start(&view, self.section_label, self.section_index)?;
        let Excerpt { first_line, text } =
            self.form.unwrap_or_default().text_of(session, &Snapshot::of(&view), None).excerpt(section);

        let (line, column) = (self.from_line.unwrap_or(1).max(first_line), self.from_column.unwrap_or(1).max(1));
        let rest = &text[text.split_inclusive('\n').take(line - first_line).map(str::len).sum()..];
        let rest = &rest[rest.chars().take(column - 1).map(char::len_utf8).sum()..];
        let mut page = budget::start_of(rest, CONTENT_BYTES);
        let (mut next_line, mut next_column) = (None, None);
        if page.len() < rest.len() {
            match page.rfind('\n') {
                Some(end) => page = &page[..=end],
                None => next_column = Some(column + page.chars().count()),
            }
            next_line = Some(line + page.matches('\n').count());
        }
        let reply = json!({
            "version": hand_out_version(session, &view, None),
            "source": view.source,
            "fromLine": section.map(|_| line),
            "text": page,
            "nextLine": next_line,
            "nextColumn": next_column,
        });
        Ok(without_nulls(reply).into())
    }
}
