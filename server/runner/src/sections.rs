//! Runs the sections of a file by their options: skipped, as clean-up, or once for each row of data.

use crate::losses::Loss;
use crate::memory::values_at;
use crate::observer::Unobserved;
use crate::request::Mode;
use crate::{Batch, Observer, flow};
use futures_util::FutureExt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use voiden_ls_analysis::references::captured_paths;
use voiden_ls_analysis::{DataRow, Run, Scope, Stitch, View, data_rows};
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::options::RunOptions;
use voiden_ls_model::place::Place;
use voiden_ls_model::{Interpolator, Skip};
use voiden_ls_project::{Environment, Section};
use voiden_ls_store::Step;

impl Batch<'_> {
    /// Runs one section. Of several rows of data it gives the first that failed, or else the last. Dropping the future
    /// cancels the run.
    pub async fn run(&mut self, view: &View, index: usize) -> Arc<Run> {
        self.run_section(view, index, &Unobserved).await.expect("a batch that nobody stops runs each section")
    }

    pub(crate) async fn run_section(&mut self, view: &View, index: usize, observer: &dyn Observer) -> Option<Arc<Run>> {
        let (section, environment) = (&view.sections[index], self.environment(view));
        let mut options = self.run_options(view, section, &environment);
        if options.is_cleanup || Stitch::block_of(section).is_some() {
            self.earlier_files.wait().await;
        }
        if let Some(stitch) = Stitch::read(view, section).filter(|_| !options.is_skipped && options.problems.is_empty())
        {
            return self.run_stitch(&stitch, &options, view, index, observer).boxed().await;
        }
        if let Some(data) = options.data.as_ref().filter(|_| Stitch::block_of(section).is_none()) {
            match data_rows(view, data, &environment) {
                Ok(rows) => return self.run_rows(view, index, &rows, observer).boxed().await,
                Err(problem) => options.problems.push(problem),
            }
        }
        self.run_request(view, index, &environment, &options, None, observer).await
    }

    async fn run_rows(
        &mut self,
        view: &View,
        index: usize,
        rows: &[DataRow],
        observer: &dyn Observer,
    ) -> Option<Arc<Run>> {
        let (mut first_failed, mut last) = (None, None);
        for (position, row) in rows.iter().enumerate() {
            self.show_progress(format!("row {} of {}", position + 1, rows.len()));
            let environment = self.environment_with(view, Some(row));
            let options = self.run_options(view, &view.sections[index], &environment);
            let Some(run) = self.run_request(view, index, &environment, &options, Some(row), observer).await else {
                break;
            };
            if first_failed.is_none() && run.outcome.has_failed() {
                first_failed = Some(Arc::clone(&run));
            }
            last = Some(run);
        }
        let Some(failed) = first_failed else { return last };
        // An editor shows a section's latest run, which must not be a pass while a row has failed.
        if !last.is_some_and(|last| Arc::ptr_eq(&last, &failed)) {
            self.add_to_ledger(view, &failed);
        }
        Some(failed)
    }

    /// Nothing comes back if the run has been stopped.
    async fn run_request(
        &mut self,
        view: &View,
        index: usize,
        environment: &Environment,
        options: &RunOptions,
        row: Option<&DataRow>,
        observer: &dyn Observer,
    ) -> Option<Arc<Run>> {
        let section = &view.sections[index];
        // A clean-up is spared only where there is something to clean up after. By itself it can be cancelled.
        let is_spared = options.is_cleanup && self.shared.has_begun.load(Ordering::Relaxed);
        let is_left_out =
            if options.is_cleanup { !is_spared && self.options.cancellation.is_requested() } else { self.is_stopped() };
        if is_left_out {
            self.leave_out(view, section);
            return None;
        }
        if !options.is_cleanup {
            self.shared.has_begun.store(true, Ordering::Relaxed);
        }
        let (skip, loss): (Option<Skip>, Option<Loss>) =
            self.reason_to_skip(view, section, options, environment).unzip();
        let mut run = if skip.is_some() || !options.problems.is_empty() {
            self.withhold(view, index, environment, skip, &options.problems).await
        } else {
            let cancellation = self.options.cancellation.clone();
            let token = if is_spared { cancellation.abort } else { cancellation.stop };
            let Some(run) = Box::pin(self.attempts(view, index, environment, options, &token)).await else {
                self.leave_out(view, section);
                return None;
            };
            run
        };
        let iteration = self.iteration.map(|iteration| format!("iteration {}", iteration.index + 1));
        run.row = row.map(|row| run.outcome.mask(false).text(&row.name)).or(iteration);
        self.remember_captures(view, index, environment, &mut run, loss.as_ref());
        let is_to_record = self.options.record && run.outcome.is_success();
        if is_to_record && let Err(error) = self.records.check_or_write(&self.runner.session, &run).await {
            let message = format!("the response is not recorded: {error}");
            run.outcome.add_problem(Problem::error(Code::RecordFailed, section.head, message));
        }
        let run = self.commit(view, run);
        if is_to_record && run.outcome.is_success() {
            self.records.add(&self.runner.session, &run).await;
        }
        observer.ran(Step { view, index, run: &run, scenario: None });
        Some(run)
    }

    /// The run of a section that is skipped, or else that `problems` keep from being sent.
    async fn withhold(
        &mut self,
        view: &View,
        index: usize,
        environment: &Environment,
        skip: Option<Skip>,
        problems: &[Problem],
    ) -> Run {
        let section = &view.sections[index];
        let mut outcome = self.outcome(view, index, environment, Mode::Withhold).await;
        for problem in problems.iter().map(|it| view.sources.bring_home(it.clone(), section.head)) {
            if !outcome.problems.contains(&problem) {
                outcome.add_problem(problem);
            }
        }
        if skip.is_some() {
            outcome.problems.clear();
        }
        (outcome.skip, outcome.is_dry_run) = (skip, self.options.dry_run);
        outcome.captures = flow::captured_by(section).into_iter().map(|name| (name, None)).collect();
        Run::new(view, index, outcome)
    }

    fn run_options(&mut self, view: &View, section: &Section, environment: &Environment) -> RunOptions {
        let options = RunOptions::read(section, |text, problems| {
            let variables = &self.memory(&Scope::new(&view.project().root, environment)).captures;
            let captured = values_at(variables, &captured_paths(&text.value, environment));
            let faker = Some(&self.faker);
            Interpolator::new(&view.sources, environment, &captured, faker).fill(text, Place::Plain, problems)
        });
        RunOptions { is_cleanup: options.is_cleanup || self.is_all_cleanup, ..options }
    }

    /// Takes note of a section's verdict, and keeps its run for whoever may ask.
    pub(crate) fn commit(&mut self, view: &View, run: Run) -> Arc<Run> {
        let run = Arc::new(run);
        if run.outcome.has_failed() {
            self.note_failure();
        }
        if let Some(results) = &mut self.results {
            results.push(Arc::clone(&run));
        }
        self.add_to_ledger(view, &run);
        run
    }

    pub(crate) fn note_failure(&mut self) {
        self.has_failed = true;
        self.shared.has_bailed.fetch_or(self.options.bail, Ordering::Relaxed);
    }

    fn add_to_ledger(&self, view: &View, run: &Arc<Run>) {
        if !self.options.unlisted && !self.options.dry_run {
            self.runner.session.add_run(&view.project().root, run);
        }
    }
}
