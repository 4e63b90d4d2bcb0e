//! Hands results to a collector on a thread of its own, so that reporting one does not delay the next request.

use super::binary_body;
use super::collector::{Collected, Collector, Event, Group, Ran};
use crate::reports::Stop;
use indicatif::ProgressBar;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use voiden_ls_reports::style::inert;
use voiden_ls_runner::Observer;
use voiden_ls_store::{Session, Step};

/// The thread looks for results this often. Waking it for each would cost as much as it saves.
const PAUSE: Duration = Duration::from_millis(5);
/// How many events may wait. With the next limit, this bounds their memory.
const MAX_WAITING: usize = 256;
/// The run goes on only once a response of more bytes has been reported.
const MAX_WAITING_BODY: usize = 64 << 10;

pub(super) struct Reporter {
    session: Arc<Session>,
    progress: ProgressBar,
    /// Each event may have a sender, which is dropped once it has been dealt with.
    events: SyncSender<(Event, Option<SyncSender<()>>)>,
    thread: JoinHandle<Collector>,
    groups: AtomicUsize,
}

impl Reporter {
    pub(super) fn start(collector: Collector, session: &Arc<Session>) -> std::io::Result<Self> {
        let ((events, queue), progress) = (mpsc::sync_channel(MAX_WAITING), collector.progress.clone());
        let thread = thread::Builder::new().stack_size(8 << 20).spawn(move || collect(collector, &queue))?;
        Ok(Self { session: Arc::clone(session), progress, events, thread, groups: AtomicUsize::new(0) })
    }

    /// The observer whose results are shown as they come.
    pub(super) fn output(&self) -> Output<'_> {
        Output { reporter: self, group: None }
    }

    /// Shows what the section in hand is waiting for.
    pub(super) fn show_progress(&self, line: &str) {
        self.progress.set_prefix(format!(" · {}", inert(line)));
    }

    /// If the thread has panicked, [`Reporter::finish`] passes that on.
    fn send(&self, event: Event) {
        let _ = self.events.send((event, None));
    }

    fn send_and_wait(&self, event: Event) {
        let (sender, dealt_with) = mpsc::sync_channel(0);
        let _ = self.events.send((event, Some(sender)));
        self.thread.thread().unpark();
        let _ = dealt_with.recv();
    }

    pub(super) fn finish(self, stop: Option<Stop>) -> anyhow::Result<Collected> {
        drop(self.events);
        self.thread.thread().unpark();
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).finish(stop)
    }
}

fn collect(mut collector: Collector, queue: &Receiver<(Event, Option<SyncSender<()>>)>) -> Collector {
    loop {
        match queue.try_recv() {
            Ok((event, _waiting)) => collector.take(event),
            Err(TryRecvError::Empty) => thread::park_timeout(PAUSE),
            Err(TryRecvError::Disconnected) => return collector,
        }
    }
}

pub(super) struct Output<'a> {
    reporter: &'a Reporter,
    group: Group,
}

impl Observer for Output<'_> {
    fn ran(&self, step: Step<'_>) {
        let Step { view, index, run, .. } = step;
        let Reporter { session, progress, .. } = self.reporter;
        progress.set_prefix("");
        let body_file = binary_body::save(&session.store.state, step).unwrap_or_else(|error| {
            self.warn(&format!("the binary body cannot be saved: {error}"));
            None
        });
        let ran = Ran {
            section: step.into(),
            context: Arc::clone(&view.context),
            body_file,
            has_record: view.recorded(&view.sections[index]).is_some(),
        };
        let event = Event::Ran(ran, self.group);
        if run.outcome.response.as_ref().is_some_and(|response| response.body.size() > MAX_WAITING_BODY) {
            self.reporter.send_and_wait(event);
        } else {
            self.reporter.send(event);
        }
    }

    fn file_failed(&self, file: &Path, error: String) {
        self.reporter.send(Event::FileFailed(file.to_owned(), error, self.group));
    }

    fn warn(&self, message: &str) {
        self.reporter.send(Event::Warning(message.to_owned()));
    }

    fn file_done(&self) {
        self.reporter.send(Event::FileDone);
    }

    fn apart(&self) -> Option<Box<dyn Observer + '_>> {
        let group = Some(self.reporter.groups.fetch_add(1, Ordering::Relaxed));
        Some(Box::new(Output { reporter: self.reporter, group }))
    }
}

/// An interrupted file is dropped too, so what it has finished still gets into the reports.
impl Drop for Output<'_> {
    fn drop(&mut self) {
        if let Some(group) = self.group {
            self.reporter.send(Event::GroupEnded(group));
        }
    }
}
