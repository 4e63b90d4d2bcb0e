//! The recent runs, in memory. A recorded response can only come from here.

use crate::{Event, Session};
use parking_lot::Mutex;
use serde::Serialize;
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use voiden_ls_analysis::Run;

const MAX_RUNS: usize = 1000;
/// The newest run stays whatever its size.
const MAX_BYTES: usize = 64 << 20;

/// The kind of client that has made a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Originator {
    Person,
    Agent,
}

/// A run, and who has made it.
pub struct ListedRun {
    pub run: Arc<Run>,
    pub originator: Originator,
    /// Whether that is the session which asks.
    pub is_own: bool,
}

struct LedgerEntry {
    run: Arc<Run>,
    originator: Originator,
    session_id: u64,
    bytes: usize,
}

/// Oldest first.
#[derive(Default)]
pub(crate) struct Ledger(Mutex<VecDeque<LedgerEntry>>);

impl Session {
    /// Adds a run of the project at `root`, and tells those who show it.
    pub fn add_run(&self, root: &Path, run: &Arc<Run>) {
        {
            let entry = LedgerEntry {
                run: Arc::clone(run),
                originator: self.policy.originator,
                session_id: self.id,
                bytes: run.held_bytes(),
            };
            let mut entries = self.store.ledger.0.lock();
            entries.push_back(entry);
            let mut bytes: usize = entries.iter().map(|entry| entry.bytes).sum();
            while entries.len() > MAX_RUNS || (bytes > MAX_BYTES && entries.len() > 1) {
                bytes -= entries.pop_front().map_or(0, |entry| entry.bytes);
            }
        }
        self.store.announce(&Event::Run { root: root.to_owned(), file: run.file.clone() });
    }

    /// An agent sees only the runs of files inside its root.
    pub fn run_by_id(&self, id: &str) -> Option<Arc<Run>> {
        let run = self.store.ledger.0.lock().iter().map(|entry| &entry.run).rfind(|run| run.id == id).cloned();
        run.filter(|run| self.reach(&run.file).is_ok())
    }

    /// The runs of all files in the root, newest first.
    pub fn recent_runs(&self) -> Vec<ListedRun> {
        self.runs_where(|run| run.file.starts_with(&self.root))
    }

    /// The runs of the same section in any environment, newest first.
    pub fn runs_like(&self, other: &Run) -> Vec<ListedRun> {
        self.runs_where(|run| run.file == other.file && run.section == other.section)
    }

    fn runs_where(&self, is_wanted: impl Fn(&Run) -> bool) -> Vec<ListedRun> {
        let entries = self.store.ledger.0.lock();
        let visible = entries.iter().rev().filter(|entry| self.sees(entry) && is_wanted(&entry.run));
        visible
            .map(|it| ListedRun {
                run: Arc::clone(&it.run),
                originator: it.originator,
                is_own: it.session_id == self.id,
            })
            .collect()
    }

    /// Newest first.
    pub(crate) fn runs_of(&self, file: &Path, environment: &str) -> Vec<Arc<Run>> {
        let entries = self.store.ledger.0.lock();
        let runs = entries.iter().rev().filter(|entry| self.sees(entry)).map(|entry| &entry.run);
        runs.filter(|run| run.file.as_os_str() == file.as_os_str() && run.environment == environment).cloned().collect()
    }

    /// An isolated session sees only its own runs.
    fn sees(&self, entry: &LedgerEntry) -> bool {
        !self.is_isolated() || entry.session_id == self.id
    }
}
