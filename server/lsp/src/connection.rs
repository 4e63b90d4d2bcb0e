//! What belongs to one editor: its session, its buffers and what it is waiting for.

use crate::commands::{Activities, Pages};
use crate::convert::Converter;
use crate::descriptions::OpenDescriptions;
use crate::diagnostics::Pending;
use crate::editor::Editor;
use crate::schedule::Queues;
use crate::short_forms::ShortForms;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types::Uri;
use voiden_ls_format::Document;
use voiden_ls_runner::Runner;
use voiden_ls_store::{Buffer, Event, Session};

pub(crate) struct Connection {
    pub(crate) editor: Editor,
    pub(crate) session: Arc<Session>,
    pub(crate) runner: Runner,
    pub(crate) buffers: Mutex<HashMap<Uri, Arc<Buffer>>>,
    /// Those of the buffers that it shows as a short form.
    pub(crate) short_forms: ShortForms,
    /// Its workspace folders.
    pub(crate) folders: Mutex<Vec<Uri>>,
    pub(crate) pending: Arc<Pending>,
    pub(crate) queues: Queues,
    pub(crate) activities: Activities,
    pub(crate) pages: Pages,
    pub(crate) descriptions: OpenDescriptions,
    /// Cancelled when the editor shuts down or disconnects.
    pub(crate) gone: CancellationToken,
}

impl Connection {
    pub(crate) fn buffer(&self, uri: &Uri) -> Option<Arc<Buffer>> {
        self.buffers.lock().get(uri).cloned()
    }

    pub(crate) fn converter<'a>(&self, document: &'a Document) -> Converter<'a> {
        Converter::new(document, self.short_forms.showing(document).map(|(_, form)| form), self.editor.encoding)
    }

    /// Call when something other than a buffer's text has changed what the editor should show.
    pub(crate) fn refresh_all(&self) {
        self.pending.add([Event::Unknown]);
    }

    /// Its unsaved text stops being the document for anyone.
    pub(crate) fn close(&self) {
        self.gone.cancel();
        for (_, buffer) in self.buffers.lock().drain() {
            buffer.close();
        }
    }
}
