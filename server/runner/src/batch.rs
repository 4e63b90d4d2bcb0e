//! Sections that run one after another, and how what they remember is branched off and handed on.

use crate::caller::Logins;
use crate::contract::FailedFetches;
use crate::memory::{Changes, Memory};
use crate::record::RecordQueue;
use crate::{Cancellation, Filter, Retry, Runner};
use jiff::Timestamp;
use parking_lot::Mutex;
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use uuid::Uuid;
use voiden_ls_analysis::{DataRow, Run, Scope, View};
use voiden_ls_engine::{Iteration, StreamWatch};
use voiden_ls_model::arguments::Arguments;
use voiden_ls_model::{Faker, scoped};
use voiden_ls_project::{Environment, Files};
use voiden_ls_store::Backlog;
use voiden_ls_store::{CaptureChanges, Session, StateError};

#[derive(Clone, Debug, Default)]
pub struct BatchOptions {
    /// Laid over the project's environment.
    pub overrides: Environment,
    /// Those of a published tool.
    pub arguments: Arguments,
    pub timeout: Option<Duration>,
    /// Makes fake values repeat.
    pub seed: Option<u64>,
    /// Build each request, and send nothing.
    pub dry_run: bool,
    pub retry: Retry,
    /// How many files run at once. Zero counts as one.
    pub jobs: usize,
    /// Stop at the first failure.
    pub bail: bool,
    pub filter: Filter,
    pub cancellation: Cancellation,
    /// Fail a response that has drifted from its record.
    pub compare: bool,
    /// Record each response that passes.
    pub record: bool,
    /// Start with no captured variable and no cookie, and leave none behind.
    pub is_sealed: bool,
    /// Keep no run in the ledger, for a caller that never looks one up.
    pub unlisted: bool,
    /// Give no runs at the end, for a caller whose observer has seen them.
    pub is_streamed: bool,
    /// Log in to MCP servers that demand it.
    pub login: bool,
    /// Gets a line about the latest event of a stream, or about a pause.
    pub progress: Option<tokio::sync::watch::Sender<String>>,
    /// With it, a stream that is cancelled has a result.
    pub stream_watch: Option<Arc<StreamWatch>>,
}

impl BatchOptions {
    /// Lays a `.env` file over the environment.
    pub fn add_env_file(&mut self, path: &Path, session: &Session) -> Result<(), String> {
        let shown = path.display().to_string();
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml")) {
            return Err(format!("`{shown}` is not a `.env` file; select a YAML environment by its profile and name"));
        }
        let layer = session.named_file(path, session.text(path)).layer(&session.os_variables());
        if let Some(error) = layer.errors.first() {
            return Err(error.clone());
        }
        self.overrides.add_stronger(&layer);
        Ok(())
    }
}

/// Sections that run one after another. They see each other's captures and cookies, whatever else runs meanwhile.
pub struct Batch<'a> {
    pub(crate) runner: &'a Runner,
    pub(crate) options: BatchOptions,
    pub(crate) memories: HashMap<Scope, Memory>,
    /// Whether the session gets what is remembered here.
    pub(crate) is_kept: bool,
    /// For a fork, what it has given the session.
    pub(crate) kept_captures: Option<Vec<(Scope, CaptureChanges)>>,
    pub(crate) faker: Mutex<Faker>,
    pub(crate) logins: Logins,
    pub(crate) shared: Arc<Shared>,
    /// Whether one of its own sections has failed.
    pub(crate) has_failed: bool,
    /// Whether a stitch's `stopOnFailure` has stopped it.
    pub(crate) is_halted: bool,
    /// Whether it runs the files of a stitch that has the option `always`.
    pub(crate) is_all_cleanup: bool,
    /// The results so far, where the caller gets them at the end.
    pub(crate) results: Option<Vec<Arc<Run>>>,
    pub(crate) records: RecordQueue,
    /// The files of other jobs that have to end before a clean-up runs.
    pub(crate) earlier_files: EarlierFiles,
    /// The row of data that a collection is running with, if it has any.
    pub(crate) iteration: Option<Iteration>,
}

/// What all batches of one run have in common.
pub(crate) struct Shared {
    pub(crate) started: Instant,
    pub(crate) started_at: Timestamp,
    pub(crate) backlog: Backlog,
    pub(crate) has_bailed: AtomicBool,
    /// Whether any section but a clean-up has begun.
    pub(crate) has_begun: AtomicBool,
    /// The variables that the sections would capture which the tags have left out.
    pub(crate) unchosen_captures: OnceLock<Vec<String>>,
    pub(crate) failed_fetches: FailedFetches,
}

/// What a batch has added to the memory that it started with.
pub(crate) struct Handover {
    inherited: Vec<(Scope, Changes)>,
    changes: Vec<(Scope, Changes)>,
    kept_captures: Vec<(Scope, CaptureChanges)>,
}

/// What a file has left behind, once it has finished.
pub(crate) type Finished = Option<Arc<Handover>>;

/// Files that other jobs are running.
#[derive(Default)]
pub(crate) struct EarlierFiles(pub(crate) Vec<tokio::sync::watch::Receiver<Finished>>);

impl EarlierFiles {
    pub(crate) async fn wait(&mut self) {
        for mut file in self.0.drain(..) {
            // An error means that the run is being dropped.
            drop(file.wait_for(Option::is_some).await);
        }
    }
}

impl Runner {
    pub fn batch(&self, options: BatchOptions) -> Batch<'_> {
        Batch {
            runner: self,
            faker: Mutex::new(Faker::new(options.seed)),
            is_kept: !options.is_sealed,
            options,
            kept_captures: None,
            memories: HashMap::new(),
            logins: Logins::default(),
            shared: Arc::new(Shared {
                started: Instant::now(),
                started_at: Timestamp::now(),
                backlog: Backlog::new(&self.session),
                has_bailed: AtomicBool::new(false),
                has_begun: AtomicBool::new(false),
                unchosen_captures: OnceLock::new(),
                failed_fetches: FailedFetches::default(),
            }),
            has_failed: false,
            is_halted: false,
            is_all_cleanup: false,
            results: None,
            records: RecordQueue::default(),
            earlier_files: EarlierFiles::default(),
            iteration: None,
        }
    }
}

impl Batch<'_> {
    /// Whether only clean-up is left to run.
    pub(crate) fn is_stopped(&self) -> bool {
        self.is_halted || self.shared.has_bailed.load(Ordering::Relaxed) || self.options.cancellation.is_requested()
    }

    pub(crate) fn show_progress(&self, line: String) {
        if let Some(progress) = &self.options.progress {
            progress.send_replace(line);
        }
    }

    pub(crate) fn environment<'v>(&self, view: &'v View) -> Cow<'v, Environment> {
        let overrides = &self.options.overrides;
        if overrides.variables.is_empty() && overrides.named_files.is_empty() {
            return Cow::Borrowed(view.environment());
        }
        Cow::Owned(view.environment().beneath(overrides))
    }

    /// A row of data lies over the project's variables, and beneath the caller's.
    pub(crate) fn environment_with<'v>(&self, view: &'v View, row: Option<&DataRow>) -> Cow<'v, Environment> {
        let Some(row) = row else { return self.environment(view) };
        let mut environment = view.environment().beneath(&row.variables);
        environment.add_stronger(&self.options.overrides);
        Cow::Owned(environment)
    }

    /// It is taken from the session when it is first needed.
    pub(crate) fn memory(&mut self, scope: &Scope) -> &mut Memory {
        let Self { runner, options, memories, shared, .. } = self;
        // A view of the same project has any warning about the stored captures.
        let stored = || {
            let mut captures = shared.backlog.latest(scope).unwrap_or_default();
            // What the caller names now counts for more than what a script has set in an earlier run.
            captures.retain(|key, _| {
                scoped::split(key).is_none_or(|(_, name)| !options.overrides.variables.contains_key(name))
            });
            Memory::new(captures, runner.cookies(scope))
        };
        let first = || if options.is_sealed { Memory::default() } else { stored() };
        memories.entry(scope.clone()).or_insert_with(first)
    }

    /// For a file that runs alongside others. It starts with what was stored before the first of them began.
    pub(crate) fn fork(&mut self, view: &View) -> Self {
        self.memory(&Scope::new(&view.project().root, &self.environment(view)));
        Self { kept_captures: Some(Vec::new()), ..self.branch(&view.project().name_of(view.path())) }
    }

    /// With a seed, each `name` draws fake values of its own.
    pub(crate) fn branch(&self, name: &str) -> Self {
        let salt = Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes()).as_u64_pair().0;
        let options = BatchOptions { seed: self.options.seed.map(|seed| seed ^ salt), ..self.options.clone() };
        let mut branch = Self { logins: self.logins.clone(), ..self.runner.batch(options) };
        (branch.is_kept, branch.shared) = (self.is_kept, Arc::clone(&self.shared));
        branch.is_all_cleanup = self.is_all_cleanup;
        branch.restart_from(self);
        branch
    }

    pub(crate) fn restart_from(&mut self, other: &Self) {
        self.memories = other.memories.iter().map(|(scope, memory)| (scope.clone(), memory.branch())).collect();
    }

    /// Later sections start again from what the session keeps.
    pub(crate) fn forget(&mut self) {
        self.memories.clear();
        self.logins.forget_private_tokens();
    }

    pub(crate) fn hand_over(self) -> Handover {
        let (mut inherited, mut changes) = (Vec::new(), Vec::new());
        for (scope, memory) in self.memories {
            let (earlier, own) = memory.into_changes();
            inherited.push((scope.clone(), earlier));
            changes.push((scope, own));
        }
        Handover { inherited, changes, kept_captures: self.kept_captures.unwrap_or_default() }
    }

    /// Goes on from earlier jobs, which are in their order. What one has only passed on must not replace what another
    /// has captured, so all of that comes first.
    pub(crate) fn inherit(&mut self, handovers: &[Arc<Handover>]) {
        for (scope, changes) in handovers.iter().flat_map(|it| &it.inherited) {
            self.memory(scope).apply(changes);
        }
        for handover in handovers {
            self.take_over(handover);
        }
        for memory in self.memories.values_mut() {
            memory.mark_inherited();
        }
    }

    /// Forks store their captures as they come. Done for each in order, this leaves what a single job would have.
    pub(crate) fn store_again(&self, handover: &Handover) -> Result<(), StateError> {
        for (scope, captures) in &handover.kept_captures {
            self.shared.backlog.add(scope.clone(), captures.clone())?;
        }
        Ok(())
    }

    pub(crate) fn take_over(&mut self, handover: &Handover) {
        for (scope, changes) in &handover.changes {
            self.memory(scope).apply(changes);
        }
    }
}
