//! Works through a suite: file by file with shared captures and cookies, or several at once with their own.

use super::jobs::Jobs;
use super::{Suite, SuiteFile};
use crate::flow::Flow;
use crate::{Batch, BatchOptions, Observer, Runner};
use futures_util::FutureExt;
use futures_util::future::join_all;
use parking_lot::Mutex;
use std::sync::Arc;
use voiden_ls_analysis::{Run, View};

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
    for file in &suite.files {
        if let Some(view) = open(file, batch, observer) {
            run_file(&view, &file.sections_in(&view), batch, observer).await;
        }
        if batch.runner.session.settings().no_session {
            batch.forget();
        }
    }
}

async fn in_parallel(suite: &Suite, base: &mut Batch<'_>, count: usize, observer: &dyn Observer) {
    let (files, base, jobs) = (Mutex::new(suite.files.iter()), Mutex::new(base), Mutex::new(Jobs::default()));
    let next_file = || files.lock().next();
    // The workers share one thread, and none waits between taking a file and adding its job, so jobs are added in order.
    let worker = || async {
        while let Some(file) = next_file() {
            let Some(view) = open(file, &mut base.lock(), observer) else { continue };
            let (mut batch, indexes) = (base.lock().fork(&view), file.sections_in(&view));
            let session = &*batch.runner.session;
            let mut flow = Flow::of(session, &view, &indexes, &batch.options.overrides);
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
            run_file(&view, &indexes, &mut batch, apart.as_deref().unwrap_or(observer)).await;
            job.finish(batch);
        }
    };
    join_all((0..count).map(|_| worker())).await;
    if let Err(error) = jobs.lock().handovers().try_for_each(|handover| base.lock().store_again(&handover)) {
        observer.capture_not_stored(&format!("what was captured lasts only for this run: {error}"));
    }
}

fn open(file: &SuiteFile, batch: &mut Batch<'_>, observer: &dyn Observer) -> Option<Arc<View>> {
    match file.open(&batch.runner.session) {
        Ok(view) => Some(view),
        Err(_) if batch.is_stopped() => None,
        Err(error) => {
            batch.note_failure();
            observer.file_failed(&file.real_path, error.to_string());
            observer.file_done();
            None
        }
    }
}

async fn run_file(view: &View, indexes: &[usize], batch: &mut Batch<'_>, observer: &dyn Observer) {
    batch.run_file(view, indexes, observer).await;
    observer.file_done();
    // A run that sends nothing never waits, and would not notice a signal.
    if batch.options.dry_run || batch.is_stopped() {
        tokio::task::yield_now().await;
    }
}
