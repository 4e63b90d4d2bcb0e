//! What a server holds: the current catalog, and the calls in flight.

use crate::schedule::Scheduler;
use crate::{Catalog, Decision, Project};
use serde_json::{Map, Value};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{RwLock, mpsc, watch};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::{CancellationToken, DropGuard};
use voiden_ls_analysis::BODY_LIMIT;
use voiden_ls_analysis::tools::Definition;
use voiden_ls_model::RunResult;
use voiden_ls_runner::Runner;

/// How long after the start a listing waits for the first verdicts. Some clients list only once.
const FIRST_VERDICTS: Duration = Duration::from_secs(2);
const MAX_SUSPICIONS: usize = 256;

#[derive(Clone, Copy)]
pub struct Options {
    /// How often to look for rows that are due. Without it, rows run only at the start and after an edit.
    pub interval: Option<Duration>,
    /// How many characters of a body a caller gets.
    pub body_limit: usize,
}

pub struct Publisher {
    pub project: Project,
    pub started: Instant,
    body_limit: usize,
    catalog: watch::Receiver<Arc<Catalog>>,
    /// The fingerprints of tools whose calls have just failed as they would in an outage.
    suspicions: mpsc::Sender<u64>,
    /// Each call holds it for reading.
    calls: RwLock<()>,
    stopping: CancellationToken,
    _stops_scheduler: DropGuard,
}

impl Default for Options {
    fn default() -> Self {
        Self { interval: Some(Duration::from_secs(60)), body_limit: BODY_LIMIT }
    }
}

impl Publisher {
    /// Returns at once. The catalog fills in the background, and is kept current until the publisher is dropped.
    pub fn start(project: Project, options: Options) -> Arc<Self> {
        let (sender, catalog) = watch::channel(Arc::default());
        let (suspicions, suspected) = mpsc::channel(MAX_SUSPICIONS);
        let stopping = CancellationToken::new();
        let scheduler = Scheduler::new(project.clone(), options.interval, sender);
        tokio::spawn(stopping.clone().run_until_cancelled_owned(scheduler.run(suspected)));
        Arc::new(Self {
            project,
            started: Instant::now(),
            body_limit: options.body_limit,
            catalog,
            suspicions,
            calls: RwLock::default(),
            _stops_scheduler: stopping.clone().drop_guard(),
            stopping,
        })
    }

    pub fn changes(&self) -> watch::Receiver<Arc<Catalog>> {
        self.catalog.clone()
    }

    pub fn current(&self) -> Arc<Catalog> {
        Arc::clone(&self.catalog.borrow())
    }

    /// Just after the start, this waits a little for verification.
    pub async fn catalog(&self) -> Arc<Catalog> {
        let _ = timeout_at(self.started + FIRST_VERDICTS, self.changes().wait_for(|it| it.is_settled())).await;
        self.current()
    }

    /// Nothing if no tool has this name. An error is for the caller to read.
    pub async fn call(
        &self,
        caller: &Runner,
        name: &str,
        arguments: Map<String, Value>,
    ) -> Option<Result<RunResult, String>> {
        let catalog = self.catalog().await;
        let is_named = |it: &Definition| it.public_name() == name || it.name == name;
        let entry = catalog.entries.iter().find(|entry| is_named(&entry.tool.definition))?;
        let refusal = match (entry.decision, self.calls.try_read()) {
            (Decision::Excluded | Decision::Disabled, _) => return None,
            (Decision::Pending, _) => "is being verified; try again shortly",
            (Decision::Withdrawn, _) => "is withdrawn until it passes its verification again",
            (Decision::Served, Ok(_in_flight)) if !self.is_stopping() => {
                let result = crate::call::call(&entry.tool, caller, arguments, self.body_limit).await;
                if result
                    .as_ref()
                    .is_ok_and(|it| !it.success && it.status.is_none_or(|status| status == 401 || status >= 500))
                {
                    // If the queue is full, the next failure will say the same.
                    let _ = self.suspicions.try_send(entry.tool.fingerprint);
                }
                return Some(result);
            }
            (Decision::Served, _) => "was not called, because the server is stopping",
        };
        Some(Err(format!("`{name}` {refusal}")))
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.is_cancelled()
    }

    /// Stops verifying and taking calls, and waits for those in flight.
    pub async fn drain(&self) {
        self.stopping.cancel();
        drop(self.calls.write().await);
    }
}
