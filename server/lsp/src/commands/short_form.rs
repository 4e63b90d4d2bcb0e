//! `voiden.openShort`, and the commands by which a plugin reads, saves and mends a short form.

use super::{Answer, Call, Failure};
use crate::code_action::actions_at;
use crate::convert::Converter;
use crate::locator::Locator;
use crate::{short_forms, uri};
use serde_json::json;
use std::sync::Arc;
use tower_lsp_server::ls_types::{MessageType, Position, Range, ShowDocumentParams, Uri};
use voiden_ls_analysis::Snapshot;
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::{Change, Document, Span, TextEdit};
use voiden_ls_ide::Effect;
use voiden_ls_store::{ShortBuffer, Standing, is_void_file};

impl Call<'_> {
    fn cursor(&self) -> Option<Position> {
        Some(Position::new(self.arguments.line?, self.arguments.character.unwrap_or(0)))
    }

    fn short_buffer(&self) -> Result<Arc<ShortBuffer>, Failure> {
        Ok(self.connection.short_forms.get(&self.arguments.uri).ok_or("that short form is not open; open it again")?)
    }

    /// The place in the source that the command is about: the cursor, the named section, or else the first one.
    fn place(&self) -> usize {
        let named = self.section().ok().map(|index| &self.view.sections[index]);
        let section = named.or(self.view.runnable().map(|(_, section)| section).next());
        let at_cursor = self.cursor().map(|it| self.connection.converter(self.view.document()).offset(it));
        at_cursor.or(section.map(|it| it.head.start)).unwrap_or(0)
    }
}

/// Shows the other form of the file, at the same place.
pub(super) async fn switch(call: &Call<'_>) -> Answer {
    let Call { connection, arguments, .. } = call;
    let is_short = short_forms::source_of(&arguments.uri).is_some();
    let (uri, position) = if is_short { to_source(call) } else { to_short_form(call).await? };
    let range = Range::new(position, position);
    if connection.editor.shows_documents && !arguments.quiet {
        let params = ShowDocumentParams {
            uri: uri.clone(),
            external: Some(false),
            take_focus: Some(true),
            selection: Some(range),
        };
        let peer = connection.editor.peer.clone();
        tokio::spawn(async move { peer.show_document(params).await });
    } else if let Some(path) = uri::file_path(&uri) {
        call.tell(MessageType::INFO, format!("Open {}", path.display()));
    }
    Ok(json!({ "uri": uri, "range": range }))
}

/// Where a place of one text is in another version of it, as far as one edit between the two tells.
fn carried(offset: usize, from: &Document, to: &Document) -> usize {
    let TextEdit { span, new_text } = from.edit_to(to.text());
    if offset >= span.end {
        offset - span.end + span.start + new_text.len()
    } else {
        offset.min(span.start + new_text.len())
    }
}

fn to_source(call: &Call<'_>) -> (Uri, Position) {
    let Call { connection, view, arguments } = call;
    let uri = Locator::new(connection, Some(&arguments.uri)).uri(view.path());
    let shown = connection
        .buffer(&uri)
        .map(|buffer| buffer.current().1)
        .or_else(|| connection.session.saved_document(view.path()));
    let shown = shown.unwrap_or_else(|| Arc::clone(view.document()));
    if shown != *view.document()
        && connection.buffer(&arguments.uri).is_some_and(|it| it.standing() == Standing::Edited)
    {
        call.tell(MessageType::INFO, "The source gets the edits of the short form when you save that.");
    }
    let offset = carried(call.place(), view.document(), &shown);
    (uri, Converter::new(&shown, None, connection.editor.encoding).position(offset))
}

async fn to_short_form(call: &Call<'_>) -> Result<(Uri, Position), Failure> {
    let Call { connection, view, arguments } = call;
    if uri::file_path(&arguments.uri).is_none_or(|path| !is_void_file(&path)) {
        return Err("Save this as a `.void` file first.".into());
    }
    let open =
        connection.short_forms.uri_of(view.path()).and_then(|uri| Some((connection.short_forms.get(&uri)?, uri)));
    let (uri, form) = match open {
        Some((short, uri)) => {
            short.follow_source(&connection.session).await;
            (uri, short.current().1)
        }
        None if connection.editor.has_short_scheme => {
            (short_forms::uri_for(&arguments.uri), Arc::new(ShortForm::of(view.document())))
        }
        None => {
            let file = connection.session.short_file(view.path())?;
            if file.is_pending() {
                let message =
                    "This short form has edits from earlier that are not saved. Save it to apply them, or delete";
                call.tell(MessageType::WARNING, format!("{message} {}", file.path().display()));
            }
            let found = (Locator::new(connection, Some(&arguments.uri)).uri(file.path()), Arc::new(file.form()?));
            connection.short_forms.files.lock().insert(view.path().to_owned(), file);
            found
        }
    };
    let (source, offset) = (Arc::clone(form.source()), carried(call.place(), view.document(), form.source()));
    // From the start of a line, the place to go to is what that line holds.
    let line = source.line_at(offset);
    let place = form
        .exactly_in_view(Span::empty(offset))
        .unwrap_or_else(|| form.in_view(Span::empty(line.end.saturating_sub(1).max(line.start))));
    Ok((uri, Converter::new(form.view(), None, connection.editor.encoding).position(place.start)))
}

pub(super) fn read(Call { connection, view, arguments }: &Call<'_>) -> Answer {
    let form = connection.session.short_form(view.path())?;
    let text = form.view().text().to_owned();
    connection.short_forms.offer(&arguments.uri, view.path(), form);
    Ok(json!({ "text": text }))
}

pub(super) async fn save(call: &Call<'_>) -> Answer {
    let text = call.arguments.text.clone().ok_or("this command needs the `text` to save")?;
    call.short_buffer()?.save(&call.connection.session, text).await?;
    Ok(json!({ "saved": true }))
}

/// An edit that is right for one text only.
struct Exactly {
    before: Arc<Document>,
    edit: TextEdit,
}

impl Change for Exactly {
    type Error = Overtaken;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, Overtaken> {
        if *document == self.before { Ok(self.edit.clone()) } else { Err(Overtaken) }
    }

    fn is_in(&self, document: &Arc<Document>) -> bool {
        document.text() == self.edit.applied_to(self.before.text())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the file has changed meanwhile; ask for the quick fix again")]
struct Overtaken;

/// Makes a quick fix that changes only what a short form hides, such as a uid or a stamp.
pub(super) async fn apply_fix(call: &Call<'_>) -> Answer {
    let Call { connection, view, arguments } = call;
    let cursor = call.cursor().ok_or("this command needs the `line` of the problem")?;
    let actions =
        actions_at(&Snapshot::of(view), &connection.converter(view.document()), Range::new(cursor, cursor), &[]);
    let chosen = actions.into_iter().find(|action| Some(&action.title) == arguments.title.as_ref());
    let Some(Effect::Edit(edits)) = chosen.map(|action| action.effect) else { return Err(Overtaken.into()) };
    let change = Exactly { before: Arc::clone(view.document()), edit: view.document().merged(edits).ok_or(Overtaken)? };
    call.short_buffer()?.write_unseen(&connection.session, &change).await?;
    Ok(json!({ "applied": true }))
}
