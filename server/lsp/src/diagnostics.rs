//! Publishes diagnostics from one task, so that they arrive in order. There is no delay: a burst of edits just
//! skips the versions that are already out of date.

use crate::connection::Connection;
use parking_lot::Mutex;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Notify;
use tower_lsp_server::ls_types::{Diagnostic, MessageType, Uri};
use voiden_ls_ide as ide;
use voiden_ls_workspace::{Buffer, Source, View, Watcher};

/// A save is several events, and between them the file is half written.
const DISK_SETTLING: Duration = Duration::from_millis(30);

/// What has to be looked at again.
#[derive(Default)]
pub(crate) struct Pending {
    work: Mutex<Work>,
    wake: Notify,
}

#[derive(Default)]
struct Work {
    /// Opened, edited or closed. These are published even if nothing differs.
    touched: HashSet<Uri>,
    everything: bool,
}

impl Pending {
    pub(crate) fn mark(&self, uri: Uri) {
        self.work.lock().touched.insert(uri);
        self.wake.notify_one();
    }

    pub(crate) fn mark_all(&self) {
        self.work.lock().everything = true;
        self.wake.notify_one();
    }
}

struct Published {
    diagnostics: Vec<Diagnostic>,
    /// The file itself, and those that it links to or inherits from.
    sources: Vec<PathBuf>,
    folders: BTreeSet<PathBuf>,
}

pub(crate) async fn keep_current(connection: Arc<Connection>) {
    let mut changes = connection.session.workspace.changes();
    let mut published = HashMap::new();
    let on_disk = Arc::new(Notify::new());
    let signal = Arc::clone(&on_disk);
    let unwatched = |error: &dyn std::error::Error| {
        connection.editor.tell(MessageType::WARNING, format!("Changes on disk will show only after an edit: {error}"));
    };
    let mut watcher = Watcher::new(move || signal.notify_one()).map_err(|error| unwatched(&error)).ok();

    let publish = async {
        loop {
            connection.pending.wake.notified().await;
            publish_pending(&connection, &mut published).await;
            match watcher.as_mut().map(|it| it.watch(published.values().flat_map(|it| &it.folders))) {
                Some(Ok(true)) => connection.pending.mark_all(),
                Some(Err(error)) => unwatched(&error),
                _ => {}
            }
        }
    };
    let follow = async {
        loop {
            tokio::select! {
                _ = changes.changed() => {}
                () = on_disk.notified() => tokio::time::sleep(DISK_SETTLING).await,
            }
            connection.refresh_all();
        }
    };
    connection.gone.run_until_cancelled(async { tokio::join!(publish, follow) }).await;
}

async fn publish_pending(connection: &Connection, published: &mut HashMap<Uri, Published>) {
    let Work { touched, everything } = std::mem::take(&mut *connection.pending.work.lock());
    let mut buffers: Vec<(Uri, Arc<Buffer>)> = connection.buffers.lock().clone().into_iter().collect();
    for closed in touched.iter().filter(|uri| buffers.iter().all(|(open, _)| open != *uri)) {
        published.remove(closed);
        connection.editor.peer.publish_diagnostics(closed.clone(), Vec::new(), None).await;
    }

    buffers.sort_by_key(|(uri, _)| !touched.contains(uri));
    let edited: Vec<PathBuf> =
        buffers.iter().filter(|(uri, _)| touched.contains(uri)).map(|(_, it)| it.path().to_owned()).collect();
    for (uri, buffer) in buffers {
        let earlier = published.get(&uri);
        if everything || earlier.is_none_or(|it| it.sources.iter().any(|path| edited.contains(path))) {
            let (version, document) = buffer.current();
            let view = connection.session.view_of(buffer.path(), &document, Source::Buffer);
            let diagnostics = examine(connection, &buffer, &view);
            if touched.contains(&uri) || earlier.is_none_or(|it| it.diagnostics != diagnostics) {
                connection.editor.peer.publish_diagnostics(uri.clone(), diagnostics.clone(), Some(version)).await;
                // They leave before the work that the person need not wait for.
                tokio::task::yield_now().await;
            }
            let (sources, folders) =
                (view.sources.paths().map(Into::into).collect(), connection.session.folders_behind(&view));
            published.insert(uri, Published { diagnostics, sources, folders });
        }
    }
}

fn examine(connection: &Connection, buffer: &Buffer, view: &View) -> Vec<Diagnostic> {
    let session = &connection.session;
    let mut problems = ide::with_run_findings(ide::check(session, view), session, view);
    problems.extend(ide::stale_buffer(buffer.standing(), view.document()));
    problems.iter().map(|problem| connection.converter(view).diagnostic(problem)).collect()
}
