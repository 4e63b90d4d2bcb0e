//! Works through a suite: file by file with shared captures and cookies, or several at once with their own.

use super::jobs::Jobs;
use super::{Suite, SuiteFile};
use crate::collection::Member;
use crate::flow::Flow;
use crate::{Batch, BatchOptions, Observer, Runner};
use futures_util::FutureExt;
use futures_util::future::join_all;
use parking_lot::Mutex;
use std::sync::Arc;
use voiden_ls_analysis::Run;

impl Runner {
    /// Runs a suite. Unless the runs are `unlisted` or streamed, it gives one for each section, and for each row of data.
    pub async fn run(&self, suite: &Suite, options: BatchOptions, observer: &dyn Observer) -> Vec<Arc<Run>> {
        let (abort, jobs) = (options.cancellation.abort.clone(), options.jobs.min(suite.files.len()));
        let results = if options.unlisted || options.is_streamed { None } else { Some(Vec::new()) };
        let mut batch = Batch { results, ..self.batch(options) };
        let shared = Arc::clone(&batch.shared);
        shared.unchosen_captures.get_or_init(|| suite.unchosen_captures.clone());
        let unstored =
            |error| observer.capture_not_stored(&format!("what was captured lasts only for this run: {error}"));
        let work = match jobs > 1 && batch.results.is_none() {
            true => in_parallel(suite, &mut batch, jobs, observer).boxed(),
            false => in_order(suite, &mut batch, observer).boxed(),
        };
        tokio::select! {
            biased;
            () = abort.cancelled() => {}
            () = work => {}
            () = shared.backlog.keep_storing(unstored) => {}
        }
        if let Err(error) = shared.backlog.store() {
            unstored(error);
        }
        batch.results.unwrap_or_default()
    }
}

async fn in_order(suite: &Suite, batch: &mut Batch<'_>, observer: &dyn Observer) {
    let mut queue = Queue::of(suite);
    while let Some(members) = queue.next(batch, observer) {
        run_members(&members, batch, observer).await;
        if batch.runner.session.settings().no_session {
            batch.forget();
        }
    }
}

async fn in_parallel(suite: &Suite, base: &mut Batch<'_>, count: usize, observer: &dyn Observer) {
    let (queue, base, jobs) = (Mutex::new(Queue::of(suite)), Mutex::new(base), Mutex::new(Jobs::default()));
    let next = || queue.lock().next(&mut base.lock(), observer);
    // The workers share one thread, and none waits between taking a file and adding its job, so jobs are added in order.
    let worker = || async {
        while let Some(members) = next() {
            let Member { view, indexes, .. } = &members[0];
            let mut batch = base.lock().fork(view);
            let session = &*batch.runner.session;
            let mut flow = Flow::of(session, view, indexes, &batch.options.overrides);
            let keeps_nothing = session.settings().no_session;
            if keeps_nothing {
                flow = Flow { cleans_up_for_others: flow.cleans_up_for_others, ..Flow::default() };
            }
            let mut job = jobs.lock().add(flow);
            job.wait(&mut batch).await;
            if keeps_nothing {
                batch.forget();
            }
            let apart = observer.apart();
            run_members(&members, &mut batch, apart.as_deref().unwrap_or(observer)).await;
            job.finish(batch);
        }
    };
    join_all((0..count).map(|_| worker())).await;
    if let Err(error) = jobs.lock().handovers().try_for_each(|handover| base.lock().store_again(&handover)) {
        observer.capture_not_stored(&format!("what was captured lasts only for this run: {error}"));
    }
}

/// The files of a suite that are still to run. Each is opened when its turn comes.
struct Queue<'a> {
    files: std::slice::Iter<'a, SuiteFile>,
    /// The one that was opened only to find the end of a collection.
    opened: Option<Member>,
}

impl<'a> Queue<'a> {
    fn of(suite: &'a Suite) -> Self {
        Self { files: suite.files.iter(), opened: None }
    }

    /// The next file, with those after it that are of the same collection.
    fn next(&mut self, batch: &mut Batch<'_>, observer: &dyn Observer) -> Option<Vec<Member>> {
        let mut open_next = || self.files.find_map(|file| open(file, batch, observer));
        let mut members = vec![self.opened.take().or_else(&mut open_next)?];
        let Some(holder) = members[0].collection_file() else { return Some(members) };
        while let Some(member) = open_next() {
            if !member.indexes.is_empty() && member.collection_file().as_ref() != Some(&holder) {
                self.opened = Some(member);
                break;
            }
            members.push(member);
        }
        Some(members)
    }
}

fn open(file: &SuiteFile, batch: &mut Batch<'_>, observer: &dyn Observer) -> Option<Member> {
    match file.open(&batch.runner.session) {
        Ok(view) => Some(Member { indexes: file.sections_in(&view), view, is_whole: file.sections.is_none() }),
        Err(_) if batch.is_stopped() => None,
        Err(error) => {
            batch.note_failure();
            observer.file_failed(&file.real_path, error.to_string());
            observer.file_done();
            None
        }
    }
}

async fn run_members(members: &[Member], batch: &mut Batch<'_>, observer: &dyn Observer) {
    batch.run_members(members, observer).await;
    for _ in members {
        observer.file_done();
    }
    // A run that sends nothing never waits, and would not notice a signal.
    if batch.options.dry_run || batch.is_stopped() {
        tokio::task::yield_now().await;
    }
}
