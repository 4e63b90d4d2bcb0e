//! Keeps the catalog current: reads the project again when it changes, and runs the rows that are due.

use crate::{Catalog, Entry, Project, Verification};
use jiff::Timestamp;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, Semaphore, mpsc, watch};
use tokio::task::{AbortHandle, JoinSet, spawn_blocking};
use tokio::time::{Instant, sleep, sleep_until};
use voiden_ls_analysis::tools::{Tool, ToolState};
use voiden_ls_format::Kind;
use voiden_ls_store::{Watcher, folders_in, jobs};

/// A save is often several events, and the file is whole only after the last.
const SETTLING_TIME: Duration = Duration::from_millis(100);
const LONGEST_RETRY: Duration = Duration::from_secs(5 * 60);
/// Without a scheduler, files that no watch covers are still noticed.
const IDLE_TICK: Duration = Duration::from_secs(60);
const MAX_CONCURRENT_TOOLS: usize = 8;
const MAX_WATCHED_FOLDERS: usize = 4000;

pub(crate) struct Scheduler {
    project: Project,
    interval: Option<Duration>,
    catalog: watch::Sender<Arc<Catalog>>,
    tools: Vec<Arc<Tool>>,
    warnings: Vec<String>,
    commit: Option<String>,
    /// By fingerprint, so that an edit starts anew and no tool stands for another.
    records: HashMap<u64, Record>,
    running: JoinSet<(u64, Verification)>,
    turns: Arc<Semaphore>,
}

#[derive(Default)]
struct Record {
    verification: Option<Arc<Verification>>,
    failures_in_a_row: u32,
    /// A call has failed since it was last verified.
    is_suspected: bool,
    task: Option<AbortHandle>,
}

impl Scheduler {
    pub(crate) fn new(project: Project, interval: Option<Duration>, catalog: watch::Sender<Arc<Catalog>>) -> Self {
        Self {
            project,
            interval,
            catalog,
            tools: Vec::new(),
            warnings: Vec::new(),
            commit: None,
            records: HashMap::new(),
            running: JoinSet::new(),
            turns: Arc::new(Semaphore::new(MAX_CONCURRENT_TOOLS)),
        }
    }

    pub(crate) async fn run(mut self, mut suspicions: mpsc::Receiver<u64>) {
        let changed = Arc::new(Notify::new());
        let notifier = Arc::clone(&changed);
        let mut watcher = Watcher::new(move |_| notifier.notify_one());
        loop {
            self.plan().await;
            self.start_due_rows();
            self.announce();
            let folders = self.folders().await;
            let error = match &mut watcher {
                Ok(watcher) => {
                    let new = watcher.watch(folders.iter());
                    if !new.folders.is_empty() {
                        changed.notify_one();
                    }
                    new.error.map(|error| error.to_string())
                }
                Err(error) => Some(error.to_string()),
            };
            if let Some(error) = error {
                self.warnings.push(format!("files cannot be watched ({error}), so an edit may take a tick to show"));
                self.announce();
            }
            let tick = Instant::now() + self.interval.unwrap_or(IDLE_TICK);
            loop {
                tokio::select! {
                    () = sleep_until(tick) => break,
                    () = changed.notified() => break sleep(SETTLING_TIME).await,
                    Some(fingerprint) = suspicions.recv() => self.suspect(fingerprint),
                    Some(ended) = self.running.join_next() => match ended {
                        Ok((fingerprint, verification)) => self.note(fingerprint, verification),
                        Err(error) => self.forget_task(error.id()),
                    },
                }
            }
        }
    }

    /// If the project cannot be read, the earlier decisions stand.
    async fn plan(&mut self) {
        let project = self.project.clone();
        let is_first_with_tools = self.tools.is_empty();
        let read = move || {
            let (tools, warnings) = project.tools()?;
            let commit = (is_first_with_tools && !tools.is_empty()).then(|| head_commit(project.root())).flatten();
            Ok((tools, warnings, commit))
        };
        match spawn_blocking(read).await.unwrap_or_else(|panic| Err(panic.to_string())) {
            Ok((tools, warnings, commit)) => {
                self.tools = tools.into_iter().map(Arc::new).collect();
                (self.warnings, self.commit) = (warnings, self.commit.take().or(commit));
            }
            Err(error) => self.warnings = vec![error],
        }
        let current: BTreeSet<u64> = self
            .tools
            .iter()
            .filter(|tool| tool.runnable_rows().next().is_some())
            .map(|tool| tool.fingerprint)
            .collect();
        let outdated = self.records.extract_if(|fingerprint, _| !current.contains(fingerprint));
        for task in outdated.filter_map(|(_, record)| record.task) {
            task.abort();
        }
    }

    /// Those behind each tool, and then as many others as is reasonable, since a tool may appear in any.
    async fn folders(&self) -> BTreeSet<PathBuf> {
        let (project, tools) = (self.project.clone(), self.tools.clone());
        let list = move || {
            let session = project.runner().session;
            let views = tools.iter().flat_map(|tool| tool.targets().chain([&tool.home])).map(|target| &target.view);
            let views: HashMap<&Path, _> = views.map(|view| (view.path(), view)).collect();
            let mut all = folders_in(project.root());
            all.sort_by_key(|folder| folder.components().count());
            all.truncate(MAX_WATCHED_FOLDERS);
            all.extend(session.settings().env_file.and_then(|file| file.parent().map(Path::to_owned)));
            views
                .values()
                .flat_map(|view| session.dependencies(&view.context, view.path()).folders)
                .chain(all)
                .collect()
        };
        spawn_blocking(list).await.unwrap_or_default()
    }

    fn start_due_rows(&mut self) {
        for tool in self.tools.iter().filter(|tool| tool.runnable_rows().next().is_some()) {
            let record = self.records.entry(tool.fingerprint).or_default();
            let due = record.due_rows(tool, self.interval);
            if due.is_empty() || record.task.is_some() {
                continue;
            }
            let earlier = record.verification.as_deref().cloned().unwrap_or_default();
            let (tool, runner, turns) = (Arc::clone(tool), self.project.runner(), Arc::clone(&self.turns));
            record.task = Some(self.running.spawn(async move {
                let _turn = turns.acquire().await;
                let rows = crate::verify::verify_rows(&tool, &runner, earlier, |index| due.contains(&index));
                (tool.fingerprint, jobs::off_worker(Box::pin(rows)).await)
            }));
        }
    }

    /// It was outdated, or has panicked. Its rows stay due.
    fn forget_task(&mut self, id: tokio::task::Id) {
        for record in self.records.values_mut() {
            drop(record.task.take_if(|task| task.id() == id));
        }
    }

    fn suspect(&mut self, fingerprint: u64) {
        self.records.entry(fingerprint).and_modify(|record| record.is_suspected = true);
    }

    fn note(&mut self, fingerprint: u64, verification: Verification) {
        let tool = self.tools.iter().find(|tool| tool.fingerprint == fingerprint);
        let Some((tool, record)) = tool.zip(self.records.get_mut(&fingerprint)) else { return };
        let is_failing = verification.state(tool) == ToolState::Failing;
        let failures_in_a_row = if is_failing { record.failures_in_a_row + 1 } else { 0 };
        *record = Record { verification: Some(Arc::new(verification)), failures_in_a_row, ..Record::default() };
        self.announce();
    }

    fn announce(&self) {
        let entry = |tool: &Arc<Tool>| {
            let verification = self.records.get(&tool.fingerprint).and_then(|record| record.verification.clone());
            Entry::decide(Arc::clone(tool), verification)
        };
        self.catalog.send_replace(Arc::new(Catalog {
            entries: self.tools.iter().map(entry).collect(),
            is_planned: true,
            commit: self.commit.clone(),
            warnings: self.warnings.clone(),
        }));
    }
}

impl Record {
    /// With the rows that they may depend on: every auth check, and the earlier rows that capture.
    fn due_rows(&self, tool: &Tool, interval: Option<Duration>) -> Vec<usize> {
        let Some(verification) = &self.verification else { return tool.runnable_rows().collect() };
        let Some(interval) = interval else { return Vec::new() };
        let rows = &tool.definition.verifies;
        // Half a tick, so that the first retry is at the very next one.
        let retry =
            (interval / 2).saturating_mul(1 << self.failures_in_a_row.saturating_sub(1).min(16)).min(LONGEST_RETRY);
        let is_due = |index: &usize| {
            verification.outcomes[*index].as_ref().is_some_and(|outcome| {
                let is_in_doubt = !outcome.passed() || self.is_suspected;
                let wait = if is_in_doubt { retry.min(rows[*index].interval) } else { rows[*index].interval };
                Timestamp::now().duration_since(outcome.at).unsigned_abs() >= wait
            })
        };
        if !tool.runnable_rows().any(|index| is_due(&index)) {
            return Vec::new();
        }
        let is_needed = |index: &usize| is_due(index) || verification.outcomes[*index].is_none();
        let last = tool.runnable_rows().filter(|index| is_needed(index) && !rows[*index].is_auth_check()).last();
        let captures = |index: usize| {
            let mut nodes = tool.proofs[index].section().nodes();
            nodes.any(|node| [Kind::Captures, Kind::PreScript, Kind::PostScript].contains(&node.kind))
        };
        let feeds = |index: usize| rows[index].is_auth_check() || (Some(index) < last && captures(index));
        tool.runnable_rows().filter(|index| is_needed(index) || feeds(*index)).collect()
    }
}

fn head_commit(root: &Path) -> Option<String> {
    let mut git = Command::new("git");
    let output = git.args(["rev-parse", "--short", "HEAD"]).current_dir(root).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
