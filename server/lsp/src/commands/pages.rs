//! The Markdown files that responses are shown from.

use super::Call;
use crate::locator::Locator;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use tower_lsp_server::ls_types::{MessageType, Position, Range, ShowDocumentParams, TextEdit, Uri, WorkspaceEdit};
use voiden_ls_model::Response;

const MAX_FOLDERS: usize = 50;
/// The language of a page in an editor that reports it to the server, as Helix is set up to.
pub(crate) const PAGE_LANGUAGE: &str = "voiden-response";

#[derive(Default)]
pub(crate) struct Pages {
    /// Each page is a new file, since no editor can be made to reload one. They go when the editor does.
    folders: Mutex<VecDeque<TempDir>>,
    /// The page that the editor has reported as open. Later ones take the place of its text.
    open: Mutex<Option<Uri>>,
}

impl Pages {
    pub(crate) fn note_opened(&self, uri: Uri) {
        *self.open.lock() = Some(uri);
    }

    pub(crate) fn note_closed(&self, uri: &Uri) {
        self.open.lock().take_if(|open| open == uri);
    }
}

pub(super) fn new_folder(Call { connection, .. }: &Call<'_>) -> io::Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("").tempdir_in(connection.session.store.state.folder("responses")?)?;
    let (path, mut folders) = (folder.path().to_owned(), connection.pages.folders.lock());
    folders.push_front(folder);
    folders.truncate(MAX_FOLDERS);
    Ok(path)
}

/// Gives the page that is open this text. Nothing comes back if there is none.
pub(super) async fn update(call: &Call<'_>, text: &str) -> Option<Uri> {
    let uri = call.connection.pages.open.lock().clone().filter(|_| !call.arguments.quiet)?;
    let everything = Range::new(Position::new(0, 0), Position::new(i32::MAX.cast_unsigned(), 0));
    let edit = WorkspaceEdit::new([(uri.clone(), vec![TextEdit::new(everything, text.to_owned())])].into());
    call.connection.editor.peer.apply_edit(edit).await.ok()?.applied.then_some(uri)
}

/// Shows a page beside the file, and leaves the focus where it is. `compose` may put further files in its folder.
pub(super) async fn open(
    call: &Call<'_>,
    compose: impl FnOnce(&Path) -> io::Result<String>,
) -> Result<Option<Uri>, String> {
    if call.arguments.quiet {
        return Ok(None);
    }
    let write = || {
        let folder = new_folder(call)?;
        let (path, text) = (folder.join("voiden-response.md"), compose(&folder)?);
        std::fs::write(&path, &text).map(|()| (path, text))
    };
    let (path, text) = write().map_err(|error| format!("The response cannot be shown: {error}"))?;
    if let Some(uri) = update(call, &text).await {
        return Ok(Some(uri));
    }
    let Call { connection, .. } = call;
    let uri = Locator::new(connection, Some(&call.arguments.uri)).uri(&path);
    if connection.editor.shows_documents {
        let params =
            ShowDocumentParams { uri: uri.clone(), external: Some(false), take_focus: Some(false), selection: None };
        let peer = connection.editor.peer.clone();
        tokio::spawn(async move { peer.show_document(params).await });
    } else {
        call.tell(MessageType::INFO, format!("The response is in {}", path.display()));
    }
    Ok(Some(uri))
}

/// Has the next page open anew. The editor does not say whether the open one is still on the screen.
pub(super) fn start_afresh(call: &Call<'_>) {
    call.connection.pages.open.lock().take();
}

pub(super) fn save_body(response: &Response, path: &Path) -> io::Result<()> {
    response.body.copy_to(&mut std::fs::File::create(path)?)
}
