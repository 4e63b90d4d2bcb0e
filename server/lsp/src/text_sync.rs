//! Keeps each buffer in step with the editor.

use crate::connection::Connection;
use crate::convert;
use crate::uri::file_path;
use std::sync::Arc;
use tower_lsp_server::ls_types::{
    DidChangeTextDocumentParams, FileEvent, MessageType, TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};
use voiden_ls_format::{Document, Encoding, Revision, TextEdit, compose};
use voiden_ls_store::{Event, is_void_file, jobs, real_path};

pub(crate) fn did_open(
    connection: &Connection,
    TextDocumentItem { uri, language_id, version, text }: TextDocumentItem,
) {
    // A buffer that is no file yet counts as one in the editor's root, under a name that nothing else has.
    let path = file_path(&uri).unwrap_or_else(|| format!("untitled-{}.void", compose::new_uid()).into());
    if !is_void_file(&path) && language_id != "voiden" {
        return;
    }
    let buffer = connection.session.open_buffer(&path, version, text, connection.editor.edit_sink(uri.clone()));
    if let Some(replaced) = connection.buffers.lock().insert(uri.clone(), buffer) {
        replaced.close();
    }
    connection.pending.mark(uri);
}

pub(crate) fn did_change(connection: &Connection, params: DidChangeTextDocumentParams) {
    let uri = params.text_document.uri;
    let Some(buffer) = connection.buffer(&uri) else { return };
    let apply = || {
        let document = changed(&buffer.current().1, params.content_changes, connection.editor.encoding);
        buffer.change(params.text_document.version, Arc::new(document));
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

fn changed(document: &Document, changes: Vec<TextDocumentContentChangeEvent>, encoding: Encoding) -> Document {
    let mut revision = Revision::of(document);
    for change in changes {
        match change.range {
            Some(range) => {
                let span = convert::span_of(range, |position| revision.offset(position, encoding));
                revision.edit(&TextEdit::replace(span, change.text));
            }
            None => revision.replace_all(&change.text),
        }
    }
    revision.finish()
}

pub(crate) fn did_save(connection: &Connection, uri: &Uri) {
    if let Some(buffer) = connection.buffer(uri) {
        // Looking is what moves the buffer's base on to the saved text.
        buffer.standing();
    }
    connection.pending.add(event_at(uri));
}

pub(crate) fn did_close(connection: &Connection, uri: Uri) {
    let Some(buffer) = connection.buffers.lock().remove(&uri) else { return };
    buffer.close();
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
