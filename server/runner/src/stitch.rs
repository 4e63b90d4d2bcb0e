//! Runs a stitch. Each request is a run of its own, and the block's result lists them.

use crate::{Batch, Observer};
use futures_util::future::join_all;
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use voiden_ls_analysis::{Run, Scenario, Stitch, View};
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::{Group, Outcome};
use voiden_ls_store::{OpenError, Session, Step};

const MAX_PARALLEL_FILES: usize = 16;

/// One file in one scenario.
#[derive(Clone, Copy)]
struct Turn<'a> {
    file: &'a Path,
    scenario: Option<&'a Scenario>,
}

struct Stitching<'a> {
    stitch: &'a Stitch,
    /// Of the file that holds the block.
    home: &'a View,
    turns: Vec<Turn<'a>>,
    group: Mutex<Group>,
}

impl Batch<'_> {
    pub(crate) async fn run_stitch(
        &mut self,
        stitch: &Stitch,
        view: &View,
        index: usize,
        observer: &dyn Observer,
    ) -> Arc<Run> {
        let (started, section) = (Instant::now(), &view.sections[index]);
        let mut problems: Vec<Problem> = section.problems.iter().chain(&stitch.problems).cloned().collect();
        let error = |message: String| Problem::error(Code::InvalidStitch, stitch.span, message);
        problems.extend(contradiction(stitch, &self.runner.session, view).map(error));
        let files = stitch.files(view).map_err(|message| problems.push(error(message))).unwrap_or_default();
        problems.extend(idle_first_files(stitch, view, &files));

        let scenarios =
            if stitch.scenarios.is_empty() { vec![None] } else { stitch.scenarios.iter().map(Some).collect() };
        let turns =
            scenarios.into_iter().flat_map(|scenario| files.iter().map(move |file| Turn { file, scenario })).collect();
        let group = Mutex::new(Group::new(view.sources.own_span(stitch.span).unwrap_or(section.head)));
        let stitching = Stitching { stitch, home: view, turns, group };
        if !problems.iter().any(Problem::is_error) {
            let mut batch = self.branch(&view.project().name_of(view.path()));
            batch.is_kept = false;
            match stitch.is_parallel {
                true => stitching.at_once(&batch, observer).await,
                false => stitching.in_order(&mut batch, self, observer).await,
            }
            if stitch.hands_on() {
                self.take_over(&batch.hand_over());
            }
            if stitching.group.lock().is_empty() && observer.wants_more() {
                let help =
                    format!("patterns match whole paths from the project root, `{}`", view.project().root.display());
                problems.push(error("`include` and `exclude` leave no file with a request".to_owned()).with_help(help));
            }
        }

        let problems: Vec<Problem> = problems.into_iter().map(|it| view.sources.bring_home(it, section.head)).collect();
        let is_refused = problems.iter().any(Problem::is_error);
        if !is_refused {
            for it in &problems {
                observer.warn(&format!("`{}`: {it}", view.sources.describe(it.span)));
            }
        }
        let outcome = Outcome::of_group(stitching.group.into_inner(), problems, started.elapsed());
        let run = self.commit(view, Run::new(view, index, outcome));
        if is_refused {
            observer.ran(Step { view, index, run: &run, scenario: None });
        }
        run
    }
}

/// A command that names one environment must not send to another.
fn contradiction(stitch: &Stitch, session: &Session, view: &View) -> Option<String> {
    let is_named = session.policy.insists_on_environment && session.settings().environment.is_some();
    let own = stitch.environment.as_deref().filter(|_| is_named)?;
    let selection = view.context.profiles().select(None, Some(own)).ok();
    (selection != view.environment().selection).then(|| {
        format!("this block runs in `{own}`, and the command names `{}`; leave one out", view.environment().key())
    })
}

fn idle_first_files(stitch: &Stitch, view: &View, files: &[PathBuf]) -> Vec<Problem> {
    let is_idle = |name: &&String| !files.iter().any(|file| view.project().name_of(file) == **name);
    let warning = |name| format!("`{name}` is in `fileOrder`, but not among the files that are included");
    stitch
        .first_files
        .iter()
        .filter(is_idle)
        .map(|it| Problem::warning(Code::InvalidStitch, stitch.span, warning(it)))
        .collect()
}

impl Stitching<'_> {
    async fn in_order<'a>(&self, batch: &mut Batch<'a>, at_start: &Batch<'a>, observer: &dyn Observer) {
        for (done, turn) in self.turns.iter().enumerate() {
            if done > 0 && !self.stitch.delay.is_zero() && observer.wants_more() {
                tokio::time::sleep(self.stitch.delay).await;
            }
            // Each scenario starts again with the first file.
            if self.stitch.isolates_files || turn.file == self.turns[0].file {
                batch.restart_from(at_start);
            }
            if !self.take(*turn, batch, observer).await && self.stitch.stops_on_failure {
                for turn in &self.turns[done + 1..] {
                    self.group.lock().skip();
                    observer.warn(&format!("{} is skipped, because of `stopOnFailure`", self.name_of(*turn)));
                }
                return;
            }
        }
    }

    async fn at_once(&self, batch: &Batch<'_>, observer: &dyn Observer) {
        let next = AtomicUsize::new(0);
        join_all((0..MAX_PARALLEL_FILES).map(|_| self.work_off(&next, batch, observer))).await;
    }

    async fn work_off(&self, next: &AtomicUsize, batch: &Batch<'_>, observer: &dyn Observer) {
        while let Some(turn) = self.turns.get(next.fetch_add(1, Ordering::Relaxed)) {
            self.take(*turn, &mut batch.branch(&self.name_of(*turn)), &*observer.apart()).await;
        }
    }

    /// Whether all of the file passed.
    async fn take(&self, turn: Turn<'_>, batch: &mut Batch<'_>, observer: &dyn Observer) -> bool {
        if !observer.wants_more() {
            return true;
        }
        let view = match self.open(turn, &batch.runner.session) {
            Ok(view) => view,
            Err(error) => {
                self.group.lock().add(self.name_of(turn), Some(error.to_string()));
                observer.unreadable(turn.file, error.to_string());
                return false;
            }
        };
        let mut has_passed = true;
        for index in 0..view.sections.len() {
            let section = &view.sections[index];
            if Stitch::block_of(section).is_some() {
                observer.warn(&format!("the `stitch` in {} is left out: one does not run another", self.name_of(turn)));
            } else if section.is_runnable() && observer.wants_more() {
                let run = batch.run_request(&view, index, observer).await;
                has_passed &= run.outcome.is_success();
                self.list(turn, &run, &batch.runner.session);
                observer.ran(Step {
                    view: &view,
                    index,
                    run: &run,
                    scenario: turn.scenario.map(|it| it.name.as_str()),
                });
            }
        }
        has_passed
    }

    fn open(&self, turn: Turn<'_>, session: &Session) -> Result<View, OpenError> {
        let mut view = session.view(turn.file)?;
        if let Some(name) = &self.stitch.environment {
            view.context = view.context.in_environment(name).into();
        }
        if let Some(scenario) = turn.scenario {
            view.context = view.context.beneath(&scenario.variables).into();
        }
        Ok(view)
    }

    fn list(&self, turn: Turn<'_>, run: &Run, session: &Session) {
        let outcome = &run.outcome;
        // An agent reads a response by its run's id.
        let id = if session.policy.lists_run_ids { format!(" · runId {}", run.id) } else { String::new() };
        let title = outcome.mask(false).text(&run.title);
        let failure = (!outcome.is_success()).then(|| {
            let errors = outcome.problems(false).into_iter().filter(Problem::is_error).map(|it| it.to_string());
            errors
                .reduce(|all, next| format!("{all}; {next}"))
                .unwrap_or_else(|| "the status is outside 200-399".to_owned())
        });
        self.group.lock().add(format!("{} › {title} · {}{id}", self.name_of(turn), outcome.summary()), failure);
    }

    fn name_of(&self, turn: Turn<'_>) -> String {
        let scenario = turn.scenario.map(|it| format!(" [{}]", it.name)).unwrap_or_default();
        self.home.project().name_of(turn.file) + &scenario
    }
}
