//! The Markdown files that responses are shown from.

use super::Call;
use crate::locator::Locator;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use tower_lsp_server::ls_types::{MessageType, ShowDocumentParams, Uri};

const MAX_PAGES: usize = 50;

/// Each page is a new file, since no editor can be made to reload one. They go when the editor does.
#[derive(Default)]
pub(crate) struct Pages(Mutex<VecDeque<TempDir>>);

/// Opens a page beside the file, and leaves the focus where it is. `compose` may put further files in its folder.
pub(super) async fn open(
    call: &Call<'_>,
    compose: impl FnOnce(&Path) -> io::Result<String> + Send + 'static,
) -> Result<Option<Uri>, String> {
    if call.arguments.quiet {
        return Ok(None);
    }
    let Call { connection, .. } = call;
    let state = connection.session.store.state.clone();
    let write = move || {
        let folder = tempfile::Builder::new().prefix("").tempdir_in(state.folder("responses")?)?;
        let path = save(folder.path(), "voiden-response.md", compose(folder.path())?.as_bytes())?;
        Ok((folder, path))
    };
    let written: io::Result<_> = tokio::task::spawn_blocking(write).await.map_err(io::Error::from).flatten();
    let (folder, path) = written.map_err(|error| format!("The response cannot be shown: {error}"))?;
    {
        let mut pages = connection.pages.0.lock();
        pages.push_front(folder);
        pages.truncate(MAX_PAGES);
    }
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

pub(super) fn save(folder: &Path, name: &str, content: &[u8]) -> io::Result<PathBuf> {
    let path = folder.join(name);
    std::fs::write(&path, content).map(|()| path)
}
