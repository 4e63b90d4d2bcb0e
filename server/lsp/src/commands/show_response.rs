//! `voiden.showResponse`, and the files that responses are shown from.

use super::Answer;
use crate::connection::Connection;
use parking_lot::Mutex;
use serde_json::json;
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;
use tower_lsp_server::ls_types::{ShowDocumentParams, Uri};
use voiden_ls_workspace::{Run, StateDir, View};

const MAX_PAGES: usize = 50;

/// Each page is a new file, since no editor can be made to reload one. They go when the editor does.
#[derive(Default)]
pub(crate) struct Pages(Mutex<VecDeque<TempDir>>);

pub(super) async fn execute(connection: &Connection, view: &View, index: usize) -> Answer {
    let run = connection
        .session
        .latest_runs(view)
        .remove(&index)
        .ok_or("This section has not been run in the selected environment.")?;
    Ok(json!({ "responseUri": show(connection, &[run]).await? }))
}

/// Opens the runs beside the file, and leaves the focus where it is.
pub(super) async fn show(connection: &Connection, runs: &[Arc<Run>]) -> Result<Uri, String> {
    let (state, reveal_secrets, runs) =
        (connection.session.workspace.state.clone(), connection.session.reveals_secrets(), runs.to_vec());
    let written = tokio::task::spawn_blocking(move || write(&state, &runs, reveal_secrets))
        .await
        .map_err(io::Error::from)
        .flatten();
    let (folder, path) = written.map_err(|error| format!("The response cannot be shown: {error}"))?;
    {
        let mut pages = connection.pages.0.lock();
        pages.push_front(folder);
        pages.truncate(MAX_PAGES);
    }
    let uri = Uri::from_file_path(&path).ok_or_else(|| format!("The response is in `{}`.", path.display()))?;
    if connection.editor.shows_documents {
        let params =
            ShowDocumentParams { uri: uri.clone(), external: Some(false), take_focus: Some(false), selection: None };
        let peer = connection.editor.peer.clone();
        tokio::spawn(async move { peer.show_document(params).await });
    } else {
        connection
            .editor
            .tell(tower_lsp_server::ls_types::MessageType::INFO, format!("The response is in {}", path.display()));
    }
    Ok(uri)
}

fn write(state: &StateDir, runs: &[Arc<Run>], reveal_secrets: bool) -> io::Result<(TempDir, PathBuf)> {
    let folder = tempfile::Builder::new().prefix("").tempdir_in(state.folder("responses")?)?;
    let page = |(number, run): (usize, &Arc<Run>)| {
        voiden_ls_ide::response_page(run, reveal_secrets, |body| {
            save(folder.path(), &format!("body-{}.{}", number + 1, extension(run)), body)
        })
    };
    let pages: Vec<String> = runs.iter().enumerate().map(page).collect::<io::Result<_>>()?;
    let path = save(folder.path(), "voiden-response.md", pages.join("\n").as_bytes())?;
    Ok((folder, path))
}

fn save(folder: &Path, name: &str, content: &[u8]) -> io::Result<PathBuf> {
    let path = folder.join(name);
    std::fs::write(&path, content).map(|()| path)
}

fn extension(run: &Run) -> &'static str {
    let content_type =
        run.outcome.response.as_ref().and_then(|it| it.content_type().split(';').next()).unwrap_or_default().trim();
    let known = mime_guess::get_mime_extensions_str(content_type).unwrap_or_default();
    // The list is alphabetical, and the usual extension is the one that the type is named after.
    known
        .iter()
        .find(|it| content_type.ends_with(&format!("/{it}")))
        .or(known.first().filter(|_| known.len() < 4))
        .map_or("bin", |it| it)
}
