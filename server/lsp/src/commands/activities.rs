//! The runs that an editor is waiting for: shown as progress and in the lenses, and open to cancellation.

use crate::connection::Connection;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types::{NumberOrString, ProgressToken, Uri};
use voiden_ls_analysis::SectionChoice;
use voiden_ls_format::compose;
use voiden_ls_runner::Cancellation;

#[derive(Default)]
pub(crate) struct Activities(Mutex<Vec<Activity>>);

pub(crate) struct Activity {
    pub(crate) token: ProgressToken,
    pub(super) uri: Uri,
    pub(super) section: SectionChoice,
    cancellation: Cancellation,
    /// Ends its progress.
    done: CancellationToken,
}

impl Activities {
    pub(crate) fn running_in(&self, uri: &Uri) -> Vec<SectionChoice> {
        self.0.lock().iter().filter(|activity| activity.uri == *uri).map(|activity| activity.section.clone()).collect()
    }

    /// Returns how many were cancelled.
    pub(crate) fn cancel(&self, is_wanted: impl Fn(&Activity) -> bool) -> usize {
        let mut count = 0;
        for activity in self.0.lock().iter().filter(|activity| is_wanted(activity)) {
            activity.cancellation.request();
            count += 1;
        }
        count
    }
}

/// Starts an activity, and shows the latest of `lines` beside its title.
pub(super) async fn begin<'a>(
    connection: &'a Connection,
    uri: &Uri,
    section: SectionChoice,
    title: String,
    lines: watch::Receiver<String>,
    cancellation: Cancellation,
) -> Underway<'a> {
    let (token, done) = (NumberOrString::String(compose::new_uid()), CancellationToken::new());
    let activity = Activity { token: token.clone(), uri: uri.clone(), section, cancellation, done: done.clone() };
    connection.activities.0.lock().push(activity);
    connection.editor.refresh_views();
    if connection.editor.shows_progress {
        tokio::spawn(show_progress(connection.editor.peer.clone(), token.clone(), title, lines, done));
    }
    let underway = Underway { connection, token };
    // It can now be cancelled, so the next command may start. With a quick server, the work itself might never wait.
    tokio::task::yield_now().await;
    underway
}

/// A task of its own, so that an editor which is slow to answer does not hold the request up.
async fn show_progress(
    peer: tower_lsp_server::Client,
    token: ProgressToken,
    title: String,
    mut lines: watch::Receiver<String>,
    done: CancellationToken,
) {
    // Helix starts its spinner on this request, so an end has to follow even if the run is over by now.
    if peer.create_work_done_progress(token.clone()).await.is_ok() {
        let progress = peer.progress(token, title).with_cancel_button().begin().await;
        while let Some(Ok(())) = done.run_until_cancelled(lines.changed()).await {
            let line = lines.borrow_and_update().clone();
            progress.report_with_message(line, None).await;
        }
        done.cancelled().await;
        progress.finish().await;
    }
}

/// An activity lasts until this is dropped, which `$/cancelRequest` does too.
pub(super) struct Underway<'a> {
    connection: &'a Connection,
    token: ProgressToken,
}

impl Drop for Underway<'_> {
    fn drop(&mut self) {
        for it in self.connection.activities.0.lock().extract_if(.., |it| it.token == self.token) {
            it.done.cancel();
        }
        self.connection.editor.refresh_views();
    }
}
