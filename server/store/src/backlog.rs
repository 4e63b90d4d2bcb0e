//! Stores a run's captures in batches. Replacing their file takes several times as long as a quick request does.

use crate::{CaptureChanges, Session, StateError};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use voiden_ls_analysis::{Captures, Scope};

/// How long a capture may stay unknown to other runs, unless there are so many that storing them is slow.
const MAX_DELAY: Duration = Duration::from_millis(100);

/// What one run has captured and not yet stored. Dropping it stores the rest.
pub struct Backlog {
    session: Arc<Session>,
    state: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    changes: HashMap<Scope, CaptureChanges>,
    /// Absent until storing is known to work, so that a failure is told for the section that it concerns.
    next_store: Option<Instant>,
}

impl Backlog {
    pub fn new(session: &Arc<Session>) -> Self {
        Self { session: Arc::clone(session), state: Mutex::default() }
    }

    pub fn add(&self, scope: Scope, changes: CaptureChanges) -> Result<(), StateError> {
        if !changes.0.is_empty() {
            self.state.lock().changes.entry(scope).or_default().extend(changes);
        }
        self.store_if_due()
    }

    /// The captured variables of a scope, stored or not.
    pub fn latest(&self, scope: &Scope) -> Result<Captures, StateError> {
        let mut captures = self.session.latest_captures(scope)?;
        if let Some(changes) = self.state.lock().changes.get(scope) {
            changes.apply_to(&mut captures);
        }
        Ok(captures)
    }

    /// Stores what comes due while the run waits for something, and never ends.
    pub async fn keep_storing(&self, on_failure: impl Fn(StateError)) {
        loop {
            tokio::time::sleep(MAX_DELAY).await;
            if let Err(error) = self.store_if_due() {
                on_failure(error);
            }
        }
    }

    fn store_if_due(&self) -> Result<(), StateError> {
        let is_due = self.state.lock().next_store.is_none_or(|time| time <= Instant::now());
        if is_due { self.store() } else { Ok(()) }
    }

    pub fn store(&self) -> Result<(), StateError> {
        let mut state = self.state.lock();
        if state.changes.is_empty() {
            return Ok(());
        }
        let (started, mut result) = (Instant::now(), Ok(()));
        // One project's failure must not cost another its captures.
        for (scope, changes) in state.changes.drain() {
            result = result.and(self.session.change_captures(scope, &changes));
        }
        // However many there are, storing takes no more than a twentieth of the run.
        state.next_store = result.is_ok().then(|| started + MAX_DELAY.max(20 * started.elapsed()));
        result
    }
}

impl Drop for Backlog {
    fn drop(&mut self) {
        // Only a run that is dropped leaves anything here, and it has nobody left to tell.
        let _ = self.store();
    }
}
