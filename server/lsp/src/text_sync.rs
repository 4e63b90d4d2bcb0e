//! Keeps each buffer in step with the editor.

use crate::commands::PAGE_LANGUAGE;
use crate::connection::Connection;
use crate::uri::file_path;
use crate::{convert, descriptions, short_forms};
use std::sync::Arc;
use tower_lsp_server::ls_types::{
    DidChangeTextDocumentParams, FileEvent, MessageType, TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};
use voiden_ls_format::{Document, Encoding, Revision, TextEdit, compose};
use voiden_ls_store::{Buffer, Event, is_void_file, jobs, may_be_description, real_path};

pub(crate) fn did_open(connection: &Connection, item: TextDocumentItem) {
    let uri = item.uri.clone();
    if item.language_id == PAGE_LANGUAGE {
        return connection.pages.note_opened(uri);
    }
    if item.language_id != "voiden" && file_path(&uri).is_some_and(|path| may_be_description(&path)) {
        return descriptions::set_text(connection, &uri, Some(Arc::new(Document::plain(item.text))));
    }
    let buffer = match short_forms::source_of(&uri) {
        Some((source, file)) => short_forms::open(connection, item, source, file),
        None => open_source(connection, item),
    };
    let Some(buffer) = buffer else { return };
    if let Some(replaced) = connection.buffers.lock().insert(uri.clone(), buffer) {
        replaced.close();
    }
    connection.pending.mark(uri);
}

fn open_source(connection: &Connection, item: TextDocumentItem) -> Option<Arc<Buffer>> {
    let TextDocumentItem { uri, language_id, version, text } = item;
    // A buffer that is no file yet counts as one in the editor's root, under a name that nothing else has.
    let path = file_path(&uri).unwrap_or_else(|| format!("untitled-{}.void", compose::new_uid()).into());
    if !is_void_file(&path) && language_id != "voiden" {
        return None;
    }
    Some(connection.session.open_buffer(&path, version, text, connection.editor.edit_sink(uri)))
}

pub(crate) fn did_change(connection: &Connection, params: DidChangeTextDocumentParams) {
    let uri = params.text_document.uri;
    let (version, changes) = (params.text_document.version, params.content_changes);
    let make = |revision: &mut Revision<'_>, change| revise(revision, change, connection.editor.encoding);
    if let Some(document) = connection.descriptions.text(&uri) {
        return descriptions::set_text(connection, &uri, Some(revised(&document, changes, make)));
    }
    let Some(buffer) = connection.buffer(&uri) else { return };
    let apply = || match connection.short_forms.get(&uri) {
        Some(short) => short.change(version, changes, make),
        None => buffer.change(version, revised(&buffer.current().1, changes, make)),
    };
    match jobs::blocking("textDocument/didChange", apply) {
        Ok(()) => connection.pending.mark(uri),
        // The buffer is no longer the editor's text, so nothing may be sent from it or written to it.
        Err(panicked) => {
            let message = format!("Close `{}` and open it again: {panicked}", buffer.path().display());
            connection.editor.tell(MessageType::ERROR, message);
            did_close(connection, uri);
        }
    }
}

fn revised<C>(document: &Document, changes: Vec<C>, make: impl Fn(&mut Revision<'_>, C)) -> Arc<Document> {
    let mut revision = Revision::of(document);
    for change in changes {
        make(&mut revision, change);
    }
    Arc::new(revision.finish())
}

fn revise(revision: &mut Revision<'_>, change: TextDocumentContentChangeEvent, encoding: Encoding) {
    match change.range {
        Some(range) => {
            let span = convert::span_of(range, |position| revision.offset(position, encoding));
            revision.edit(&TextEdit::replace(span, change.text));
        }
        None => revision.replace_all(&change.text),
    }
}

pub(crate) fn did_save(connection: &Arc<Connection>, uri: &Uri) {
    short_forms::did_save(connection, uri);
    if let Some(document) = connection.descriptions.text(uri) {
        descriptions::set_text(connection, uri, Some(document));
    }
    if let Some(buffer) = connection.buffer(uri) {
        // Looking is what moves the buffer's base on to the saved text.
        buffer.standing();
    }
    connection.pending.add(event_at(uri));
}

pub(crate) fn did_close(connection: &Connection, uri: Uri) {
    connection.pages.note_closed(&uri);
    if connection.descriptions.text(&uri).is_some() {
        descriptions::set_text(connection, &uri, None);
    }
    let Some(buffer) = connection.buffers.lock().remove(&uri) else { return };
    buffer.close();
    connection.short_forms.close(&uri);
    connection.pending.mark(uri);
    // The files that link to it read the disk again.
    connection.pending.add([Event::Path(buffer.path().to_owned())]);
}

/// For an editor that watches files for its server.
pub(crate) fn did_change_on_disk(connection: &Connection, changes: &[FileEvent]) {
    let events: Vec<Event> = changes.iter().filter_map(|change| event_at(&change.uri)).collect();
    connection.pending.add(events);
}

fn event_at(uri: &Uri) -> Option<Event> {
    Some(Event::Path(real_path(&file_path(uri)?)))
}
