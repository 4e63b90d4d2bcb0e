//! `voiden.newRequest`, and `voiden.runSection` on a request that is no section yet.

use super::{Answer, Arguments, Call, Failure, run};
use crate::schedule::BufferText;
use serde_json::json;
use std::sync::Arc;
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::{self as ide, Pasted};
use voiden_ls_model::write;

/// What a request starts as when the editor has not asked the person for one.
const EXAMPLE: &str = "### First request\nGET https://example.com/\n?? status equals 200";

/// Adds the request in `text` at the end of the file, and runs it. Without one it adds an example, which is not sent.
pub(super) async fn add(call: &Call<'_>) -> Answer {
    let Call { view, arguments, .. } = call;
    let typed = arguments.text.as_deref().filter(|text| !text.trim().is_empty());
    let drafts = ide::requests_in(typed.unwrap_or(EXAMPLE), view)?;
    let (document, text) = (view.document(), write::text_of(&drafts, &view.sources.inherited_tables(view.files())));
    call.edit(vec![document.addition(document.text().len(), &text)]).await?;
    let labels: Vec<String> = drafts.into_iter().map(|draft| draft.label).collect();
    if typed.is_none() {
        return Ok(json!({ "labels": labels }));
    }
    run_labelled(call, &labels).await
}

/// The request that is pasted at the command's line. The section around it is not what the person means.
pub(super) fn pasted(Call { connection, view, arguments }: &Call<'_>) -> Result<Option<Pasted>, Failure> {
    let Some(line) = arguments.line.filter(|_| arguments.choice.is_empty()) else { return Ok(None) };
    let converter = connection.converter(view.document());
    let offset = converter.shown().line(line).start;
    Ok(match &converter.form {
        Some(form) => ide::pasted_in_short_form(view, form, offset)?,
        None => ide::pasted_at(&Snapshot::of(view), offset)?,
    })
}

pub(super) async fn run_pasted(call: &Call<'_>, pasted: Pasted) -> Answer {
    call.edit(pasted.fix.edits).await?;
    run_labelled(call, &pasted.labels).await
}

/// Runs sections that have just been written.
async fn run_labelled(Call { connection, view, arguments }: &Call<'_>, labels: &[String]) -> Answer {
    let text = BufferText::take(connection, &arguments.uri);
    let view = match &text {
        Some(text) => text.view(connection),
        None => connection.session.view(view.path())?,
    };
    let is_new = |index: &usize| view.sections[*index].label.as_ref().is_some_and(|label| labels.contains(label));
    let indexes: Vec<usize> = view.runnable().map(|(index, _)| index).filter(is_new).collect();
    if indexes.is_empty() {
        return Err("the new section has been changed meanwhile; run it by its lens".into());
    }
    let arguments = Arguments { quiet: arguments.quiet, ..Arguments::new(&arguments.uri) };
    run::sections(&Call { connection, view: Arc::new(view), arguments }, indexes).await
}
