//! The editor's buffers of JSON, YAML and GraphQL files, whose unsaved text counts if a request links to them.

use crate::connection::Connection;
use crate::uri::file_path;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use tower_lsp_server::ls_types::Uri;
use voiden_ls_format::Document;
use voiden_ls_store::{Event, UnsavedDescription, real_path};

#[derive(Default)]
pub(crate) struct OpenDescriptions(Mutex<HashMap<Uri, OpenDescription>>);

struct OpenDescription {
    document: Arc<Document>,
    /// Makes the text count, while it differs from the disk.
    _unsaved: Option<Arc<UnsavedDescription>>,
}

impl OpenDescriptions {
    pub(crate) fn text(&self, uri: &Uri) -> Option<Arc<Document>> {
        self.0.lock().get(uri).map(|open| Arc::clone(&open.document))
    }
}

/// Without a `document`, the buffer has been closed.
pub(crate) fn set_text(connection: &Connection, uri: &Uri, document: Option<Arc<Document>>) {
    let Some(path) = file_path(uri) else { return };
    match document {
        Some(document) => {
            let unsaved = connection.session.edit_description(&path, Arc::clone(&document));
            connection.descriptions.0.lock().insert(uri.clone(), OpenDescription { document, _unsaved: unsaved })
        }
        None => connection.descriptions.0.lock().remove(uri),
    };
    connection.pending.add([Event::Path(real_path(&path))]);
}
