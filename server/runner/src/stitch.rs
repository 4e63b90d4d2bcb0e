//! Runs a stitch. Each request is a run of its own, and the block's result lists them.

use crate::{Batch, Observer};
use futures_util::future::{BoxFuture, join_all};
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use voiden_ls_analysis::{DataRow, Run, Stitch, View};
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::options::RunOptions;
use voiden_ls_model::{Group, Outcome};
use voiden_ls_store::{OpenError, Session, Step};

const MAX_PARALLEL_FILES: usize = 16;

/// One file in one scenario.
#[derive(Clone, Copy)]
struct Member<'a> {
    file: &'a Path,
    scenario: Option<&'a DataRow>,
}

struct Stitching<'a> {
    stitch: &'a Stitch,
    /// Of the file that holds the block.
    home: &'a View,
    members: Vec<Member<'a>>,
    group: Mutex<Group>,
}

impl Batch<'_> {
    pub(crate) async fn run_stitch(
        &mut self,
        stitch: &Stitch,
        options: &RunOptions,
        view: &View,
        index: usize,
        observer: &dyn Observer,
    ) -> Option<Arc<Run>> {
        let (started, section, was_stopped) = (Instant::now(), &view.sections[index], self.is_stopped());
        if !self.options.dry_run && !was_stopped && !options.delay.is_zero() {
            self.options.cancellation.pause(options.delay).await;
        }
        let mut problems: Vec<Problem> = section.problems.iter().chain(&stitch.problems).cloned().collect();
        let error = |message: String| Problem::error(Code::InvalidStitch, stitch.span, message);
        problems.extend(contradiction(stitch, &self.runner.session, view).map(error));
        let mut files = stitch.files(view).map_err(|message| problems.push(error(message))).unwrap_or_default();
        problems.extend(idle_first_files(stitch, view, &files));

        let has_files = !files.is_empty();
        files.retain(|file| !self.options.filter.excludes(file));
        let scenarios =
            if stitch.scenarios.is_empty() { vec![None] } else { stitch.scenarios.iter().map(Some).collect() };
        let members = scenarios
            .into_iter()
            .flat_map(|scenario| files.iter().map(move |file| Member { file, scenario }))
            .collect();
        let group = Mutex::new(Group::new(view.sources.own_span(stitch.span).unwrap_or(section.head)));
        let stitching = Stitching { stitch, home: view, members, group };
        if !problems.iter().any(Problem::is_error) {
            let mut batch = self.branch(&view.project().name_of(view.path()));
            batch.is_kept = false;
            (batch.options.filter, batch.is_all_cleanup) = (self.options.filter.inside(section), options.is_cleanup);
            match stitch.is_parallel {
                true => stitching.at_once(&batch, observer).await,
                false => stitching.in_order(&mut batch, self, observer).await,
            }
            if stitch.hands_on() {
                self.take_over(&batch.hand_over());
            }
            if stitching.group.lock().is_empty()
                && !self.is_stopped()
                && (!has_files || !self.options.filter.is_narrowing())
            {
                let help =
                    format!("patterns match whole paths from the project root, `{}`", view.project().root.display());
                problems.push(error("`include` and `exclude` leave no file with a request".to_owned()).with_help(help));
            }
        }

        if was_stopped && stitching.group.lock().is_empty() {
            return None;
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
        Some(run)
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
        let mut is_scenario_begun = true;
        for (done, member) in self.members.iter().enumerate() {
            // Each scenario starts again with the first file.
            let starts_scenario = member.file == self.members[0].file;
            if starts_scenario {
                is_scenario_begun = self.may_begin(*member, batch);
            }
            if batch.is_halted {
                self.group.lock().skip_file();
                observer.warn(&format!("{} is skipped, because of `stopOnFailure`", self.name_of(*member)));
            }
            if !is_scenario_begun {
                continue;
            }
            if done > 0 && !self.stitch.delay.is_zero() && !batch.is_stopped() {
                batch.options.cancellation.pause(self.stitch.delay).await;
            }
            if self.stitch.isolates_files || starts_scenario {
                batch.restart_from(at_start);
            }
            self.run_member(*member, batch, observer).await;
            batch.is_halted |= batch.has_failed && self.stitch.stops_on_failure;
        }
    }

    async fn at_once(&self, batch: &Batch<'_>, observer: &dyn Observer) {
        let next = AtomicUsize::new(0);
        join_all((0..MAX_PARALLEL_FILES).map(|_| self.work_off(&next, batch, observer))).await;
    }

    async fn work_off(&self, next: &AtomicUsize, batch: &Batch<'_>, observer: &dyn Observer) {
        while let Some(&member) = self.members.get(next.fetch_add(1, Ordering::Relaxed)) {
            if self.may_begin(member, batch) {
                let apart = observer.apart();
                self.run_member(member, &mut batch.branch(&self.name_of(member)), apart.as_deref().unwrap_or(observer))
                    .await;
            }
        }
    }

    /// A scenario that the run has stopped short of has left nothing to clean up.
    fn may_begin(&self, member: Member<'_>, batch: &Batch<'_>) -> bool {
        member.scenario.is_none() || !batch.is_stopped() || batch.is_all_cleanup
    }

    /// A stitch runs sections and a section may be a stitch, so one future in that circle needs a name for its type.
    fn run_member<'a>(
        &'a self,
        member: Member<'a>,
        batch: &'a mut Batch<'_>,
        observer: &'a dyn Observer,
    ) -> BoxFuture<'a, ()> {
        Box::pin(self.run_sections(member, batch, observer))
    }

    async fn run_sections(&self, member: Member<'_>, batch: &mut Batch<'_>, observer: &dyn Observer) {
        let session = &*batch.runner.session;
        let view = match self.open(member, session) {
            Ok(view) => view,
            Err(_) if batch.is_stopped() => return,
            Err(error) => {
                self.group.lock().add(self.name_of(member), Some(error.to_string()));
                batch.note_failure();
                return observer.file_failed(member.file, error.to_string());
            }
        };
        let mut indexes = Vec::new();
        for (index, section) in view.runnable() {
            if Stitch::block_of(section).is_some() {
                observer
                    .warn(&format!("the `stitch` in {} is left out: one does not run another", self.name_of(member)));
            } else if batch.options.filter.admits(section) {
                indexes.push(index);
            }
        }
        batch.run_file(&view, &indexes, &MemberObserver { stitching: self, member, session, outer: observer }).await;
    }

    fn open(&self, member: Member<'_>, session: &Session) -> Result<View, OpenError> {
        let mut view = session.view(member.file)?;
        if let Some(name) = &self.stitch.environment {
            view.context = view.context.in_environment(name).into();
        }
        if let Some(scenario) = member.scenario {
            view.context = view.context.beneath(&scenario.variables).into();
        }
        Ok(view)
    }

    fn list(&self, member: Member<'_>, run: &Run, session: &Session) {
        let outcome = &run.outcome;
        if outcome.skip.is_some() {
            return self.group.lock().skip_request();
        }
        // An agent reads a response by its run's id.
        let id = if session.policy.lists_run_ids { format!(" · runId {}", run.id) } else { String::new() };
        let title = outcome.mask(false).text(&run.title);
        let failure = (!outcome.is_success()).then(|| {
            let errors = outcome.problems(false).into_iter().filter(Problem::is_error).map(|it| it.to_string());
            errors
                .reduce(|all, next| format!("{all}; {next}"))
                .unwrap_or_else(|| "the status is outside 200-399".to_owned())
        });
        self.group.lock().add(format!("{} › {title} · {}{id}", self.name_of(member), run.summary()), failure);
    }

    fn name_of(&self, member: Member<'_>) -> String {
        let scenario = member.scenario.map(|it| format!(" [{}]", it.name)).unwrap_or_default();
        self.home.project().name_of(member.file) + &scenario
    }
}

/// Lists the results of one member in the stitch's own, and passes them on with their scenario.
struct MemberObserver<'a> {
    stitching: &'a Stitching<'a>,
    member: Member<'a>,
    session: &'a Session,
    outer: &'a dyn Observer,
}

impl Observer for MemberObserver<'_> {
    fn ran(&self, step: Step<'_>) {
        self.stitching.list(self.member, step.run, self.session);
        self.outer.ran(Step { scenario: self.member.scenario.map(|it| it.name.as_str()), ..step });
    }

    fn file_failed(&self, file: &Path, error: String) {
        self.outer.file_failed(file, error);
    }

    fn warn(&self, message: &str) {
        self.outer.warn(message);
    }
}
