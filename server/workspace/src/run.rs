//! Runs sections for a session, and commits each result with its captures.

use crate::caller::{InProject, Logins};
use crate::observer::Unobserved;
use crate::state::CaptureChanges;
use crate::{Capture, Observer, Retry, Run, Scope, Session, StateError, Step, Stitch, View, drift};
use futures_util::FutureExt;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use uuid::Uuid;
use voiden_ls_engine::arguments::Arguments;
use voiden_ls_engine::{AllowedHosts, Captured, Context, Engine, Faker, Outcome, Plan};
use voiden_ls_format::{Code, Problem, catalog};
use voiden_ls_project::{Environment, Files};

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
    /// Fail a response that has drifted from its record.
    pub compare: bool,
    /// Record each response that passes.
    pub record: bool,
    /// Store no captured variable.
    pub private_captures: bool,
    /// Keep no run in the ledger, for a caller that never looks one up.
    pub unlisted: bool,
    /// Log in to MCP servers that demand it.
    pub login: bool,
    /// Gets a line about the latest event of a stream.
    pub progress: Option<tokio::sync::watch::Sender<String>>,
}

/// Sections that run one after another. They see each other's captures, whatever else runs meanwhile.
pub struct Batch<'a> {
    pub(crate) session: &'a Session,
    pub(crate) options: BatchOptions,
    pub(crate) captured: HashMap<Scope, Captured>,
    faker: Mutex<Faker>,
    logins: Arc<Mutex<Logins>>,
}

impl Session {
    pub fn batch(&self, options: BatchOptions) -> Batch<'_> {
        let faker = Mutex::new(Faker::new(options.seed));
        Batch { session: self, faker, options, captured: HashMap::new(), logins: Arc::default() }
    }

    /// For each section of the file, by its index, the latest run in this session's environment, whoever made it.
    pub fn latest_runs(&self, view: &View) -> HashMap<usize, Arc<Run>> {
        self.workspace.ledger.latest_in(view, self.isolation.as_ref().map(|_| self.id))
    }

    /// An agent sees only the runs of files inside its root.
    pub fn run_by_id(&self, id: &str) -> Option<Arc<Run>> {
        self.workspace.ledger.get(id).filter(|run| self.reach(&run.file).is_ok())
    }

    /// The request as it would be sent.
    pub fn preview(&self, view: &View, index: usize) -> Outcome {
        let options = BatchOptions { dry_run: true, ..BatchOptions::default() };
        self.batch(options).outcome(view, index).now_or_never().expect("a dry run waits for nothing")
    }
}

impl BatchOptions {
    /// Lays a `.env` file over the environment. Unlike one that is merely found, it has to be right.
    pub fn add_env_file(&mut self, path: &Path, files: &dyn Files) -> Result<(), String> {
        let shown = path.display().to_string();
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml")) {
            return Err(format!("`{shown}` is not a `.env` file; select a YAML environment by its profile and name"));
        }
        let text = files.text(path).map_err(|error| format!("`{shown}` {error}"))?;
        self.overrides.add_dotenv(&text, path, &shown).into_iter().next().map_or(Ok(()), Err)
    }
}

impl Batch<'_> {
    /// Dropping the future cancels the run, and leaves no trace of it.
    pub async fn run(&mut self, view: &View, index: usize) -> Arc<Run> {
        self.run_observed(view, index, &Unobserved).await
    }

    /// The observer hears of the section, or of each request that its `stitch` runs.
    pub async fn run_observed(&mut self, view: &View, index: usize, observer: &dyn Observer) -> Arc<Run> {
        if let Some(stitch) = Stitch::read(self.session, view, &view.sections[index]) {
            return self.run_stitch(&stitch, view, index, observer).boxed().await;
        }
        let run = self.run_request(view, index, observer).await;
        observer.ran(Step { view, index, run: &run, scenario: None });
        run
    }

    pub(crate) async fn run_request(&mut self, view: &View, index: usize, observer: &dyn Observer) -> Arc<Run> {
        let section = &view.sections[index];
        let (mut outcome, retries) = self.attempt(view, index, observer).await;
        if let Some(recorded) = self.options.compare.then(|| view.recorded(section)?.node.as_deref()).flatten() {
            drift::check(recorded, &mut outcome);
        }
        let mut run = Run::new(view, index, outcome, self.session.id);
        run.retries = retries;
        let captured = self.captured.entry(view.scope()).or_default();
        if self.options.dry_run {
            // Stand-ins, so that the later sections can be built.
            for name in Plan::read(section).captures.into_iter().map(|row| row.key.value) {
                captured.entry(&name).or_insert_with(|| format!("captured-{name}").into());
            }
            return Arc::new(run);
        }
        for (name, value) in &run.outcome.captures {
            match value {
                Some(value) => captured.insert(name.clone(), value.clone()),
                None => captured.shift_remove(name),
            };
        }
        if let Err(error) = self.store_captures(view, &run) {
            let message = format!("what was captured lasts only for this run: {error}");
            run.outcome.add_problem(Problem::warning(Code::CaptureFailed, section.head, message));
        }
        if self.options.record
            && run.outcome.is_success()
            && let Err(error) = self.session.record_run(&run, None).await
        {
            let message = format!("the response is not recorded: {error}");
            run.outcome.add_problem(Problem::error(Code::RecordFailed, section.head, message));
        }
        self.commit(run)
    }

    pub(crate) fn commit(&self, run: Run) -> Arc<Run> {
        let run = Arc::new(run);
        if !self.options.unlisted {
            self.session.workspace.ledger.add(Arc::clone(&run));
            self.session.workspace.announce_change();
        }
        run
    }

    /// For a file that runs alongside others. It starts with what was stored before the first of them began.
    pub fn fork(&mut self, view: &View) -> Self {
        self.captured.entry(view.scope()).or_insert_with(|| view.captured());
        self.copy(&view.project().name_of(view.path()))
    }

    /// With a seed, each `name` draws fake values of its own.
    pub(crate) fn copy(&self, name: &str) -> Self {
        let salt = Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes()).as_u64_pair().0;
        let options = BatchOptions { seed: self.options.seed.map(|seed| seed ^ salt), ..self.options.clone() };
        Self { captured: self.captured.clone(), logins: Arc::clone(&self.logins), ..self.session.batch(options) }
    }

    /// For a view that is kept between runs: starts from what the session has captured since.
    pub fn reload_captures(&mut self, view: &View) {
        let stored = self.session.captures(&view.scope()).unwrap_or_default();
        self.captured.insert(view.scope(), stored.into_iter().map(|(name, it)| (name, it.value)).collect());
    }

    /// Later sections start again from what is stored.
    pub fn forget_captures(&mut self) {
        self.captured.clear();
    }

    pub(crate) async fn outcome(&mut self, view: &View, index: usize) -> Outcome {
        let Self { session, options, captured, faker, logins } = self;
        let overridden =
            (!options.overrides.variables.is_empty()).then(|| view.environment.beneath(&options.overrides));
        let cookie_jar = session.cookie_jar(view.scope());
        let context = Context {
            sources: &view.sources,
            files: *session,
            environment: overridden.as_ref().unwrap_or(&view.environment),
            captured: captured.entry(view.scope()).or_insert_with(|| view.captured()),
            arguments: &options.arguments,
            os_environment: &session.os_environment,
            allowed_hosts: &AllowedHosts(session.settings().allowed_hosts),
            timeout: options.timeout,
            faker: (!view.gate.disabled.contains(catalog::FAKER.id)).then_some(faker),
            cookie_jar: &cookie_jar,
            caller: &InProject { session, view, root: &view.project().root, logins, options },
        };
        let section = &view.sections[index];
        if options.dry_run {
            Engine::preview(section, context)
        } else {
            session.workspace.engine.run(section, context).await
        }
    }

    fn store_captures(&self, view: &View, run: &Run) -> Result<(), StateError> {
        if run.outcome.captures.is_empty() || self.options.private_captures {
            return Ok(());
        }
        let file = view.project().name_of(&run.file);
        let capture = |value| Capture { value, file: file.clone(), section: run.title.clone(), at: run.finished_at };
        let changes = run.outcome.captures.iter().map(|(name, value)| (name.clone(), value.clone().map(capture)));
        self.session.change_captures(view.scope(), CaptureChanges(changes.collect()))
    }
}
