//! The runs that an editor is waiting for: shown as progress and in the lenses, and open to cancellation.

use crate::connection::Connection;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types::{NumberOrString, ProgressToken, Uri};
use voiden_ls_analysis::SectionChoice;
use voiden_ls_format::compose;

#[derive(Default)]
pub(crate) struct Activities(Mutex<Vec<Activity>>);

pub(crate) struct Activity {
    pub(crate) token: ProgressToken,
    pub(super) uri: Uri,
    pub(super) section: SectionChoice,
    stop: CancellationToken,
}

impl Activities {
    pub(crate) fn running_in(&self, uri: &Uri) -> Vec<SectionChoice> {
        self.0.lock().iter().filter(|activity| activity.uri == *uri).map(|activity| activity.section.clone()).collect()
    }

    /// Returns how many were cancelled.
    pub(crate) fn cancel(&self, is_wanted: impl Fn(&Activity) -> bool) -> usize {
        self.0.lock().iter().filter(|activity| is_wanted(activity)).inspect(|activity| activity.stop.cancel()).count()
    }
}

/// Does `work` as an activity, and shows the latest of `lines` beside its title. Nothing comes back if it is cancelled.
pub(super) async fn track<T>(
    connection: &Connection,
    uri: &Uri,
    section: SectionChoice,
    title: String,
    lines: watch::Receiver<String>,
    work: impl Future<Output = T>,
) -> Option<T> {
    let (token, stop) = (NumberOrString::String(compose::new_uid()), CancellationToken::new());
    connection.activities.0.lock().push(Activity {
        token: token.clone(),
        uri: uri.clone(),
        section,
        stop: stop.clone(),
    });
    connection.editor.refresh_views();
    if connection.editor.shows_progress {
        tokio::spawn(show_progress(connection.editor.peer.clone(), token.clone(), title, lines, stop.clone()));
    }
    let _until_dropped = Finish { connection, token };
    // It can now be cancelled, so the next command may start. With a quick server, the work itself might never wait.
    tokio::task::yield_now().await;
    stop.run_until_cancelled(work).await
}

/// A task of its own, so that an editor which is slow to answer does not hold the request up.
async fn show_progress(
    peer: tower_lsp_server::Client,
    token: ProgressToken,
    title: String,
    mut lines: watch::Receiver<String>,
    stop: CancellationToken,
) {
    // Helix starts its spinner on this request, so an end has to follow even if the run is over by now.
    if peer.create_work_done_progress(token.clone()).await.is_ok() {
        let progress = peer.progress(token, title).with_cancel_button().begin().await;
        while let Some(Ok(())) = stop.run_until_cancelled(lines.changed()).await {
            let line = lines.borrow_and_update().clone();
            progress.report_with_message(line, None).await;
        }
        stop.cancelled().await;
        progress.finish().await;
    }
}

/// `$/cancelRequest` drops the command's future, and the activity has to end then too.
struct Finish<'a> {
    connection: &'a Connection,
    token: ProgressToken,
}

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        for it in self.connection.activities.0.lock().extract_if(.., |it| it.token == self.token) {
            it.stop.cancel();
        }
        self.connection.editor.refresh_views();
    }
}
