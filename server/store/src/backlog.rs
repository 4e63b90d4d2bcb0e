//! Stores captures in batches. Replacing their file takes several times as long as a quick request does.

use crate::{CaptureChanges, StateDir, StateError};
use std::collections::HashMap;
use std::time::{Duration, Instant};
use voiden_ls_analysis::{Captures, Scope};

/// How long a capture may stay unknown to other processes.
pub(crate) const MAX_DELAY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Backlog {
    changes: HashMap<Scope, CaptureChanges>,
    /// Absent until storing is known to work, so that a failure is told for the section that it concerns.
    stored_at: Option<Instant>,
}

impl Backlog {
    pub(crate) fn add(&mut self, scope: Scope, changes: CaptureChanges, state: &StateDir) -> Result<(), StateError> {
        self.changes.entry(scope).or_default().extend(changes);
        if self.stored_at.is_some_and(|time| time.elapsed() < MAX_DELAY) {
            return Ok(());
        }
        self.store(state)
    }

    pub(crate) fn lay_over(&self, stored: &mut Captures, scope: &Scope) {
        if let Some(changes) = self.changes.get(scope) {
            changes.apply_to(stored);
        }
    }

    pub(crate) fn store(&mut self, state: &StateDir) -> Result<(), StateError> {
        if self.changes.is_empty() {
            return Ok(());
        }
        // One project's failure must not cost another its captures.
        let results: Vec<_> =
            self.changes.drain().map(|(scope, changes)| state.change_captures(&scope, &changes)).collect();
        let result: Result<(), _> = results.into_iter().collect();
        self.stored_at = result.is_ok().then(Instant::now);
        result
    }
}
