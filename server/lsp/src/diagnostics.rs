//! Publishes diagnostics from one task, so that they arrive in order. There is no delay: a burst of edits just
//! skips the versions that are already out of date. A buffer is checked again only when something that it depends on
//! has changed.

use crate::connection::Connection;
use crate::schedule::BufferText;
use crate::short_forms;
use parking_lot::Mutex;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Notify;
use tower_lsp_server::ls_types::{Diagnostic, DiagnosticSeverity, MessageType, Uri};
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::Code;
use voiden_ls_ide as ide;
use voiden_ls_store::jobs::{self, Panicked};
use voiden_ls_store::{Dependencies, Event, Listener, Watcher};

/// A save is several events, and between them the file is half written.
const DISK_SETTLING: Duration = Duration::from_millis(30);
/// In a long run each result would have its file checked again, and its lenses asked for.
const PAUSE_BETWEEN_RESULTS: Duration = Duration::from_millis(100);
const JOB: &str = "diagnostics";

/// What has happened since it was last looked at.
#[derive(Default)]
pub(crate) struct Pending {
    work: Mutex<Work>,
    wake: Notify,
}

#[derive(Default)]
struct Work {
    /// Opened, edited or closed. These are published even if nothing differs.
    touched: HashSet<Uri>,
    events: HashSet<Event>,
}

impl Pending {
    pub(crate) fn mark(&self, uri: Uri) {
        self.work.lock().touched.insert(uri);
        self.wake.notify_one();
    }

    pub(crate) fn add(&self, events: impl IntoIterator<Item = Event>) {
        self.work.lock().events.extend(events);
        self.wake.notify_one();
    }

    fn take(&self) -> Work {
        std::mem::take(&mut *self.work.lock())
    }
}

pub(crate) async fn keep_current(connection: Arc<Connection>) {
    let results = Arc::new(Pending::default());
    let (pending, paced) = (Arc::clone(&connection.pending), Arc::clone(&results));
    let listener: Arc<Listener> = Arc::new(move |event| match event {
        Event::Run { .. } => paced.add([event]),
        _ => pending.add([event]),
    });
    connection.session.store.listen(&listener);

    let unsettled = Arc::new(Pending::default());
    let from_disk = Arc::clone(&unsettled);
    let mut checker = Checker::new(&connection);
    match Watcher::new(move |event| from_disk.add([event])) {
        Ok(watcher) => checker.watcher = Some(watcher),
        Err(error) => checker.warn_unwatched(&error),
    }

    let check = async {
        loop {
            connection.pending.wake.notified().await;
            checker.catch_up().await;
        }
    };
    let settle = async {
        loop {
            unsettled.wake.notified().await;
            tokio::time::sleep(DISK_SETTLING).await;
            connection.pending.add(unsettled.take().events);
        }
    };
    let pace = async {
        loop {
            results.wake.notified().await;
            connection.pending.add(results.take().events);
            tokio::time::sleep(PAUSE_BETWEEN_RESULTS).await;
        }
    };
    // A check may outlast the runtime, and a timer that is polled after it would panic.
    connection.gone.run_until_cancelled(async { tokio::join!(biased; settle, pace, check) }).await;
}

/// The outcome of a buffer's latest check.
struct Checked {
    diagnostics: Vec<Diagnostic>,
    /// Absent after a panic, when any change may be the one that helps.
    dependencies: Option<Dependencies>,
}

struct Checker<'a> {
    connection: &'a Arc<Connection>,
    checked: HashMap<Uri, Checked>,
    /// The buffers to check, those that the person has just touched first.
    due: VecDeque<Uri>,
    touched: HashSet<Uri>,
    watcher: Option<Watcher>,
    /// Whether other folders may be wanted, or may exist, than are being watched.
    are_watches_stale: bool,
    has_warned_unwatched: bool,
}

impl<'a> Checker<'a> {
    fn new(connection: &'a Arc<Connection>) -> Self {
        Self {
            connection,
            checked: HashMap::new(),
            due: VecDeque::new(),
            touched: HashSet::new(),
            watcher: None,
            are_watches_stale: false,
            has_warned_unwatched: false,
        }
    }

    /// Looks for new work after each buffer, so that a keystroke waits for one check at most.
    async fn catch_up(&mut self) {
        let mut has_heard_of_changes = false;
        loop {
            let Work { touched, events } = self.connection.pending.take();
            self.queue_touched(touched);
            if !events.is_empty() {
                has_heard_of_changes = true;
                for event in &events {
                    self.connection.session.store.note(event);
                }
                self.are_watches_stale |= events.iter().any(|event| !matches!(event, Event::Run { .. }));
                let is_affected = self.queue_where(|it| events.iter().any(|event| it.are_affected_by(event)));
                // What a buffer depends on is not known before its first check, and its lenses may be older than that.
                let is_unchecked = |uri| !self.checked.contains_key(uri) && self.connection.buffer(uri).is_some();
                if is_affected || self.due.iter().any(is_unchecked) {
                    self.connection.editor.refresh_views();
                }
            }
            if let Some(uri) = self.due.pop_front() {
                self.check(uri).await;
            } else if !std::mem::take(&mut self.are_watches_stale) {
                return;
            } else if self.update_watches() && has_heard_of_changes {
                self.connection.editor.refresh_views();
            }
        }
    }

    fn queue_touched(&mut self, touched: HashSet<Uri>) {
        for uri in touched {
            if let Some(buffer) = self.connection.buffer(&uri) {
                self.queue_where(|it| it.has_file(buffer.path()));
            } else {
                self.checked.remove(&uri);
            }
            self.due.retain(|other| *other != uri);
            self.due.push_front(uri.clone());
            self.touched.insert(uri);
        }
    }

    /// True if any buffer is affected.
    fn queue_where(&mut self, is_affected: impl Fn(&Dependencies) -> bool) -> bool {
        let mut has_found = false;
        for (uri, checked) in &self.checked {
            if checked.dependencies.as_ref().is_none_or(&is_affected) {
                has_found = true;
                if !self.due.contains(uri) {
                    self.due.push_back(uri.clone());
                }
            }
        }
        has_found
    }

    async fn check(&mut self, uri: Uri) {
        let connection = self.connection;
        let (was_touched, earlier) = (self.touched.remove(&uri), self.checked.remove(&uri));
        let Some(text) = BufferText::take(connection, &uri) else {
            self.are_watches_stale = true;
            if was_touched {
                connection.editor.peer.publish_diagnostics(uri, Vec::new(), None).await;
            }
            return;
        };
        let (snapshot, diagnostics) = match jobs::blocking(JOB, || examine(connection, &uri, &text)) {
            Ok((snapshot, diagnostics)) => (Some(snapshot), diagnostics),
            Err(panicked) => (None, vec![not_checked(&panicked)]),
        };
        if was_touched || earlier.as_ref().is_none_or(|it| it.diagnostics != diagnostics) {
            connection.editor.peer.publish_diagnostics(uri.clone(), diagnostics.clone(), Some(text.version)).await;
        }
        // The diagnostics have left before this work, which the person need not wait for.
        let dependencies = match (snapshot, earlier.and_then(|it| it.dependencies)) {
            (Some(snapshot), Some(earlier)) if earlier.are_those_of(&snapshot.context) => Some(earlier),
            (snapshot, earlier) => {
                let find = || snapshot.map(|it| connection.session.dependencies(&it.context, it.path()));
                let found = jobs::blocking(JOB, find).ok().flatten();
                self.are_watches_stale |=
                    earlier.as_ref().map(|it| &it.folders) != found.as_ref().map(|it| &it.folders);
                found
            }
        };
        self.checked.insert(uri, Checked { diagnostics, dependencies });
    }

    /// True if a buffer has to be checked again, because its folder may have changed before the watch began.
    fn update_watches(&mut self) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        let folders = self.checked.values().filter_map(|it| it.dependencies.as_ref()).flat_map(|it| &it.folders);
        let new = jobs::blocking(JOB, || watcher.watch(folders)).unwrap_or_default();
        if let Some(error) = &new.error {
            self.warn_unwatched(error);
        }
        if new.folders.is_empty() {
            return false;
        }
        // A wanted folder may also have appeared inside a new one.
        self.are_watches_stale = true;
        self.queue_where(|it| !it.folders.is_disjoint(&new.folders))
    }

    /// At the system's limit each further folder fails too, so this is said once.
    fn warn_unwatched(&mut self, error: &dyn std::error::Error) {
        if !std::mem::replace(&mut self.has_warned_unwatched, true) {
            let remedy = if cfg!(target_os = "linux") {
                " At a limit, raise `fs.inotify.max_user_watches` or `max_user_instances`, and restart the editor."
            } else {
                ""
            };
            let message = format!("Some changes on disk will show only after an edit ({error}).{remedy}");
            self.connection.editor.tell(MessageType::WARNING, message);
        }
    }
}

fn examine(connection: &Arc<Connection>, uri: &Uri, text: &BufferText) -> (Arc<Snapshot>, Vec<Diagnostic>) {
    let started = Instant::now();
    let snapshot = text.snapshot(connection);
    let mut problems = ide::with_run_findings(ide::diagnostics(&snapshot), &snapshot);
    let lag = text.buffer.lag(&snapshot.document);
    problems.extend(lag.filter(|_| !short_forms::catch_up(connection, uri)));
    let converter = connection.converter(&snapshot.document);
    // A short form knows all the lines of what it cannot apply, where the source has only a block for them.
    let unapplied = text.form.as_ref().map(|form| form.problems());
    problems.retain(|problem| unapplied.is_none() || problem.code != Code::InvalidShortForm);
    let mut diagnostics: Vec<Diagnostic> =
        unapplied.iter().flatten().map(|it| converter.shown().diagnostic(it)).collect();
    diagnostics.extend(problems.iter().map(|problem| converter.diagnostic(problem)));
    tracing::info!(file = ?snapshot.path(), took = ?started.elapsed(), "checked");
    (snapshot, diagnostics)
}

/// Takes the place of diagnostics that would be out of date. A message would pop up at each keystroke.
fn not_checked(panicked: &Panicked) -> Diagnostic {
    Diagnostic {
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some("voiden-ls".to_owned()),
        message: format!("this file is not checked: {panicked}"),
        ..Diagnostic::default()
    }
}
