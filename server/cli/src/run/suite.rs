//! Works through the files: one after another with shared captures and cookies, or several at once with their own.

use super::collector::Collector;
use super::lane::Lane;
use super::relay::Relay;
use super::selection::{Selection, Target};
use futures_util::future::join_all;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use voiden_ls_analysis::View;
use voiden_ls_runner::{Batch, BatchOptions, Flow, Observer, Runner};
use voiden_ls_store::real_path;

pub(super) struct Suite<'a> {
    flags: &'a super::Run,
    runner: &'a Runner,
    selection: &'a Selection,
    collector: &'a Collector<'a>,
    options: BatchOptions,
    next: AtomicUsize,
}

impl<'a> Suite<'a> {
    pub(super) fn new(
        flags: &'a super::Run,
        runner: &'a Runner,
        selection: &'a Selection,
        collector: &'a Collector<'a>,
        options: BatchOptions,
    ) -> Self {
        Self { flags, runner, selection, collector, options, next: AtomicUsize::new(0) }
    }

    pub(super) async fn run(self) {
        let mut batch = self.runner.batch(self.options.clone());
        let jobs = self.flags.jobs.map_or(1, usize::from).min(self.selection.targets.len());
        if jobs > 1 {
            let (base, relay) = (Mutex::new(batch), Mutex::new(Relay::default()));
            join_all((0..jobs).map(|_| self.work_alongside(&base, &relay))).await;
            let base = base.into_inner();
            if let Err(error) = relay.into_inner().handovers().try_for_each(|handover| base.store_again(&handover)) {
                self.collector.warn(&format!("what was captured lasts only for this run: {error}"));
            }
            return;
        }
        let lane = Lane::direct(self.collector);
        while let Some((target, view)) = self.open_next() {
            self.run_file(target, &view, &mut batch, &lane).await;
            if self.flags.no_session {
                batch.forget();
            }
        }
    }

    /// The jobs share one thread, and none waits between opening a file and entering it, so files enter in order.
    async fn work_alongside(&self, base: &Mutex<Batch<'_>>, relay: &Mutex<Relay>) {
        while let Some((target, view)) = self.open_next() {
            let mut batch = base.lock().fork(&view);
            if self.flags.no_session {
                batch.forget();
                self.run_file(target, &view, &mut batch, &Lane::held(self.collector)).await;
                continue;
            }
            let flow = Flow::of(&self.runner.session, &view, &target.sections_in(&view), &self.options.overrides);
            let mut leg = relay.lock().enter(flow);
            leg.start(&mut batch).await;
            self.run_file(target, &view, &mut batch, &Lane::held(self.collector)).await;
            leg.finish(batch);
        }
    }

    fn open_next(&self) -> Option<(&Target, View)> {
        while !self.collector.has_bailed() {
            let target = self.selection.targets.get(self.next.fetch_add(1, Ordering::Relaxed))?;
            match self.runner.session.view(&target.file) {
                Ok(view) => return Some((target, view)),
                Err(error) => {
                    Lane::direct(self.collector).unreadable(&real_path(&target.file), error.to_string());
                    self.collector.file_done();
                }
            }
        }
        None
    }

    async fn run_file(&self, target: &Target, view: &View, batch: &mut Batch<'_>, lane: &Lane<'_>) {
        view.environment().warnings.iter().for_each(|warning| lane.warn(warning));
        for index in target.sections_in(view) {
            if lane.wants_more() {
                batch.run_observed(view, index, lane).await;
            }
        }
        self.collector.file_done();
        // A dry run never waits, and would not notice a signal.
        if self.flags.dry_run {
            tokio::task::yield_now().await;
        }
    }
}
