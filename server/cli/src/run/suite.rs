//! Works through the files: one after another with shared captures, or several at once with their own.

use super::collector::Collector;
use super::lane::Lane;
use super::selection::{Selection, Target};
use futures_util::future::join_all;
use parking_lot::Mutex;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use voiden_ls_workspace::{Batch, BatchOptions, Observer, Session, Stitch, View, real_path};

pub(super) struct Suite<'a> {
    flags: &'a super::Run,
    session: &'a Session,
    selection: &'a Selection,
    collector: &'a Collector<'a>,
    options: BatchOptions,
    next: AtomicUsize,
}

impl<'a> Suite<'a> {
    pub(super) fn new(
        flags: &'a super::Run,
        session: &'a Session,
        selection: &'a Selection,
        collector: &'a Collector<'a>,
        options: BatchOptions,
    ) -> Self {
        Self { flags, session, selection, collector, options, next: AtomicUsize::new(0) }
    }

    pub(super) async fn run(self) {
        let mut batch = self.session.batch(self.options.clone());
        let jobs = self.flags.jobs.map_or(1, usize::from).min(self.selection.targets.len());
        if jobs > 1 {
            let base = Mutex::new(batch);
            join_all((0..jobs).map(|_| self.work_alongside(&base))).await;
            return;
        }
        let lane = Lane::direct(self.collector);
        while let Some((target, view)) = self.open_next() {
            self.run_file(target, &view, &mut batch, &lane).await;
            if self.flags.no_session {
                batch.forget_captures();
            }
        }
    }

    async fn work_alongside(&self, base: &Mutex<Batch<'_>>) {
        while let Some((target, view)) = self.open_next() {
            let mut batch = base.lock().fork(&view);
            self.run_file(target, &view, &mut batch, &Lane::held(self.collector)).await;
        }
    }

    fn open_next(&self) -> Option<(&Target, View)> {
        while !self.collector.has_bailed() {
            let target = self.selection.targets.get(self.next.fetch_add(1, Ordering::Relaxed))?;
            match self.session.view(&target.file) {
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
        view.environment.doubts.iter().for_each(|doubt| lane.warn(doubt));
        let all = || view.runnable().map(|(index, _)| index).collect();
        for index in target.sections.clone().unwrap_or_else(all) {
            if !target.is_named && self.would_repeat_files(view, index) {
                let file = target.file.display();
                lane.warn(&format!(
                    "the `stitch` in `{file}` is left out, since files of it run anyway; name it to run it"
                ));
            } else if lane.wants_more() {
                batch.run_observed(view, index, lane).await;
            }
        }
        self.collector.file_done();
        // A dry run never waits, and would not notice a signal.
        if self.flags.dry_run {
            tokio::task::yield_now().await;
        }
    }

    fn would_repeat_files(&self, view: &View, index: usize) -> bool {
        let Some(stitch) = Stitch::read(self.session, view, &view.sections[index]) else { return false };
        let stitched: HashSet<PathBuf> = stitch.files(view).into_iter().flatten().collect();
        self.selection.all_files.iter().any(|file| stitched.contains(file))
    }
}
