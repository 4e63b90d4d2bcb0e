//! What is served at one moment, and why.

use crate::Verification;
use jiff::Timestamp;
use std::sync::Arc;
use voiden_ls_analysis::tools::{Tool, ToolState};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Served,
    /// It has a validation issue.
    Excluded,
    Disabled,
    /// Its rows have yet to run.
    Pending,
    Withdrawn,
}

#[derive(Clone)]
pub struct Entry {
    pub tool: Arc<Tool>,
    pub verification: Arc<Verification>,
    pub decision: Decision,
}

#[derive(Clone, Default)]
pub struct Catalog {
    pub entries: Vec<Entry>,
    /// False until the project has been read once.
    pub is_planned: bool,
    /// The short Git `HEAD`.
    pub commit: Option<String>,
    /// Files that cannot be read, or what keeps the catalog from being current.
    pub warnings: Vec<String>,
}

impl Entry {
    /// Without a verification, none has finished yet.
    pub fn decide(tool: Arc<Tool>, verification: Option<Arc<Verification>>) -> Self {
        let withdraws =
            |it: &Verification| it.rows(&tool).any(|(row, outcome)| !outcome.passed() && row.on_failure == "withdraw");
        let decision = match &verification {
            _ if !tool.is_valid() => Decision::Excluded,
            _ if !tool.definition.enabled => Decision::Disabled,
            None if tool.runnable_rows().next().is_some() => Decision::Pending,
            Some(verification) if withdraws(verification) => Decision::Withdrawn,
            _ => Decision::Served,
        };
        Self { tool, verification: verification.unwrap_or_default(), decision }
    }

    pub fn state(&self) -> ToolState {
        self.verification.state(&self.tool)
    }

    pub fn note(&self) -> Option<String> {
        self.verification.note(&self.tool)
    }

    pub fn is_faulty(&self) -> bool {
        self.decision == Decision::Excluded || self.state() == ToolState::Failing
    }

    /// The authored one, after a word on the state.
    pub fn description(&self) -> String {
        let (authored, note) = (&self.tool.definition.description, self.note().unwrap_or_default());
        match self.state() {
            ToolState::Verified => authored.clone(),
            ToolState::Unverified => format!("[unverified — {note}] {authored}"),
            ToolState::Failing => format!("⚠ DEGRADED — this tool is failing its verification ({note}). {authored}"),
        }
    }
}

impl Catalog {
    pub fn served(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.decision == Decision::Served)
    }

    pub fn count(&self, decision: Decision) -> usize {
        self.entries.iter().filter(|entry| entry.decision == decision).count()
    }

    pub fn is_settled(&self) -> bool {
        self.is_planned && self.count(Decision::Pending) == 0
    }

    /// When a verification request was last answered, or given up on.
    pub fn last_verified(&self) -> Option<Timestamp> {
        self.entries.iter().filter_map(|entry| entry.verification.last_run()).max()
    }

    /// Whether a client would list the same tools, times aside.
    pub fn lists_the_same_as(&self, other: &Self) -> bool {
        let listed = |entry: &Entry| {
            let it = &entry.tool.definition;
            (
                it.public_name().to_owned(),
                it.title.clone(),
                entry.description(),
                it.input_schema(),
                it.annotations.clone(),
            )
        };
        self.served().map(listed).eq(other.served().map(listed))
    }
}
